package geom

import "math"

const radians = math.Pi / 180

// Rotator is an orientation in degrees. Yaw turns X towards Y, pitch lifts X towards Z,
// and roll lifts Y towards Z. Roll applies first and yaw last.
type Rotator struct{ Pitch, Yaw, Roll float64 }

// axes returns where r takes the X, Y and Z axes.
func (r Rotator) axes() (x, y, z Vector) {
	sp, cp := math.Sincos(r.Pitch * radians)
	sy, cy := math.Sincos(r.Yaw * radians)
	sr, cr := math.Sincos(r.Roll * radians)
	side, up := Vector{-sy, cy, 0}, Vector{-sp * cy, -sp * sy, cp}
	return Vector{cp * cy, cp * sy, sp}, side.Scale(cr).Add(up.Scale(sr)), up.Scale(cr).Sub(side.Scale(sr))
}

func fromAxes(x, y Vector) Rotator {
	r := x.Rotation()
	_, side, up := r.axes()
	r.Roll = math.Atan2(y.Dot(up), y.Dot(side)) / radians
	return r
}

// Forward returns the direction that r faces.
func (r Rotator) Forward() Vector { return r.Rotate(Vector{X: 1}) }

// Rotate turns v by r.
func (r Rotator) Rotate(v Vector) Vector {
	if r == (Rotator{}) {
		return v
	}
	x, y, z := r.axes()
	return x.Scale(v.X).Add(y.Scale(v.Y)).Add(z.Scale(v.Z))
}

// Unrotate undoes Rotate.
func (r Rotator) Unrotate(v Vector) Vector {
	if r == (Rotator{}) {
		return v
	}
	x, y, z := r.axes()
	return Vector{v.Dot(x), v.Dot(y), v.Dot(z)}
}

// Normalized returns the same orientation with each angle in (-180, 180].
func (r Rotator) Normalized() Rotator { return Rotator{wrap(r.Pitch), wrap(r.Yaw), wrap(r.Roll)} }

// Lerp turns each angle a share t of the short way towards to.
func (r Rotator) Lerp(to Rotator, t float64) Rotator {
	turn := Rotator{to.Pitch - r.Pitch, to.Yaw - r.Yaw, to.Roll - r.Roll}.Normalized()
	return Rotator{r.Pitch + turn.Pitch*t, r.Yaw + turn.Yaw*t, r.Roll + turn.Roll*t}.Normalized()
}

func (r Rotator) isLevel() bool { return r.Pitch == 0 && r.Roll == 0 }

func wrap(degrees float64) float64 {
	if degrees > -180 && degrees <= 180 {
		return degrees
	}
	if wrapped := math.Remainder(degrees, 360); wrapped != -180 {
		return wrapped
	}
	return 180
}
