package engine

import "slices"

// Event calls those who listen to it, in the order in which they were added. The zero Event is ready to use.
type Event struct {
	// Script is kept for the scripting layer's handle to this event.
	Script   any
	name     string
	bindings list[binding]
	// index is nil until a search without it has been long. It is a pointer so that an Event stays comparable.
	index *listenerIndex
}

// listenerIndex finds the bindings of a listener. There may be several, since a reload can give two the same callback.
type listenerIndex struct{ bindings map[listener][]*binding }

type listener struct {
	owner    *Object
	callback Method
}

// maxUnindexedSearch is how many bindings find looks at before it makes an index.
const maxUnindexedSearch = 16

type binding struct {
	Handle
	event   *Event
	inEvent link[binding]
	counts  *Counts
	// indexedAs is its key in the event's index, if that has one.
	indexedAs listener
}

func (b *binding) release() {
	b.counts.Bindings--
	b.event.bindings.remove(&b.inEvent)
	if b.event.index != nil {
		b.event.index.remove(b)
	}
}

func (x *listenerIndex) add(b *binding, key listener) {
	b.indexedAs = key
	x.bindings[key] = append(x.bindings[key], b)
}

func (x *listenerIndex) remove(b *binding) {
	key := b.indexedAs
	b.indexedAs = listener{}
	x.bindings[key] = slices.DeleteFunc(x.bindings[key], func(other *binding) bool { return other == b })
	if len(x.bindings[key]) == 0 {
		delete(x.bindings, key)
	}
}

// Event returns the object's event of that name, or nil if its class declares none.
func (o *Object) Event(name string) *Event {
	if o.extras != nil && o.extras.events[name] != nil {
		return o.extras.events[name]
	}
	if _, declared := slices.BinarySearch(o.shape.events, name); !declared {
		return nil
	}
	x := o.extra()
	if x.events == nil {
		x.events = map[string]*Event{}
	}
	x.events[name] = &Event{name: name}
	return x.events[name]
}

// Broadcast is Event(name).Broadcast, and costs nothing when nobody has listened.
func (o *Object) Broadcast(name string, args ...any) {
	if o.extras != nil && o.extras.events[name] != nil && !slices.Contains(o.shape.newer.hiddenEvents, name) {
		o.extras.events[name].Broadcast(args...)
	}
}

// HasListeners is Event(name).IsBound, without making the event.
func (o *Object) HasListeners(name string) bool {
	return o.extras != nil && o.extras.events[name] != nil && o.extras.events[name].IsBound()
}

// Add calls m for owner at each broadcast, until either end goes. Adding a pair twice adds it once.
func (e *Event) Add(owner *Object, m Method) *Handle {
	if h := e.find(owner, m); h != nil {
		return h
	}
	b := &binding{event: e, counts: &owner.engine.counts}
	b.counts.Bindings++
	e.bindings.push(&b.inEvent, b)
	if e.index != nil {
		e.index.add(b, listener{owner, m})
	}
	return owner.adopt(&b.Handle, b, m)
}

// Remove undoes Add.
func (e *Event) Remove(owner *Object, m Method) { e.find(owner, m).Cancel() }

// find walks the event's bindings and the owner's handles side by side, so it costs only as much as the shorter.
// If both are long, it uses the index.
func (e *Event) find(owner *Object, m Method) *Handle {
	if owner.extras == nil {
		return nil
	}
	mine, theirs := e.bindings.first, owner.extras.handles.first
	for searched := 0; mine != nil && theirs != nil; searched++ {
		if searched == maxUnindexedSearch {
			return e.findInIndex(listener{owner, m})
		}
		for _, h := range [...]*Handle{&mine.item.Handle, theirs.item} {
			if b, ok := h.resource.(*binding); ok && b.event == e && h.owner == owner && h.callback == m {
				return h
			}
		}
		mine, theirs = mine.next, theirs.next
	}
	return nil
}

func (e *Event) findInIndex(key listener) *Handle {
	if e.index == nil {
		e.index = &listenerIndex{map[listener][]*binding{}}
		for k := e.bindings.first; k != nil; k = k.next {
			e.index.add(k.item, listener{k.item.owner, k.item.callback})
		}
	}
	if found := e.index.bindings[key]; found != nil {
		return &found[0].Handle
	}
	return nil
}

// Broadcast calls each listener. One that is added meanwhile waits for the next broadcast,
// and one that is removed is not called. An error ends only that listener's call.
func (e *Event) Broadcast(args ...any) {
	var few [8]*binding
	for _, b := range e.bindings.appendTo(few[:0]) {
		if b.IsActive() {
			label := e.name
			if label == "" {
				label = "an event"
			}
			b.owner.Invoke(label, b.callback, args...)
		}
	}
}

// IsBound reports whether anyone listens.
func (e *Event) IsBound() bool { return e.bindings.first != nil }

// Clear removes every listener.
func (e *Event) Clear() {
	for e.bindings.first != nil {
		e.bindings.first.item.Cancel()
	}
}
