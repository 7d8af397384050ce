//go:build unix

package savestore

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/testpostgres"
	"github.com/gamehost/gamehost/runtime/save"
)

func noSaveClass() string { return "" }

// start opens the store as a host does, and closes it.
func (db database) start(saveClass string) (logged string, err error) {
	var log bytes.Buffer
	settings := config.Saves{Store: db.at, FlushTimeout: time.Minute}
	_, flush, err := Open(settings, "", slog.New(slog.NewTextHandler(&log, nil)), func() string { return saveClass })
	if err == nil {
		db.must(flush(db.Context()))
	}
	return log.String(), err
}

// expectRefusal also checks that a game with no save class is not held up.
func (db database) expectRefusal(why string) {
	db.Helper()
	if _, err := db.start("Progress"); !errors.Is(err, save.ErrUnusable) || !strings.Contains(err.Error(), why) {
		db.Errorf("got %v, want a refusal with %q", err, why)
	}
	if logged, err := db.start(""); err != nil || logged != "" {
		db.Errorf("a game with no save class got %v, and logged %q", err, logged)
	}
}

// asOrdinaryUser makes permissions count in a test that root runs.
func asOrdinaryUser(t *testing.T, folder string) {
	if os.Geteuid() != 0 {
		return
	}
	const nobody = 65534
	if err := errors.Join(os.Chmod(filepath.Dir(folder), 0o755), syscall.Seteuid(nobody)); err != nil {
		t.Skipf("root cannot become another user: %v", err)
	}
	t.Cleanup(func() {
		if err := syscall.Seteuid(0); err != nil {
			t.Fatal(err)
		}
	})
}

func TestAFileThatCannotBeWrittenStopsAGameThatSaves(t *testing.T) {
	for name, c := range map[string]struct {
		path               string
		folderMode, dbMode os.FileMode
		why                string
	}{
		"a read-only folder":       {"new.db", 0o555, 0o666, "no file can be made in"},
		"a folder to make in it":   {"a/b/new.db", 0o555, 0o666, "no file can be made in"},
		"a file where a folder is": {"saves.db/new.db", 0o777, 0o666, "not a directory"},
		"a read-only file":         {"saves.db", 0o777, 0o444, "readonly"},
		"no room for the log":      {"saves.db", 0o555, 0o666, "readonly"},
	} {
		t.Run(name, func(t *testing.T) {
			folder := t.TempDir()
			db, existing := database{t, config.SaveStore(filepath.Join(folder, c.path))}, filepath.Join(folder, "saves.db")
			db.must(errors.Join(os.Rename(backupOf(t, record(1, `{}`)), existing), os.Chmod(existing, c.dbMode), os.Chmod(folder, c.folderMode)))
			t.Cleanup(func() { db.must(os.Chmod(folder, 0o755)) })
			asOrdinaryUser(t, folder)
			db.expectRefusal(c.why)
		})
	}
}

func TestTheTrialWriteLeavesNothingBehind(t *testing.T) {
	onBoth(t, func(db database) {
		store := db.open()
		db.must(store.CheckWritable(db.Context()))
		if isReady, err := store.ready(db.Context(), false); isReady || err != nil {
			db.Fatalf("it made the tables: %v", err)
		}
		if !db.at.IsPostgres() {
			if files, _ := os.ReadDir(filepath.Dir(filepath.Dir(string(db.at)))); len(files) != 0 {
				db.Fatalf("it made %v", files)
			}
		}
		db.must(store.Swap(db.Context(), ada, 0, record(1, `{}`)))
		db.must(store.CheckWritable(db.Context()))
		var rows int
		if db.must(store.db.QueryRow(`SELECT COUNT(*) FROM gamehost_saves`).Scan(&rows)); rows != 1 {
			db.Fatalf("%d rows", rows)
		}
	})
}

func TestADatabaseThatCannotBeWrittenStopsAGameThatSaves(t *testing.T) {
	owner := newPostgres(t)
	admin := owner.open()
	owner.exec(admin.db, `DROP ROLE IF EXISTS guest; CREATE ROLE guest LOGIN PASSWORD '`+testpostgres.Password+`'; REVOKE CREATE ON SCHEMA public FROM PUBLIC`)
	guest := owner.with("//game:", "//guest:")
	guest.expectRefusal("permission denied for schema public")

	owner.must(admin.Swap(t.Context(), ada, 0, record(1, `{}`)))
	owner.exec(admin.db, `GRANT SELECT ON gamehost_schema TO guest; GRANT SELECT, INSERT, UPDATE ON gamehost_saves TO guest`)
	guest.expectRefusal("permission denied for table gamehost_saves")
	owner.exec(admin.db, `GRANT DELETE ON gamehost_saves TO guest`)
	if logged, err := guest.start("Progress"); err != nil || logged != "" {
		t.Errorf("a user with just enough rights got %v, %q", err, logged)
	}
	owner.exec(admin.db, `DROP OWNED BY guest`)

	owner.with("?", "?default_transaction_read_only=on&").expectRefusal("read-only transaction")
	owner.with("?", "?search_path=missing&").expectRefusal("no schema has been selected")
	owner.exec(admin.db, `DROP DATABASE IF EXISTS latin`)
	owner.exec(admin.db, `CREATE DATABASE latin ENCODING 'LATIN1' TEMPLATE template0`)
	owner.with("?", "?dbname=latin&").expectRefusal("LATIN1")
}

func TestADatabaseThatIsAwayOnlyGivesAWarning(t *testing.T) {
	db := newPostgres(t)
	defer testpostgres.Crash(t)()
	if logged, err := db.start("Progress"); err != nil || !strings.Contains(logged, "level=WARN msg=\"the save store does not answer") {
		t.Errorf("got %v, and logged %q", err, logged)
	}
}
