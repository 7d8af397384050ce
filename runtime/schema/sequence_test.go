package schema

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestASequenceActsAsASliceWhileItGrowsAndShrinks(t *testing.T) {
	const seed = 1
	random := rand.New(rand.NewPCG(seed, 0))
	var s sequence
	var model []Value
	mostChunks := 0
	for step := 0; step < 3000 || len(model) > 0; step++ {
		if step < 3000 && random.IntN(4) > 0 || len(model) == 0 {
			key := Int(random.IntN(1 << 30))
			at, _ := slices.BinarySearchFunc(model, key, compareKeys)
			if got, _ := s.search(key); got != at {
				t.Fatalf("seed %d, step %d: a new key belongs at %d, and not %d", seed, step, at, got)
			}
			s.insert(at, key)
			model = slices.Insert(model, at, key)
		} else {
			at := random.IntN(len(model))
			if got, found := s.search(model[at]); got != at || !found || *s.at(at) != model[at] {
				t.Fatalf("seed %d, step %d: the key at %d is found at %d", seed, step, at, got)
			}
			s.remove(at)
			model = slices.Delete(model, at, at+1)
		}
		if want := sequenceOf(model); s.len() != len(model) || step%50 == 0 && !(s.equal(&want) && slices.Equal(s.copied(), model)) {
			t.Fatalf("seed %d, step %d: the values differ", seed, step)
		}
		if s.chunked != nil {
			mostChunks = max(mostChunks, len(s.chunked.chunks))
		}
	}
	if mostChunks < 5 || s.chunked != nil {
		t.Fatalf("it had at most %d chunks, and ends with %v", mostChunks, s.chunked)
	}
}
