-- luacheck: globals Hero Car Ferry Dash Haste Stun Bolt pawn

-- Two characters and a car play at random while the server interferes. Each test's name has its seed.
-- To cover more, add to GAME, to PLAYER_ACTS or SERVER_ACTS, and to snapshot.

local GAME = [[
  Drive = Class("Drive", PredictedMovement, {
    Inputs = { "Move", "Jump" },
    Properties = { Velocity = Vector(0, 0, 0), Horns = 0 --[=[ PROPERTY ]=] },
  })
  function Drive:Simulate(dt, input)
    if input.Jump then self.Horns = self.Horns + 1 end
    self.Velocity = self.Velocity:MoveTowards(input.Move * TOP_SPEED, 20 * dt)
    if self:MoveAndSlide(self.Velocity * dt) then self.Velocity = self.Velocity * 0.5 end
  end

  local function body() return Collider{ Radius = 0.4, Height = 1.8, Channel = "Pawn", Responses = { Pawn = "PAWNS" } } end
  Hero = Class("Hero", Pawn, { Components = { Body = body(), Movement = CharacterMovement{ Speed = TOP_SPEED } } })
  Car = Class("Car", Pawn, { Components = { Body = body(), Movement = Drive } })

  Ferry = Class("Ferry", Actor, {
    Replicates = true,
    Properties = { Drift = Vector(0, 0, 0), Spin = 0 },
    Components = { Body = Collider{ Size = Vector(7, 7, 1), Carries = true } },
  })
  function Ferry:Tick(dt)
    if not self:HasAuthority() then return end
    self.Location = self.Location + self.Drift * dt
    self.Rotation = Rotator(0, self.Rotation.Yaw + self.Spin * dt, 0)
  end

  Haste = Class("Haste", Effect, { Duration = 0.7, MaxStacks = 2, Multiply = { Power = 2 }, GrantedTags = { "Fast" } })
  function Haste:OnApplied() if self.Owner:IsA(Hero) then self.Owner.Movement.Speed = 10 + self.Stacks end end
  function Haste:OnRemoved() if self.Owner:IsA(Hero) then self.Owner.Movement.Speed = 4 end end
  Stun = Class("Stun", Effect, { Duration = 0.4, Add = { Power = -1 }, GrantedTags = { "Stunned" } })
  local Scar = Class("Scar", Effect, { Duration = math.huge, MaxStacks = 9, Add = { Power = 1 } })
  Bolt = Class("Bolt", Actor, {
    Replicates = true, LifeSpan = 1, Components = { Movement = ProjectileMovement{ InitialSpeed = 9 } },
  })

  local Predicted = Class("Predicted", Ability, { Predicted = true, CancelledByTags = { "Stunned" } })
  function Predicted:CanActivate() return not self.Owner.refuses end

  Dash = Class("Dash", Predicted, {
    ClientCanActivate = true, Arguments = { Type.Int, Type.Vector }, Cost = { Mana = TOP_SPEED }, Cooldown = 0.25,
  })
  function Dash:Activate(serial, push)
    self.Owner.Movement.Velocity = self.Owner.Movement.Velocity + push
    self.Owner:SendCue("Dash", { Magnitude = serial })
  end

  local Sprint = Class("Sprint", Predicted, { GrantedTags = { "Winding" } })
  function Sprint:Activate()
    if self.IsInputHeld then WaitFor(self.OnInputReleased, 0.5) end
    Wait(0.15)
    self.AbilitySystem:ApplyEffect(Haste)
    self.AbilitySystem:ApplyEffect(Scar)
  end

  local Fire = Class("Fire", Predicted, { RepeatWhileHeld = true, Cooldown = 0.2, Cost = { Mana = 1 }, Cue = "Fire" })
  function Fire:Activate()
    self.Owner.shots = (self.Owner.shots or 0) + 1
    World:SpawnActor(Bolt, { Location = self.Owner.Location, Owner = self.Owner })
  end

  local Vow = Class("Vow", Predicted, { Cooldown = 60 })
  function Vow:Activate() self.AbilitySystem:AddTag("Sworn") end

  local kit = AbilitySet{
    Attributes = { Mana = { Default = 500, Min = 0 }, Power = 1 },
    Abilities = {
      Dash, { Class = Sprint, Input = "Sprint" }, { Class = Fire, Input = "Fire" }, { Class = Vow, Input = "Vow" },
    },
  }
  local button = Input.Button{}
  local inputs = { Move = Input.Direction{}, Jump = button, Sprint = button, Fire = button, Vow = button }

  local actors = {
    { Class = Ferry, Location = Vector(-4, 0, -1.4) },
    { Class = Wall, Location = Vector(4, 4, 0), Size = Vector(2, 2, 4), Rotation = Rotator(0, 30, 0) },
    { Class = Wall, Location = Vector(4, -4, -1.2), Size = Vector(4, 4, 1) },
  }
  for yaw = 0, 270, 90 do
    local turn = Rotator(0, yaw, 0)
    table.insert(actors, { Class = Wall, Location = turn:Forward() * 10, Rotation = turn, Size = Vector(0.2, 20, 40) })
  end
  return Experience{
    PawnData = PawnData{ PawnClass = Hero },
    Actors = actors,
    Actions = {
      Action.AddInput{ Configs = { InputConfig{ Actions = inputs } } },
      Action.AddAbilities{ To = Pawn, AbilitySets = { kit } },
    },
  }
]]

