package scripting

import (
	"errors"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

const bareHero = `local Body = Class("Body", Component, { Properties = { Radius = 1 } })
local Hero = Class("Hero", Actor, {
  NetCullDistance = 80,
  Properties = {
    Speed = 6,
    Health = Type.Int{ Default = 100, Min = 0, Max = 100, Replicate = "All" },
    Hand = Type.List{ Of = Type.String, Replicate = "OwnerOnly" },
    Stance = Type.Enum{ "Standing", "Crouching" },
    Rival = Type.Ref{ Class = "hero" },
  },
  RPCs = { Play = Rpc.Server{ Type.Int{ Min = 1, Max = 10 }, Rate = 5 }, Hit = Rpc.Multicast{ Type.Vector, Reliable = false } },
  Events = { "OnDied" },
  Components = { Body = Body{ Radius = 0.5 }, Hat = Body{ AttachTo = "Body", RelativeLocation = Vector(0, 0, 2) } },
})
function Hero:Regen() self.Health = self.Health + 1 end
function Hero:Play(slot) print("played", table.remove(self.Hand, slot)) end
return Hero`

func startWithHero(t testing.TB) *bareGame {
	g := startBare(t, modules{"hero": bareHero, "rock": `return Class("Rock", Actor)`})
	g.run(`hero = World:SpawnActor("hero", { Hand = { "ace", "king" }, Location = Vector(1, 0, 0) })`)
	return g
}

func TestAClassHasWhatItDeclares(t *testing.T) {
	g := startWithHero(t)
	g.run(`print(hero.Speed, hero.Health, hero.Stance, hero.Rival, hero.NetCullDistance, hero.Replicates)`, "6 100 Standing nil 80 true")
	g.run(`print(hero.Body.Radius, hero.Hat.Radius, hero.Hat.AttachParent == hero.Body, hero.RootComponent, hero.Hat:GetWorldLocation())`,
		"0.5 1 true Body Vector(1, 0, 2)")
	g.run(`hero.Health = 250 print(hero.Health) hero.Health = -1 hero:Regen() print(hero.Health)`, "100", "1")
	g.run(`hero.NetCullDistance = 5 print(hero.NetCullDistance, require("hero").NetCullDistance, require("hero").Speed)`, "5 80 6")
	g.run(`hero:Play(2)`, "played king")
	g.run(`hero.Rival = hero print(hero.Rival == hero, hero:IsA("hero"), hero:IsA(Actor), hero:IsA("rock"))`, "true true true false")
	g.run(`hero.notes = { 1 } print(hero.notes[1], hero.other, hero:Has("notes"), hero:Has("Health"), hero:Has("Mana"), hero:Has("Tick"))`,
		"1 nil true true false false")
}

func TestMistakesOnAnObjectAreExplained(t *testing.T) {
	g := startWithHero(t)
	for code, want := range map[string]string{
		`hero.Helth = 2`:                          `test.lua:1: Hero has no property "Helth"; did you mean "Health"?`,
		`return hero.health`:                      `Hero has no field "health"; did you mean "Health"?`,
		`hero:Regn()`:                             `Hero has no method "Regn"; did you mean "Regen"?`,
		`hero.Zzzzz = 1`:                          `give it a lower-case name`,
		`hero.Destroy()`:                          `call it with a colon`,
		`hero.Play(1)`:                            `call it with a colon`,
		`World.SpawnActor("hero")`:                `call it with a colon`,
		`World:SpawnActr("hero")`:                 `did you mean "SpawnActor"?`,
		`World:SpawnActor("heor")`:                `did you mean "hero"?`,
		`World:SpawnActor("Actor")`:               `without quotes`,
		`World:SpawnActor(Component)`:             `expected a subclass of Actor`,
		`World:SpawnActor("hero", { Sped = 1 })`:  `did you mean "Speed"?`,
		`hero.Location = { X = 1, Y = 2, Z = 3 }`: `write Vector(x, y, z)`,
		`return hero.Location + { 1, 2, 3 }`:      `expected a Vector`,
		`return 1 + hero.Location`:                `1 cannot stand to the left of a Vector`,
		`hero.Location.X = 3`:                     `a Vector never changes`,
		`return hero.Location.x`:                  `did you mean "X"?`,
		`hero.Health = 1.5`:                       `math.floor`,
		`hero.Speed = print`:                      `Hero.Speed: no declared type holds a function`,
		`hero.Stance = "Crouchin"`:                `did you mean "Crouching"?`,
		`hero.Rival = World:SpawnActor("rock")`:   `expected a hero, got Rock_`,
		`hero:Play(11)`:                           `from 1 to 10`,
		`hero:After(1, "Regne")`:                  `bad argument 2 (callback) to After: Hero has no method "Regne"; did you mean "Regen"?`,
		`hero:After(1, hero:Regen())`:             `without calling it`,
		`hero.OnDied:Add(hero, "Mourn")`:          `Hero has no method "Mourn"`,
		`hero.OnDied = print`:                     `listen with Add`,
		`hero.Super.BeginPlay(hero)`:              `write Hero.Super.Method(self)`,
		`require("hero").Super:BeginPlay()`:       `with a dot and pass self`,
		`require("hero").Speed = 7`:               `cannot be assigned on the class`,
		`require("hero")()`:                       `World:SpawnActor`,
		`table.insert(hero.Tags, "x")`:            `would be lost`,
		`Wait(1)`:                                 `only be called inside a task`,
		`Class("Late", Actor)`:                    `only while its module loads`,
		`function Actor:Extra() end`:              `built in`,
		`return Type.Integer`:                     `Type has no member "Integer"`,
		`return Type:Int{}`:                       `with a dot, not a colon`,
		`local t = {} t[1] = t hero.Hand = t`:     `holds itself`,
	} {
		g.fails(code, want)
	}
}

func TestMistakesInAClassHaveTheirLine(t *testing.T) {
	for source, want := range map[string]string{
		"return Class('A', Actor, {\n Hidden = true,\n NetCulDistance = 1 })":                     `a.lua:3: class A: "NetCulDistance" is neither a setting nor an inherited property; did you mean "NetCullDistance"?`,
		"return Class('A', Actor, {\n Propertys = {} })":                                          `did you mean "Properties"?`,
		"return Class('A', Actor, {\n TickGroup = 'Post' })":                                      `a.lua:2: Actor.TickGroup: expected one of`,
		"return Class('A', Actor, { Properties = {\n X = 1, -- Y = {\n Y = {} } })":               `a.lua:3: Properties.Y: a table needs a type`,
		"return Class('A', Actor, { Properties = { X = Type.Int{\n Min = 1,\n Defualt = 1 } } })": `a.lua:3: Type.Int has no field "Defualt"; did you mean "Default"?`,
		"return Class('A', Actor, { Properties = { X = Type.Int{\n Replicate = true } } })":       `a.lua:2: Replicate: expected one of "All"`,
		"return Class('A', Actor, { Properties = { X = Type.Int{ Default = 5, Max = 1 } } })":     `its Default does not fit`,
		"return Class('A', Actor, { Properties = { X = Type.List } })":                            `needs Of`,
		"return Class('A', Actor, { Properties = { X = Type.Ref{ Class = 'nobody' } } })":         `"nobody"`,
		"return Class('A', Actor, { Properties = { 'Health' } })":                                 `needs a name`,
		"return Class('A', Actor, { RPCs = { X = Rpc.Client{ Rate = 1 } } })":                     `Rpc.Client has no field "Rate"`,
		"return Class('A', Actor, { RPCs = { X = Rpc.Server{ Type.Int,\n Int, Type.Int } } })":    `a.lua:2: [2]: entry 2 is nil`,
		"return Class('A', Actor, { Components = { X = Actor } })":                                `expected a subclass of Component`,
		"return Class('A', Actor, { Components = { X = Component{\n Sise = 1 } } })":              `a.lua:2: Component has no property "Sise"`,
		"return Class('A', Actor, { Tick = function() end })":                                     `function A:Tick()`,
		"return Class('A', Pwan)":                                                                            `bad argument 2 (parent) to Class`,
		"return Class('A', require('forgetful'))":                                                            `forgets its return`,
		"return Class('A', 'forgetful')":                                                                     `end scripts/forgetful.lua with "return F"`,
		"local A = Class('A', Actor)\nfunction A:Beginplay() end":                                            `a.lua:2: A:Beginplay would never be called; did you mean "BeginPlay"?`,
		"local A = Class('A', Actor, { Properties = { Health = 1 } })\nfunction A:OnRep_Helth() end":         `did you mean "OnRep_Health"?`,
		"local A = Class('A', Actor, { Properties = { Fire = 1 } })\nfunction A:Fire() end":                  `declares Fire already`,
		"local n = 1\nWorld:SpawnActor(Actor)":                                                               `a.lua:2: a module's top level cannot touch the world`,
		"return require('b')":                                                                                `cycle: a -> b -> a`,
		"return require('server.spy')":                                                                       `class Spy replicates`,
		"return Class('A', 'server.base')":                                                                   `its parent Base is under server/`,
		"return Class('A', Actor, { ServerScript = 'forgetful' })":                                           `would be sent to every client`,
		"return Class('A', Actor, { Properties = { X = Type.List{ Of = Type.Int{ Replicate = 'All' } } } })": `only a whole property`,
		"return Class('A', WorldSubsystem, { Properties = { X = Type.Int{ Replicate = 'All' } } })":          `only actors and components replicate`,
		"local A = Class('A', Actor)\nlocal B = Class('A', Actor)":                                           `two classes named A`,
		"return = 1": `scripts/a.lua:1:`,
	} {
		g := startBare(t, modules{
			"a": source, "b": `require("a")`, "forgetful": `local F = Class("F", Actor)`, "broken": `not even Lua`,
			"server.spy": `return Class("Spy", Actor, { Replicates = true })`, "server.base": `return Class("Base", Actor)`,
		})
		g.fails(`require("a")`, want)
	}
}

func TestWhatIsProbablyAMisspeltHookIsAWarning(t *testing.T) {
	g := startBare(t, modules{"a": `local A = Class("A", Actor, { Properties = { Mana = 1 } })
function A:BeginPaly() end
function A:tick() end
function A:OnRep_Mana() end
function A:OnChanged_Stamina() end
function A:Kick() end
return A`})
	g.run(`require("a")`)
	g.expectLogged(&g.warnings, `a.lua:2: A:BeginPaly is not a hook`, `did you mean "Tick"?`, `Mana does not replicate`, `no property "Stamina"`)
}

func TestSuperRunsTheParentsCode(t *testing.T) {
	g := startBare(t, modules{"hero": bareHero, "knight": `local Knight = Class("Knight", "hero", { Speed = 2 })
function Knight:BeginPlay() Knight.Super.BeginPlay(self) Knight.Super.OnRep_Health(self, 1) print("began") end
function Knight:Play(slot) print("knight") Knight.Super.Play(self, slot) end
function Knight:Hit() Knight.Super.Hit(self) print("hit") end
return Knight`})
	g.run(`k = World:SpawnActor("knight", { Hand = { "ace" } }) k:Play(1) k:Hit(Vector()) print(k.Speed)`, "began", "knight", "played ace", "hit", "2")
	g.fails(`k:Play("one")`, "argument 1 of Play")
}

func TestWhatAGameDeclaresShadowsABasesMember(t *testing.T) {
	g := startBare(t, modules{"a": `local A = Class("A", Actor, { Properties = { Name = "Ann", HasTag = true }, Events = { "Destroy" } })
function A:Team() return "mine" end
return A`})
	g.run(`local a = World:SpawnActor("a") print(a.Name, a.HasTag, a.Destroy, a:Team())`, "Ann true Event mine")
}

func TestAMethodAssignedInPlayReachesSubclasses(t *testing.T) {
	g := startBare(t, modules{"a": `return Class("A", Actor)`, "b": `return Class("B", "a")`})
	g.run(`b = World:SpawnActor("b") print(b:Has("Greet")) require("a").Greet = function() print("hello") end b:Greet()`, "false", "hello")
}

func TestADestroyedObjectIsAnErrorThatNamesIt(t *testing.T) {
	g := startWithHero(t)
	g.run(`other = World:SpawnActor("hero", { Rival = hero }) name, body, died = hero.Name, hero.Body, hero.OnDied
hero.note = 1 hero:Destroy() hero:Destroy() body:Destroy()
print(IsValid(hero), IsValid(body), IsValid(nil), IsValid(other), hero.Name == name, other.Rival)`, "false false false true true nil")
	for _, code := range []string{`return hero.Health`, `hero.Health = 1`, `return hero.note`, `hero:Regen()`, `other.Rival = hero`, `other:AttachTo(hero)`, `died:Broadcast()`} {
		g.fails(code, "Hero_", "has been destroyed")
	}
}

func TestAnIdleActorHasNoHandle(t *testing.T) {
	g := startBare(t, modules{"hero": bareHero})
	class, err := g.runtime.Class("hero:Hero")
	if err != nil {
		t.Fatal(err)
	}
	a, err := g.engine.World().Spawn(engine.ActorSpec{Class: class})
	if g.step(1); err != nil || a.Script != nil {
		t.Errorf("error %v, handle %v", err, a.Script)
	}
	for _, id := range []string{"hero:Villain", "villain:Hero", "Villain", ""} {
		if _, err := g.runtime.Class(id); err == nil {
			t.Errorf("%q names a class", id)
		}
	}
}

func TestAnEmbeddersClassIsAGlobalWithItsMethods(t *testing.T) {
	door := engine.MustClass(engine.ClassSpec{
		Name: "Door", Parent: engine.ActorClass, Events: []string{"OnOpened"},
		Properties: []schema.Property{{Name: "Width", Type: &schema.Type{Kind: schema.KindFloat}}},
		Settings:   []engine.Setting{engine.ClassSetting("KeyClass", engine.ActorClass, nil, true)},
		Methods: map[string]engine.Method{"Open": engine.Func(func(a *engine.Actor, args []any) (any, error) {
			if len(args) == 0 {
				return nil, errors.New("it needs a key")
			}
			a.Broadcast("OnOpened", args[0])
			return map[string]any{"door": a, "turns": []any{1, args[1]}}, nil
		})},
	})
	g := startBare(t, modules{"key": `return Class("Key", Actor)`, "gate": `local Gate = Class("Gate", Door, { KeyClass = "key", Width = 3 })
function Gate:Open(...) return Gate.Super.Open(self, ...) end
return Gate`}, door)
	g.run(`gate = World:SpawnActor("gate") gate.OnOpened:Add(gate, function(_, by) print(by.who) end)
local result = gate:Open({ who = "Ann" }, Vector(1)) print(result.door == gate, result.turns[2], gate.KeyClass, gate.Width)`, "Ann", "true Vector(1, 0, 0) Key 3")
	g.run(`gate.KeyClass = false print(gate.KeyClass, World:SpawnActor(Door, { KeyClass = "key" }).KeyClass)`, "false Key")
	g.fails(`gate:Open()`, "gate.lua:2: it needs a key")
}

func TestOnlyTheServerHasPrivateModules(t *testing.T) {
	sources := modules{
		"guard": `local Guard = Class("Guard", Actor, { ServerScript = "server.guard", Components = { Brain = "server.brain" } })
Guard.secrets = require("server.secrets")
return Guard`,
		"captain":        `return Class("Captain", "guard", { ServerScript = "server.captain" })`,
		"server.guard":   `local Guard = require("guard") function Guard:BeginPlay() print("on duty") end`,
		"server.captain": `return { Order = function() return "march" end }`,
		"server.brain":   `return Class("Brain", Component)`,
		"server.secrets": `return 42`,
	}
	const code = `local c = World:SpawnActor("captain") print(c.Brain, c:GetComponent("server.brain"), c:Has("Order"), c.secrets)`
	startBareAs(t, engine.DedicatedServer, sources).run(code, "on duty", "Brain Brain true 42")
	client := startBareAs(t, engine.Client, sources)
	client.run(code, "nil nil false nil")
	client.fails(`World:SpawnActor("server.brain")`, "exists on the server alone")
}

func TestFunctionsDecideWhoSeesAndWhatIsValid(t *testing.T) {
	g := startBare(t, modules{"a": `return Class("A", Actor, {
  Properties = { Secret = Type.Int{ Replicate = function(self, viewer) return self.Team == viewer.Team end } },
  RPCs = { Ask = Rpc.Server{ Type.Int, Validate = function(_, n) return n ~= 13 end }, Tell = Rpc.Client{ Reliable = false, Send = "ForceQueue" } },
})`})
	g.run(`World:SpawnActor("a") World:SpawnActor("a", { Team = 2 })`)
	actors := g.engine.World().Actors(engine.ActorClass)
	a, layout := actors[0], actors[0].Layout()
	if visible := layout.Property("Secret").VisibleTo; !visible(a, a) || visible(a, actors[1]) {
		t.Error("Replicate's function is not obeyed")
	}
	for n, want := range map[int]bool{12: true, 13: false} {
		if valid, err := layout.RPC("Ask").Validate(a, []schema.Value{schema.Int(n)}); valid != want || err != nil {
			t.Errorf("Validate(%d) = %v, %v", n, valid, err)
		}
	}
	if tell := layout.RPC("Tell"); !tell.Unreliable || tell.Send != schema.ForceQueue || layout.RPC("Ask").Unreliable {
		t.Errorf("Tell is %+v", tell)
	}
}
