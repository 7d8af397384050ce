local function start(files, experience)
  files["experiences/test.lua"] = experience or "return Experience{}"
  return Test.Start { Files = files }
end

-- A class that prints each hook that it is given, under its own name.
local function talker(name, base, hooks, body)
  return ([[
    local C = Class(%q, %s, { %s })
    for hook in (%q):gmatch("%%S+") do
      C[hook] = function(self, reason)
        print(%q .. "." .. hook .. (hook == "EndPlay" and " " .. reason or ""))
      end
    end
    return C
  ]]):format(name, base, body or "", hooks, name)
end

local box = [[return Class("Box", Actor, { Properties = { Size = 1, Friend = Type.Ref }, Events = { "OnOpened" } })]]

describe("spawning", function()
  it("shows Construct the defaults, and PostInitProperties the spawn's values", function()
    local game = start {
      ["scripts/a.lua"] = [[
      local A = Class("A", Actor, { Properties = { N = 1 }, Components = { Part = Class("Part", Component) } })
      function A:Construct() print(self.N, self.Part:IsRegistered()) end
      function A:PostInitProperties() print(self.N) end
      function A:PostActorCreated() print(self.Part:IsRegistered()) end
      return A]],
    }
    game:Eval(function() World:SpawnActor("a", { N = 2 }) end)
    assert.same({ "1\tfalse", "2", "true" }, game:Output())
  end)

  it("pauses a deferred spawn after PostActorCreated", function()
    local game = start { ["scripts/a.lua"] = talker("A", "Actor", "PostActorCreated OnConstruction BeginPlay") }
    game:Eval(function() World:SpawnActorDeferred("a") end)
    game:Step(1)
    assert.same({ "A.PostActorCreated" }, game:Output())
    game:Eval(function() World:GetActorOfClass("a"):FinishSpawning() end)
    assert.same({ "A.OnConstruction", "A.BeginPlay" }, game:Output())
    assert.has_error(function()
      game:Eval(function() World:GetActorOfClass("a"):FinishSpawning() end)
    end)
  end)

  it("registers a parent component before the one attached to it", function()
    local game = start {
      ["scripts/barrel.lua"] = talker("Barrel", "Component", "OnRegister"),
      ["scripts/turret.lua"] = talker("Turret", "Component", "OnRegister"),
      ["scripts/tank.lua"] = [[return Class("Tank", Actor, { Components = {
        Barrel = require("barrel"){ AttachTo = "Turret" }, Turret = "turret" } })]],
    }
    game:Eval(function() World:SpawnActor("tank") end)
    assert.same({ "Turret.OnRegister", "Barrel.OnRegister" }, game:Output())
  end)

  it("initialises every placed actor before any begins play", function()
    local game = start(
      { ["scripts/a.lua"] = talker("A", "Actor", "PostInitializeComponents BeginPlay") },
      [[return Experience{ Actors = { { Class = "a" }, { Class = "a" } } }]]
    )
    assert.same(
      { "A.PostInitializeComponents", "A.PostInitializeComponents", "A.BeginPlay", "A.BeginPlay" },
      game:Output()
    )
  end)

  it("has a client build the placed actors that do not replicate, and receive the others", function()
    local game = start(
      { ["scripts/box.lua"] = box, ["scripts/flag.lua"] = [[return Class("Flag", Actor, { Replicates = true })]] },
      [[return Experience{ Actors = { { Class = "box", Size = 3 }, { Class = "flag" } } }]]
    )
    assert.same(
      { 3, "None", "Authority", 1, "SimulatedProxy" },
      game:Join {}:Eval(function()
        local wall, flags = World:GetActorOfClass("box"), World:GetActorsOfClass("flag")
        return { wall.Size, wall:GetLocalRole(), wall:GetRemoteRole(), #flags, flags[1]:GetLocalRole() }
      end)
    )
  end)

  it("lets a script call the parent's of every hook", function()
    local game = start {
      ["scripts/a.lua"] = [[
      local A = Class("A", Actor)
      for hook in ("Construct PostInitProperties PreRegisterAllComponents PostActorCreated OnConstruction " ..
        "PreInitializeComponents PostInitializeComponents BeginPlay Tick EndPlay Destroyed"):gmatch("%S+") do
        A[hook] = function(self, ...) A.Super[hook](self, ...) self.calls = (self.calls or 0) + 1 end
      end
      return A]],
    }
    game:Eval(function() World:SpawnActor("a") end)
    game:Step(1 / 30)
    assert.equal(
      9,
      game:Eval(function()
        local a = World:GetActorOfClass("a")
        local calls = a.calls
        a:Destroy()
        return calls
      end)
    )
  end)
end)

describe("ending", function()
  local files = function()
    return { ["scripts/a.lua"] = talker("A", "Actor", "EndPlay Destroyed"), ["scripts/box.lua"] = box }
  end

  it("gives no EndPlay without a BeginPlay", function()
    local game = start(files())
    game:Eval(function() World:SpawnActorDeferred("a"):Destroy() end)
    assert.same({ "A.Destroyed" }, game:Output())
  end)

  it("gives the reason for travel and for quitting", function()
    local game = start(files(), [[return Experience{ Actors = { { Class = "a" } } }]])
    game:Eval(function() World:ServerTravel("test") end)
    game:Step(1)
    game:Stop()
    assert.same({ "A.EndPlay LevelTransition", "A.Destroyed", "A.EndPlay Quit", "A.Destroyed" }, game:Output())
  end)

  it("makes a Ref read nil, and any other use an error that names the actor", function()
    local friend, name, message = start(files()):Eval(function()
      local a, b = World:SpawnActor("box"), World:SpawnActor("box")
      local gone = b.Name
      a.Friend = b
      b:Destroy()
      return a.Friend, gone, select(2, pcall(function() return b.Size end))
    end)
    assert.is_nil(friend)
    assert.truthy(message:find(name, 1, true))
  end)

  it("comes at the end of a life span", function()
    local game = start(files())
    game:Eval(function() World:SpawnActor("a", { LifeSpan = 1 }) end)
    game:Step(29 / 30)
    assert.same({}, game:Output())
    game:Step(1 / 30)
    assert.same({ "A.EndPlay Destroyed", "A.Destroyed" }, game:Output())
  end)

  it("takes the actor's timers, tasks and bindings with it", function()
    local game = start(files())
    game:Eval(function()
      local source, listener = World:SpawnActor("box"), World:SpawnActor("box")
      source.OnOpened:Add(listener, function() print("event") end)
      listener:Every(0.1, function() print("timer") end)
      listener:StartTask(function()
        Wait(0.1)
        print("task")
      end)
      listener:Destroy()
      source.OnOpened:Broadcast()
    end)
    game:Step(1)
    assert.same({}, game:Output())
  end)
end)

describe("a component", function()
  it("catches up at once when it is registered late, and ends when it is destroyed", function()
    local game = start {
      ["scripts/box.lua"] = box,
      ["scripts/part.lua"] = talker("P", "Component", "OnRegister InitializeComponent BeginPlay EndPlay OnUnregister"),
    }
    assert.is_nil(game:Eval(function()
      local actor = World:SpawnActor("box")
      actor:AddComponent("part"):Destroy()
      return actor:GetComponent("part")
    end))
    assert.same(
      { "P.OnRegister", "P.InitializeComponent", "P.BeginPlay", "P.EndPlay Destroyed", "P.OnUnregister" },
      game:Output()
    )
  end)

  it("follows its parent, as an attached actor does", function()
    local game = start { ["scripts/box.lua"] = box }
    local places = game:Eval(function()
      local ship, rider = World:SpawnActor("box"), World:SpawnActor("box", { Location = Vector(1, 0, 0) })
      local mast, flag = ship:AddComponent(Component), ship:AddComponent(Component)
      mast.RelativeLocation, flag.RelativeLocation = Vector(2, 0, 0), Vector(0, 0, 3)
      flag:AttachTo(mast)
      rider:AttachTo(ship)
      ship.Location, ship.Rotation = Vector(10, 0, 0), Rotator(0, 90, 0)
      local top = flag:GetWorldLocation()
      return { rider.Location.X, rider.Location.Y, rider.Rotation.Yaw, top.X, top.Y, top.Z }
    end)
    for i, want in ipairs { 10, 1, 90, 10, 2, 3 } do
      assert.near(want, places[i], 1e-9)
    end
  end)
end)

describe("ticks", function()
  local ticker = [[
    local T = Class("T", Actor, { Properties = { Word = "" } })
    function T:Tick(dt) print(self.Word ~= "" and self.Word or ("%.1f"):format(dt)) end
    return T]]

  it("run by group, then in spawn order", function()
    local game = start { ["scripts/t.lua"] = ticker }
    game:Eval(function()
      for _, group in ipairs { "PostUpdateWork", "PostPhysics", "DuringPhysics", "PrePhysics" } do
        World:SpawnActor("t", { Word = group, TickGroup = group })
      end
      World:SpawnActor("t", { Word = "second" }):NextTick(function() print("timer") end)
    end)
    game:Step(1 / 30)
    assert.same({ "PrePhysics", "second", "DuringPhysics", "PostPhysics", "timer", "PostUpdateWork" }, game:Output())
  end)

  it("keep an interval, and stop when disabled", function()
    local game = start { ["scripts/t.lua"] = ticker }
    game:Eval(function() World:SpawnActor("t", { TickInterval = 0.5 }) end)
    game:Step(1)
    game:Eval(function() World:GetActorOfClass("t"):SetTickEnabled(false) end)
    game:Step(1)
    assert.same({ "0.5", "0.5" }, game:Output())
  end)

  it("put a controller before its pawn", function()
    local game =
      start { ["scripts/p.lua"] = talker("P", "Pawn", "Tick"), ["scripts/c.lua"] = talker("C", "AIController", "Tick") }
    game:Eval(function()
      local pawn = World:SpawnActor("p")
      World:SpawnActor("c"):Possess(pawn)
    end)
    game:Step(1 / 30)
    assert.same({ "C.Tick", "P.Tick" }, game:Output())
  end)

  it("refuse a prerequisite cycle at the call that makes it", function()
    assert.matches(
      "cycle",
      start { ["scripts/box.lua"] = box }:Eval(function()
        local a, b, c = World:SpawnActor("box"), World:SpawnActor("box"), World:SpawnActor("box")
        a:AddTickPrerequisite(b)
        b:AddTickPrerequisite(c)
        return select(2, pcall(c.AddTickPrerequisite, c, a))
      end)
    )
  end)
end)

describe("timers, tasks and events", function()
  it("fire timers that are due together in creation order", function()
    local game = start { ["scripts/box.lua"] = box }
    game:Eval(function()
      local a = World:SpawnActor("box")
      a:Every(0.1, function() print("every") end)
      a:After(0.3, function() print("after") end)
      a:After(0.2, function() print("cancelled") end):Cancel()
    end)
    game:Step(0.3)
    assert.same({ "every", "every", "every", "after" }, game:Output())
  end)

  it("never fire NextTick in the frame that set it", function()
    local game = start {
      ["scripts/a.lua"] = [[
      local A = Class("A", Actor)
      function A:Tick() print("tick") self:NextTick(function() print("next") end) end
      return A]],
    }
    game:Eval(function() World:SpawnActor("a") end)
    game:Step(2 / 30)
    assert.same({ "tick", "tick", "next" }, game:Output())
  end)

  it("let a task wait for time, a condition and an event", function()
    local game = start { ["scripts/box.lua"] = box }
    game:Eval(function()
      World:SpawnActor("box"):StartTask(function(self)
        Wait(1)
        print("time")
        WaitUntil(function() return self.Size == 2 end)
        print("condition")
        print(WaitFor(self.OnOpened))
      end)
    end)
    game:Step(2)
    assert.same({ "time" }, game:Output())
    game:Eval(function() World:GetActorOfClass("box").Size = 2 end)
    game:Step(0.1)
    game:Eval(function() World:GetActorOfClass("box").OnOpened:Broadcast("event") end)
    game:Step(0.1)
    assert.same({ "condition", "event" }, game:Output())
  end)

  it("add a listener once, however often it is added", function()
    local game = start { ["scripts/box.lua"] = box }
    game:Eval(function()
      local a = World:SpawnActor("box")
      local function heard(_, n) print(n) end
      a.OnOpened:Add(a, heard)
      a.OnOpened:Add(a, heard)
      a.OnOpened:Broadcast(1)
      a.OnOpened:Remove(a, heard)
      a.OnOpened:Broadcast(2)
    end)
    assert.same({ "1" }, game:Output())
  end)

  it("match an actor's tags by their hierarchy", function()
    assert.same(
      { true, true, false },
      start { ["scripts/box.lua"] = box }:Eval(function()
        local a = World:SpawnActor("box", { Tags = { "Enemy.Boss" } })
        return { a:HasTag("Enemy"), a:HasTag("Enemy.Boss"), a:HasTag("Ene") }
      end)
    )
  end)
end)

describe("a script error", function()
  it("is logged once for a class, however many of its actors it names", function()
    local game = start {
      ["scripts/a.lua"] = [[
        local A = Class("A", Actor)
        function A:Tick() self:FinishSpawning() end
        return A]],
    }
    game:Eval(function()
      for _ = 1, 50 do
        World:SpawnActor("a")
      end
    end)
    game:Step(1)
    assert.equal(1, #game:Errors())
    assert.matches("repeats=1000", table.remove(game:Warnings()))
  end)
end)

describe("a pool", function()
  local shot = [[
    local Shot = Class("Shot", Actor, { Properties = { Damage = 1 } })
    function Shot:Tick() print("tick") end
    return Shot]]

  it("hands an actor out with its defaults, and nothing of its last use", function()
    local game = start { ["scripts/shot.lua"] = shot }
    game:Eval(function()
      local pool = World:CreatePool("shot", 1)
      local first = pool:Acquire { Damage = 9 }
      first.note = "old"
      first:Every(0.1, function() print("timer") end)
      pool:Release(first)
      pool:Release(first)
      World.GameMode.pool, World.GameMode.first = pool, first
    end)
    game:Step(1)
    assert.same({}, game:Output())
    assert.same(
      { 0, 1, 1, true, false, 0 },
      game:Eval(function()
        local pool, found = World.GameMode.pool, #World:GetActorsOfClass("shot")
        local idle, again = pool:GetIdleCount(), pool:Acquire()
        return { found, idle, again.Damage, again.note == nil, IsValid(World.GameMode.first), pool:GetIdleCount() }
      end)
    )
  end)

  it("grows when it is empty, and ends with its world", function()
    local game = start { ["scripts/shot.lua"] = shot, ["scripts/keep.lua"] = "return {}" }
    assert.equal(
      3,
      game:Eval(function()
        local pool = World:CreatePool("shot", 1)
        for _ = 1, 3 do
          pool:Acquire()
        end
        require("keep").pool = pool
        World:ServerTravel("test")
        return pool:GetActiveCount()
      end)
    )
    game:Step(1)
    assert.has_error(function()
      game:Eval(function() require("keep").pool:Acquire() end)
    end)
  end)
end)
