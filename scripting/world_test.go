package scripting

import (
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
)

const bareTable = `local Card = Type.Struct{ Fields = { Rank = Type.Int, Marks = Type.List{ Of = Type.String } } }
local Table = Class("Table", Actor, { Properties = {
  Pile = Type.List{ Of = Card }, Hand = Type.List{ Of = Card }, Numbers = Type.List{ Of = Type.Int },
  Scores = Type.Map{ Key = Type.String, Of = Type.Int },
} })
return Table`

func TestAListHoldsWhatAPlainTableWould(t *testing.T) {
	g := startBare(t, modules{"t": bareTable})
	g.run(`math.randomseed(7) actor, plain = World:SpawnActor("t"), {}
function both(edit) edit(actor.Pile) edit(plain) end
function ranks(list) local all = {} for i, card in ipairs(list) do all[i] = card.Rank end return table.concat(all, " ") end`)
	for range 500 {
		g.run(`local a, b, rank = math.random(#plain + 1), math.random(#plain + 1), math.random(99)
both(({
  function(list) table.insert(list, a, { Rank = rank }) end,
  function(list) list[#list + 1] = { Rank = rank } end,
  function(list) table.remove(list, a) end,
  function(list) list[#list] = nil end,
  function(list) if list[a] and list[b] then list[a], list[b] = list[b], list[a] end end,
  function(list) local held = list[1] table.sort(list, function(x, y) return x.Rank < y.Rank end) if held then held.Rank = rank end end,
})[math.random(6)])
assert(ranks(actor.Pile) == ranks(plain), ranks(actor.Pile) .. " is not " .. ranks(plain))`)
	}
}

func TestCollectionsActAsTablesAndAreStoredAsCopies(t *testing.T) {
	g := startBare(t, modules{"t": bareTable})
	g.run(`a, source = World:SpawnActor("t"), { 3, 1 } a.Numbers = source source[1] = 9
print(type(a.Numbers), #a.Numbers, a.Numbers == a.Numbers, table.concat(a.Numbers, "+"), a.Numbers[5], unpack(a.Numbers))`, "table 2 true 3+1 nil 3 1")
	g.run(`a.Scores = { bo = 2, cy = 3 } a.Scores.ann = 1 for name, n in pairs(a.Scores) do print(name, n) a.Scores[name] = nil end print(next(a.Scores), #a.Scores)`,
		"ann 1", "bo 2", "cy 3", "nil 0")
	g.run(`a.Pile[1] = { Rank = 5, Marks = { "x" } } card = table.remove(a.Pile) table.insert(a.Hand, card) table.insert(a.Hand[1].Marks, "y")
print(#a.Pile, a.Hand[1].Rank, card.Rank, unpack(a.Hand[1].Marks))`, "0 5 5 x y")
	g.fails(`card.Rank = 6`, "would be lost")
	g.fails(`a.Hand[1].Rnak = 6`, `did you mean "Rank"?`)
	g.fails(`a.Numbers[1] = nil`, "use table.remove")
	g.fails(`a.Numbers[9] = 1`, "from 1 to 3")
	g.fails(`table.insert(a.Scores, 1)`, "only a List")
}

func TestVectorsAndRotators(t *testing.T) {
	g := startBare(t, nil)
	g.run(`local v = Vector(3, 4) print(v + v, v - v, 2 * v, v * 2 == v + v, v / 2, -v, v ~= Vector(), "at " .. v, v.Z)`,
		"Vector(6, 8, 0) Vector(0, 0, 0) Vector(6, 8, 0) true Vector(1.5, 2, 0) Vector(-3, -4, 0) true at Vector(3, 4, 0) 0")
	g.run(`local v = Vector(3, 4) print(v:Length(), v:ClampLength(2.5), v:ClampLength(9), Vector():MoveTowards(v, 2.5), Vector():MoveTowards(v, 9))`,
		"5 Vector(1.5, 2, 0) Vector(3, 4, 0) Vector(1.5, 2, 0) Vector(3, 4, 0)")
	g.run(`local r = Rotator(0, 100) print((r + r):Normalized(), r - r * 0.5, -r, Vector(0, 1):Rotation().Yaw, r == Vector(0, 100))`,
		"Rotator(0, -160, 0) Rotator(0, 50, 0) Rotator(0, -100, 0) 90 false")
	g.fails(`return Vector(1) / 0`, "divided by zero")
	g.fails(`return Vector(1) * Vector(1)`, "expected a number, got a Vector")
	g.fails(`return Vector("1")`, `bad argument 1 (x) to Vector: expected a number, got "1"`)
}

