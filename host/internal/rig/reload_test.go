package rig

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting"
)

// draft is a small game, as the numbers that a designer keeps changing.
type draft struct {
	base, helper, method, timer, parent, initial, row, action, placed, partValue int
	// extra is the type of a property that comes and goes, and rpc that of an argument.
	extra, rpc                   string
	override, part, event, ticks bool
	// name is what the property that is renamed is called now, and oldName what it was called.
	name, oldName string
	// screen numbers the names of the classes that live only on clients. At 0 there are none.
	screen int
	// rarity is the last name of an enum inside the hero's collections.
	rarity string
}

func when(on bool, text string) string {
	if on {
		return text
	}
	return ""
}

// screenBases has the base of the class in each module that only clients make instances of.
var screenBases = map[string]string{"widget": "TextWidget", "camera": "CameraMode", "helper": "LocalPlayerSubsystem", "hud": "HUD"}

// screenNames is what a client should show for the draft.
func (d draft) screenNames() []string {
	var names []string
	for _, base := range screenBases {
		if d.screen > 0 {
			names = append(names, fmt.Sprint("My", base, d.screen))
		}
	}
	return slices.Sorted(slices.Values(names))
}

func screenNames(e *engine.Engine) (names []string) {
	for _, o := range e.ObjectsWhere(func(o *engine.Object) bool { return strings.HasPrefix(o.Class().Name(), "My") }) {
		names = append(names, o.Class().Name())
	}
	return slices.Sorted(slices.Values(names))
}

func (d draft) files() map[string]string {
	files := d.sharedFiles()
	for module, base := range screenBases {
		files["scripts/"+module+".lua"] = when(d.screen > 0, fmt.Sprintf(`return Class("My%s%d", %[1]s)`, base, d.screen))
	}
	// A HUD whose class is not removed stays until a travel, so there is always one to rename.
	files["scripts/hud.lua"] = cmp.Or(files["scripts/hud.lua"], `return Class("Plain", HUD)`)
	return files
}

// changes deletes the files that are empty.
func changes(files map[string]string) map[string][]byte {
	converted := sources(files)
	for path, text := range files {
		if text == "" {
			converted[path] = nil
		}
	}
	return converted
}

