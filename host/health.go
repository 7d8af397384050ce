package host

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// A host in which no room ends a frame for this long has hung. One stuck room among others that run
// does not count, since a restart would end them too. Nor do rooms that only wait for a core.
const stallTime = 5 * time.Second

// health is nil while frames run and the sockets are served.
func (h *Host) health() error {
	if players := h.ports.players.Load(); players != nil && players.Err() != nil {
		return fmt.Errorf("the players' port has failed: %w", players.Err())
	}
	silence := time.Since(h.started) - time.Duration(h.lastFrame.Load())
	if silence > stallTime && !h.debugger.IsHolding() && (!h.isReady() || !h.lobby.HasRunningRoom()) {
		return fmt.Errorf("no room has ended a frame for %s", silence.Truncate(time.Second))
	}
	return nil
}

// readiness is nil while a new player could be sent here.
func (h *Host) readiness() error {
	switch {
	case h.drained.Err() != nil:
		return errors.New("shutting down")
	case !h.isReady():
		return errors.New("loading")
	}
	return h.health()
}

func serveCheck(check func() error) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if err := check(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}
