-- luacheck: globals Hero Door Gun Duck Shot duck ends endedAt hero seat

local HERO = [[
  Hero = Class("Hero", Pawn, {
    Components = { Body = Collider{ Radius = 0.4, Height = 1.8 }, Movement = CharacterMovement },
  })
  local data = PawnData{
    PawnClass = Hero,
    InputConfig = InputConfig{ Actions = { Move = Input.Direction{}, Fire = Input.Button{} } },
  }
]]

local function start(source, net)
  local experience = HERO .. source .. "\nreturn Experience{ PawnData = data, Actors = actors }"
  return Test.Start({ Net = net, Files = { ["experiences/test.lua"] = "local actors = {}\n" .. experience } })
end

local function heroX() return World:GetActorOfClass(Hero).Location.X end

describe("a pawn that loses its controller", function()
  local ways = {
    ["to UnPossess"] = function() World:GetPlayerControllers()[1]:UnPossess() end,
    ["to another pawn"] = function() World:GetPlayerControllers()[1]:Possess(World:SpawnActor(Pawn)) end,
    ["to the AI"] = function() World:SpawnActor(AIController):Possess(World:GetActorOfClass(Hero)) end,
  }
  for name, lose in pairs(ways) do
    it("hears its held actions released on both machines, " .. name, function()
      local game = start([[
        function Hero:OnInput_Fire(down) print(down) end
        function Hero:OnLocalInput_Fire(down) print(down) end
      ]])
      local ann = game:Join({})
      ann:Input("Fire", true)
      game:Step(0.5)
      game:Eval(lose)
      game:Step(0.5)
      assert.same({ "true", "false" }, game:Output())
      assert.same({ "true", "false" }, ann:Output())
    end)
  end

  it("may let go again, or be destroyed, as it hears that", function()
    for _, reply in ipairs({ "self.Controller:UnPossess()", "self:Destroy()" }) do
      local game = start(
        ("function Hero:OnInput_Fire(down) if not down then %s end end"):format(reply)
          .. " function Hero:UnPossessed() print('left') end"
      )
      game:Join({}):Input("Fire", true)
      game:Step(0.5)
      game:Eval(function() World:GetPlayerControllers()[1]:UnPossess() end)
      assert.same({ "left" }, game:Output())
    end
  end)
end)

