package agones_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/internal/agones"
	"github.com/gamehost/gamehost/host/internal/agones/agonestest"
)

const (
	interval = 2 * time.Millisecond
	never    = time.Hour
)

// game is a fake, with its sidecar and its log.
type game struct {
	t       *testing.T
	sidecar *agonestest.Sidecar
	member  *agones.Member
	ready   chan struct{}

	stalled, drained atomic.Bool
	players, checks  atomic.Int64

	mutex     sync.Mutex
	log       strings.Builder
	allocated []string
}

func newGame(t *testing.T) *game {
	t.Parallel()
	return &game{t: t, sidecar: agonestest.Start(t), ready: make(chan struct{})}
}

func (g *game) join(joinTimeout, emptyTimeout time.Duration) {
	sidecar, err := agones.NewSidecar(g.sidecar.Port())
	if err != nil {
		g.t.Fatal(err)
	}
	g.member = agones.Join(agones.Config{
		Sidecar: sidecar, Game: g, Log: slog.New(slog.NewTextHandler(g, nil)),
		Interval: interval, JoinTimeout: joinTimeout, EmptyTimeout: emptyTimeout,
	})
	g.t.Cleanup(g.member.Close)
}

func (g *game) run() {
	close(g.ready)
	g.join(never, never)
}

func (g *game) Ready() <-chan struct{} { return g.ready }
func (g *game) Players() int           { return int(g.players.Load()) }
func (g *game) Drain()                 { g.drained.Store(true) }

func (g *game) Health() error {
	if g.checks.Add(1); g.stalled.Load() {
		return errors.New("stuck")
	}
	return nil
}

func (g *game) Allocate(_ context.Context, experience string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.allocated = append(g.allocated, "<"+experience+">")
}

func (g *game) allocations() string {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return strings.Join(g.allocated, "")
}

func (g *game) Write(text []byte) (int, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.log.Write(text)
}

func (g *game) logged() string {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.log.String()
}

func (g *game) until(what string, holds func() bool) {
	g.t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(interval) {
		if time.Now().After(deadline) {
			g.t.Fatalf("gave up waiting for %s:\n%s", what, g.logged())
		}
	}
}

func (g *game) awaitLog(text string) {
	g.t.Helper()
	g.until(text, func() bool { return strings.Contains(g.logged(), text) })
}

func (g *game) awaitState(state string) {
	g.t.Helper()
	g.until(state, func() bool { return g.sidecar.GameServer().State == state })
}

func (g *game) awaitCount(count int64) {
	g.t.Helper()
	g.until("the count", func() bool { return g.sidecar.GameServer().Players == count })
}

// idle lets many intervals pass, for what must not happen.
func (g *game) idle() {
	target := g.checks.Load() + 25
	g.until("health checks", func() bool { return g.checks.Load() >= target })
}

func (g *game) wantCalls(route string, wanted int) {
	g.t.Helper()
	if got := g.sidecar.Calls(route); got != wanted {
		g.t.Fatalf("%s was called %d times, want %d:\n%s", route, got, wanted, g.logged())
	}
}

func labelled(experience string) map[string]string {
	return map[string]string{agones.ExperienceLabel: experience}
}

func TestAServerIsOfferedOnceLoadedAndAllocatedOnce(t *testing.T) {
	g := newGame(t)
	g.join(never, never)
	g.idle()
	g.wantCalls("POST /ready", 0)
	close(g.ready)
	g.awaitLog("ready to be allocated")
	g.sidecar.Allocate(labelled("duel"))
	g.until("the allocation", func() bool { return g.allocations() != "" })
	g.sidecar.Allocate(labelled("other"))
	g.idle()
	if got := g.allocations(); got != "<duel>" {
		t.Errorf("allocated %s", got)
	}
	g.wantCalls("POST /ready", 1)
	g.member.Shutdown()
	g.awaitState("Shutdown")
	if strings.Contains(g.logged(), "WARN") {
		t.Errorf("a quiet life has warnings:\n%s", g.logged())
	}
}

func TestHealthIsReportedOnlyWhileFramesRun(t *testing.T) {
	g := newGame(t)
	g.run()
	g.until("pings", func() bool { return g.sidecar.Calls("POST /health") > 2 })
	g.stalled.Store(true)
	g.awaitLog("no longer reporting health to Agones: stuck")
	pings := g.sidecar.Calls("POST /health")
	g.idle()
	g.wantCalls("POST /health", pings)
	g.stalled.Store(false)
	g.until("more pings", func() bool { return g.sidecar.Calls("POST /health") > pings })
}

