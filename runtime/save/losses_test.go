package save

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

func diarySpec() engine.ClassSpec {
	spec := purseSpec()
	spec.Properties = append(spec.Properties, schema.Property{Name: "Text", Type: &schema.Type{Kind: schema.KindString, MaxLength: 2 * MaxDataBytes}})
	return spec
}

var tooMuchText = strings.Repeat("x", MaxDataBytes)

func (f *fleet) redefine(g *Game, spec engine.ClassSpec) {
	_, err := g.Class().Redefine(spec)
	f.must(err)
	g.Engine().Migrate()
	f.run(1)
}

func (f *fleet) shutDown() error {
	for _, e := range f.rooms {
		e.Shutdown()
	}
	return f.closeWithin(time.Minute)
}

func TestEveryLossIsCountedAndNamedAtTheClose(t *testing.T) {
	for name, c := range map[string]struct {
		lose func(f *fleet, g *Game)
		why  string
	}{
		"too large at shutdown": {func(f *fleet, g *Game) { f.must(g.Set("Text", tooMuchText)) }, "larger than 1 MiB"},
		"too large when it closed": {func(f *fleet, g *Game) {
			f.must(g.Set("Text", tooMuchText))
			f.must(g.Close())
			f.run(1)
		}, "larger than 1 MiB"},
		"a conflict": {func(f *fleet, g *Game) {
			f.put(1, `{"Coins":2}`)
			f.save(g, 1)
			f.run(1)
		}, "OnConflict"},
		"a conflict after the room has ended": {func(f *fleet, g *Game) {
			f.put(1, `{"Coins":2}`)
			f.store.setFault(errAway, nil)
			f.save(g, 1)
			g.Engine().Shutdown()
			f.rooms = nil
			f.store.setFault(nil, nil)
		}, ErrConflict.Error()},
		"a newer game's record": {func(f *fleet, g *Game) {
			f.put(2, `{"Coins":2}`)
			f.save(g, 1)
			f.run(1)
		}, "from a newer game"},
		"a change while the class does not fit": {func(f *fleet, g *Game) {
			f.redefine(g, versioned(2, nil))
			f.must(g.Set("Coins", 1))
		}, "takes no more changes"},
		"the same, with the class mended since": {func(f *fleet, g *Game) {
			f.redefine(g, versioned(2, nil))
			f.must(g.Set("Coins", 1))
			f.redefine(g, diarySpec())
		}, "takes no more changes"},
	} {
		t.Run(name, func(t *testing.T) {
			withFleet(t, func(f *fleet) {
				c.lose(f, f.load(f.newRoom(), engine.MustClass(diarySpec())))
				err := f.shutDown()
				f.expectError(err, `changes to Purse "ada" were lost`)
				f.expectError(err, c.why)
				if stats := f.queue.Stats(); stats.Lost != 1 {
					f.Errorf("%+v", stats)
				}
			})
		})
	}
}

func TestTroubleThatPassesIsNoLoss(t *testing.T) {
	withFleet(t, func(f *fleet) {
		g := f.load(f.newRoom(), engine.MustClass(diarySpec()))
		f.must(g.Set("Text", tooMuchText))
		f.run(6)
		if stats := f.queue.Stats(); stats.Failures != 1 {
			f.Errorf("a save that is too large does not show while it is open: %+v", stats)
		}
		f.must(g.Set("Text", "short"))
		f.redefine(g, versioned(2, nil))
		f.run(10)
		f.redefine(g, diarySpec())

		merging := f.load(f.newRoom(), mergingPurse)
		f.put(1, `{"Coins":2}`)
		f.save(merging, 1)
		f.run(1)
		f.must(f.shutDown())
		f.expectStored(`{"Coins":3}`)
	})
}

func TestTheSavesOfARoomThatNeverShutDownAreNamed(t *testing.T) {
	withFleet(t, func(f *fleet) {
		f.must(f.load(f.newRoom(), plainPurse).Set("Coins", 1))
		f.expectError(f.closeWithin(time.Second), `Purse "ada" were not stored: the room did not shut down`)
	})
}

func TestManyLossesMakeAShortError(t *testing.T) {
	q := NewQueue(QueueConfig{})
	for n := range 1000 {
		q.noteLoss(Key{"Purse", fmt.Sprint(n)}, ErrConflict)
	}
	if text := fmt.Sprint(q.Close(t.Context())); strings.Count(text, "\n") != mostNamed || !strings.Contains(text, "980 more times") {
		t.Error(text)
	}
}
