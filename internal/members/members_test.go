package members

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

type member struct {
	id       int
	position Position
}

func byID(a, b *member) int { return cmp.Compare(a.id, b.id) }

func newMembers(count int) []*member {
	all := make([]*member, count)
	for i := range all {
		all[i] = &member{id: i}
	}
	return all
}

func TestAListAgreesWithAPlainSlice(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		var list List[member]
		var want []*member
		all := newMembers(1 + random.IntN(30))
		// change returns the member that it took out, if any.
		change := func() (left *member) {
			m := all[random.IntN(len(all))]
			switch random.IntN(5) {
			case 0:
				if left = list.Pop(); len(want) == 0 && left != nil || len(want) > 0 && left != want[0] {
					t.Fatalf("seed %d: Pop gave %v", seed, left)
				}
			case 1, 2:
				list.Remove(&m.position)
				left = m
			default:
				list.Add(m, &m.position)
				if !slices.Contains(want, m) {
					want = append(want, m)
				}
			}
			want = slices.DeleteFunc(want, func(other *member) bool { return other == left })
			return left
		}
		for range 300 {
			switch random.IntN(10) {
			case 0:
				list.Sort(byID)
				slices.SortFunc(want, byID)
			case 1:
				due := slices.Clone(want)
				for m := range list.All {
					if len(due) == 0 || m != due[0] || !slices.Equal(list.AppendTo(nil), want) {
						t.Fatalf("seed %d: the walk came to %d out of turn", seed, m.id)
					}
					left := change()
					due = slices.DeleteFunc(due[1:], func(other *member) bool { return other == left })
				}
				if len(due) > 0 {
					t.Fatalf("seed %d: the walk missed %d members", seed, len(due))
				}
			default:
				change()
			}
			if list.Span() > 2*len(want) {
				t.Fatalf("seed %d: %d entries hold %d members", seed, list.Span(), len(want))
			}
			if list.Len() != len(want) || !slices.Equal(list.AppendTo(nil), want) {
				t.Fatalf("seed %d: the list has %d members, and not the %d expected in their order", seed, list.Len(), len(want))
			}
			for _, m := range all {
				if (m.position != 0) != slices.Contains(want, m) {
					t.Fatalf("seed %d: member %d has the position %d", seed, m.id, m.position)
				}
			}
		}
	}
}

func TestAWalkThatPanicsLeavesTheListAbleToShrink(t *testing.T) {
	var list List[member]
	all := newMembers(4)
	for _, m := range all {
		list.Add(m, &m.position)
	}
	func() {
		defer func() { _ = recover() }()
		list.All(func(*member) bool { panic("a fault in game code") })
	}()
	for _, m := range all {
		list.Remove(&m.position)
	}
	if list.Span() != 0 {
		t.Errorf("%d entries are left", list.Span())
	}
}
