package save

import (
	"bytes"
	"context"
	"errors"
	"log/slog"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

var errAway = errors.New("the database is away")

// flakyStore is a Memory whose calls can fail before, or after, they take effect.
type flakyStore struct {
	Memory
	state sync.Mutex
	// fault is asked at each call.
	fault func() (before, after error)
	delay time.Duration
	swaps int
}

func (s *flakyStore) setFault(before, after error) {
	s.state.Lock()
	defer s.state.Unlock()
	s.fault = func() (error, error) { return before, after }
}

func (s *flakyStore) call(ctx context.Context, work func() error) error {
	select {
	case <-time.After(s.delay):
	case <-ctx.Done():
		return ctx.Err()
	}
	s.state.Lock()
	defer s.state.Unlock()
	var before, after error
	if s.fault != nil {
		before, after = s.fault()
	}
	if before != nil {
		return before
	}
	if err := work(); after == nil {
		return err
	}
	return after
}

func (s *flakyStore) Load(ctx context.Context, key Key) (record Record, err error) {
	err = s.call(ctx, func() (err error) { record, err = s.Memory.Load(ctx, key); return err })
	return record, err
}

func (s *flakyStore) Swap(ctx context.Context, key Key, old Revision, record Record) error {
	return s.call(ctx, func() error { s.swaps++; return s.Memory.Swap(ctx, key, old, record) })
}

var purseKey = Key{"Purse", "ada"}

func purseSpec() engine.ClassSpec {
	return engine.ClassSpec{
		Name: "Purse", Parent: GameClass, Values: engine.Values{}, Methods: map[string]engine.Method{},
		Properties: []schema.Property{{Name: "Coins", Type: &schema.Type{Kind: schema.KindInt}}},
	}
}

func field(table any, name string) int {
	value, _ := engine.ValueOf(table).Collection().Get(schema.String(name))
	return value.Int()
}

var (
	plainPurse   = engine.MustClass(purseSpec())
	mergingPurse = func() *engine.Class {
		spec := purseSpec()
		spec.Methods["OnConflict"] = engine.Func(func(g *Game, args []any) (any, error) {
			return nil, g.Set("Coins", coins(g)+field(args[0], "Coins")-field(args[1], "Coins"))
		})
		return engine.MustClass(spec)
	}()
)

func coins(g *Game) int { return g.Get("Coins").Int() }

// fleet is rooms around one store, on synctest's clock.
type fleet struct {
	*testing.T
	store *flakyStore
	// queue is that of the newest host, and queues has all that newHost has added.
	queue  *Queue
	queues []*Queue
	rooms  []*engine.Engine
	log    bytes.Buffer
	slog   *slog.Logger
}

func withFleet(t *testing.T, test func(f *fleet)) {
	synctest.Test(t, func(t *testing.T) {
		f := &fleet{T: t, store: &flakyStore{delay: time.Millisecond}}
		f.slog = slog.New(slog.NewTextHandler(&f.log, nil))
		f.queue = NewQueue(QueueConfig{Store: f.store, Log: f.slog})
		first := f.queue
		defer func() {
			for _, f.queue = range append(f.queues, first) {
				_ = f.closeWithin(0)
			}
		}()
		test(f)
	})
}

func (f *fleet) closeWithin(limit time.Duration) error {
	ctx, cancel := context.WithTimeout(f.Context(), limit)
	defer cancel()
	return f.queue.Close(ctx)
}

func (f *fleet) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fleet) newRoom() *Subsystem {
	e := engine.New(engine.Config{Log: f.slog})
	saves := Attach(e, f.queue)
	e.NewWorld().BeginPlay()
	f.rooms = append(f.rooms, e)
	return saves
}

// run fails if a frame waits: on synctest's clock, only waiting takes time.
func (f *fleet) run(seconds float64) {
	f.Helper()
	for range int(seconds * 10) {
		time.Sleep(100 * time.Millisecond)
		synctest.Wait()
		start := time.Now()
		for _, e := range f.rooms {
			e.Step(0.1)
		}
		if waited := time.Since(start); waited > 0 {
			f.Fatalf("a frame waited %v", waited)
		}
	}
	synctest.Wait()
}

func (f *fleet) tryLoad(room *Subsystem, class *engine.Class) (g *Game, err error) {
	f.Helper()
	f.must(room.Load(class, purseKey.Slot, func(loaded *Game, loadErr error) { g, err = loaded, loadErr }))
	for frames := 0; g == nil && err == nil; frames++ {
		if f.run(0.1); frames > 1000 {
			f.Fatal("the load never ended")
		}
	}
	return g, err
}

func (f *fleet) load(room *Subsystem, class *engine.Class) *Game {
	f.Helper()
	g, err := f.tryLoad(room, class)
	f.must(err)
	return g
}

// save returns where the answer will be, which holds errUnanswered until then.
func (f *fleet) save(g *Game, coins int) *error {
	f.Helper()
	answer := errUnanswered
	f.must(g.Set("Coins", coins))
	f.must(g.Save(func(err error) { answer = err }))
	return &answer
}

var errUnanswered = errors.New("no answer yet")

func (f *fleet) put(version int, data string) {
	old, _ := f.store.Memory.Load(f.Context(), purseKey)
	f.must(f.store.Memory.Swap(f.Context(), purseKey, old.Revision, Record{newRevision(), version, []byte(data)}))
}

func (f *fleet) expectStored(want string) {
	f.Helper()
	if got, _ := f.store.Memory.Load(f.Context(), purseKey); string(got.Data) != want {
		f.Fatalf("the store holds %q, want %q\n%s", got.Data, want, &f.log)
	}
}

func (f *fleet) expectError(err error, part string) {
	f.Helper()
	if err == nil || !bytes.Contains([]byte(err.Error()), []byte(part)) {
		f.Fatalf("got %v, want an error with %q", err, part)
	}
}
