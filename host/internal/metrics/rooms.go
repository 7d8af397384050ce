package metrics

import (
	"math/rand/v2"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
)

// figures are one room's part of the metrics.
type figures struct {
	rooms, players, connections, actors, errors, sent, received, memory float64
	scriptTime                                                          time.Duration
}

// Reading the clock around each callback would slow a frame with many small ones, so one frame
// in this many is timed. They are picked at random, or a timer with the same period would be missed.
const scriptSampling = 32

// Opened counts a new room.
func (m *Metrics) Opened() { m.opened.Inc() }

// Frame counts a frame, on its room's goroutine. It takes no lock and allocates nothing.
func (m *Metrics) Frame(server *peer.Server, took time.Duration) {
	m.frames.Observe(took.Seconds())
	server.Scripts().SetTimed(m.scraped.Load() && rand.N(scriptSampling) == 0)
}

// Report brings a room's part up to date, on its goroutine.
func (m *Metrics) Report(server *peer.Server) {
	now := read(server)
	now.memory = float64(server.RecentMemory())
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.add(m.reported[server], now)
	m.reported[server] = now
}

// Stopped is a room's last report, which takes it out of the gauges.
func (m *Metrics) Stopped(server *peer.Server) {
	last := read(server)
	last.rooms, last.players, last.connections, last.actors = 0, 0, 0, 0
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.add(m.reported[server], last)
	delete(m.reported, server)
}

func (m *Metrics) largestRoom() (bytes float64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, room := range m.reported {
		bytes = max(bytes, room.memory)
	}
	return bytes
}

func read(server *peer.Server) figures {
	f := figures{rooms: 1, errors: float64(server.Engine().FaultCount()), scriptTime: server.Scripts().TimeSpent()}
	f.actors = float64(server.Engine().Counts().Actors)
	if driver := server.Driver(); driver != nil {
		stats := driver.Stats()
		f.players, f.connections = float64(driver.PlayerCount()), float64(len(stats.Connections))
		f.sent, f.received = float64(stats.BytesSent), float64(stats.BytesReceived)
	}
	return f
}

func (m *Metrics) add(before, now figures) {
	m.rooms.Add(now.rooms - before.rooms)
	m.players.Add(now.players - before.players)
	m.connections.Add(now.connections - before.connections)
	m.memory.Add(now.memory - before.memory)
	m.actors.Add(now.actors - before.actors)
	// A counter panics if it is taken down.
	m.scriptTime.Add(max(0, (now.scriptTime-before.scriptTime).Seconds()*scriptSampling))
	m.scriptErrors.Add(max(0, now.errors-before.errors))
	m.sent.Add(max(0, now.sent-before.sent))
	m.received.Add(max(0, now.received-before.received))
}
