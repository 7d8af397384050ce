package physics

import (
	"cmp"
	"iter"
	"slices"

	"github.com/gamehost/gamehost/internal/members"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

const beginOverlap, endOverlap = "OnBeginOverlap", "OnEndOverlap"

// contacts is a collider's part in overlaps.
type contacts struct {
	// with is in the order of the begins.
	with members.List[overlap]
	// inChanged is the collider's position in overlaps.changed.
	inChanged members.Position
	mark      uint64
}

// overlap is a pair whose overlap has begun. It knows its position in the contacts of both colliders,
// so that ending it takes no search. The positions are 0 once it has ended.
type overlap struct {
	pair
	inA, inB members.Position
}

func (k *overlap) other(than *Collider) *Collider {
	if k.a == than {
		return k.b
	}
	return k.a
}

// contactsOf yields the overlaps of c. The loop's body may end any of them.
func (o *overlaps) contactsOf(c *Collider) iter.Seq[*overlap] {
	o.entriesVisited += c.contacts.with.Span()
	return c.contacts.with.All
}

// pair is two colliders, the older first.
type pair struct{ a, b *Collider }

func pairOf(a, b *Collider) pair {
	if compareColliders(a, b) > 0 {
		return pair{b, a}
	}
	return pair{a, b}
}

func comparePairs(p, q pair) int {
	return cmp.Or(compareColliders(p.a, q.a), compareColliders(p.b, q.b))
}

func (p pair) actors() [2]*engine.Actor {
	a, b := p.a.Owner(), p.b.Owner()
	if a.Serial() > b.Serial() {
		a, b = b, a
	}
	return [...]*engine.Actor{a, b}
}

// notice is news of an overlap for one collider, or for its actor.
type notice struct {
	name        string
	self, other *Collider
	forActor    bool
}

// overlaps finds what began and ended by looking only at the colliders that changed.
type overlaps struct {
	changed members.List[Collider]
	crossed []crossing
	// between counts the pairs of two actors, which hear only of the first to begin and the last to end.
	between map[[2]*engine.Actor]int
	// untold lets a handler destroy either side: the others hear the begin before that end.
	untold []notice
	// told counts those at the start of untold that have been given out.
	told  int
	mark  uint64
	began []pair
	ended []*overlap
	// entriesVisited counts the work on lists of contacts, which tests hold to a few steps for each pair.
	entriesVisited int
}

func (s *Space) recheckOverlaps(c *Collider) {
	if c.contacts.with.Len() > 0 || s.channels.MayOverlap(&c.profile) {
		s.overlaps.changed.Add(c, &c.contacts.inChanged)
	}
}

// updateOverlaps announces the ends and then the begins, each in the order in which the colliders were made.
func (s *Space) updateOverlaps() {
	o := &s.overlaps
	s.beginCrossed()
	if o.changed.Len() == 0 || !s.world.HasBegunPlay() {
		return
	}
	s.settle()
	o.began, o.ended = o.began[:0], o.ended[:0]
	for c := range o.changed.All {
		o.changed.Remove(&c.contacts.inChanged)
		s.compareOverlaps(c)
	}
	slices.SortFunc(o.ended, func(k, l *overlap) int { return comparePairs(k.pair, l.pair) })
	slices.SortFunc(o.began, comparePairs)
	remaining := o.began[:0]
	// A pair is found twice if both of its colliders changed.
	for _, p := range slices.Compact(o.began) {
		// An actor that passes from one collider of another to the next has not left that actor.
		if o.between[p.actors()] > 0 {
			s.begin(p)
		} else {
			remaining = append(remaining, p)
		}
	}
	for _, k := range o.ended {
		s.end(k)
	}
	for _, p := range remaining {
		s.begin(p)
	}
}

func (s *Space) compareOverlaps(c *Collider) {
	o := &s.overlaps
	before, now := o.mark+1, o.mark+2
	o.mark = now
	for k := range o.contactsOf(c) {
		k.other(c).contacts.mark = before
	}
	c.eachPiece(func(mine *piece) {
		for _, theirs := range s.near(mine.item.Bounds()) {
			other := theirs.collider
			if other.contacts.mark != now && c.mayOverlap(other) && solid.Intersect(&mine.solid, &theirs.solid) {
				if other.contacts.mark != before {
					o.began = append(o.began, pairOf(c, other))
				}
				other.contacts.mark = now
			}
		}
	})
	for k := range o.contactsOf(c) {
		if k.other(c).contacts.mark != now {
			o.ended = append(o.ended, k)
		}
	}
}

func (c *Collider) mayOverlap(other *Collider) bool {
	return c.profile.Overlaps(&other.profile) && c.Owner() != other.Owner()
}

func (c *Collider) takesOverlaps() bool {
	return c.space != nil && !c.IsEnding() && !c.Owner().IsEnding() && c.Owner().CollisionEnabled()
}

func (s *Space) begin(p pair) {
	a, b := p.a, p.b
	if !a.takesOverlaps() || !b.takesOverlaps() {
		return
	}
	if !a.Owner().HasBegunPlay() || !b.Owner().HasBegunPlay() {
		s.recheckOverlaps(a)
		return
	}
	k := &overlap{pair: p}
	a.contacts.with.Add(k, &k.inA)
	b.contacts.with.Add(k, &k.inB)
	s.overlaps.between[p.actors()]++
	s.announce(beginOverlap, p, s.overlaps.between[p.actors()] == 1)
}

func (s *Space) end(k *overlap) {
	if k.inA == 0 {
		return
	}
	p := k.pair
	p.a.contacts.with.Remove(&k.inA)
	p.b.contacts.with.Remove(&k.inB)
	between, actors := s.overlaps.between, p.actors()
	if between[actors]--; between[actors] == 0 {
		delete(between, actors)
	}
	s.announce(endOverlap, p, between[actors] == 0)
}

// endOverlaps ends those of a collider that leaves, while it and its actor can still be used.
func (s *Space) endOverlaps(c *Collider) {
	s.overlaps.changed.Remove(&c.contacts.inChanged)
	for k := range s.overlaps.contactsOf(c) {
		s.end(k)
	}
	s.overlaps.tell()
}

func (s *Space) announce(name string, p pair, toActors bool) {
	if s.world.IsEnding() {
		return
	}
	o := &s.overlaps
	for _, side := range [...]pair{p, {p.b, p.a}} {
		o.untold = append(o.untold, notice{name, side.a, side.b, false})
		if toActors {
			o.untold = append(o.untold, notice{name, side.a, side.b, true})
		}
	}
	o.tell()
}

func (o *overlaps) tell() {
	for o.told < len(o.untold) {
		n := o.untold[o.told]
		o.told++
		if o.told == len(o.untold) {
			o.untold = slices.Delete(o.untold, 0, o.told)
			o.told = 0
		}
		switch actor := n.self.Owner(); {
		case !n.self.IsValid() || !n.other.IsValid():
		case !n.forActor:
			signal(&n.self.Object, n.name, n.other.Owner().Self(), n.other.Self())
		case actor.HasMethod(n.name):
			actor.Call(n.name, n.other.Owner().Self(), n.other.Self(), n.self.Self())
		}
	}
}

// Overlapping returns the colliders whose overlap with this one has begun and not ended, in the order of their begins.
func (c *Collider) Overlapping() []*Collider {
	var others []*Collider
	for k := range c.contacts.with.All {
		others = append(others, k.other(c))
	}
	return others
}
