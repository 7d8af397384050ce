package scripting

import (
	"time"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/outbound"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/api"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// Program is a snapshot of a game's files with its Lua compiled. Any number of runtimes may share one.
// Its Files returns the snapshot, and its Check(path) why a file does not compile.
type Program = program.Program

// Compile compiles all of a snapshot's Lua, on any goroutine. A file that another Program holds is not
// compiled again. One that does not compile fails only when it is required, or when a reload changes it.
func Compile(files *gamefiles.Files, limits Limits) *Program { return program.Compile(files, limits) }

// Config sets up a Runtime. Engine and Program are required.
type Config struct {
	Engine  *engine.Engine
	Program *Program
	Limits  Limits
	// Seed seeds math.random.
	Seed int64
	// Print receives what each call of print writes, without the line end.
	Print func(line string)
	// Room is the code that Log.Info and the like add to each line. Leave it empty if the engine's log names the room.
	Room string
	// Requests and Mailbox are set by the host, on a server.
	Requests *outbound.Room
	Mailbox  machine.Mailbox
	// Now is the clock of os.time and os.date, and Clock is os.clock. Both follow the wall clock by default.
	Now   func() time.Time
	Clock func() float64
	// Classes are the embedder's Go classes. Each becomes a global that scripts can spawn and extend.
	Classes []*engine.Class
	// Rooms is set by the host, on a server.
	Rooms rooms.Service
}

// Runtime runs a game's scripts for one engine, on that engine's goroutine.
type Runtime struct{ machine *machine.Machine }

// New makes a Runtime. A module runs when it is first needed.
func New(config Config) *Runtime {
	m := machine.New(machine.Config{
		Engine: config.Engine, Program: config.Program, API: &api.Game().Installed, Classes: config.Classes, Room: config.Room, Rooms: config.Rooms,
		Lua:      lua51.Options{Limits: config.Limits, Seed: config.Seed, Print: config.Print, Now: config.Now, Clock: config.Clock},
		Requests: config.Requests, Mailbox: config.Mailbox,
	})
	if t := config.Engine.Tape(); t != nil {
		tapeTimeStops(m.VM, t)
	}
	return &Runtime{m}
}

// Program returns the code that runs.
func (r *Runtime) Program() *Program { return r.machine.Program() }

// Class returns the class that has an engine.Class.ID, and loads its module if need be.
func (r *Runtime) Class(id string) (*engine.Class, error) { return r.machine.ClassByID(id) }

// Report says what a reload did: the Generation that runs, what Changed, Warnings, what is StillOld,
// or the Err for which nothing changed. Its String is for designers.
type Report = machine.Report

// Reload moves to the code of another Program, between two frames, or else changes nothing. The modules
// that changed run again, with those that require them. Then validate runs, unless it is nil; it may load more
// modules but must not touch the world, and its error undoes the reload. Only then do live objects follow.
func (r *Runtime) Reload(program *Program, validate func() error) Report {
	return r.ReloadWith(program, ReloadSteps{Validate: validate})
}

// ReloadSteps are a caller's parts of a reload: Validate, as for Reload; Approve, whose error is the last that can
// undo it; and Apply, which runs between the change of the live objects and their OnReload.
type ReloadSteps = machine.ReloadSteps

// ReloadWith is Reload for a caller that has more to do in it.
func (r *Runtime) ReloadWith(program *Program, steps ReloadSteps) Report {
	return r.machine.Reload(program, steps)
}

// Close releases the Lua state. Shut the engine down first, since that runs scripts.
func (r *Runtime) Close() { r.machine.Close() }
