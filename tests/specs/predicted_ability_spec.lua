local FRAME = 1 / 30
local SLOW = { Latency = 0.075 }
local ROUGH = { Latency = 0.12, Jitter = 0.03, Loss = 0.1, Duplicate = 0.02 }

local KIT = [[
  local K = {}
  local function ability(name, settings)
    settings.Predicted = true
    K[name] = Class(name, Ability, settings)
    K[name].CanActivate = function(self) if self.Owner.refuses then return "No" end end
    return K[name]
  end

  K.Haste = Class("Haste", Effect, { Duration = 1, Multiply = { Speed = 2 }, GrantedTags = { "Fast" }, Cue = "Haste" })
  K.Drain = Class("Drain", Effect, { Duration = 1, Period = 0.25, Add = { Mana = -1 } })
  K.Stun = Class("Stun", Effect, { Duration = 1, Add = { Speed = -1 }, GrantedTags = { "Stunned" } })

  local Dash = ability("Dash", { Cost = { Mana = 10 }, Cooldown = 1, Cue = "Dash", BlockedByTags = { "Stunned" } })
  function Dash:Activate()
    self.Owner.runs = self.Owner.runs + 1
    if self.Owner:GetComponent(CharacterMovement) then self.Owner.Movement:AddImpulse(Vector(0, 20, 0)) end
  end

  local Sprint = ability("Sprint", { Cooldown = 0.5 })
  function Sprint:Activate()
    self.AbilitySystem:ApplyEffect(K.Haste)
    self.AbilitySystem:ApplyEffect(K.Drain)
  end

  local Charge = ability("Charge", { GrantedTags = { "Charging" }, CancelledByTags = { "Stunned" } })
  function Charge:Activate()
    if self.IsInputHeld then WaitFor(self.OnInputReleased) end
    Wait(0.4)
    self.Owner:SendCue("Leap")
    self.AbilitySystem:SetBaseAttribute("Mana", self.AbilitySystem:GetBaseAttribute("Mana") - 5)
    self.Owner.Movement:AddImpulse(Vector(0, -15, 0))
  end
  function Charge:OnEnded(cancelled)
    if not cancelled then return end
    self.Owner.Movement:AddImpulse(Vector(1, 0, 0))
    self.Owner.Movement.Acceleration = 50
    print("cancelled")
  end

  K.Bolt = Class("Bolt", Actor, { Replicates = true, LifeSpan = 1, Components = {
    Body = Collider{ Radius = 0.1 }, Movement = ProjectileMovement{ InitialSpeed = 15 }, Look = Visual,
  } })
  function K.Bolt:OnHit() print("hit") self:Destroy() end

  local Fire = ability("Fire", { Cost = { Mana = 1 }, Cooldown = 0.21, RepeatWhileHeld = true, Cue = "Fire" })
  function Fire:Activate()
    self.Owner.runs = self.Owner.runs + 1
    World:SpawnActor(K.Bolt, { Location = self.Owner.Location, Owner = self.Owner })
  end

  local Aim = ability("Aim", { ClientCanActivate = true, Arguments = {
    Type.Ref, Type.Int{ Min = 1, Max = 3 }, Type.List{ Of = Type.Vector, MaxLength = 2 }, Type.Enum{ "Low", "High" },
  } })
  function Aim:Activate(target, power, way, arc) print(target == self.Owner, power, way[1].X, arc) end
  return K
]]

local HERO = [[
  local Hero = Class("Hero", Pawn, { Components = { %s } })
  function Hero:BeginPlay()
    self.runs, self.cues, self.changes = 0, {}, {}
    for _, tag in ipairs{ "Dash", "Haste", "Leap", "Fire" } do
      World:ListenForCues(self, tag, function() self.cues[tag] = (self.cues[tag] or 0) + 1 end)
    end
  end
  function Hero:OnAbilityFailed(name, reason, detail) print(name .. " " .. reason .. " " .. detail) end
  function Hero:OnAttributeChanged(name, value)
    if name == "Mana" then table.insert(self.changes, value) end
    local decides = self:HasAuthority() or self.AbilitySystem:IsPredicting()
    if name == "Speed" and decides and self:GetComponent(CharacterMovement) then self.Movement.Speed = value end
  end
  return Hero
]]

