package tests

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// These tests ask what the dashboard's page asks, without a browser.

type fields = map[string]any

type devUIEntry struct {
	Level, Room, Message, Details, Place string
	Frame                                int
}

type devUIActor struct {
	ID                    uint64
	Name, Label, Withheld string
}

type devUIProperty struct {
	Name  string
	Value json.RawMessage
}

type devUIState struct {
	Rooms         []struct{ Name string }
	Log, Problems []devUIEntry
	Paused        bool
	FrameTimes    []float64
	FrameBudget   float64
	Replay        struct {
		Frame, Goal, Length int
		Problem             string
		Errors              []struct{ Frame int }
	}
	World struct {
		TimeDilation float64
		Actors       []devUIActor
		Players      []devUIActor
		Repeats      map[string]int
		Shapes       []struct{ Kind, Color string }
		Selected     []struct {
			Fields     [][2]string
			Properties []devUIProperty
		}
	}
}

func (s devUIState) actor(name string) devUIActor {
	for _, a := range s.World.Actors {
		if a.Name == name {
			return a
		}
	}
	return devUIActor{}
}

// property returns the JSON of one of the selected actor's.
func (s devUIState) property(name string) string {
	for _, p := range s.World.Selected[0].Properties {
		if p.Name == name {
			return string(p.Value)
		}
	}
	return ""
}

func (s devUIState) logged(message string) (entries []devUIEntry) {
	return slices.DeleteFunc(slices.Clone(s.Log), func(e devUIEntry) bool { return !strings.Contains(e.Message, message) })
}

type devUIClient struct {
	t    *testing.T
	host *process
}

