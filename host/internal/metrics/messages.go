package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/gamehost/gamehost/host/internal/bus"
)

// WatchMessages adds the metrics of a host's bus.
func (m *Metrics) WatchMessages(messages *bus.Bus) {
	counter := func(name, help string, of func(bus.Stats) uint64) {
		m.factory.NewCounterFunc(prometheus.CounterOpts{Namespace: namespace, Name: name, Help: help},
			func() float64 { return float64(of(messages.Stats())) })
	}
	counter("messages_published_total", "Messages that this host published.", func(s bus.Stats) uint64 { return s.Published })
	counter("messages_received_total", "Messages that came from other hosts.", func(s bus.Stats) uint64 { return s.Received })
	counter("messages_dropped_total", "Messages that could not be sent to other hosts, or that a room had no space for.", func(s bus.Stats) uint64 { return s.Dropped })
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Namespace: namespace, Name: "messages_listening", Help: "1 while this host hears the others."},
		func() float64 {
			if messages.Stats().Listening {
				return 1
			}
			return 0
		})
}
