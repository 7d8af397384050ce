package debugger

import (
	"errors"
	"fmt"
	"slices"

	"github.com/google/go-dap"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/scripting"
)

const (
	errorsFilter = "errors"
	caughtFilter = "caught"
)

var errorFilters = []dap.ExceptionBreakpointsFilter{
	{Filter: errorsFilter, Label: "Script errors", Description: "Errors that end a callback, a task or a test", Default: true},
	{Filter: caughtFilter, Label: "Errors that pcall catches"},
}

// publish gives the machines a copy of the session's plan.
func (s *session) publish() {
	if s.isAttached && !s.isWithoutDebugging {
		published := s.plan
		published.session, published.files = s, slices.Clone(s.plan.files)
		s.debugger.plan.Store(&published)
	}
}

func (s *session) setErrorFilters(args dap.SetExceptionBreakpointsArguments) {
	s.plan.stopsAtErrors = slices.Contains(args.Filters, errorsFilter)
	s.plan.stopsAtCaughtErrors = slices.Contains(args.Filters, caughtFilter)
	s.publish()
}

func (s *session) setBreakpoints(args dap.SetBreakpointsArguments) dap.SetBreakpointsResponseBody {
	source, sourceErr := s.findSource(args.Source)
	file := fileBreakpoints{source: source, reference: args.Source.SourceReference}
	answers := []dap.Breakpoint{}
	for _, asked := range args.Breakpoints {
		s.lastBreakpoint++
		b := breakpoint{id: s.lastBreakpoint, line: asked.Line, condition: asked.Condition, logMessage: asked.LogMessage}
		err := sourceErr
		if err == nil {
			err = b.check(source)
		}
		answer := dap.Breakpoint{Id: b.id, Line: b.line, Verified: err == nil}
		if err != nil {
			answer.Message = err.Error()
		}
		// The code that runs is older than a file that does not compile, and can still be stopped.
		if err == nil || sourceErr == nil && !compiles(source) {
			file.breakpoints = append(file.breakpoints, b)
		}
		answers = append(answers, answer)
	}
	s.plan.files = slices.DeleteFunc(s.plan.files, func(f fileBreakpoints) bool {
		return f.source.Name == source.Name && f.reference == file.reference
	})
	if len(file.breakpoints) > 0 {
		s.plan.files = append(s.plan.files, file)
	}
	s.publish()
	return dap.SetBreakpointsResponseBody{Breakpoints: answers}
}

// check moves the breakpoint to a line that has code.
func (b *breakpoint) check(source debuggee.Source) error {
	line, err := scripting.BreakLine(source, b.line)
	if err != nil {
		return err
	}
	b.line = line
	if err := scripting.CheckExpression(b.condition); err != nil {
		return fmt.Errorf("the condition is not Lua: %w", err)
	}
	return nil
}

func compiles(source debuggee.Source) bool {
	_, err := scripting.BreakLine(source, 1)
	_, isBroken := errors.AsType[*scripting.Error](err)
	return !isBroken
}

// followEdits runs after a reload. It tells the client where the edits have moved its breakpoints.
func (s *session) followEdits() {
	s.serving.Lock()
	defer s.serving.Unlock()
	for i, f := range s.plan.files {
		latest, err := s.latestSource(f.source.Name)
		if err != nil || f.reference != 0 || latest.Text == f.source.Text || !compiles(latest) {
			continue
		}
		s.plan.files[i] = fileBreakpoints{source: latest, breakpoints: f.in(latest.Text)}
		for _, b := range s.plan.files[i].breakpoints {
			s.sendEvent("breakpoint", dap.BreakpointEventBody{Reason: "changed", Breakpoint: dap.Breakpoint{Id: b.id, Line: b.line, Verified: true}})
		}
	}
	s.sendEvent("reloaded", nil) // for the dashboard, which does not see saves as an editor does
	s.publish()
}
