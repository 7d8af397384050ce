package scripting

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
)

func (g *bareGame) tryEdit(sources modules, validate func() error) Report {
	return g.runtime.Reload(Compile(g.edited(g.runtime.Program().Files(), sources), bareLimits), validate)
}

// edit reloads, and checks that nothing is left on old code.
func (g *bareGame) edit(sources modules) Report {
	g.t.Helper()
	report := g.tryEdit(sources, nil)
	if report.Err != nil || len(report.StillOld) > 0 {
		g.t.Fatal(report)
	}
	return report
}

// replace returns the edit that replaces parts of a module's source, given in pairs.
func (g *bareGame) replace(module string, pairs ...string) modules {
	g.t.Helper()
	source, _ := g.runtime.Program().Files().Read("scripts/" + strings.ReplaceAll(module, ".", "/") + ".lua")
	for i := 0; i < len(pairs); i += 2 {
		expectParts(g.t, string(source), pairs[i])
	}
	return modules{module: strings.NewReplacer(pairs...).Replace(string(source))}
}

func (g *bareGame) editFails(sources modules, parts ...string) {
	g.t.Helper()
	report := g.tryEdit(sources, nil)
	if report.Err == nil {
		g.t.Fatalf("the edit was taken: %s", report)
	}
	expectParts(g.t, report.String(), parts...)
}

func TestAnEditedConstantReachesAnAnonymousTimer(t *testing.T) {
	g := startBare(t, modules{"trap": `local DAMAGE = 5
local hits = 0
local Trap = Class("Trap", Actor)
function Trap:BeginPlay()
  local label = "hit"
  self:Every(1, function() hits = hits + 1 print(label, hits, DAMAGE) end)
end
function Trap:OnReload() print("OnReload") end
return Trap`})
	g.run(`World:SpawnActor("trap")`)
	g.step(35, "hit 1 5", "hit 2 5", "hit 3 5")
	report := g.edit(g.replace("trap", "= 5", "= 8"))
	g.step(4, "OnReload")
	g.step(1, "hit 4 8")
	if timers := g.engine.Counts().Timers; timers != 1 || report.String() != "generation 2 runs; changed: scripts/trap.lua" {
		t.Errorf("%d timers after %q", timers, report)
	}
	g.edit(g.replace("trap", "local hits", "local SUFFIX = '!' local hits", "hits, DAMAGE)", "hits, DAMAGE .. SUFFIX)"))
	g.step(10, "OnReload", "hit 5 8!")
}

func TestLiveObjectsTakeNewMethodsThroughInheritance(t *testing.T) {
	g := startBare(t, modules{
		"base":  `local Base = Class("Base", Actor) function Base:Greet() return "hi" end function Base:Old() end return Base`,
		"child": `local Child = Class("Child", "base") function Child:BeginPlay() print("BeginPlay") end return Child`,
		// It gets its parent without requiring it, so its module does not run again.
		"stray": `return Class("Stray", parent)`,
	})
	g.run(`parent = require("base") child, stray = World:SpawnActor("child"), World:SpawnActor("stray") child.note = 7 child:After(5, "Old")`, "BeginPlay")
	report := g.edit(modules{"base": `local Base = Class("Base", Actor, { Properties = { Word = "hello" } })
function Base:Greet() return self.Word end
function Base:Tick() print("tick") end
return Base`})
	g.run(`print(child:Greet(), stray:Greet(), child:Has("Old"), child.note, parent == require("base"))`, "hello hello false 7 true")
	g.step(1, "tick", "tick")
	expectParts(t, report.String(), "also ran again: scripts/child.lua", `Child has no method "Old"`)
}

