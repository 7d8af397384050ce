package host_test

import (
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/runtime/engine"
)

const playlists = `
[[playlist]]
name = "duel"
experience = "main"
max_players = 2

[[playlist]]
name = "other"
title = "Another"
experience = "other"
`

func twoPlaylists(settings string) map[string]string {
	return map[string]string{"gamehost.toml": settings + playlists, "experiences/other.lua": `return Experience{ GameMode = "server.mode" }`}
}

func TestJoinsThatRaceFillRoomsExactlyAndEmptyRoomsClose(t *testing.T) {
	t.Parallel()
	s := serve(t, twoPlaylists("[rooms]\nempty_timeout = 0"), host.Options{})
	first := s.Rooms().Rooms[0].Code
	crowd := s.dial(host.JoinRequest{Count: 20})
	crowd.await(`(?s)(joined.*){20}`)
	rooms := s.Rooms().Rooms
	for _, room := range rooms {
		if room.Players != 2 || len(rooms) != 10 {
			t.Fatalf("20 players are in %+v", rooms)
		}
	}
	draws := map[string]bool{}
	for _, match := range regexp.MustCompile(`opened\t\w+\t(\d+)`).FindAllStringSubmatch(s.String(), -1) {
		draws[match[1]] = true
	}
	if len(draws) != 10 {
		t.Errorf("10 rooms drew %d different random numbers", len(draws))
	}
	crowd.stop()
	s.until("one room", func() bool { return len(s.Rooms().Rooms) == 1 })
	if left := s.Rooms().Rooms[0].Code; left != first {
		t.Errorf("room %s stayed open, want the first, %s", left, first)
	}
}

func TestClientsChooseByPlaylistOrCode(t *testing.T) {
	t.Parallel()
	s := serve(t, twoPlaylists("[rooms]\nmax = 3"), host.Options{})
	other, listed := s.join(host.JoinRequest{Room: "other"})
	other.await("joined other")
	_, private := s.join(host.JoinRequest{Room: "new:duel"})
	if _, code := s.join(host.JoinRequest{}); code == private {
		t.Error("a stranger was put in a private room")
	}
	if _, code := s.join(host.JoinRequest{Room: strings.ToLower(private), Address: s.Addresses().WebSocket}); code != private {
		t.Errorf("the code %s led to %s", private, code)
	}
	s.dial(host.JoinRequest{Room: private}).awaitEnd("The match is full")
	s.dial(host.JoinRequest{Room: "new:"}).awaitEnd("can open no more rooms")
	s.dial(host.JoinRequest{Room: "dual"}).awaitEnd(`no room or playlist "dual"; did you mean "duel"?`)
	_, list := get(t, s.Addresses().WebSocket+"/rooms")
	if !strings.Contains(list, `{"code":"`+listed+`","playlist":"other","players":1,"max_players":0}`) ||
		!strings.Contains(list, `"title":"Another"`) || strings.Contains(list, private) {
		t.Errorf("the list, with %s private, is %s", private, list)
	}
}

func TestAFaultInOneRoomLeavesTheOthersRunning(t *testing.T) {
	t.Parallel()
	var victim atomic.Pointer[engine.Engine]
	var armed atomic.Bool
	files := twoPlaylists("")
	files["gamehost.toml"] += "[[playlist]]\nname = 'broken'\nexperience = 'broken'"
	files["experiences/broken.lua"] = `error("a secret")`
	s := serve(t, files, host.Options{AfterFrame: func(e *engine.Engine, _ time.Duration) {
		if victim.CompareAndSwap(nil, e); armed.Load() && victim.Load() == e {
			panic("a bug in a native class")
		}
	}})
	unlucky, _ := s.join(host.JoinRequest{})
	bystander, code := s.join(host.JoinRequest{Room: "other"})
	s.dial(host.JoinRequest{Room: "broken"}).awaitEnd("the server's game failed")
	armed.Store(true)
	unlucky.awaitEnd("the server's game failed")
	s.await("a room failed.*a bug in a native class")
	s.join(host.JoinRequest{Room: code})
	s.join(host.JoinRequest{})
	if bystander.hasEnded() {
		t.Fatalf("a client of another room ended with %v", bystander.err)
	}
}

func TestAFailedFirstLoadEndsTheHost(t *testing.T) {
	t.Parallel()
	serve(t, map[string]string{"scripts/server/mode.lua": `error("oops")`}, host.Options{}).awaitEnd("oops")
}

