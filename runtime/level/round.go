package level

import (
	"math"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/level/internal/tiled"
)

const (
	// roundTolerance is how far a straight wall may stray from the curve that was drawn, in metres.
	roundTolerance = outlineThickness / 4
	minRoundSides  = 16
	// maxExtraRoundSides bounds what a map's curves add to minRoundSides each. The largest ellipse that a map can hold fits.
	maxExtraRoundSides = 10_000
)

func (o *object) isRound() bool { return o.Shape == tiled.Ellipse || o.Shape == tiled.Capsule }

// refineRoundOutlines gives each solid ellipse and capsule the sides that its size needs. If they
// would add more than spare walls, all of them get a looser fit, so that the map still loads.
func refineRoundOutlines(objects []*object, spare int) {
	for tolerance := roundTolerance; ; tolerance *= 2 {
		extra := 0
		for _, o := range objects {
			if o.solid && o.isRound() {
				o.sides = o.sidesWithin(tolerance)
				extra += o.sides - minRoundSides
			}
		}
		if extra <= spare {
			return
		}
	}
}

// sidesWithin returns a multiple of four, so that the outline is as symmetric as the shape.
// The middle of one of n chords lies r(1 - cos(pi/n)) inside a circle, which is at most r(pi/n)^2/2.
func (o *object) sidesWithin(tolerance float64) int {
	radii := o.radii()
	sides := math.Pi * math.Sqrt(max(radii.X, radii.Y)/(2*tolerance))
	return max(minRoundSides, 4*int(math.Ceil(sides/4)))
}

// radii returns those of an ellipse, or of a capsule's round ends.
func (o *object) radii() geom.Vector {
	if o.Shape == tiled.Capsule {
		radius := min(o.Size.X, o.Size.Y) / 2
		return geom.Vector{X: radius, Y: radius}
	}
	return vector(o.Size, 0).Scale(0.5)
}

// roundCorners returns points on an ellipse, or on the two round ends of a capsule.
func (o *object) roundCorners() []tiled.Point {
	half, radii := vector(o.Size, 0).Scale(0.5), o.radii()
	corners := make([]tiled.Point, o.sides)
	for i := range corners {
		sin, cos := math.Sincos((float64(i) + 0.5) * 2 * math.Pi / float64(o.sides))
		p := geom.Vector{X: cos*radii.X + math.Copysign(half.X-radii.X, cos), Y: sin*radii.Y + math.Copysign(half.Y-radii.Y, sin)}
		p = geom.Rotator{Yaw: o.Rotation}.Rotate(p)
		corners[i] = tiled.Point{X: o.Center.X + p.X, Y: o.Center.Y + p.Y}
	}
	return corners
}