--- Returns a function that gives a number between two others. It is apart from the game's math.random.
local function newRandom(seed)
  local state = seed * 7919
  return function(low, high)
    state = state * 48271 % 2147483647
    return low + (high - low) * (state / 2147483647)
  end
end

local function pick(random, list) return list[math.floor(random(1, #list + 1))] end

local function level(random, length) return Vector(random(-length, length), random(-length, length), 0) end

local function files(match, topSpeed, property)
  local source = GAME:gsub("TOP_SPEED", topSpeed):gsub("PAWNS", match.pawnResponse)
  return { ["experiences/test.lua"] = source:gsub("%-%-%[=%[ PROPERTY %]=%]", property) }
end

-- What players do. None of it may cause a correction.
local PLAYER_ACTS = {
  function(match, client) client:Input("Move", level(match.random, 1)) end,
  function(match, client) client:Input("Move", level(match.random, 1):Normalized()) end,
  function(_, client) client:Input("Move", false) end,
  function(_, client)
    client:Input("Jump", true)
    client:Input("Jump", false)
  end,
  function(match, client)
    client:Input(pick(match.random, { "Sprint", "Sprint", "Fire", "Fire", "Vow" }), match.random(0, 1) < 0.6)
  end,
  function(match, client)
    match.dashes = match.dashes + 1
    client:Eval(
      function(...) World:GetLocalPlayerController().Pawn.AbilitySystem:TryActivate(Dash, ...) end,
      match.dashes,
      level(match.random, 8)
    )
  end,
}

--- Runs a function on the server with a player's pawn, and a random vector of up to some length.
local function toAPawn(length, act)
  return function(match)
    match.game:Eval(function(i) pawn = World:GetPlayerControllers()[i].Pawn end, pick(match.random, { 1, 2, 3 }))
    match.game:Eval(act, level(match.random, length))
  end
end

-- What the server does that no client can foresee.
local SERVER_ACTS = {
  toAPawn(
    15,
    function(push) pawn.Movement.Velocity = pawn.Movement.Velocity + push + Vector(0, 0, pawn:IsA(Hero) and 4 or 0) end
  ),
  toAPawn(9, function(place) pawn.Location = place end),
  toAPawn(9, function(random)
    if pawn:IsA(Hero) then pawn.Movement.Speed = math.abs(random.X) end
  end),
  toAPawn(0, function()
    local seat = World:SpawnActor(Actor, { Replicates = math.random() < 0.5, LifeSpan = 0.5 })
    pawn:AttachTo(seat)
  end),
  toAPawn(0, function()
    pawn.refuses = true
    pawn:After(0.6, function(self) self.refuses = false end)
  end),
  toAPawn(0, function() pawn.AbilitySystem:ApplyEffect(math.random() < 0.7 and Stun or Haste) end),
  toAPawn(0, function()
    pawn.AbilitySystem:RemoveEffect(Effect)
    pawn.AbilitySystem:ResetCooldown()
    pawn.AbilitySystem:SetBaseAttribute("Mana", math.random(0, 40))
  end),
  toAPawn(2, function(drift)
    local ferry = World:GetActorOfClass(Ferry)
    ferry.Drift, ferry.Spin = drift - Vector(ferry.Location.X, ferry.Location.Y, 0) * 0.3, drift.X * 30
  end),
  function(match)
    local property = pick(match.random, { "", ", Extra = 1", ", Extra = 'text', More = false" })
    assert(match.game:Edit(files(match, math.floor(match.random(3, 10)), property)))
    match.game:Warnings() -- a property that changes its type loses its value
  end,
}

--- Returns the state of each pawn that a machine has, by its player's name.
local function snapshot()
  local pawns = {}
  for _, pawn in ipairs(World:GetActorsOfClass(Pawn)) do
    local movement, system = pawn.Movement, pawn.AbilitySystem
    pawns[pawn.PlayerState.PlayerName] = {
      Location = pawn.Location,
      Facing = pawn.Rotation:Forward(),
      Velocity = movement.Velocity,
      Other = pawn:IsA(Hero) and movement.Speed or movement.Horns,
      Corrections = movement.Corrections .. " " .. movement.LastCorrected,
      Shared = { system.Attributes, system.Tags, #World:GetActorsOfClass(Bolt) },
      Abilities = system:GetAbilities(),
      Effects = system:GetEffects(),
      Shots = pawn.shots or 0,
      ShotsHeard = pawn.shotsHeard or 0,
    }
  end
  return pawns
end

--- Has a client count its pawn's shots, and raise an error at a dash that it hears for the second time.
local function listenForCues()
  local controller, heard = World:GetLocalPlayerController(), {}
  World:ListenForCues(controller, "Dash", function(_, _, cue)
    assert(not heard[cue.Magnitude], "a cue has played twice")
    heard[cue.Magnitude] = true
  end)
  World:ListenForCues(controller, "Fire", function(_, _, cue)
    if cue.Actor == controller.Pawn then cue.Actor.shotsHeard = (cue.Actor.shotsHeard or 0) + 1 end
  end)
end

local function start(seed, net, pawnResponse)
  local match = { random = newRandom(seed), pawnResponse = pawnResponse, clients = {}, dashes = 0 }
  match.game = Test.Start({ Seed = seed, Net = net, Files = files(match, 6, "") })
  for i = 1, 3 do
    match.clients[i] = match.game:Join({ Name = "P" .. i })
    match.clients[i]:Eval(listenForCues)
  end
  match.game:Eval(function()
    local driver = World:GetPlayerControllers()[3]
    driver.Pawn:Destroy()
    driver:Possess(World:SpawnActor(Car))
  end)
  match.game:Step(1)
  return match
end

local function play(match, seconds, interference)
  for _ = 1, seconds * 10 do
    for _ = 1, 2 do
      pick(match.random, PLAYER_ACTS)(match, pick(match.random, match.clients))
    end
    if match.random(0, 1) < interference then pick(match.random, SERVER_ACTS)(match) end
    match.game:Step(0.1)
  end
  for _, client in ipairs(match.clients) do
    client:Input("Move", false)
    client:Input("Fire", false)
  end
  match.game:Eval(function()
    local ferry = World:GetActorOfClass(Ferry)
    ferry.Drift, ferry.Spin = Vector(0, 0, 0), 0
  end)
  match.game:Step(5)
end

local function expectSameAbilities(truth, seen)
  for i, ability in ipairs(truth.Abilities) do
    -- The player's own cooldown is ahead by the time that its request took.
    assert.near(ability.Cooldown, seen.Abilities[i].Cooldown, 0.7)
    ability.Cooldown = seen.Abilities[i].Cooldown
  end
  assert.same({ truth.Abilities, truth.Effects }, { seen.Abilities, seen.Effects })
  assert.equal(seen.Shots, seen.ShotsHeard)
end

local function expectAgreement(match)
  local truth = match.game:Eval(snapshot)
  for i, client in ipairs(match.clients) do
    for name, seen in pairs(client:Eval(snapshot)) do
      -- Places are sent to the centimetre, and a rider's own is relative to a platform's.
      assert.near(0, truth[name].Location:Distance(seen.Location), 0.02, name .. " on client " .. i)
      assert.near(0, truth[name].Facing:Distance(seen.Facing), 0.002)
      assert.same(truth[name].Shared, seen.Shared)
      if name == "P" .. i then
        expectSameAbilities(truth[name], seen)
        assert.near(0, truth[name].Velocity:Distance(seen.Velocity), 1e-9)
        assert.equal(truth[name].Other, seen.Other)
      end
    end
  end
end

describe("prediction", function()
  for seed = 1, 8 do
    it("ends where the server says, on a bad network and with interference: seed " .. seed, function()
      local net = { Latency = 0.15 * seed / 8, Jitter = 0.04, Loss = 0.1, Duplicate = 0.02 }
      local match = start(seed, net, "Block")
      play(match, 15, 0.25)
      expectAgreement(match)
    end)

    it("is never corrected with no loss and nobody interfering: seed " .. seed, function()
      local match = start(seed, { Latency = 0.15 * seed / 8, Jitter = 0.04 }, "Ignore")
      play(match, 15, 0)
      expectAgreement(match)
      for i, client in ipairs(match.clients) do
        assert.equal("0 ", client:Eval(snapshot)["P" .. i].Corrections)
        assert.equal(match.game:Eval(snapshot)["P" .. i].Shots, client:Eval(snapshot)["P" .. i].Shots)
      end
    end)
  end
end)
