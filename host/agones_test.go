package host_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/internal/agones"
	"github.com/gamehost/gamehost/host/internal/agones/agonestest"
	"github.com/gamehost/gamehost/runtime/engine"
)

var fleetFiles = map[string]string{
	"gamehost.toml": `rooms = { max = 1, empty_timeout = 0 }
[[playlist]]
name = "main"
experience = "main"
[[playlist]]
name = "duel"
experience = "ring"
options = { Rounds = 3 }`,
	"experiences/ring.lua":   `return Experience{ GameMode = "server.ring" }`,
	"experiences/broken.lua": `return Experience{ GameMode = "server.missing" }`,
	"scripts/server/ring.lua": `local Ring = Class("Ring", GameMode)
function Ring:PostLogin() print("entered the ring for", World.Options.Rounds) end
function Ring:Logout() print("left the ring") end
return Ring`,
}

func startSidecar(t *testing.T) *agonestest.Sidecar {
	sidecar := agonestest.Start(t)
	t.Setenv(agones.PortVariable, sidecar.Port())
	return sidecar
}

func serveInFleet(t *testing.T) (*server, *agonestest.Sidecar) {
	sidecar := startSidecar(t)
	s := serve(t, fleetFiles, host.Options{})
	s.await("ready to be allocated")
	return s, sidecar
}

func wantState(t *testing.T, sidecar *agonestest.Sidecar, wanted string) {
	t.Helper()
	if got := sidecar.GameServer().State; got != wanted {
		t.Errorf("the GameServer is %s, want %s", got, wanted)
	}
}

func TestAgonesAllocatesAPlaylistAndTheServerEndsWithItsPlayers(t *testing.T) {
	s, sidecar := serveInFleet(t)
	wantState(t, sidecar, "Ready")
	s.dial(host.JoinRequest{}).awaitEnd("This server has not been allocated")

	player := s.dial(host.JoinRequest{})
	time.Sleep(300 * time.Millisecond) // so that it most likely comes first; either order must work
	sidecar.Allocate(map[string]string{agones.ExperienceLabel: "duel"})
	s.await(`entered the ring for\s3`)
	s.until("the count", func() bool { return sidecar.GameServer().Players == 1 })
	if list := s.Rooms(); list.Playlists[0].Name != "duel" || len(list.Rooms) != 1 || list.Rooms[0].Playlist != "duel" {
		t.Errorf("it lists %+v", list)
	}
	player.stop()
	s.awaitEnd("")
	s.await(`(?s)left the ring.*told Agones`)
	wantState(t, sidecar, "Shutdown")
}

func TestAgonesAllocatesAnExperienceOrTheDefaultInANewRoom(t *testing.T) {
	for label, wanted := range map[string]string{"ring": "ring", "": "main"} {
		t.Run(wanted, func(t *testing.T) {
			s, sidecar := serveInFleet(t)
			warm := s.Rooms().Rooms[0].Code
			sidecar.Allocate(map[string]string{agones.ExperienceLabel: label})
			allocated := s.await(`msg=allocated .*experience=` + wanted + ` room=(\w+)`)[1]
			if _, code := s.join(host.JoinRequest{}); code != allocated || code == warm {
				t.Errorf("joined %s; the allocation's room is %s, and the first was %s", code, allocated, warm)
			}
		})
	}
}

func TestAnAllocationThatCannotBePlayedEndsTheServer(t *testing.T) {
	for label, cause := range map[string]string{"rnig": `did you mean "ring"`, "broken": "server.missing"} {
		t.Run(label, func(t *testing.T) {
			s, sidecar := serveInFleet(t)
			sidecar.Allocate(map[string]string{agones.ExperienceLabel: label})
			s.awaitEnd(agones.ExperienceLabel + `="` + label)
			s.awaitEnd(cause)
			wantState(t, sidecar, "Shutdown")
		})
	}
}

func TestAGameThatFailsToLoadIsNeitherOfferedNorDeleted(t *testing.T) {
	sidecar := startSidecar(t)
	serve(t, map[string]string{"scripts/server/mode.lua": `error("no good")`}, host.Options{}).awaitEnd("no good")
	wantState(t, sidecar, "Scheduled")
}

func TestAgonesNeedsAPortAndADedicatedServer(t *testing.T) {
	startSidecar(t)
	serve(t, map[string]string{"gamehost.toml": `mode = "standalone"`}, host.Options{}).awaitEnd("must be dedicated")
	t.Setenv(agones.PortVariable, "http")
	serve(t, nil, host.Options{}).awaitEnd(agones.PortVariable + " must be a port")
}

func TestAHungSidecarStopsNoFrameAndAHungFrameStopsThePings(t *testing.T) {
	sidecar := startSidecar(t)
	sidecar.Allocate(nil)
	var frames atomic.Int64
	var hang atomic.Bool
	s := serve(t, nil, host.Options{AfterFrame: func(*engine.Engine, time.Duration) {
		for frames.Add(1); hang.Load(); {
			time.Sleep(time.Millisecond)
		}
	}})
	defer hang.Store(false)
	s.await("msg=allocated")

	sidecar.Break(agonestest.Hung)
	before := frames.Load()
	s.join(host.JoinRequest{})
	s.await("cannot report health.*deadline exceeded|cannot report the count.*deadline exceeded")
	s.until("frames", func() bool { return frames.Load() > before+60 })
	sidecar.Break(agonestest.None)
	s.await("can report health to Agones now")

	if strings.Contains(s.String(), "no longer reporting") {
		t.Fatalf("the frames stalled:\n%s", s)
	}
	hang.Store(true)
	s.await("no longer reporting health to Agones: no room has ended a frame")
	pings := sidecar.Calls("POST /health")
	hang.Store(false)
	s.until("pings", func() bool { return sidecar.Calls("POST /health") > pings })
}
