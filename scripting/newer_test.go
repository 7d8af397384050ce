package scripting

import (
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/api"
	"github.com/gamehost/gamehost/scripting/internal/machine"
	"github.com/gamehost/gamehost/scripts"
)

// laterStart stands for a later release's PlayerStart, which was first released with no member of its own.
var laterStart = engine.MustClass(engine.ClassSpec{
	Name: "PlayerStart", Parent: engine.ActorClass,
	Properties: []schema.Property{{Name: "Glow", Type: &schema.Type{Kind: schema.KindInt, Default: schema.Int(7)}}},
	Settings:   []engine.Setting{engine.BoolSetting("Safe", false)},
	Events:     []string{"OnUsed"},
	RPCs:       []schema.RPC{{Name: "Flash", Kind: schema.MulticastRPC}},
	Methods: map[string]engine.Method{
		"Flash": engine.Notify(func(a *engine.Actor) { a.Store(a.Layout().Properties[len(engine.ActorClass.Layout().Properties)], 99) }),
		"Use":   engine.Notify(func(a *engine.Actor) { a.Broadcast("OnUsed") }),
	},
})

func TestAGameKeepsItsOwnMemberWhenABuiltInClassGainsTheName(t *testing.T) {
	uses := map[string]struct{ declaration, methods, code, want string }{
		"property":                {`Properties = { NAME = "mine" }`, `function Old:OnChanged_NAME() print("changed") end`, `print(o.NAME, Old.NAME, o:Has("NAME"))`, "mine mine true"},
		"method":                  {``, `function Old:NAME(x) return x + 1 end`, `print(o:NAME(1), type(o.NAME))`, "2 function"},
		"method by name":          {`Events = { "Ping" }`, `function Old:NAME() print("called") end`, `o.Ping:Add(o, "NAME") o.Ping:Broadcast()`, "called"},
		"constant":                {``, `Old.NAME = { 5 }`, `Old.NAME = { 6 } print(o.NAME[1])`, "6"},
		"event":                   {`Events = { "NAME" }`, ``, `o.NAME:Add(o, function(_, x) print("heard", x) end) o.NAME:Broadcast(1)`, "heard 1"},
		"RPC":                     {`RPCs = { NAME = Rpc.Multicast{ Type.String } }`, `function Old:NAME(x) print("ran", x) end`, `o:NAME("a")`, "ran a"},
		"component":               {`Components = { NAME = Component }`, ``, `print(o.NAME:IsA(Component))`, "true"},
		"component added in play": {``, ``, `local had = o:Has("NAME") o:AddComponent(Component, "NAME") print(had, o:Has("NAME"), o.NAME:IsA(Component))`, "false true true"},
		"field":                   {``, ``, `local before = o.name_ o.name_ = 3 print(before, o.name_)`, "nil 3"},
		"near a notice":           {``, `function Old:OnChanged_NAMEs() end`, `print("loaded")`, "loaded"},
	}
	for kind, use := range uses {
		for _, name := range []string{"Unused", "Glow", "Safe", "OnUsed", "Flash", "Use"} {
			t.Run(kind+" "+name, func(t *testing.T) {
				fill := strings.NewReplacer("NAME", name, "name_", strings.ToLower(name[:1])+name[1:]).Replace
				g := startBare(t, modules{"old": fill(`local Old = Class("Old", PlayerStart, { ` + use.declaration + ` }) ` + use.methods + ` return Old`)}, laterStart)
				g.run(fill(`Old = require("old") o = World:SpawnActor(Old) `+use.code), use.want)

				// The built-in members still work for Go, and the game hears nothing of them.
				o := g.engine.World().Actors(laterStart)[0]
				o.RunRPC(laterStart.Layout().RPC("Flash"), nil)
				o.Broadcast("OnUsed")
				g.step(1)
				if glow := o.Read(laterStart.Layout().Property("Glow")).Int(); glow != 99 || o.Setting("Safe") != false {
					t.Errorf("the built-in Glow is %d and Safe is %v, want 99 and false", glow, o.Setting("Safe"))
				}
			})
		}
	}
}

