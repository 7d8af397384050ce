-- A wall of bricks one metre wide, four long and two high, centred on the origin.
local function cover(values)
  return ([[
local values = { Size = Vector(4, 1, 2), Fracture = "Uniform", Pieces = 8, DebrisLifeSpan = 0 }
for name, value in pairs({ %s }) do values[name] = value end
local Cover = Class("Cover", GeometryCollection, values)
function Cover:OnBreak(chunk) print("break " .. chunk.Pieces) end
function Cover:OnCollapsed() print("collapsed") end
function Cover:BeginPlay() self.OnSettled:Add(self, function() print("settled") end) end
return Cover
]]):format(values or "")
end

local function start(values, net)
  return Test.Start({
    Net = net,
    Files = {
      ["experiences/test.lua"] = [[return Experience{ Actors = { { Class = "cover" } } }]],
      ["scripts/cover.lua"] = cover(values),
    },
  })
end

local function strain(game, x, z, magnitude, radius)
  game:Eval(
    function(field)
      World:ApplyStrainField({
        Location = Vector(field.x, 0, field.z),
        Magnitude = field.magnitude,
        Radius = field.radius,
      })
    end,
    { x = x, z = z, magnitude = magnitude, radius = radius }
  )
end

-- The upper row and then the lower, with # where a ray is stopped.
local function picture(machine)
  return machine:Eval(function()
    local text = ""
    for z = 0.5, -0.5, -1 do
      for x = -1.5, 1.5 do
        text = text .. (World:Raycast(Vector(x, -3, z), Vector(x, 3, z)) and "#" or ".")
      end
      text = text .. (z > 0 and " " or "")
    end
    return text
  end)
end

local function pieces(machine)
  return machine:Eval(function()
    local found = {}
    for i, piece in ipairs(World:GetActorOfClass("cover"):GetPieces()) do
      found[i] = piece.State .. " " .. tostring(piece.Location)
    end
    return found
  end)
end

local function call(machine, method, ...)
  return machine:Eval(function(name, ...)
    local actor = World:GetActorOfClass("cover")
    return actor[name](actor, ...)
  end, method, ...)
end

