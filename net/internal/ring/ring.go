// Package ring has a queue whose items keep the number that they were given on entry.
package ring

const (
	minCapacity  = 4
	keptCapacity = 256 // an empty queue lets go of more than this
)

// Queue is a first-in, first-out queue. Items are numbered from 0 in the order of Push.
type Queue[T any] struct {
	items      []T
	first, end uint64
}

// First is the number of the oldest item.
func (q *Queue[T]) First() uint64 { return q.first }

// End is the number that the next item will get.
func (q *Queue[T]) End() uint64 { return q.end }

// Len is the count of items.
func (q *Queue[T]) Len() int { return int(q.end - q.first) }

// Has reports whether item n is in the queue.
func (q *Queue[T]) Has(n uint64) bool { return n >= q.first && n < q.end }

// At returns item n, which must be in the queue. The pointer is good until the next Push.
func (q *Queue[T]) At(n uint64) *T { return &q.items[n&uint64(len(q.items)-1)] }

// Front returns the oldest item.
func (q *Queue[T]) Front() *T { return q.At(q.first) }

// Push adds an item and returns its number.
func (q *Queue[T]) Push(item T) uint64 {
	if q.Len() == len(q.items) {
		grown := make([]T, max(minCapacity, 2*len(q.items)))
		for n := q.first; n < q.end; n++ {
			grown[n&uint64(len(grown)-1)] = *q.At(n)
		}
		q.items = grown
	}
	*q.At(q.end) = item
	q.end++
	return q.end - 1
}

// Pop removes the oldest item and returns it.
func (q *Queue[T]) Pop() T {
	var zero T
	item := *q.Front()
	*q.Front() = zero
	q.first++
	return item
}

// Trim gives back the memory that a burst left behind.
func (q *Queue[T]) Trim() {
	if len(q.items) <= keptCapacity || q.Len() > len(q.items)/8 {
		return
	}
	smaller := Queue[T]{first: q.first, end: q.first}
	for q.Len() > 0 {
		smaller.Push(q.Pop())
	}
	*q = smaller
}
