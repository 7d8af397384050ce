//go:build !js

package peer

import (
	"cmp"
	"errors"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/bus"
	"github.com/gamehost/gamehost/host/internal/logging"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/outbound"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/scripting"
)

// ServerConfig sets up the machine that has authority: a dedicated or a listen server, or a standalone game.
type ServerConfig struct {
	Config
	Mode        config.Mode
	Program     *scripting.Program
	Experience  string
	Options     map[string]any
	MaxPlayers  int
	Replication replication.ServerConfig
	// Saves is shared by the rooms of a process. Without it the server has a store of its own, in memory.
	Saves *save.Queue
	// Bus is shared by the rooms of a process. Without it the server hears only its own messages.
	Bus *bus.Bus
	// Outbound says where the scripts' HTTP requests go.
	Outbound outbound.Config
	// Listen, if set, opens the host's ports when a standalone game starts to listen.
	Listen func() error
	// Verified says that the host has checked each request's Credential, and put the player's id in its place.
	Verified bool
	// Code is the room's, and Directory has the host's other rooms. A server that runs alone needs neither.
	Code      string
	Directory Directory
	// HostName is what other hosts call this one, or "" if none can reach it.
	HostName string
	// Recording, if set, gets every frame's input. The server closes it.
	Recording *recording.Writer
}

// ServerSettings takes from a host's settings all that a server needs of them.
func ServerSettings(settings config.Config) ServerConfig {
	return ServerConfig{
		Config:     Config{Limits: settings.Lua, Production: settings.Production},
		Mode:       settings.Mode,
		Options:    settings.Options,
		MaxPlayers: settings.MaxPlayers,
		Outbound: outbound.Config{Limits: outbound.Limits{
			Allow: settings.Outbound.Allow, Timeout: settings.Outbound.Timeout.Seconds(),
			MaxSize: settings.Outbound.MaxSize, RequestsPerSecond: settings.Outbound.RequestsPerSecond,
		}},
		Replication: replication.ServerConfig{
			Generic:             settings.Replication == config.ReplicationGeneric,
			ReconnectGrace:      settings.Net.ReconnectGrace,
			BytesPerSecond:      settings.Net.BytesPerSecond,
			ConnectionsPerFrame: settings.Net.ConnectionsPerFrame,
		},
	}
}

// Server is a machine with authority. Only Apply, Reload, Step, StepPaused and Stop may change its game:
// what they bring is recorded, and any other change would be missing from a replay.
type Server struct {
	Machine
	settings ServerConfig
	driver   *replication.Server
	saves    *save.Subsystem
	memory   memoryGauge
	players  remotePlayers
	rooms    roomService
	requests *outbound.Room
	mailbox  *mailbox
	wall     wallClock
	// frames counts the steps, those that were paused too.
	frames int
	// These are of the frame that is being recorded, and have not been written yet.
	hooks  hooks
	logged logging.ErrorTap
	replay replayState
	// found is what Find last saw.
	found map[Address]*engine.Object
}

var netModes = map[config.Mode]engine.NetMode{
	config.ModeDedicated: engine.DedicatedServer, config.ModeListen: engine.ListenServer, config.ModeStandalone: engine.Standalone,
}

// NewServer opens the experience's world. Its load goes on in the frames that follow.
func NewServer(settings ServerConfig) (*Server, error) {
	s := &Server{settings: settings}
	if settings.Recording != nil {
		s.tape = tape.Recording(settings.Recording)
	}
	return s.start(time.Local)
}

