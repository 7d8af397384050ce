package debugger

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/google/go-dap"

	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/internal/termtext"
)

// session is the conversation with one client.
type session struct {
	*outbox
	debugger *Debugger
	// program is set if the session launched the game, which then ends with it.
	program *program
	// clientName is final before the session attaches.
	clientName string

	// serving is held while a request is answered, and guards the rest.
	serving sync.Mutex
	// root is the game's folder as the client spells it.
	root                           string
	isAttached, isWithoutDebugging bool
	plan                           plan
	lastBreakpoint                 int
	sources                        []debuggee.Source
	handles                        map[int]handle
	lastHandle                     int
	// afterResponse is what the request being answered does next. A client must hear of a step before its end.
	afterResponse func()
}

func newSession(d *Debugger, out *outbox) *session {
	return &session{outbox: out, debugger: d, root: d.root, clientName: "another debugger", handles: map[int]handle{}}
}

// Serve talks to a client that has come to a running game, until it disconnects. The game then goes on.
func (d *Debugger) Serve(conn Conn) {
	s := newSession(d, newOutbox(conn))
	defer s.outbox.close()
	defer s.release()
	s.serve(conn)
}

// serve returns after a request to disconnect, or when the client has gone.
func (s *session) serve(conn Conn) {
	for {
		raw, err := conn.Read()
		if err != nil || !s.answer(raw) {
			return
		}
	}
}

// answer reports whether the session goes on.
func (s *session) answer(raw []byte) bool {
	s.serving.Lock()
	defer s.serving.Unlock()
	var request dap.Request
	if err := json.Unmarshal(raw, &request); err != nil {
		s.sendOutput("important", "gamehost got a message that is not of the Debug Adapter Protocol: "+err.Error()+"\n")
		return false
	}
	var body any
	message, err := dap.DecodeProtocolMessage(raw)
	if err == nil {
		body, err = s.handle(message)
	}
	s.respond(&request, body, err)
	if s.afterResponse != nil {
		s.afterResponse()
		s.afterResponse = nil
	}
	return request.Command != "disconnect"
}

// handle takes the requests that need no hold on the game.
func (s *session) handle(message dap.Message) (body any, err error) {
	switch r := message.(type) {
	case *dap.InitializeRequest:
		return s.initialize(r.Arguments), nil
	case *dap.AttachRequest:
		return nil, s.attach(r.Arguments)
	case *dap.SourceRequest:
		return s.source(r.Arguments)
	case *dap.LoadedSourcesRequest:
		return s.loadedSources(), nil
	case *dap.ThreadsRequest:
		return s.threads(), nil
	case *dap.DisconnectRequest:
		s.detach()
		return nil, nil
	}
	if !s.isAttached {
		return nil, errors.New("no game is being debugged")
	}
	return s.control(message)
}

func (s *session) control(message dap.Message) (body any, err error) {
	switch r := message.(type) {
	case *dap.SetBreakpointsRequest:
		return s.setBreakpoints(r.Arguments), nil
	case *dap.SetExceptionBreakpointsRequest:
		s.setErrorFilters(r.Arguments)
		return nil, nil
	case *dap.ConfigurationDoneRequest:
		if s.program != nil {
			s.afterResponse = s.program.start
		}
		return nil, nil
	case *dap.StackTraceRequest:
		return s.stackTrace(r.Arguments)
	case *dap.ScopesRequest:
		return s.scopes(r.Arguments)
	case *dap.VariablesRequest:
		return s.variables(r.Arguments)
	case *dap.SetVariableRequest:
		return s.setVariable(r.Arguments)
	case *dap.EvaluateRequest:
		return s.evaluate(r.Arguments)
	case *dap.ExceptionInfoRequest:
		return s.errorInfo(r.Arguments)
	case *dap.PauseRequest:
		return nil, s.pause(r.Arguments)
	case *dap.ContinueRequest:
		return s.continueAll(), nil
	case *dap.NextRequest:
		return nil, s.step(r.Arguments.ThreadId, debuggee.StepOver)
	case *dap.StepInRequest:
		return nil, s.step(r.Arguments.ThreadId, debuggee.StepIn)
	case *dap.StepOutRequest:
		return nil, s.step(r.Arguments.ThreadId, debuggee.StepOut)
	}
	return nil, errors.New("gamehost does not support that request")
}

func (s *session) initialize(args dap.InitializeRequestArguments) dap.Capabilities {
	if !s.isAttached {
		s.clientName = termtext.Shorten(cmp.Or(args.ClientName, s.clientName), 60)
	}
	return dap.Capabilities{
		SupportsConfigurationDoneRequest: true, SupportsConditionalBreakpoints: true, SupportsLogPoints: true,
		SupportsEvaluateForHovers: true, SupportsSetVariable: true, SupportsExceptionInfoRequest: true,
		SupportsDelayedStackTraceLoading: true, SupportsLoadedSourcesRequest: true, ExceptionBreakpointFilters: errorFilters,
	}
}

// attachArguments are those of an attach request.
type attachArguments struct {
	// Game is the folder of the running game.
	Game string `json:"game"`
}

func (s *session) attach(arguments json.RawMessage) error {
	var args attachArguments
	if err := decodeArguments(arguments, &args); err != nil {
		return err
	}
	if isSameFolder(args.Game, s.root) {
		s.root = args.Game // an editor takes a path through a link for another file
	}
	return s.takeControl()
}

func (s *session) takeControl() error {
	if err := s.debugger.attach(s); err != nil {
		return err
	}
	s.isAttached = true
	s.publish()
	s.afterResponse = func() { s.sendEvent("initialized", nil) }
	return nil
}

func (s *session) detach() {
	s.isAttached = false
	clear(s.handles)
	s.debugger.detach(s)
}

// release is detach for a caller that is not answering a request.
func (s *session) release() {
	s.serving.Lock()
	defer s.serving.Unlock()
	if s.isAttached && s.program == nil {
		s.sendEvent("terminated", nil)
	}
	s.detach()
}

func decodeArguments(arguments json.RawMessage, into any) error {
	if len(arguments) == 0 {
		return nil
	}
	err := json.Unmarshal(arguments, into)
	if wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err); isWrongType {
		return fmt.Errorf(`%q in the launch configuration cannot be a JSON %s; "args" is a list of strings, and a path is a string`, wrong.Field, wrong.Value)
	}
	return err
}
