package host_test

import (
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/runtime/engine"
)

func TestAClientCannotFillTheLogOrPutItsSecretThere(t *testing.T) {
	t.Parallel()
	log := &transcript{t: t}
	s := serve(t, map[string]string{"scripts/server/mode.lua": `
		local Mode = Class("Mode", GameMode)
		function Mode:PreLogin(options) return options.Refuse end
		return Mode`,
	}, host.Options{Log: slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	long, secret := strings.Repeat("n", 3000), []string{"my-own-secret"}
	named, _ := s.join(host.JoinRequest{Name: "\x1b" + long, Credentials: secret})
	named.stop()
	s.join(host.JoinRequest{})
	s.dial(host.JoinRequest{Options: map[string]string{"Refuse": long}, Credentials: secret}).awaitEnd("nnn")
	s.dial(host.JoinRequest{Room: long, Credentials: secret}).awaitEnd("no room")
	log.await(`a player joined.* player=n{32} `)
	log.await(`a player left.* player=n{32} `)
	log.await(`a player joined.* player="Player 2"`)
	log.await(`(?s)was refused.*was refused`)
	for line := range strings.Lines(log.String()) {
		if len(line) > 500 || strings.Contains(line, secret[0]) {
			t.Errorf("logged %.600q", line)
		}
	}
	s.awaitMetric("gamehost_refused_joins_total", 1) // the GameMode's refusal is not the host's
}

func TestAPanicInAsyncWorkEndsOneRoom(t *testing.T) {
	t.Parallel()
	var armed atomic.Bool
	var victim atomic.Pointer[engine.Engine]
	s := serve(t, nil, host.Options{AfterFrame: func(e *engine.Engine, _ time.Duration) {
		victim.CompareAndSwap(nil, e)
		if victim.Load() == e && armed.Swap(false) {
			e.Async(failInTheBackground, func() { t.Error("work that panicked counted as done") })
		}
	}})
	unlucky, _ := s.join(host.JoinRequest{})
	_, code := s.join(host.JoinRequest{Room: "new:"})
	armed.Store(true)
	unlucky.awaitEnd("the server's game failed")
	s.await("a room failed.*internal error: a bug in the background.*failInTheBackground")
	s.awaitMetric("gamehost_room_failures_total", 1)
	s.join(host.JoinRequest{Room: code})
}

func failInTheBackground() { panic("a bug in the background") }
func TestADroppedPlayerCountsAsAPlayerButNotAsAConnection(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"gamehost.toml": "net.timeout = 3\nnet.reconnect_grace = '1h'\nrooms.drain_timeout = '1h'"}, host.Options{})
	_, conn := s.connect(s.Addresses().UDP, replication.Request{}, nil)
	conn.Abandon()
	s.awaitMetric("gamehost_connections", 0)
	s.awaitMetric("gamehost_players", 1)
	s.Drain()
	s.await("no more players can join")
	s.dial(host.JoinRequest{}).awaitEnd("shutting down")
	s.awaitMetric("gamehost_refused_joins_total", 1)
}

func TestABusyRoomKeepsItsLastFigures(t *testing.T) {
	t.Parallel()
	var frames sync.Mutex
	s := serve(t, nil, host.Options{AfterFrame: func(*engine.Engine, time.Duration) {
		frames.Lock()
		defer frames.Unlock()
	}})
	s.join(host.JoinRequest{})
	s.awaitMetric("gamehost_players", 1)
	frames.Lock()
	defer frames.Unlock()
	for range 2 { // the first may come before the room reaches the lock
		if players := s.metric("gamehost_players"); players != 1 {
			t.Errorf("a busy room has %v players", players)
		}
	}
}

func TestTheMetricsGiveTheMemoryOfAllRoomsAndOfTheLargest(t *testing.T) {
	t.Parallel()
	files := twoPlaylists("")
	files["experiences/other.lua"] = `Hoard = ("x"):rep(10e6) return Experience{ GameMode = "server.mode" }`
	s := serve(t, files, host.Options{})
	s.join(host.JoinRequest{Room: "other"})
	s.join(host.JoinRequest{Room: "new:other"})
	s.until("the memory of three rooms", func() bool {
		all, largest := s.metric("gamehost_rooms_memory_bytes"), s.metric("gamehost_largest_room_memory_bytes")
		return all > 20e6 && all < 23e6 && largest > 10e6 && largest < 11e6
	})
}
