package tape

// turns counts how often a frame has been at each place. Most frames know only a few places, and those are
// kept in an array: in a host with many rooms, a map for each would seldom be in the processor's cache.
type turns struct {
	count int
	few   [6]Spot
	more  map[string]int
}

func (t *turns) next(place string) Spot {
	for i := range t.count {
		if t.few[i].Place == place {
			t.few[i].Turn++
			return t.few[i]
		}
	}
	if t.count < len(t.few) {
		t.few[t.count] = Spot{Place: place}
		t.count++
		return Spot{Place: place}
	}
	if t.more == nil {
		t.more = map[string]int{}
	}
	turn := t.more[place]
	t.more[place] = turn + 1
	return Spot{place, turn}
}

func (t *turns) reset() {
	if t.count == len(t.few) {
		clear(t.more)
	}
	t.count = 0
}
