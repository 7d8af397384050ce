//go:build unix

package savestore

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/save"
)

var bob = save.Key{Name: "Progress", Slot: "player:bob"}

func newFile(t *testing.T) (db database, path string) {
	path = filepath.Join(t.TempDir(), "game", "saves.db")
	return database{t, config.SaveStore(path)}, path
}

// afterCrash opens a copy of what is on the disk now, which is what a host that is killed leaves.
func (db database) afterCrash() *Store {
	folder := filepath.Join(db.TempDir(), "copy")
	db.must(os.CopyFS(folder, os.DirFS(filepath.Dir(string(db.at)))))
	return database{db.T, config.SaveStore(filepath.Join(folder, "saves.db"))}.open()
}

// backupOf returns the path of a closed database that holds only Ada's record.
func backupOf(t *testing.T, r save.Record) string {
	db, path := newFile(t)
	store := db.open()
	db.must(store.Swap(t.Context(), ada, 0, r))
	db.must(store.Close())
	return path
}

func TestDeletedFilesLoseNoAcknowledgedWrite(t *testing.T) {
	for _, deleted := range []string{"saves.db", "saves.db-wal", "saves.db-shm", "saves.db-*", "saves.db*", "."} {
		for _, next := range []string{"write", "close"} {
			t.Run(deleted+" then "+next, func(t *testing.T) {
				db, path := newFile(t)
				store, log := db.open(), new(bytes.Buffer)
				store.log = slog.New(slog.NewTextHandler(log, nil))
				db.must(store.Swap(t.Context(), ada, 0, record(1, `{"Coins":1}`)))
				db.must(store.Swap(t.Context(), bob, 0, record(2, `{"Coins":2}`)))
				files, _ := filepath.Glob(filepath.Join(filepath.Dir(path), deleted))
				for _, file := range files {
					db.must(os.RemoveAll(file))
				}
				latest := record(1, `{"Coins":1}`)
				if next == "write" {
					latest = record(3, `{"Coins":3}`)
					db.must(store.Swap(t.Context(), ada, 1, latest))
				} else {
					db.must(store.Close())
				}
				found := db.afterCrash()
				db.expect(found, ada, latest)
				db.expect(found, bob, record(2, `{"Coins":2}`))
				if strings.Count(log.String(), "was deleted") != 1 {
					t.Errorf("the log says:\n%s", log)
				}
			})
		}
	}
}

func TestTwoServersShareALargeFile(t *testing.T) {
	db, _ := newFile(t)
	first, second := db.open(), db.open()
	db.must(first.Swap(t.Context(), ada, 0, record(1, `{}`)))
	db.exec(second.db, `CREATE TABLE filler AS SELECT zeroblob(17000000); PRAGMA wal_checkpoint(TRUNCATE)`)
	db.expect(first, ada, record(1, `{}`))
}

func TestAWriteDuringWhichTheFileGoesIsNotAcknowledged(t *testing.T) {
	db, path := newFile(t)
	store := db.open()
	db.must(store.Swap(t.Context(), ada, 0, record(1, `{}`)))
	err := store.use(t.Context(), func() error {
		db.must(os.Remove(path))
		return store.transact(t.Context(), writing, func(tx *sql.Tx) error { return swapIn(t.Context(), tx, ada, 1, record(2, `{}`)) })
	})
	if !errors.Is(err, errFilesChanged) {
		t.Fatalf("got %v", err)
	}
	// This is how the queue learns that its write has landed after all.
	db.expect(store, ada, record(2, `{}`))
	db.expect(db.afterCrash(), ada, record(2, `{}`))
}

func TestAFileThatIsMovedIntoPlaceIsUsedAndTheOldOneKept(t *testing.T) {
	db, path := newFile(t)
	store := db.open()
	db.must(store.Swap(t.Context(), ada, 0, record(1, `{"From":"before"}`)))
	db.must(os.Rename(backupOf(t, record(7, `{"From":"backup"}`)), path))
	if err := store.Swap(t.Context(), ada, 1, record(2, `{}`)); !errors.Is(err, save.ErrConflict) {
		t.Fatalf("a write over the restored record gave %v", err)
	}
	db.must(store.Swap(t.Context(), bob, 0, record(3, `{}`)))
	found := db.afterCrash()
	db.expect(found, ada, record(7, `{"From":"backup"}`))
	db.expect(found, bob, record(3, `{}`))
	kept, _ := filepath.Glob(path + ".before-*")
	if len(kept) != 1 {
		t.Fatalf("kept %v", kept)
	}
	db.expect(database{t, config.SaveStore(kept[0])}.open(), ada, record(1, `{"From":"before"}`))
}