func TestASidecarThatIsLateIsWaitedFor(t *testing.T) {
	for cause, fault := range map[string]agonestest.Fault{
		"GET /gameserver": agonestest.Away, "deadline exceeded": agonestest.Hung,
		"the cluster is away": agonestest.Failing, "invalid character": agonestest.Garbled,
	} {
		t.Run(cause, func(t *testing.T) {
			g := newGame(t)
			g.sidecar.Break(fault)
			g.run()
			g.awaitLog("cannot tell Agones that this server is ready; trying again")
			g.awaitLog(cause)
			g.sidecar.Break(agonestest.None)
			g.awaitLog("ready to be allocated")
			g.awaitState("Ready")
		})
	}
}

func TestWhatHappensInAnOutageIsCaughtUpWith(t *testing.T) {
	g := newGame(t)
	g.players.Store(2)
	g.run()
	g.awaitLog("ready to be allocated")
	g.awaitCount(2)
	g.sidecar.Break(agonestest.Away)
	g.awaitLog("cannot watch")
	g.sidecar.Allocate(nil)
	g.sidecar.Update(func(s *agonestest.GameServer) { s.Players = 0 })
	g.until("many failures", func() bool { return g.sidecar.Calls("POST /health") > 100 })
	g.sidecar.Break(agonestest.None)
	g.until("the allocation", func() bool { return g.allocations() == "<>" })
	g.awaitCount(2)
	g.awaitLog("can report health to Agones now")
	if lines, calls := strings.Count(g.logged(), "cannot report health"), g.sidecar.Calls("POST /health"); lines > calls/10 {
		t.Errorf("%d warnings for %d calls", lines, calls)
	}
}

func TestAServerThatIsTakenIsNeverOffered(t *testing.T) {
	for _, state := range []string{"Allocated", "Reserved", "Shutdown"} {
		t.Run(state, func(t *testing.T) {
			g := newGame(t)
			g.sidecar.Update(func(s *agonestest.GameServer) { s.State = state })
			g.run()
			g.until("a look", func() bool { return g.sidecar.Calls("GET /gameserver") > 0 })
			g.idle()
			g.wantCalls("POST /ready", 0)
		})
	}
}

func TestALostAnswerDoesNotOfferTheServerTwice(t *testing.T) {
	g := newGame(t)
	g.sidecar.Break(agonestest.Mute)
	g.run()
	g.awaitLog("ready to be allocated")
	g.wantCalls("POST /ready", 1)
}

func TestTheCountFollowsPlayersUpToTheCapacity(t *testing.T) {
	g := newGame(t)
	g.run()
	for _, step := range [][2]int64{{3, 3}, {500, 100}, {0, 0}} {
		g.players.Store(step[0])
		g.awaitCount(step[1])
	}
	g.idle()
	g.wantCalls("PATCH /v1beta1/counters/players", 3)
}

func TestAMissingCounterIsExplainedOnce(t *testing.T) {
	g := newGame(t)
	g.sidecar.Update(func(s *agonestest.GameServer) { s.Capacity = 0 })
	g.players.Store(1)
	g.run()
	g.awaitLog("add the counter")
	g.idle()
	if strings.Count(g.logged(), "add the counter") != 1 {
		t.Error(g.logged())
	}
}

func TestAnAllocatedServerEndsWhenNobodyComes(t *testing.T) {
	g := newGame(t)
	close(g.ready)
	g.join(interval, never)
	g.awaitLog("ready to be allocated")
	if g.idle(); g.drained.Load() {
		t.Fatal("it ended before its allocation")
	}
	g.sidecar.Allocate(nil)
	g.until("the end", g.drained.Load)
	g.awaitLog("nobody joined")
}

func TestAnAllocatedServerEndsWhenAllHaveLeft(t *testing.T) {
	g := newGame(t)
	g.sidecar.Allocate(nil)
	close(g.ready)
	g.join(never, interval)
	g.until("the allocation", func() bool { return g.allocations() != "" })
	g.idle()
	g.players.Store(1)
	g.awaitCount(1)
	if g.idle(); g.drained.Load() {
		t.Fatal("it ended before its player left")
	}
	g.players.Store(0)
	g.until("the end", g.drained.Load)
	g.awaitLog("the last player has left")
}

func TestADeletedServerDrains(t *testing.T) {
	g := newGame(t)
	g.run()
	g.sidecar.Update(func(s *agonestest.GameServer) { s.Deleted = true })
	g.until("the end", g.drained.Load)
}

func TestShutdownGivesUpOnASidecarThatIsAway(t *testing.T) {
	g := newGame(t)
	g.sidecar.Break(agonestest.Away)
	g.run()
	g.member.Shutdown()
	g.wantCalls("POST /shutdown", 3)
	g.awaitLog("cannot tell Agones that this server has shut down")
}

func TestOnlyAPortIsTaken(t *testing.T) {
	for _, bad := range []string{"0", "65536", "-1", "http", "9358/x", "1@name", " 9358"} {
		if _, err := agones.NewSidecar(bad); err == nil || !strings.Contains(err.Error(), agones.PortVariable) {
			t.Errorf("%q: %v", bad, err)
		}
	}
}