func TestALocalKeepsItsValueWhileItStartsTheSame(t *testing.T) {
	g := startBare(t, modules{"config": `return { BASE = 2, colours = { sky = "blue" } }`, "m": `local Config = require("config")
local DAMAGE = Config.BASE * 2
local colours = Config.colours
local home, seen, limits = Vector(1, 2), {}, { most = 3, used = 0 }
local function idle() return "idle" end
local function angry() return "angry" end
local state = idle
local M = { count = 0, gone = 1 }
function M.play() home, seen.a, limits.used, state, M.count, M.extra = Vector(9), true, 1, angry, 5, "extra" end
function M.show() print(DAMAGE, colours.sky, home.X, seen.a, limits.most, limits.used, state(), M.count, M.extra, M.gone) end
return M`})
	g.run(`M = require("m") show = M.show M.play() M.show()`, "4 blue 9 true 3 1 angry 5 extra 1")
	g.edit(g.replace("config", "2", "3", "blue", "grey"))
	g.run(`M.show()`, "6 grey 9 true 3 1 angry 5 extra 1")
	g.edit(g.replace("m", "most = 3", "most = 4", `"angry"`, `"furious"`, ", gone = 1", "", "print(", `print("new", `))
	g.run(`show() print(M == require("m"), show == M.show)`, "new 6 grey 9 true 4 0 furious 5 extra nil", "true true")
	g.edit(g.replace("m", "Vector(1, 2)", "Vector(3)", "count = 0", "count = 1", "state = idle", "state = function() return 1 end"))
	g.run(`M.show()`, "new 6 grey 3 true 4 0 1 1 extra nil")
}

func TestObjectsOfAPlainLuaClassFollowIt(t *testing.T) {
	g := startBare(t, modules{"queue": `local Queue = { LIMIT = 1 }
Queue.__index = Queue
function Queue:describe() return "old " .. self.LIMIT end
return function() return setmetatable({}, Queue) end`})
	g.run(`new = require("queue") q = new()`)
	g.edit(g.replace("queue", `"old `, `"new `, "return function", "function Queue:size() return 0 end return function"))
	g.run(`print(q:describe(), q:size(), getmetatable(new()) == getmetatable(q), new == require("queue"))`, "new 1 0 true true")
	g.edit(g.replace("queue", "LIMIT = 1", "LIMIT = 2"))
	g.run(`print(q:describe())`, "new 2")
}

func TestADataTableIsEditedInPlaceAndKeepsItsOrder(t *testing.T) {
	g := startBare(t, modules{"data": `return { a = 1, weapons = { { name = "pistol", damage = 5 }, { name = "rifle", damage = 9 } } }`})
	g.run(`data = require("data") pistol = data.weapons[1]`)
	g.edit(g.replace("data", "5", "6", "a = 1,", "first = 0, a = 1,"))
	g.run(`print(pistol.damage, pistol == data.weapons[1]) for key in pairs(data) do print(key) end`, "6 true", "first", "a", "weapons")
	g.edit(g.replace("data", `{ { name = "pistol"`, `{ { name = "knife" }, { name = "pistol"`))
	g.run(`print(pistol.name, data.weapons[1].name, #data.weapons)`, "pistol knife 3")
}

func TestTheFieldsOfAClassAreKeptLikeLocals(t *testing.T) {
	g := startBare(t, modules{"a": `local A = Class("A", Actor) A.all, A.MOST = {}, 1 return A`})
	g.run(`A = require("a") A.all[1], A.spawned = "x", 4 A.spawned = A.spawned + 1`)
	g.edit(g.replace("a", "{}, 1", "{}, 2"))
	g.run(`print(A.all[1], A.MOST, A.spawned)`, "x 2 5")
}

func TestRunningAgainRegistersNothingTwice(t *testing.T) {
	g := startBare(t, modules{
		"registry": `local all = {} return { all = all, add = function(x) table.insert(all, x) end }`,
		"a":        `require("registry").add({ name = "a" }) function Helper() end Kept = Kept or {}`,
		"b":        `local all = require("registry").all all[#all + 1] = { name = "b" }`,
	})
	const list = `local names = {} for i, x in ipairs(require("registry").all) do names[i] = x.name end table.sort(names) print(unpack(names))`
	g.run(`require("a") require("b") Kept.n = 1 require("registry").add({ name = "live" })`)
	g.edit(g.replace("a", `"a"`, `"A"`, "function Helper() end", ""))
	g.run(list+` print(Helper, Kept.n)`, "A b live", "nil 1")
	g.edit(g.replace("registry", "local all", "\nlocal all"))
	g.run(list, "A b live")
}

