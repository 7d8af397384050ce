// Package vectors has the few operations that movement needs and geom lacks.
package vectors

import (
	"math"

	"github.com/gamehost/gamehost/runtime/geom"
)

// Up returns the vector that goes up by a length.
func Up(length float64) geom.Vector { return geom.Vector{Z: length} }

// Flat returns v without its height.
func Flat(v geom.Vector) geom.Vector { return geom.Vector{X: v.X, Y: v.Y} }

// Limited shortens v to a length, if it is longer.
func Limited(v geom.Vector, length float64) geom.Vector {
	if squared := v.LengthSquared(); squared > length*length {
		return v.Scale(length / math.Sqrt(squared))
	}
	return v
}

// Clip takes from v what goes into a surface.
func Clip(v, normal geom.Vector) geom.Vector { return v.Sub(normal.Scale(min(0, v.Dot(normal)))) }

// Yaw returns the way that v points, in degrees.
func Yaw(v geom.Vector) float64 { return math.Atan2(v.Y, v.X) * 180 / math.Pi }
