package api

import (
	"errors"
	"math"
	"strings"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(80, "Geometry", "Units are metres and degrees. X is forward and Z is up.", func(t *bind.Topic) {
		declareVector(t)
		declareRotator(t)
	})
}

var lerpShare = bind.Number.Named("alpha")

func coordinate(name string) bind.Param[float64] { return bind.Number.Optional().Named(name) }

func formatTriple(name string, numbers ...float64) string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = lua51.FormatNumber(n + 0) // adding zero turns -0 into 0
	}
	return name + "(" + strings.Join(texts, ", ") + ")"
}

func declareVector(t *bind.Topic) {
	type vec = geom.Vector
	t.Function("Vector", "Makes a Vector. What is left out is 0.",
		bind.Fn3(coordinate("x"), coordinate("y"), coordinate("z"), bind.Vector, func(_ bind.Call, x, y, z float64) vec { return vec{X: x, Y: y, Z: z} })).
		Example(`self.Location = self.Location + Vector(self.Speed * dt, 0, 0)`)

	other, factor := bind.Vector.Named("other"), bind.Number.Named("factor")
	v := bind.AdoptKind(machine.VectorKind, bind.Vector).In(t, "A point or a direction. It never changes: every operation gives a new one.")
	v.Field("X", "Forward.", bind.Fn0(bind.Number, func(v vec) float64 { return v.X }))
	v.Field("Y", "Sideways.", bind.Fn0(bind.Number, func(v vec) float64 { return v.Y }))
	v.Field("Z", "Up.", bind.Fn0(bind.Number, func(v vec) float64 { return v.Z }))
	v.Operator("add", "The sum.", bind.Fn1(other, bind.Vector, vec.Add))
	v.Operator("sub", "The difference.", bind.Fn1(other, bind.Vector, vec.Sub))
	v.Operator("mul", "Scaled by a number, on either side.", bind.Fn1(factor, bind.Vector, vec.Scale))
	v.Operator("div", "Divided by a number.", bind.TryFn1(bind.Number.Named("divisor"), bind.Vector, func(v vec, n float64) (vec, error) {
		if n == 0 {
			return v, errors.New("a Vector was divided by zero; for a direction, use Normalized()")
		}
		return vec{X: v.X / n, Y: v.Y / n, Z: v.Z / n}, nil
	}))
	v.Operator("unm", "The opposite.", bind.Fn0(bind.Vector, func(v vec) vec { return vec{}.Sub(v) }))
	v.Operator("eq", "Equal in each coordinate.", bind.Fn1(other, bind.Bool, func(v, w vec) bool { return v == w }))
	v.Operator("tostring", "As in `Vector(1, 0, 0)`; `..` gives the same.", bind.Fn0(bind.String, func(v vec) string { return formatTriple("Vector", v.X, v.Y, v.Z) }))
	v.Method("Length", "Returns its size.", bind.Fn0(bind.Number, vec.Length))
	v.Method("LengthSquared", "Returns its size squared, which is cheaper and orders vectors the same way.", bind.Fn0(bind.Number, vec.LengthSquared))
	v.Method("Distance", "Returns how far another point is.", bind.Fn1(other, bind.Number, vec.Distance))
	v.Method("Normalized", "Returns its direction, with a length of 1; zero stays zero.", bind.Fn0(bind.Vector, vec.Normalized))
	v.Method("Dot", "Returns the dot product.", bind.Fn1(other, bind.Number, vec.Dot))
	v.Method("Cross", "Returns the cross product.", bind.Fn1(other, bind.Vector, vec.Cross))
	v.Method("Lerp", "Returns the point that is a share of the way to another.", bind.Fn2(other, lerpShare, bind.Vector, vec.Lerp))
	v.Method("ClampLength", "Returns it, shortened if it is longer than a length.", bind.Fn1(bind.Number.Named("length"), bind.Vector, clampLength))
	v.Method("MoveTowards", "Returns the point that is a distance nearer to a target, and never past it.",
		bind.Fn2(bind.Vector.Named("target"), bind.Number.Named("distance"), bind.Vector, func(v, target vec, distance float64) vec {
			if v.Distance(target) <= distance {
				return target
			}
			return v.Add(clampLength(target.Sub(v), distance))
		})).Example(`self.Location = self.Location:MoveTowards(goal, self.Speed * dt)`)
	v.Method("Rotation", "Returns the Rotator that faces along it.", bind.Fn0(bind.Rotator, vec.Rotation))
}

