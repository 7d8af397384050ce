// Package spec runs *_spec.lua files, which are written in busted's words.
package spec

import (
	"errors"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// Status says how a test ended.
type Status string

// The ways in which a test ends.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Pending Status = "pending"
)

// Result is the outcome of one test. A file that does not load gives one failed Result.
type Result struct {
	File string
	Line int // where the test begins
	// Name is the names of its describe blocks and its own, joined by spaces.
	Name   string
	Status Status
	// Message is why it failed, beginning with file:line where that is known, or why it is pending.
	Message string
	// Traceback is set when the failure lies deeper than the test's own function.
	Traceback string
	Duration  time.Duration
}

// Options configures Run.
type Options struct {
	// VM is the fresh Lua state that the file runs in. It is required.
	VM *lua51.VM
	// Filter keeps the tests whose Name holds this text, in any letter case.
	Filter string
	// Setup runs before the file does, to install more globals.
	Setup func(*Runner)
	// OnResult is told of each test as it ends.
	OnResult func(Result)
	// Now is the clock of Result.Duration.
	Now func() time.Time
}

// Runner runs one file's tests, in one VM.
type Runner struct {
	options  Options
	file     string
	vm       *lua51.VM
	block    *block // the describe being read; nil once tests run
	tests    []test
	cleanups []func() error
	skipped  *string // the reason, once the running test has called pending
	spies    map[*lua.LTable]*spy
}

type block struct {
	parent        *block
	name          string // with those of its parents
	before, after []lua.LValue
}

type test struct {
	block *block
	name  string
	line  int
	body  lua.LValue // nil if pending
}

// Run runs the tests of one file, in the order in which they are written.
func Run(path string, source []byte, options Options) []Result {
	r := &Runner{options: options, file: path, vm: options.VM, block: &block{}, spies: map[*lua.LTable]*spy{}}
	if r.options.Now == nil {
		r.options.Now = func() time.Time { return time.Time{} }
	}
	var results []Result
	record := func(result Result) {
		results = append(results, result)
		if options.OnResult != nil {
			options.OnResult(result)
		}
	}
	loadErr := r.load(source)
	fileCleanups := r.cleanups
	r.block, r.cleanups = nil, nil
	for _, t := range r.tests {
		if loadErr == nil && strings.Contains(strings.ToLower(t.name), strings.ToLower(options.Filter)) {
			record(r.runTest(t))
		}
	}
	r.cleanups = fileCleanups
	whole := Result{File: path, Name: "(outside any test)"}
	whole.fail(loadErr)
	if r.cleanUp(&whole); whole.Status == Failed {
		record(whole)
	}
	return results
}

// VM returns the Lua state that the file runs in.
func (r *Runner) VM() *lua51.VM { return r.vm }

// InTest reports whether a test or one of its hooks is running, and not the file's top level.
func (r *Runner) InTest() bool { return r.block == nil }

// Cleanup has f run when the running test ends, after its after_each hooks, last added first.
// An error fails the test. Outside a test, f runs when the file ends.
func (r *Runner) Cleanup(f func() error) { r.cleanups = append(r.cleanups, f) }

func (r *Runner) load(source []byte) error {
	L := r.vm.State()
	L.Register("describe", r.describe)
	L.Register("it", r.it)
	L.Register("pending", r.pending)
	L.Register("before_each", r.hook("before_each", func() *[]lua.LValue { return &r.block.before }))
	L.Register("after_each", r.hook("after_each", func() *[]lua.LValue { return &r.block.after }))
	L.SetGlobal("assert", r.newAssert(L))
	L.SetGlobal("spy", L.SetFuncs(L.CreateTable(0, 2), map[string]lua.LGFunction{"new": r.spyNew, "on": r.spyOn}))
	if r.options.Setup != nil {
		r.options.Setup(r)
	}
	chunk, err := lua51.CompileModule(r.file, source, r.vm.Limits())
	if err != nil {
		return err
	}
	return r.vm.Run(r.vm.Load(chunk))
}

func (r *Runner) checkOutsideTest(L *lua.LState, word string) {
	if r.InTest() {
		lua51.Raise(L, "%s cannot be used inside a test; move it out into a describe", word)
	}
}

func (r *Runner) fullName(L *lua.LState) string {
	return strings.TrimSpace(r.block.name + " " + L.CheckString(1))
}

func (r *Runner) describe(L *lua.LState) int {
	r.checkOutsideTest(L, "describe")
	outer, name, body := r.block, r.fullName(L), L.CheckFunction(2)
	r.block = &block{parent: outer, name: name}
	defer func() { r.block = outer }()
	L.Push(body)
	L.Call(0, 0)
	return 0
}

func (r *Runner) it(L *lua.LState) int {
	r.checkOutsideTest(L, "it")
	if L.GetTop() < 2 {
		return r.pending(L)
	}
	_, line := lua51.Where(L)
	r.tests = append(r.tests, test{r.block, r.fullName(L), line, L.CheckFunction(2)})
	r.vm.Keep(L.Get(2))
	return 0
}

func (r *Runner) pending(L *lua.LState) int {
	if r.InTest() {
		r.skipped = new(L.OptString(1, ""))
		lua51.Raise(L, pendingSignal)
	}
	_, line := lua51.Where(L)
	r.tests = append(r.tests, test{block: r.block, name: r.fullName(L), line: line})
	return 0
}

const pendingSignal = "the test is pending"

func (r *Runner) hook(word string, list func() *[]lua.LValue) lua.LGFunction {
	return func(L *lua.LState) int {
		r.checkOutsideTest(L, word)
		*list() = append(*list(), L.CheckFunction(1))
		r.vm.Keep(L.Get(1))
		return 0
	}
}

func (r *Runner) runTest(t test) Result {
	result := Result{File: r.file, Line: t.line, Name: t.name, Status: Pending}
	if t.body == nil {
		return result
	}
	started, steps := r.options.Now(), []lua.LValue{t.body}
	var after []lua.LValue
	for b := t.block; b != nil; b = b.parent {
		steps, after = slices.Concat(b.before, steps), append(after, b.after...)
	}
	result.Status = Passed
	for _, step := range steps {
		if r.runStep(step, &result); result.Status != Passed {
			break
		}
	}
	for _, step := range after {
		r.runStep(step, &result)
	}
	r.cleanUp(&result)
	result.Duration = r.options.Now().Sub(started)
	return result
}

func (r *Runner) runStep(step lua.LValue, result *Result) {
	r.skipped = nil
	err := r.vm.Run(step)
	if err == nil || r.skipped == nil || !strings.HasSuffix(err.Error(), pendingSignal) {
		result.fail(err)
	} else if result.Status == Passed {
		result.Status, result.Message = Pending, *r.skipped
	}
}

func (r *Runner) cleanUp(result *Result) {
	for len(r.cleanups) > 0 {
		last := r.cleanups[len(r.cleanups)-1]
		r.cleanups = r.cleanups[:len(r.cleanups)-1]
		result.fail(last())
	}
}

// fail adds err, if there is one, to the reasons why a test failed.
func (result *Result) fail(err error) {
	switch {
	case err == nil:
		return
	case result.Status == Failed:
		result.Message += "\n" + err.Error()
		return
	}
	result.Status, result.Message = Failed, err.Error()
	if script, ok := errors.AsType[*lua51.Error](err); ok {
		if script.File != result.File || strings.Count(script.Traceback, "\n")-strings.Count(script.Traceback, "[C]") > 1 {
			result.Traceback = script.Traceback
		}
	}
}
