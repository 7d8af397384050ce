//go:build !js

package machine

import (
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/identity"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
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
	// Listen, if set, opens the host's ports when a standalone game starts to listen.
	Listen func() error
	// Verified says that the host has checked each request's Credential, and put the player's id in its place.
	Verified bool
	// Joined, if set, is told of each player whom the GameMode has admitted.
	Joined func(replication.Request, *gameplay.Player)
}

// ServerSettings takes from a host's settings all that a server needs of them.
func ServerSettings(settings config.Config) ServerConfig {
	return ServerConfig{
		Config:     Config{Limits: settings.Lua, Production: settings.Production},
		Mode:       settings.Mode,
		Options:    settings.Options,
		MaxPlayers: settings.MaxPlayers,
		Replication: replication.ServerConfig{
			Generic:             settings.Replication == config.ReplicationGeneric,
			ReconnectGrace:      settings.Net.ReconnectGrace,
			BytesPerSecond:      settings.Net.BytesPerSecond,
			ConnectionsPerFrame: settings.Net.ConnectionsPerFrame,
		},
	}
}

// Server is a machine with authority.
type Server struct {
	Machine
	settings ServerConfig
	driver   *replication.Server
	saves    *save.Subsystem
	memory   memoryGauge
}

var netModes = map[config.Mode]engine.NetMode{
	config.ModeDedicated: engine.DedicatedServer, config.ModeListen: engine.ListenServer, config.ModeStandalone: engine.Standalone,
}

// NewServer opens the experience's world. Its load goes on in the frames that follow.
func NewServer(settings ServerConfig) (*Server, error) {
	s := &Server{settings: settings}
	s.startEngine(settings.Config, netModes[settings.Mode], s.listen)
	if settings.Saves == nil {
		settings.Saves = save.NewQueue(save.QueueConfig{Deterministic: true})
	}
	s.Guard(func() {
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
		s.shutDown()
		return nil, s.failure
	}
	return s, nil
}

func (s *Server) listen() (engine.NetDriver, error) {
	if s.settings.Listen != nil {
		if err := s.settings.Listen(); err != nil {
			return nil, err
		}
	}
	return s.newDriver(), nil
}

func (s *Server) newDriver() *replication.Server {
	s.driver = replication.NewServer(s.engine, serverGame{s}, s.settings.Replication)
	s.driver.SetScripts(s.program.Files())
	return s.driver
}

// Driver returns the net driver, or nil while the game is standalone.
func (s *Server) Driver() *replication.Server { return s.driver }

// Add hands a new connection to the game, which logs it in during the next frame.
func (s *Server) Add(conn *session.Conn, request replication.Request) {
	switch {
	case s.stopped || s.failure != nil:
		conn.Close("The match has ended")
	case s.driver == nil:
		conn.Close("The game is standalone, and takes no players")
	default:
		s.driver.Add(conn, request)
	}
}

// Reload runs another generation of code, here and then on the clients, or changes nothing. If the server
// can take the code it calls approve, which may be nil, and whose error undoes the reload.
// It logs the report of a success, and leaves that of a failure to the caller.
func (s *Server) Reload(program *scripting.Program, approve func() error) (report scripting.Report) {
	if s.stopped {
		return scripting.Report{Err: ErrStopped}
	}
	started := time.Now()
	s.Guard(func() {
		if report = s.reload(program, approve); report.Err == nil && s.driver != nil {
			s.driver.SetScripts(program.Files())
		}
	})
	if s.failure != nil {
		report.Err = s.failure
	}
	if report.Err == nil {
		s.config.Log.With("category", "reload").Info(report.String(), "took", time.Since(started).Round(10*time.Microsecond))
	}
	return report
}

// OpenSaves counts the saves that the game has loaded, or is loading, and has not closed.
func (s *Server) OpenSaves() int { return s.saves.OpenCount() }

// Stop runs every Logout, ends the world, and tells each client the reason.
func (s *Server) Stop(reason string) {
	if s.stopped {
		return
	}
	s.Guard(s.director.Game().LogOutAll)
	if s.driver != nil {
		s.Guard(func() { s.driver.Close(reason) })
	}
	s.shutDown()
}

// serverGame is the game as the net driver sees it.
type serverGame struct{ s *Server }

func (g serverGame) Level() string { return g.s.director.Current().Name }

func (g serverGame) Join(conn engine.Connection, request replication.Request) (replication.Player, string) {
	login := gameplay.Login{Name: request.Name, Options: request.Options, ID: request.Credential, Connection: conn}
	if !g.s.settings.Verified {
		login.ID = identity.Anonymous(request.Credential)
	}
	player, refusal := g.s.director.Game().Join(login)
	if player == nil {
		return nil, refusal
	}
	if g.s.settings.Joined != nil {
		g.s.settings.Joined(request, player)
	}
	return player, ""
}
