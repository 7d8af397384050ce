package metrics

import (
	"log/slog"
	"testing"
	"testing/fstest"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/scripting"
)

func newServer(t testing.TB) *peer.Server {
	files, err := gamefiles.FromFS(fstest.MapFS{
		"experiences/main.lua": {Data: []byte(`return Experience{ GameMode = "mode" }`)},
		"scripts/mode.lua": {Data: []byte(`
			local Mode = Class("Mode", GameMode)
			function Mode:Tick() for _ = 1, 1000 do end end
			return Mode`)},
	}, ".")
	if err != nil {
		t.Fatal(err)
	}
	settings := peer.ServerSettings(config.Default())
	settings.Program, settings.Experience = scripting.Compile(files, settings.Limits), "main"
	settings.Simulated, settings.Log = true, slog.New(slog.DiscardHandler)
	server, err := peer.NewServer(settings)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { server.Stop("") })
	return server
}

func TestAFrameAllocatesNothing(t *testing.T) {
	m, server := New(), newServer(t)
	m.scraped.Store(true)
	allocations := testing.AllocsPerRun(1, func() {
		for range 1000 {
			m.Frame(server, time.Millisecond)
		}
	})
	if allocations > 0 {
		t.Errorf("1,000 frames made %v allocations", allocations)
	}
}

func TestScriptsAreTimedOnlyOnceSomeoneAsks(t *testing.T) {
	m, server := New(), newServer(t)
	for _, scraped := range []bool{false, true} {
		m.scraped.Store(scraped)
		for range 100 * scriptSampling {
			server.Step(0.01)
			m.Frame(server, time.Millisecond)
		}
		if spent := server.Scripts().TimeSpent(); (spent > 0) != scraped {
			t.Errorf("scraped is %v, and scripts took %v", scraped, spent)
		}
	}
}

func BenchmarkFrame(b *testing.B) {
	m, server := New(), newServer(b)
	m.scraped.Store(true)
	for b.Loop() {
		m.Frame(server, time.Millisecond)
	}
}