// start is frame 0.
func (s *Server) start(zone *time.Location) (*Server, error) {
	settings := &s.settings
	if settings.Saves == nil {
		settings.Saves = save.NewQueue(save.QueueConfig{Deterministic: true})
	}
	settings.Code = cmp.Or(settings.Code, loneCode)
	if settings.Directory == nil {
		settings.Directory = noDirectory{}
	}
	s.players.arriving = map[string]Arrival{}
	s.rooms = roomService{s: s, transfers: map[int]*transfer{}}
	s.roomService = &s.rooms
	if s.tape != nil && !settings.Simulated {
		s.startWallClock(zone)
	}
	if settings.Recording != nil {
		s.Guard(s.startRecording)
	}
	settings.Bus = cmp.Or(settings.Bus, bus.New())
	s.requests, s.mailbox = outbound.NewRoom(settings.Outbound, s.tape), newMailbox(s)
	s.serverOnly = func(config *scripting.Config) { config.Requests, config.Mailbox = s.requests, s.mailbox }
	s.startEngine(settings.Config, netModes[settings.Mode], s.listen)
	s.run(func() {
		s.saves = save.Attach(s.engine, settings.Saves)
		s.startScripts(settings.Program, settings.Options)
		s.director.Game().MaxPlayers = settings.MaxPlayers
		if settings.Mode != config.ModeStandalone {
			s.engine.SetNetDriver(s.newDriver())
		}
		if err := s.director.Open(settings.Experience); err != nil {
			s.fail(err)
		}
	})
	if s.failure != nil {
		s.closeRecording() // with no whole frame, it leaves no file
		s.shutDown()
		s.mailbox.close()
		return nil, s.failure
	}
	s.endFrame(recording.Step{})
	return s, nil
}

func (s *Server) listen() (engine.NetDriver, error) {
	problem := tape.Ask(s.tape, "listen", func() string {
		if s.settings.Listen != nil {
			if err := s.settings.Listen(); err != nil {
				return err.Error()
			}
		}
		return ""
	})
	if problem != "" {
		return nil, errors.New(problem)
	}
	return s.newDriver(), nil
}

func (s *Server) newDriver() engine.NetDriver {
	s.driver = replication.NewServer(s.engine, serverGame{s}, s.settings.Replication)
	s.driver.SetScripts(s.program.Files())
	return tapedDriver{s.driver, s}
}

// Driver returns the net driver, or nil while the game is standalone.
func (s *Server) Driver() *replication.Server { return s.driver }

// Step runs one frame, unless the server has failed or stopped.
func (s *Server) Step(dt float64) { s.step(recording.Step{Seconds: dt}) }

// StepPaused keeps the connections going for dt seconds, in which no game time passes.
func (s *Server) StepPaused(dt float64) { s.step(recording.Step{Seconds: dt, Paused: true}) }

func (s *Server) step(step recording.Step) {
	if s.failure != nil || s.stopped {
		return
	}
	s.visitDebugger()
	s.frames++
	s.run(func() {
		s.sampleOutside(step.Seconds)
		if step.Paused {
			s.engine.StepPaused(step.Seconds)
		} else {
			s.requests.Step(step.Seconds)
			s.mailbox.step(step.Seconds)
			s.engine.Step(step.Seconds)
		}
		if s.frames%checksumInterval == 0 || s.tape.IsPlaying() { // a replay checks wherever the recording has one
			s.tapeChecksum()
		}
	})
	s.endFrame(step)
}

// OpenSaves counts the saves that the game has loaded, or is loading, and has not closed.
func (s *Server) OpenSaves() int { return s.saves.OpenCount() }

// Stop runs every Logout, ends the world, and tells each client the reason.
func (s *Server) Stop(reason string) {
	if !s.stopped {
		s.Apply(&shutdown{Reason: reason})
		s.mailbox.close()
		s.endFrame(recording.Step{})
		s.closeRecording()
	}
}

type shutdown struct{ Reason string }

func (*shutdown) Kind() string { return "shutdown" }

func (in *shutdown) Apply(s *Server) {
	s.Guard(s.tapeChecksum)
	s.Guard(s.director.Game().LogOutAll)
	if s.driver != nil {
		s.Guard(func() { s.fromNetwork("close", func() { s.driver.Close(in.Reason) }) })
	}
	s.shutDown()
}
