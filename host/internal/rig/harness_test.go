package rig

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting"
)

func sources(files map[string]string) map[string][]byte {
	converted := map[string][]byte{}
	for path, text := range files {
		converted[path] = []byte(text)
	}
	return converted
}

func startGame(t testing.TB, seed int64, files map[string]string) *Game {
	t.Helper()
	g, err := Rig{Settings: config.Default(), Forgetful: true}.StartGame(scripting.RigStart{
		Experience: "test", Files: sources(files), Mode: engine.DedicatedServer, Seed: seed,
	})
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	t.Cleanup(func() {
		if unread := g.Close(); len(unread) > 0 {
			t.Errorf("seed %d: errors were logged:\n%s", seed, strings.Join(unread[:min(len(unread), 5)], "\n"))
		}
	})
	return g
}

func join(t testing.TB, g *Game, wait bool) *Client {
	t.Helper()
	c, err := g.JoinClient(scripting.RigJoin{NoWait: !wait})
	if err != nil {
		t.Fatalf("seed %d: %v", g.seed, err)
	}
	return c
}

// leave disconnects a client and forgets it, so that it holds no memory.
func leave(t testing.TB, g *Game, c *Client) {
	t.Helper()
	if closed := c.Reason(); closed != "" {
		t.Fatalf("seed %d: client %s was disconnected: %s", g.seed, c.label, closed)
	}
	c.client.Stop("done")
	if logged := c.Errors(); len(logged) > 0 {
		t.Fatalf("seed %d: client %s logged: %s", g.seed, c.label, logged[0])
	}
	g.clients = slices.DeleteFunc(g.clients, func(other *Client) bool { return other == c })
}

func liveHeap() uint64 {
	var stats runtime.MemStats
	for range 3 { // weak caches let go one collection after their holders
		runtime.GC()
		runtime.Gosched()
	}
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
