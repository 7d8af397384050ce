//go:build unix

package savestore

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/testpostgres"
	"github.com/gamehost/gamehost/runtime/save"
)

func newPostgres(t *testing.T) database {
	return database{t, config.SaveStore(testpostgres.NewDatabase(t))}
}

// with changes a part of the URL.
func (db database) with(old, changed string) database {
	return database{db.T, config.SaveStore(strings.Replace(string(db.at), old, changed, 1))}
}

func TestAConnectionThatHasBecomeReadOnlyIsDropped(t *testing.T) {
	db := newPostgres(t)
	store := db.open()
	db.must(store.Swap(t.Context(), ada, 0, record(1, `{}`)))
	// The store's one connection now acts like one to a former primary, and new ones do not.
	db.exec(store.db, `SET default_transaction_read_only = on`)
	if err := store.Swap(t.Context(), ada, 1, record(2, `{}`)); !hasCode(err, readOnly) || errors.Is(err, save.ErrUnusable) {
		t.Fatalf("got %v", err)
	}
	db.must(store.Swap(t.Context(), ada, 1, record(2, `{}`)))
}

func TestACommitWaitsForTheDiskWhateverTheDatabaseIsSetTo(t *testing.T) {
	for setting, want := range map[string]string{"off": "on", "remote_apply": "remote_apply"} {
		db := newPostgres(t).with("?", "?synchronous_commit="+setting+"&")
		store := db.open()
		db.must(store.Swap(t.Context(), ada, 0, record(1, `{}`)))
		db.exec(store.db, `
			CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.data = current_setting('synchronous_commit'); RETURN NEW; END $$;
			CREATE TRIGGER note BEFORE UPDATE ON gamehost_saves FOR EACH ROW EXECUTE FUNCTION note()`)
		db.must(store.Swap(t.Context(), ada, 1, record(2, `{}`)))
		db.expect(store, ada, record(2, want))
	}
}

func TestTablesThatGoForARestoreTakeNoWriteUntilTheyAreBack(t *testing.T) {
	onBoth(t, func(db database) {
		surviveOutage(db, func(*Store) func() {
			operator := db.open()
			db.exec(operator.db, `ALTER TABLE gamehost_saves RENAME TO away`)
			return func() { db.exec(operator.db, `ALTER TABLE away RENAME TO gamehost_saves`) }
		}, "gamehost_saves")
	})
}

func TestLibpqsParametersWorkOrAreNamed(t *testing.T) {
	db := newPostgres(t)
	store := db.with("?", "?keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3&gssencmode=disable"+
		"&sslcompression=0&fallback_application_name=arena&connect_timeout=60&sslmode=prefer&options=-c%20statement_timeout%3D60000&").open()
	db.must(store.Swap(t.Context(), ada, 0, record(1, `{}`)))
	var name string
	if db.must(store.db.QueryRow(`SHOW application_name`).Scan(&name)); name != "arena" {
		t.Errorf("the application is %q", name)
	}
	for _, parameter := range []string{"gssencmode=require", "sslcrl=revoked.pem", "keepalive=1", "statement_timeout=soon", "max_connections=5"} {
		name, _, _ := strings.Cut(parameter, "=")
		db.with("?", "?"+parameter+"&").expectRefusal(`"` + name + `"`)
	}
	if _, err := db.with("?", "?keepalives_idle=long&").start(""); !strings.Contains(fmt.Sprint(err), "keepalives_idle must be a whole number") {
		t.Errorf("got %v", err)
	}
}

func TestThePasswordMayComeFromTheEnvironment(t *testing.T) {
	db := newPostgres(t).with(":"+testpostgres.Password, "")
	t.Setenv("PGPASSWORD", testpostgres.Password)
	db.must(db.open().Swap(t.Context(), ada, 0, record(1, `{}`)))
}

// writeAtOnce has each store make and change several saves, all at the same time.
func (db database) writeAtOnce(stores ...*Store) {
	var writers sync.WaitGroup
	for n := range 12 * len(stores) {
		writers.Go(func() {
			store, key := stores[n%len(stores)], save.Key{Name: "Progress", Slot: fmt.Sprint(n)}
			err := errors.Join(store.Swap(db.Context(), key, 0, record(1, `{}`)), store.Swap(db.Context(), key, 1, record(2, `{"Name":"Zoë \\"}`)))
			if got, loadErr := store.Load(db.Context(), key); err != nil || string(got.Data) != `{"Name":"Zoë \\"}` {
				db.Errorf("%s holds %s: %v, %v", key, got.Data, err, loadErr)
			}
		})
	}
	writers.Wait()
}

func TestAHostTakesUpToFourConnections(t *testing.T) {
	db := newPostgres(t)
	store := db.open()
	db.writeAtOnce(store)
	var connections int
	db.must(store.db.QueryRow(`SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'gamehost'`).Scan(&connections))
	if connections < 1 || connections > 4 {
		t.Errorf("%d connections", connections)
	}
}

func TestHostsShareAPgBouncerInTransactionMode(t *testing.T) {
	db := database{t, config.SaveStore(testpostgres.BehindPgBouncer(t, testpostgres.NewDatabase(t)))}
	if logged, err := db.start("Progress"); err != nil || logged != "" {
		t.Fatalf("got %v, and logged %q", err, logged)
	}
	db.writeAtOnce(db.open(), db.open(), db.open())

	db.with(testpostgres.Password, "wrong").expectRefusal("authentication failed")
	db.with("?", "?dbname=missing&").expectRefusal("no such database")
	db.with("?", "?statement_timeout=5000&").expectRefusal("statement_timeout")
}

func TestOfSeveralHostsOneThatTakesNoWritesIsPassedOver(t *testing.T) {
	db := newPostgres(t)
	_, folder, _ := strings.Cut(string(db.at), "host=")
	several := db.with("host=", "host="+folder+"%2Fmissing,")
	db.must(several.open().Swap(t.Context(), ada, 0, record(1, `{}`)))
	// Reading would work, had the host been taken.
	if _, err := several.with("?", "?default_transaction_read_only=on&").open().Load(t.Context(), ada); !strings.Contains(fmt.Sprint(err), "read only") {
		t.Errorf("got %v", err)
	}
}
