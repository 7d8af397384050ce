package tests

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/engine"
)

func loopbackSettings() config.Config {
	settings := config.Default()
	settings.Listen, settings.HTTP, settings.Admin, settings.Log.Level = "127.0.0.1:0", "", "", slog.LevelError
	return settings
}

// runHost returns once players can join.
func runHost(b *testing.B, argument string, options host.Options) (h *host.Host, stop func()) {
	b.Helper()
	game, err := host.FindGame(argument)
	if err == nil {
		h, err = host.New(game, loopbackSettings(), options)
	}
	if err != nil {
		b.Fatal(err)
	}
	ctx, cancel := context.WithCancel(b.Context())
	ended := make(chan error, 1)
	go func() { ended <- h.Run(ctx) }()
	select {
	case <-h.Ready():
	case err := <-ended:
		b.Fatal(err)
	}
	return h, func() {
		cancel()
		<-ended
	}
}

// BenchmarkStart times the arena from its files to Loaded. Run it with -benchtime 1x, so that nothing is cached.
func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		_, stop := runHost(b, "../experiences/arena.lua", host.Options{Output: io.Discard})
		b.StopTimer()
		stop()
		b.StartTimer()
	}
}

const (
	benchFiles   = 200
	benchClients = 8
	benchClass   = `local DAMAGE, hits, names = %d, 0, { "a", "b" }
local C = Class("C", Actor, { Properties = { Health = Type.Int{ Default = 100, Replicate = "All" }, Speed = 6 }, Events = { "OnDied" } })
local function clamp(n) return math.max(n, 0) end
function C:BeginPlay() self:Every(1, function() hits = hits + DAMAGE end) %[2]s end
function C:Hurt() self.Health = clamp(self.Health - DAMAGE) end
function C:Describe() return names[1] end
function C:OnReload() %[2]s end
return C
`
)

// BenchmarkSaveToNewCode saves files of a running game, each a class with a live actor, and waits until the
// server and every client run them. The clients share the process, and the machine's cores, with the server.
func BenchmarkSaveToNewCode(b *testing.B) {
	for _, changed := range []int{1, benchFiles} {
		b.Run(fmt.Sprintf("%d of %d files", changed, benchFiles), func(b *testing.B) { benchmarkReload(b, changed) })
	}
}

func classFiles(count, version int) map[string]string {
	files := map[string]string{"scripts/m0.lua": fmt.Sprintf(benchClass, version, `print("runs")`)}
	for i := 1; i < count; i++ {
		files[fmt.Sprintf("scripts/m%d.lua", i)] = fmt.Sprintf(benchClass, version, "")
	}
	return files
}

func benchmarkReload(b *testing.B, changed int) {
	folder := b.TempDir()
	save(b, folder, classFiles(benchFiles, 0))
	save(b, folder, map[string]string{"experiences/main.lua": fmt.Sprintf(`local actors = {}
		for i = 1, %d do actors[i] = { Class = "m" .. i - 1 } end
		return Experience{ Actors = actors }`, benchFiles)})
	server, clients, stalls := make(printed, 1), make(printed, benchClients), &stallMeter{Handler: slog.DiscardHandler}
	h, stop := runHost(b, folder, host.Options{Output: server, Log: slog.New(stalls), AfterFrame: stalls.afterFrame})
	defer stop()
	ctx, leave := context.WithCancel(b.Context())
	var joined sync.WaitGroup
	defer joined.Wait()
	defer leave()
	joined.Go(func() {
		if err := host.Join(ctx, host.JoinRequest{Address: h.Addresses().UDP, Count: benchClients}, loopbackSettings(), host.Options{Output: clients}); err != nil {
			b.Error(err)
		}
	})
	server.await(b, 1)
	clients.await(b, benchClients)

	var onServer, everywhere, stalled []time.Duration
	for version := 1; b.Loop(); version++ {
		time.Sleep(300 * time.Millisecond)
		save(b, folder, classFiles(changed, version))
		saved := time.Now()
		onServer = append(onServer, server.await(b, 1).Sub(saved))
		everywhere = append(everywhere, clients.await(b, benchClients).Sub(saved))
		stalled = append(stalled, stalls.take())
	}
	b.ReportMetric(0, "ns/op")
	for unit, times := range map[string][]time.Duration{"ms-to-server": onServer, "ms-to-last-client": everywhere, "ms-stall": stalled} {
		slices.Sort(times)
		b.ReportMetric(times[len(times)/2].Seconds()*1000, unit)
	}
}

// printed receives the time of each "runs" that a script prints.
type printed chan time.Time

func (p printed) Write(text []byte) (int, error) {
	if bytes.HasPrefix(text, []byte("runs")) {
		p <- time.Now()
	}
	return len(text), nil
}

func (p printed) await(b *testing.B, count int) (last time.Time) {
	for range count {
		select {
		case last = <-p:
		case <-time.After(patience):
			b.Fatal("the new code did not run")
		}
	}
	return last
}

// stallMeter adds the time that a reload's log line gives to that of the frame after it.
type stallMeter struct {
	slog.Handler
	mutex         sync.Mutex
	reload, total time.Duration
}

func (m *stallMeter) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelInfo
}
func (m *stallMeter) WithAttrs([]slog.Attr) slog.Handler { return m }

func (m *stallMeter) Handle(_ context.Context, record slog.Record) error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for attribute := range record.Attrs {
		if attribute.Key == "took" {
			m.reload = attribute.Value.Duration()
		}
	}
	return nil
}

func (m *stallMeter) afterFrame(_ *engine.Engine, took time.Duration) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.reload > 0 {
		m.reload, m.total = 0, m.reload+took
	}
}

func (m *stallMeter) take() time.Duration {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.total
}