local EXPERIENCE = [[
  local K, actions, abilities = require("kit"), { Move = Input.Direction{ D = Vector(1, 0, 0) } }, { }
  for i, name in ipairs{ "Dash", "Sprint", "Charge", "Fire" } do
    actions[name], abilities[i] = Input.Button{ tostring(i) }, { Class = K[name], Input = name }
  end
  table.insert(abilities, K.Aim)
  return Experience{ PawnData = PawnData{
    PawnClass = "hero", InputConfig = InputConfig{ Actions = actions },
    AbilitySets = { AbilitySet{ Attributes = { Mana = { Default = 100, Min = 0 }, Speed = 6 }, Abilities = abilities } },
  } }
]]

local function start(net, options)
  options = options or {}
  local game = Test.Start {
    Net = net,
    Mode = options.Mode,
    Seed = options.Seed,
    Files = {
      ["scripts/kit.lua"] = KIT,
      ["scripts/hero.lua"] = HERO:format(options.Still and "" or "Movement = CharacterMovement"),
      ["experiences/test.lua"] = EXPERIENCE,
    },
  }
  local ann = not options.Mode and game:Join { Name = "Ann" } or nil
  game:Step(1.5)
  return game, ann
end

--- Runs Lua with `hero`, its `system` and the kit `K` in scope.
local function on(machine, code)
  return machine:Eval(function(source)
    local hero = World:GetActorsOfClass("hero")[1]
    return assert(loadstring("local hero, system, K = ...; " .. source))(hero, hero.AbilitySystem, require("kit"))
  end, code)
end

local function tap(machine, action)
  machine:Input(action, true)
  machine:Input(action, false)
end

local function corrections(ann) return on(ann, "return hero.Movement.Corrections") end

local function assertAgree(game, ann)
  local state = "return { system.Attributes, system.Tags, system:GetAbilities(), #system:GetEffects() }"
  assert.same(on(game, state), on(ann, state))
  assert.near(0, (on(game, "return hero.Location") - on(ann, "return hero.Location")):Length(), 0.01)
end

