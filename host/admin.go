package host

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"sync"
	"time"
)

func (h *Host) adminRoutes() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /healthz", serveCheck(h.health))
	routes.Handle("GET /readyz", serveCheck(h.readiness))
	routes.Handle("GET /metrics", h.metrics.Handler(h.refreshMetrics))
	routes.HandleFunc("GET /debug/pprof/{name...}", h.serveProfile)
	routes.HandleFunc("POST /reload", h.serveReload)
	if h.devUI != nil {
		h.devUI.Mount(routes)
	}
	return routes
}

// A room that is busy for longer than this keeps its last figures.
const reportTimeout = time.Second

func (h *Host) refreshMetrics(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()
	var reports sync.WaitGroup
	for _, match := range h.lobby.Matches() {
		reports.Go(func() { _ = match.Read(ctx, h.metrics.Report) })
	}
	reports.Wait()
	var stuck, outdated float64
	for _, room := range h.lobby.Statuses() {
		if room.Stuck {
			stuck++
		}
		if room.Outdated {
			outdated++
		}
	}
	h.metrics.StuckRooms.Set(stuck)
	h.metrics.OutdatedRooms.Set(outdated)
}

func (h *Host) serveReload(w http.ResponseWriter, r *http.Request) {
	// A browser sends Origin with every POST, so no web page that the designer visits can ask for this.
	if peer, err := netip.ParseAddrPort(r.RemoteAddr); err != nil || !peer.Addr().Unmap().IsLoopback() || r.Header.Get("Origin") != "" {
		http.Error(w, "a reload can be asked for only from this machine, and not by a web page", http.StatusForbidden)
		return
	}
	report, err := h.Reload(r.Context())
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if err != nil {
		w.WriteHeader(http.StatusUnprocessableEntity)
	}
	fmt.Fprintln(w, report)
}