func TestPropertiesFollowAnEdit(t *testing.T) {
	class := func(properties string) modules {
		return modules{"a": `local A = Class("A", Actor, { Properties = { ` + properties + ` } })
function A:OnChanged_Speed(old) print("speed was", old) end
return A`}
	}
	g := startBare(t, class(`Speed = 1, Hp = 10, Mood = 0, Gone = 0, Bag = Type.List{ Of = Type.Int }`))
	g.run(`plain, used = World:SpawnActor("a"), World:SpawnActor("a") used.Speed, used.Hp, used.Mood = 5, 7, 3 bag = used.Bag bag[1] = 4`)
	report := g.edit(class(`New = true, Bag = Type.List{ Of = Type.Int }, Health = Type.Float{ Default = 20, RenamedFrom = "Hp" }, Speed = 2, Mood = "calm"`))
	g.run(`bag[2] = 5 for _, a in ipairs{ plain, used } do print(a.New, a.Speed, a.Health, a.Mood, a:Has("Gone"), #a.Bag) end`,
		"true 2 20 calm false 0", "true 5 7 calm false 2")
	g.step(1, "speed was 1")
	expectParts(t, report.String(), "warning: A.Mood is now a String")
}

func TestComponentsEventsRPCsAndParentsFollowAnEdit(t *testing.T) {
	part := func(name string) string {
		return `local P = Class("` + name + `", Component, { Properties = { Size = 1 } })
function P:BeginPlay() print("begin", self.Name, self.Size) end
function P:EndPlay() print("end", self.Name, self.Size) end
return P`
	}
	g := startBare(t, modules{"arm": part("Arm"), "leg": part("Leg"), "flyer": `return Class("Flyer", Actor, { Properties = { Lift = 3 } })`,
		"a": `local A = Class("A", Actor, { Components = { Arm = "arm", Leg = require("leg"){ Size = 2 } }, Events = { "OnOld" } })
function A:Fire(n) print("fire", n) end
return A`})
	g.run(`a = World:SpawnActor("a") a.OnOld:Add(a, print) a:Fire("x")`, "begin Arm 1", "begin Leg 2", "fire x")
	edit := g.replace("a", `Arm = "arm"`, `Tail = "leg"`, "Size = 2", "Size = 5", `"OnOld" }`, `"OnNew" }, RPCs = { Fire = Rpc.Server{ Type.Int } }`, "Actor,", `"flyer",`)
	edit["arm"] = strings.Replace(part("Arm"), "Size = 1", `Before = "", Size = 1`, 1)
	g.edit(edit)
	g.run(`print(a.Leg.Size, a:Has("Arm"), a:Has("OnOld"), a.OnNew, a.Lift, a:IsA("flyer")) a:Fire(1)`,
		"end Arm 1", "begin Tail 1", "5 false false Event 3 true", "fire 1")
	g.fails(`a:Fire("x")`, "argument 1 of Fire")
	if bindings := g.engine.Counts().Bindings; bindings != 0 {
		t.Errorf("%d bindings outlive their event", bindings)
	}
	g.editFails(g.replace("flyer", "Actor", "Object"), "only actors and components replicate")
}

func TestAClassWithLiveInstancesCannotGo(t *testing.T) {
	g := startBare(t, modules{"a": "\nreturn Class('A', Actor)", "b": `return require("a")`})
	g.run(`A = require("b") a = World:SpawnActor(A)`)
	g.editFails(modules{"a": `return Class("Renamed", Actor)`}, "a.lua:2: class A is gone", g.engine.World().FirstActor(engine.ActorClass).Name())
	g.editFails(modules{"a": `return Class("A", Component)`}, "cannot change its built-in base")
	g.editFails(modules{"a": `local A = Class("A", Actor)`}, "now returns nothing")
	g.editFails(modules{"a": ""}, "b.lua:1:")
	g.run(`a:Destroy()`)
	g.edit(modules{"a": "", "b": ""})
	g.fails(`World:SpawnActor(A)`, "removed by a reload")
}

