// Package transforms keeps the locations and rotations of moving actors side by side in memory.
//
// A frame starts with cold caches, and an actor is spread over a dozen cache lines. Its Row takes one. So a loop
// that moves many actors, or that sends their moves, goes through the rows and leaves the actors alone.
package transforms

import "math/bits"

// A Row's vectors, in the order in which the Actor class declares them.
const (
	Location = iota
	Rotation
	VectorCount
)

// Row is the only copy of one actor's transform. The actor's record reads and writes it here.
type Row struct {
	Vectors [VectorCount][3]float64
	// IsFollowed is set by a net driver that reads the Table's dirty bits. A move then usually sets one, and calls no driver.
	IsFollowed bool
	// IsQuiet is set by the engine while a change of the location concerns nobody but such a driver.
	IsQuiet bool

	changed [VectorCount]bool
	index   int32
	table   *Table
}

// Index is the row's place in its table. Another row may get it once this one is removed.
func (r *Row) Index() int { return int(r.index) }

// MoveQuietly sets the location of a row that IsQuiet.
func (r *Row) MoveQuietly(location [3]float64) {
	if r.Vectors[Location] == location {
		return
	}
	r.Vectors[Location] = location
	if r.IsFollowed {
		r.MarkChanged(Location)
	}
}

// MarkChanged notes a change of the Location or the Rotation, and sets the row's dirty bit.
func (r *Row) MarkChanged(vector int) {
	r.changed[vector] = true
	r.table.dirty[r.index/rowsPerPage] |= 1 << (r.index % rowsPerPage)
}

// TakeChanges returns which vectors were marked since the last call, and clears the row's dirty bit.
func (r *Row) TakeChanges() (changed [VectorCount]bool) {
	changed = r.changed
	r.changed = [VectorCount]bool{}
	r.table.dirty[r.index/rowsPerPage] &^= 1 << (r.index % rowsPerPage)
	return changed
}

// A page has as many rows as a word has bits.
const rowsPerPage = 64

// Table holds rows. It grows a page at a time, so a row never moves. The zero Table is empty.
type Table struct {
	pages []*[rowsPerPage]Row
	// used and dirty have a word for each page.
	used, dirty []uint64
	// No page before firstWithRoom has a free row.
	firstWithRoom int
}

// Add returns the first free row, so that the rows in use stay close together.
func (t *Table) Add() *Row {
	for t.firstWithRoom < len(t.pages) && ^t.used[t.firstWithRoom] == 0 {
		t.firstWithRoom++
	}
	page := t.firstWithRoom
	if page == len(t.pages) {
		t.pages = append(t.pages, new([rowsPerPage]Row))
		t.used = append(t.used, 0)
		t.dirty = append(t.dirty, 0)
	}
	at := bits.TrailingZeros64(^t.used[page])
	t.used[page] |= 1 << at
	row := &t.pages[page][at]
	*row = Row{index: int32(page*rowsPerPage + at), table: t}
	return row
}

// Remove frees a row.
func (t *Table) Remove(row *Row) {
	row.TakeChanges()
	page := int(row.index / rowsPerPage)
	t.used[page] &^= 1 << (row.index % rowsPerPage)
	t.firstWithRoom = min(t.firstWithRoom, page)
	*row = Row{}
}

// UnmarkQuiet clears IsQuiet in every row. The engine sets it again where it still holds.
func (t *Table) UnmarkQuiet() {
	for _, page := range t.pages {
		for i := range page {
			page[i].IsQuiet = false
		}
	}
}

// Dirty yields the rows whose dirty bit is set, in the order of their indexes. The loop must not remove a row.
func (t *Table) Dirty(yield func(*Row) bool) {
	for page, word := range t.dirty {
		for ; word != 0; word &= word - 1 {
			if !yield(&t.pages[page][bits.TrailingZeros64(word)]) {
				return
			}
		}
	}
}
