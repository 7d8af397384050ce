// Package lua51 is a correct and bounded Lua 5.1 on gopher-lua's values, tables and states.
//
// Go functions are ordinary lua.LGFunctions and may use the stack, L.Call and L.RaiseError. They must
// not use L.PCall, L.Resume, L.Yield, L.NewThread, L.Load or L.SetContext, which bypass what this package
// repairs: use VM.Call, tasks and Compile. They add keys to a script's table with RawSet.
// A VM belongs to one goroutine at a time.
package lua51

import (
	"math/rand/v2"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

// Options configures a VM. Every field is optional.
type Options struct {
	Limits Limits
	// Seed seeds math.random.
	Seed int64
	// Print receives what each call of print writes, without the line end.
	Print func(line string)
	// Now is the clock of os.time and os.date, which use its time zone. The default is time.Now.
	Now func() time.Time
	// Clock is os.clock. The default counts the seconds of Now since New.
	Clock func() float64
	// Require finds and runs a module, or raises an error. It is asked on every call of require, even for
	// a loaded module, so that it can track dependencies; package.loaded is its to read and write, which
	// VM.RequireOnce does in the standard way. Built-in libraries and package.preload never reach it.
	Require func(L *lua.LState, name string) lua.LValue
}

// VM is one Lua state with the sandbox's library.
type VM struct {
	fuel int64 // instructions until the next check; first, since every instruction touches it
	// interruptBelow is the fuel below which the loop calls interrupt: 0, unless something watches each instruction.
	interruptBelow int64
	numbers        peek.Boxer
	allocated      int64 // see memory
	issued         int64
	jitter         uint32
	metered        bool
	// limitsLowered is set inside WithShareOfLimits.
	limitsLowered bool
	stopwatch     stopwatch
	budget        budget
	limits        Limits
	clock         clock
	memory        memory
	identities    identities
	timeStops     timeStops
	frameLoad     frameLoad

	shortcuts  Shortcuts
	lineHook   LineHook
	inLineHook bool
	debugger   Debugger
	// expectedErrors counts the calls of Try that are in progress.
	expectedErrors int
	recorder       WriteRecorder
	making         int // one more than the register in which the last instruction made a table or a function

	// Host is the embedder's, for finding its own state from a Go function.
	Host any

	main       *thread
	running    *thread
	nesting    int  // protected calls and resumes on Go's stack
	yielding   bool // the running thread is on its way back to its resumer
	describing bool // an error value's __tostring is running
	idle       []*thread

	options        Options
	random         *rand.PCG
	loaded         *lua.LTable
	collectionMeta *lua.LTable
	stringMeta     *lua.LTable
	preload        *lua.LTable
	loading        []string
	pcall, xpcall  *lua.LFunction
	builtIns       builtIns
	// lastPosition is the place in some table's Order that next last gave.
	lastPosition int
}

// New returns a VM.
func New(options Options) *VM {
	vm := &VM{options: options, limits: options.Limits.or(DefaultLimits()), fuel: checkEvery, issued: checkEvery, shortcuts: noShortcuts{}}
	vm.clock = systemClock{}
	vm.main = vm.newThread(vm.limits.CallDepth)
	vm.running = vm.main
	vm.main.status = statusRunning
	vm.main.state.G.MainThread = vm.main.state
	vm.openLibraries()
	vm.findBuiltIns()
	return vm
}

// Of returns the VM that L is a thread of.
func Of(L *lua.LState) *VM { return threadOf(L).vm }

// State returns the main thread, for making values. Inside a Go function use the thread that it was given.
func (vm *VM) State() *lua.LState { return vm.main.state }

// Globals returns _G.
func (vm *VM) Globals() *lua.LTable { return vm.main.state.G.Global }

// Loaded returns package.loaded.
func (vm *VM) Loaded() *lua.LTable { return vm.loaded }

// Limits returns the limits in force, with defaults filled in.
func (vm *VM) Limits() Limits { return vm.limits }

// Close drops the VM's pooled threads. A VM holds no goroutine or file, so the rest goes with its last reference.
func (vm *VM) Close() { vm.idle = nil }
