//go:build unix

// Package testpostgres gives a test binary a PostgreSQL cluster of its own, on a socket in a temporary folder.
package testpostgres

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
)

// Password is in the URL of every database.
const Password = "open-sesame"

type cluster struct {
	programs, folder string
	// owner is set for root, whom PostgreSQL refuses.
	owner *syscall.Credential
}

var (
	shared    cluster
	startOnce = sync.OnceValue(shared.create)
	databases atomic.Int32
)

// NewDatabase returns the URL of an empty database. Without PostgreSQL it skips the test, or in CI fails it.
func NewDatabase(t testing.TB) string {
	t.Helper()
	if findPrograms() == "" {
		if os.Getenv("CI") == "true" {
			t.Fatal("CI must install PostgreSQL")
		}
		t.Skip("PostgreSQL's initdb is neither on PATH nor under /usr/lib/postgresql")
	}
	name := fmt.Sprint("test", databases.Add(1))
	err := startOnce()
	if err == nil {
		err = shared.run("createdb", "--host", shared.folder, "--port", "5432", "--username", "game", name)
	}
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprintf("postgres://game:%s@/%s?port=5432&host=%s", Password, name, url.QueryEscape(shared.folder))
}

// Crash stops the cluster without a checkpoint, and returns what starts it again.
func Crash(t testing.TB) (restart func()) {
	t.Helper()
	if err := shared.halt(); err != nil {
		t.Fatal(err)
	}
	return func() {
		if err := shared.start(); err != nil {
			t.Fatal(err)
		}
	}
}

// Stop removes the cluster, if one was made. Call it from TestMain.
func Stop() {
	if shared.folder != "" {
		_ = shared.halt() // it may never have started
		_ = os.RemoveAll(shared.folder)
	}
}

func findPrograms() string {
	if path, err := exec.LookPath("initdb"); err == nil {
		if path, err = filepath.EvalSymlinks(path); err == nil {
			return filepath.Dir(path)
		}
	}
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(found) > 0 {
		return filepath.Dir(found[len(found)-1])
	}
	return ""
}

func (c *cluster) create() (err error) {
	c.programs = findPrograms()
	// A socket's path must be short, which TMPDIR may not be.
	if c.folder, err = os.MkdirTemp("/tmp", "gamehost-pg"); err != nil {
		return err
	}
	if os.Geteuid() == 0 {
		if err = c.giveToNobody(); err != nil {
			return err
		}
	}
	if err = os.WriteFile(filepath.Join(c.folder, "password"), []byte(Password), 0o644); err != nil {
		return err
	}
	err = c.run("initdb", "--pgdata=data", "--username=game", "--pwfile=password", "--auth=scram-sha-256", "--encoding=UTF8", "--locale=C", "--no-sync")
	if err != nil {
		return err
	}
	return c.start()
}

func (c *cluster) giveToNobody() error {
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, _ := strconv.Atoi(nobody.Uid)
	gid, _ := strconv.Atoi(nobody.Gid)
	c.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return os.Chown(c.folder, uid, gid)
}

func (c *cluster) start() error {
	return c.run("pg_ctl", "start", "--pgdata=data", "--wait", "--log=log", "--options=-p 5432 -c listen_addresses= -k "+c.folder)
}

func (c *cluster) halt() error {
	return c.run("pg_ctl", "stop", "--pgdata=data", "--wait", "--mode=immediate")
}

func (c *cluster) run(program string, args ...string) error {
	command := exec.Command(filepath.Join(c.programs, program), args...)
	command.Dir, command.Env = c.folder, []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "PGPASSWORD=" + Password}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: c.owner}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}
