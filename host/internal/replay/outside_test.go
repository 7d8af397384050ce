package replay_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting"
)

// recordLive runs a server on the wall clock, whose one actor is of a class Thing with these methods.
func recordLive(t *testing.T, settings peer.ServerConfig, methods string, play func(*peer.Server)) (path string, printed []string) {
	log, _ := newLog()
	folder := recording.OpenFolder(t.TempDir(), 0, log)
	defer folder.Close()
	settings.Mode, settings.Experience, settings.Recording = config.ModeDedicated, "main", folder.Start("test")
	settings.Log, settings.Print = log, func(line string) { printed = append(printed, line) }
	settings.Program = scripting.Compile(thingGame(methods), settings.Limits)
	server := must(peer.NewServer(settings))
	play(server)
	server.Stop("done")
	return settings.Recording.Path(), printed
}

func frames(count int) func(*peer.Server) {
	return func(server *peer.Server) {
		for range count {
			server.Step(1.0 / 30)
		}
	}
}

func expectExact(t *testing.T, path string, printed []string, options replay.Options) *replay.Player {
	t.Helper()
	player, replayed := playAll(t, path, options)
	if player.Err() != nil || player.Difference() != nil || len(printed) == 0 || !slices.Equal(printed, replayed) {
		t.Fatalf("error: %v; difference: %v; printed %q, and then %q", player.Err(), player.Difference(), printed, replayed)
	}
	return player
}

func TestTheWallClockIsReplayed(t *testing.T) {
	path, printed := recordLive(t, peer.ServerConfig{}, `
		print(os.time(), os.clock())
		function Thing:Tick()
		  local start, turns = os.clock(), 0
		  while os.clock() < start + 0.003 do turns = turns + 1 end
		  print(turns, os.clock(), os.date("%c %Z"))
		end`, frames(20))
	time.Sleep(time.Second) // so that a replay that read the real clock would print another date
	expectExact(t, path, printed, replay.Options{})
}

func TestOptionsOfAnyGoTypeAreReplayed(t *testing.T) {
	settings := peer.ServerConfig{Options: map[string]any{"A": 3, "B": -2.5, "C": []any{"x", true}, "D": map[string]any{"E": -1}, "F": []string{"y"}}}
	path, printed := recordLive(t, settings, `function Thing:BeginPlay() local o = World.Options print(o.A, o.B, o.C[1], o.C[2], o.D.E, o.F[1]) end`, frames(5))
	expectExact(t, path, printed, replay.Options{})
}

func TestAStopByTheTimeLimitComesAtTheSamePlace(t *testing.T) {
	const runaway = `
		local turns = 0
		function Thing:BeginPlay() self:After(0.1, "Spin") self:Every(0.2, "Work") end
		function Thing:Spin() while true do turns = turns + 1 end end
		function Thing:Work() for _ = 1, 2000 do self.Count = self.Count + 1 end print(turns) end`
	var settings peer.ServerConfig
	settings.Limits = scripting.Limits{Time: 100 * time.Millisecond, Instructions: scripting.Unlimited}
	path, printed := recordLive(t, settings, runaway, frames(30))
	player := expectExact(t, path, printed, replay.Options{})
	if len(player.Errors()) != 1 || !strings.Contains(player.Errors()[0].Message, "over the time limit") {
		t.Fatalf("the match logged %v", player.Errors())
	}

	// With the loop mended, the stop hits nothing else, however much work follows.
	log, logged := newLog()
	mended := strings.NewReplacer("while true do", "do", "print(turns)", "for _ = 1, "+printed[0]+" * 2 do end").Replace(runaway)
	playAll(t, path, replay.Options{Game: thingGame(mended), Log: log})
	if strings.Contains(logged.String(), "ERROR") {
		t.Errorf("the mended game logged: %s", logged)
	}
}

func TestACloseForMemoryIsReplayed(t *testing.T) {
	path, printed := recordLive(t, peer.ServerConfig{}, `function Thing:EndPlay() print("ended") end`, func(server *peer.Server) {
		frames(10)(server)
		server.LimitMemory(1)
	})
	expectError(t, expectExact(t, path, printed, replay.Options{}).Server().Err(), "the room was closed because it is over rooms.max_memory")
}

// nativeClass has a property Value, and a method Work that runs f.
func nativeClass(f func(a *engine.Actor)) []*engine.Class {
	return []*engine.Class{engine.MustClass(engine.ClassSpec{
		Name: "Native", Parent: engine.ActorClass, Properties: []schema.Property{{Name: "Value", Type: &schema.Type{Kind: schema.KindInt}}},
		Methods: map[string]engine.Method{"Work": engine.Notify(f)},
	})}
}

