package lua51

import (
	"errors"
	"fmt"
	"time"

	lua "github.com/yuin/gopher-lua"
)

const (
	// checkEvery is the mean number of instructions between two looks at the limits.
	checkEvery = 128
	// bytesPerInstruction is how much copying or scanning is charged as one instruction.
	bytesPerInstruction = 32
)

// budget is what one outermost call has used.
type budget struct {
	startWork int64
	meter     meter
	memory    callMemory
	exceeded  string // the message, once a limit has stopped the call
}

// work returns the number of instructions that the VM has ever run or been charged.
func (vm *VM) work() int64 { return vm.issued - vm.fuel }

// Charge counts work that a Go function does for a script, in instructions. It stops the script, and
// does not return, when that exceeds a limit.
func Charge(L *lua.LState, instructions int) { Of(L).charge(instructions) }

func (vm *VM) charge(instructions int) {
	if vm.fuel -= int64(instructions); vm.fuel < 0 {
		vm.check()
	}
}

func (vm *VM) chargeBytes(n int) { vm.charge(n / bytesPerInstruction) }

// CountEngineCall comes before a call of the embedder's, which may be slow and may make something. It brings
// the next look at the limits nearer without counting as work, so that a loop of slow calls is stopped in time.
func (vm *VM) CountEngineCall() {
	const callsPerLook = 8
	vm.issued -= checkEvery / callsPerLook
	vm.fuel -= checkEvery / callsPerLook
	vm.allocated += UserdataBytes
}

// check refuels the VM, or stops the running call.
func (vm *VM) check() {
	// The interval varies, or it could fall in step with a loop and always sample the same instruction.
	vm.jitter = vm.jitter*1664525 + 1013904223
	vm.setFuel(checkEvery/2 + int64(vm.jitter>>16)%checkEvery)
	vm.enforce()
}

func (vm *VM) enforce() {
	if !vm.metered {
		return
	}
	if vm.budget.exceeded == "" {
		vm.budget.exceeded = vm.exceededLimit()
	}
	if vm.budget.exceeded != "" {
		vm.setFuel(0)
		Raise(vm.running.state, "%s", vm.budget.exceeded)
	}
}

// runaway is an error that only a script that is out of control meets. Thrown, it stops the call as a limit does.
type runaway interface {
	error
	Runaway()
}

func (vm *VM) stopIfRunaway(err error) {
	if _, found := errors.AsType[runaway](err); found && vm.metered {
		vm.budget.exceeded = err.Error()
		vm.enforce()
	}
}

func (vm *VM) setFuel(fuel int64) { vm.issued, vm.fuel = vm.work()+fuel, fuel }

func (vm *VM) exceededLimit() string {
	b, limits := &vm.budget, &vm.limits
	if limits.Instructions > 0 && vm.work()-b.startWork > limits.Instructions {
		return fmt.Sprintf("script ran too long: over the limit of %d instructions in one call; is there an endless loop?",
			limits.Instructions)
	}
	if message := vm.exceededTime(); message != "" {
		return message
	}
	vm.collectIfDue()
	return vm.exceededMemory()
}

// beginCall opens a fresh budget unless one is open, and reports whether it did.
func (vm *VM) beginCall() bool {
	if vm.metered {
		return false
	}
	vm.metered, vm.budget = true, budget{startWork: vm.work(), memory: callMemory{lookedAt: vm.allocated}}
	if vm.stopwatch.on {
		vm.stopwatch.start()
	}
	return true
}

func (vm *VM) endCall() {
	if vm.stopwatch.on {
		vm.stopwatch.stop()
	}
	vm.budget.meter.stop(vm.clock)
	vm.metered, vm.budget.exceeded = false, ""
}

// WithOwnBudget runs f outside the budget of the running call: its time and memory are not counted, and
// each call that it makes into the VM gets a fresh budget.
func (vm *VM) WithOwnBudget(f func()) {
	vm.Untimed(func() {
		outer, metered, before, allocated := vm.budget, vm.metered, vm.work(), vm.allocated
		defer func() {
			outer.startWork += vm.work() - before
			outer.memory.forgive(vm.allocated - allocated)
			vm.budget, vm.metered = outer, metered
		}()
		vm.metered, vm.budget = false, budget{}
		f()
	})
}

// WithShareOfLimits lowers no limit below these, which leave room for an ordinary callback on a busy machine.
const (
	leastInstructions = 100_000
	leastTime         = 100 * time.Millisecond
)

// WithShareOfLimits runs f, and gives the call that it makes into the VM a budget of its own, with that part of
// the limits on instructions and time. What it uses counts against the running call too, if there is one.
func (vm *VM) WithShareOfLimits(share float64, f func()) {
	if vm.limitsLowered || vm.budget.exceeded != "" {
		f() // or each level of a recursion would get a new budget
		return
	}
	outer, metered, limits := vm.budget, vm.metered, vm.limits
	defer func() {
		vm.budget, vm.metered, vm.limits = outer, metered, limits
		vm.limitsLowered = false
		vm.setFuel(0) // so that the running call looks at its own limits at once
	}()
	vm.limits.Instructions = lowered(limits.Instructions, share, leastInstructions)
	vm.limits.Time = lowered(limits.Time, share, leastTime)
	vm.limitsLowered = true
	vm.metered = false
	f()
}

// lowered leaves a limit alone if it is Unlimited, or is below least already.
func lowered[T ~int64](limit T, share float64, least T) T {
	return min(limit, max(T(float64(limit)*share), least))
}

// checkStringSize charges for building a string, and refuses one over the limit.
func (vm *VM) checkStringSize(size int) {
	vm.limitString(size)
	vm.Allocate(stringBytes + size)
	vm.chargeBytes(size)
}

func (vm *VM) limitString(size int) {
	if size > vm.limits.StringBytes {
		Raise(vm.running.state, "string too long: over the limit of %s", formatBytes(int64(vm.limits.StringBytes)))
	}
}

func formatBytes(n int64) string {
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}