describe("a geometry collection", function()
  it("breaks where strain adds up to its threshold, on every machine", function()
    local game = start()
    local client = game:Join({})
    strain(game, -0.5, 0.5, 60)
    assert.equal("#### ####", picture(game))
    strain(game, -0.5, 0.5, 40)
    assert.equal("#.## ####", picture(game))
    game:Step(1)
    for _, machine in ipairs({ game, client }) do
      assert.equal("#.## ####", picture(machine))
      assert.same({ "break 1", "settled" }, machine:Output())
      assert.equal(7 / 8, call(machine, "GetIntegrity"))
    end
  end)

  it("is broken by a field at the point where a ray hit it", function()
    local game = start('Fracture = "Voronoi"')
    game:Eval(function()
      local hit = World:Raycast(Vector(0.3, -3, 0.4), Vector(0.3, 3, 0.4))
      hit.Actor:ApplyStrainField { Location = hit.ImpactPoint, Magnitude = 100 }
    end)
    assert.is_true(call(game, "GetIntegrity") < 1)
  end)

  it("drops an island when its last support goes", function()
    local game = start()
    for x = -1.5, 0.5 do
      strain(game, x, -0.5, 100)
    end
    assert.equal("#### ...#", picture(game))
    game:Output()
    strain(game, 1.5, -0.5, 100)
    assert.equal(".... ....", picture(game))
    local heard = game:Output()
    table.sort(heard)
    assert.same({ "break 1", "break 4", "collapsed" }, heard)
  end)

  it("breaks into clusters first, and those into pieces", function()
    local game = start("Pieces = 4, Size = Vector(4, 1, 1), DamageThresholds = { 50, 150 }")
    strain(game, -1.5, 0, 50)
    assert.same({ "break 2" }, game:Output())
    strain(game, -1.5, 0, 99)
    assert.same({}, game:Output())
    strain(game, -1.5, 0, 1)
    assert.same({ "break 1" }, game:Output())
  end)

  it("passes excess strain along its connections", function()
    local game = start("StrainPropagation = 0.5")
    strain(game, -1.5, 0.5, 300)
    assert.equal("..## .###", picture(game))
  end)

  it("is held by an anchor field", function()
    local game = start('Anchor = "None"')
    game:Eval(
      function() World:ApplyAnchorField({ Location = Vector(-1.5, 0, 0), Size = Vector(0.5, 2, 2), Unbreakable = true }) end
    )
    strain(game, 0.5, 0, 100)
    assert.equal("##.. ##..", picture(game))
    strain(game, 0, 0, 1000, 10)
    assert.equal("#... #...", picture(game))
  end)

  it("has its loose pieces thrown by a force field, as far as a wall", function()
    local game = start()
    strain(game, 0, 0, 100, 10)
    game:Eval(function()
      World:SpawnActor(Wall, { Location = Vector(-5, 5.5, 0), Size = Vector(10, 1, 4) })
      World:ApplyForceField { Location = Vector(0, 0, 0), Radius = 10, Magnitude = 14, Direction = Vector(0, 1, 0) }
    end)
    game:Step(3)
    game:Eval(function()
      for _, piece in ipairs(World:GetActorOfClass("cover"):GetPieces()) do
        local at = piece.Location
        assert(piece.State == "Resting" and at.Z == -0.5)
        assert(at.X < 0 and at.Y == 4.75 or at.X > 0 and at.Y > 9, tostring(at))
      end
    end)
  end)

  it("leaves debris that may collide, until it is cleared", function()
    local game = start('Anchor = "Top", DebrisCollides = true, DebrisLifeSpan = 2')
    strain(game, 1.5, -0.5, 100)
    game:Eval(
      function() World:ApplyForceField({ Location = Vector(1.5, 0, -0.5), Magnitude = 10, Direction = Vector(1, 0, 0) }) end
    )
    local function isDebrisInTheWay()
      return game:Eval(function() return World:Raycast(Vector(3, 0, -0.5), Vector(9, 0, -0.5)) ~= nil end)
    end
    assert.is_false(isDebrisInTheWay())
    game:Step(1.5)
    assert.is_true(isDebrisInTheWay())
    game:Step(1)
    assert.is_false(isDebrisInTheWay())
  end)

  it("reaches a lossy client, and a late joiner without events", function()
    local game =
      start('Fracture = "Voronoi", Pieces = 40, DamageThresholds = { 50, 80 }', { Latency = 0.1, Loss = 0.2 })
    local early = game:Join({})
    for x = -1.5, 0.5 do
      strain(game, x, 0.7, 90, 0.2)
      game:Step(0.1)
    end
    game:Step(3)
    local late = game:Join({})
    game:Step(1)
    assert.is_true(call(late, "GetIntegrity") < 1)
    for _, client in ipairs({ early, late }) do
      assert.same(pieces(game), pieces(client))
      assert.equal(picture(game), picture(client))
    end
    assert.same({}, late:Output())
    call(game, "Repair")
    game:Step(2)
    assert.equal("#### ####", picture(late))
  end)

  it("plays a recorded collapse again, in time", function()
    local game = start()
    call(game, "StartRecording")
    strain(game, -1.5, 0.5, 100)
    game:Step(1)
    strain(game, 1.5, 0.5, 100)
    game:Step(1)
    local cache, heard, rest = call(game, "StopRecording"), game:Output(), pieces(game)
    call(game, "PlayCache", cache)
    game:Step(0.9)
    assert.equal(".### ####", picture(game))
    assert.is_true(call(game, "IsPlayingCache"))
    game:Step(1.1)
    assert.same(heard, game:Output())
    assert.same(rest, pieces(game))
    assert.is_false(call(game, "IsPlayingCache"))
    assert.matches("recorded with another", select(2, pcall(call, start("Seed = 1"), "PlayCache", cache)))
  end)

  it("keeps its damage through a reload, unless it is cut differently", function()
    local game = start()
    local client = game:Join({})
    strain(game, -1.5, 0.5, 100)
    for _, edit in ipairs({ { 'Color = "red"', ".### ####" }, { "Size = Vector(2, 1, 2)", ".##. .##." } }) do
      assert(game:Edit({ ["scripts/cover.lua"] = cover(edit[1]) }))
      game:Step(0.5)
      assert.same({ edit[2], edit[2] }, { picture(game), picture(client) })
    end
  end)

  it("takes its size from a map, on a client too", function()
    local client = Test.Start({
      Files = {
        ["experiences/test.lua"] = 'return Experience{ Map = "a.tmx" }',
        ["experiences/a.tmx"] = [[<map tilewidth="1" tileheight="1"><objectgroup>
          <object type="GeometryCollection" x="-1" y="-1" width="3" height="2"/></objectgroup></map>]],
      },
    }):Join({})
    assert.equal(".### .###", picture(client))
  end)

  it("may be destroyed by its own listener", function()
    local game = start()
    local calls = game:Eval(function()
      local actor, count = World:SpawnActor(GeometryCollection), 0
      actor.OnBreak:Add(World.GameState, function()
        count = count + 1
        actor:Destroy()
      end)
      actor:ApplyStrainField { Location = actor.Location, Radius = 10, Magnitude = 100 }
      return count
    end)
    game:Step(1)
    assert.equal(1, calls)
  end)

  it("names what is wrong with a call", function()
    local game = start()
    assert.matches("only the server can", select(2, pcall(call, game:Join({}), "Repair")))
    assert.matches("call StartRecording first", select(2, pcall(call, game, "StopRecording")))
    assert.matches("cannot be negative", select(2, pcall(strain, game, 0, 0, 1, -1)))
    assert.matches("Magnitude is missing", select(2, pcall(strain, game, 0, 0)))
  end)
end)
