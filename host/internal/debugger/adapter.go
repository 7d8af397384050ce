package debugger

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/go-dap"

	"github.com/gamehost/gamehost/internal/gamefiles"
)

// Launch is a program that a client has asked for, with all that it needs to run under the debugger.
type Launch struct {
	Program string
	Args    []string
	// Output and Errors lead to the client's console.
	Output, Errors io.Writer
	Debugger       *Debugger
}

// Launcher runs a program until it ends, or ctx does, and returns its exit code.
type Launcher func(ctx context.Context, launch Launch) int

// stream is a Conn over a pair of byte streams, such as standard input and output.
type stream struct {
	in  *bufio.Reader
	out io.Writer
}

func (s stream) Read() ([]byte, error)      { return dap.ReadBaseMessage(s.in) }
func (s stream) Write(message []byte) error { return dap.WriteBaseMessage(s.out, message) }

// Adapt serves an editor, until it disconnects. It launches a program in this process, or attaches to another
// process, whose own session then answers every request.
func Adapt(ctx context.Context, in io.Reader, out io.Writer, launcher Launcher) error {
	editor := stream{bufio.NewReader(in), out}
	s := newSession(New(""), newOutbox(editor))
	defer s.outbox.close()
	var initialize []byte
	for {
		raw, err := editor.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("this command is for an editor to run, and expects the Debug Adapter Protocol: %w", err)
		}
		message, _ := dap.DecodeProtocolMessage(raw) // the session answers what is wrong
		switch r := message.(type) {
		case *dap.InitializeRequest:
			initialize = raw
			s.answer(raw)
		case *dap.LaunchRequest:
			err := s.prepare(ctx, r.Arguments, launcher)
			s.respond(&r.Request, nil, err)
			if err == nil {
				s.serveProgram(editor)
				return nil
			}
		case *dap.AttachRequest:
			game, err := dial(ctx, r.Arguments)
			if err == nil {
				s.outbox.close()
				relay(editor, game, initialize, raw)
				return nil
			}
			s.respond(&r.Request, nil, err)
		default:
			if !s.answer(raw) {
				return nil
			}
		}
	}
}

// launchArguments are those of a launch request.
type launchArguments struct {
	Program string   `json:"program"`
	Args    []string `json:"args"`
	Cwd     string   `json:"cwd"`
	NoDebug bool     `json:"noDebug"`
}

// program is what a session has launched.
type program struct {
	// start is called once the client has set its breakpoints.
	start func()
	stop  context.CancelFunc
	// running counts one from start until the program has ended.
	running sync.WaitGroup
}

func (s *session) prepare(ctx context.Context, arguments json.RawMessage, launcher Launcher) error {
	var args launchArguments
	if err := decodeArguments(arguments, &args); err != nil {
		return err
	}
	if args.Program == "" {
		return errors.New(`the launch configuration needs a "program": an experience file, a spec or a recording`)
	}
	if args.Cwd != "" {
		if err := os.Chdir(args.Cwd); err != nil {
			return fmt.Errorf(`"cwd" in the launch configuration is not a folder: %s`, args.Cwd)
		}
	}
	s.root = rootOf(args.Program)
	s.debugger.root, s.isWithoutDebugging = s.root, args.NoDebug
	launch := Launch{args.Program, args.Args, outputWriter{s.outbox, "stdout"}, outputWriter{s.outbox, "console"}, s.debugger}
	p := &program{}
	ctx, p.stop = context.WithCancel(ctx)
	p.start = sync.OnceFunc(func() {
		p.running.Go(func() {
			s.sendEvent("exited", dap.ExitedEventBody{ExitCode: launcher(ctx, launch)})
			s.sendEvent("terminated", nil)
		})
	})
	s.program = p
	return s.takeControl()
}

// rootOf returns the folder of the game that a program is in, or else of the one in the working directory, or "".
func rootOf(program string) string {
	for _, start := range []string{program, "."} {
		root, inGame, err := gamefiles.FindRoot(start)
		if err == nil && (inGame || filepath.Ext(start) == ".lua") {
			return root
		}
	}
	return ""
}

// A match gets this long to shut down in order. A spec that loops for ever does not notice that it should.
const shutdownTime = 15 * time.Second

// serveProgram ends the program with the session, since nobody would see its output afterwards.
func (s *session) serveProgram(editor Conn) {
	s.afterResponse()
	s.afterResponse = nil
	s.serve(editor)
	s.release()
	s.program.stop()
	ended := make(chan struct{})
	go func() {
		s.program.running.Wait()
		close(ended)
	}()
	select {
	case <-ended:
	case <-time.After(shutdownTime):
	}
}
