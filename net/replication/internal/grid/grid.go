// Package grid finds the items that a point is within reach of. Each item has a reach of its own.
package grid

import (
	"iter"
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
)

// Items of about the same reach share a layer, whose cells are a fixed share of that reach.
// So a query visits a few dozen cells of each layer, whether the reach is a room or a continent.
const (
	layerRatio    = 1.25
	cellsPerReach = 3
	minReach      = 8
	maxReach      = 1e15
)

// Grid is flat: height counts for distance, but not for cells. The zero Grid is empty.
type Grid[T any] struct{ layers []*layer[T] }

type layer[T any] struct {
	reach float64
	cells map[key]*cell[T]
}

type key struct{ x, y int32 }

type cell[T any] struct {
	layer   *layer[T]
	key     key
	entries []entry[T]
	// These bound what the cell has ever held, so that Crossed can pass over it.
	low, high         geom.Vector
	shortest, longest float64
}

func (c *cell[T]) admit(s Sphere) {
	c.low = geom.Vector{X: min(c.low.X, s.Centre.X), Y: min(c.low.Y, s.Centre.Y), Z: min(c.low.Z, s.Centre.Z)}
	c.high = geom.Vector{X: max(c.high.X, s.Centre.X), Y: max(c.high.Y, s.Centre.Y), Z: max(c.high.Z, s.Centre.Z)}
	c.shortest, c.longest = min(c.shortest, s.Reach), max(c.longest, s.Reach)
}

// coverage tells whether every item of the cell is sure to reach a point, and whether none can.
func (c *cell[T]) coverage(point geom.Vector) (all, none bool) {
	below, above := c.low.Sub(point), point.Sub(c.high)
	nearest := geom.Vector{X: max(below.X, above.X, 0), Y: max(below.Y, above.Y, 0), Z: max(below.Z, above.Z, 0)}
	farthest := geom.Vector{X: min(below.X, above.X), Y: min(below.Y, above.Y), Z: min(below.Z, above.Z)}
	return farthest.LengthSquared() <= c.shortest*c.shortest, nearest.LengthSquared() > c.longest*c.longest
}

type entry[T any] struct {
	Sphere
	spot *Spot[T]
}

// Sphere is where an item is listed, and how far it reaches.
type Sphere struct {
	Centre geom.Vector
	Reach  float64
}

// Covers reports whether a point is within reach.
func (s *Sphere) Covers(point geom.Vector) bool {
	return s.Centre.Sub(point).LengthSquared() <= s.Reach*s.Reach
}

// Spot is an item's handle to its place. It must not move in memory while it is listed.
type Spot[T any] struct {
	Item  T
	cell  *cell[T]
	index int
}

// IsListed reports whether the item is in a grid.
func (s *Spot[T]) IsListed() bool { return s.cell != nil }

// Sphere returns where the item is listed, or nil. It is good until the grid changes.
func (s *Spot[T]) Sphere() *Sphere {
	if s.cell == nil {
		return nil
	}
	return &s.cell.entries[s.index].Sphere
}

func (l *layer[T]) keyOf(x, y float64) key {
	index := func(f float64) int32 { return int32(max(-1<<30, min(1<<30, math.Floor(f*cellsPerReach/l.reach)))) }
	return key{index(x), index(y)}
}

func (g *Grid[T]) layerFor(reach float64) *layer[T] {
	top := float64(minReach)
	for top < reach && top < maxReach {
		top *= layerRatio
	}
	for _, l := range g.layers {
		if l.reach == top {
			return l
		}
	}
	l := &layer[T]{reach: top, cells: map[key]*cell[T]{}}
	g.layers = append(g.layers, l)
	return l
}

// Put lists an item, or moves it.
func (g *Grid[T]) Put(spot *Spot[T], sphere Sphere) {
	if old := spot.Sphere(); old != nil && old.Reach == sphere.Reach &&
		spot.cell.layer.keyOf(sphere.Centre.X, sphere.Centre.Y) == spot.cell.key {
		*old = sphere
		spot.cell.admit(sphere)
		return
	}
	g.Remove(spot)
	l := g.layerFor(sphere.Reach)
	k := l.keyOf(sphere.Centre.X, sphere.Centre.Y)
	c := l.cells[k]
	if c == nil {
		c = &cell[T]{layer: l, key: k, low: sphere.Centre, high: sphere.Centre, shortest: sphere.Reach}
		l.cells[k] = c
	}
	c.admit(sphere)
	spot.cell, spot.index = c, len(c.entries)
	c.entries = append(c.entries, entry[T]{sphere, spot})
}

// Remove takes an item out, if it is listed.
func (g *Grid[T]) Remove(spot *Spot[T]) {
	c := spot.cell
	if c == nil {
		return
	}
	last := len(c.entries) - 1
	c.entries[spot.index] = c.entries[last]
	c.entries[last].spot.index = spot.index
	c.entries[last], spot.cell = entry[T]{}, nil
	c.entries = c.entries[:last]
	if last > 0 {
		return
	}
	delete(c.layer.cells, c.key)
	if len(c.layer.cells) == 0 {
		g.layers = slices.DeleteFunc(g.layers, func(l *layer[T]) bool { return l == c.layer })
	}
}

// span is the cells that may hold an item that reaches a point.
type span struct{ low, high key }

func (l *layer[T]) spanAt(point geom.Vector) span {
	return span{l.keyOf(point.X-l.reach, point.Y-l.reach), l.keyOf(point.X+l.reach, point.Y+l.reach)}
}

func (s span) has(k key) bool {
	return k.x >= s.low.x && k.x <= s.high.x && k.y >= s.low.y && k.y <= s.high.y
}

func (l *layer[T]) cellsIn(s span) iter.Seq[*cell[T]] {
	return func(yield func(*cell[T]) bool) {
		for x := s.low.x; x <= s.high.x; x++ {
			for y := s.low.y; y <= s.high.y; y++ {
				if c := l.cells[key{x, y}]; c != nil && !yield(c) {
					return
				}
			}
		}
	}
}

// Covering appends the items that reach point.
func (g *Grid[T]) Covering(found []T, point geom.Vector) []T {
	for _, l := range g.layers {
		for c := range l.cellsIn(l.spanAt(point)) {
			for i := range c.entries {
				if e := &c.entries[i]; e.Covers(point) {
					found = append(found, e.spot.Item)
				}
			}
		}
	}
	return found
}

// Crossed appends the items that reach one of two points and not the other.
func (g *Grid[T]) Crossed(found []T, from, to geom.Vector) []T {
	for _, l := range g.layers {
		first := l.spanAt(to)
		for c := range l.cellsIn(first) {
			found = c.crossed(found, from, to)
		}
		if second := l.spanAt(from); second != first {
			for c := range l.cellsIn(second) {
				if !first.has(c.key) {
					found = c.crossed(found, from, to)
				}
			}
		}
	}
	return found
}

func (c *cell[T]) crossed(found []T, from, to geom.Vector) []T {
	allFrom, noneFrom := c.coverage(from)
	if allTo, noneTo := c.coverage(to); allFrom && allTo || noneFrom && noneTo {
		return found
	}
	for i := range c.entries {
		if e := &c.entries[i]; e.Covers(from) != e.Covers(to) {
			found = append(found, e.spot.Item)
		}
	}
	return found
}
