//go:build !js

package peer

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// CallHook asks an object whether or how it is to be sent. In a replay only the recording says when that happens.
func (g serverGame) CallHook(o *engine.Object, name string, viewer engine.Viewer) (any, bool) {
	if g.s.tape.IsPlaying() {
		return nil, true
	}
	g.s.recordHook(0, name, o, viewer)
	return callHook(o, name, viewer)
}

// IsVisibleTo asks a property's Custom condition.
func (g serverGame) IsVisibleTo(o *engine.Object, p *schema.Property, viewer engine.Viewer) bool {
	if g.s.tape.IsRecording() {
		g.s.recordHook(countNamed(o.Layout().Properties[:p.Index+1], p.Name), p.Name, o, viewer)
	}
	return p.VisibleTo(o.Self(), viewer)
}

// hooks are calls, one after another, of PreReplication, IsNetRelevantFor, GetNetDormancy and Custom conditions.
// A replay needs no answer, but runs them all the same, since they may print or change something.
// A frame may have one for each pair of an actor and a player, so they are packed into one input.
type hooks struct {
	Names []string
	// Calls has a hookCall after another, each number a uvarint.
	Calls []byte

	at tape.Spot
}

// hookCall is numbers, of which the names are indexes into hooks.Names:
//
//	0      0 for a method. Or n, for the condition of the nth property of that name, since a subclass may hide one
//	1      the name of the method or the property
//	2 3 4  the object's Address
//	5 6    the class and the ordinal of the viewer. The ordinal is 0 for a method that takes none
type hookCall [7]int

// Past this many names a new input is started, which keeps the search for one short.
const maxHookNames = 64

func (s *Server) recordHook(condition int, name string, o *engine.Object, viewer engine.Viewer) {
	if !s.tape.IsRecording() || !s.tape.IsRunning() {
		return
	}
	h := &s.hooks
	if h.at != s.tape.Current() || len(h.Names) > maxHookNames {
		s.writeHooks()
		h.at = s.tape.Current()
	}
	var seer Address
	if viewer != nil {
		seer = AddressOf(viewer.Base())
	}
	object := AddressOf(o)
	call := hookCall{condition, h.indexOf(name), h.indexOf(object.Class), object.Ordinal, h.indexOf(object.Component), h.indexOf(seer.Class), seer.Ordinal}
	for _, n := range call {
		h.Calls = binary.AppendUvarint(h.Calls, uint64(n))
	}
}

func (h *hooks) indexOf(name string) int {
	if at := slices.Index(h.Names, name); at >= 0 {
		return at
	}
	h.Names = append(h.Names, name)
	return len(h.Names) - 1
}

// writeHooks comes before any other input of the net driver is written, and before the frame ends.
func (s *Server) writeHooks() {
	if h := &s.hooks; len(h.Calls) > 0 {
		s.settings.Recording.Write(h.at, h.Kind(), h)
		h.Names, h.Calls = h.Names[:0], h.Calls[:0]
	}
}

func (*hooks) Kind() string { return "hooks" }

func (h *hooks) Apply(s *Server) {
	for rest := h.Calls; len(rest) > 0; {
		var call hookCall
		for i := range call {
			n, size := binary.Uvarint(rest)
			if size <= 0 {
				s.tape.Fail(errors.New("a call of a hook is cut short"))
				return
			}
			call[i], rest = int(n), rest[size:]
		}
		h.run(s, call)
	}
}

func (h *hooks) run(s *Server, call hookCall) {
	nameAt := func(i int) string {
		if call[i] < 0 || call[i] >= len(h.Names) {
			return ""
		}
		return h.Names[call[i]]
	}
	condition, name := call[0], nameAt(1)
	o := s.Find(Address{Class: nameAt(2), Ordinal: call[3], Component: nameAt(4)})
	viewer := s.findViewer(Address{Class: nameAt(5), Ordinal: call[6]})
	switch takesViewer := call[6] != 0; {
	case o == nil || takesViewer && viewer == nil: // edited code has no such object
	case condition == 0:
		callHook(o, name, viewer)
	case takesViewer:
		properties := o.Layout().Properties
		for i, p := range properties {
			if p.Name == name && p.VisibleTo != nil && countNamed(properties[:i+1], name) == condition {
				p.VisibleTo(o.Self(), viewer)
			}
		}
	}
}

func callHook(o *engine.Object, name string, viewer engine.Viewer) (any, bool) {
	if viewer == nil {
		return o.Call(name)
	}
	return o.Call(name, viewer)
}

func countNamed(properties []*schema.Property, name string) (count int) {
	for _, p := range properties {
		if p.Name == name {
			count++
		}
	}
	return count
}

func (s *Server) findViewer(address Address) (viewer engine.Viewer) {
	if o := s.Find(address); o != nil {
		viewer, _ = o.Self().(engine.Viewer)
	}
	return viewer
}
