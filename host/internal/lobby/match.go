package lobby

import (
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting"
)

// Match is a room in a lobby.
type Match struct {
	*room.Room
	Code     string
	Playlist config.Playlist
	// Recording is the path of the room's recording, or "".
	Recording string

	lobby   *Lobby
	log     *slog.Logger
	private bool
	observe func(*machine.Server, time.Duration)

	// The lobby's mutex guards these. A client moves from waiting to entering to players under it,
	// so it is always counted, and joins that race cannot overfill the room.
	waiting           []arrival
	entering, players int
	closing           bool

	// These let a frame in which nobody comes or goes leave the mutex alone.
	hasWaiting, draining atomic.Bool
	// outdated is set while the room keeps old code, because it missed a reload and could not take it later.
	outdated atomic.Bool
	// openSaves is as of the end of the last frame, so that it can be read while the room is stuck.
	openSaves atomic.Int64
	// refused is the last program that the room could not catch up with. It belongs to the room's goroutine.
	refused *scripting.Program

	// These belong to the room's goroutine, and count frames.
	sinceEmpty, sinceOver int
	hasLoaded             bool
}

type arrival struct {
	conn    *session.Conn
	request replication.Request
	// rerouted is set once the client has been taken from a room that got stuck.
	rerouted bool
}

// isInService reports whether the room is one to send new players to. It needs the mutex.
func (m *Match) isInService() bool { return !m.closing && !m.outdated.Load() && !m.IsStuck() }

func (m *Match) occupancy() int { return m.players + m.entering + len(m.waiting) }

func (m *Match) hasSpace() bool {
	return m.Playlist.MaxPlayers == 0 || m.occupancy() < m.Playlist.MaxPlayers
}

// close needs the mutex, and does not wait.
func (m *Match) close(reason string) {
	m.closing = true
	m.Stop(reason)
}

// admit hands the server those who wait, once it has loaded. The frame that follows logs them in.
func (m *Match) admit(server *machine.Server) {
	if m.hasLoaded = m.hasLoaded || server.IsLoaded(); !m.hasLoaded || !m.hasWaiting.Load() {
		return
	}
	m.lobby.mutex.Lock()
	arrivals := m.waiting
	m.waiting, m.entering = nil, len(arrivals)
	m.hasWaiting.Store(false)
	m.lobby.mutex.Unlock()
	for _, a := range arrivals {
		server.Add(a.conn, a.request)
	}
}

func (m *Match) beforeFrame(server *machine.Server) {
	m.lobby.config.Poll()
	m.catchUp(server)
	m.admit(server)
}

func (m *Match) whileHeld(keepAlive func()) {
	m.lobby.config.Poll()
	keepAlive()
	m.lobby.config.Flush()
}

func (m *Match) afterFrame(server *machine.Server, took time.Duration) {
	m.openSaves.Store(int64(server.OpenSaves()))
	m.observe(server, took)
	if limit := m.lobby.config.Rooms.MaxMemory; limit > 0 && took > 0 {
		server.LimitMemory(limit)
	}
	l, remote := m.lobby, 0
	if driver := server.Driver(); driver != nil {
		remote = driver.PlayerCount()
	}
	players := remote + len(server.Engine().GameInstance().LocalPlayers())
	// Only this goroutine writes players and entering, so it may read them without the mutex.
	if players != m.players || m.entering > 0 {
		l.mutex.Lock()
		m.players, m.entering = players, 0
		l.mutex.Unlock()
	}
	if m.draining.Load() && m.hasPlayedOut(server, remote) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		m.close(ShutdownReason)
	} else if m.hasStoodEmpty(players) {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if oldest := l.oldest(); m.occupancy() == 0 && oldest != nil && oldest != m {
			m.close("The match has ended")
		}
	}
}

// oldest returns the oldest room in service, or nil. It needs the mutex.
func (l *Lobby) oldest() *Match {
	for _, m := range l.matches {
		if m.isInService() {
			return m
		}
	}
	return nil
}

func (m *Match) frames(d time.Duration) int {
	return int(d.Seconds() * float64(m.lobby.config.TickRate))
}

// hasStoodEmpty is true once a second, from when the room has been empty for long enough.
func (m *Match) hasStoodEmpty(players int) bool {
	if players > 0 {
		m.sinceEmpty = 0
		return false
	}
	over := m.sinceEmpty - m.frames(m.lobby.config.Rooms.EmptyTimeout)
	m.sinceEmpty++
	return over >= 0 && over%m.frames(time.Second) == 0
}

// A room that drains stays for this long after its match, so that clients get the result.
const resultTime = time.Second

func (m *Match) hasPlayedOut(server *machine.Server, remotePlayers int) bool {
	mode := server.Director().Game().Mode()
	if m.sinceOver > 0 || mode == nil || mode.MatchState() != gameplay.InProgress {
		m.sinceOver++
	}
	return remotePlayers == 0 || m.sinceOver > m.frames(resultTime)
}
