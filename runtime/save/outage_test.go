package save

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/runtime/engine"
)

func TestOnlyChangesAreWritten(t *testing.T) {
	withFleet(t, func(f *fleet) {
		g := f.load(f.newRoom(), plainPurse)
		f.run(20)
		f.expectStored("")
		f.must(g.Set("Coins", 3))
		f.run(20)
		if f.expectStored(`{"Coins":3}`); f.store.swaps != 1 || !g.Exists() {
			f.Errorf("%d writes; exists: %v", f.store.swaps, g.Exists())
		}
	})
}

func TestAnOutageKeepsTheNewestWriteAndDoesNotGrowTheQueue(t *testing.T) {
	withFleet(t, func(f *fleet) {
		g := f.load(f.newRoom(), plainPurse)
		f.store.setFault(errAway, nil)
		var answers []*error
		for n := 1; n <= 600; n++ {
			answers = append(answers, f.save(g, n))
			f.must(g.Refresh(nil))
			f.run(0.1)
		}
		if stats := f.queue.Stats(); stats.Pending > 3 || stats.Failures < 20 || stats.Failures > 100 || !errors.Is(*answers[0], errUnanswered) {
			f.Fatalf("%+v, and the first answer is %v", stats, *answers[0])
		}
		if complaints := strings.Count(f.log.String(), errAway.Error()); complaints != 2 {
			f.Errorf("%d complaints in a minute", complaints)
		}
		f.store.setFault(nil, nil)
		f.run(3)
		f.expectStored(`{"Coins":600}`)
		for _, answer := range answers {
			f.must(*answer)
		}
	})
}

func TestAWriteWhoseAnswerWasLostIsNoConflict(t *testing.T) {
	withFleet(t, func(f *fleet) {
		g := f.load(f.newRoom(), mergingPurse)
		f.store.setFault(nil, errAway)
		answer := f.save(g, 5)
		f.run(1)
		f.store.setFault(nil, nil)
		f.run(3)
		f.must(*answer)
		f.expectStored(`{"Coins":5}`)
	})
}

func TestALoadGivesUpAndLeavesNothingBehind(t *testing.T) {
	for name, fault := range map[string]func(*flakyStore){
		errAway.Error():     func(s *flakyStore) { s.setFault(errAway, nil) },
		"deadline exceeded": func(s *flakyStore) { s.delay = time.Hour },
		ErrUnusable.Error(): func(s *flakyStore) { s.setFault(ErrUnusable, nil) },
	} {
		withFleet(t, func(f *fleet) {
			f.put(1, `{"Coins":9}`)
			fault(f.store)
			f.queue.config.LoadTimeout = 15 * time.Second
			room := f.newRoom()
			_, err := f.tryLoad(room, plainPurse)
			f.expectError(err, name)
			f.run(15)
			if len(room.open) != 0 || room.isPolling || f.queue.Stats().Pending != 0 {
				f.Errorf("%s: %d open, polling %v, %+v", name, len(room.open), room.isPolling, f.queue.Stats())
			}
			room.Engine().Shutdown()
			f.expectStored(`{"Coins":9}`)
		})
	}
}

func TestTheNextRoomSeesWhatTheLastLeftInTheQueue(t *testing.T) {
	withFleet(t, func(f *fleet) {
		first := f.newRoom()
		f.must(f.load(first, plainPurse).Set("Coins", 7))
		f.store.setFault(errAway, nil)
		first.Engine().Shutdown()
		f.store.setFault(nil, nil)
		if got := coins(f.load(f.newRoom(), plainPurse)); got != 7 {
			f.Fatalf("%d coins", got)
		}
	})
}

func TestClosingWaitsForTheStoreOrNamesWhatIsLost(t *testing.T) {
	for _, outage := range []time.Duration{10 * time.Second, time.Hour} {
		withFleet(t, func(f *fleet) {
			room := f.newRoom()
			f.must(f.load(room, plainPurse).Set("Coins", 7))
			f.store.setFault(errAway, nil)
			defer time.AfterFunc(outage, func() { f.store.setFault(nil, nil) }).Stop()
			room.Engine().Shutdown()
			if err := f.closeWithin(20 * time.Second); outage == time.Hour {
				f.expectError(err, `Purse "ada" were not stored: the database is away`)
			} else {
				f.must(err)
				f.expectStored(`{"Coins":7}`)
			}
		})
	}
}

func TestTheSecondWriterLosesUnlessItMerges(t *testing.T) {
	withFleet(t, func(f *fleet) {
		first, second, third := f.load(f.newRoom(), plainPurse), f.load(f.newRoom(), plainPurse), f.load(f.newRoom(), mergingPurse)
		f.save(first, 10)
		answer := f.save(second, 20)
		f.run(10)
		if f.expectStored(`{"Coins":10}`); !errors.Is(*answer, ErrConflict) || coins(second) != 10 {
			f.Fatalf("the loser heard %v and has %d", *answer, coins(second))
		}
		f.must(third.Set("Coins", 5))
		third.Engine().Shutdown()
		f.expectStored(`{"Coins":15}`)

		f.must(first.Refresh(nil))
		if f.run(1); coins(first) != 15 {
			f.Fatalf("after a refresh it has %d", coins(first))
		}
		f.must(second.Delete(nil))
		f.run(10)
		f.expectStored("")
	})
}

func TestRoomsThatMergeLoseNoCoinOnAFlakyStore(t *testing.T) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			withFleet(t, func(f *fleet) {
				play, faults := rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
				games := []*Game{f.load(f.newRoom(), mergingPurse), f.load(f.newRoom(), mergingPurse), f.load(f.newRoom(), mergingPurse)}
				f.store.fault = func() (error, error) {
					errs := []error{errAway, nil, nil, nil, nil, nil}
					return errs[faults.IntN(len(errs))], errs[faults.IntN(len(errs))]
				}
				var answers []*error
				for range 200 {
					g := games[play.IntN(len(games))]
					if answers = append(answers, f.save(g, coins(g)+1)); play.IntN(5) == 0 {
						f.must(g.Refresh(nil))
					}
					f.run(0.1 * float64(play.IntN(2)))
				}
				f.run(60)
				f.expectStored(`{"Coins":200}`)
				for _, answer := range answers {
					f.must(*answer)
				}
			})
		})
	}
}

func TestADeterministicQueueAnswersInTheNextFrame(t *testing.T) {
	e, queue := engine.New(engine.Config{}), NewQueue(QueueConfig{Deterministic: true})
	var frames []uint64
	note := func(err error) {
		if frames = append(frames, e.Frame()); err != nil {
			t.Error(err)
		}
	}
	note(Attach(e, queue).Load(plainPurse, "ada", func(g *Game, err error) {
		note(errors.Join(err, g.Set("Coins", 1), g.Save(func(err error) { note(errors.Join(err, g.Set("Coins", 2))) })))
	}))
	for range 5 {
		e.Step(0.1)
	}
	e.Shutdown()
	if err := queue.Close(t.Context()); err != nil || fmt.Sprint(frames) != "[0 1 2]" || queue.Stats().Writes != 2 {
		t.Fatalf("frames %v, %+v, %v", frames, queue.Stats(), err)
	}
}
