// Package debugdraw keeps the shapes that a game draws for its designer. They stay on the machine that drew them,
// and nothing in the game can read them.
package debugdraw

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

// MaxShapes is how many a world keeps. One more takes the place of the oldest.
const MaxShapes = 2000

// Shape is one outline, or one text.
type Shape struct {
	// Kind is Line, Arrow, Circle, Box or String.
	Kind string
	// Location is where a line or an arrow starts, and the middle of the others.
	Location geom.Vector
	// End is for a line or an arrow, Radius for a circle, Size and Yaw for a box, and Text for a string.
	End    geom.Vector `json:",omitzero"`
	Radius float64     `json:",omitzero"`
	Size   geom.Vector `json:",omitzero"`
	Yaw    float64     `json:",omitzero"`
	Text   string      `json:",omitzero"`
	// Color is "#rrggbb".
	Color string
}

type drawnShape struct {
	Shape
	frame uint64
	until float64
}

func (s *drawnShape) isShownIn(w *engine.World) bool {
	return s.frame == w.Engine().Frame() || w.Time() < s.until
}

type canvas struct {
	shapes []drawnShape
	// sweptIn is the last frame in which the shapes that had ended were removed.
	sweptIn uint64
}

func canvasOf(w *engine.World) *canvas {
	return engine.Service(w, func(*engine.World) *canvas { return &canvas{} })
}

// Draw shows a shape for some seconds of game time, and at least until the next frame starts.
func Draw(w *engine.World, shape Shape, seconds float64) {
	c, frame := canvasOf(w), w.Engine().Frame()
	if c.sweptIn != frame {
		c.sweptIn = frame
		c.shapes = slices.DeleteFunc(c.shapes, func(s drawnShape) bool { return !s.isShownIn(w) })
	}
	if len(c.shapes) == MaxShapes {
		c.shapes = c.shapes[1:]
	}
	c.shapes = append(c.shapes, drawnShape{shape, frame, w.Time() + seconds})
}

// Clear removes every shape.
func Clear(w *engine.World) { canvasOf(w).shapes = nil }

// Shapes returns a copy of those that are shown now, oldest first.
func Shapes(w *engine.World) (shapes []Shape) {
	for _, s := range canvasOf(w).shapes {
		if s.isShownIn(w) {
			shapes = append(shapes, s.Shape)
		}
	}
	return shapes
}
