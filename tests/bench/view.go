//go:build unix

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

const (
	viewDistance = 150
	// Positions must be right to a centimetre, so those within two of the edge of view may go either way.
	tolerance = 0.01
)

// view is the bodies around one player, as one machine has them.
type view []body

type body struct {
	X, Y   float64
	Health int
	// AtEdge marks one that the other machine need not have in view.
	AtEdge bool
}

func viewOf(pc *gameplay.PlayerController) (bodies view) {
	for _, a := range pc.World().Actors(engine.ActorClass) {
		distance := 0.0
		if pawn := pc.Pawn(); pawn != nil {
			distance = pawn.Location().Distance(a.Location())
		}
		if health := a.Get("Health"); !health.IsNil() && distance < viewDistance+4*tolerance {
			bodies = append(bodies, body{a.Location().X, a.Location().Y, health.Int(), distance > viewDistance-4*tolerance})
		}
	}
	slices.SortFunc(bodies, func(a, b body) int { return cmp.Compare(a.X, b.X) })
	return bodies
}

func (v view) has(b body) bool {
	at, _ := slices.BinarySearchFunc(v, b.X-tolerance, func(other body, x float64) int { return cmp.Compare(other.X, x) })
	for ; at < len(v) && v[at].X <= b.X+tolerance; at++ {
		if math.Abs(v[at].Y-b.Y) <= tolerance && v[at].Health == b.Health {
			return true
		}
	}
	return false
}

// checkViews fails unless each decoding client holds what the server has in its view, and nothing else there.
func checkViews(onServer, onClients map[string]view) (visible []int, err error) {
	if len(onServer) != decoding || len(onClients) != decoding {
		return nil, fmt.Errorf("%d clients decode, of which the server knows %d", len(onClients), len(onServer))
	}
	for name, want := range onServer {
		got := onClients[name]
		for _, pair := range [][2]view{{want, got}, {got, want}} {
			if at := slices.IndexFunc(pair[0], func(b body) bool { return !b.AtEdge && !pair[1].has(b) }); at >= 0 || len(got) == 0 {
				return nil, fmt.Errorf("client %s sees %d bodies and the server %d, and they differ", name, len(got), len(want))
			}
		}
		visible = append(visible, len(got))
	}
	slices.Sort(visible)
	return visible, nil
}
