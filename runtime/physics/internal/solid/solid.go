// Package solid is the geometry of collision. Every shape is an upright box, turned by yaw, with a radius
// around it: a sphere's box is a point, a capsule's is a vertical line, and a plain box has no radius.
package solid

import (
	"math"

	"github.com/gamehost/gamehost/runtime/geom"
)

// Solid is a shape in the world. The zero Solid is a point at the origin.
type Solid struct {
	Center geom.Vector
	// Half is half the size of the box.
	Half   geom.Vector
	Radius float64
	// The yaw of a plain box.
	sin, cos float64
}

// Capsule is upright, and height is from tip to tip. One no higher than it is wide is a sphere.
func Capsule(center geom.Vector, radius, height float64) Solid {
	return Solid{Center: center, Half: geom.Vector{Z: max(0, height/2-radius)}, Radius: radius}
}

// Box is turned by yaw degrees.
func Box(center, size geom.Vector, yaw float64) Solid {
	s := Solid{Center: center, Half: geom.Vector{X: math.Abs(size.X) / 2, Y: math.Abs(size.Y) / 2, Z: math.Abs(size.Z) / 2}, cos: 1}
	if yaw != 0 {
		s.sin, s.cos = math.Sincos(yaw * math.Pi / 180)
	}
	return s
}

// IsBox reports whether Box made the solid.
func (s *Solid) IsBox() bool { return s.sin != 0 || s.cos != 0 }

// Yaw returns how many degrees a box is turned.
func (s *Solid) Yaw() float64 { return math.Atan2(s.sin, s.cos) * 180 / math.Pi }

func (s *Solid) toLocal(v geom.Vector) geom.Vector {
	if !s.IsBox() {
		return v
	}
	return geom.Vector{X: v.X*s.cos + v.Y*s.sin, Y: v.Y*s.cos - v.X*s.sin, Z: v.Z}
}

func (s *Solid) toWorld(v geom.Vector) geom.Vector {
	if !s.IsBox() {
		return v
	}
	return geom.Vector{X: v.X*s.cos - v.Y*s.sin, Y: v.Y*s.cos + v.X*s.sin, Z: v.Z}
}

// Extent returns how far the solid reaches from its centre along each axis of the world.
func (s *Solid) Extent() geom.Vector {
	sin, cos := math.Abs(s.sin), math.Abs(s.cos)
	return geom.Vector{X: s.Half.X*cos + s.Half.Y*sin + s.Radius, Y: s.Half.X*sin + s.Half.Y*cos + s.Radius, Z: s.Half.Z + s.Radius}
}

// Bounds returns the smallest bounds around the solid.
func (s *Solid) Bounds() Bounds { return Around(s.Center, s.Extent()) }

// Contact returns the point of the surface that touches something centred at other, given the normal there.
func (s *Solid) Contact(other, normal geom.Vector) geom.Vector {
	return s.Center.Add(s.toWorld(clamp(s.toLocal(other.Sub(s.Center)), s.Half))).Add(normal.Scale(s.Radius))
}

func clamp(p, half geom.Vector) geom.Vector {
	return geom.Vector{X: within(p.X, half.X), Y: within(p.Y, half.Y), Z: within(p.Z, half.Z)}
}

func within(x, limit float64) float64 {
	switch {
	case x > limit:
		return limit
	case x < -limit:
		return -limit
	}
	return x
}

// Gap returns the distance between a and b, which is negative when they overlap, and the direction in which
// a leaves b soonest. For two boxes that are apart it may be less than the true distance.
func Gap(a, b *Solid) (gap float64, normal geom.Vector) {
	switch {
	case !a.IsBox():
		half := geom.Vector{X: b.Half.X, Y: b.Half.Y, Z: b.Half.Z + a.Half.Z}
		gap, normal = fromBox(b.toLocal(a.Center.Sub(b.Center)), half)
		return gap - a.Radius - b.Radius, b.toWorld(normal)
	case !b.IsBox():
		gap, normal = Gap(b, a)
		return gap, normal.Scale(-1)
	}
	gap = math.Inf(-1)
	offset := a.Center.Sub(b.Center)
	for _, axis := range separatingAxes(a, b) {
		along := offset.Dot(axis)
		if apart := math.Abs(along) - a.reach(axis) - b.reach(axis); apart > gap {
			gap, normal = apart, axis.Scale(math.Copysign(1, along))
		}
	}
	return gap, normal
}

// Intersect reports whether two solids overlap.
func Intersect(a, b *Solid) bool {
	gap, _ := Gap(a, b)
	return gap < 0
}

// fromBox returns the signed distance of p from a box around the origin, and the way out.
func fromBox(p, half geom.Vector) (float64, geom.Vector) {
	out := p.Sub(clamp(p, half))
	if distance := out.Length(); distance > 0 {
		return distance, out.Scale(1 / distance)
	}
	x, y, z := math.Abs(p.X)-half.X, math.Abs(p.Y)-half.Y, math.Abs(p.Z)-half.Z
	switch {
	case x >= y && x >= z:
		return x, geom.Vector{X: math.Copysign(1, p.X)}
	case y >= z:
		return y, geom.Vector{Y: math.Copysign(1, p.Y)}
	}
	return z, geom.Vector{Z: math.Copysign(1, p.Z)}
}

func separatingAxes(a, b *Solid) [5]geom.Vector {
	x, y := geom.Vector{X: 1}, geom.Vector{Y: 1}
	return [...]geom.Vector{b.toWorld(x), b.toWorld(y), a.toWorld(x), a.toWorld(y), {Z: 1}}
}

func (s *Solid) reach(axis geom.Vector) float64 {
	local := s.toLocal(axis)
	return math.Abs(local.X)*s.Half.X + math.Abs(local.Y)*s.Half.Y + math.Abs(local.Z)*s.Half.Z
}

// Bounds is a box along the axes of the world.
type Bounds struct{ Min, Max geom.Vector }

// Around returns the bounds that reach extent from center.
func Around(center, extent geom.Vector) Bounds { return Bounds{center.Sub(extent), center.Add(extent)} }

// Touches reports whether the bounds share a point.
func (b *Bounds) Touches(other *Bounds) bool {
	return b.Min.X <= other.Max.X && b.Max.X >= other.Min.X && b.Min.Y <= other.Max.Y && b.Max.Y >= other.Min.Y &&
		b.Min.Z <= other.Max.Z && b.Max.Z >= other.Min.Z
}

// Swept returns the bounds around all that b passes when it moves by delta.
func (b Bounds) Swept(delta geom.Vector) Bounds {
	stretch(&b.Min.X, &b.Max.X, delta.X)
	stretch(&b.Min.Y, &b.Max.Y, delta.Y)
	stretch(&b.Min.Z, &b.Max.Z, delta.Z)
	return b
}

func stretch(low, high *float64, by float64) {
	if by < 0 {
		*low += by
	} else {
		*high += by
	}
}
