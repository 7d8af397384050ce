//go:build !js

package peer

import (
	"errors"
	"time"

	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/scripting"
)

// Reload runs another generation of code, here and then on the clients, or changes nothing. If the server
// can take the code it calls approve, which may be nil, and whose error undoes the reload.
// It logs the report of a success, and leaves that of a failure to the caller.
func (s *Server) Reload(program *scripting.Program, approve func() error) scripting.Report {
	in := &reload{program: program, approve: approve, report: scripting.Report{Err: ErrStopped}}
	if s.tape.IsRecording() {
		in.Code = s.settings.Recording.WriteCode(program.Files())
	}
	if s.Apply(in) && s.failure != nil {
		in.report.Err = s.failure
	}
	return in.report
}

// reload is recorded even if it is undone, since its top levels may print and draw random numbers.
type reload struct {
	// Code is an index into the frame's code.
	Code int

	program *scripting.Program
	approve func() error
	report  scripting.Report
}

// approval is the last word on a reload that the server itself can take.
type approval struct {
	Code       int
	IsApproved bool
}

const approvalPlace = "approval"

var errWasRefused = errors.New("the recorded match did not take this reload")

func (*reload) Kind() string { return "reload" }

func (in *reload) Apply(s *Server) {
	if s.tape.IsPlaying() {
		if in.Code < 0 || in.Code >= len(s.replay.code) {
			s.tape.Fail(errors.New("a reload lacks its code"))
			return
		}
		in.program = scripting.Compile(s.replay.code[in.Code], s.config.Limits)
	}
	started := time.Now()
	in.report = s.reload(in.program, func() error { return in.askApproval(s) })
	if in.report.Err != nil {
		return
	}
	if s.driver != nil {
		s.driver.SetScripts(in.program.Files())
	}
	s.config.Log.With("category", "reload").Info(in.report.String(), "took", time.Since(started).Round(10*time.Microsecond))
}

func (in *reload) askApproval(s *Server) (refusal error) {
	if s.tape.IsPlaying() {
		refusal = errWasRefused
	}
	answer := tape.Ask(s.tape, approvalPlace, func() approval {
		if in.approve != nil {
			refusal = in.approve()
		}
		return approval{in.Code, refusal == nil}
	})
	if answer.IsApproved {
		return nil
	}
	return refusal
}

// AdoptedCode returns the code that a recorded frame moved on to, or nil.
func AdoptedCode(frame recording.Frame) (adopted *gamefiles.Files) {
	for _, entry := range frame.Entries {
		var a approval
		if entry.Place == approvalPlace && entry.Value.Decode(&a) == nil && a.IsApproved && a.Code >= 0 && a.Code < len(frame.Code) {
			adopted = frame.Code[a.Code]
		}
	}
	return adopted
}
