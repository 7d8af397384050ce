// Package geom holds vectors, rotations and transforms.
// Units are metres and degrees. X is forward and Z is up.
package geom

import "math"

// Vector is a point or a direction.
type Vector struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vector) Add(w Vector) Vector { return Vector{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vector) Sub(w Vector) Vector { return Vector{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times s.
func (v Vector) Scale(s float64) Vector { return Vector{v.X * s, v.Y * s, v.Z * s} }

// Dot returns the dot product.
func (v Vector) Dot(w Vector) float64 { return v.X*w.X + v.Y*w.Y + v.Z*w.Z }

// Cross returns the cross product.
func (v Vector) Cross(w Vector) Vector {
	return Vector{v.Y*w.Z - v.Z*w.Y, v.Z*w.X - v.X*w.Z, v.X*w.Y - v.Y*w.X}
}

// LengthSquared is cheaper than Length, and orders vectors the same way.
func (v Vector) LengthSquared() float64 { return v.Dot(v) }

// Length returns the size of v.
func (v Vector) Length() float64 { return math.Sqrt(v.Dot(v)) }

// Distance returns how far w is from v.
func (v Vector) Distance(w Vector) float64 { return v.Sub(w).Length() }

// Normalized returns v with a length of 1, or the zero vector when v has no direction.
func (v Vector) Normalized() Vector {
	length := v.Length()
	if length < 1e-12 {
		return Vector{}
	}
	return v.Scale(1 / length)
}

// Lerp returns the point that is a share t of the way from v to w.
func (v Vector) Lerp(w Vector, t float64) Vector { return v.Add(w.Sub(v).Scale(t)) }

// IsFinite reports whether no coordinate is NaN or infinite.
func (v Vector) IsFinite() bool { return v.X-v.X == 0 && v.Y-v.Y == 0 && v.Z-v.Z == 0 }

// Rotation returns the rotation, without roll, that faces along v.
func (v Vector) Rotation() Rotator {
	return Rotator{Pitch: math.Atan2(v.Z, math.Hypot(v.X, v.Y)) / radians, Yaw: math.Atan2(v.Y, v.X) / radians}
}
