package save

import (
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// BenchmarkAutosave is what a frame pays, once in each interval, for an unchanged save with 1,000 items.
func BenchmarkAutosave(b *testing.B) {
	spec, items := purseSpec(), make([]any, 1000)
	spec.Properties[0].Type = &schema.Type{Kind: schema.KindList, Of: &schema.Type{Kind: schema.KindString}}
	for i := range items {
		items[i] = "a rusty sword"
	}
	spec.Properties[0].Type.Default = engine.ValueOf(items)
	e := engine.New(engine.Config{})
	var g *Game
	err := Attach(e, NewQueue(QueueConfig{Deterministic: true})).Load(engine.MustClass(spec), "ada", func(loaded *Game, _ error) { g = loaded })
	if e.Step(0.1); g == nil {
		b.Fatal("it did not load: ", err)
	}
	for b.Loop() {
		g.autosave()
	}
}
