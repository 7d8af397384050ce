package host_test

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/engine"
)

// gate is a native class whose BeginPlay does not return until the test opens it.
type gate struct {
	class   *engine.Class
	reached chan struct{}
	open    func()
}

func newGate(t *testing.T) *gate {
	opened := make(chan struct{})
	g := &gate{reached: make(chan struct{}, 100), open: sync.OnceFunc(func() { close(opened) })}
	g.class = engine.MustClass(engine.ClassSpec{Name: "Gate", Parent: engine.ActorClass, Methods: map[string]engine.Method{
		"BeginPlay": engine.Notify(func(*engine.Actor) {
			g.reached <- struct{}{}
			<-opened
		}),
	}})
	t.Cleanup(g.open)
	return g
}

// A room gets stuck when a player named Blocker joins it.
const blockingMode = `
local Visits = Class("Visits", SaveGame, { AutosaveInterval = 0, Properties = { Count = Type.Int } })
local Mode = Class("Mode", GameMode, { --[[settings]] })
function Mode:PostLogin(pc)
  if pc.PlayerState.PlayerName == "Blocker" then World:SpawnActor("server.crate") World:SpawnActor(Gate) end
end
function Mode:Logout(pc) print("logout", pc.PlayerState.PlayerName) end
function Mode:OnReload() print("version 1", World.Options.RoomCode) end
return Mode`

// serveStuck returns a host with Ann in a room that runs, and Bob in one of the playlist "other" that has just blocked.
func serveStuck(t *testing.T, mode string) (s *server, g *gate, running, stuck string) {
	g = newGate(t)
	files := twoPlaylists("rooms.drain_timeout = '1h'\nnet.timeout = 60\n")
	files["scripts/server/mode.lua"], files["scripts/server/crate.lua"] = mode, `return Class("Crate", Actor)`
	s = serve(t, files, host.Options{Classes: []*engine.Class{g.class}})
	_, running = s.join(host.JoinRequest{Name: "Ann"})
	_, stuck = s.join(host.JoinRequest{Name: "Bob", Room: "other"})
	s.dial(host.JoinRequest{Name: "Blocker", Room: stuck})
	s.until("the room to block", func() bool { return len(g.reached) > 0 })
	return s, g, running, stuck
}

func TestAStuckRoomIsNamedAndGetsNoPlayersUntilItComesBack(t *testing.T) {
	t.Parallel()
	s, g, _, stuck := serveStuck(t, blockingMode)
	// This one arrives before anybody knows, and is moved.
	if _, code := s.join(host.JoinRequest{Room: "other"}); code == stuck {
		t.Error("a player was put in the stuck room")
	}
	s.await("ERROR.*room " + stuck + ` \(other\) is stuck`)
	s.dial(host.JoinRequest{Room: stuck}).awaitEnd("The match is not responding")
	if _, list := get(t, s.Addresses().WebSocket+"/rooms"); strings.Contains(list, stuck) {
		t.Errorf("the stuck room is offered: %s", list)
	}
	s.awaitMetric("gamehost_rooms_stuck", 1)
	s.expect("/healthz", http.StatusOK, "ok")
	s.expect("/readyz", http.StatusOK, "ok")

	g.open()
	s.await("room " + stuck + ` \(other\) runs again`)
	s.awaitMetric("gamehost_rooms_stuck", 0)
	s.join(host.JoinRequest{Room: stuck})
}

func TestAStuckRoomHoldsUpNoReloadAndCatchesUp(t *testing.T) {
	t.Parallel()
	s, g, running, stuck := serveStuck(t, blockingMode)
	for _, version := range []string{"version 2", "version 3"} {
		report := s.mustReload(map[string]string{"scripts/server/mode.lua": strings.Replace(blockingMode, "version 1", version, 1)})
		expectText(t, report, "warning: room "+stuck+" (other) is stuck")
		s.await(version + "\t" + running)
	}
	g.open()
	s.await("version 3\t" + stuck)
	if strings.Contains(s.String(), "version 2\t"+stuck) {
		t.Error("the room ran code that was out of date")
	}
}