func TestAFailedReloadChangesNothing(t *testing.T) {
	sources := modules{
		"shared": `local count = 0 return { list = { 3, 1, 2 }, bump = function() count = count + 1 return count end }`,
		"other":  `local Other = Class("Other", Actor) function Other:Word() return "other" end return Other`,
		"fresh":  `Fresh = true return Class("Fresh", Actor)`,
		"a": `local hits, M = 0, { word = "old" }
local A = Class("A", Actor, { Properties = { Speed = 1 } })
function A:Hit() hits = hits + 1 return hits, M.word end
return A`,
	}
	vandal := `local hits, M = 100, { word = "new" }
local A = Class("A", Actor, { Properties = { Before = "", Speed = 2 } })
function A:Hit() return "new" end
function A:Tick() print("tick") end
local shared, Other = require("shared"), require("other")
function Other:Word() return "patched" end
Leak, string.rep, shared.added = 1, nil, 1
table.sort(shared.list) table.insert(shared.list, 1, 9) table.remove(shared.list) rawset(shared, "raw", 1) setmetatable(shared, {})
shared.bump() require("fresh")
%s
return A`
	for name, fail := range map[string]struct {
		line     string
		validate error
		want     string
	}{
		"error":    {`error("broken")`, nil, "scripts/a.lua:10: broken"},
		"syntax":   {`= =`, nil, "scripts/a.lua:10:"},
		"endless":  {`while true do end`, nil, "scripts/a.lua:10: script ran too long"},
		"world":    {`a.Speed = 3`, nil, "scripts/a.lua:10: a module's top level cannot touch the world"},
		"validate": {``, errors.New("no good"), "no good"},
	} {
		t.Run(name, func(t *testing.T) {
			g := startBare(t, sources)
			g.run(`shared, a, other = require("shared"), World:SpawnActor("a"), World:SpawnActor("other") a:Hit()`)
			before := g.runtime.Program()
			report := g.tryEdit(modules{"a": fmt.Sprintf(vandal, fail.line)}, func() error { return fail.validate })
			expectParts(t, report.String(), "generation 1 still runs", fail.want)
			g.run(`print(a:Hit()) print(a.Speed, a:Has("Before"), World:SpawnActor("a").Speed, other:Word())
print(Leak, Fresh, ("x"):rep(2), shared.added, shared.raw, getmetatable(shared), shared.bump(), unpack(shared.list))`,
				"2 old", "1 false 1 other", "nil nil xx nil nil nil 1 3 1 2")
			if g.step(1); g.runtime.Program() != before {
				t.Error("the program changed")
			}
			g.edit(g.replace("a", "old", "good"))
			g.run(`print(a:Hit()) require("fresh") print(Fresh)`, "3 good", "true")
		})
	}
}

func TestOnlyAChangedFileMustCompile(t *testing.T) {
	g := startBare(t, modules{"a": `return 1`, "unused": `= =`})
	g.edit(modules{"a": `return 2`, "a_spec": `= =`})
	g.editFails(modules{"unused": `= = =`, "new": "\n= ="}, "scripts/new.lua:2:", "scripts/unused.lua:1:")
}

func TestAModuleThatWasMissingOrBrokenIsTriedAgain(t *testing.T) {
	g := startBare(t, modules{"a": `return { found = pcall(require, "extra") }`, "broken": `print("ran") error("no")`})
	g.run(`print(require("a").found, pcall(require, "broken") or pcall(require, "broken") or false)`, "ran", "false false")
	g.edit(modules{"extra": `return 1`, "broken": `return "fixed"`})
	g.run(`print(require("a").found, require("broken"))`, "true fixed")
}

func TestServerScriptsAndPatchesFollowAnEdit(t *testing.T) {
	g := startBare(t, modules{
		"a":        `return Class("A", Actor, { ServerScript = "server.a" })`,
		"server.a": `local A, calls = require("a"), 0 function A:Secret() calls = calls + 1 return "one", calls end function A:Old() end`,
		"patch":    `local A = require("a") function A:Patched() end`,
	})
	g.run(`require("patch") a = World:SpawnActor("a") print(a:Secret())`, "one 1")
	g.edit(g.replace("server.a", "one", "two", "function A:Old() end", ""))
	g.run(`print(a:Has("Old"), a:Has("Patched"), a:Secret())`, "false true two 2")
	g.edit(modules{"a": `return Class("A", Actor)`, "patch": ""})
	g.run(`print(a:Has("Secret"), a:Has("Patched"))`, "false false")
}

