// Package lobby keeps the rooms of a process: it opens them when players need them, sends each
// client to one, and closes them when they are empty.
package lobby

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/scripting"
)

// ShutdownReason is what clients are told when the host stops.
const ShutdownReason = "The server is shutting down"

// Config sets up a lobby.
type Config struct {
	// Server is what all rooms have in common. The nth room after the first has its seed plus n.
	Server   machine.ServerConfig
	TickRate int
	// ForRoom, if set, may change where one room's server logs and prints.
	ForRoom func(config machine.Config, code string) machine.Config
	// Playlists are those that clients may ask for. The first room plays the first.
	Playlists []config.Playlist
	Rooms     config.Rooms
	// Observe is called for each new room. What it returns runs on that room's goroutine after each
	// frame, and once more, with no time, when the room has stopped.
	Observe func() func(server *machine.Server, took time.Duration)
	// Recordings, if set, gets a recording of each room.
	Recordings *recording.Folder
	// Poll reads the network. Each room calls it before each frame.
	Poll func()
	// Flush sends what the lobby has told clients that reached no room.
	Flush func()
	// Failed, if set, is told of each room that fails.
	Failed func()
	// Refused is told of each client that was routed, and then turned away because its room got stuck.
	Refused func()
}

// Lobby is safe for concurrent use. Its oldest room stays open when empty, so it has a room until it ends.
type Lobby struct {
	config Config
	done   chan struct{}

	// reloading makes one reload wait for another.
	reloading sync.Mutex
	// program is the newest code. Each frame reads it, to see whether its room has missed a reload.
	program atomic.Pointer[scripting.Program]

	mutex   sync.Mutex
	matches []*Match // oldest first
	usual   config.Playlist
	opened  int64
	// decided is closed unless the rooms are trying a reload.
	decided chan struct{}
	// draining refuses new players.
	draining bool
	// ended is set, and err final, when done is closed.
	ended bool
	err   error
}

// Open starts a lobby, and its first room.
func Open(config Config) (*Lobby, *Match) {
	l := &Lobby{config: config, done: make(chan struct{}), decided: make(chan struct{}), usual: config.Playlists[0]}
	close(l.decided)
	l.program.Store(config.Server.Program)
	l.config.Server.Program = nil // or the first generation would never be freed
	l.mutex.Lock()
	defer l.mutex.Unlock()
	go l.watch()
	go l.watchMemory()
	return l, l.open(l.usual, false)
}

// open needs the mutex.
func (l *Lobby) open(playlist config.Playlist, private bool) *Match {
	m := &Match{lobby: l, Code: l.newCode(), Playlist: playlist, private: private, observe: l.config.Observe()}
	server := l.config.Server
	server.Experience, server.MaxPlayers = playlist.Experience, playlist.MaxPlayers
	server.Options = map[string]any{}
	maps.Copy(server.Options, playlist.Options)
	server.Options[codeOption] = m.Code
	server.Replication.TokenPrefix = m.Code + tokenSeparator
	server.Seed += l.opened
	server.Debugging.Name = "Server of room " + m.Code
	// A designer's only room needs no label.
	if l.opened > 0 || server.Production {
		server.Log = server.Log.With("room", m.Code)
		server.Log.Info("a room opened", "category", "host", "playlist", playlist.Name, "seed", server.Seed)
	} else {
		server.Room = m.Code
	}
	if l.config.ForRoom != nil {
		server.Config = l.config.ForRoom(server.Config, m.Code)
	}
	m.log = server.Log.With("category", "host")
	if l.config.Recordings != nil {
		server.Recording = l.config.Recordings.Start(playlist.Name + "-" + m.Code)
		m.Recording = server.Recording.Path()
	}
	// A room that opens in the middle of a reload starts from its outcome.
	decided := l.decided
	program := func() *scripting.Program {
		<-decided
		return l.program.Load()
	}
	m.Room = room.Open(room.Config{
		Server: server, TickRate: l.config.TickRate, Program: program, BeforeFrame: m.beforeFrame, AfterFrame: m.afterFrame,
		WhileHeld: m.whileHeld,
	})
	l.matches, l.opened = append(l.matches, m), l.opened+1
	go l.forgetWhenDone(m)
	return m
}

func (l *Lobby) forgetWhenDone(m *Match) {
	<-m.Done()
	err := m.Close("")
	l.mutex.Lock()
	defer l.mutex.Unlock()
	reason := "The match has ended"
	if err != nil {
		reason = machine.ReasonForClients(err, l.config.Server.Production)
		if l.config.Failed != nil {
			l.config.Failed()
		}
	}
	for _, a := range m.waiting {
		a.conn.Close(reason)
	}
	if len(m.waiting) > 0 {
		l.config.Flush()
	}
	m.waiting = nil
	l.matches = slices.DeleteFunc(l.matches, func(other *Match) bool { return other == m })
	switch {
	case l.ended: // the room was abandoned, and has come back since
	case len(l.matches) == 0:
		l.end(err)
	case err != nil:
		attributes := []any{"room", m.Code}
		if fault, ok := errors.AsType[*machine.Fault](err); ok {
			attributes = append(attributes, "traceback", string(fault.Stack))
		}
		l.config.Server.Log.With("category", "host").Error("a room failed, and the others go on: "+err.Error(), attributes...)
	default:
		m.log.Info("a room closed")
	}
}

// end needs the mutex.
func (l *Lobby) end(err error) {
	l.draining, l.ended = true, true
	l.err = err
	close(l.done)
}

// Matches returns the rooms, oldest first.
func (l *Lobby) Matches() []*Match {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.matches)
}

// Status describes a room.
type Status struct {
	Code     string
	Playlist config.Playlist
	// Players counts those who are on their way in, and those who may yet resume.
	Players int
	// Listed is false for a room that is private, or that gets no new players.
	Listed bool
	// Stuck is set while the room ends no frames, and Outdated while it keeps old code because it could not take the newest.
	Stuck, Outdated bool
}

// Statuses describes the rooms, oldest first.
func (l *Lobby) Statuses() []Status {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	statuses := make([]Status, len(l.matches))
	for i, m := range l.matches {
		statuses[i] = Status{
			Code: m.Code, Playlist: m.Playlist, Players: m.occupancy(),
			Listed: !m.private && m.isInService(), Stuck: m.IsStuck(), Outdated: m.outdated.Load(),
		}
	}
	return statuses
}

// Replace opens a room of a playlist, for the clients that ask for none from now on, and closes the
// other rooms that are empty. It returns nil if the lobby is draining.
func (l *Lobby) Replace(playlist config.Playlist) *Match {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.draining {
		return nil
	}
	for _, m := range l.matches {
		if m.occupancy() == 0 {
			m.close("The match has ended")
		}
	}
	l.usual = playlist
	return l.open(playlist, false)
}

// Drain refuses new players, and has each room close once it is empty or has no match in progress.
func (l *Lobby) Drain() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.draining = true
	for _, m := range l.matches {
		m.draining.Store(true)
	}
}

// Done is closed when the last room has ended or, in a shutdown, when only stuck ones are left.
func (l *Lobby) Done() <-chan struct{} { return l.done }

// Close ends every match in order, and waits for those that are not stuck. It returns why the last room failed,
// if it did, or which stuck rooms had saves open.
func (l *Lobby) Close() error {
	l.mutex.Lock()
	l.draining = true
	for _, m := range l.matches {
		m.close(ShutdownReason)
	}
	l.mutex.Unlock()
	<-l.done
	return l.err
}