func (d draft) sharedFiles() map[string]string {
	return map[string]string{
		"experiences/test.lua": fmt.Sprintf(`return Experience{ PawnData = PawnData{ PawnClass = "hero", %s }, Features = { "feature" },
			GameMode = Class("Mode", GameMode, { HUDClass = "hud" }), Actors = { { Class = "post", Height = %d }, { Class = "chest" } }, %s }`,
			when(d.screen > 0, `CameraMode = "camera"`), d.placed,
			when(d.screen > 0, `Subsystems = { "helper" }, Actions = { Action.AddWidgets{ Widgets = { W = "widget" } } }`)),
		// No room plays this playlist.
		"experiences/other.lua": `return Experience{ Actors = { { Class = "post", Height = 1 } } }`,
		"scripts/chest.lua": fmt.Sprintf(`local Rarity = Type.Enum{ "Common", "Rare", %q }
			local Chest = Class("Chest", Actor, { AlwaysRelevant = true, Properties = {
				Items = Type.List{ Of = Type.Struct{ Fields = { Id = 0, Rarity = Rarity } }, Replicate = "All" },
				Counts = Type.Map{ Key = Rarity, Of = Type.List{ Of = Rarity }, Replicate = "All" },
			} })
			function Chest:BeginPlay()
				if self:HasAuthority() then
					self.Items, self.Counts = { { Id = 1, Rarity = "Rare" }, { Id = 2 } }, { Rare = { "Rare" } }
					self:Every(0.3, "Refill")
				end
			end
			function Chest:Refill()
				self.Items[2].Rarity, self.Counts.Rare[2], self.Counts[%[1]q] = %[1]q, %[1]q, { "Common" }
			end
			function Chest:Describe()
				local words = {}
				for _, item in ipairs(self.Items) do words[#words + 1] = item.Id .. item.Rarity end
				for key, list in pairs(self.Counts) do words[#words + 1] = key .. "=" .. table.concat(list, ",") end
				return table.concat(words, " ")
			end
			return Chest`, d.rarity),
		"scripts/feature.lua": fmt.Sprintf(`return Feature{ Actions = { Action.Custom{
			Activate = function() World.GameState.action = %d end, Deactivate = function() World.GameState.action = nil end } } }`, d.action),
		"scripts/server/loot.lua": "return {}",
		"scripts/post.lua":        `return Class("Post", Actor, { Properties = { Height = 0 } })`,
		"scripts/numbers.lua":     fmt.Sprintf("local M = { BASE = %d }\nfunction M.helper() return %d end\nreturn M", d.base, d.helper),
		"scripts/rows.lua":        fmt.Sprintf(`return DataTable{ Fields = { N = 0 }, Rows = { A = { N = %d } } }`, d.row),
		"scripts/part.lua":        `return Class("Part", Component, { Properties = { N = Type.Int{ Replicate = "All" } } })`,
		"scripts/parent0.lua":     "local P = Class('Parent0', Pawn)\nfunction P:Inherited() return 'zero' end\nreturn P",
		"scripts/parent1.lua":     "local P = Class('Parent1', Pawn, { Properties = { More = Type.Bool{ Replicate = 'All' } } })\nfunction P:Inherited() return 'one' end\nreturn P",
		"scripts/hero.lua": fmt.Sprintf(`local numbers, rows = require("numbers"), require("rows")
			local DOUBLE = numbers.BASE * 2
			local beats = 0
			local function own() return %d end
			local Hero = Class("Hero", "parent%d", {
				Properties = {
					%s
					Beats = Type.Int{ Replicate = "All" }, Unwritten = Type.Int{ Default = %d, Replicate = "All" },
					Bag = Type.List{ Of = Type.Int, Replicate = "OwnerOnly" },
					%s = Type.String{ Replicate = "All", RenamedFrom = %q },
				},
				RPCs = { Count = Rpc.Server{ Type.Int }, Changing = Rpc.Multicast{ Type.%s } },
				Components = { %s }, Events = { %s },
			})
			function Hero:BeginPlay()
				self:Every(0.1, function() self.timer = %d end)
				self:Every(0.1, "Beat")
				if self:HasAuthority() then self.%[5]s, self.Bag = "kept", { 1, 2, 3 } end
			end
			function Hero:Beat()
				if self:HasAuthority() then
					beats = beats + 1
					self.Beats = self.Beats + 1
					self:Changing(%[11]s)
					%[12]s
				elseif self:IsLocallyControlled() then
					self.sent = (self.sent or 0) + 1
					self:Count(self.sent)
				end
			end
			function Hero:Count(n)
				assert(n == (self.counted or 0) + 1, "a reliable call was lost, repeated or reordered")
				self.counted = n
			end
			function Hero:Changing(value) assert(type(value) == type(%[11]s), "an argument of another generation") end
			function Hero:AllBeats() return beats end
			%[13]s
			%[14]s
			function Hero:Describe()
				return table.concat({ own(), DOUBLE, numbers.helper(), rows.A.N, self:Inherited(), self.timer, self.Unwritten, self.%[5]s,
					tostring(self:Has("Extra") and self.Extra), tostring(self:Has("Part") and self.Part.N), tostring(self:Has("OnThing")),
					tostring(self.ticked ~= nil and World:GetTime() - self.ticked < 0.1),
					World.GameState.action, World:GetActorOfClass("post").Height, #World:GetActorsOfClass("post"),
					World:GetActorOfClass("chest"):Describe() }, " ")
			end
			return Hero`,
			d.method, d.parent, when(d.extra != "", "Extra = Type."+d.extra+`{ Replicate = "All" },`), d.initial, d.name, d.oldName, d.rpc,
			when(d.part, fmt.Sprintf(`Part = require("part"){ N = %d }`, d.partValue)), when(d.event, `"OnThing"`), d.timer,
			literals[d.rpc], when(d.extra != "", "self.Extra = "+literals[d.extra]),
			when(d.override, "function Hero:Inherited() return 'overridden' end"), when(d.ticks, "function Hero:Tick() self.ticked = World:GetTime() end")),
	}
}

var literals = map[string]string{"Int": "7", "String": `"seven"`, "Bool": "true"}

func (d draft) edited(random *rand.Rand) draft {
	numbers := []*int{&d.base, &d.helper, &d.method, &d.timer, &d.initial, &d.row, &d.action, &d.placed, &d.partValue}
	flags := []*bool{&d.override, &d.part, &d.event, &d.ticks}
	types := []string{"Int", "String", "Bool", ""}
	oldName := d.name
	for range 1 + random.IntN(3) {
		switch random.IntN(11) {
		case 0:
			d.extra = types[random.IntN(4)]
		case 1:
			d.rpc = types[random.IntN(3)]
		case 2:
			d.name, d.oldName = fmt.Sprint("Name", random.IntN(1000)), oldName
		case 3:
			d.parent = 1 - d.parent
		case 4, 5:
			flag := flags[random.IntN(len(flags))]
			*flag = !*flag
		case 6:
			d.screen = random.IntN(4)
		case 7:
			d.rarity = []string{"Epic", "Epik", "Mythic"}[random.IntN(3)]
		default:
			*numbers[random.IntN(len(numbers))] = random.IntN(1000)
		}
	}
	return d
}

func broken(files map[string]string, random *rand.Rand) map[string]string {
	path := []string{"experiences/test.lua", "scripts/feature.lua", "scripts/hero.lua", "scripts/numbers.lua", "scripts/rows.lua"}[random.IntN(5)]
	switch random.IntN(7) {
	case 0:
		files[path] = "local = " + files[path]
	case 1:
		files[path] = "error('at the top') " + files[path]
	case 2:
		files[path] = "require('missing') " + files[path]
	case 3:
		files["scripts/post.lua"] = `return Class("Gone", Actor, { Properties = { Height = 0 } })`
	case 4: // only for the other playlist
		files["experiences/other.lua"] = strings.Replace(files["experiences/other.lua"], "Height", "Hieght", 1)
	case 5: // only on clients
		files[path] = "local _ = require('server.loot').gold " + files[path]
	default:
		files["experiences/test.lua"] = strings.Replace(files["experiences/test.lua"], "Height", "Hieght", 1)
	}
	return files
}

