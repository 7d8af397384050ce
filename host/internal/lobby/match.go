package lobby

import (
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/directory"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/room"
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
	entry   *directory.Room
	log     *slog.Logger
	observe func(*peer.Server, time.Duration)

	// outdated is set while the room keeps old code, because it missed a reload and could not take it later.
	outdated atomic.Bool
	// openSaves is as of the end of the last frame, so that it can be read while the room is stuck.
	openSaves atomic.Int64
	// refused is the last program that the room could not catch up with. It belongs to the room's goroutine.
	refused *scripting.Program
}

// IsOutdated is part of directory.Runner.
func (m *Match) IsOutdated() bool { return m.outdated.Load() }

func (m *Match) beforeFrame(server *peer.Server) {
	m.lobby.config.Poll()
	m.catchUp(server)
	m.entry.BeforeFrame(server)
}

func (m *Match) whileHeld(keepAlive func()) {
	m.lobby.config.Poll()
	keepAlive()
	m.lobby.config.Flush()
}

func (m *Match) afterFrame(server *peer.Server, took time.Duration) {
	m.openSaves.Store(int64(server.OpenSaves()))
	m.observe(server, took)
	if limit := m.lobby.config.Rooms.MaxMemory; limit > 0 && took > 0 {
		server.LimitMemory(limit)
	}
	m.entry.AfterFrame(server)
}
