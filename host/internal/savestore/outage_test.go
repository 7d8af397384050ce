//go:build unix

package savestore

import (
	"bytes"
	"context"
	"log/slog"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gamehost/gamehost/internal/testpostgres"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/runtime/schema"
)

var noteClass = engine.MustClass(engine.ClassSpec{
	Name: "Note", Parent: save.GameClass,
	Properties: []schema.Property{{Name: "Text", Type: &schema.Type{Kind: schema.KindString, MaxLength: save.MaxDataBytes}}},
})

// surviveOutage has one write acknowledged, and makes another while the store is broken.
func surviveOutage(db database, breakStore func(*Store) (mend func()), symptom string) {
	var log bytes.Buffer
	store, e := db.open(), engine.New(engine.Config{})
	queue := save.NewQueue(save.QueueConfig{Store: store, LoadTimeout: time.Hour, Log: slog.New(slog.NewTextHandler(&log, nil))})
	stepUntil := func(what string, isDone func() bool) {
		for deadline := time.Now().Add(time.Minute); !isDone(); time.Sleep(time.Millisecond) {
			if e.Step(0.001); time.Now().After(deadline) {
				db.Fatalf("gave up waiting for %s", what)
			}
		}
	}
	var note *save.Game
	db.must(save.Attach(e, queue).Load(noteClass, "one", func(g *save.Game, err error) { db.must(err); note = g }))
	stepUntil("the load", func() bool { return note != nil })
	acknowledged := ""
	write := func(text string) {
		db.must(note.Set("Text", text))
		db.must(note.Save(func(err error) { db.must(err); acknowledged = text }))
	}
	expectStored := func(text string) {
		got, err := db.open().Load(db.Context(), save.Key{Name: "Note", Slot: "one"})
		if db.must(err); string(got.Data) != `{"Text":"`+text+`"}` {
			db.Fatalf("the store holds %.40s, want the text %.40s", got.Data, text)
		}
	}
	write("before")
	stepUntil("the first write", func() bool { return acknowledged == "before" })

	during := strings.Repeat("during", 100_000)
	func() {
		defer breakStore(store)()
		write(during)
		stepUntil("a retry", func() bool { return queue.Stats().Failures >= 2 || acknowledged == during })
	}()
	if acknowledged == during {
		db.Fatal("a broken store acknowledged a write")
	}
	stepUntil("the second write", func() bool { return acknowledged == during })
	expectStored(during)

	db.must(note.Set("Text", "at shutdown"))
	e.Shutdown()
	db.must(queue.Close(db.Context()))
	expectStored("at shutdown")
	if said := log.String(); !strings.Contains(said, symptom) || !strings.Contains(said, "works again") || strings.Contains(said, testpostgres.Password) {
		db.Errorf("the log lacks %q or the recovery, or has the password:\n%s", symptom, said)
	}
}

func TestAFullDiskLosesNothing(t *testing.T) {
	onBoth(t, func(db database) {
		// The limit on the size of files would also stop the log that go test keeps, so it is set in a process of its own.
		const isChild = "GAMEHOST_TEST_FULL_DISK"
		if !db.at.IsPostgres() && os.Getenv(isChild) == "" {
			child := exec.Command(os.Args[0], "-test.v", "-test.run", db.Name())
			child.Env = append(child.Environ(), isChild+"=1")
			if output, err := child.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("--- PASS: "+db.Name())) {
				db.Fatalf("%v:\n%s", err, output)
			}
			return
		}
		surviveOutage(db, func(store *Store) func() {
			before, err := store.Load(db.Context(), save.Key{Name: "Note", Slot: "one"})
			db.must(err)
			mend := fillDisk(db, store)
			return func() {
				defer mend()
				db.expect(store, save.Key{Name: "Note", Slot: "one"}, before)
			}
		}, "disk")
	})
}

// fillDisk keeps this process's files from growing, or has PostgreSQL answer each write as it does on a full disk.
func fillDisk(db database, store *Store) (mend func()) {
	if db.at.IsPostgres() {
		db.exec(store.db, `
			CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
			CREATE TRIGGER no_room AFTER INSERT OR UPDATE ON gamehost_saves EXECUTE FUNCTION no_room()`)
		return func() { db.exec(store.db, `DROP TRIGGER no_room ON gamehost_saves`) }
	}
	var usual syscall.Rlimit
	db.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	db.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 256 << 10, Max: usual.Max}))
	return func() { db.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }
}

func TestADatabaseThatIsAwayLosesNothing(t *testing.T) {
	onBoth(t, func(db database) {
		surviveOutage(db, func(*Store) func() {
			if db.at.IsPostgres() {
				return testpostgres.Crash(db.T)
			}
			otherProgram, err := db.open().db.BeginTx(context.Background(), nil)
			db.must(err)
			return func() { db.must(otherProgram.Rollback()) }
		}, "the save store failed")
	})
}
