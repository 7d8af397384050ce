package devui

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/runtime/debugdraw"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/physics"
)

// Overlays stop once there are this many shapes.
const maxOverlayShapes = 5000

// overlays are what a page asks to have drawn, besides the game's own debug shapes.
type overlays struct{ Colliders, Paths bool }

func (o overlays) shapesOf(m *peer.Machine) []debugdraw.Shape {
	var shapes []debugdraw.Shape
	world := m.Engine().World()
	if o.Colliders || o.Paths {
		for _, a := range world.Actors(engine.ActorClass) {
			if o.Paths {
				shapes = append(shapes, physics.PathOutline(a)...)
			}
			if o.Colliders {
				shapes = append(shapes, physics.ColliderOutlines(a)...)
			}
			if len(shapes) >= maxOverlayShapes {
				break
			}
		}
	}
	return append(shapes, debugdraw.Shapes(world)...)
}

// drawing gathers the shapes for one Play page. It has its own goroutine, so that the page's pictures never wait for the server.
type drawing struct {
	// wanted is nil until the page asks for an overlay.
	wanted atomic.Pointer[overlays]
	// changed has the shapes that the page has not been sent yet, or nil.
	changed atomic.Pointer[[]debugdraw.Shape]
}

func (d *drawing) follow(ctx context.Context, t *tab, tickRate int) {
	ticker := time.NewTicker(time.Second / time.Duration(tickRate))
	defer ticker.Stop()
	var last []debugdraw.Shape
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		var wanted overlays
		if asked := d.wanted.Load(); asked != nil {
			wanted = *asked
		}
		shapes, err := askShapes(ctx, serverOf{t.room().Room}, wanted)
		if err == nil && t.seat == noSeat {
			var own []debugdraw.Shape
			own, err = askShapes(ctx, t, overlays{})
			shapes = append(shapes, own...)
		}
		if err == nil && !slices.Equal(shapes, last) { // a machine that cannot answer keeps what it drew last
			last = shapes
			d.changed.Store(&shapes)
		}
	}
}

func askShapes(ctx context.Context, t target, wanted overlays) ([]debugdraw.Shape, error) {
	return ask(ctx, t, func(m *peer.Machine) ([]debugdraw.Shape, error) {
		return append([]debugdraw.Shape{}, wanted.shapesOf(m)...), nil
	})
}
