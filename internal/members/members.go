// Package members has the list for things that join and leave all the time, such as the objects that tick.
package members

import "slices"

// Position is where a member stands in one List. The member keeps it, so that leaving takes no search.
// It is 0 while the member is not in the list.
type Position int32

// List keeps its members in the order in which they joined. Joining and leaving take constant time on average,
// and are allowed while the list is being walked. The zero List is empty.
type List[T any] struct {
	entries []entry[T]
	// gaps counts the entries whose member has left. All those before index start are gaps.
	gaps, start int32
	// walks counts the calls of All that are running. Entries must not move while there is one.
	walks int32
}

type entry[T any] struct {
	member   *T
	position *Position
}

// Len returns the number of members.
func (l *List[T]) Len() int { return len(l.entries) - int(l.gaps) }

// Span returns how many entries a walk passes, with the gaps. Outside a walk it is at most twice Len.
func (l *List[T]) Span() int { return len(l.entries) }

// Add puts a member at the end, unless it is in the list already.
func (l *List[T]) Add(member *T, position *Position) {
	if *position == 0 {
		l.entries = append(l.entries, entry[T]{member, position})
		*position = Position(len(l.entries))
	}
}

// Remove takes a member out, if it is in the list.
func (l *List[T]) Remove(position *Position) {
	if *position != 0 {
		l.entries[*position-1] = entry[T]{}
		*position = 0
		l.gaps++
		l.compactIfSparse()
	}
}

// Set adds or removes a member.
func (l *List[T]) Set(member *T, position *Position, isMember bool) {
	if isMember {
		l.Add(member, position)
	} else {
		l.Remove(position)
	}
}

// All yields those who are members when it starts, and have not left when their turn comes.
func (l *List[T]) All(yield func(*T) bool) {
	l.walks++
	defer l.endWalk()
	for i, end := int(l.start), len(l.entries); i < end; i++ {
		if member := l.entries[i].member; member != nil && !yield(member) {
			return
		}
	}
}

// AppendTo appends the members to a slice.
func (l *List[T]) AppendTo(slice []*T) []*T {
	for member := range l.All {
		slice = append(slice, member)
	}
	return slice
}

// Pop takes out the member that has been in the list longest. It returns nil if there is none.
func (l *List[T]) Pop() *T {
	for ; int(l.start) < len(l.entries); l.start++ {
		if first := l.entries[l.start]; first.member != nil {
			l.Remove(first.position)
			return first.member
		}
	}
	return nil
}

// Sort puts the members in another order. It must not be called during a walk.
func (l *List[T]) Sort(compare func(a, b *T) int) {
	l.compact()
	slices.SortFunc(l.entries, func(a, b entry[T]) int { return compare(a.member, b.member) })
	l.compact()
}

func (l *List[T]) endWalk() {
	l.walks--
	l.compactIfSparse()
}

// compactIfSparse waits until most entries are gaps, so that each removal pays for moving about one member.
func (l *List[T]) compactIfSparse() {
	if l.walks == 0 && int(l.gaps) > len(l.entries)/2 {
		l.compact()
	}
}

// compact closes the gaps, and tells each member its position.
func (l *List[T]) compact() {
	l.entries = slices.DeleteFunc(l.entries, func(e entry[T]) bool { return e.member == nil })
	for i, e := range l.entries {
		*e.position = Position(i + 1)
	}
	l.gaps, l.start = 0, 0
}
