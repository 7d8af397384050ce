package physics

// roster is a list that keeps its order and that a member joins or leaves in constant time, even while it is walked.
// A member keeps its own seat, which is 0 while it is out.
type roster[T any] struct {
	seats []seat[T]
	empty int
}

// seat has a nil member once that has left.
type seat[T any] struct {
	member *T
	number *int32
}

func (r *roster[T]) add(member *T, number *int32) {
	if *number == 0 {
		r.seats = append(r.seats, seat[T]{member, number})
		*number = int32(len(r.seats))
	}
}

func (r *roster[T]) remove(number *int32) {
	if *number != 0 {
		r.seats[*number-1], *number = seat[T]{}, 0
		r.empty++
	}
}

// each visits those who are members when it starts, and still are when their turn comes.
func (r *roster[T]) each(visit func(*T)) {
	r.compact()
	for i := range len(r.seats) {
		if member := r.seats[i].member; member != nil {
			visit(member)
		}
	}
}

// drain takes each member out and visits it. Visit must not add any.
func (r *roster[T]) drain(visit func(*T)) {
	for i, s := range r.seats {
		if s.member != nil {
			r.seats[i], *s.number = seat[T]{}, 0
			visit(s.member)
		}
	}
	r.seats, r.empty = r.seats[:0], 0
}

func (r *roster[T]) compact() {
	if r.empty == 0 {
		return
	}
	kept := r.seats[:0]
	for _, s := range r.seats {
		if s.member != nil {
			kept = append(kept, s)
			*s.number = int32(len(kept))
		}
	}
	clear(r.seats[len(kept):])
	r.seats, r.empty = kept, 0
}
