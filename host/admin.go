package host

import (
	"fmt"
	"net/http"
	"net/netip"
)

func (h *Host) adminRoutes() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /healthz", serveCheck(h.health))
	routes.Handle("GET /readyz", serveCheck(h.readiness))
	routes.Handle("GET /metrics", h.metrics.Handler())
	routes.HandleFunc("GET /debug/pprof/{name...}", h.serveProfile)
	routes.HandleFunc("POST /reload", h.serveReload)
	if h.desk != nil {
		h.desk.Mount(routes)
	}
	return routes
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
