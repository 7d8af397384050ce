// Package index finds things by their bounds. It is a stack of hashed grids over X and Y, each eight times
// as coarse as the last, so a world needs no limits and a thing of any size lies in a few cells.
// Nothing in it runs unless something moves or asks, and neither allocates once it has grown.
package index

import (
	"math"
	"math/bits"

	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

const (
	// CellSize is the width in metres of the finest cells.
	CellSize = 4

	levelShift = 3
	levels     = 12
	// A thing goes to the finest grid in which it covers at most this many cells.
	maxCells = 24
	// Cells past this one are all the same cell.
	lastCell = 1<<28 - 1
)

// Item is one thing in an index. It must not be copied while it is there.
type Item[T any] struct {
	bounds solid.Bounds
	seen   uint64
	Value  T
	cells  span
	first  int32
}

// Bounds returns what the item was last placed with.
func (it *Item[T]) Bounds() solid.Bounds { return it.bounds }

// IsPlaced reports whether the item is in an index.
func (it *Item[T]) IsPlaced() bool { return it.first != 0 }

// span is a rectangle of cells, its last ones included.
type span struct{ x0, y0, x1, y1, level int32 }

func finestSpan(b *solid.Bounds) span {
	return span{cellOf(b.Min.X), cellOf(b.Min.Y), cellOf(b.Max.X), cellOf(b.Max.Y), 0}
}

func cellOf(x float64) int32 {
	switch x = math.Floor(x / CellSize); {
	case x > lastCell:
		return lastCell
	case x > -lastCell:
		return int32(x)
	}
	return -lastCell
}

func (s span) coarser(by int32) span {
	shift := by * levelShift
	return span{s.x0 >> shift, s.y0 >> shift, s.x1 >> shift, s.y1 >> shift, s.level + by}
}

func (s span) count() int64 { return int64(s.x1-s.x0+1) * int64(s.y1-s.y0+1) }

func keyOf(x, y, level int32) uint64 {
	return uint64(level)<<60 | uint64(x&(1<<30-1))<<30 | uint64(y&(1<<30-1))
}

// entry puts an item in one cell. Links are positions in Index.entries, where 0 is none.
type entry[T any] struct {
	key                     uint64
	item                    *Item[T]
	next, previous, sibling int32
}

// Index holds items. The zero Index is empty.
type Index[T any] struct {
	entries []entry[T]
	buckets []int32
	shift   int
	free    int32
	counts  [levels]int32
	// used has a bit for each level that holds something.
	used   uint16
	search uint64
}

func (x *Index[T]) bucket(key uint64) *int32 { return &x.buckets[key*0x9E3779B97F4A7C15>>x.shift] }

// Place adds an item, or moves it.
func (x *Index[T]) Place(it *Item[T], bounds solid.Bounds) {
	it.bounds = bounds
	cells := finestSpan(&bounds)
	for cells.count() > maxCells {
		cells = cells.coarser(1)
	}
	if it.first != 0 && cells == it.cells {
		return
	}
	x.Remove(it)
	it.cells = cells
	x.counts[cells.level]++
	x.used |= 1 << cells.level
	for cy := cells.y0; cy <= cells.y1; cy++ {
		for cx := cells.x0; cx <= cells.x1; cx++ {
			at := x.takeEntry()
			x.entries[at] = entry[T]{key: keyOf(cx, cy, cells.level), item: it, sibling: it.first}
			it.first = at
			x.link(at)
		}
	}
}

func (x *Index[T]) link(at int32) {
	e := &x.entries[at]
	head := x.bucket(e.key)
	e.next, e.previous = *head, 0
	x.entries[*head].previous = at
	*head = at
}

func (x *Index[T]) takeEntry() int32 {
	if at := x.free; at != 0 {
		x.free = x.entries[at].sibling
		return at
	}
	if len(x.entries) == 0 {
		x.entries = append(x.entries, entry[T]{})
	}
	if len(x.entries)*2 > len(x.buckets) {
		x.buckets = make([]int32, max(64, len(x.buckets)*2))
		x.shift = 64 - bits.TrailingZeros(uint(len(x.buckets)))
		for at := 1; at < len(x.entries); at++ {
			x.link(int32(at))
		}
	}
	x.entries = append(x.entries, entry[T]{})
	return int32(len(x.entries) - 1)
}

// Remove takes an item out, if it is in.
func (x *Index[T]) Remove(it *Item[T]) {
	if it.first == 0 {
		return
	}
	if x.counts[it.cells.level]--; x.counts[it.cells.level] == 0 {
		x.used &^= 1 << it.cells.level
	}
	for it.first != 0 {
		at := it.first
		e := x.entries[at]
		if e.previous == 0 {
			*x.bucket(e.key) = e.next
		} else {
			x.entries[e.previous].next = e.next
		}
		x.entries[e.next].previous = e.previous
		x.entries[at] = entry[T]{sibling: x.free}
		it.first, x.free = e.sibling, at
	}
}

// Size returns roughly what it costs to look at every item.
func (x *Index[T]) Size() int { return len(x.entries) }

// Find appends the items whose bounds touch area, each once.
func (x *Index[T]) Find(found []T, area *solid.Bounds) []T {
	x.search++
	return x.FindMore(found, area)
}

// FindMore is Find without what was found since the last Find.
func (x *Index[T]) FindMore(found []T, area *solid.Bounds) []T {
	finest := finestSpan(area)
	if finest.count() > int64(len(x.entries)) {
		for i := range x.entries {
			if it := x.entries[i].item; it != nil && it.seen != x.search && it.bounds.Touches(area) {
				it.seen, found = x.search, append(found, it.Value)
			}
		}
		return found
	}
	for used := x.used; used != 0; used &= used - 1 {
		cells := finest.coarser(int32(bits.TrailingZeros16(used)))
		for cy := cells.y0; cy <= cells.y1; cy++ {
			for cx := cells.x0; cx <= cells.x1; cx++ {
				key := keyOf(cx, cy, cells.level)
				for at := *x.bucket(key); at != 0; at = x.entries[at].next {
					e := &x.entries[at]
					if it := e.item; e.key == key && it.bounds.Touches(area) && it.seen != x.search {
						it.seen, found = x.search, append(found, it.Value)
					}
				}
			}
		}
	}
	return found
}