const usesNative = `
	function Thing:BeginPlay() self.native = World:SpawnActor(Native) self:After(0.5, function() self.native:Work() end) end`

func TestAsyncWorkLandsInTheFrameThatItDid(t *testing.T) {
	finish, finished := make(chan struct{}), make(chan struct{}, 2)
	var settings peer.ServerConfig
	settings.Classes = nativeClass(func(a *engine.Actor) {
		log := a.Engine().Log()
		work := func() {
			log.Error("a logger may be used from any goroutine")
			<-finish
			finished <- struct{}{}
		}
		a.Engine().Async(work, func() { _ = a.Set("Value", int(a.Engine().Frame())) })
	})
	path, printed := recordLive(t, settings, usesNative+` function Thing:Tick() print(self.native.Value) end`, func(server *peer.Server) {
		frames(40)(server)
		close(finish)
		<-finished
		for evaluate(t, server, "World:GetActorsOfClass(Native)[1].Value") == "0" {
			frames(1)(server)
		}
	})
	expectExact(t, path, printed, replay.Options{Classes: settings.Classes})
}

func TestANativeClassThatIsMissingOrNotDeterministicIsNamed(t *testing.T) {
	calls := 0
	var settings peer.ServerConfig
	settings.Classes = nativeClass(func(a *engine.Actor) {
		calls++
		_ = a.Set("Value", calls)
	})
	path, _ := recordLive(t, settings, usesNative, frames(130))
	_, err := replay.Open(path, replay.Options{})
	expectError(t, err, `the native class "Native", which this program lacks; .*host.Replay`)

	player, _ := playAll(t, path, replay.Options{Classes: settings.Classes})
	expectMatch(t, fmt.Sprint(player.Difference()), `departs from the recording at frame 120 \(4.00 s\):\n  the objects of class Native `)
	expectMatch(t, player.Cause(), `native classes \(Native\) is not deterministic. At frame \d+:\n  Native_\d+.Value is 3 in one, and 4 in the other`)

	// A match that is too short for any other checksum has one at its end.
	path, _ = recordLive(t, settings, usesNative, frames(30))
	player, _ = playAll(t, path, replay.Options{Classes: nativeClass(func(*engine.Actor) {})})
	expectMatch(t, player.Cause(), `One of the native classes \(Native\) has changed`)
}

func TestAChangeThatWasNoInputIsFoundInEveryPartOfALargeWorld(t *testing.T) {
	for _, index := range []int{1, 2, 3} {
		path, _ := recordLive(t, peer.ServerConfig{}, `Crate = Class("Crate", Actor, { Properties = { Count = 0 } })`, func(server *peer.Server) {
			frames(5)(server)
			server.Apply(&command.Lua{Code: "for _ = 1, 4500 do World:SpawnActor(Crate) end"})
			must(server.Scripts().Console(fmt.Sprintf("World:GetActorsOfClass(Crate)[%d].Count = 1", index)))
			frames(360)(server)
		})
		player, _ := playAll(t, path, replay.Options{})
		expectMatch(t, fmt.Sprint(player.Difference()), "the objects of class Crate")
	}
}

func TestAPlayerSeeksAndListsErrors(t *testing.T) {
	path, _ := recordLive(t, peer.ServerConfig{}, `
		function Thing:Tick() self.Count = self.Count + 1 assert(self.Count ~= 20, "twenty") end`, func(server *peer.Server) {
		frames(10)(server)
		server.StepPaused(1.0 / 30)
		frames(20)(server)
	})
	player := open(t, path, replay.Options{})
	if errors := player.Errors(); player.Length() != 31 || fmt.Sprintf("%.3f", player.Duration()) != "1.000" || len(errors) != 1 {
		t.Fatalf("%d frames, %g s, errors %v", player.Length(), player.Duration(), errors)
	}
	logged := player.Errors()[0]
	for range 2 {
		for player.Frame() < logged.Frame {
			player.Step()
		}
		if count := evaluate(t, player.Server(), "World:GetActorsOfClass('thing')[1].Count"); count != "20" || player.Time() != logged.Time {
			t.Errorf("at frame %d and %g s the count is %s; the error is %v", player.Frame(), player.Time(), count, logged)
		}
		for player.Step() {
		}
		if err := player.Restart(); err != nil || player.Frame() != 0 {
			t.Fatal(err, player.Frame())
		}
	}
}
