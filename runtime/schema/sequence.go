package schema

import "slices"

// chunkSize is the length that a sequence's chunks start with. One is split when it has doubled.
const chunkSize = 128

// sequence is the values or the keys of a collection. It is a plain slice until a long one is edited
// anywhere but at its end. Then it is cut into chunks, so that an edit moves the values of one chunk and not all.
// Reading never changes it, since rooms share frozen collections.
type sequence struct {
	flat []Value
	// chunked, unless nil, takes the place of flat.
	chunked *chunkList
}

// chunkList has no empty chunk. With lengths of 128, 130 and 5, its ends are 128, 258 and 263.
type chunkList struct {
	chunks [][]Value
	ends   []int
}

func sequenceOf(values []Value) sequence { return sequence{flat: values} }

func (s *sequence) len() int {
	if l := s.chunked; l != nil {
		return l.ends[len(l.ends)-1]
	}
	return len(s.flat)
}

// at points at the value in a position, until the next edit.
func (s *sequence) at(i int) *Value {
	if s.chunked != nil {
		return s.chunked.at(i)
	}
	return &s.flat[i]
}

func (s *sequence) all(yield func(int, Value) bool) {
	for i := range s.len() {
		if !yield(i, *s.at(i)) {
			return
		}
	}
}

// copied returns the values in a slice of their own.
func (s *sequence) copied() []Value {
	if s.chunked != nil {
		return slices.Concat(s.chunked.chunks...)
	}
	return slices.Clone(s.flat)
}

func (s *sequence) equal(other *sequence) bool {
	if s.len() != other.len() {
		return false
	}
	for i, v := range s.all {
		if !v.Equal(*other.at(i)) {
			return false
		}
	}
	return true
}

// search is a binary search of sorted keys.
func (s *sequence) search(key Value) (position int, found bool) {
	l := s.chunked
	if l == nil {
		return slices.BinarySearchFunc(s.flat, key, compareKeys)
	}
	chunk, _ := slices.BinarySearchFunc(l.chunks, key, func(keys []Value, key Value) int { return compareKeys(keys[len(keys)-1], key) })
	if chunk == len(l.chunks) {
		return s.len(), false
	}
	offset, found := slices.BinarySearchFunc(l.chunks[chunk], key, compareKeys)
	return l.start(chunk) + offset, found
}

func (s *sequence) insert(i int, v Value) {
	s.prepareEdit(i)
	if s.chunked == nil {
		s.flat = slices.Insert(s.flat, i, v)
		return
	}
	s.chunked.insert(i, v)
}

func (s *sequence) remove(i int) {
	s.prepareEdit(i)
	if s.chunked == nil {
		s.flat = slices.Delete(s.flat, i, i+1)
		return
	}
	s.chunked.remove(i)
	if s.len() <= chunkSize {
		*s = sequenceOf(s.copied())
	}
}

// prepareEdit cuts a plain slice into chunks if an edit at a position would move many values.
func (s *sequence) prepareEdit(i int) {
	if len(s.flat)-i <= 2*chunkSize {
		return
	}
	l, end := &chunkList{}, 0
	for chunk := range slices.Chunk(s.flat, chunkSize) {
		end += len(chunk)
		l.chunks = append(l.chunks, slices.Clone(chunk))
		l.ends = append(l.ends, end)
	}
	*s = sequence{chunked: l}
}

func (l *chunkList) start(chunk int) int { return l.ends[chunk] - len(l.chunks[chunk]) }

// locate finds a position. The one after the last value is at the end of the last chunk.
func (l *chunkList) locate(i int) (chunk, offset int) {
	chunk, _ = slices.BinarySearch(l.ends, i+1)
	chunk = min(chunk, len(l.chunks)-1)
	return chunk, i - l.start(chunk)
}

func (l *chunkList) at(i int) *Value {
	chunk, offset := l.locate(i)
	return &l.chunks[chunk][offset]
}

func (l *chunkList) insert(i int, v Value) {
	chunk, offset := l.locate(i)
	values := slices.Insert(l.chunks[chunk], offset, v)
	l.chunks[chunk] = values
	l.moveEnds(chunk, 1)
	if len(values) >= 2*chunkSize {
		firstEnd := l.start(chunk) + chunkSize
		l.chunks = slices.Replace(l.chunks, chunk, chunk+1, slices.Clone(values[:chunkSize]), slices.Clone(values[chunkSize:]))
		l.ends = slices.Insert(l.ends, chunk, firstEnd)
	}
}

func (l *chunkList) remove(i int) {
	chunk, offset := l.locate(i)
	values := slices.Delete(l.chunks[chunk], offset, offset+1)
	if len(values) < cap(values)/4 { // A chunk that has nearly emptied gives its memory back.
		values = slices.Clone(values)
	}
	l.chunks[chunk] = values
	l.moveEnds(chunk, -1)
	if len(values) == 0 {
		l.chunks = slices.Delete(l.chunks, chunk, chunk+1)
		l.ends = slices.Delete(l.ends, chunk, chunk+1)
	}
}

func (l *chunkList) moveEnds(fromChunk, by int) {
	ends := l.ends[fromChunk:]
	for i := range ends {
		ends[i] += by
	}
}
