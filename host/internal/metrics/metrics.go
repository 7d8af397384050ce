// Package metrics counts what a host does, for Prometheus.
package metrics

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/stdio"
	"github.com/gamehost/gamehost/runtime/save"
)

// Metrics are those of one host. None has a label for a room, whose codes would make series without end.
type Metrics struct {
	// Refused counts the clients that reached no room.
	Refused prometheus.Counter
	// RoomFailures counts the rooms that ended with an error.
	RoomFailures prometheus.Counter
	// StuckRooms and OutdatedRooms are the lobby's figures, since a stuck room reports none.
	StuckRooms, OutdatedRooms prometheus.Gauge

	registry *prometheus.Registry
	factory  promauto.Factory

	frames                              prometheus.Histogram
	rooms, players, connections, actors prometheus.Gauge
	memory                              prometheus.Gauge
	opened, scriptTime, scriptErrors    prometheus.Counter
	sent, received, reloads, badReloads prometheus.Counter

	// scraped is set by the first request. Until then no script is timed.
	scraped  atomic.Bool
	mutex    sync.Mutex
	reported map[*peer.Server]figures
}

const namespace = "gamehost"

// New returns metrics in a registry of their own, with those of Go and of the process.
func New() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry(), reported: map[*peer.Server]figures{}}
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
	m.StuckRooms = gauge("rooms_stuck", "Rooms that end no frames.")
	m.OutdatedRooms = gauge("rooms_outdated", "Rooms that keep old code, because they missed a reload and could not take it later.")
	m.players = gauge("players", "Remote players, with those who have dropped and may yet resume.")
	m.connections = gauge("connections", "Remote players who are connected.")
	m.actors = gauge("actors", "Actors in all rooms.")
	m.memory = gauge("rooms_memory_bytes", "Memory that the games of all rooms hold, in Lua and in the engine.")
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{
		Namespace: namespace, Name: "largest_room_memory_bytes", Help: "Memory that the game of the largest room holds.",
	}, m.largestRoom)
	m.opened = counter("rooms_opened_total", "Rooms that have been opened.")
	m.RoomFailures = counter("room_failures_total", "Rooms that ended with an error.")
	m.Refused = counter("refused_joins_total", "Clients that were refused before they reached a room.")
	m.scriptTime = counter("script_seconds_total", "Time in Lua and what it called, estimated from a sample of the frames.")
	m.scriptErrors = counter("script_errors_total", "Errors that ended a callback.")
	m.sent = counter("sent_bytes_total", "Bytes of datagrams sent to players.")
	m.received = counter("received_bytes_total", "Bytes of datagrams received from players.")
	m.reloads = counter("reloads_total", "Hot reloads that were tried.")
	m.badReloads = counter("reload_failures_total", "Hot reloads that were refused, and changed nothing.")
	m.factory.NewCounterFunc(prometheus.CounterOpts{
		Namespace: namespace, Name: "dropped_lines_total", Help: "Lines that standard output or standard error did not take.",
	}, func() float64 { return float64(stdio.Dropped()) })
	return m
}

// Handler serves the metrics. For each request it calls refresh, which should have every room Report.
func (m *Metrics) Handler(refresh func(context.Context)) http.Handler {
	serve := promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{MaxRequestsInFlight: 8})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		m.scraped.Store(true)
		refresh(r.Context())
		serve.ServeHTTP(w, r)
	})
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
	counter("save_errors_total", "Calls to the save store that failed, and writes that could not start.", func(s save.Stats) uint64 { return s.Failures })
	counter("save_lost_total", "Times that changes to a save were dropped for good.", func(s save.Stats) uint64 { return s.Lost })
}