func heroes(e *engine.Engine) []*engine.Actor {
	return slices.DeleteFunc(e.World().Actors(engine.ActorClass), func(a *engine.Actor) bool { return a.Class().Name() != "Hero" })
}

func describe(e *engine.Engine) any {
	text, _ := heroes(e)[0].Call("Describe")
	return text
}

// freshStart returns how a new game with these files describes itself.
func freshStart(t *testing.T, seed int64, d draft) any {
	g, err := Rig{Settings: config.Default()}.StartGame(scripting.RigStart{Experience: "test", Files: changes(d.files()), Mode: engine.Standalone})
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	defer g.Close()
	g.Step(0.5)
	return describe(g.server.Engine())
}

func TestAThousandRandomEditsInAMatch(t *testing.T) {
	const seed, edits = 11, 1000
	random, running := rand.New(rand.NewPCG(seed, 0)), draft{rpc: "Int", name: "Name", oldName: "None", screen: 1, rarity: "Epic"}
	g := startGame(t, seed, running.files())
	g.playlists = append(g.playlists, config.Playlist{Name: "main", Experience: "test"}, config.Playlist{Name: "other", Experience: "other"})
	stayers := []*Client{join(t, g, true), join(t, g, true)}
	first := heroes(g.server.Engine())[0]
	began := g.server.Engine().Time() - float64(first.Get("Beats").Int())/10
	g.SetNet(scripting.RigNet{Latency: 0.05, Jitter: 0.05, Loss: 0.1, Duplicate: 0.05})

	visitor, failures, heap := join(t, g, false), 0, uint64(0)
	for i := 1; i <= edits; i++ {
		next, breaks := running.edited(random), i%5 == 0
		files := next.files()
		if breaks {
			files = broken(maps.Clone(files), random)
		}
		ok, report := g.Edit(changes(files))
		if ok == breaks || strings.Contains(report, "still old") {
			t.Fatalf("seed %d, edit %d, broken %v: %s", seed, i, breaks, report)
		}
		if failures += len(g.Errors()); ok {
			running = next
		}
		g.Step(float64(random.IntN(8)) / framesPerSecond)
		if i%25 != 0 {
			continue
		}
		g.Step(4)
		want := freshStart(t, seed, running)
		for _, m := range []*probe{&g.probe, &stayers[0].probe, &stayers[1].probe, &visitor.probe} {
			if got := describe(m.machine.Engine()); got != want || want == nil {
				t.Fatalf("seed %d, edit %d: a machine runs\n%v\nand a fresh start\n%v\n%v", seed, i, got, want, m.Errors())
			}
			if got, want := screenNames(m.machine.Engine()), running.screenNames(); m != &g.probe && !slices.Equal(got, want) {
				t.Fatalf("seed %d, edit %d: a client shows %v, want %v\n%v", seed, i, got, want, m.Errors())
			}
			m.Warnings()
		}
		leave(t, g, visitor)
		visitor = join(t, g, false)
		if i == edits/4 {
			heap = liveHeap()
		}
	}

	if beats, want := first.Get("Beats").Int(), int((g.server.Engine().Time()-began)*10); !first.IsValid() || beats < want-1 || beats > want+1 {
		t.Errorf("seed %d: the first hero counted %d beats in the time for %d", seed, beats, want)
	}
	if all, _ := first.Call("AllBeats"); engine.ValueOf(all).Int() < 2*first.Get("Beats").Int() {
		t.Errorf("seed %d: the file-level count is %v", seed, all)
	}
	for _, c := range stayers {
		if !c.IsConnected() || c.client.Controller().Pawn().Get("Bag").Collection().Len() != 3 {
			t.Errorf("seed %d: client %s lost its connection or its state: %s", seed, c.label, c.Reason())
		}
	}
	if failures != edits/5 {
		t.Errorf("seed %d: %d errors were logged for %d broken edits", seed, failures, edits/5)
	}
	// 600 reloads that kept 500 bytes each, on one machine, would fail this.
	if now := liveHeap(); now > heap+300_000 {
		t.Errorf("seed %d: the heap grew from %d to %d bytes", seed, heap, now)
	}
}

func TestAnEditThatIsLargerThanOneMessageReachesTheClient(t *testing.T) {
	g := startGame(t, 1, map[string]string{"experiences/test.lua": "return Experience{}"})
	c := join(t, g, true)
	noise, files := rand.NewChaCha8([32]byte{}), map[string][]byte{}
	for i := range 3 {
		data := make([]byte, 11<<20)
		_, _ = noise.Read(data)
		files[fmt.Sprintf("maps/%d.tsx", i)] = data
	}
	if ok, report := g.Edit(files); !ok {
		t.Errorf("33 MiB of noise gave: %s", report)
	}
	for range 60 * 30 {
		if g.Step(1); c.client.Driver().Generation() == 2 {
			return
		}
	}
	t.Errorf("the client does not run the edit: %s", c.Reason())
}
