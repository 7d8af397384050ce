package server

import (
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

func TestPlayersWhoSharedASlotDoNotShareWhatTakesItNext(t *testing.T) {
	g := start(t, Config{}, only(crate))
	guests := []*guest{g.join(), g.join()}
	walk := func(actors ...*engine.Actor) {
		for n := range 30 {
			for i, a := range actors {
				g.must(a.SetLocation(geom.Vector{X: float64(n) / 10, Y: float64(n*i) / 10}))
			}
			g.step()
		}
	}
	shared := g.spawn("Crate", nil)
	walk(shared)
	g.must(shared.Destroy())
	g.run(1)

	var own []*engine.Actor
	for _, c := range guests {
		own = append(own, g.spawn("Crate", engine.Values{"Owner": c.player.Viewer(), "OnlyRelevantToOwner": true}))
	}
	walk(own...)
	g.run(1)
	for i, c := range guests {
		want(t, "the place of "+c.name+"'s crate", c.first("Crate").Location(), own[i].Location())
	}
}
