-- luacheck: globals Hero Car Ferry pawn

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
      Action.AddInput{ Configs = { InputConfig{ Actions = { Move = Input.Direction{}, Jump = Input.Button{} } } } },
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
    local movement = pawn.Movement
    pawns[pawn.PlayerState.PlayerName] = {
      Location = pawn.Location,
      Facing = pawn.Rotation:Forward(),
      Velocity = movement.Velocity,
      Other = pawn:IsA(Hero) and movement.Speed or movement.Horns,
      Corrections = movement.Corrections .. " " .. movement.LastCorrected,
    }
  end
  return pawns
end

local function start(seed, net, pawnResponse)
  local match = { random = newRandom(seed), pawnResponse = pawnResponse, clients = {} }
  match.game = Test.Start({ Seed = seed, Net = net, Files = files(match, 6, "") })
  for i = 1, 3 do
    match.clients[i] = match.game:Join({ Name = "P" .. i })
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
    pick(match.random, PLAYER_ACTS)(match, pick(match.random, match.clients))
    if match.random(0, 1) < interference then pick(match.random, SERVER_ACTS)(match) end
    match.game:Step(0.1)
  end
  for _, client in ipairs(match.clients) do
    client:Input("Move", false)
  end
  match.game:Eval(function()
    local ferry = World:GetActorOfClass(Ferry)
    ferry.Drift, ferry.Spin = Vector(0, 0, 0), 0
  end)
  match.game:Step(5)
end

local function expectAgreement(match)
  local truth = match.game:Eval(snapshot)
  for i, client in ipairs(match.clients) do
    for name, seen in pairs(client:Eval(snapshot)) do
      -- Places are sent to the centimetre, and a rider's own is relative to a platform's.
      assert.near(0, truth[name].Location:Distance(seen.Location), 0.02, name .. " on client " .. i)
      assert.near(0, truth[name].Facing:Distance(seen.Facing), 0.002)
      if name == "P" .. i then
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
      end
    end)
  end
end)
