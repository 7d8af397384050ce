//go:build unix

package testpostgres

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// BehindPgBouncer takes a URL from NewDatabase, and returns one that leads there through a PgBouncer in
// transaction mode, whose clients all share two connections. Without PgBouncer it skips the test, or in CI fails it.
func BehindPgBouncer(t testing.TB, database string) string {
	t.Helper()
	return behindPgBouncer(t, database, "transaction")
}

// BehindPgBouncerSessions is BehindPgBouncer in session mode, where a client keeps its connection.
func BehindPgBouncerSessions(t testing.TB, database string) string {
	t.Helper()
	return behindPgBouncer(t, database, "session")
}

func behindPgBouncer(t testing.TB, database, mode string) string {
	t.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
	}
	if err != nil && os.Getenv("CI") == "true" {
		t.Fatal("CI must install PgBouncer")
	} else if err != nil {
		t.Skip("pgbouncer is neither on PATH nor in /usr/sbin")
	}
	parsed, err := url.Parse(database)
	if err != nil {
		t.Fatal(err)
	}
	// The port only names the socket's file.
	name, port := strings.TrimPrefix(parsed.Path, "/"), 6000+databases.Add(1)
	settings := fmt.Sprintf(`[databases]
%s = host=%s port=5432
[pgbouncer]
unix_socket_dir = %[2]s
listen_port = %d
auth_type = scram-sha-256
auth_file = users.txt
pool_mode = %s
default_pool_size = 2
logfile = pgbouncer.log
`, name, shared.folder, port, mode)
	command := exec.Command(program, "pgbouncer.ini")
	command.Dir, command.SysProcAttr = shared.folder, &syscall.SysProcAttr{Credential: shared.owner}
	err = errors.Join(
		os.WriteFile(filepath.Join(shared.folder, "pgbouncer.ini"), []byte(settings), 0o644),
		os.WriteFile(filepath.Join(shared.folder, "users.txt"), []byte(`"game" "`+Password+"\"\n"), 0o644),
		command.Start())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
	})
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		log, _ := os.ReadFile(filepath.Join(shared.folder, "pgbouncer.log"))
		if strings.Contains(string(log), fmt.Sprintf("listening on unix:%s/.s.PGSQL.%d", shared.folder, port)) {
			return strings.Replace(database, "port=5432", fmt.Sprint("port=", port), 1)
		}
		if time.Now().After(deadline) {
			t.Fatalf("PgBouncer did not start:\n%s", log)
		}
	}
}
