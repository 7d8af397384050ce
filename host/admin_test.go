package host_test

import (
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/runtime/engine"
)

func (s *server) expect(path string, status int, text string) {
	s.t.Helper()
	if got, body := get(s.t, s.Addresses().Admin+path); got != status || !strings.Contains(body, text) {
		s.t.Fatalf("%s gave %d %.200q, want %d %q", path, got, body, status, text)
	}
}

func (s *server) awaitStatus(path string, status int) {
	s.t.Helper()
	s.until(path+" to be "+http.StatusText(status), func() bool {
		time.Sleep(50 * time.Millisecond)
		got, _ := get(s.t, s.Addresses().Admin+path)
		return got == status
	})
}

func TestHealthFollowsTheFrames(t *testing.T) {
	t.Parallel()
	var frames sync.Mutex
	s := serve(t, nil, host.Options{AfterFrame: func(*engine.Engine, time.Duration) {
		frames.Lock()
		defer frames.Unlock()
	}})
	s.expect("/healthz", http.StatusOK, "ok")
	func() {
		frames.Lock()
		defer frames.Unlock()
		s.awaitStatus("/healthz", http.StatusServiceUnavailable)
		s.expect("/readyz", http.StatusServiceUnavailable, "no room has ended a frame")
		s.expect("/metrics", http.StatusOK, "gamehost_frame_seconds_count")
	}()
	s.awaitStatus("/healthz", http.StatusOK)
}

func TestAHostThatDrainsIsHealthyButNotReady(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"gamehost.toml": "rooms.drain_timeout = '1h'"}, host.Options{})
	s.join(host.JoinRequest{})
	s.expect("/readyz", http.StatusOK, "ok")
	s.Drain()
	s.expect("/readyz", http.StatusServiceUnavailable, "shutting down")
	s.expect("/healthz", http.StatusOK, "ok")
}

func TestAHostThatIsLoadingIsHealthyButNotReady(t *testing.T) {
	t.Parallel()
	s := launch(t, map[string]string{
		"experiences/main.lua": `return Experience{ Actions = { Action.Custom{ Activate = function() print("loading") Wait(1e6) end } } }`,
	}, host.Options{})
	s.await("loading")
	s.expect("/readyz", http.StatusServiceUnavailable, "loading")
	s.expect("/healthz", http.StatusOK, "ok")
}

func TestProfilesAreServedOnlyOnRequest(t *testing.T) {
	t.Parallel()
	serve(t, nil, host.Options{}).expect("/debug/pprof/heap", http.StatusNotFound, "--pprof")
	s := serve(t, map[string]string{"gamehost.toml": "pprof = true"}, host.Options{})
	s.expect("/debug/pprof/goroutine?debug=1", http.StatusOK, "room.(*Room).play")
	for _, name := range []string{"heap", "allocs", "threadcreate"} {
		s.expect("/debug/pprof/"+name, http.StatusOK, "\x1f\x8b")
	}
	s.expect("/debug/pprof/profile?seconds=1", http.StatusOK, "\x1f\x8b")
	s.expect("/debug/pprof/profile?seconds=-1", http.StatusBadRequest, "whole number")
	for _, path := range []string{"/debug/pprof/heap", "/metrics"} {
		if status, _ := get(t, s.Addresses().WebSocket+path); status == http.StatusOK {
			t.Errorf("players can read %s", path)
		}
	}
}

const savingMode = `
local Visits = Class("Visits", SaveGame, { Properties = { Count = Type.Int } })
local Mode = Class("Mode", GameMode, { PlayerSaveClass = Visits })
function Mode:Tick() for _ = 1, 100 do end end
function Mode:OnPlayerSaveLoaded(pc, save)
  save.Count = save.Count + 1
  print("visit", save.Count, World.Options.RoomCode)
  if pc.PlayerState.PlayerName == "Clumsy" then error("oops") end
end
return Mode`

func TestRoomsShareTheSaveStore(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"scripts/server/mode.lua": savingMode}, host.Options{})
	ann, _ := s.join(host.JoinRequest{Credentials: []string{"secret"}})
	s.await("visit\t1")
	ann.stop()
	s.awaitMetric("gamehost_save_writes_total", 1)
	_, code := s.join(host.JoinRequest{Credentials: []string{"secret"}, Room: "new:"})
	s.await("visit\t2\t" + code)
}

func TestMetricsAddUpTheRooms(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"scripts/server/mode.lua": savingMode, "gamehost.toml": "tick_rate = 120\nrooms.empty_timeout = 0"}, host.Options{})
	s.join(host.JoinRequest{})
	clumsy, _ := s.join(host.JoinRequest{Name: "Clumsy", Room: "new:"})
	for name, value := range map[string]float64{"rooms": 2, "players": 2, "connections": 2, "script_errors_total": 1, "save_loads_total": 2} {
		s.awaitMetric("gamehost_"+name, value)
	}
	for _, name := range []string{"actors", "frame_seconds_sum", "script_seconds_total", "sent_bytes_total", "received_bytes_total"} {
		s.until(name, func() bool { return s.metric("gamehost_"+name) > 0 })
	}
	sent := s.metric("gamehost_sent_bytes_total")
	clumsy.stop()
	s.awaitMetric("gamehost_rooms", 1)
	s.save(map[string]string{"scripts/server/mode.lua": "not Lua"})
	_, _ = s.Reload(t.Context())
	for name, value := range map[string]float64{"players": 1, "rooms_opened_total": 2, "script_errors_total": 1, "reloads_total": 1, "reload_failures_total": 1} {
		s.awaitMetric("gamehost_"+name, value)
	}
	if s.metric("gamehost_sent_bytes_total") < sent {
		t.Error("a room that closed took its bytes with it")
	}
}

func TestTheManualListsEveryMetric(t *testing.T) {
	t.Parallel()
	manual, err := os.ReadFile("../docs/operations.md")
	if err != nil {
		t.Fatal(err)
	}
	names := func(pattern, text string) (found []string) {
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			found = append(found, match[1])
		}
		return slices.Sorted(slices.Values(found))
	}
	_, text := get(t, serve(t, nil, host.Options{}).Addresses().Admin+"/metrics")
	served, listed := names(`# TYPE (gamehost_\w+)`, text), names("(?m)^\\| `(gamehost_\\w+)`", string(manual))
	if len(served) == 0 || !slices.Equal(served, listed) {
		t.Errorf("served %q\nlisted %q", served, listed)
	}
}