func TestAnAnonymousCallbackIsUpdatedOnlyWhereTheMatchIsCertain(t *testing.T) {
	source := func(body string) modules {
		return modules{"a": "local A = Class('A', Actor)\nfunction A:BeginPlay()\n" + body + "\nend\nreturn A"}
	}
	every := func(code string) string { return "self:Every(1, function() print(" + code + ") end)\n" }
	for name, c := range map[string]struct {
		body, stillOld string
		printed        []string
	}{
		"both edited":        {every(`"A"`) + every(`"B"`), "", []string{"A", "B"}},
		"one added":          {every(`"new"`) + every(`"a"`) + every(`"b"`), "", []string{"a", "b"}},
		"swapped":            {every(`"b"`) + every(`"a"`), "", []string{"a", "b"}},
		"added and edited":   {every(`"a"`) + every(`"new"`) + every(`"B"`), "a.lua:4: a function that the game still holds", []string{"a", "b"}},
		"swapped and edited": {every(`"B"`) + every(`"a"`), "a.lua:4:", []string{"a", "b"}},
		"removed":            {every(`"b"`), "a.lua:3:", []string{"a", "b"}},
		"captures more":      {every(`"A"`) + every(`self.Name`), `uses "self"`, []string{"A", "b"}},
	} {
		t.Run(name, func(t *testing.T) {
			g := startBare(t, source(every(`"a"`)+every(`"b"`)))
			g.run(`World:SpawnActor("a")`)
			report := g.tryEdit(source(c.body), nil)
			if expectParts(t, report.String(), c.stillOld); report.Err != nil || len(report.StillOld) != min(len(c.stillOld), 1) {
				t.Error(report)
			}
			g.step(10, c.printed...)
			if again := g.tryEdit(source(c.body+" "), nil); len(again.StillOld) != len(report.StillOld) {
				t.Errorf("the next reload says %s", again)
			}
		})
	}
}

func TestAListenerCanBeRemovedAfterAReload(t *testing.T) {
	g := startBare(t, modules{"a": `local A = Class("A", Actor, { Events = { "OnBell" } })
local function listen() print("one") end
function A:BeginPlay() self.OnBell:Add(self, listen) self.kept = { function() print("kept one") end } end
function A:Stop() self.OnBell:Remove(self, listen) end
return A`})
	g.run(`a = World:SpawnActor("a")`)
	g.edit(g.replace("a", "one", "two"))
	g.run(`a.OnBell:Broadcast() a:Stop() a.OnBell:Broadcast() a.kept[1]()`, "two", "kept two")
}

func TestAWaitingTaskFinishesOnOldCodeAndCallsNew(t *testing.T) {
	g := startBare(t, modules{"a": `local A = Class("A", Actor)
local function helper() return "old helper" end
function A:Word() return "old method" end
function A:Work() local held = helper Wait(1) print("old task", helper(), held(), self:Word()) end
return A`})
	g.run(`World:SpawnActor("a"):StartTask("Work")`)
	g.edit(g.replace("a", "old method", "new method", "local A", "\nlocal A"))
	report := g.tryEdit(g.replace("a", "old ", "new "), nil)
	expectParts(t, report.String(), "still old: scripts/a.lua:4: a task of A")
	g.step(10, "old task new helper new helper new method")
}

