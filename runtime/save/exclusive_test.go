package save

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gamehost/gamehost/internal/storage"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

var exclusivePurse = func() *engine.Class {
	spec := purseSpec()
	spec.Values = engine.Values{"Exclusive": true, "AutosaveInterval": 0.5}
	return engine.MustClass(spec)
}()

// link is one host's way to a store that hosts share. Its calls take time, and can fail before or after they take effect.
type link struct {
	shared *Memory
	mu     sync.Mutex
	fault  func() (delay time.Duration, before, after error)
}

func (l *link) setFault(before, after error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.fault = func() (time.Duration, error, error) { return time.Millisecond, before, after }
}

func over[T any](l *link, call func() (T, error)) (result T, err error) {
	l.mu.Lock()
	delay, before, after := l.fault()
	l.mu.Unlock()
	if time.Sleep(delay); before != nil {
		return result, before
	}
	result, err = call()
	if time.Sleep(delay); after != nil {
		return *new(T), after
	}
	return result, err
}

func (l *link) try(call func() error) error {
	_, err := over(l, func() (any, error) { return nil, call() })
	return err
}

func (l *link) Load(ctx context.Context, key Key) (Record, error) {
	return over(l, func() (Record, error) { return l.shared.Load(ctx, key) })
}

func (l *link) Swap(ctx context.Context, key Key, old Revision, record Record) error {
	return l.try(func() error { return l.shared.Swap(ctx, key, old, record) })
}

func (l *link) Commit(ctx context.Context, receipt storage.ID, writes []storage.Write) error {
	return l.try(func() error { return l.shared.all.Commit(ctx, receipt, writes) })
}

func (l *link) Claim(ctx context.Context, key storage.Key, claim storage.Claim) (bool, error) {
	return over(l, func() (bool, error) { return l.shared.all.Claim(ctx, key, claim) })
}

func (l *link) Release(ctx context.Context, key storage.Key, lease storage.ID) error {
	return l.try(func() error { return l.shared.all.Release(ctx, key, lease) })
}

func (l *link) Renew(ctx context.Context, host storage.ID, leaseTime time.Duration) ([]storage.ClaimStatus, error) {
	return over(l, func() ([]storage.ClaimStatus, error) { return l.shared.all.Renew(ctx, host, leaseTime) })
}

func (l *link) Submit(ctx context.Context, board storage.Board, scores []storage.Submission) ([]storage.Ranking, error) {
	return over(l, func() ([]storage.Ranking, error) { return l.shared.all.Submit(ctx, board, scores) })
}

func (l *link) Rank(ctx context.Context, board storage.Board, query storage.Query) (storage.Ranking, error) {
	return over(l, func() (storage.Ranking, error) { return l.shared.all.Rank(ctx, board, query) })
}

// newHost adds a host with one room. The store's clock is days off those of the hosts.
func (f *fleet) newHost() (*Subsystem, *link) {
	f.store.all.SetClock(func() time.Time { return time.Now().Add(-100 * time.Hour) })
	l := &link{shared: &f.store.Memory}
	l.setFault(nil, nil)
	f.queue = NewQueue(QueueConfig{Store: l, Log: f.slog})
	f.queues = append(f.queues, f.queue)
	return f.newRoom(), l
}

func (f *fleet) freeze(room *Subsystem) (thaw func()) {
	f.rooms = slices.DeleteFunc(f.rooms, func(e *engine.Engine) bool { return e == room.Engine() })
	return func() { f.rooms = append(f.rooms, room.Engine()) }
}

// expectLoad checks how long a room waits for the purse.
func (f *fleet) expectLoad(room *Subsystem, least, most time.Duration) *Game {
	f.Helper()
	started := time.Now()
	g := f.load(room, exclusivePurse)
	if took := time.Since(started); took < least || took > most {
		f.Fatalf("the load took %v, want %v to %v", took, least, most)
	}
	return g
}

