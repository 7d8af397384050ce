package engine

// prerequisite says that one object ticks after another. It is in a list of each, and ends with either.
type prerequisite struct {
	waiter, first     *Object
	inWaiter, inFirst link[prerequisite]
}

func (p *prerequisite) remove() {
	p.waiter.extras.prerequisites.remove(&p.inWaiter)
	p.first.extras.dependents.remove(&p.inFirst)
	p.first = nil
}

// AddTickPrerequisite makes other tick first whenever both are in one group.
func (o *Object) AddTickPrerequisite(other *Object) error {
	if other.waitsFor(o) {
		return errorAbout(o, "cannot tick after %s, which already ticks after it: that would make a cycle", other.Name())
	}
	if !o.IsValid() || other == nil || !other.IsValid() {
		return nil
	}
	o.RemoveTickPrerequisite(other)
	p := &prerequisite{waiter: o, first: other}
	o.extra().prerequisites.push(&p.inWaiter, p)
	other.extra().dependents.push(&p.inFirst, p)
	return nil
}

// RemoveTickPrerequisite undoes AddTickPrerequisite.
func (o *Object) RemoveTickPrerequisite(other *Object) {
	if o.extras == nil || other == nil || other.extras == nil {
		return
	}
	// If it exists it is in both lists, so walking them side by side costs only as much as the shorter.
	mine, theirs := o.extras.prerequisites.first, other.extras.dependents.first
	for ; mine != nil && theirs != nil; mine, theirs = mine.next, theirs.next {
		for _, p := range [...]*prerequisite{mine.item, theirs.item} {
			if p.waiter == o && p.first == other {
				p.remove()
				return
			}
		}
	}
}

func (x *extras) removePrerequisites() {
	for x.prerequisites.first != nil {
		x.prerequisites.first.item.remove()
	}
	for x.dependents.first != nil {
		x.dependents.first.item.remove()
	}
}

// waitsFor reports whether the object is target, or ticks after it through any chain of prerequisites.
//
// The chain can be looked for from either end. Both are tried, each time for more steps, so the cost is that of the
// smaller side. Adding an object to either end of a long chain therefore does not walk the chain.
func (o *Object) waitsFor(target *Object) bool {
	for steps := 8; ; steps *= 4 {
		for _, search := range [...]chainSearch{{from: o, to: target}, {from: target, to: o, throughDependents: true}} {
			if found, finished := search.run(steps); finished {
				return found
			}
		}
	}
}

// chainSearch looks for one object from another, through prerequisites or else through dependents.
type chainSearch struct {
	from, to          *Object
	throughDependents bool
}

// run gives up, unfinished, once it has followed so many links.
func (s chainSearch) run(steps int) (found, finished bool) {
	seen := map[*Object]bool{}
	pending := []*Object{s.from}
	for len(pending) > 0 {
		o := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if o == s.to {
			return true, true
		}
		if o == nil || o.extras == nil || seen[o] {
			continue
		}
		seen[o] = true
		links := o.extras.prerequisites
		if s.throughDependents {
			links = o.extras.dependents
		}
		for k := links.first; k != nil; k = k.next {
			if steps == 0 {
				return false, false
			}
			steps--
			if s.throughDependents {
				pending = append(pending, k.item.waiter)
			} else {
				pending = append(pending, k.item.first)
			}
		}
	}
	return false, true
}