func TestANewerMemberWorksForAGameThatLeavesItsNameAlone(t *testing.T) {
	g := startBare(t, modules{"new": `local New = Class("New", PlayerStart, { Glow = 1, Safe = true })
function New:OnChanged_Glow(old) print("was", old) end
return New`}, laterStart)
	g.run(`o = World:SpawnActor("new") o.OnUsed:Add(o, function() print("used") end) o:Use() o:Flash() print(o.Glow, o.Safe)`, "used", "99 true")
	g.step(1, "was 1")
}

func TestAConstantThatHidesANewerPropertyIsPointedOut(t *testing.T) {
	g := startBare(t, modules{"old": `local Old = Class("Old", PlayerStart) Old.Safe = true return Old`,
		"wrong": `local Wrong = Class("Wrong", PlayerStart) Wrong.LifeSpan = 1 return Wrong`}, laterStart)
	g.run(`require("old")`)
	g.expectLogged(&g.warnings, "Old.Safe is a constant of the class, and hides the built-in Safe")
	g.fails(`require("wrong")`, "cannot be assigned on the class")
}

// startWithNewerGlobal is startBare on a later release, which has the global Gadget.
func startWithNewerGlobal(t *testing.T, sources modules) *bareGame {
	g, later := startBare(t, sources), api.Game().Installed
	later.Globals = append(slices.Clone(later.Globals), machine.Global{Name: "Gadget", Value: lua.LString("built in")})
	config := machine.Config{Engine: g.engine, Program: g.runtime.Program(), API: &later}
	config.Lua.Limits, config.Lua.Print = bareLimits, func(line string) { g.printed = append(g.printed, line) }
	g.runtime.Close()
	g.runtime = &Runtime{machine.New(config)}
	return g
}

func TestAGameKeepsItsOwnGlobal(t *testing.T) {
	for source, want := range map[string]string{
		`local unrelated = Gadget`:                                   "built in",
		`Gadget = Gadget or "mine"`:                                  "mine",
		`_G.Gadget = _G.Gadget or "mine"`:                            "mine",
		`if not Gadget then rawset(_G, "Gadget", "mine") end`:        "mine",
		`local function later() Gadget = "mine" end`:                 "nil",
		`local function init() Gadget = Gadget or "mine" end init()`: "mine",
	} {
		g := startWithNewerGlobal(t, modules{"old": source})
		g.run(`require("old") print(Gadget)`, want)
	}
}

func TestAReloadGivesAndTakesANewerGlobal(t *testing.T) {
	g := startWithNewerGlobal(t, modules{"m": `return 1`})
	g.run(`require("m")`)
	for _, edit := range [][2]string{
		{`Gadget = Gadget or "mine" error("broken")`, "built in"},
		{`local function later() Gadget = 1 end return 1`, "nil"},
		{`return 2`, "built in"},
		{`Gadget = Gadget or "mine" return 1`, "mine"},
	} {
		g.runtime.Reload(Compile(g.edited(g.runtime.Program().Files(), modules{"m": edit[0]}), bareLimits), nil)
		g.run(`print(Gadget)`, edit[1])
	}
}

func TestStdSeesTheBuiltInGlobalThatAGameHasTaken(t *testing.T) {
	standard, err := scripts.Std.ReadFile("std/widgets/phase.lua")
	if err != nil {
		t.Fatal(err)
	}
	for source, want := range map[string]string{string(standard): "built in", string(standard) + "\n-- the game's own copy": "mine"} {
		g := startWithNewerGlobal(t, modules{"old": `Gadget = "mine"`, "std.widgets.phase": source})
		g.run(`require("old") print(getfenv(require("std.widgets.phase").Refresh).Gadget)`, want)
	}
}
