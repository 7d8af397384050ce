// Package agonestest is a stand-in for the Agones sidecar, on loopback. It has the routes and the
// messages of the SDK's OpenAPI files that a host uses, and fails the test on any other request.
package agonestest

import (
	"encoding/json"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync"
	"testing"
)

// Fault is a way for a sidecar to be out of order.
type Fault int

const (
	// None is a sidecar that works.
	None Fault = iota
	// Away drops each connection.
	Away
	// Hung never answers.
	Hung
	// Failing answers with an error.
	Failing
	// Garbled answers with what is not JSON.
	Garbled
	// Mute does what it is asked to, and then drops the connection in place of the answer to a write.
	Mute
)

// GameServer is the resource behind a sidecar.
type GameServer struct {
	State   string
	Labels  map[string]string
	Deleted bool
	// Capacity is that of the counter "players"; with 0 there is no such counter.
	Players, Capacity int64
}

// Sidecar is safe for concurrent use.
type Sidecar struct {
	t      testing.TB
	server *httptest.Server

	mutex    sync.Mutex
	resource GameServer
	fault    Fault
	calls    map[string]int
	// changed is closed and replaced at each change.
	changed chan struct{}
}

// Start serves a GameServer that is scheduled, until the test ends.
func Start(t testing.TB) *Sidecar {
	s := &Sidecar{t: t, resource: GameServer{State: "Scheduled", Capacity: 100}, calls: map[string]int{}, changed: make(chan struct{})}
	s.server = httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(func() {
		s.Break(Away)
		s.server.Close()
	})
	return s
}

// Port is the value for AGONES_SDK_HTTP_PORT.
func (s *Sidecar) Port() string { return strconv.Itoa(s.server.Listener.Addr().(*net.TCPAddr).Port) }

// Break sets the fault, and cuts the open connections.
func (s *Sidecar) Break(fault Fault) {
	s.mutex.Lock()
	s.fault = fault
	s.mutex.Unlock()
	s.server.CloseClientConnections()
}

// Update changes the GameServer, as the cluster would.
func (s *Sidecar) Update(change func(*GameServer)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	change(&s.resource)
	close(s.changed)
	s.changed = make(chan struct{})
}

// Allocate does what a GameServerAllocation with these labels does.
func (s *Sidecar) Allocate(labels map[string]string) {
	s.Update(func(g *GameServer) { g.State, g.Labels = "Allocated", maps.Clone(labels) })
}

// GameServer returns the resource as it stands.
func (s *Sidecar) GameServer() GameServer {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.resource
}

// Calls counts the requests to a route such as "POST /health", answered or not.
func (s *Sidecar) Calls(route string) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.calls[route]
}

type object = map[string]any

func (s *Sidecar) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	route := r.Method + " " + r.URL.Path
	s.mutex.Lock()
	s.calls[route]++
	fault := s.fault
	s.mutex.Unlock()
	switch {
	case fault == Away:
		panic(http.ErrAbortHandler)
	case fault == Hung:
		<-r.Context().Done()
	case fault == Failing:
		answer(w, http.StatusServiceUnavailable, object{"code": 14, "message": "the cluster is away"})
	case fault == Garbled:
		_, _ = io.WriteString(w, "<html>")
	case route == "GET /gameserver":
		answer(w, http.StatusOK, s.GameServer().message())
	case route == "GET /watch/gameserver":
		s.stream(w, r)
	default:
		status, message := s.write(route, body)
		if fault == Mute {
			panic(http.ErrAbortHandler)
		}
		if status != http.StatusOK {
			s.t.Errorf("the sidecar refused %s %s: %v", route, body, message)
		}
		answer(w, status, message)
	}
}

func (s *Sidecar) write(route string, body []byte) (status int, message object) {
	var fields map[string]string
	if err := json.Unmarshal(body, &fields); err != nil {
		return http.StatusBadRequest, object{"code": 3, "message": err.Error()}
	}
	switch empty := len(fields) == 0; {
	case route == "POST /health" && empty:
	case route == "POST /ready" && empty:
		s.Update(func(g *GameServer) { g.State = "Ready" })
	case route == "POST /shutdown" && empty:
		s.Update(func(g *GameServer) { g.State = "Shutdown" })
	case route == "PATCH /v1beta1/counters/players" && len(fields) == 1 && s.GameServer().Capacity > 0:
		count, err := strconv.ParseInt(fields["count"], 10, 64)
		capacity := s.GameServer().Capacity
		if err != nil || count < 0 || count > capacity {
			return http.StatusBadRequest, object{"code": 11, "message": "out of range"}
		}
		s.Update(func(g *GameServer) { g.Players = count })
		return http.StatusOK, object{"name": "players", "count": int64Text(count), "capacity": int64Text(capacity)}
	default:
		return http.StatusNotFound, object{"code": 5, "message": "not found"}
	}
	return http.StatusOK, object{}
}

func (s *Sidecar) stream(w http.ResponseWriter, r *http.Request) {
	for {
		s.mutex.Lock()
		resource, changed := s.resource, s.changed
		s.mutex.Unlock()
		if json.NewEncoder(w).Encode(object{"result": resource.message()}) != nil || http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-changed:
		case <-r.Context().Done():
			return
		}
	}
}

func (g GameServer) message() object {
	deletedAt, counters := "0", object{}
	if g.Deleted {
		deletedAt = "1700000000"
	}
	if g.Capacity > 0 {
		counters["players"] = object{"count": int64Text(g.Players), "capacity": int64Text(g.Capacity)}
	}
	return object{
		"object_meta": object{"name": "stand-in", "generation": "1", "deletion_timestamp": deletedAt, "labels": g.Labels},
		"spec":        object{"health": object{"disabled": false, "period_seconds": 5, "failure_threshold": 3}},
		"status":      object{"state": g.State, "address": "127.0.0.1", "counters": counters},
	}
}

func int64Text(n int64) string { return strconv.FormatInt(n, 10) }

func answer(w http.ResponseWriter, status int, message object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(message) // only a host that has gone makes this fail
}
