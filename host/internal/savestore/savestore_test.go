//go:build unix

package savestore

import (
	"bytes"
	"errors"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/testpostgres"
	"github.com/gamehost/gamehost/runtime/save"
)

func TestRecordsComeBackWholeOnAnotherServer(t *testing.T) {
	onBoth(t, func(db database) {
		records := map[save.Key]save.Record{
			ada:                                    record(math.MaxInt64, `{"Coins":1}`),
			{Name: "Progress", Slot: "player:Ada"}: record(2, `{"Name":"Zoë 🐉 \"\\ \u0001"}`),
			{Name: "'; DROP TABLE gamehost_saves; --", Slot: "$1 %_"}:                                    record(3, `{}`),
			{Name: strings.Repeat("n", save.MaxKeyBytes), Slot: strings.Repeat("é", save.MaxKeyBytes/2)}: record(4, `{"A":"`+strings.Repeat("x", save.MaxDataBytes-8)+`"}`),
		}
		writer := db.open()
		for key, r := range records {
			db.expect(writer, key, save.Record{})
			db.must(writer.Swap(db.Context(), key, 0, r))
		}
		db.must(writer.Close())
		reader := db.open()
		for key, r := range records {
			db.expect(reader, key, r)
		}
	})
}

func TestAStaleRevisionChangesNothing(t *testing.T) {
	onBoth(t, func(db database) {
		a, b, ctx := db.open(), db.open(), db.Context()
		db.must(a.Swap(ctx, ada, 0, record(1, `{"By":"a"}`)))
		db.must(a.Swap(ctx, ada, 1, record(2, `{"By":"a again"}`)))
		for _, old := range []save.Revision{0, 1} {
			for _, r := range []save.Record{record(9, `{"By":"b"}`), {}} {
				if err := b.Swap(ctx, ada, old, r); !errors.Is(err, save.ErrConflict) {
					db.Fatalf("a swap of revision %d for %d gave %v", old, r.Revision, err)
				}
			}
		}
		db.expect(b, ada, record(2, `{"By":"a again"}`))

		db.must(b.Swap(ctx, ada, 2, save.Record{}))
		if err := a.Swap(ctx, ada, 2, record(3, `{}`)); !errors.Is(err, save.ErrConflict) {
			db.Fatalf("a write over a deleted record gave %v", err)
		}
		db.expect(a, ada, save.Record{})
	})
}

func TestServersThatStartTogetherLoseNoIncrement(t *testing.T) {
	const servers, increments = 4, 10
	onBoth(t, func(db database) {
		var running sync.WaitGroup
		for range servers {
			store := db.open()
			running.Go(func() {
				for done, failures := 0, 0; done < increments; {
					old, err := store.Load(db.Context(), ada)
					if err == nil {
						err = store.Swap(db.Context(), ada, old.Revision, record(old.Revision+1, strconv.Itoa(int(old.Revision)+1)))
					}
					if err == nil {
						done++
					} else if !errors.Is(err, save.ErrConflict) {
						// SQLite may answer that it is busy, which the queue tries again.
						if failures++; db.at.IsPostgres() || failures > 100 || errors.Is(err, save.ErrUnusable) {
							db.Error(err)
							return
						}
						time.Sleep(10 * time.Millisecond)
					}
				}
			})
		}
		running.Wait()
		db.expect(db.open(), ada, record(servers*increments, strconv.Itoa(servers*increments)))
	})
}

func TestAnOlderStoreIsMigratedWholeOrNotAtAll(t *testing.T) {
	onBoth(t, func(db database) {
		old := db.open()
		db.must(old.Swap(db.Context(), ada, 0, record(1, `{"Coins":1}`)))

		const addColumn = `ALTER TABLE gamehost_saves ADD COLUMN note TEXT`
		broken := db.open()
		broken.migrations = slices.Concat(migrations, []string{addColumn, `UPDATE no_such_table SET x = 1`})
		if err := broken.Check(db.Context()); err == nil {
			db.Fatal("a broken migration passed")
		}
		db.expect(old, ada, record(1, `{"Coins":1}`))

		next := db.open()
		next.migrations = slices.Concat(migrations, []string{addColumn, `UPDATE gamehost_saves SET note = 'migrated'`})
		db.expect(next, ada, record(1, `{"Coins":1}`))
		var note string
		if db.must(next.db.QueryRow(`SELECT note FROM gamehost_saves`).Scan(&note)); note != "migrated" {
			db.Fatalf("the note is %q", note)
		}
	})
}

