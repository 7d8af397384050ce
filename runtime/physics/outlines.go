package physics

import (
	"github.com/gamehost/gamehost/runtime/debugdraw"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
)

// These are called between frames, and must change nothing, or a replay would depart from its match.
// So they neither make a world's Space nor settle its index.

const (
	blockingColor    = "#4cc46b"
	nonBlockingColor = "#3fd0dc"
	pathColor        = "#f5923a"
	noRouteColor     = "#ef4b4b"
)

// ColliderOutlines returns the shapes of an actor's colliders that are in use, seen from above.
// Those that block something are green, and the others cyan.
func ColliderOutlines(a *engine.Actor) (shapes []debugdraw.Shape) {
	for _, component := range a.Components() {
		if c := asCollider(component); c != nil && c.space != nil && a.CollisionEnabled() {
			shapes = c.appendOutlines(shapes)
		}
	}
	return shapes
}

func (c *Collider) appendOutlines(shapes []debugdraw.Shape) []debugdraw.Shape {
	t, color := c.Transform(), blockingColor
	if c.profile.Blocks == 0 {
		color = nonBlockingColor
	}
	if c.boxes == nil {
		whole := c.shape()
		if whole.Size == (geom.Vector{}) {
			return append(shapes, debugdraw.Shape{Kind: "Circle", Location: t.Location, Radius: whole.Radius, Color: color})
		}
		return append(shapes, debugdraw.Shape{Kind: "Box", Location: t.Location, Size: whole.Size, Yaw: t.Rotation.Yaw, Color: color})
	}
	for i := range c.boxes {
		if b := &c.boxes[i]; !b.off {
			center := t.Location.Add(t.Rotation.Rotate(b.box.Center))
			shapes = append(shapes, debugdraw.Shape{Kind: "Box", Location: center, Size: b.box.Size, Yaw: t.Rotation.Yaw + b.box.Yaw, Color: color})
		}
	}
	return shapes
}

// PathOutline returns what is left of a controller's MoveTo, as lines that end in an arrow at the goal.
// While it has found no way, that is one red arrow. For any other actor it is empty.
func PathOutline(a *engine.Actor) (shapes []debugdraw.Shape) {
	controller, isController := engine.As[*gameplay.Controller](a)
	if !isController || controller.Pawn() == nil {
		return nil
	}
	character, walks := engine.As[*CharacterMovement](controller.Pawn().ComponentOfClass(CharacterMovementClass))
	if !walks || character.space == nil {
		return nil
	}
	e := character.space.moveTos[controller]
	if e == nil || e.Actor != nil && e.target.IsNil() {
		return nil
	}
	from, goal := controller.Pawn().Location(), e.Location
	if e.Actor != nil {
		goal = e.Actor.Location()
	}
	goal.Z = from.Z
	if !e.hasRoute {
		return []debugdraw.Shape{{Kind: "Arrow", Location: from, End: goal, Color: noRouteColor}}
	}
	for _, node := range e.way {
		to := node.Place()
		to.Z = from.Z
		shapes = append(shapes, debugdraw.Shape{Kind: "Line", Location: from, End: to, Color: pathColor})
		from = to
	}
	return append(shapes, debugdraw.Shape{Kind: "Arrow", Location: from, End: goal, Color: pathColor})
}
