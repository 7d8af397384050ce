package lobby

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/internal/cpu"
	"github.com/gamehost/gamehost/net/session"
)

// watch looks for stuck rooms, and for seats that have run out, until the lobby ends.
// Go cannot stop a stuck room's goroutine, so the lobby works around it.
func (l *Lobby) watch() {
	ticker := time.NewTicker(room.WatchInterval)
	defer ticker.Stop()
	var cores cpu.Share
	for {
		select {
		case <-ticker.C:
			l.checkRooms(cores.Look())
		case <-l.done:
			return
		}
	}
}

func (l *Lobby) checkRooms(coreShare float64) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.directory.Expire()
	for _, m := range l.matches {
		switch {
		case !m.Watch(coreShare):
		case m.IsStuck():
			l.config.Server.Log.Error(fmt.Sprintf("%s is stuck: it has ended no frame for %s, and gets no new players", m, room.StuckAfter),
				"category", "host", "room", m.Code, "players", l.directory.Status(m.entry).Players)
			l.reroute(m)
		default:
			l.config.Server.Log.Info(fmt.Sprintf("%s runs again", m), "category", "host", "room", m.Code)
		}
		if m.IsLate() && !m.IsStuck() {
			l.keepWaiting(m)
		}
	}
	if l.directory.IsDraining() && !l.ended && !slices.ContainsFunc(l.matches, func(m *Match) bool { return !m.MayBeAbandoned() }) {
		l.abandonRooms()
	}
}

var started = time.Now()

// keepWaiting answers the clients that wait at a slow room, or they would time out before it is ready for them.
// It needs the mutex.
func (l *Lobby) keepWaiting(slow *Match) {
	now := time.Since(started)
	l.directory.VisitWaiting(slow.entry, func(conn *session.Conn) {
		conn.Receive(now, beforeWelcome{})
		conn.Flush(now)
	})
	l.config.Flush()
}

// beforeWelcome handles a connection that no room has welcomed yet, and so has nothing to say.
type beforeWelcome struct{}

func (beforeWelcome) OnReliable([]byte)           {}
func (beforeWelcome) OnUnreliable(uint64, []byte) {}
func (beforeWelcome) OnDelivered(uint64)          {}
func (beforeWelcome) OnLost(uint64)               {}

// HasRunningRoom reports whether any room is not stuck. Under overload such a room may take long over a frame.
func (l *Lobby) HasRunningRoom() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.ContainsFunc(l.matches, func(m *Match) bool { return !m.IsStuck() })
}

// String names the room for a log or a report.
func (m *Match) String() string { return fmt.Sprintf("room %s (%s)", m.Code, m.Playlist.Name) }

// reroute finds other rooms for the new players who wait at a stuck one. It needs the mutex.
func (l *Lobby) reroute(stuck *Match) {
	for range l.directory.Reroute(stuck.entry) {
		l.config.Refused()
	}
	l.config.Flush()
}

// abandonRooms ends a lobby that has only stuck rooms left. It needs the mutex.
func (l *Lobby) abandonRooms() {
	var unsaved []error
	for _, m := range l.matches {
		l.directory.Close(m.entry, ShutdownReason) // in case it comes back before the process ends
		outcome := "it had no save open"
		if count := m.openSaves.Load(); count > 0 {
			outcome = "changes to its open saves since their last write are lost"
			unsaved = append(unsaved, fmt.Errorf("%s was stuck, so the last changes to its open saves (%d) were not stored", m, count))
		}
		l.config.Server.Log.Error(fmt.Sprintf("the shutdown abandons %s, which is stuck: its players are not logged out, and %s", m, outcome),
			"category", "host", "room", m.Code, "players", l.directory.Status(m.entry).Players)
	}
	l.end(errors.Join(unsaved...))
}
