package lua51

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// Walk goes through all that a VM can reach, and adds up its size. It meets things in the order of Go's maps, so
// neither the total nor the set of what it reaches may depend on that order.
type Walk struct {
	bytes   int64
	seen    map[unsafe.Pointer]struct{}
	strings map[stringIdentity]struct{}
	// pending is a queue, so that the way by which a thing is first reached is a shortest one.
	pending []lua.LValue
	weak    []weakTable
	// waiting has the values of tables with weak keys, by the key that has yet to be reached.
	waiting map[unsafe.Pointer][]lua.LValue
	// tree is nil unless the walk is to say where the memory is.
	tree *holderTree
}

// Measurable is implemented by the Value of a userdata that is large, or that holds Lua values.
type Measurable interface {
	Measure(w *Walk)
}

type stringIdentity struct {
	data   *byte
	length int
}

func (vm *VM) walk(withTree bool) *Walk {
	w := &Walk{
		seen: make(map[unsafe.Pointer]struct{}, vm.memory.visited), strings: map[stringIdentity]struct{}{},
		waiting: map[unsafe.Pointer][]lua.LValue{},
	}
	if withTree {
		w.tree = newHolderTree()
	}
	if vm.memory.roots != nil {
		vm.memory.roots(w)
	}
	w.From(Holder{Kind: "the globals"})
	w.Reach(vm.Globals())
	w.From(Holder{Kind: "the running function"})
	w.Reach(vm.main.state)
	w.Reach(vm.running.state)
	w.From(Holder{Kind: "the library"})
	for _, table := range [...]*lua.LTable{vm.loaded, vm.preload, vm.stringMeta} {
		w.Reach(table)
	}
	for _, value := range vm.memory.kept {
		w.Reach(value)
	}
	for len(w.pending) > 0 {
		value := w.pending[0]
		w.pending = w.pending[1:]
		w.tree.enterNext()
		w.scan(value)
	}
	vm.memory.visited = len(w.seen)
	return w
}

// Add counts bytes for the holder, or the userdata, that the walk is at.
func (w *Walk) Add(bytes int) {
	w.bytes += int64(bytes)
	w.tree.add(bytes)
}

// IsFirst reports whether this is the first time that the walk asks about a thing of Go's.
func IsFirst[T any](w *Walk, thing *T) bool { return w.isFirst(unsafe.Pointer(thing)) }

func (w *Walk) isFirst(address unsafe.Pointer) bool {
	before := len(w.seen)
	w.seen[address] = struct{}{}
	return len(w.seen) > before
}

// addressOf returns nil for a value that has no identity.
func addressOf(value lua.LValue) unsafe.Pointer {
	switch v := value.(type) {
	case *lua.LTable:
		return unsafe.Pointer(v)
	case *lua.LFunction:
		return unsafe.Pointer(v)
	case *lua.LUserData:
		return unsafe.Pointer(v)
	case *lua.LState:
		return unsafe.Pointer(v)
	}
	return nil
}

// Reach counts a value, which may be Go's nil, and all that it leads to.
func (w *Walk) Reach(value lua.LValue) {
	switch v := value.(type) {
	case lua.LNumber:
		w.Add(numberBytes)
	case lua.LString:
		w.ReachString(string(v))
	default:
		if address := addressOf(value); address != nil && w.isFirst(address) {
			w.pending = append(w.pending, value)
			w.tree.found(value)
		}
	}
}

// ReachString counts a long string once. A short one counts each time, which is cheaper than remembering it.
func (w *Walk) ReachString(text string) {
	const short = 32
	if len(text) > short {
		identity := stringIdentity{unsafe.StringData(text), len(text)}
		if _, seen := w.strings[identity]; seen {
			return
		}
		w.strings[identity] = struct{}{}
	}
	w.Add(stringBytes + len(text))
}

// ReachTask counts a task's stack, and what is on it.
func (w *Walk) ReachTask(task *Task) {
	w.Reach(task.fn)
	if task.thread != nil {
		w.Reach(task.thread.state)
	}
}

func (w *Walk) scan(value lua.LValue) {
	switch v := value.(type) {
	case *lua.LTable:
		w.scanTable(v)
	case *lua.LFunction:
		w.scanFunction(v)
	case *lua.LState:
		w.scanThread(threadOf(v))
	case *lua.LUserData:
		w.Add(UserdataBytes)
		if measurable, ok := v.Value.(Measurable); ok {
			measurable.Measure(w)
		} else if _, isProxy := v.Value.(proxy); isProxy {
			w.Reach(v.Metatable) // the metatables of other userdata are shared by all VMs
		}
	}
	if len(w.waiting) > 0 {
		for _, held := range w.waiting[addressOf(value)] {
			w.Reach(held)
		}
	}
}

func (w *Walk) scanTable(table *lua.LTable) {
	view := peek.TableOf(table)
	w.Add(tableBytes + cap(view.Array)*valueBytes + mapBytes(len(view.Strings)) + mapBytes(len(view.Others)))
	w.Reach(view.Metatable)
	if weak, isWeak := weakness(table); isWeak {
		w.scanWeakTable(weak)
		return
	}
	for _, value := range view.Array {
		w.Reach(value)
	}
	// The names of a record are the program's constants, so only the keys of a larger table count.
	countsNames := len(view.Strings) > smallMap
	for name, value := range view.Strings {
		if countsNames || len(name) > entryBytes {
			w.ReachString(name)
		}
		w.Reach(value)
	}
	for key, value := range view.Others {
		w.Reach(key)
		w.Reach(value)
	}
}

func mapBytes(keys int) int {
	switch {
	case keys == 0:
		return 0
	case keys <= smallMap:
		return smallMapBytes
	}
	return keys * entryBytes
}

func (w *Walk) scanFunction(fn *lua.LFunction) {
	w.Add(functionBytes + len(fn.Upvalues)*upvalueBytes)
	w.Reach(fn.Env)
	for _, upvalue := range fn.Upvalues {
		if upvalue != nil {
			w.Reach(upvalue.Value())
		}
	}
	if !fn.IsG && IsFirst(w, fn.Proto) {
		w.Add(codeBytes(fn.Proto))
	}
}

// codeBytes matters for what loadstring makes. The code of a game's files is small, and rooms share it.
func codeBytes(proto *lua.FunctionProto) int {
	const protoBytes, instructionBytes, constantBytes = 256, 12, 48
	return protoBytes + len(proto.Code)*instructionBytes + len(proto.Constants)*constantBytes
}

func (w *Walk) scanThread(t *thread) {
	w.Add(threadBytes + cap(t.Registers())*valueBytes)
	w.Reach(t.state.Env)
	for _, value := range t.Registers() {
		w.Reach(value)
	}
	for frame := t.Frame(); frame != nil; frame = frame.Caller {
		w.Reach(frame.Fn)
	}
}
