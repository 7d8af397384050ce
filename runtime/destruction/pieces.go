package destruction

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/geom"
)

// Piece is one piece of a collection at this moment, in the world.
type Piece struct {
	// State is Standing, Moving, Resting or Cleared.
	State    string
	Location geom.Vector
	Volume   float64
	// Outline is the convex polygon that it covers when seen from above, at the height of its Location.
	Outline []geom.Vector
}

// Pieces returns every piece, in an order that is the same on every machine.
func (c *Collection) Pieces() []Piece {
	if c.decides() {
		c.followRecipe()
	}
	s := c.geometry()
	for i := len(s.outlines); i < len(s.Pieces); i++ {
		s.outlines = append(s.outlines, s.Outline(i))
	}
	pieces := make([]Piece, len(s.Pieces))
	for i, piece := range s.Pieces {
		offset := c.offsetOf(i)
		pieces[i] = Piece{State: c.stateOf(i), Location: c.toWorld(piece.Center.Add(offset)), Volume: piece.Volume, Outline: slices.Clone(s.outlines[i])}
		offset.Z += piece.Center.Z
		for j, corner := range pieces[i].Outline {
			pieces[i].Outline[j] = c.toWorld(corner.Add(offset))
		}
	}
	return pieces
}

func (c *Collection) stateOf(piece int) string {
	switch f := c.fateOf(piece); {
	case f == standing:
		return "Standing"
	case f == cleared:
		return "Cleared"
	case c.isFlying(piece):
		return "Moving"
	}
	return "Resting"
}

const (
	defaultColor = "brown"
	// Debris that can be walked through is drawn faintly.
	debrisOpacity = 0.4
)

// Draw is for package display: one box while the collection is whole, and else a polygon for each piece, the lowest first.
func (c *Collection) Draw() []display.VisualView {
	view := display.VisualView{Color: display.HexColor(cmp.Or(c.Read(colorSlot).Text(), defaultColor)), Opacity: 1}
	if view.Sprite = c.Read(spriteSlot).Text(); view.Sprite != "" {
		view.SpriteView = display.SpriteView{Fit: "Tile", Filter: "Auto", PlayRate: 1, Loop: true}
	}
	if c.fates == nil {
		view.Shape, view.Location, view.Yaw, view.Size = "Box", c.Location(), c.Rotation().Yaw, c.size()
		return []display.VisualView{view}
	}
	var views []display.VisualView
	for i, piece := range c.Pieces() {
		view.Shape, view.Location, view.Points, view.Opacity, view.Layer = "Polygon", piece.Location, piece.Outline, 1, 0
		if view.Sprite != "" {
			// The piece is cut out of the whole box's picture, which moves with it.
			view.Location, view.Yaw, view.Size = c.toWorld(c.offsetOf(i)), c.Rotation().Yaw, c.size()
			view.Location.Z = piece.Location.Z
		}
		if piece.State != "Standing" && !c.Read(collidesSlot).Bool() {
			view.Opacity, view.Layer = debrisOpacity, -1
		}
		if piece.State != "Cleared" {
			views = append(views, view)
		}
	}
	slices.SortStableFunc(views, func(a, b display.VisualView) int { return cmp.Compare(a.Location.Z, b.Location.Z) })
	return views
}
