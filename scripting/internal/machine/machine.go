// Package machine joins one Lua state to one engine: classes, handles to objects, modules, tasks and reloads.
// What scripts may call is declared with package bind, and reaches a Machine as an API.
// The released scripting.Report is an alias of a type of this package, so apidiff fails if the package moves.
package machine

import (
	"log/slog"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/gamelog"
	"github.com/gamehost/gamehost/internal/outbound"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/internal/translation"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// Config sets up a Machine.
type Config struct {
	Engine  *engine.Engine
	Program *program.Program
	API     *API
	// Classes are Go classes that become globals, beside those of the API.
	Classes []*engine.Class
	// Requests is nil except on a server.
	Requests *outbound.Room
	// Room, if set, is added to each line that scripts log.
	Room string
	// Rooms is nil except on a server.
	Rooms rooms.Service
	// Mailbox is set wherever Rooms is.
	Mailbox Mailbox
	// Lua configures the VM. Its Require is replaced.
	Lua lua51.Options
}

// Mailbox carries messages between a server's scripts and those of other rooms.
type Mailbox interface {
	// Publish takes the value as JSON. Its error is the problem that the script is given.
	Publish(topic, json string) error
	// Topic returns the event that is broadcast with the value of each message.
	Topic(topic string) (*engine.Event, error)
}

// Machine is the Lua side of a server's room, or of a client. It belongs to its engine's goroutine.
type Machine struct {
	Engine *engine.Engine
	VM     *lua51.VM
	// Requests is nil except on a server.
	Requests *outbound.Room
	// Mailbox is set wherever Rooms is.
	Mailbox Mailbox
	// Host is the embedder's, for bindings that need state of their own.
	Host any
	// Rooms is nil except on a server.
	Rooms rooms.Service

	api     *API
	program *program.Program
	natives map[string]*engine.Class
	classes map[*engine.Class]*class
	modules moduleSet
	// standardGlobals is the environment of the modules of scripts/std.
	standardGlobals *lua.LTable
	stopped         stoppedCallbacks
	vectors         *[vectorsPerSlab]boxed[geom.Vector]
	vectorsUsed     uint
	tasks           map[*task]struct{}
	heldInPlay      map[codeSite]*lua.LFunction
	// predicting is set while a predicted method runs.
	predicting *predictedRun
	log        *slog.Logger
	logQuotas  map[slog.Level]*logQuota
	// change is set while modules load or reload.
	change   *change
	warnings []string
	reloads  int
	// blamedOnPlayers counts the runaways for a player that also used up the budget of their callers.
	blamedOnPlayers int
}

// New makes a Machine. It runs no script yet.
func New(config Config) *Machine {
	m := &Machine{
		Engine: config.Engine, Rooms: config.Rooms, api: config.API, program: config.Program,
		natives: map[string]*engine.Class{}, classes: map[*engine.Class]*class{}, tasks: map[*task]struct{}{},
		modules: newModuleSet(), heldInPlay: map[codeSite]*lua.LFunction{},
		Requests: config.Requests, Mailbox: config.Mailbox,
	}
	m.log, m.logQuotas = m.Engine.Log().With("category", gamelog.Category), map[slog.Level]*logQuota{}
	if config.Room != "" {
		m.log = m.log.With(gamelog.Room, config.Room)
	}
	catalog := m.Engine.Translations()
	catalog.Standard = func() *translation.Sheet { return program.StandardText(m.program) }
	if printLine := config.Lua.Print; printLine != nil {
		config.Lua.Print = func(line string) { printLine(catalog.Translate(line)) }
	}
	config.Lua.Require = m.require
	m.VM = lua51.New(config.Lua)
	m.VM.Host = m
	m.VM.SetRoots(m.walkRoots)
	m.VM.SetShortcuts((*shortcuts)(m))
	for _, global := range m.api.Globals {
		m.VM.Globals().RawSetString(global.Name, global.Value)
	}
	for _, native := range slices.Concat(m.api.Classes, config.Classes) {
		m.natives[native.ID()] = native
		m.VM.Globals().RawSetString(native.Name(), m.ClassValue(native))
	}
	m.standardGlobals = m.newStandardGlobals()
	m.offerNewerGlobals()
	return m
}

// Of returns the Machine that L is a thread of.
func Of(L *lua.LState) *Machine { return lua51.Of(L).Host.(*Machine) }

// Program returns the code that the machine runs; during a reload, the new code.
func (m *Machine) Program() *program.Program { return m.program }

// Number makes a Lua number, more cheaply than a conversion does.
func (m *Machine) Number(n float64) lua.LValue { return m.VM.Number(n) }

// Where returns the place of the script that called the running Go function.
func (m *Machine) Where(L *lua.LState) program.Place {
	file, line := lua51.Where(L)
	return program.PlaceAt(m.program, file, line)
}

// Warnings returns what looked wrong in the modules loaded since the last call, as "file:line: message".
// Each has been logged too.
func (m *Machine) Warnings() []string {
	warnings := m.warnings
	m.warnings = nil
	return warnings
}

// Close cancels the tasks that are left.
func (m *Machine) Close() {
	for t := range m.tasks {
		t.handle.Cancel()
	}
	m.VM.Close()
}