func TestANewerStoreIsRefusedUntouched(t *testing.T) {
	onBoth(t, func(db database) {
		running, newer, ctx := db.open(), db.open(), db.Context()
		db.must(running.Swap(ctx, ada, 0, record(1, `{"Coins":1}`)))
		newer.migrations = slices.Concat(migrations, []string{`ALTER TABLE gamehost_saves ADD COLUMN note TEXT`})
		db.must(newer.Check(ctx))

		for _, store := range []*Store{running, db.open()} {
			_, loadErr := store.Load(ctx, ada)
			for _, err := range []error{loadErr, store.Swap(ctx, ada, 1, record(2, `{}`)), store.Swap(ctx, ada, 1, save.Record{})} {
				if !errors.Is(err, save.ErrUnusable) || !strings.Contains(err.Error(), "upgrade gamehost") {
					db.Errorf("got %v", err)
				}
			}
		}
		if _, _, err := Open(config.Saves{Store: db.at}, "", slog.Default(), noSaveClass); !errors.Is(err, save.ErrUnusable) {
			db.Errorf("the host would start: %v", err)
		}
		db.expect(newer, ada, record(1, `{"Coins":1}`))
	})
}

func TestTheFileIsMadeByTheFirstWriteAndStandsAloneAfterwards(t *testing.T) {
	folder := t.TempDir()
	db := database{t, config.SaveStore(filepath.Join(folder, "saves.db"))}
	store := db.open()
	db.must(store.Check(t.Context()))
	db.expect(store, ada, save.Record{})
	db.must(store.Swap(t.Context(), ada, 0, save.Record{}))
	if files, _ := os.ReadDir(folder); len(files) != 0 {
		t.Fatalf("reading made %v", files)
	}
	db.must(store.Swap(t.Context(), ada, 0, record(1, `{}`)))
	var synchronous int
	if db.must(store.db.QueryRow(`PRAGMA synchronous`).Scan(&synchronous)); synchronous != 2 {
		t.Errorf("synchronous is %d, so a commit may not be on the disk", synchronous)
	}
	db.must(store.Close())
	if files, _ := os.ReadDir(folder); len(files) != 1 {
		t.Fatalf("the folder holds %v", files)
	}
}

func TestAFileThatCannotBeUsedKeepsItsBytes(t *testing.T) {
	folder := t.TempDir()
	db := database{t, config.SaveStore(filepath.Join(folder, "newer.db"))}
	newer := db.open()
	db.must(newer.Swap(t.Context(), ada, 0, record(1, `{}`)))
	db.exec(newer.db, `UPDATE gamehost_schema SET version = 99; PRAGMA journal_mode = DELETE`)
	db.must(newer.Close())
	db.must(os.WriteFile(filepath.Join(folder, "notes.db"), bytes.Repeat([]byte("my notes\n"), 100), 0o644))
	db.must(os.Mkdir(filepath.Join(folder, "folder.db"), 0o755))

	for _, name := range []string{"newer.db", "notes.db", "folder.db"} {
		before, _ := os.ReadFile(filepath.Join(folder, name))
		_, _, err := Open(config.Saves{Store: config.SaveStore(name)}, folder, slog.Default(), noSaveClass)
		if !errors.Is(err, save.ErrUnusable) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: got %v", name, err)
		}
		if after, _ := os.ReadFile(filepath.Join(folder, name)); !bytes.Equal(before, after) {
			t.Errorf("%s was changed", name)
		}
	}
}

// The statements are those of the first release, and stay as they are when migrations are added.
func TestAStoreOfVersionOneOpens(t *testing.T) {
	onBoth(t, func(db database) {
		store := db.open()
		db.must(store.dialect.prepare(db.Context(), store.db))
		db.exec(store.db, `
			CREATE TABLE gamehost_schema (version INTEGER NOT NULL);
			INSERT INTO gamehost_schema VALUES (1);
			CREATE TABLE gamehost_saves (name TEXT NOT NULL, slot TEXT NOT NULL, revision BIGINT NOT NULL,
				version INTEGER NOT NULL, data TEXT NOT NULL, saved_at BIGINT NOT NULL, PRIMARY KEY (name, slot));
			INSERT INTO gamehost_saves VALUES ('Progress', 'player:ada', 7, 3, '{"Coins":12}', 1798000000)`)
		db.expect(store, ada, record(7, `{"Coins":12}`))
		db.must(store.Swap(db.Context(), ada, 7, record(8, `{}`)))
	})
}

func TestThePasswordIsInNoErrorOrLog(t *testing.T) {
	good := testpostgres.NewDatabase(t)
	const secret = "hunter2"
	withPassword := func(password string) string { return strings.Replace(good, testpostgres.Password, password, 1) }
	for _, at := range []string{
		withPassword(secret), withPassword("%2F%40" + secret), withPassword("%zz" + secret),
		withPassword(secret) + "&sslmode=perhaps&connect_timeout=x", withPassword("") + "&password=" + secret,
		strings.Replace(good, "/test", "/missing", 1),
	} {
		var log bytes.Buffer
		_, _, err := Open(config.Saves{Store: config.SaveStore(at)}, "", slog.New(slog.NewTextHandler(&log, nil)), noSaveClass)
		if err == nil {
			t.Errorf("%s opened: %s", at, &log)
		} else if said := err.Error() + log.String(); strings.Contains(said, secret) || strings.Contains(said, testpostgres.Password) {
			t.Errorf("%s leaks: %s", at, said)
		}
	}
}
