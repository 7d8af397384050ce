// Package metrics counts what a host does, for Prometheus.
package metrics

import (
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/runtime/save"
)

// Metrics are those of one host. None has a label for a room, whose codes would make series without end.
type Metrics struct {
	// Refused counts the clients that reached no room.
	Refused prometheus.Counter
	// RoomFailures counts the rooms that ended with an error.
	RoomFailures prometheus.Counter

	registry *prometheus.Registry
	factory  promauto.Factory

	frames                              prometheus.Histogram
	rooms, players, connections, actors prometheus.Gauge
	opened, scriptTime, scriptErrors    prometheus.Counter
	sent, received, reloads, badReloads prometheus.Counter
}

const namespace = "gamehost"

// New returns metrics in a registry of their own, with those of Go and of the process.
func New() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.factory = promauto.With(m.registry)
	gauge := func(name, help string) prometheus.Gauge {
		return m.factory.NewGauge(prometheus.GaugeOpts{Namespace: namespace, Name: name, Help: help})
	}
	counter := func(name, help string) prometheus.Counter {
		return m.factory.NewCounter(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help})
	}
	m.frames = m.factory.NewHistogram(prometheus.HistogramOpts{
		Namespace: namespace, Name: "frame_seconds", Help: "Time that one frame of one room took, with its sends.",
		Buckets: []float64{.0001, .00025, .0005, .001, .0025, .005, .01, .0167, .0334, .05, .1, .25, 1},
	})
	m.rooms = gauge("rooms", "Rooms that are open.")
	m.players = gauge("players", "Remote players, with those who have dropped and may yet resume.")
	m.connections = gauge("connections", "Remote players who are connected.")
	m.actors = gauge("actors", "Actors in all rooms.")
	m.opened = counter("rooms_opened_total", "Rooms that have been opened.")
	m.RoomFailures = counter("room_failures_total", "Rooms that ended with an error.")
	m.Refused = counter("refused_joins_total", "Clients that were refused before they reached a room.")
	m.scriptTime = counter("script_seconds_total", "Time in Lua and what it called, estimated from a sample of the frames.")
	m.scriptErrors = counter("script_errors_total", "Errors that ended a callback.")
	m.sent = counter("sent_bytes_total", "Bytes of datagrams sent to players.")
	m.received = counter("received_bytes_total", "Bytes of datagrams received from players.")
	m.reloads = counter("reloads_total", "Hot reloads that were tried.")
	m.badReloads = counter("reload_failures_total", "Hot reloads that failed, in any room.")
	return m
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 8})
}

// CountReload counts a reload that ended with err.
func (m *Metrics) CountReload(err error) {
	if m.reloads.Inc(); err != nil {
		m.badReloads.Inc()
	}
}

// WatchSaves adds the metrics of a host's save queue.
func (m *Metrics) WatchSaves(queue *save.Queue) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: "save_pending", Help: "Requests that wait for the save store."},
		func() float64 { return float64(queue.Stats().Pending) })
	counter := func(name, help string, of func(save.Stats) uint64) {
		m.factory.NewCounterFunc(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help},
			func() float64 { return float64(of(queue.Stats())) })
	}
	counter("save_loads_total", "Saves loaded.", func(s save.Stats) uint64 { return s.Loads })
	counter("save_writes_total", "Saves written.", func(s save.Stats) uint64 { return s.Writes })
	counter("save_conflicts_total", "Writes that found another server's record.", func(s save.Stats) uint64 { return s.Conflicts })
	counter("save_errors_total", "Calls to the save store that failed.", func(s save.Stats) uint64 { return s.Failures })
}

// Room adds one room's figures to the host's. It belongs to the room's goroutine.
type Room struct {
	all *Metrics
	// untilReport counts frames down from period.
	period, untilReport int
	reported            figures
}

type figures struct {
	rooms, players, connections, actors, errors, sent, received float64
	scriptTime                                                  time.Duration
}

// Reading the clock around each callback would slow a frame with many small ones, so one frame
// in this many is timed. They are picked at random, or a timer with the same period would be missed.
const scriptSampling = 8

// NewRoom returns the meter of a room, which reports once in tickRate frames.
func (m *Metrics) NewRoom(tickRate int) *Room {
	m.opened.Inc()
	return &Room{all: m, period: tickRate}
}

// Frame counts a frame.
func (r *Room) Frame(server *machine.Server, took time.Duration) {
	r.all.frames.Observe(took.Seconds())
	server.Scripts().SetTimed(rand.N(scriptSampling) == 0)
	if r.untilReport--; r.untilReport <= 0 {
		r.untilReport = r.period
		r.report(read(server))
	}
}

// Stopped takes the room out of the gauges.
func (r *Room) Stopped(server *machine.Server) {
	last := read(server)
	last.rooms, last.players, last.connections, last.actors = 0, 0, 0, 0
	r.report(last)
}

func read(server *machine.Server) figures {
	f := figures{rooms: 1, errors: float64(server.Engine().FaultCount()), scriptTime: server.Scripts().TimeSpent()}
	f.actors = float64(server.Engine().Counts().Actors)
	if driver := server.Driver(); driver != nil {
		stats := driver.Stats()
		f.players, f.connections = float64(driver.PlayerCount()), float64(len(stats.Connections))
		f.sent, f.received = float64(stats.BytesSent), float64(stats.BytesReceived)
	}
	return f
}

func (r *Room) report(now figures) {
	all, before := r.all, r.reported
	all.rooms.Add(now.rooms - before.rooms)
	all.players.Add(now.players - before.players)
	all.connections.Add(now.connections - before.connections)
	all.actors.Add(now.actors - before.actors)
	// A counter panics if it is taken down.
	all.scriptTime.Add(max(0, (now.scriptTime-before.scriptTime).Seconds()*scriptSampling))
	all.scriptErrors.Add(max(0, now.errors-before.errors))
	all.sent.Add(max(0, now.sent-before.sent))
	all.received.Add(max(0, now.received-before.received))
	r.reported = now
}