describe("a character and thin triggers", function()
  local LINES = [[
    local Line = Class("Line", Actor, { Components = { Body = Collider{ Size = Vector(0.1, 4, 4), Response = "Overlap" } } })
    function Line:OnBeginOverlap(other)
      print(self.Location.X)
      if portal == self.Location.X and other:HasAuthority() then other.Location = Vector(0, 50, 0) end
    end
    function Line:OnEndOverlap() ends = (ends or 0) + 1 end
    for x = 8, 2, -1 do actors[#actors + 1] = { Class = Line, Location = Vector(x, 0, 0) } end
  ]]
  local function sprint(game)
    local ann = game:Join({})
    game:Eval(function()
      local movement = World:GetActorOfClass(Hero).Movement
      movement.Speed, movement.Acceleration = 200, 1e6
    end)
    game:Step(1)
    ann:Input("Move", Vector(1, 0, 0))
    game:Step(1)
    return ann
  end

  it("sets off each once, in the order of its way, on the server and on its own client", function()
    local game = start(LINES, { Latency = 0.1 })
    for _, machine in ipairs({ sprint(game), game }) do
      assert.same({ "2", "3", "4", "5", "6", "7", "8" }, machine:Output())
      assert.equal(7, machine:Eval(function() return ends end))
    end
  end)

  it("sets off none behind a portal", function()
    local game = start("portal = 3\n" .. LINES)
    sprint(game)
    assert.same({ "2", "3" }, game:Output())
  end)
end)

describe("a character that is squeezed", function()
  for _, yaw in ipairs({ 0, 10, 45 }) do
    it("never goes through the wall, by a door at " .. yaw .. " degrees", function()
      local game = start([[
        Door = Class("Door", Actor, { Components = { Body = Collider{ Size = Vector(3, 6, 4) } } })
        function Door:Tick(dt) self.Location = self.Location:MoveTowards(Vector(-0.4, 0, 0), 2 * dt) end
        actors[1] = { Class = Wall, Location = Vector(1, 0, 0), Size = Vector(0.1, 40, 40) }
      ]])
      game:Eval(function(turn)
        World:SpawnActor(Hero)
        World:SpawnActor(Door, { Location = Vector(-5, 0, 0), Rotation = Rotator(0, turn, 0) })
      end, yaw)
      for _ = 1, 120 do
        game:Step(1 / 30)
        assert.is_true(game:Eval(heroX) < 0.551)
      end
    end)
  end
end)

describe("a rewound ray", function()
  local function misses(settings, tick, before)
    local game = start(
      ([[
        Duck = Class("Duck", Pawn, { %s Components = { Body = Collider{ Radius = 0.4 } } })
        function Duck:Tick(dt) if self:HasAuthority() then %s end end
        Gun = Class("Gun", Actor, { RPCs = { Fire = Rpc.Server{ Type.Float } } })
        function Gun:Fire(x) print(World:Raycast(Vector(x, 3, 0), Vector(x, 9, 0), { RewindFor = self }) ~= nil) end
      ]]):format(settings, tick),
      { Latency = 0.06 }
    )
    local ann = game:Join({})
    game:Eval(function()
      World:SpawnActor(Gun, { Owner = World:GetPlayerControllers()[1] })
      duck = World:SpawnActor(Duck, { Location = Vector(0, 6, 0) })
    end)
    game:Step(3)
    game:Eval(before or function() end)
    for _ = 1, 20 do
      game:Step(1 / 30)
      ann:Eval(function() World:GetActorOfClass(Gun):Fire(World:GetActorOfClass(Duck).Location.X) end)
    end
    game:Step(1)
    local output = game:Output()
    assert.equal(20, #output)
    return select(2, table.concat(output):gsub("false", ""))
  end
  local WALK = "self.Location = self.Location + Vector(6 * dt, 0, 0)"
  local function teleport() duck.Location = Vector(40, 6, 0) end
  local function hop() duck.Location = duck.Location + Vector(2.5, 0, 0) end

  it("hits what has just teleported", function() assert.equal(0, misses("", "", teleport)) end)
  it("hits what teleports as it walks", function() assert.equal(0, misses("", WALK, teleport)) end)
  it("hits what makes a short teleport", function() assert.equal(0, misses("", WALK, hop)) end)
  it("hits what is sent seldom", function() assert.equal(0, misses("NetUpdateFrequency = 4,", WALK)) end)
end)

describe("a projectile", function()
  local function shoot(handler, net)
    local game = start(
      ([[
        Shot = Class("Shot", Actor, {
          Replicates = true,
          Components = { Body = Collider{ Radius = 0.1 }, Movement = ProjectileMovement{ InitialSpeed = 90 } },
        })
        function Shot:OnHit() print("hit") self:Destroy() end
        function Shot:EndPlay() endedAt = self.Location.X end
        local Gate = Class("Gate", Actor, { Components = { Body = Collider{ Size = Vector(0.2, 2, 2), Response = "Overlap" } } })
        function Gate:OnBeginOverlap(shot)
          if shot:HasAuthority() then print(self.Location.X) %s end
        end
        actors = {
          { Class = Gate, Location = Vector(31, 9, 0) }, { Class = Gate, Location = Vector(31.5, 9, 0) },
          { Class = Wall, Location = Vector(32.6, 9, 0), Size = Vector(1, 4, 4) },
        }
      ]]):format(handler),
      net
    )
    local ann = game:Join({})
    game:Eval(function() World:SpawnActor(Shot, { Location = Vector(0, 9, 0) }) end)
    game:Step(2)
    return game:Output(), ann
  end

  it(
    "forgets its old path when a handler moves it",
    function() assert.same({ "31" }, (shoot("shot.Location = Vector(0, 50, 0)"))) end
  )

  it(
    "does not hit the wall that a handler has turned it from",
    function() assert.is_nil(table.concat((shoot("shot.Movement.Velocity = Vector(0, 0, 90)"))):find("hit")) end
  )

  it("ends on a client where it hit", function()
    local output, ann = shoot("", { Latency = 0.1, Loss = 0.1 })
    assert.same({ "31", "31.5", "hit" }, output)
    assert.near(32, ann:Eval(function() return endedAt end), 0.01)
  end)
end)

describe("a pawn in a seat", function()
  for _, replicates in ipairs({ true, false }) do
    it("rides, and starts from rest when let go, with Replicates = " .. tostring(replicates), function()
      local game = start("", { Latency = 0.1 })
      local ann, bob = game:Join({}), game:Join({})
      game:Eval(function(isSent)
        hero = World:GetActorOfClass(Hero)
        seat = World:SpawnActor(Actor, { Replicates = isSent })
        hero.Location = Vector(0, 9, 0)
        hero.Movement:AddImpulse(Vector(30, 0, 0))
        hero:AttachTo(seat)
        seat.Location = Vector(5, 0, 0)
      end, replicates)
      local function expectAllAt(x)
        for _, machine in ipairs({ game, ann, bob }) do
          assert.near(
            x,
            machine:Eval(function()
              for _, hero in ipairs(World:GetActorsOfClass(Hero)) do
                if hero.Location.Y > 8 then return hero.Location.X end
              end
            end),
            0.01
          )
        end
      end
      game:Step(1)
      ann:Input("Move", Vector(1, 0, 0))
      game:Step(1)
      expectAllAt(5)
      ann:Input("Move", false)
      game:Step(1)
      game:Eval(function() seat:Destroy() end)
      game:Step(1)
      expectAllAt(5)
      ann:Input("Move", Vector(1, 0, 0))
      game:Step(1)
      ann:Input("Move", false)
      game:Step(1)
      expectAllAt(11)
    end)
  end
end)