func TestOneScriptsErrorDoesNotEndTheMatch(t *testing.T) {
	pickup := func(name, code string) string {
		return "local P = Class('" + name + "', Actor)\nfunction P:Tick() " + code + " end\nreturn P"
	}
	g := startBare(t, modules{
		"nils": pickup("Nils", `print(self.missing.x)`), "loops": pickup("Loops", `print("looping") while true do end`), "fine": pickup("Fine", `ticks = ticks + 1`),
	})
	g.run(`ticks = 0 for _, name in ipairs{ "nils", "loops", "fine" } do World:SpawnActor(name) end`)
	g.step(12, "looping")
	g.run(`print(ticks)`, "12")
	expectParts(t, strings.Join(g.errors, "\n"), "object=Nils_", "in=Tick", "stack traceback:", "not called again")
	g.expectLogged(&g.errors, "scripts/nils.lua:2: attempt to index field 'missing'", "scripts/loops.lua:2: script ran too long")
	g.edit(modules{"nils": pickup("Nils", `print("nils")`), "loops": pickup("Loops", `print("loops")`)})
	g.expectLogged(&g.warnings, "repeats=10", "repeats=12")
	g.step(1, "nils", "loops")
}

func TestARunawayIsStoppedForItsObjectAndSoonForAll(t *testing.T) {
	g := startBare(t, modules{"a": `local A = Class("A", Actor) function A:Tick() print(self.Team) while self.Team > 0 do end end return A`})
	g.run(`World:SpawnActor("a", { Team = 1 }) World:SpawnActor("a")`)
	g.step(2, "1", "0", "0")
	g.run(`for team = 2, 9 do World:SpawnActor("a", { Team = team }) end`)
	g.step(2, "0", "2", "3")
	g.expectLogged(&g.errors, "ran too long")
}

func TestAFingerprintFollowsCodeAndStartingValues(t *testing.T) {
	g := startBare(t, modules{"lib": `return { RATE = 1 }`, "a": `local Lib, AMOUNT, calls, unused = require("lib"), { 5, Vector(1) }, 0, 1
return function() calls, AMOUNT[3] = calls + 1, calls return AMOUNT[1] * Lib.RATE, Actor end`})
	fingerprint := func() string {
		value, err := g.runtime.machine.Require("a")
		if err != nil {
			t.Fatal(err)
		}
		return g.runtime.machine.Fingerprint(value)
	}
	seen := []string{fingerprint()}
	g.run(`require("a")()`)
	if g.edit(g.replace("a", "return function", "-- moved\n\nreturn function", ", 0, 1", ", 0, 2")); fingerprint() != seen[0] {
		t.Error("it changed with the lines, the live state or a local that the function does not use")
	}
	for _, edit := range [][3]string{{"a", "{ 5", "{ 6"}, {"a", "Vector(1)", "Vector(2)"}, {"a", "] * ", "] + "}, {"lib", "1", "2"}} {
		if g.edit(g.replace(edit[0], edit[1], edit[2])); slices.Contains(seen, fingerprint()) {
			t.Errorf("it missed the edit %q", edit)
		}
		seen = append(seen, fingerprint())
	}
}

func TestMemoryDoesNotGrowWithReloads(t *testing.T) {
	source := func(n int) modules {
		return modules{"a": fmt.Sprintf(`local N, state = %d, { hits = 0 }
local Scratch = Class("Scratch%[1]d", Actor)
local A = Class("A", Actor, { Properties = { P%[1]d = 1 } })
function A:BeginPlay() self:Every(1, function() state.hits = state.hits + N + %[1]d end) end
assert(N %% 5 ~= 4)
return A`, n), "b": `return Class("B", "a")`}
	}
	g := startBare(t, source(0))
	g.run(`World:SpawnActor("b")`)
	heapAfter := func(from, to int) int64 {
		for n := from; n < to; n++ {
			if report := g.tryEdit(source(n), nil); (report.Err != nil) != (n%5 == 4) || len(report.StillOld) > 0 {
				t.Fatal(report)
			}
			g.step(3)
		}
		var stats runtime.MemStats
		for range 3 { // the cache forgets a file in a cleanup, after the collection that frees it
			runtime.GC()
			runtime.Gosched()
		}
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	// One version of the module that was kept alive would cost over 10 KB.
	if early, late := heapAfter(0, 200), heapAfter(200, 1200); late-early > 300<<10 {
		t.Errorf("1,000 reloads grew the heap by %d KB", (late-early)>>10)
	}
}
