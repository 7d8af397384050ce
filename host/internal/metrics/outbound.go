package metrics

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// WatchOutbound adds the metrics of scripts' HTTP requests. Call finished for each that was sent, with the status 0
// if it got no reply, and refused for each that a limit stopped.
func (m *Metrics) WatchOutbound() (finished func(status int, took time.Duration), refused func()) {
	requests := m.factory.NewCounterVec(prometheus.CounterOpts{
		Namespace: namespace, Name: "outbound_requests_total", Help: "HTTP requests of scripts, by the class of their status, or failed or refused.",
	}, []string{"result"})
	for _, result := range []string{"2xx", "3xx", "4xx", "5xx", "failed"} {
		requests.WithLabelValues(result) // a series that starts at 0 shows its first rise
	}
	seconds := m.factory.NewHistogram(prometheus.HistogramOpts{
		Namespace: namespace, Name: "outbound_request_seconds", Help: "Time that an HTTP request of a script took.",
	})
	return func(status int, took time.Duration) {
		result := "failed"
		if status != 0 {
			result = strconv.Itoa(status/100) + "xx"
		}
		requests.WithLabelValues(result).Inc()
		seconds.Observe(took.Seconds())
	}, requests.WithLabelValues("refused").Inc
}
