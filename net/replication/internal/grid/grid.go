// Package grid finds the items that a point is within reach of. Each item has a reach of its own.
package grid

import (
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
		return
	}
	g.Remove(spot)
	l := g.layerFor(sphere.Reach)
	k := l.keyOf(sphere.Centre.X, sphere.Centre.Y)
	c := l.cells[k]
	if c == nil {
		c = &cell[T]{layer: l, key: k}
		l.cells[k] = c
	}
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
	if c.entries = c.entries[:last]; last > 0 {
		return
	}
	if delete(c.layer.cells, c.key); len(c.layer.cells) == 0 {
		g.layers = slices.DeleteFunc(g.layers, func(l *layer[T]) bool { return l == c.layer })
	}
}

// Covering appends the items that reach point and, unless except is nil, do not reach that one.
func (g *Grid[T]) Covering(found []T, point geom.Vector, except *geom.Vector) []T {
	for _, l := range g.layers {
		low, high := l.keyOf(point.X-l.reach, point.Y-l.reach), l.keyOf(point.X+l.reach, point.Y+l.reach)
		for x := low.x; x <= high.x; x++ {
			for y := low.y; y <= high.y; y++ {
				c := l.cells[key{x, y}]
				if c == nil {
					continue
				}
				for i := range c.entries {
					if e := &c.entries[i]; e.Covers(point) && (except == nil || !e.Covers(*except)) {
						found = append(found, e.spot.Item)
					}
				}
			}
		}
	}
	return found
}
