package host

import (
	"cmp"
	"net/http"
	"runtime"
	"runtime/pprof"
	"strconv"
	"time"
)

const maxProfileSeconds = 300

// serveProfile stands in for net/http/pprof, whose mere import would publish profiles on the default
// routes of every program that embeds a host.
func (h *Host) serveProfile(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	switch profile := pprof.Lookup(name); {
	case !h.settings.Pprof:
		http.Error(w, "profiles are off; run with --pprof, or set pprof = true", http.StatusNotFound)
	case name == "profile":
		serveCPUProfile(w, r)
	case profile == nil:
		http.Error(w, "the profiles are: profile (CPU), heap, allocs, goroutine, threadcreate", http.StatusNotFound)
	default:
		if r.FormValue("gc") != "" {
			runtime.GC()
		}
		debug, _ := strconv.Atoi(r.FormValue("debug"))
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_ = profile.WriteTo(w, debug) // only a client that has gone makes this fail
	}
}

func serveCPUProfile(w http.ResponseWriter, r *http.Request) {
	seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), "30"))
	if err != nil || seconds < 1 || seconds > maxProfileSeconds {
		http.Error(w, "seconds takes a whole number from 1 to "+strconv.Itoa(maxProfileSeconds), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	if err := pprof.StartCPUProfile(w); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	defer pprof.StopCPUProfile()
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-r.Context().Done():
	}
}