const bareBell = `local Bell = Class("Bell", Actor, { Events = { "OnRing" } })
function Bell:Hear(...) print("heard", ...) end
return Bell`

func TestTimersRunUntilCancelledOrTheirOwnerEnds(t *testing.T) {
	g := startBare(t, modules{"bell": bareBell})
	g.run(`bell = World:SpawnActor("bell") every = bell:Every(0.2, "Hear") bell:NextTick(function(self) print(self == bell) end)
bell:After(1, "Destroy") bell:After(2, "Hear")`)
	g.step(4, "true", "heard", "heard")
	g.run(`every:Cancel() every:Cancel() print(every:IsActive())`, "false")
	g.step(30)
	g.run(`print(IsValid(bell))`, "false")
	g.fails(`World:SpawnActor("bell"):Every(0, "Hear")`, "define Tick")
}

func TestAnEventPassesValuesAsTheyAre(t *testing.T) {
	g := startBare(t, modules{"bell": bareBell})
	g.run(`bell, ear, note = World:SpawnActor("bell"), World:SpawnActor("bell"), {}
bell.OnRing:Add(ear, function() error("deaf") end) bell.OnRing:Add(ear, "Hear") bell.OnRing:Add(ear, "Hear")
local function same(self, _, _, t) print(self == ear, t == note) end
bell.OnRing:Add(ear, same) bell.OnRing:Remove(ear, "Hear") bell.OnRing:Broadcast(1, nil, note)
bell.OnRing:Remove(ear, same) bell.OnRing:Add(ear, "Hear") bell.OnRing:Broadcast(Vector(1), false)
ear:Destroy() bell.OnRing:Broadcast()`, "true true", "heard Vector(1, 0, 0) false")
	g.expectLogged(&g.errors, "test.lua:2: deaf")
}

func TestATaskWaits(t *testing.T) {
	g := startBare(t, modules{"bell": bareBell})
	g.run(`bell = World:SpawnActor("bell") task = bell:StartTask(function(self, word)
  print(word) Wait(0.3)
  print("waited", WaitUntil(function(owner) return owner.ready end), WaitUntil(function() return "at once" end))
  print(pcall(WaitFor, self.OnRing)) Wait()
  print("done")
end, "started")`, "started")
	g.step(9)
	g.run(`bell.ready = "ready"`)
	g.step(1, "waited ready at once")
	g.run(`bell.OnRing:Broadcast(1, 2) bell.OnRing:Broadcast(3) print(task:IsActive())`, "true 1 2", "true")
	g.step(1, "done")
	if counts := g.engine.Counts(); counts != (engine.Counts{Actors: 1}) {
		t.Errorf("left behind: %+v", counts)
	}
}

func TestATaskEndsWithWhatItDependsOn(t *testing.T) {
	g := startBare(t, modules{"bell": bareBell})
	g.run(`local a, b, c = World:SpawnActor("bell"), World:SpawnActor("bell"), World:SpawnActor("bell")
local function never() Wait(0.1) print("never") end
a:StartTask(never) a:Destroy()
b:StartTask(never):Cancel()
b:StartTask(function() WaitFor(c.OnRing) print("never") end) c:Destroy()
b:StartTask(function() Wait(0.1) error("late") end)
b:StartTask(function() WaitUntil(function() return World:GetTime() > 0 and error("in a condition") end) end)
b:StartTask(function(self) Wait(0.3) self:Destroy() print("goes on") never() end)`)
	g.step(9, "goes on")
	g.expectLogged(&g.errors, "test.lua:7: in a condition", "test.lua:6: late")
	if counts := g.engine.Counts(); counts != (engine.Counts{}) {
		t.Errorf("left behind: %+v", counts)
	}
}