func TestAReloadReachesEveryRoomAndLaterOnes(t *testing.T) {
	t.Parallel()
	s := serve(t, twoPlaylists(""), host.Options{})
	_, first := s.join(host.JoinRequest{})
	_, second := s.join(host.JoinRequest{Room: "other"})
	s.save(map[string]string{"scripts/server/mode.lua": strings.Replace(modeScript, "opened", "edited", 1)})
	if report, err := s.Reload(t.Context()); err != nil {
		t.Fatal(report)
	}
	s.await("reloaded\t" + first)
	s.await("reloaded\t" + second)

	s.save(map[string]string{"scripts/server/mode.lua": `error("oops")`})
	if _, err := s.Reload(t.Context()); err == nil {
		t.Fatal("a broken script was taken")
	}
	_, third := s.join(host.JoinRequest{Room: "new:"})
	s.await("edited\t" + third)
}

func TestADrainLetsAMatchEnd(t *testing.T) {
	t.Parallel()
	files := twoPlaylists("[rooms]\ndrain_timeout = '1h'")
	s := serve(t, files, host.Options{})
	stayer, _ := s.join(host.JoinRequest{Name: "Ann"})
	closer, _ := s.join(host.JoinRequest{Name: "Closer", Room: "other"})
	s.Drain()
	s.await("no more players can join")
	s.dial(host.JoinRequest{}).awaitEnd("The server is shutting down")
	closer.awaitEnd("The server is shutting down")
	s.await("logout\tCloser")
	if stayer.hasEnded() || s.hasEnded() {
		t.Fatal("a match in progress was ended")
	}
	stayer.stop()
	s.awaitEnd("")
}

func TestADrainEndsAtItsDeadline(t *testing.T) {
	t.Parallel()
	s := serve(t, twoPlaylists("[rooms]\ndrain_timeout = 0.2"), host.Options{})
	client, _ := s.join(host.JoinRequest{Name: "Ann"})
	s.Drain()
	s.awaitEnd("")
	s.await("(?s)the deadline has passed.*logout\tAnn")
	client.awaitEnd("The server is shutting down")
}

func TestAnEmptyRoomStaysForItsTimeout(t *testing.T) {
	t.Parallel()
	s := serve(t, twoPlaylists("rooms.empty_timeout = '1h'"), host.Options{})
	visitor, code := s.join(host.JoinRequest{Room: "other"})
	visitor.stop()
	s.awaitMetric("gamehost_players", 0)
	frames := s.metric("gamehost_frame_seconds_count")
	s.until("two seconds of frames in each room", func() bool { return s.metric("gamehost_frame_seconds_count") > frames+120 })
	s.join(host.JoinRequest{Room: code})
}

func TestAListenServerHasOneRoom(t *testing.T) {
	t.Parallel()
	s := serve(t, twoPlaylists("mode = 'listen'"), host.Options{})
	s.dial(host.JoinRequest{Room: "other"}).awaitEnd("can open no more rooms")
	s.dial(host.JoinRequest{Room: "new:"}).awaitEnd("can open no more rooms")
	s.join(host.JoinRequest{})
}

func TestAPanicInTheOnlyRoomEndsTheHostWithAnError(t *testing.T) {
	t.Parallel()
	var armed atomic.Bool
	s := serve(t, nil, host.Options{AfterFrame: func(*engine.Engine, time.Duration) {
		if armed.Load() {
			panic("a bug in a native class")
		}
	}})
	client, _ := s.join(host.JoinRequest{})
	armed.Store(true)
	client.awaitEnd("the server's game failed")
	s.awaitEnd("a bug in a native class")
}

func TestADroppedPlayerIsListedAndCanResumeDuringADrain(t *testing.T) {
	t.Parallel()
	s := serve(t, map[string]string{"gamehost.toml": "net = { timeout = 3, reconnect_grace = '1h' }\nrooms.drain_timeout = '1h'"}, host.Options{})
	ann, conn := s.connect(s.Addresses().UDP, replication.Request{}, nil)
	conn.Abandon()
	s.awaitMetric("gamehost_connections", 0)
	if rooms := s.Rooms().Rooms; rooms[0].Players != 1 {
		t.Errorf("the list is %+v", rooms)
	}
	s.Drain()
	s.await("no more players can join")
	s.connect(s.Addresses().UDP, replication.Request{Token: ann.Driver().Token()}, nil)
	s.await("a player resumed")
}
