package save

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/runtime/engine"
)

func TestAutosaveComesAtItsIntervalAndSaveAtOnce(t *testing.T) {
	for interval, values := range map[float64]engine.Values{5: {}, 20: {"AutosaveInterval": 20}} {
		withFleet(t, func(f *fleet) {
			spec := purseSpec()
			spec.Values = values
			g := f.load(f.newRoom(), engine.MustClass(spec))
			f.must(g.Set("Coins", 1))
			f.run(interval - 0.5)
			f.expectStored("")
			f.run(1)
			f.expectStored(`{"Coins":1}`)
			f.save(g, 2)
			f.run(0.1)
			f.expectStored(`{"Coins":2}`)
		})
	}
}

func TestRetriesAreAtMostTwoSecondsApart(t *testing.T) {
	withFleet(t, func(f *fleet) {
		g := f.load(f.newRoom(), plainPurse)
		last, longest := time.Now(), time.Duration(0)
		f.store.fault = func() (error, error) {
			longest = max(longest, time.Since(last)-f.store.delay)
			last = time.Now()
			return errAway, nil
		}
		f.save(g, 1)
		f.run(120)
		f.store.setFault(nil, nil)
		if longest < time.Second || longest > 2*time.Second {
			f.Errorf("the longest pause was %v", longest)
		}
	})
}

func TestARoomThatEndsWaitsTwoSecondsForItsLastWrites(t *testing.T) {
	withFleet(t, func(f *fleet) {
		g := f.load(f.newRoom(), mergingPurse)
		f.put(1, `{"Coins":2}`)
		f.store.setFault(errAway, nil)
		f.save(g, 1)
		start := time.Now()
		g.Engine().Shutdown()
		if waited := time.Since(start); waited != 2*time.Second {
			f.Errorf("it waited %v", waited)
		}
		f.store.setFault(nil, nil)
		f.expectError(f.closeWithin(time.Minute), "were lost")
		f.expectStored(`{"Coins":2}`)
		if !strings.Contains(f.log.String(), "level=WARN msg=\"the last changes to Purse") {
			f.Errorf("no warning in:\n%s", &f.log)
		}
	})
}

func TestTheLimitsOnASlotsNameAndOnOpenSaves(t *testing.T) {
	room := Attach(engine.New(engine.Config{}), NewQueue(QueueConfig{Deterministic: true}))
	load := func(slot string) error { return room.Load(plainPurse, slot, func(*Game, error) {}) }
	if err := load(strings.Repeat("x", 513)); !strings.Contains(fmt.Sprint(err), "1 to 512 bytes") {
		t.Errorf("a name of 513 bytes gave %v", err)
	}
	for n := range 10_000 {
		if err := load(fmt.Sprintf("%512d", n)); err != nil {
			t.Fatal(err)
		}
	}
	if err := load("one more"); !strings.Contains(fmt.Sprint(err), "10000 saves open") {
		t.Errorf("got %v", err)
	}
}

func TestALostAnswerAndAnotherWriterMakeASumCountTwice(t *testing.T) {
	withFleet(t, func(f *fleet) {
		g := f.load(f.newRoom(), mergingPurse)
		f.store.setFault(nil, errAway)
		f.save(g, 5)
		f.run(1)
		f.expectStored(`{"Coins":5}`)
		f.put(1, `{"Coins":6}`)
		f.store.setFault(nil, nil)
		f.run(5)
		f.expectStored(`{"Coins":11}`)
	})
}
