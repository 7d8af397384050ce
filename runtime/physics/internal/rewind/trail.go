// Package rewind remembers where a collider has been, and works out where a player's screen showed it.
package rewind

import (
	"slices"

	"github.com/gamehost/gamehost/internal/glide"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

// Limit is the most seconds that a query is rewound, however slow the shooter's link.
const Limit = 0.5

// Trail is where a collider has been, on a server. The zero Trail is empty.
type Trail struct{ marks []mark }

type mark struct {
	time  float64
	solid solid.Solid
	// stride is how far it went to get here.
	stride     float64
	isTeleport bool
}

// IsEmpty reports whether nothing has been added.
func (t *Trail) IsEmpty() bool { return len(t.marks) == 0 }

// IsAtRest reports whether no query can reach back to when the collider last moved.
func (t *Trail) IsAtRest(now float64) bool { return t.marks[len(t.marks)-1].time < now-Limit }

// Add notes where the collider is at the end of a frame of dt seconds in which it moved.
func (t *Trail) Add(now, dt float64, where solid.Solid) {
	m := mark{time: now, solid: where}
	if !t.IsEmpty() {
		last := t.marks[len(t.marks)-1]
		if last.time < now-1.5*dt { // it stood still until the frame before
			last = mark{time: now - dt, solid: last.solid}
			t.marks = append(t.marks, last)
		}
		m.stride = last.solid.Center.Distance(where.Center)
		m.isTeleport = glide.IsTeleport(m.stride, last.stride)
	}
	t.marks = append(t.marks, m)
	old := 0
	for old+1 < len(t.marks) && t.marks[old+1].time <= now-Limit {
		old++
	}
	t.marks = slices.Delete(t.marks, 0, old)
}

// View is what a player's machine knew, in the server's time.
type View struct {
	// News is the time of the latest news that had reached it, give or take Doubt.
	News, Doubt float64
	// Shown is the earlier time that it was gliding the collider through.
	Shown float64
}

// Seen appends where the collider was on the player's screen. A client shows a teleport as soon as it hears of it.
// If it may or may not have heard of one, both places count.
func (t *Trail) Seen(places []solid.Solid, v View) []solid.Solid {
	ifLate, ifEarly := t.shownAt(v.Shown, v.News-v.Doubt), t.shownAt(v.Shown, v.News+v.Doubt)
	if ifEarly != ifLate {
		places = append(places, ifEarly)
	}
	return append(places, ifLate)
}

func (t *Trail) shownAt(shown, news float64) solid.Solid {
	for _, m := range slices.Backward(t.marks) {
		if m.isTeleport && m.time > shown && m.time <= news {
			return m.solid
		}
	}
	next := slices.IndexFunc(t.marks, func(m mark) bool { return m.time > shown })
	switch next {
	case -1:
		return t.marks[len(t.marks)-1].solid
	case 0:
		return t.marks[0].solid
	}
	before, after := t.marks[next-1], t.marks[next]
	if after.isTeleport {
		return before.solid
	}
	return between(before.solid, after.solid, (shown-before.time)/(after.time-before.time))
}

func between(from, to solid.Solid, share float64) solid.Solid {
	from.Center = from.Center.Lerp(to.Center, share)
	if from.IsBox() && to.IsBox() && from.Yaw() != to.Yaw() {
		turned := geom.Rotator{Yaw: from.Yaw()}.Lerp(geom.Rotator{Yaw: to.Yaw()}, share)
		return solid.Box(from.Center, from.Half.Scale(2), turned.Yaw)
	}
	return from
}
