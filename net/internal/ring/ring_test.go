package ring

import "testing"

func TestItemsKeepTheirNumbersThroughGrowthAndTrimming(t *testing.T) {
	var q Queue[uint64]
	for _, length := range []int{3, 1, 5000, 10, 600, 0} {
		for q.Len() < length {
			q.Push(q.End())
		}
		for q.Len() > length {
			if want := q.First(); q.Pop() != want {
				t.Fatalf("item %d came out wrong", want)
			}
		}
		q.Trim()
		for n := q.First(); q.Has(n); n++ {
			if *q.At(n) != n {
				t.Fatalf("item %d is %d", n, *q.At(n))
			}
		}
		if len(q.items) > max(keptCapacity, 8*length) {
			t.Errorf("room for %d items is kept for %d", len(q.items), length)
		}
	}
}
