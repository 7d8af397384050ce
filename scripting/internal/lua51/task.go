package lua51

import (
	lua "github.com/yuin/gopher-lua"
)

const maxIdleThreads = 8

// Task is a function that the host runs in steps: Go functions such as Wait pause it with Suspend.
// Scripts cannot resume it or yield from it. It holds no goroutine.
type Task struct {
	// Data is the host's, for finding its own record of the task.
	Data any

	vm        *VM
	fn        lua.LValue // nil once started or cancelled
	thread    *thread    // nil before the start and after the end
	cancelled bool
}

// NewTask returns a task that calls fn on its first Resume.
func (vm *VM) NewTask(fn lua.LValue) *Task { return &Task{vm: vm, fn: fn} }

// Finished reports whether the task has returned, failed or been cancelled.
func (task *Task) Finished() bool { return task.cancelled || task.fn == nil && task.thread == nil }

// Resume runs the task until it suspends or ends. The arguments go to its function the first time, and
// are the results of the suspended Go function afterwards. Budgets and errors are as for VM.Call.
// Resuming a finished task does nothing.
func (task *Task) Resume(args ...lua.LValue) (finished bool, err error) {
	vm := task.vm
	switch {
	case task.Finished():
		return true, nil
	case task.thread == nil:
		task.start()
	case task.thread.status != statusSuspended:
		return false, &Error{Message: "cannot resume a task that is running"}
	}
	t, startWork := task.thread, vm.work()
	if vm.beginCall() {
		defer vm.endCall()
	}
	if failure := t.resume(args); failure != nil {
		err = t.report(failure, startWork)
	}
	if t.status == statusDead || task.cancelled {
		task.release()
		return true, err
	}
	return false, nil
}

// Cancel ends the task and frees its thread. A task that is running goes on until it would next suspend.
func (task *Task) Cancel() {
	task.cancelled, task.fn = true, nil
	if task.thread != nil && task.thread.status == statusSuspended {
		task.release()
	}
}

// Functions returns the Lua functions that a suspended task is inside, innermost first.
func (task *Task) Functions() []*lua.LFunction {
	if task.thread == nil {
		return nil
	}
	var functions []*lua.LFunction
	for frame := task.thread.Frame(); frame != nil; frame = frame.Caller {
		if !frame.Fn.IsG {
			functions = append(functions, frame.Fn)
		}
	}
	return functions
}

func (task *Task) start() {
	vm := task.vm
	if last := len(vm.idle) - 1; last >= 0 {
		task.thread, vm.idle = vm.idle[last], vm.idle[:last]
	} else {
		task.thread = vm.newCoroutine()
	}
	task.thread.task, task.thread.state.Env = task, vm.Globals()
	task.thread.state.Push(task.fn)
	task.fn = nil
}

func (task *Task) release() {
	const maxIdleRegisters = 1024
	t, vm := task.thread, task.vm
	t.Unwind(nil, 0)
	t.releaseFinishedCalls()
	task.thread, t.task, t.status = nil, nil, statusSuspended
	if len(vm.idle) < maxIdleThreads && cap(t.Registers()) <= maxIdleRegisters {
		vm.idle = append(vm.idle, t)
	}
}

// CanSuspend reports whether the running Go function could pause a task.
func (vm *VM) CanSuspend(L *lua.LState) bool {
	t := threadOf(L)
	return t != vm.main && t.task != nil && t.yieldBarrier() == ""
}

// CheckTask returns the task that the running Go function could suspend, or raises an error that says
// why there is none. name is that function's, such as "Wait".
func (vm *VM) CheckTask(L *lua.LState, name string) *Task {
	t := threadOf(L)
	switch {
	case t == vm.main:
		Raise(L, "%s can only be called inside a task; start one with StartTask", name)
	case t.task == nil:
		Raise(L, "%s cannot be called inside a coroutine; call it from the task itself, or start another with StartTask", name)
	}
	if barrier := t.yieldBarrier(); barrier != "" {
		Raise(L, "%s cannot pause a task from inside %s", name, barrier)
	}
	return t.task
}

// Suspend pauses the task that called the running Go function, after the checks of CheckTask. park, if
// not nil, is given the task first, to arrange its Resume. Write `return vm.Suspend(...)`: like raising
// an error, it leaves by a panic, which the Go function must not recover.
func (vm *VM) Suspend(L *lua.LState, name string, park func(*Task)) int {
	task := vm.CheckTask(L, name)
	if park != nil && !task.cancelled {
		park(task)
	}
	L.SetTop(0)
	task.thread.yield()
	panic(task)
}
