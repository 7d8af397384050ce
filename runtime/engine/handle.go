package engine

// Handle is something that an object owns, and that ends with it: a timer, an event binding or a cleanup.
type Handle struct {
	owner    *Object
	inOwner  link[Handle]
	resource interface{ release() }
	callback Method
}

func (o *Object) adopt(h *Handle, resource interface{ release() }, callback Method) *Handle {
	*h = Handle{owner: o, resource: resource, callback: callback}
	o.extra().handles.push(&h.inOwner, h)
	if o.state == stateEnded {
		h.Cancel()
	}
	return h
}

// Cancel ends the thing now. Doing so twice is harmless.
func (h *Handle) Cancel() {
	if h.IsActive() {
		owner := h.owner
		owner.extras.handles.remove(&h.inOwner)
		h.owner, h.callback = nil, nil
		h.resource.release()
	}
}

// IsActive reports whether the thing has neither ended nor been cancelled.
func (h *Handle) IsActive() bool { return h != nil && h.owner != nil }

type cleanup struct {
	Handle
	engine *Engine
	f      func()
}

func (c *cleanup) release() {
	c.engine.counts.Cleanups--
	c.f()
}

// Own runs f once, when the object ends or the handle is cancelled. Cleanups run newest first.
func (o *Object) Own(f func()) *Handle {
	c := &cleanup{engine: o.engine, f: f}
	o.engine.counts.Cleanups++
	return o.adopt(&c.Handle, c, nil)
}

// ReplaceCallbacks offers the callback of every live timer and binding to replace,
// and keeps what it returns. Timers keep their schedule.
func (e *Engine) ReplaceCallbacks(replace func(owner *Object, callback Method) Method) {
	for _, o := range e.ObjectsWhere(func(o *Object) bool { return o.extras != nil && o.extras.handles.first != nil }) {
		for k := o.extras.handles.first; k != nil; k = k.next {
			if h := k.item; h.callback != nil {
				h.callback = replace(o, h.callback)
				if b, isBinding := h.resource.(*binding); isBinding {
					// The index goes by the old callbacks. It is made again when it is needed.
					b.event.index = nil
					b.indexedAs = listener{}
				}
			}
		}
	}
}
