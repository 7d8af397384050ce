package debugger

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/go-dap"

	"github.com/gamehost/gamehost/internal/debuggee"
)

var errRunning = errors.New("the game has gone on since; it must be stopped for that")

// handle is what a number of the protocol stands for: a frame, or a value with parts. It lasts as long as its halt.
type handle struct {
	halt  *halt
	frame debuggee.Frame
	value debuggee.Value
}

func (s *session) newHandle(h handle) int {
	s.lastHandle++
	s.handles[s.lastHandle] = h
	return s.lastHandle
}

func (s *session) referenceTo(h *halt, value debuggee.Value) int {
	if value.Children == nil {
		return 0
	}
	return s.newHandle(handle{halt: h, value: value})
}

func (s *session) frameAt(id int) (handle, error) {
	if h := s.handles[id]; h.frame.Evaluate != nil {
		return h, nil
	}
	return handle{}, errRunning
}

func (s *session) childrenAt(id int) (h *halt, children []debuggee.Value, err error) {
	parent := s.handles[id]
	if parent.value.Children == nil {
		return nil, nil, errRunning
	}
	parent.halt.do(func() { children = parent.value.Children() })
	return parent.halt, children, nil
}

func (s *session) halted(threadID int) (*thread, *halt, error) {
	t, err := s.debugger.thread(threadID)
	if err != nil {
		return nil, nil, err
	}
	h := t.halt.Load()
	if h == nil {
		return nil, nil, errRunning
	}
	return t, h, nil
}

func (s *session) threads() dap.ThreadsResponseBody {
	threads := []dap.Thread{}
	for _, t := range s.debugger.allThreads() {
		threads = append(threads, dap.Thread{Id: t.id, Name: t.name})
	}
	return dap.ThreadsResponseBody{Threads: threads}
}

func (s *session) stackTrace(args dap.StackTraceArguments) (any, error) {
	const mostAtOnce = 500
	_, h, err := s.halted(args.ThreadId)
	if err != nil {
		return nil, err
	}
	count := mostAtOnce
	if args.Levels > 0 {
		count = min(args.Levels, count)
	}
	frames := h.frames[min(max(args.StartFrame, 0), len(h.frames)):]
	shown := []dap.StackFrame{}
	for _, frame := range frames[:min(count, len(frames))] {
		shown = append(shown, dap.StackFrame{
			Id: s.newHandle(handle{halt: h, frame: frame}), Name: frame.Name,
			Source: s.describeSource(frame.Source), Line: frame.Line, Column: min(frame.Line, 1),
		})
	}
	return dap.StackTraceResponseBody{StackFrames: shown, TotalFrames: len(h.frames)}, nil
}

func (s *session) scopes(args dap.ScopesArguments) (any, error) {
	at, err := s.frameAt(args.FrameId)
	if err != nil {
		return nil, err
	}
	var groups []debuggee.Value
	at.halt.do(func() { groups = at.frame.Scopes() })
	var scopes []dap.Scope
	for _, group := range groups {
		scopes = append(scopes, dap.Scope{Name: group.Name, VariablesReference: s.referenceTo(at.halt, group)})
	}
	return dap.ScopesResponseBody{Scopes: scopes}, nil
}

func (s *session) variables(args dap.VariablesArguments) (any, error) {
	h, children, err := s.childrenAt(args.VariablesReference)
	variables := []dap.Variable{}
	for _, child := range children {
		variable := dap.Variable{Name: child.Name, Value: child.Text, Type: child.Type, VariablesReference: s.referenceTo(h, child)}
		if child.Set == nil {
			variable.PresentationHint = &dap.VariablePresentationHint{Attributes: []string{"readOnly"}}
		}
		variables = append(variables, variable)
	}
	return dap.VariablesResponseBody{Variables: variables}, err
}

func (s *session) setVariable(args dap.SetVariableArguments) (any, error) {
	h, children, err := s.childrenAt(args.VariablesReference)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(children, func(child debuggee.Value) bool { return child.Name == args.Name && child.Set != nil })
	if at < 0 {
		return nil, fmt.Errorf("%.80s cannot be assigned", args.Name)
	}
	var value debuggee.Value
	h.do(func() { value, err = children[at].Set(args.Value) })
	return dap.SetVariableResponseBody{Value: value.Text, Type: value.Type, VariablesReference: s.referenceTo(h, value)}, err
}

func (s *session) evaluate(args dap.EvaluateArguments) (any, error) {
	if args.FrameId == 0 {
		return s.evaluateAnywhere(args.Expression)
	}
	at, err := s.frameAt(args.FrameId)
	if err != nil {
		return nil, err
	}
	return s.evaluateAt(at.halt, at.frame, args.Expression)
}

func (s *session) evaluateAt(h *halt, frame debuggee.Frame, code string) (_ any, err error) {
	var value debuggee.Value
	h.do(func() { value, err = frame.Evaluate(code) })
	return dap.EvaluateResponseBody{Result: value.Text, Type: value.Type, VariablesReference: s.referenceTo(h, value)}, err
}

// evaluateAnywhere uses a machine that is stopped, or else the oldest, between two of its frames.
func (s *session) evaluateAnywhere(code string) (any, error) {
	threads := s.debugger.allThreads()
	for _, t := range threads {
		if h := t.halt.Load(); h != nil {
			return s.evaluateAt(h, h.frames[0], code)
		}
	}
	if len(threads) == 0 || s.isWithoutDebugging {
		return nil, errors.New("no game is being debugged")
	}
	var value debuggee.Value
	var failure error
	err := threads[0].betweenFrames(func(stop debuggee.Stop) { value, failure = stop.Frames()[0].Evaluate(code) })
	return dap.EvaluateResponseBody{Result: value.Text, Type: value.Type}, errors.Join(err, failure)
}

func (s *session) errorInfo(args dap.ExceptionInfoArguments) (any, error) {
	_, h, err := s.halted(args.ThreadId)
	if err != nil {
		return nil, err
	}
	return dap.ExceptionInfoResponseBody{ExceptionId: "script error", Description: h.failure, BreakMode: "always"}, nil
}

func (s *session) pause(args dap.PauseArguments) error {
	t, err := s.debugger.thread(args.ThreadId)
	if err == nil && t.halt.Load() == nil {
		s.afterResponse = func() { t.wantsPause.Store(true) }
	}
	return err
}

// step lets one machine go on. The others that are stopped stay so.
func (s *session) step(threadID int, step debuggee.Step) error {
	t, h, err := s.halted(threadID)
	if err != nil {
		return err
	}
	h.do(func() { h.stop.SetStep(step) })
	isBetweenFrames := h.frames[0].Source.Name == ""
	t.wantsPause.Store(isBetweenFrames)
	s.afterResponse = func() { s.resume(t, h) }
	return nil
}

// continueAll lets go of the machines that are stopped now. One that stops meanwhile has yet to be seen by the user.
func (s *session) continueAll() dap.ContinueResponseBody {
	stopped := map[*thread]*halt{}
	for _, t := range s.debugger.allThreads() {
		if h := t.halt.Load(); h != nil {
			stopped[t] = h
		}
	}
	s.afterResponse = func() {
		for t, h := range stopped {
			s.sendEvent("continued", dap.ContinuedEventBody{ThreadId: t.id})
			s.resume(t, h)
		}
	}
	return dap.ContinueResponseBody{}
}

func (s *session) resume(t *thread, h *halt) {
	maps.DeleteFunc(s.handles, func(_ int, other handle) bool { return other.halt == h })
	t.resume()
}
