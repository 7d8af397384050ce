package lobby

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/internal/cpu"
)

// stuckReason is what a client is told that can go to no other room.
const stuckReason = "The match is not responding; try again"

// watch looks for stuck rooms until the lobby ends. Go cannot stop their goroutines, so the lobby works around them.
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
	for _, m := range l.matches {
		switch {
		case !m.Watch(coreShare):
		case m.IsStuck():
			l.config.Server.Log.Error(fmt.Sprintf("%s is stuck: it has ended no frame for %s, and gets no new players", m, room.StuckAfter),
				"category", "host", "room", m.Code, "players", m.players)
			l.reroute(m)
		default:
			l.config.Server.Log.Info(fmt.Sprintf("%s runs again", m), "category", "host", "room", m.Code)
		}
		if len(m.waiting) > 0 && m.IsLate() && !m.IsStuck() {
			l.keepWaiting(m)
		}
	}
	if l.draining && !l.ended && !slices.ContainsFunc(l.matches, func(m *Match) bool { return !m.MayBeAbandoned() }) {
		l.abandonRooms()
	}
}

var started = time.Now()

// keepWaiting answers the clients that wait at a slow room, or they would time out before it is ready for them.
// It needs the mutex.
func (l *Lobby) keepWaiting(slow *Match) {
	now := time.Since(started)
	slow.waiting = slices.DeleteFunc(slow.waiting, func(a arrival) bool {
		a.conn.Receive(now, beforeWelcome{})
		a.conn.Flush(now)
		return a.conn.Closed() != nil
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
// Each is moved only once, or a playlist that sticks while it loads would open rooms without end.
func (l *Lobby) reroute(stuck *Match) {
	waiting := stuck.waiting
	stuck.waiting = nil
	for _, a := range waiting {
		err := refusal(stuckReason)
		if isResume := a.request.Token != ""; isResume || !a.rerouted {
			a.rerouted = true
			err = l.route(a) // a resume leads back to the same room
		}
		if err != nil {
			l.config.Refused()
			a.conn.Close(err.Error())
		}
	}
	l.config.Flush()
}

// abandonRooms ends a lobby that has only stuck rooms left. It needs the mutex.
func (l *Lobby) abandonRooms() {
	var unsaved []error
	for _, m := range l.matches {
		m.close(ShutdownReason) // in case it comes back before the process ends
		outcome := "it had no save open"
		if count := m.openSaves.Load(); count > 0 {
			outcome = "changes to its open saves since their last write are lost"
			unsaved = append(unsaved, fmt.Errorf("%s was stuck, so the last changes to its open saves (%d) were not stored", m, count))
		}
		l.config.Server.Log.Error(fmt.Sprintf("the shutdown abandons %s, which is stuck: its players are not logged out, and %s", m, outcome),
			"category", "host", "room", m.Code, "players", m.players)
	}
	l.end(errors.Join(unsaved...))
}