func TestHowLongALoadWaitsForALease(t *testing.T) {
	const frame = 100 * time.Millisecond
	for name, c := range map[string]struct {
		arrange     func(f *fleet, holder *Game, l *link) *Subsystem
		least, most time.Duration
		coins       int
	}{
		"closed on another host": {func(f *fleet, g *Game, _ *link) *Subsystem {
			f.must(g.Close())
			room, _ := f.newHost()
			return room
		}, 0, 3 * frame, 2},
		"open in the same process": {func(f *fleet, _ *Game, _ *link) *Subsystem { return f.newRoom() }, 0, 3 * frame, 2},
		"open on another host": {func(f *fleet, _ *Game, _ *link) *Subsystem {
			room, _ := f.newHost()
			return room
		}, 0, time.Second + 4*frame, 2},
		"on a host that died 10 s ago": {func(f *fleet, _ *Game, l *link) *Subsystem {
			l.setFault(errAway, nil)
			f.run(10)
			room, _ := f.newHost()
			return room
		}, 4 * time.Second, 5*time.Second + 4*frame, 1},
		"in a room that a debugger stopped an hour ago": {func(f *fleet, g *Game, _ *link) *Subsystem {
			f.freeze(g.saves)
			if time.Sleep(time.Hour); !g.IsWritable() {
				f.Error("nobody wanted the save, and it takes no changes")
			}
			return f.newRoom()
		}, defaultLeaseTime, defaultLeaseTime + 4*frame, 1},
	} {
		t.Run(name, func(t *testing.T) {
			withFleet(t, func(f *fleet) {
				room, l := f.newHost()
				holder := f.load(room, exclusivePurse)
				f.save(holder, 1)
				f.run(0.2)
				f.must(holder.Set("Coins", 2))
				next := f.expectLoad(c.arrange(f, holder, l), c.least, c.most)
				if warnings := strings.Count(f.log.String(), "a room that does not answer"); (warnings == 1) != (c.least > 0) {
					f.Errorf("the wait was explained %d times", warnings)
				}
				if coins(next) != c.coins || holder.IsValid() && holder.Set("Coins", 0) == nil {
					f.Fatalf("the next room has %d coins, want %d; or the first can still spend", coins(next), c.coins)
				}
			})
		})
	}
}

func TestAWriteThatWasStuckInAHostComesTooLate(t *testing.T) {
	withFleet(t, func(f *fleet) {
		room, l := f.newHost()
		stalled := f.load(room, exclusivePurse)
		l.setFault(errAway, nil)
		answer := f.save(stalled, 5)
		other, _ := f.newHost()
		f.load(other, exclusivePurse)
		l.setFault(nil, nil)
		f.run(3)
		f.expectError(*answer, "another has taken it over")
		f.expectStored("")
		f.queue = room.queue
		f.must(stalled.Close())
		f.expectError(f.closeWithin(time.Minute), `changes to Purse "ada" were lost: the last changes came too late`)
	})
}

func TestALeaseWhoseReleaseFailedIsReleasedLater(t *testing.T) {
	withFleet(t, func(f *fleet) {
		room, l := f.newHost()
		g := f.load(room, exclusivePurse)
		l.setFault(errAway, nil)
		f.must(g.Close())
		f.run(3)
		l.setFault(nil, nil)
		f.run(2)
		other, _ := f.newHost()
		f.expectLoad(other, 0, 100*time.Millisecond)
	})
}

func TestAScoreWhoseAnswerIsLostAddsOnceAndOneThatIsNotStoredIsNamed(t *testing.T) {
	withFleet(t, func(f *fleet) {
		room, l := f.newHost()
		board, score := storage.Board{Name: "kills"}, storage.Submission{ID: "ada", Score: 3, Keep: storage.KeepSum}
		l.setFault(nil, errAway)
		f.must(room.SubmitScore(board, score, schema.Value{}, nil))
		f.run(5)
		l.setFault(nil, nil)
		f.run(3)
		if ranking, _ := l.Rank(f.Context(), board, storage.Query{ID: "ada"}); len(ranking.Entries) != 1 || ranking.Entries[0].Score != 3 {
			f.Errorf("got %+v", ranking)
		}

		l.setFault(errAway, nil)
		for range maxScoresWaiting {
			f.must(room.SubmitScore(board, score, schema.Value{}, nil))
		}
		refusal := errUnanswered
		f.must(room.SubmitScore(board, score, schema.Value{}, func(_ Standings, err error) { refusal = err }))
		f.run(0.2)
		f.expectError(refusal, "100000 scores already wait")
		f.expectError(f.closeWithin(time.Second), "100000 changes to leaderboards were not stored: the database is away")
	})
}

func TestAnEmbeddersOwnStoreSaysWhatItCannotDo(t *testing.T) {
	withFleet(t, func(f *fleet) {
		room := f.newRoom()
		_, err := f.tryLoad(room, exclusivePurse)
		f.expectError(err, "cannot be used for exclusive saves: it is this program's own")

		g := f.load(room, plainPurse)
		f.save(g, 1)
		f.must(g.Set("Coins", 2))
		var together, scores error
		f.must(room.SaveTogether([]*Game{g}, nil, func(err error) { together = err }))
		f.must(room.ReadScores(storage.Board{Name: "waves"}, storage.Query{First: 1}, func(_ Standings, err error) { scores = err }))
		f.run(10)
		f.expectError(together, "cannot be used for SaveTogether")
		f.expectError(scores, "cannot be used for leaderboards")
		f.expectStored(`{"Coins":1}`)
	})
}

var fleetSeeds = flag.Uint64("seeds", 4, "how many fleets TestRandomFleetsKeepEveryCoin runs")

// trader is a room that opens, trades between and closes purses at random.
type trader struct {
	*Subsystem
	link *link
	held []*Game
}

