//go:build unix

package savestore

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/testpostgres"
	"github.com/gamehost/gamehost/runtime/save"
)

func TestMain(m *testing.M) {
	code := m.Run()
	testpostgres.Stop()
	os.Exit(code)
}

// database is an empty one of either sort.
type database struct {
	*testing.T
	at config.SaveStore
}

func onBoth(t *testing.T, test func(db database)) {
	t.Run("sqlite", func(t *testing.T) {
		test(database{t, config.SaveStore(filepath.Join(t.TempDir(), "my game é 100% #1?", "saves.db"))})
	})
	t.Run("postgres", func(t *testing.T) { test(database{t, config.SaveStore(testpostgres.NewDatabase(t))}) })
}

// open stands for one more server.
func (db database) open() *Store {
	db.Helper()
	open := func() (*Store, error) { return SQLite(string(db.at)) }
	if db.at.IsPostgres() {
		open = func() (*Store, error) { return Postgres(db.at) }
	}
	store, err := open()
	db.must(err)
	db.Cleanup(func() { db.must(store.Close()) })
	return store
}

func (db database) must(err error) {
	db.Helper()
	if err != nil {
		db.Fatal(err)
	}
}

func (db database) exec(on *sql.DB, query string) {
	db.Helper()
	_, err := on.Exec(query)
	db.must(err)
}

func (db database) expect(store *Store, key save.Key, want save.Record) {
	db.Helper()
	got, err := store.Load(db.Context(), key)
	if err != nil || fmt.Sprint(got) != fmt.Sprint(want) {
		db.Fatalf("%s holds revision %d, version %d, %.80s (%v); want revision %d, version %d, %.80s",
			key, got.Revision, got.Version, got.Data, err, want.Revision, want.Version, want.Data)
	}
}

var ada = save.Key{Name: "Progress", Slot: "player:ada"}

func record(revision save.Revision, data string) save.Record {
	return save.Record{Revision: revision, Version: 3, Data: []byte(data)}
}