describe("a predicted ability", function()
  it("pays, cools down, pushes and plays its cue in the frame of the key, once, with no correction", function()
    local game, ann = start(SLOW)
    local bob = game:Join { Name = "Bob" }
    tap(ann, "Dash")
    game:Step(FRAME)
    assert.same({ 90, 1, 1 }, on(ann, "return { system.Attributes.Mana, hero.runs, hero.cues.Dash }"))
    assert.is_true(on(ann, "return hero.Location.Y") > 0.5)
    assert.equal(0, on(game, "return hero.runs"))
    for frame = 1, 28 do
      assert.near(1 - frame * FRAME, on(ann, "return system:GetCooldown(K.Dash)"), 1e-6)
      game:Step(FRAME)
    end
    game:Step(1)
    assert.same({ { 90 }, 1, 1 }, on(ann, "return { hero.changes, hero.runs, hero.cues.Dash }"))
    assert.same({ 0, 1 }, on(bob, "return { hero.runs, hero.cues.Dash }"))
    assert.equal(0, corrections(ann))
    assertAgree(game, ann)
  end)

  it("is taken back whole if the server refuses", function()
    local game, ann = start(SLOW)
    on(game, "hero.refuses = true")
    for _, action in ipairs { "Dash", "Sprint", "Charge", "Fire" } do
      tap(ann, action)
    end
    game:Step(FRAME)
    local seen = "return { system.Attributes, system.Tags, hero.Movement.Speed, #World:GetActorsOfClass(K.Bolt) }"
    assert.same({ { Mana = 89, Speed = 12 }, { "Charging", "Fast" }, 12, 1 }, on(ann, seen))
    game:Step(0.3)
    assert.same({ { Mana = 100, Speed = 6 }, {}, 6, 0 }, on(ann, seen))
    assertAgree(game, ann)
    assert.same({ "Dash Refused No", "Sprint Refused No", "Charge Refused No", "Fire Refused No" }, game:Output())
    assert.equal(5, #ann:Output())
  end)

  it("fails on the client alone when that knows why", function()
    local game, ann = start(SLOW)
    tap(ann, "Dash")
    tap(ann, "Dash")
    game:Step(FRAME)
    assert.same({ "Dash Cooldown " }, ann:Output())
    game:Step(1)
    assert.same({ {}, {} }, { ann:Output(), game:Output() })
  end)

  it("changes the Speed through an effect, and back, with no correction", function()
    local game, ann = start { Latency = 0.1, Jitter = 0.02 }
    ann:Key("D", true)
    tap(ann, "Sprint")
    game:Step(FRAME)
    assert.same({ 12, "Haste" }, on(ann, "return { hero.Movement.Speed, system:GetEffects()[1].Name }"))
    game:Step(2)
    ann:Key("D", false)
    game:Step(1)
    assert.same({ { 99, 98, 97, 96 }, 6, 1 }, on(ann, "return { hero.changes, hero.Movement.Speed, hero.cues.Haste }"))
    assert.equal(0, corrections(ann))
    assertAgree(game, ann)
  end)

  it("keeps a release and a Wait in their places among the moves", function()
    local game, ann = start { Latency = 0.1, Jitter = 0.02 }
    ann:Key("D", true)
    ann:Input("Charge", true)
    game:Step(0.7)
    assert.is_true(on(game, "return system:HasTag('Charging')"))
    ann:Input("Charge", false)
    game:Step(0.4)
    assert.same({ { 95 }, {}, 1 }, on(ann, "return { hero.changes, system.Tags, hero.cues.Leap }"))
    ann:Key("D", false)
    game:Step(1.5)
    assert.same({ { 95 }, 1 }, on(ann, "return { hero.changes, hero.cues.Leap }"))
    assert.equal(0, corrections(ann))
    assertAgree(game, ann)
  end)

  it("ends when the server cancels it, and counts the server's effects with its own", function()
    local game, ann = start(SLOW)
    ann:Input("Charge", true)
    tap(ann, "Sprint")
    game:Step(0.3)
    on(game, "system:ApplyEffect(K.Stun)")
    game:Step(0.2)
    assert.same({ 10, { "Fast", "Stunned" } }, on(ann, "return { system.Attributes.Speed, system.Tags }"))
    assert.same({ "cancelled" }, ann:Output())
    on(game, "system:RemoveEffect(K.Haste)")
    game:Step(0.2)
    assert.same({ 5, 5 }, on(ann, "return { system.Attributes.Speed, hero.Movement.Speed }"))
    game:Step(2)
    assertAgree(game, ann)
  end)

  it("does not run or play again in the replay after a correction", function()
    local game, ann = start { Latency = 0.15 }
    on(game, "hero.Movement:AddImpulse(Vector(9, 0, 0))")
    tap(ann, "Dash")
    game:Step(2)
    assert.is_true(corrections(ann) > 0)
    assert.same({ 1, 1 }, on(ann, "return { hero.runs, hero.cues.Dash }"))
    assertAgree(game, ann)
  end)

  for _, still in ipairs { false, true } do
    it("repeats at its cooldown on a rough network" .. (still and ", with no movement component" or ""), function()
      for seed = 1, 5 do
        local game, ann = start(ROUGH, { Seed = seed, Still = still })
        game:Step(1)
        ann:Input("Fire", true)
        game:Step(14)
        ann:Input("Fire", false)
        game:Step(2)
        assert.same({ {}, {} }, { ann:Output(), game:Output() }, "seed " .. seed)
        assert.same({ 60, 60, 60 }, on(ann, "return { hero.runs, hero.cues.Fire, #hero.changes }"), "seed " .. seed)
        assert.equal(60, on(game, "return hero.runs"))
        assertAgree(game, ann)
        game:Stop()
      end
    end)
  end

  it("follows a cooldown that the server resets, or starts", function()
    local game, ann = start(SLOW)
    tap(ann, "Dash")
    game:Step(0.3)
    on(game, "system:ResetCooldown()")
    game:Step(0.2)
    assert.equal(0, on(ann, "return system:GetCooldown(K.Dash)"))
    on(game, "system:TryActivate(K.Dash)")
    game:Step(0.2)
    assert.near(0.8, on(ann, "return system:GetCooldown(K.Dash)"), 0.07)
    assert.same({ 1, 2 }, on(ann, "return { hero.runs, hero.cues.Dash }"))
  end)

  it("runs once for a bot", function()
    local game, ann = start(SLOW)
    on(game, "local bot = World:SpawnActor(AIController); bot:Possess(hero); hero.bot = bot")
    game:Step(0.5)
    on(game, "hero.bot:Input('Dash', true)")
    assert.same({ 90, 1 }, on(game, "return { system.Attributes.Mana, hero.runs }"))
    game:Step(0.5)
    assert.same({ 90, 0, 1 }, on(ann, "return { system.Attributes.Mana, hero.runs, hero.cues.Dash }"))
  end)

  for _, mode in ipairs { "ListenServer", "Standalone" } do
    it("runs once for the player at a " .. mode, function()
      local game = start(nil, { Mode = mode })
      tap(game, "Dash")
      game:Step(1)
      assert.same({ { 90 }, 1, 1 }, on(game, "return { hero.changes, hero.runs, hero.cues.Dash }"))
    end)
  end

  it("goes on after a resume, a respawn and travel", function()
    local game, ann = start(SLOW)
    for _, upset in ipairs {
      function()
        ann:Drop()
        game:Step(2)
        assert(ann:Reconnect())
      end,
      function() on(game, "local pc = hero.Controller; hero:Destroy(); World.GameMode:RestartPlayer(pc)") end,
      function() on(game, "World:ServerTravel('test')") end,
    } do
      tap(ann, "Sprint")
      tap(ann, "Charge")
      tap(ann, "Fire")
      game:Step(2 * FRAME)
      upset()
      game:Step(2)
      local mana = on(game, "return system.Attributes.Mana")
      tap(ann, "Dash")
      game:Step(FRAME)
      assert.equal(mana - 10, on(ann, "return system.Attributes.Mana"))
      game:Step(1.5)
      assert.equal(1, on(ann, "return hero.cues.Dash"))
      assertAgree(game, ann)
    end
  end)

  it("leaves nothing behind on a pawn that its player loses, and works when that gets it back", function()
    local game, ann = start(SLOW)
    tap(ann, "Sprint")
    ann:Input("Charge", true)
    game:Step(FRAME)
    on(game, "hero.pc = hero.Controller; hero.pc:UnPossess()")
    game:Step(1)
    assert.same({ { Mana = 100, Speed = 6 }, {} }, on(ann, "return { system.Attributes, system.Tags }"))
    on(game, "hero.pc:Possess(hero)")
    game:Step(1)
    ann:Input("Charge", false)
    tap(ann, "Dash")
    game:Step(FRAME)
    assert.equal(90, on(ann, "return system.Attributes.Mana"))
    assert.same({}, ann:Warnings())
    game:Step(1.5)
    assertAgree(game, ann)
  end)

  it("follows a hot reload, of Predicted too", function()
    local game, ann = start(SLOW)
    local function costInOneFrame(source)
      assert(game:Edit { ["scripts/kit.lua"] = source })
      game:Step(1.5)
      local mana = on(ann, "return system.Attributes.Mana")
      tap(ann, "Dash")
      game:Step(FRAME)
      local paid = mana - on(ann, "return system.Attributes.Mana")
      game:Step(1.5)
      assertAgree(game, ann)
      return paid
    end
    assert.equal(20, costInOneFrame((KIT:gsub("Mana = 10", "Mana = 20"))))
    assert.equal(0, costInOneFrame((KIT:gsub("Predicted = true", "Predicted = false"))))
    assert.equal(10, costInOneFrame(KIT))
    assert.same({ 60, 3 }, on(ann, "return { system.Attributes.Mana, hero.cues.Dash }"))
  end)

  it("lacks what an edited Cost needs, on both sides", function()
    local game, ann = start(SLOW)
    assert(game:Edit { ["scripts/kit.lua"] = KIT:gsub("Mana = 10", "Mana = 200") })
    game:Step(1)
    assert.equal("Mana", on(game, "return system:GetAbilities()[1].Lacks"))
    assertAgree(game, ann)
  end)

  it("cannot be in a server/ folder", function()
    local game = start(SLOW)
    local worked, report = game:Edit {
      ["scripts/server/secret.lua"] = "return Class('Secret', Ability, { Predicted = true })",
      ["experiences/test.lua"] = "return Experience{ PawnData = PawnData{ AbilitySets = { "
        .. "AbilitySet{ Abilities = { 'server.secret' } } } } }",
    }
    assert.is_false(worked)
    assert.matches("secret.lua:1: .*Secret is Predicted, so clients need its file", report)
    game:Errors()
  end)
end)

describe("a predicted projectile", function()
  local function bolts(ann)
    return ann:Eval(function()
      local places = {}
      for _, actor in ipairs(World:GetLocalPlayerController():GetScreen().Actors) do
        if actor.Class == "Bolt" then table.insert(places, actor.Location) end
      end
      return places
    end)
  end

  it("appears at once, and flies on at its speed as the server's", function()
    local game, ann = start(SLOW)
    tap(ann, "Fire")
    for frame = 1, 28 do
      game:Step(FRAME)
      assert.equal(1, #bolts(ann))
      assert.near(frame * 0.5, bolts(ann)[1].X, 1e-6)
    end
    assert.equal("SimulatedProxy", on(ann, "return World:GetActorOfClass(K.Bolt):GetLocalRole()"))
    game:Step(0.5)
    assert.same({}, bolts(ann))
  end)

  it("stops at what it meets, and hits on the server alone", function()
    local game, ann = start(SLOW)
    on(game, "World:SpawnActor(Wall, { Location = Vector(4, 0, 0), Size = Vector(1, 4, 4), Replicates = true })")
    game:Step(0.5)
    tap(ann, "Fire")
    for _ = 1, 20 do
      game:Step(FRAME)
      assert.is_true(#bolts(ann) == 0 or bolts(ann)[1].X < 3.5)
    end
    assert.same({ { "hit" }, {}, {} }, { game:Output(), ann:Output(), bolts(ann) })
  end)

  for name, velocity in pairs { stops = "Vector()", turns = "Vector(0, 5, 0)" } do
    it("glides to the server's when that " .. name, function()
      local game, ann = start(SLOW)
      tap(ann, "Fire")
      game:Step(0.3)
      local steer = "local bolt = World:GetActorOfClass(K.Bolt); bolt.LifeSpan = 9; bolt.Movement.Velocity = "
      on(game, steer .. velocity)
      game:Step(1)
      on(game, steer .. "Vector()")
      game:Step(1)
      assert.near(0, (on(game, "return World:GetActorOfClass(K.Bolt).Location") - bolts(ann)[1]):Length(), 0.01)
    end)
  end
end)

describe("an ability's Arguments", function()
  local AIM = "system:TryActivate(K.Aim, hero, 2, { Vector(0.1, 0, 0) }, 'High')"

  it("reach both sides of a predicted one", function()
    local game, ann = start(SLOW)
    on(ann, AIM)
    assert.same({ "true\t2\t0.1\tHigh" }, ann:Output())
    game:Step(0.5)
    assert.same({ { "true\t2\t0.1\tHigh" }, {} }, { game:Output(), ann:Output() })
  end)

  it("reach the server for one that is not predicted", function()
    local game, ann = start(SLOW)
    assert(game:Edit { ["scripts/kit.lua"] = KIT:gsub("Predicted = true", "Predicted = false") })
    game:Step(1)
    on(ann, AIM)
    game:Step(0.5)
    assert.same({ { "true\t2\t0.1\tHigh" }, {} }, { game:Output(), ann:Output() })
  end)

  it("are checked where they are passed", function()
    local game, ann = start(SLOW)
    for _, machine in ipairs { game, ann } do
      local _, problem = pcall(on, machine, (AIM:gsub("2", "4")))
      assert.matches("argument 2 of Aim: expected a number from 1 to 3, got 4", problem)
    end
  end)
end)

describe("a client that lies", function()
  --- Sends requests as the engine does, but unchecked. Each is a kind, an ability, and perhaps numbers and texts.
  local function lie(ann, requests)
    ann:Eval(function(all)
      local hero = World:GetActorsOfClass("hero")[1]
      hero.key = hero.key or hero.AbilitySystem.AckedState.Key
      for _, r in ipairs(all) do
        hero.key = hero.key + (r.again and 0 or 1)
        local refs = r[3] and { hero } or {}
        hero.AbilitySystem:ServerRequest(hero.key, r[1], r.move or 0, "kit:" .. r[2], r[3] or {}, r[4] or {}, refs)
      end
    end, requests)
  end

  it("fires no faster than the cooldown", function()
    for _, still in ipairs { false, true } do
      local game, ann = start(SLOW, { Still = still })
      for frame = 1, 63 do
        lie(ann, { { "Press", "Fire" }, { "Press", "Fire", move = frame % 2 * 1e9 }, { "Start", "" } })
        lie(ann, { { "Press", "Fire" } })
        game:Step(FRAME)
      end
      local runs = on(game, "return hero.runs")
      assert.is_true(runs >= 8 and runs <= 10, runs .. " shots in 2.1 s")
    end
  end)

  it("is refused when it is early, and has a repeated request run once", function()
    local game, ann = start(SLOW)
    lie(ann, { { "Press", "Dash" }, { "Press", "Dash" } })
    game:Step(1.5)
    lie(ann, { { "Press", "Dash", again = true } })
    game:Step(1.5)
    assert.same({ "Dash Cooldown " }, game:Output())
    assert.same({ 1, 90 }, on(game, "return { hero.runs, system.Attributes.Mana }"))
  end)

  it("gets nothing that it was not given, may not ask for, or cannot pay for", function()
    local game, ann = start(SLOW)
    on(game, "system:SetBaseAttribute('Mana', 5)")
    lie(ann, { { "Press", "Stun" }, { "Call", "Fire" }, { "Ask", "Aim" }, { "Press", "Aim" }, { "Press", "Dash" } })
    game:Step(1)
    assert.same({ "Dash Cost Mana" }, game:Output())
    assert.equal(5, #ann:Output())
    assert.equal(0, on(game, "return hero.runs"))
  end)

  it("has arguments that are out of range or misshapen refused", function()
    local game, ann = start(SLOW)
    lie(ann, {
      { "Call", "Aim", { 4, 0 }, { "Low" } },
      { "Call", "Aim", { 1, 0 }, { "Sideways" } },
      { "Call", "Aim", { 1, 1e15 }, { "Low" } },
      { "Call", "Aim", { 1, 0, 7 }, { "Low" } },
    })
    game:Step(1)
    local lines = game:Output()
    assert.equal(4, #lines)
    for _, line in ipairs(lines) do
      assert.matches("^Aim Refused .*argument", line)
    end
  end)
end)
