// Package peer puts one server or one client together: an engine, its Lua, its experience and its
// net driver. A machine has no clock and no socket, so the same one runs for real and in a spec.
// The files of the server are tagged !js, to keep its libraries out of the browser client.
package peer

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/scripting"
)

// Config is what a server and a client have in common.
type Config struct {
	Limits     scripting.Limits
	Seed       int64
	Production bool
	// Simulated lands loads on fixed frames, and has os.time and os.clock follow game time.
	Simulated bool
	// Epoch is when simulated time starts, or DefaultEpoch if it is zero.
	Epoch time.Time
	// Classes are the host's own Go classes.
	Classes   []*engine.Class
	Debugging Debugging
	Log       *slog.Logger
	Print     func(line string)
	// Room is the code that the game's own lines are logged with. It is empty where Log adds that to every line.
	Room string
}

// Machine is the part of a server or a client that plays the game.
type Machine struct {
	config   Config
	engine   *engine.Engine
	program  *scripting.Program
	scripts  *scripting.Runtime
	director *experience.Director
	follower Follower
	failure  error
	stopped  bool
	// serverOnly adds to the scripts' config what a client lacks. It is nil there.
	serverOnly func(*scripting.Config)
	// tape is nil unless this is a server that is recorded or replayed.
	tape *tape.Tape
	// now and clock, if set, are those of os.time and os.clock.
	now   func() time.Time
	clock func() float64
	// roomService is nil except on a server.
	roomService rooms.Service
}

// DefaultEpoch is a fixed moment, so that a run on simulated time can be repeated.
var DefaultEpoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

func (m *Machine) startEngine(config Config, mode engine.NetMode, listen func() (engine.NetDriver, error)) {
	m.config = config
	m.engine = engine.New(engine.Config{
		NetMode: mode, Production: config.Production, Deterministic: config.Simulated, Log: config.Log, Listen: listen, Tape: m.tape,
	})
}

func (m *Machine) startScripts(program *scripting.Program, options map[string]any) {
	config := scripting.Config{
		Engine: m.engine, Program: program, Limits: m.config.Limits, Seed: m.config.Seed,
		Print: m.config.Print, Classes: m.config.Classes, Room: m.config.Room, Now: m.now, Clock: m.clock, Rooms: m.roomService,
	}
	if m.serverOnly != nil {
		m.serverOnly(&config)
	}
	if m.config.Simulated {
		epoch := cmp.Or(m.config.Epoch, DefaultEpoch)
		config.Clock = m.engine.Time
		config.Now = func() time.Time { return epoch.Add(time.Duration(m.engine.Time() * float64(time.Second))) }
	}
	m.program, m.scripts = program, scripting.New(config)
	m.director = experience.NewDirector(m.engine, experience.Config{Source: m.scripts.Source(), Options: options, Failed: m.fail})
	m.startDebugging()
}

func (m *Machine) fail(err error) {
	if m.failure == nil {
		m.failure = err
	}
}

// Engine returns the machine's engine.
func (m *Machine) Engine() *engine.Engine { return m.engine }

// Scripts returns the machine's Lua, or nil on a client that has received none yet.
func (m *Machine) Scripts() *scripting.Runtime { return m.scripts }

// Director returns the machine's director, or nil on a client that has received no scripts yet.
func (m *Machine) Director() *experience.Director { return m.director }

// Program returns the generation of code that runs.
func (m *Machine) Program() *scripting.Program { return m.program }

// Err returns why the match cannot go on, or nil.
func (m *Machine) Err() error { return m.failure }

// IsLoaded reports whether an experience has loaded.
func (m *Machine) IsLoaded() bool {
	return m.director != nil && m.director.State() == experience.Loaded
}

// Step runs one frame, unless the machine has failed or stopped.
func (m *Machine) Step(dt float64) {
	if m.failure == nil && !m.stopped {
		m.visitDebugger()
		m.Guard(func() { m.engine.Step(dt) })
	}
}

// StepPaused keeps the machine's connections going for dt seconds, in which no game time passes.
func (m *Machine) StepPaused(dt float64) {
	if m.failure == nil && !m.stopped {
		m.visitDebugger()
		m.Guard(func() { m.engine.StepPaused(dt) })
	}
}

// Guard runs f, and turns a panic into the failure of this machine alone.
func (m *Machine) Guard(f func()) {
	defer func() {
		if cause := recover(); cause != nil {
			m.fail(newFault(cause))
		}
	}()
	f()
}

// reload calls approve, unless it is nil, when only its error can still undo the reload.
func (m *Machine) reload(program *scripting.Program, approve func() error) scripting.Report {
	var edit *experience.Edit
	return m.scripts.ReloadWith(program, scripting.ReloadSteps{
		Validate: func() (err error) {
			edit, err = m.director.ReadEdit()
			if err != nil && m.engine.NetMode() == engine.Client {
				// A client that lags may still play an experience that the server has left, and the edit has deleted.
				m.config.Log.Warn("the experience stays as it was on this client: "+err.Error(), "category", "reload")
				return nil
			}
			return err
		},
		Approve: func() error {
			if approve != nil {
				if err := approve(); err != nil {
					return err
				}
			}
			m.program = program
			if edit != nil {
				edit.ApplyOptions()
			}
			return nil
		},
		Apply: func() []string {
			if edit == nil {
				return nil
			}
			return edit.Apply()
		},
	})
}

func (m *Machine) shutDown() {
	if m.stopped {
		return
	}
	m.stopped = true
	if m.follower != nil {
		defer m.follower.Close()
	}
	m.Guard(func() {
		if m.director == nil {
			m.engine.Shutdown()
			return
		}
		m.director.Shutdown()
		m.scripts.Close()
	})
}

// Fault is a panic in Go code: a bug in gamehost or in a native class, and never a script's doing.
type Fault struct {
	Cause any
	Stack []byte
}

func newFault(cause any) *Fault {
	// A panic in Engine.Async brings the stack of the goroutine where it happened.
	if carried, ok := cause.(interface{ GoStack() []byte }); ok {
		return &Fault{cause, carried.GoStack()}
	}
	return &Fault{cause, debug.Stack()}
}

// GoStack returns the calls that led to the panic, for a bug report.
func (f *Fault) GoStack() []byte { return f.Stack }

func (f *Fault) Error() string { return fmt.Sprintf("internal error: %v", f.Cause) }

// ErrStopped is the answer of a machine that has stopped.
var ErrStopped = errors.New("the game has stopped")

// ReasonForClients says why a match cannot go on. In production it leaves out the error, which may quote a private script.
func ReasonForClients(err error, production bool) string {
	if production {
		return "The match cannot go on, because the server's game failed"
	}
	return "The match cannot go on: " + err.Error()
}