func TestGoIsToldHowATaskEnded(t *testing.T) {
	g := startBare(t, nil)
	g.run(`function works() Wait(0.1) end function breaks() Wait(0.2) error("broken") end function waits() Wait(9) end`)
	m, ends := g.runtime.machine, []error{}
	for _, name := range []string{"works", "breaks", "waits"} {
		handle := m.StartTask(g.engine.Root(), m.Function(m.VM.Globals().RawGetString(name).(*lua.LFunction)), func(err error) { ends = append(ends, err) })
		g.step(2)
		handle.Cancel()
	}
	if len(ends) != 2 || ends[0] != nil || ends[1] == nil || ends[1].Error() != "test.lua:1: broken" {
		t.Errorf("ended with %v", ends)
	}
}

func TestAPooledActorKeepsNothingOfItsLastUse(t *testing.T) {
	g := startBare(t, modules{"hero": bareHero})
	g.run(`pool = World:CreatePool("hero", 1) old = pool:Acquire{ Speed = 9 } name = old.Name old.note = 1 old:Every(0.1, print)
pool:Release(old) pool:Release(old) print(pool:GetActiveCount(), pool:GetIdleCount())`, "0 1")
	g.step(2)
	g.run(`new = pool:Acquire() old:Destroy() pool:Release(old)
print(IsValid(new), IsValid(old), new.Speed, new.note, old.Name == name, new == old, pool:GetIdleCount())`, "true false 6 nil true false 0")
	g.fails(`pool:Release(World:SpawnActor("hero"))`, "did not come from this pool")
}

func TestActorsAttachTagAndGainComponents(t *testing.T) {
	g := startBare(t, modules{"shield": `return Class("Shield", Component, { Properties = { Points = 1 } })`})
	g.run(`a, b = World:SpawnActor(Actor, { Tags = { "Enemy.Boss" } }), World:SpawnActor(Actor, { Location = Vector(1), LifeSpan = 0.2 })
b:AttachTo(a) a.Location = Vector(0, 5) a:AddTag("Big") print(b.Location, #a:GetAttachedActors(), a:HasTag("Enemy"), unpack(a.Tags))`,
		"Vector(1, 5, 0) 1 true Enemy.Boss Big")
	g.run(`a:AddComponent(require("shield"){ Points = 5 }, "Front") a.shield = a:NewComponent("shield")
print(a.Front.Points, a.Front.Owner == a, a.shield:IsRegistered(), #a:GetComponents("shield"), a:GetLocalRole(), a:GetRemoteRole())`, "5 true false 2 Authority None")
	g.run(`a:SetReplicates(true) a:SetPropertyReplicates("Hidden", false) print(a:GetRemoteRole(), World:GetNetMode())`, "SimulatedProxy Standalone")
	if !g.engine.World().FirstActor(engine.ActorClass).InactiveProperties().Has(engine.ActorHidden.Index) {
		t.Error("Hidden is still sent")
	}
	g.fails(`a:AddTickPrerequisite(b) b:AddTickPrerequisite(a)`, "cycle")
	g.step(2)
	g.run(`print(IsValid(b))`, "false")
}

func TestWorldMeansTheCurrentOneAndSubsystemsAreFound(t *testing.T) {
	g := startBare(t, modules{
		"first":  `local S = Class("First", WorldSubsystem) function S:Initialize() print("first", GetSubsystem("second").Count) end return S`,
		"second": `local S = Class("Second", GameInstanceSubsystem, { Properties = { Count = 0 } }) function S:Initialize() self.Count = 2 end return S`,
	})
	first, _ := g.runtime.Class("first:First")
	second, _ := g.runtime.Class("second:Second")
	g.engine.AddSubsystems([]*engine.Class{first, second})
	g.run(`held = World held:SpawnActor(Actor)`, "first 2")
	g.engine.NewWorld()
	g.run(`print(#held:GetActorsOfClass(Actor), GetSubsystem("first"), GetSubsystem("second").Count)`, "0 nil 2")
	g.engine.EndWorld(engine.Quit)
	g.fails(`World:GetTime()`, "no world")
}