func clampLength(v geom.Vector, most float64) geom.Vector {
	if v.Length() <= most {
		return v
	}
	return v.Normalized().Scale(math.Max(most, 0))
}

func declareRotator(t *bind.Topic) {
	type rot = geom.Rotator
	t.Function("Rotator", "Makes a Rotator. What is left out is 0.",
		bind.Fn3(coordinate("pitch"), coordinate("yaw"), coordinate("roll"), bind.Rotator,
			func(_ bind.Call, pitch, yaw, roll float64) rot { return rot{Pitch: pitch, Yaw: yaw, Roll: roll} })).
		Example(`self.Rotation = self.Rotation + Rotator(0, 90 * dt, 0)`)

	scale := func(r rot, n float64) rot { return rot{Pitch: r.Pitch*n + 0, Yaw: r.Yaw*n + 0, Roll: r.Roll*n + 0} }
	add := func(r, s rot) rot { return rot{Pitch: r.Pitch + s.Pitch, Yaw: r.Yaw + s.Yaw, Roll: r.Roll + s.Roll} }
	other, vector := bind.Rotator.Named("other"), bind.Vector.Named("vector")
	r := bind.AdoptKind(machine.RotatorKind, bind.Rotator).In(t, "An orientation. Like a Vector, it never changes.")
	r.Field("Pitch", "Lifts X towards Z.", bind.Fn0(bind.Number, func(r rot) float64 { return r.Pitch }))
	r.Field("Yaw", "Turns X towards Y.", bind.Fn0(bind.Number, func(r rot) float64 { return r.Yaw }))
	r.Field("Roll", "Lifts Y towards Z.", bind.Fn0(bind.Number, func(r rot) float64 { return r.Roll }))
	r.Operator("add", "The sum of each angle.", bind.Fn1(other, bind.Rotator, add))
	r.Operator("sub", "The difference of each angle.", bind.Fn1(other, bind.Rotator, func(r, s rot) rot { return add(r, scale(s, -1)) }))
	r.Operator("mul", "Each angle scaled by a number, on either side.", bind.Fn1(bind.Number.Named("factor"), bind.Rotator, scale))
	r.Operator("unm", "Each angle negated.", bind.Fn0(bind.Rotator, func(r rot) rot { return scale(r, -1) }))
	r.Operator("eq", "Equal in each angle.", bind.Fn1(other, bind.Bool, func(r, s rot) bool { return r == s }))
	r.Operator("tostring", "As in `Rotator(0, 90, 0)`; `..` gives the same.",
		bind.Fn0(bind.String, func(r rot) string { return formatTriple("Rotator", r.Pitch, r.Yaw, r.Roll) }))
	r.Method("Forward", "Returns the direction that it faces.", bind.Fn0(bind.Vector, rot.Forward))
	r.Method("Rotate", "Returns a Vector turned by it.", bind.Fn1(vector, bind.Vector, rot.Rotate))
	r.Method("Unrotate", "Undoes `Rotate`.", bind.Fn1(vector, bind.Vector, rot.Unrotate))
	r.Method("Normalized", "Returns the same orientation with each angle between -180 and 180.", bind.Fn0(bind.Rotator, rot.Normalized))
	r.Method("Lerp", "Returns it turned a share of the short way to another.", bind.Fn2(other, lerpShare, bind.Rotator, rot.Lerp))
}
