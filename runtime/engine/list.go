package engine

// list is a doubly linked list whose links live inside its items, so removal is O(1) and nothing is allocated.
// That suits the many short lists that each object has. A list that game code changes during a walk is a members.List.
type list[T any] struct{ first, last *link[T] }

type link[T any] struct {
	previous, next *link[T]
	item           *T
}

func (l *list[T]) push(k *link[T], item *T) {
	*k = link[T]{previous: l.last, item: item}
	if l.last == nil {
		l.first = k
	} else {
		l.last.next = k
	}
	l.last = k
}

func (l *list[T]) remove(k *link[T]) {
	if k.previous == nil {
		l.first = k.next
	} else {
		k.previous.next = k.next
	}
	if k.next == nil {
		l.last = k.previous
	} else {
		k.next.previous = k.previous
	}
	*k = link[T]{}
}

func (l *list[T]) appendTo(items []*T) []*T {
	for k := l.first; k != nil; k = k.next {
		items = append(items, k.item)
	}
	return items
}