// post returns the reply, or the text of a refusal.
func (d devUIClient) post(command string, request fields) (reply string, isRefused bool) {
	d.t.Helper()
	link := d.host.await(`in a browser: (http://[^/]+)\S*token=(\w+)`)
	body, _ := json.Marshal(request)
	response, err := http.Post(link[1]+"/desk/"+command+"?token="+link[2], "application/json", bytes.NewReader(body))
	if err != nil {
		d.t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	text, _ := io.ReadAll(response.Body)
	return string(text), response.StatusCode != http.StatusOK
}

func (d devUIClient) do(command string, request fields) string {
	d.t.Helper()
	reply, isRefused := d.post(command, request)
	if isRefused {
		d.t.Fatalf("%s %v was refused: %s", command, request, reply)
	}
	return reply
}

func (d devUIClient) refuses(command string, request fields, why string) {
	d.t.Helper()
	if reply, isRefused := d.post(command, request); !isRefused || !regexp.MustCompile(why).MatchString(reply) {
		d.t.Errorf("%s %v gave %q, want a refusal with %q", command, request, reply, why)
	}
}

func (d devUIClient) lua(code string, selected uint64) string {
	d.t.Helper()
	var values []string
	_ = json.Unmarshal([]byte(d.do("console", fields{"Input": code, "Selected": selected})), &values)
	return strings.Join(values, "\t")
}

func (d devUIClient) state(request fields) (s devUIState) {
	d.t.Helper()
	if err := json.Unmarshal([]byte(d.do("state", request)), &s); err != nil {
		d.t.Fatal(err)
	}
	return s
}

func (d devUIClient) until(request fields, what string, holds func(devUIState) bool) devUIState {
	d.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(30 * time.Millisecond) {
		s := d.state(request)
		if holds(s) {
			return s
		}
		if time.Now().After(deadline) {
			s.Log, s.FrameTimes = nil, nil
			d.t.Fatalf("gave up waiting for %s: %+v", what, s)
		}
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

var devUIGame = map[string]string{
	"scripts/chest.lua": `local Chest = Class("Chest", Actor, {
  Components = { Look = Visual { Label = "Old chest" } },
  Properties = {
    Ticks = 0, Gold = Type.Int { Min = 0, Max = 50 }, Reach = Type.Float { Default = math.huge }, Drift = 0.0004, Note = "one\ntwo",
    Slots = Type.List { Of = Type.Struct { Fields = { Item = "key", Count = Type.Int { Min = 1, Default = 1 } } } },
  },
})
function Chest:BeginPlay() self.Slots = { {} } self.seen = { "Ann" } end
function Chest:Tick() self.Ticks = self.Ticks + 1 end
function Chest:Open() return self.lid.angle end
return Chest`,
	"experiences/main.lua": `local Hero = Class("Hero", Pawn, { Components = { Body = Collider {}, Movement = CharacterMovement { Speed = 1 } } })
local Prop = Class("Prop", Actor, { Replicates = true })
local Ghost = Class("Ghost", Prop)
function Ghost:IsNetRelevantFor() return false end
return Experience { PawnData = PawnData { PawnClass = Hero, InputConfig = "std.input.top_down" }, Actors = {
  { Class = "chest", Name = "Chest", Location = Vector(3, 3, 0) },
  { Class = Actor, Name = "Scenery", Replicates = false },
  { Class = Prop, Name = "Far", NetCullDistance = 10, Location = Vector(30, 0, 0) },
  { Class = Prop, Name = "Private", OnlyRelevantToOwner = true },
  { Class = Prop, Name = "Filtered" },
  { Class = Ghost, Name = "Ghost" },
} }`,
}

func TestTheDevUI(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	save(t, folder, devUIGame)
	server, address := serve(t, folder, "main")
	ann := start(t, t.TempDir(), "join", address, "--name", "Ann")
	room := ann.await(`joined.* room=(\w+)`)[1]
	first := devUIClient{t, server}.state(nil)
	chest := first.actor("Chest").ID
	run := func(name string, test func(*testing.T, devUIClient)) {
		t.Run(name, func(t *testing.T) { test(t, devUIClient{t, server}) })
	}

	run("the inspector shows true values, the game's own first", func(t *testing.T, d devUIClient) {
		s := d.state(fields{"Selected": chest})
		wantText(t, s.property("Reach")+s.property("Drift")+s.property("Note"), `"math.huge"0.0004"one\ntwo"`)
		if at := slices.IndexFunc(s.World.Selected[0].Properties, func(p devUIProperty) bool { return p.Name == "Location" }); at < 6 {
			t.Errorf("Location comes at %d, before the game's six properties", at)
		}
		wantText(t, fmt.Sprint(s.World.Selected[0].Fields), `[[seen { "Ann" }]]`)
		d.do("set", fields{"Object": chest, "Property": "Drift", "Value": "-math.huge"})
		wantText(t, d.lua("self.Drift == -math.huge", chest), "true")
	})

	run("the inspector refuses a number out of its range", func(t *testing.T, d devUIClient) {
		d.do("set", fields{"Object": chest, "Property": "Gold", "Value": 7})
		d.refuses("set", fields{"Object": chest, "Property": "Gold", "Value": -5}, "-5 is below its Min of 0")
		d.refuses("set", fields{"Object": chest, "Property": "Gold", "Value": 70}, "70 is above its Max of 50")
		d.refuses("set", fields{"Object": chest, "Property": "Slots", "Value": []fields{{"Count": 0}}}, "item 1: Count: 0 is below")
		wantText(t, d.lua("self.Gold", chest), "7")
	})

	run("the console expands tables, and traces errors in the game's code", func(t *testing.T, d devUIClient) {
		wantText(t, d.lua("self.Slots[1], { 1, x = { self } }", chest), `{ Count = 1, Item = "key" }`+"\t{ 1, x = { Chest } }")
		wantText(t, d.lua(`setmetatable({}, { __tostring = function() return "mine" end })`, 0), "mine")
		if text := d.lua("local t = {} for i = 1, 100000 do t[i] = t end return t", 0); len(text) > 5000 || !strings.Contains(text, "\n  <cycle>,\n  …") {
			t.Errorf("a huge table gave %d bytes: %.100q", len(text), text)
		}
		d.refuses("console", fields{"Input": "self:Open()", "Selected": chest}, `(?s)^scripts/chest.lua:10: .*stack traceback:.*chest.lua:10`)
		d.refuses("console", fields{"Input": "error('plain')"}, `^stdin:1: plain\n$`)
		d.refuses("console", fields{"Input": "1", "Machine": 99}, "tab has closed")
	})

	run("View as says why an actor is withheld", func(t *testing.T, d devUIClient) {
		d.lua(`World:GetNetDriver():SetFilter(World:GetPlacedActor("Filtered"), { Only = {} })`, 0)
		local := d.lua(`World:SpawnActor(Actor, { Replicates = false })`, 0)
		follower := d.lua(`World:SpawnActor(Actor, { Replicates = true, Owner = World:GetPlacedActor("Far"), NetUseOwnerRelevancy = true })`, 0)
		s := d.until(fields{"ViewAs": first.World.Players[0].ID}, "the filter", func(s devUIState) bool {
			return s.actor("Filtered").Withheld != "" && s.actor("Chest").Withheld == ""
		})
		for name, want := range map[string]string{
			"Scenery": "", local: "it does not replicate", "Far": "it is 30 m away, and its NetCullDistance is 10 m",
			"Private": "it is OnlyRelevantToOwner, and this player does not own it", "Filtered": "its net filter leaves this player out",
			"Ghost": "the IsNetRelevantFor of Ghost said no, or failed", follower: "it takes its relevancy from Far: it is 30 m away, and its NetCullDistance is 10 m",
		} {
			wantText(t, s.actor(name).Withheld, want)
		}
	})

	run("the filter finds an actor by its player, and by its label", func(t *testing.T, d devUIClient) {
		var names []string
		for _, a := range d.state(fields{"Filter": "ann"}).World.Actors {
			names = append(names, strings.Split(a.Name, "_")[0]+" "+a.Label)
		}
		slices.Sort(names)
		wantText(t, fmt.Sprint(names), "[Hero Ann PlayerController Ann PlayerState Ann]")
		wantText(t, d.state(fields{"Filter": "old ch"}).actor("Chest").Label, "Old chest")
	})

	run("overlays and slow motion", func(t *testing.T, d devUIClient) {
		d.lua(`World:DrawDebugString(Vector(), "x", { Duration = 1000 }) World:GetPlayerControllers()[1]:MoveTo(Vector(20, 0, 0), { Follow = true })`, 0)
		wantText(t, fmt.Sprint(d.state(nil).World.Shapes), "[{String #f4d03f}]")
		d.until(fields{"Colliders": true, "Paths": true}, "a path and a collider", func(s devUIState) bool {
			return fmt.Sprint(s.World.Shapes) == "[{Arrow #f5923a} {Circle #4cc46b} {String #f4d03f}]"
		})
		d.do("speed", fields{"Speed": 0.25})
		if s := d.state(nil); s.World.TimeDilation != 0.25 || s.FrameBudget != 1.0/30 || len(s.FrameTimes) == 0 || s.FrameTimes[0] <= 0 {
			t.Errorf("the dilation is %g, and frames took %v of %g", s.World.TimeDilation, s.FrameTimes, s.FrameBudget)
		}
		d.refuses("speed", fields{"Speed": 0}, "from 0.05 to 1")
		d.do("speed", fields{"Speed": 1})
	})

	run("an error outlasts a flood of prints, with its count", func(t *testing.T, d devUIClient) {
		d.lua(`local n = 0 self:Every(0.03, function() n = n + 1 if n <= 3 then error("it broke") end end)`, chest)
		d.until(nil, "three errors", func(s devUIState) bool { return s.World.Repeats["stdin:1: it broke"] == 3 })
		d.lua(`for i = 1, 1500 do print(i) end for _ = 1, 60 do Log.Error("again") end`, 0)
		if s := d.state(nil); len(s.logged("it broke")) != 1 || len(s.Problems) != 2 {
			t.Errorf("the log has %v, and the problems are %v", s.logged("it broke"), s.Problems)
		}
	})

	run("each line has its room", func(t *testing.T, d devUIClient) {
		other := start(t, t.TempDir(), "join", address, "--room", "new:").await(`joined.* room=(\w+)`)[1]
		for _, code := range []string{room, other} {
			d.do("console", fields{"Room": code, "Input": `print("hello") Log.Debug("hello") Log.Info("hello", { N = 1 })`})
			server.await(`INFO  game: hello room=` + code + ` N=1 game_time=[\d.]+ machine=server place=stdin:1\n`)
		}
		var lines []string
		for _, e := range d.state(nil).logged("hello") {
			lines = append(lines, e.Room+e.Level+e.Details)
		}
		wantText(t, fmt.Sprint(lines), fmt.Sprintf("[%[1]sPRINT %[1]sDEBUG %[1]sINFON=1 %[2]sPRINT %[2]sDEBUG %[2]sINFON=1]", room, other))
		if strings.Contains(server.text(), "DEBUG") {
			t.Error("the terminal shows a debug line that log.level leaves out")
		}
	})

	// All of the above is in the recording, so this also shows that looking changed nothing.
	recording := server.await(`gamehost replay (\S+)`)[1]
	run("a replay of this match", func(t *testing.T, d devUIClient) {
		if list := d.do("recordings", nil); !strings.Contains(list, filepath.Base(recording)) {
			t.Fatalf("the recordings are %s", list)
		}
		d.refuses("state", fields{"Replay": recording}, "there is no recording")
		d.lua(`self:After(1.1, function() Log.Error("the last") end)`, chest) // a checksum comes each second
		d.watchReplay(filepath.Base(recording), chest)
	})
	t.Run("a replay with no game folder", func(t *testing.T) {
		empty := t.TempDir()
		data, err := os.ReadFile(filepath.Join(folder, ".gamehost", "recordings", filepath.Base(recording)))
		if err != nil {
			t.Fatal(err)
		}
		save(t, empty, map[string]string{"a bug.rec": string(data), "junk.rec": "junk"})
		junk := start(t, empty, "replay", "junk.rec", "--dashboard")
		junk.awaitExit(1)
		junk.await("junk.rec: ")
		devUIClient{t, start(t, empty, "replay", "a bug.rec", "--dashboard")}.watchReplay("a bug.rec", chest)
	})
}

func (d devUIClient) watchReplay(name string, chest uint64) {
	t, view := d.t, fields{"Replay": name, "Selected": chest, "Colliders": true, "Paths": true, "Profile": true}
	s := d.until(view, "the last error to be written", func(s devUIState) bool {
		d.do("replay", fields{"Replay": name, "Reopen": true})
		return len(s.Replay.Errors) == 3
	})
	seek := func(frame int) devUIState {
		d.do("replay", fields{"Replay": name, "Seek": frame, "Paused": true})
		return d.until(view, "the seek", func(s devUIState) bool { return s.Replay.Frame == frame })
	}
	broke := s.Replay.Errors[0].Frame
	atError := seek(broke)
	if lines := atError.logged("it broke"); len(lines) != 1 || lines[0].Frame != broke {
		t.Errorf("at frame %d the log has %v", broke, lines)
	}
	if before := seek(broke - 1); len(before.logged("it broke")) != 0 || before.property("Ticks") == atError.property("Ticks") {
		t.Errorf("a frame before the error, Ticks is %s and the log has %v", before.property("Ticks"), before.logged("it broke"))
	}
	wantText(t, seek(broke).property("Ticks"), atError.property("Ticks"))

	for command, request := range map[string]fields{
		"console": {"Input": "1"}, "set": {"Object": chest, "Property": "Gold", "Value": 1}, "experience": {"Name": "main"},
		"restart": {}, "speed": {"Speed": 0.5}, "pause": {"Step": true}, "network": {"Loss": 1},
	} {
		request["Replay"] = name
		d.refuses(command, request, "a replay cannot be changed")
	}
	d.refuses("replay", fields{"Replay": name, "Speed": 0}, "speed is from")
	d.do("replay", fields{"Replay": name, "Seek": -5, "Speed": 16, "Paused": false})
	end := d.until(view, "the end", func(s devUIState) bool { return s.Paused })
	if end.Replay.Frame != end.Replay.Length || end.Replay.Problem != "" || end.property("Gold") != "7" {
		t.Errorf("it ended with %+v, and Gold at %s", end.Replay, end.property("Gold"))
	}
}

func TestALineOfLogAsJSONInProduction(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	save(t, folder, map[string]string{
		"gamehost.toml": "[log]\nformat = \"json\"\n",
		"experiences/main.lua": `local Greeter = Class("Greeter", Actor)
function Greeter:BeginPlay() Log.Warn("hi", { level = 3 }) end
return Experience { Actors = { { Class = Greeter } } }`,
	})
	server, address := serve(t, folder, "main", "--production")
	room := server.await(`"level":"WARN","msg":"hi","category":"game","room":"(\w+)","fields":{"level":3},"game_time":[\d.]+,"machine":"server","place":"experiences/main.lua:2"}`)[1]
	start(t, t.TempDir(), "join", strings.Split(address, `"`)[0]).await(`game: hi room=` + room + ` level=3 game_time=[\d.]+ machine=client place=experiences/main.lua:2`)
}
