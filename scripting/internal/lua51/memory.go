package lua51

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"
)

// Go's collector frees a VM's garbage, at times that nobody can predict, from a heap that all rooms share. So a VM
// keeps its own accounts, which follow from its scripts and their inputs alone:
//
//   - allocated rises wherever a script makes something. It is a plain counter, and never falls.
//   - A collection walks all that the VM can reach, to add up its size and to clear weak tables. It frees nothing.
//
// A walk takes time in proportion to what is alive, so it is made only for a purpose: a game that uses weak tables,
// a script that asks for the count, or a call that has allocated as much as its limit.
type memory struct {
	// live is what the last collection found, when allocated stood at collectedAt. It is 0 before the first.
	live, collectedAt int64
	// stale is set when a script has asked for a collection that had no purpose yet.
	stale bool
	// usesWeakTables is set once code that mentions __mode has been loaded.
	usesWeakTables bool
	// fruitless counts the collections in a row that cleared nothing, up to mostFruitless.
	fruitless int
	// held counts the callers of WithoutClearing.
	held int
	// visited is how many things the last walk met, which sizes the next one's set.
	visited int
	kept    []lua.LValue
	roots   func(*Walk)
}

// These are typical sizes in Go's heap, in bytes. They are fixed, so that every system gives the same count.
const (
	valueBytes    = 16 // a slot of an array or a stack
	numberBytes   = 8
	stringBytes   = 16 // beside the text
	tableBytes    = 96
	smallMapBytes = 336 // for up to smallMap keys
	smallMap      = 8
	entryBytes    = 96 // of a larger map, with the key's place in the order of iteration
	functionBytes = 64
	upvalueBytes  = 48
	threadBytes   = 1024 // beside its stack
	// UserdataBytes is the size of a userdata with a small value, such as a Vector.
	UserdataBytes = 80
)

// newKeyBytes returns what a table that has so many keys allocates for one more.
func newKeyBytes(keys int) int64 {
	switch {
	case keys == 0:
		return smallMapBytes
	case keys < smallMap:
		return valueBytes
	}
	return entryBytes
}

// leastCollectionStep keeps a small game from being walked in every frame.
const leastCollectionStep = 1 << 20

// Many libraries have a weak table that never loses an entry. So each fruitless collection doubles the wait
// for the next, this many times at most.
const mostFruitless = 3

// SetRoots takes the function that leads a walk to what the embedder holds.
func (vm *VM) SetRoots(roots func(*Walk)) { vm.memory.roots = roots }

// Keep makes a value that only Go code holds count as reachable, for the life of the VM.
func (vm *VM) Keep(value lua.LValue) { vm.memory.kept = append(vm.memory.kept, value) }

// Allocate counts memory that a Go function has taken for a script.
func (vm *VM) Allocate(bytes int) { vm.allocated += int64(bytes) }

// Reserve is Allocate for memory that is about to be taken at once, and to stay alive.
// If that is more than a call may take, it stops the script and does not return.
func (vm *VM) Reserve(bytes int) {
	if limit := vm.limits.Memory; vm.metered && limit > 0 && int64(bytes) > limit {
		vm.budget.exceeded = fmt.Sprintf("not enough memory: this would take %d MB, over the limit of %s in one call", bytes>>20, formatBytes(limit))
		vm.enforce()
	}
	vm.Allocate(bytes)
	vm.setFuel(0) // so that the limit is looked at before the next
}

// Allocated returns the bytes that scripts have ever allocated.
func (vm *VM) Allocated() int64 { return vm.allocated }

// Measure returns the bytes that are alive. It changes nothing that a script can see, so it may be called at any time.
func (vm *VM) Measure() int64 { return vm.walk(false).bytes }

// WithoutClearing runs f, in which Go code holds values that no walk would find. Weak tables keep their entries meanwhile.
func (vm *VM) WithoutClearing(f func()) {
	vm.memory.held++
	defer func() { vm.memory.held-- }()
	f()
}

func (vm *VM) noteLoaded(chunk *Chunk) {
	vm.Allocate(functionBytes + codeBytes(chunk.proto))
	if chunk.mentionsMode {
		vm.memory.usesWeakTables = true
	}
}

func (vm *VM) collect() {
	w, m := vm.walk(false), &vm.memory
	m.fruitless = min(m.fruitless+1, mostFruitless)
	if m.held == 0 && w.clearWeakTables() {
		m.fruitless = 0
	}
	m.live, m.collectedAt, m.stale = w.bytes, vm.allocated, false
}

// isCollectionDue waits until some times as much has been allocated as was alive, so that the cost of
// walks grows no faster than that of allocations.
func (vm *VM) isCollectionDue(times int64) bool {
	return vm.allocated-vm.memory.collectedAt >= times*max(vm.memory.live, leastCollectionStep)
}

// collectIfDue runs at each look at the limits. The callback that happens to be running is not charged for the time.
func (vm *VM) collectIfDue() {
	if vm.memory.usesWeakTables && vm.isCollectionDue(1<<vm.memory.fruitless) {
		vm.Untimed(vm.collect)
	}
}

// collectForScript is a collection that a script asked for, and pays for.
func (vm *VM) collectForScript() {
	vm.collect()
	vm.charge(int(vm.memory.live / bytesPerInstruction))
}

// count is collectgarbage("count") in bytes: as in PUC Lua, what was alive at the last collection and all that came since.
func (vm *VM) count() int64 {
	m := &vm.memory
	if m.stale {
		vm.collectForScript()
	} else if m.live == 0 || vm.isCollectionDue(1) {
		vm.Untimed(vm.collect)
	}
	return m.live + vm.allocated - m.collectedAt
}

func baseCollectGarbage(L *lua.LState) int {
	switch vm, option := Of(L), optString(L, 1, "collect"); option {
	case "count":
		return pushNumber(L, float64(vm.count())/1024)
	case "collect":
		if vm.memory.usesWeakTables {
			vm.collectForScript()
		} else {
			vm.memory.stale = true
		}
	case "step":
		return push(L, lua.LTrue)
	case "setpause", "setstepmul":
		return pushNumber(L, 200)
	case "stop", "restart":
	default:
		argError(L, 1, "invalid option '"+option+"'")
	}
	return pushNumber(L, 0)
}

// callMemory is what one outermost call knows of its memory. Nobody measured at its start, so its first look,
// which comes when it has allocated a small part of its limit, gives the base from which growth is counted.
type callMemory struct {
	lookedAt int64 // by allocated
	room     int64 // what may be allocated from there before the next look; 0 until the first
	base     int64
}

// looksPerLimit bounds how often a call is measured, and so how far past its limit it can get.
const looksPerLimit = 8

// exceededMemory returns the message for a call that has grown too much, or "".
func (vm *VM) exceededMemory() string {
	c, limit := &vm.budget.memory, vm.limits.Memory
	if limit <= 0 || vm.allocated-c.lookedAt <= max(c.room, limit/looksPerLimit) {
		return ""
	}
	vm.collect()
	if c.room == 0 || vm.memory.live < c.base {
		c.base = vm.memory.live
	}
	c.lookedAt, c.room = vm.allocated, limit-(vm.memory.live-c.base)
	if c.room > 0 {
		return ""
	}
	return fmt.Sprintf("not enough memory: over the limit of %s in one call; does a table grow without end?", formatBytes(limit))
}

// forgive leaves out memory that was allocated on another budget.
func (c *callMemory) forgive(bytes int64) {
	c.lookedAt += bytes
	c.base += bytes
}
