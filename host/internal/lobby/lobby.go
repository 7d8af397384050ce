// Package lobby runs the rooms of a process against the wall clock, and looks after their code, their memory
// and those that are stuck. Package directory decides when they open and close, and who goes where.
package lobby

import (
	crand "crypto/rand"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/bus"
	"github.com/gamehost/gamehost/host/internal/directory"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/scripting"
)

// ShutdownReason is what clients are told when the host stops.
const ShutdownReason = directory.ShutdownReason

// Config sets up a lobby.
type Config struct {
	// Server is what all rooms have in common. The nth room after the first has its seed plus n.
	Server   peer.ServerConfig
	TickRate int
	// ForRoom, if set, may change where one room's server logs and prints.
	ForRoom func(config peer.Config, code string) peer.Config
	// Playlists are those that clients may ask for. The first room plays the first.
	Playlists []config.Playlist
	Rooms     config.Rooms
	Net       config.Net
	// Bus reaches other hosts, and Entrance says how the players whom they transfer reach this one.
	Bus      *bus.Bus
	Entrance func() rooms.Host
	// Observe is called for each new room. What it returns runs on that room's goroutine after each
	// frame, and once more, with no time, when the room has stopped.
	Observe func() func(server *peer.Server, took time.Duration)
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

	directory *directory.Directory
	// mutex is the directory's, and guards the rest too.
	mutex   *sync.Mutex
	matches []*Match // oldest first
	opened  int64
	// decided is closed unless the rooms are trying a reload.
	decided chan struct{}
	// ended is set, and err final, when done is closed.
	ended bool
	err   error
}

// Open starts a lobby, and its first room.
func Open(config Config) (*Lobby, *Match) {
	l := &Lobby{config: config, done: make(chan struct{}), decided: make(chan struct{})}
	var seed [32]byte
	_, _ = crand.Read(seed[:]) // it never fails
	settings := directory.Config{
		Playlists: config.Playlists, Limits: config.Rooms, Net: config.Net, TickRate: config.TickRate, Verified: config.Server.Verified,
		Random: rand.New(rand.NewChaCha8(seed)), Now: func() time.Duration { return time.Since(started) }, Start: l.start,
		HostName: config.Server.HostName,
	}
	others := &peers{bus: config.Bus, entrance: config.Entrance, incomplete: map[string]*partialMessage{}}
	if settings.HostName != "" && config.Bus.CrossesHosts() {
		settings.Peers = others
	}
	l.directory = directory.New(settings)
	l.mutex = &l.directory.Mutex
	close(l.decided)
	l.program.Store(config.Server.Program)
	l.config.Server.Program = nil // or the first generation would never be freed
	l.mutex.Lock()
	defer l.mutex.Unlock()
	go l.watch()
	go l.watchMemory()
	l.directory.OpenFirst()
	if settings.Peers != nil {
		l.hearPeers(others)
	}
	return l, l.matches[0]
}

// start needs the mutex.
func (l *Lobby) start(entry *directory.Room) directory.Runner {
	playlist := entry.Playlist
	m := &Match{lobby: l, entry: entry, Code: entry.Code, Playlist: playlist, observe: l.config.Observe()}
	server := l.config.Server
	entry.Configure(&server)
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
	reason := directory.EndedReason
	if err != nil {
		reason = peer.ReasonForClients(err, l.config.Server.Production)
		if l.config.Failed != nil {
			l.config.Failed()
		}
	}
	l.directory.Remove(m.entry, reason)
	l.config.Flush()
	l.matches = slices.DeleteFunc(l.matches, func(other *Match) bool { return other == m })
	switch {
	case l.ended: // the room was abandoned, and has come back since
	case len(l.matches) == 0:
		l.end(err)
	case err != nil:
		attributes := []any{"room", m.Code}
		if fault, ok := errors.AsType[*peer.Fault](err); ok {
			attributes = append(attributes, "traceback", string(fault.Stack))
		}
		l.config.Server.Log.With("category", "host").Error("a room failed, and the others go on: "+err.Error(), attributes...)
	default:
		m.log.Info("a room closed")
	}
}

// end needs the mutex.
func (l *Lobby) end(err error) {
	l.directory.Drain()
	l.ended = true
	l.err = err
	close(l.done)
}

// Matches returns the rooms, oldest first.
func (l *Lobby) Matches() []*Match {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.matches)
}

// Route gives a connection to the room that its request leads to. With an error, which is fit to
// refuse the client with, the connection is still the caller's.
func (l *Lobby) Route(conn *session.Conn, request replication.Request) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.directory.Route(conn, request)
}

// Statuses describes the rooms, oldest first.
func (l *Lobby) Statuses() []directory.Status {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	statuses := make([]directory.Status, len(l.matches))
	for i, m := range l.matches {
		statuses[i] = l.directory.Status(m.entry)
	}
	return statuses
}

// Replace opens a room of a playlist, for the clients that ask for none from now on, and closes the
// other rooms that are empty. It returns nil if the lobby is draining.
func (l *Lobby) Replace(playlist config.Playlist) *Match {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.directory.Replace(playlist) == nil {
		return nil
	}
	return l.matches[len(l.matches)-1]
}

// Drain refuses new players, and has each room close once it is empty or has no match in progress.
func (l *Lobby) Drain() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.directory.Drain()
}

// Done is closed when the last room has ended or, in a shutdown, when only stuck ones are left.
func (l *Lobby) Done() <-chan struct{} { return l.done }

// Close ends every match in order, and waits for those that are not stuck. It returns why the last room failed,
// if it did, or which stuck rooms had saves open.
func (l *Lobby) Close() error {
	l.mutex.Lock()
	l.directory.Drain()
	for _, m := range l.matches {
		l.directory.Close(m.entry, ShutdownReason)
	}
	l.mutex.Unlock()
	<-l.done
	return l.err
}
