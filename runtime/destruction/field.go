package destruction

import (
	"errors"
	"math"

	"github.com/gamehost/gamehost/runtime/destruction/internal/fracture"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

// FieldKind says what a field does to the pieces that it reaches.
type FieldKind uint8

// The kinds of field.
const (
	// Strain adds its Magnitude to their strain.
	Strain FieldKind = iota
	// Force throws those that are loose, at its Magnitude in metres a second.
	Force
	// Anchor makes them supports.
	Anchor
)

// Field acts once, on the pieces that reach into a box if it has a Size, or else into a sphere.
type Field struct {
	Kind     FieldKind
	Location geom.Vector
	Radius   float64
	// Size is along the axes of the collection that the field acts on.
	Size      geom.Vector
	Magnitude float64
	// Falloff is the share of the Magnitude that is lost from the centre of a sphere to its edge.
	Falloff float64
	// Direction is that of a force. With none it pushes away from the Location.
	Direction geom.Vector
	// Unbreakable keeps the pieces of an anchor from ever coming loose.
	Unbreakable bool
}

// A field reaches this much further, in metres, so that one of no size at a hit's ImpactPoint finds the piece.
const fieldMargin = 0.02

// Nothing in a field is larger, which keeps every product finite.
const maxFieldValue = 1e9

func (f Field) check() error {
	for _, n := range []float64{f.Location.Length(), f.Size.Length(), f.Direction.Length(), f.Radius, f.Magnitude} {
		if !(math.Abs(n) <= maxFieldValue) {
			return errors.New("a field's numbers must be finite, and at most 1e9")
		}
	}
	switch {
	case f.Radius < 0 || min(f.Size.X, f.Size.Y, f.Size.Z) < 0:
		return errors.New("a field's Radius or Size cannot be negative")
	case f.Radius > 0 && f.Size != geom.Vector{}:
		return errors.New("a field has a Radius or a Size, not both")
	case !(f.Falloff >= 0 && f.Falloff <= 1):
		return errors.New("a field's Falloff is a share from 0 to 1")
	case f.Kind == Strain && f.Magnitude < 0:
		return errors.New("a strain field's Magnitude cannot be negative; call Repair to mend a collection")
	}
	return nil
}

// shareAt returns how much of the field reaches a box: 0 for none of it.
func (f Field) shareAt(box fracture.Box) float64 {
	apart, reach := box.Center.Sub(f.Location), box.Size.Add(f.Size).Scale(0.5)
	gap := geom.Vector{X: max(0, math.Abs(apart.X)-reach.X), Y: max(0, math.Abs(apart.Y)-reach.Y), Z: max(0, math.Abs(apart.Z)-reach.Z)}.Length()
	switch {
	case gap > f.Radius+fieldMargin:
		return 0
	case f.Radius == 0:
		return 1
	}
	return 1 - f.Falloff*min(1, gap/f.Radius)
}

// ApplyField applies a field to every collection of a world that is not a proxy.
func ApplyField(w *engine.World, f Field) error {
	if err := f.check(); err != nil {
		return err
	}
	for _, a := range w.Actors(GeometryCollectionClass) {
		if c, _ := engine.As[*Collection](a); !a.IsEnding() && c.decides() {
			c.followRecipe()
			c.apply(f)
		}
	}
	return nil
}

// ApplyField applies a field to this collection alone.
func (c *Collection) ApplyField(f Field) error {
	err := f.check()
	if err == nil {
		err = c.checkAuthority()
	}
	if err == nil {
		c.apply(f)
	}
	return err
}

func (c *Collection) apply(f Field) {
	f.Location = c.Rotation().Unrotate(f.Location.Sub(c.Location()))
	if c.fates == nil && f.shareAt(fracture.Box{Size: c.size()}) == 0 {
		return
	}
	f.Direction = c.Rotation().Unrotate(f.Direction)
	shares, reached := make([]float64, len(c.geometry().Pieces)), false
	for i, piece := range c.shape.Pieces {
		if c.fateOf(i) == cleared {
			continue
		}
		offset := c.offsetOf(i)
		for _, box := range piece.Boxes {
			shares[i] = max(shares[i], f.shareAt(fracture.Box{Center: box.Center.Add(offset), Size: box.Size}))
		}
		reached = reached || shares[i] > 0
	}
	if !reached {
		return
	}
	if c.damage == nil {
		c.damage = newDamage(c.shape.Geometry)
	}
	switch f.Kind {
	case Strain:
		c.strain(f.Magnitude, shares)
	case Force:
		c.push(f, shares)
	case Anchor:
		c.anchor(shares, f.Unbreakable)
	}
}