// Rooms are frozen, hosts are cut off, and calls are slow or lose their answers. A purse's coins may go below zero.
func TestRandomFleetsKeepEveryCoin(t *testing.T) {
	var stored, undone, lost int
	for seed := range *fleetSeeds {
		withFleet(t, func(f *fleet) {
			random := rand.New(rand.NewPCG(seed, 0))
			slots := []string{"a", "b", "c", "d", "e"}
			var traders []*trader
			for host := range uint64(3) {
				room, l := f.newHost()
				l.fault = randomFaults(rand.New(rand.NewPCG(seed, 1+host)))
				traders = append(traders, &trader{Subsystem: room, link: l}, &trader{Subsystem: f.newRoom(), link: l})
			}
			balances := map[string]int{}
			thawAt := map[*trader]int{}
			for step := range 2000 {
				f.rooms = nil
				for _, r := range traders {
					if random.IntN(1500) == 0 {
						thawAt[r] = step + random.IntN(250)
					}
					if step >= thawAt[r] {
						f.rooms = append(f.rooms, r.Engine())
						r.act(f, random, slots, func(from, to string, amount int, err error) {
							if err != nil {
								undone++
								return
							}
							stored++
							balances[from] -= amount
							balances[to] += amount
						})
					}
				}
				f.run(0.1)
				if total := f.sumOf(slots, nil); total != 0 {
					f.Fatalf("seed %d, step %d: the store has %d coins too many", seed, step, total)
				}
				f.expectOneWriterEach(seed, traders)
			}

			f.rooms = nil
			for _, r := range traders {
				r.link.setFault(nil, nil)
				f.rooms = append(f.rooms, r.Engine())
			}
			f.run(60) // longer than the slowest call, so every trade has its answer
			if off := f.sumOf(slots, balances); off != 0 {
				f.Fatalf("seed %d: the purses are %d coins off the trades that were acknowledged", seed, off)
			}
			for _, q := range f.queues {
				lost += int(q.Stats().Conflicts)
			}
		})
	}
	if t.Logf("%d trades were stored and %d refused; %d writes came too late", stored, undone, lost); stored == 0 || undone == 0 || lost == 0 {
		t.Error("the fleets no longer meet every case")
	}
}

func randomFaults(random *rand.Rand) func() (time.Duration, error, error) {
	var awayUntil time.Time
	return func() (delay time.Duration, before, after error) {
		if random.IntN(400) == 0 && time.Now().After(awayUntil) {
			awayUntil = time.Now().Add(time.Duration(random.IntN(30)) * time.Second)
		}
		delay = time.Duration(random.IntN(50)) * time.Millisecond
		switch roll := random.IntN(400); {
		case roll == 0:
			delay = 20 * time.Second // as in a process that is paused
		case roll < 20 || time.Now().Before(awayUntil):
			before = errAway
		case roll < 40:
			after = errAway
		}
		return delay, before, after
	}
}

func (r *trader) act(f *fleet, random *rand.Rand, slots []string, traded func(from, to string, amount int, err error)) {
	r.held = slices.DeleteFunc(r.held, func(g *Game) bool {
		isDone := g.lost != nil || random.IntN(300) == 0
		if isDone {
			f.must(g.Close())
		}
		return isDone
	})
	if random.IntN(80) == 0 {
		first := random.IntN(len(slots))
		for n := range 3 {
			f.must(r.Load(exclusivePurse, slots[(first+n)%len(slots)], func(g *Game, err error) {
				if err == nil {
					r.held = append(r.held, g)
				}
			}))
		}
	}
	if len(r.held) < 2 {
		return
	}
	from, to, amount := r.held[random.IntN(len(r.held))], r.held[random.IntN(len(r.held))], 1+random.IntN(1000)
	f.must(r.SaveTogether([]*Game{from, to}, func() error {
		return errors.Join(from.Set("Coins", coins(from)-amount), to.Set("Coins", coins(to)+amount))
	}, func(err error) { traded(from.Slot(), to.Slot(), amount, err) }))
}

// sumOf adds up the stored purses or, given their balances, how far each is off.
func (f *fleet) sumOf(slots []string, balances map[string]int) (sum int) {
	for _, slot := range slots {
		var stored int
		if record, _ := f.store.Memory.Load(f.Context(), Key{"Purse", slot}); record.Data != nil {
			_, err := fmt.Sscanf(string(record.Data), `{"Coins":%d}`, &stored)
			f.must(err)
		}
		if balances != nil {
			stored = max(stored-balances[slot], balances[slot]-stored)
		}
		sum += stored
	}
	return sum
}

func (f *fleet) expectOneWriterEach(seed uint64, traders []*trader) {
	writers := map[string]*Game{}
	for _, r := range traders {
		for _, g := range r.held {
			if !g.IsWritable() {
				continue
			}
			if other := writers[g.Slot()]; other != nil && other != g {
				f.Fatalf("seed %d: two rooms can spend from %s", seed, g.Slot())
			}
			writers[g.Slot()] = g
		}
	}
}
