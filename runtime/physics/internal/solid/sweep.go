package solid

import (
	"math"

	"github.com/gamehost/gamehost/runtime/geom"
)

// Touch is where a sweep first meets a solid.
type Touch struct {
	// Time is the share of the sweep that lies before the touch.
	Time float64
	// Normal points out of what was touched.
	Normal geom.Vector
	// Inside says that the two overlapped from the start.
	Inside bool
}

// A sweep has arrived when it is this many metres away.
const tolerance = 1e-7

// Sweep moves a by delta, and reports where it first touches b.
func Sweep(a *Solid, delta geom.Vector, b *Solid) (Touch, bool) {
	if a.Radius+b.Radius == 0 {
		return sweepSharp(a, delta, b)
	}
	// The gap is a convex function of time, so Newton's method closes in from one side and never overshoots.
	moved, time := *a, 0.0
	for range 64 {
		gap, normal := Gap(&moved, b)
		if gap < 0 && time == 0 {
			return Touch{Normal: normal, Inside: true}, true
		}
		closing := -delta.Dot(normal)
		if !(closing > 0) {
			break
		}
		if gap < tolerance {
			return Touch{Time: time, Normal: normal}, true
		}
		if time += gap / closing; !(time <= 1) {
			break
		}
		moved.Center = a.Center.Add(delta.Scale(time))
	}
	return Touch{}, false
}

// sweepSharp finds the span of time in which no axis separates two shapes without a radius.
func sweepSharp(a *Solid, delta geom.Vector, b *Solid) (Touch, bool) {
	offset := a.Center.Sub(b.Center)
	first, leave := Touch{Time: math.Inf(-1)}, math.Inf(1)
	for i, axis := range separatingAxes(a, b) {
		if (i == 2 || i == 3) && !a.IsBox() {
			continue
		}
		at, speed, reach := offset.Dot(axis), delta.Dot(axis), a.reach(axis)+b.reach(axis)
		if speed == 0 {
			if math.Abs(at) > reach {
				return Touch{}, false
			}
			continue
		}
		side := -math.Copysign(1, speed)
		if enter := (side*reach - at) / speed; enter > first.Time {
			first.Time, first.Normal = enter, axis.Scale(side)
		}
		leave = min(leave, (-side*reach-at)/speed)
	}
	if !(first.Time <= leave && first.Time <= 1 && leave > 0) {
		return Touch{}, false
	}
	if first.Time < 0 {
		_, normal := Gap(a, b)
		return Touch{Normal: normal, Inside: true}, true
	}
	return first, true
}

// Skin is how many metres short of what blocks it a mover stops, so that it can slide over the seam between two boxes.
const Skin = 0.002

// ShortOf returns the share of delta that a mover may go before a touch.
func ShortOf(touch Touch, delta geom.Vector) float64 {
	if closing := -delta.Dot(touch.Normal); closing > 0 {
		return max(0, touch.Time-Skin/closing)
	}
	return touch.Time
}