func TestAFileThatIsOverwrittenTakesOnlyWritesThatItCanKeep(t *testing.T) {
	backup, err := os.ReadFile(backupOf(t, record(7, `{}`)))
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string][]byte{"a backup": backup, "nothing": nil, "text": bytes.Repeat([]byte("notes\n"), 5000)} {
		for _, others := range []int{0, 50} {
			t.Run(fmt.Sprint(name, " over ", others, " saves"), func(t *testing.T) {
				db, path := newFile(t)
				store, err := SQLite(path)
				db.must(err)
				defer store.Close()
				for n := range others {
					db.must(store.Swap(t.Context(), save.Key{Name: "Other", Slot: fmt.Sprint(n)}, 0, record(1, strings.Repeat(" ", 2000)+"{}")))
				}
				if others > 0 {
					db.exec(store.db, `PRAGMA wal_checkpoint(TRUNCATE)`)
				}
				db.must(store.Swap(t.Context(), bob, 0, record(1, `{}`)))
				db.must(os.WriteFile(path, content, 0o644))
				if err = store.Swap(t.Context(), bob, 1, record(2, `{}`)); err == nil && others == 0 {
					db.expect(db.afterCrash(), bob, record(2, `{}`))
				} else if !errors.Is(err, save.ErrUnusable) || !strings.Contains(err.Error(), "overwritten") {
					t.Errorf("got %v", err)
				}
			})
		}
	}
}

func TestTwoServersOnADeletedFileEndUpOnOneAgain(t *testing.T) {
	db, path := newFile(t)
	first, second := db.open(), db.open()
	db.must(first.Swap(t.Context(), ada, 0, record(1, `{}`)))
	db.must(second.Swap(t.Context(), bob, 0, record(1, `{}`)))
	db.must(os.RemoveAll(filepath.Dir(path)))
	db.must(first.Swap(t.Context(), ada, 1, record(2, `{}`)))
	db.must(second.Swap(t.Context(), bob, 1, record(3, `{}`)))
	db.expect(first, bob, record(3, `{}`))
	db.expect(second, ada, record(2, `{}`))
}

func TestAnotherProgramsCheckpointIsNoTrouble(t *testing.T) {
	db, _ := newFile(t)
	store, other := db.open(), db.open()
	db.must(store.Swap(t.Context(), ada, 0, record(1, `{}`)))
	db.exec(other.db, `PRAGMA wal_checkpoint(TRUNCATE)`)
	db.must(store.Swap(t.Context(), ada, 1, record(2, `{}`)))
	db.expect(other, ada, record(2, `{}`))
}

func TestTheSqlite3ShellBacksUpAStoreThatIsOpen(t *testing.T) {
	if _, err := exec.LookPath("sqlite3"); err != nil && os.Getenv("CI") == "true" {
		t.Fatal("CI must install sqlite3")
	} else if err != nil {
		t.Skip("sqlite3 is not on PATH")
	}
	db, path := newFile(t)
	store := db.open()
	db.must(store.Swap(t.Context(), ada, 0, record(1, `{}`)))
	backUp := exec.Command("sqlite3", "saves.db", ".backup copy.db")
	backUp.Dir = filepath.Dir(path)
	db.must(backUp.Run())
	db.must(store.Swap(t.Context(), ada, 1, record(2, `{}`)))
	db.expect(database{t, config.SaveStore(filepath.Join(backUp.Dir, "copy.db"))}.open(), ada, record(1, `{}`))
	db.expect(db.afterCrash(), ada, record(2, `{}`))
}

func TestARowThatIsEditedStandsOnlyWithANewRevision(t *testing.T) {
	onBoth(t, func(db database) {
		store, before := db.open(), time.Now().Unix()
		db.must(store.Swap(db.Context(), ada, 0, record(1, `{}`)))
		var savedAt int64
		if db.must(store.db.QueryRow(`SELECT saved_at FROM gamehost_saves`).Scan(&savedAt)); savedAt < before || savedAt > time.Now().Unix() {
			db.Errorf("saved_at is %d", savedAt)
		}
		db.exec(store.db, `UPDATE gamehost_saves SET data = '{"Coins":9}'`)
		db.must(store.Swap(db.Context(), ada, 1, record(2, `{}`)))
		db.exec(store.db, `UPDATE gamehost_saves SET data = '{"Coins":9}', revision = 50`)
		if err := store.Swap(db.Context(), ada, 2, record(3, `{}`)); !errors.Is(err, save.ErrConflict) {
			db.Errorf("a write over the edit gave %v", err)
		}
	})
}