func TestARoomThatCannotCatchUpSaysSoAndBlocksNoLaterEdit(t *testing.T) {
	t.Parallel()
	s, g, _, stuck := serveStuck(t, blockingMode)
	s.mustReload(map[string]string{"scripts/server/crate.lua": `return Class("Box", Actor)`})
	g.open()
	s.await("room " + stuck + ` \(other\) missed a reload and cannot take it.*class Crate is gone`)
	s.awaitMetric("gamehost_rooms_outdated", 1)
	s.await("runs again")
	if _, code := s.join(host.JoinRequest{Room: "other"}); code == stuck {
		t.Error("a player was sent to old code")
	}
	expectText(t, s.mustReload(map[string]string{"scripts/new.lua": "return 1"}), "room "+stuck+" (other) keeps its old code")
	s.mustReload(map[string]string{"scripts/server/crate.lua": `return Class("Crate", Actor)`})
	s.awaitMetric("gamehost_rooms_outdated", 0)
}

func TestAShutdownAbandonsAStuckRoomAndFailsOnlyIfItHadSaves(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ settings, logged, err string }{
		"no saves": {"", "it had no save open", ""},
		"saves":    {"PlayerSaveClass = Visits", "open saves since their last write are lost", "were not stored"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, _, _, stuck := serveStuck(t, strings.Replace(blockingMode, "--[[settings]]", c.settings, 1))
			s.cancel()
			s.awaitEnd(c.err)
			s.await("abandons room " + stuck + ".*" + c.logged)
			s.await("logout\tAnn")
		})
	}
}

func TestADrainDoesNotWaitForAStuckRoom(t *testing.T) {
	t.Parallel()
	g := newGate(t)
	files := map[string]string{
		"gamehost.toml": "rooms.drain_timeout = '1h'", "scripts/server/mode.lua": blockingMode, "scripts/server/crate.lua": `return Class("Crate", Actor)`,
	}
	s := serve(t, files, host.Options{Classes: []*engine.Class{g.class}})
	s.dial(host.JoinRequest{Name: "Blocker"})
	s.until("the room to block", func() bool { return len(g.reached) > 0 })
	s.Drain()
	s.awaitEnd("")
	s.await("abandons room")
}

func TestAStuckRoomCountsTowardsTheLimitOnRooms(t *testing.T) {
	t.Parallel()
	g := newGate(t)
	files := twoPlaylists("rooms.max = 2\n")
	files["scripts/server/mode.lua"], files["scripts/server/crate.lua"] = blockingMode, `return Class("Crate", Actor)`
	s := serve(t, files, host.Options{Classes: []*engine.Class{g.class}})
	s.dial(host.JoinRequest{Name: "Blocker", Room: "other"})
	s.await("is stuck")
	s.dial(host.JoinRequest{Room: "other"}).awaitEnd("can open no more rooms")
	g.open()
}

func TestAShutdownAbandonsARoomThatSticksInLogout(t *testing.T) {
	t.Parallel()
	g := newGate(t)
	mode := strings.Replace(blockingMode, `print("logout"`, `World:SpawnActor(Gate) print("logout"`, 1)
	s := serve(t, map[string]string{"scripts/server/mode.lua": mode}, host.Options{Classes: []*engine.Class{g.class}})
	_, code := s.join(host.JoinRequest{})
	s.cancel()
	s.awaitEnd("")
	s.await("abandons room " + code)
}

// This one runs alone, since the room has only half a second to spare before it counts as stuck.
func TestAPlayerWaitsForASlowRoomForLongerThanTheTimeout(t *testing.T) {
	g, files := newGate(t), twoPlaylists("")
	files["experiences/other.lua"] = `
		local Slow = Class("Slow", GameMode)
		function Slow:BeginPlay() World:SpawnActor(Gate) end
		return Experience{ GameMode = Slow }`
	s := serve(t, files, host.Options{Classes: []*engine.Class{g.class}})

	var options host.Options
	client, settings := newRunning(t, &options), config.Default()
	settings.Net.Timeout = 2 * time.Second
	client.start(func(ctx context.Context) error {
		return host.Join(ctx, host.JoinRequest{Address: s.Addresses().UDP, Room: "other"}, settings, options)
	})
	s.until("the room to block", func() bool { return len(g.reached) > 0 })
	time.Sleep(settings.Net.Timeout + 500*time.Millisecond)
	g.open()
	client.await("joined")
}
