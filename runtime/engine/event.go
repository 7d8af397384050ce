package engine

import "slices"

// Event calls those who listen to it, in the order in which they were added. The zero Event is ready to use.
type Event struct {
	// Script is kept for the scripting layer's handle to this event.
	Script   any
	name     string
	bindings list[binding]
}

type binding struct {
	Handle
	event   *Event
	inEvent link[binding]
	counts  *Counts
}

func (b *binding) release() {
	b.counts.Bindings--
	b.event.bindings.remove(&b.inEvent)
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
	return owner.adopt(&b.Handle, b, m)
}

// Remove undoes Add.
func (e *Event) Remove(owner *Object, m Method) { e.find(owner, m).Cancel() }

// find walks the event's bindings and the owner's handles side by side, so it costs only as much as the shorter.
func (e *Event) find(owner *Object, m Method) *Handle {
	if owner.extras == nil {
		return nil
	}
	for mine, theirs := e.bindings.first, owner.extras.handles.first; mine != nil && theirs != nil; mine, theirs = mine.next, theirs.next {
		for _, h := range [...]*Handle{&mine.item.Handle, theirs.item} {
			if b, ok := h.resource.(*binding); ok && b.event == e && h.owner == owner && h.callback == m {
				return h
			}
		}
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
