package debugger

import (
	"errors"
	"fmt"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/google/go-dap"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/scripting"
)

// thread is one machine. It implements peer.Follower and debuggee.Debugger.
type thread struct {
	debugger *Debugger
	id       int
	name     string
	hold     func(jobs <-chan func())

	wantsPause atomic.Bool
	// halt is nil while the machine runs.
	halt       atomic.Pointer[halt]
	interrupts chan interrupt
	// files are those that the machine runs.
	files atomic.Pointer[gamefiles.Files]

	// The rest belongs to the machine's goroutine.
	program *scripting.Program
	tracer  debuggee.Tracer
	// tracedFor is the session for which the tracer was made.
	tracedFor *session
	// pauseIsDue is set when a whole frame has been given the chance to reach a line at which to pause.
	pauseIsDue bool
	lines      lineCache
	// failedAt has the places where an error has stopped the machine since the last reload.
	failedAt map[string]bool
}

// halt is one stop of a thread.
type halt struct {
	stop   debuggee.Stop
	frames []debuggee.Frame
	// failure is the message of the error that caused it, if one did.
	failure string
	// jobs run on the machine's goroutine. Closing the channel lets the machine go on.
	jobs chan func()
}

// interrupt is a job for a machine that is not stopped.
type interrupt struct {
	job  func(debuggee.Stop)
	done chan struct{}
}

// do runs a job, and waits for it. It needs the session's serving lock.
func (h *halt) do(job func()) {
	done := make(chan struct{})
	h.jobs <- func() {
		defer close(done)
		job()
	}
	<-done
}

// resume needs the session's serving lock.
func (t *thread) resume() {
	if h := t.halt.Swap(nil); h != nil {
		close(h.jobs)
	}
}

// betweenFrames runs a job when the machine's frame has ended, and waits for it.
func (t *thread) betweenFrames(job func(debuggee.Stop)) error {
	const patience = 3 * time.Second
	in := interrupt{job, make(chan struct{})}
	select {
	case t.interrupts <- in:
		<-in.done
		return nil
	case <-time.After(patience):
		return errors.New("the game is busy; pause it first")
	}
}

func (t *thread) Close() { t.debugger.forget(t) }

func (t *thread) BetweenFrames(scripts *scripting.Runtime) {
	var attached *session
	if plan := t.debugger.plan.Load(); plan != nil {
		attached = plan.session
	}
	if program := scripts.Program(); program != t.program {
		t.noticeCode(program, attached)
	}
	if attached != t.tracedFor {
		t.traceFor(attached, scripts)
	}
	if attached == nil {
		return
	}
	t.tracer.EndFrame()
	select {
	case in := <-t.interrupts:
		defer close(in.done)
		t.tracer.Interrupt(in.job)
		return
	default:
	}
	if t.pauseIsDue && t.wantsPause.Load() {
		t.tracer.Interrupt(func(stop debuggee.Stop) { t.stopAt(stop, dap.StoppedEventBody{Reason: "pause"}) })
	}
	t.pauseIsDue = t.wantsPause.Load()
}

func (t *thread) noticeCode(program *scripting.Program, attached *session) {
	isReload := t.program != nil
	t.program, t.failedAt, t.lines = program, map[string]bool{}, lineCache{}
	t.files.Store(program.Files())
	if isReload && attached != nil {
		go attached.followEdits()
	}
}

func (t *thread) traceFor(attached *session, scripts *scripting.Runtime) {
	if t.tracer != nil {
		t.tracer.Remove()
	}
	t.tracer, t.tracedFor = nil, attached
	t.failedAt, t.lines = map[string]bool{}, lineCache{}
	if attached != nil {
		t.tracer = scripting.Trace(scripts, t)
	}
}

// currentPlan returns nil once the session that the tracer was made for has gone.
func (t *thread) currentPlan() *plan {
	if plan := t.debugger.plan.Load(); plan != nil && plan.session == t.tracedFor {
		return plan
	}
	return nil
}

func (t *thread) WantsLine(source debuggee.Source, line int) bool {
	plan := t.currentPlan()
	return plan != nil && (t.wantsPause.Load() || len(t.lines.find(plan, source, line)) > 0)
}

func (t *thread) AtLine(stop debuggee.Stop, source debuggee.Source, line int, endsStep bool) {
	plan := t.currentPlan()
	if plan == nil {
		stop.SetStep(debuggee.Continue)
		return
	}
	var hit []int
	for _, b := range t.lines.find(plan, source, line) {
		if t.breaksAt(b, stop, plan.session) {
			hit = append(hit, b.id)
		}
	}
	switch {
	case len(hit) > 0:
		t.stopAt(stop, dap.StoppedEventBody{Reason: "breakpoint", HitBreakpointIds: hit})
	case endsStep:
		t.stopAt(stop, dap.StoppedEventBody{Reason: "step"})
	case t.wantsPause.Load():
		t.stopAt(stop, dap.StoppedEventBody{Reason: "pause"})
	}
}

// breaksAt tests a breakpoint's condition, and writes a log point's message.
func (t *thread) breaksAt(b breakpoint, stop debuggee.Stop, s *session) bool {
	if b.condition == "" && b.logMessage == "" {
		return true
	}
	frame := stop.Frames()[0]
	if b.condition != "" {
		result, err := frame.Evaluate(b.condition)
		if err != nil {
			s.sendOutput("console", fmt.Sprintf("%s: the breakpoint's condition failed: %v\n", placeOf(frame), err))
			return true
		}
		if !result.IsTrue {
			return false
		}
	}
	if b.logMessage != "" {
		s.sendOutput("console", fmt.Sprintf("[%s] %s: %s\n", t.name, placeOf(frame), fillIn(b.logMessage, frame)))
	}
	return b.logMessage == ""
}

func placeOf(frame debuggee.Frame) string { return fmt.Sprintf("%s:%d", frame.Source.Name, frame.Line) }

var braces = regexp.MustCompile(`\{[^{}]+\}`)

// fillIn replaces each {expression} of a log point's message with its value.
func fillIn(message string, frame debuggee.Frame) string {
	return braces.ReplaceAllStringFunc(message, func(part string) string {
		value, err := frame.Evaluate(part[1 : len(part)-1])
		if err != nil {
			return "<" + err.Error() + ">"
		}
		return value.Printed
	})
}

func (t *thread) WantsError(isCaught bool) bool {
	plan := t.currentPlan()
	return plan != nil && (isCaught && plan.stopsAtCaughtErrors || !isCaught && plan.stopsAtErrors)
}

// AtError stops once for each place, as the log reports it once. An error in a Tick would otherwise never let go.
func (t *thread) AtError(stop debuggee.Stop, message string, _ bool) {
	place := placeOf(stop.Frames()[0])
	if !t.failedAt[place] {
		t.failedAt[place] = true
		t.stopAt(stop, dap.StoppedEventBody{Reason: "exception", Description: "Paused on an error", Text: message})
	}
}

// stopAt returns when the machine is to go on.
func (t *thread) stopAt(stop debuggee.Stop, why dap.StoppedEventBody) {
	stop.SetStep(debuggee.Continue)
	h := &halt{stop: stop, frames: stop.Frames(), failure: why.Text, jobs: make(chan func())}
	why.ThreadId = t.id

	d := t.debugger
	d.mutex.Lock()
	isAttached := d.attached == t.tracedFor
	if isAttached {
		t.wantsPause.Store(false)
		t.halt.Store(h)
		d.attached.sendEvent("stopped", why)
	}
	d.mutex.Unlock()

	if isAttached {
		t.hold(h.jobs)
	}
}
