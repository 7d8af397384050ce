package machine

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// This file leads the VM's walk to all that the engine holds for a game: to count it, and so that weak tables
// keep what can still be reached. Code that stores a Lua value in a new place must add that place here.

// These are typical sizes in Go's heap, in bytes.
const (
	// objectBytes is an object with its handle, and its share of the world's lists and of the net driver's state.
	objectBytes   = 640
	idleBytes     = 576 // an object that waits in a pool
	propertyBytes = 16
	fieldBytes    = 64
	callbackBytes = 192 // a timer or a listener
	// collectionBytes is an empty List, Map or Struct, and itemBytes each of its values and keys.
	collectionBytes = 96
	itemBytes       = 48
)

func (m *Machine) walkRoots(w *lua51.Walk) {
	for _, mod := range m.modules.loaded {
		mod.walk(w)
	}
	for _, mod := range m.modules.running {
		mod.walk(w)
	}
	for _, c := range m.classes {
		for name, value := range c.own {
			w.From(lua51.Holder{Kind: "the field", Name: name, Of: c.Name()})
			w.Reach(value)
		}
	}
	m.Engine.ObjectsWhere(func(o *engine.Object) bool {
		walkObject(w, o)
		return false
	})
	m.Engine.ReplaceCallbacks(func(owner *engine.Object, callback engine.Method) engine.Method {
		w.From(lua51.Holder{Kind: "the timers and listeners", Of: owner.Class().Name()})
		w.Add(callbackBytes)
		reachMethod(w, callback)
		return callback
	})
	for t := range m.tasks {
		w.From(lua51.Holder{Kind: "the tasks", Of: t.owner.Class().Name()})
		w.Add(3 * callbackBytes) // its record, and what ends it with its owner
		w.ReachTask(t.thread)
		reachMethod(w, t.until)
	}
	w.From(lua51.Holder{Kind: "the functions that the engine was given"})
	w.Reach(m.standardGlobals)
	for _, fn := range m.heldInPlay {
		w.Reach(fn)
	}
}

func reachMethod(w *lua51.Walk, method engine.Method) {
	if f, isLua := method.(Function); isLua {
		w.Reach(f.fn)
	}
}

func (mod *module) walk(w *lua51.Walk) {
	for key, cell := range mod.Cells {
		name, _, _ := strings.Cut(key, "#")
		w.From(lua51.Holder{Kind: "the local", Name: name, Of: mod.path})
		w.Reach(cell.Value())
	}
	w.From(lua51.Holder{Kind: "the result", Of: mod.path})
	w.Reach(mod.value)
	for _, fn := range mod.held {
		w.Reach(fn)
	}
}

func walkObject(w *lua51.Walk, o *engine.Object) {
	class, properties := o.Class().Name(), o.Layout().Properties
	w.From(lua51.Holder{Kind: "the instances", Of: class})
	w.Add(objectBytes + len(properties)*propertyBytes)
	if entry, isWidget := o.Self().(interface{ ListItem() (any, int) }); isWidget {
		item, _ := entry.ListItem()
		value, _ := item.(lua.LValue)
		w.Reach(value)
	}
	for index := range o.Written().All() { // the others still have their defaults
		switch p := properties[index]; p.Type.Kind {
		case schema.KindString, schema.KindList, schema.KindMap, schema.KindStruct:
			w.From(lua51.Holder{Kind: "the property", Name: p.Name, Of: class})
			walkValue(w, o.Read(p))
		}
	}
	if h, hasHandle := o.Script.(*object); hasHandle {
		for name, value := range h.fields {
			w.From(lua51.Holder{Kind: "the field", Name: name, Of: class})
			w.Add(fieldBytes)
			w.Reach(value)
		}
	}
}

func walkValue(w *lua51.Walk, v schema.Value) {
	if v.Kind() == schema.KindString {
		w.ReachString(v.Text())
	}
	c := v.Collection()
	if c == nil || !lua51.IsFirst(w, c) {
		return
	}
	w.Add(collectionBytes + c.Len()*itemBytes)
	for i := range c.Len() {
		walkValue(w, c.At(i))
		if c.Kind() == schema.KindMap {
			w.Add(itemBytes)
			walkValue(w, c.KeyAt(i))
		}
	}
}

// copyBytes returns what a copy of a value allocates. Its strings are shared.
func copyBytes(v schema.Value) int {
	c := v.Collection()
	if c == nil {
		return 0
	}
	bytes := collectionBytes + c.Len()*itemBytes
	for i := range c.Len() {
		bytes += copyBytes(c.At(i))
	}
	return bytes
}

// Measure counts an object that has ended, whose memory the handle keeps. walkObject counts the others.
func (h *object) Measure(w *lua51.Walk) {
	if !h.isValid() {
		w.Add(objectBytes)
	}
	for _, value := range h.fields {
		if !h.isValid() || value.Type() != lua.LTString && value.Type() != lua.LTNumber {
			w.Reach(value) // the world does not list an object that is just being made
		}
	}
}

func (c *collection) Measure(w *lua51.Walk) { walkValue(w, c.Value()) }

// The engine hands out the same userdata for these each time, so a weak table may use them as keys.

func (h *object) IsLasting() bool { return h.isValid() }
func (c *class) IsLasting() bool  { return !c.removed }

// IsLasting is part of lua51.Lasting.
func (e *Event) IsLasting() bool { return e.CheckSource() == nil }

func (c *collection) IsLasting() bool { return true }

// InstanceBytes returns about how much memory an object of a class takes with its components, in play and in a pool.
func InstanceBytes(of *engine.Class) (inPlay, idle int) {
	objects, properties := 1, len(of.Layout().Properties)
	for _, component := range of.Components() {
		objects++
		properties += len(component.Class.Layout().Properties)
	}
	return objects*objectBytes + properties*propertyBytes, objects*idleBytes + properties*propertyBytes
}

// codeSite is where a function is written.
type codeSite struct {
	file string
	line int
}

// HeldFunction is Function for one that Go code will keep where no walk can look, as an Action does.
// It counts as reachable for as long as the module that declared it. In play, the latest of each site does.
func (m *Machine) HeldFunction(fn *lua.LFunction) Function {
	if mod := m.modules.current(); mod != nil {
		mod.held = append(mod.held, fn)
	} else if !fn.IsG {
		m.heldInPlay[codeSite{fn.Proto.SourceName, fn.Proto.LineDefined}] = fn
	}
	return m.Function(fn)
}
