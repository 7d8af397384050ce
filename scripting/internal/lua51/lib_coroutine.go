package lua51

import (
	lua "github.com/yuin/gopher-lua"
)

func coroutineFunctions() []libraryFunction {
	return []libraryFunction{
		{"create", func(L *lua.LState) int { return push(L, createCoroutine(L).state) }},
		{"resume", coroutineResume}, {"running", coroutineRunning},
		{"status", func(L *lua.LState) int { return pushString(L, string(checkCoroutine(L).status)) }},
		{"wrap", coroutineWrap}, {"yield", coroutineYield},
	}
}

func createCoroutine(L *lua.LState) *thread {
	body, ok := L.Get(1).(*lua.LFunction)
	if !ok || body.IsG {
		argError(L, 1, "Lua function expected")
	}
	t := Of(L).newCoroutine()
	t.state.Env = L.Env
	t.state.Push(body)
	return t
}

func checkCoroutine(L *lua.LState) *thread {
	state, ok := L.Get(1).(*lua.LState)
	if !ok {
		argError(L, 1, "coroutine expected")
	}
	return threadOf(state)
}

func (t *thread) isCoroutine() bool { return t != t.vm.main && t.task == nil }

// resumeFrom resumes t with the values on the stack of L, and replaces them with those that come back.
func (t *thread) resumeFrom(L *lua.LState, skip int) *thrown {
	const cost = 20
	t.vm.charge(cost)
	if t.status != statusSuspended {
		return &thrown{value: lua.LString("cannot resume " + t.status + " coroutine")}
	}
	resumer := threadOf(L)
	if failure := t.resume(resumer.stack()[skip:]); failure != nil {
		if t.vm.budget.exceeded != "" {
			failure.traceback = t.traceback(0)
			panic(failure) // a limit stops the resumer too
		}
		return failure
	}
	resumer.SetTop(resumer.Frame().LocalBase)
	values := t.stack()
	push(L, values...)
	t.SetTop(t.Top() - len(values))
	clear(values)
	return nil
}

func coroutineResume(L *lua.LState) int {
	if failure := checkCoroutine(L).resumeFrom(L, 1); failure != nil {
		return push(L, lua.LFalse, failure.value)
	}
	threadOf(L).insertFirst(lua.LTrue)
	return L.GetTop()
}

func coroutineWrap(L *lua.LState) int {
	t := createCoroutine(L)
	// The coroutine is an upvalue too, so that a walk finds it.
	return push(L, L.NewClosure(func(L *lua.LState) int {
		failure := t.resumeFrom(L, 0)
		if failure == nil {
			return L.GetTop()
		}
		if failure.traceback == "" && t.Frame() != nil {
			failure.traceback = t.traceback(0)
		}
		if text, ok := asString(failure.value); ok {
			t.vm.checkStringSize(len(text))
			caller, _ := threadOf(L).level(1)
			failure.value = lua.LString(position(caller) + text)
		}
		panic(failure)
	}, t.state))
}

// coroutineRunning hides tasks, so that no script can resume one behind the host's back.
func coroutineRunning(L *lua.LState) int {
	if threadOf(L).isCoroutine() {
		return push(L, L)
	}
	return push(L, lua.LNil)
}

func coroutineYield(L *lua.LState) int {
	t := threadOf(L)
	switch {
	case t.task != nil:
		fail(L, "attempt to yield from outside a coroutine; to pause a task, call Wait")
	case !t.isCoroutine():
		fail(L, "attempt to yield from outside a coroutine")
	}
	if barrier := t.yieldBarrier(); barrier != "" {
		fail(L, "attempt to yield across %s", barrier)
	}
	return t.yield()
}
