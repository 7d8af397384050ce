-- A projectile that nothing watches is moved without a look at its actor. Each test starts to watch one in mid-flight.
local SHOT = [[
  local Shot = Class("Shot", Actor, {
    Replicates = true,
    AlwaysRelevant = true,
    Components = { Movement = ProjectileMovement{ Velocity = Vector(3, 0, 0) } },
  })
  %s
  return Shot
]]

local FILES = {
  ["experiences/test.lua"] = [[return Experience{ Actors = { { Class = "shot", Name = "Shot" } } }]],
  ["scripts/shot.lua"] = SHOT:format(""),
  ["scripts/wall.lua"] = [[return Class("Wall", Actor, { Components = { Body = Collider{ Size = Vector(1, 20, 4) } } })]],
}

local function shotX() return World:GetActorsOfClass("shot")[1].Location.X end

describe("a projectile in straight flight", function()
  local game, client, start

  before_each(function()
    game = Test.Start { Files = FILES }
    client = game:Join {}
    game:Step(1)
    start = game:Eval(shotX)
  end)

  it("goes on through a reload that adds properties, and ends in the same place on a client", function()
    assert(game:Edit {
      ["scripts/shot.lua"] = SHOT:format(""):gsub("Replicates", "Properties = { Spin = Vector(1, 2, 3) }, %0"),
    })
    local reloadedAt = game:Eval(shotX)
    assert.near(start, reloadedAt, 1)
    game:Step(1)
    assert.near(reloadedAt + 3, game:Eval(shotX), 1e-6)
    game:Eval(function() World:GetActorsOfClass("shot")[1].Movement.Velocity = Vector(0, 0, 0) end)
    game:Step(1)
    assert.near(reloadedAt + 3, client:Eval(shotX), 0.01)
  end)

  it("runs an OnChanged_Location that a reload adds", function()
    assert(game:Edit { ["scripts/shot.lua"] = SHOT:format([[function Shot:OnChanged_Location() print("moved") end]]) })
    game:Output()
    game:Step(1)
    assert.equal(30, #game:Output())
  end)

  it("runs an OnChanged_Location that is added in play", function()
    game:Eval(function()
      require("shot").OnChanged_Location = function() print("moved") end
    end)
    game:Step(1)
    assert.equal(30, #game:Output())
  end)

  it("carries what is attached to it", function()
    game:Eval(function() World:SpawnActor("wall"):AttachTo(World:GetActorsOfClass("shot")[1]) end)
    game:Step(1)
    assert.near(3, game:Eval(function() return World:GetActorsOfClass("wall")[1].Location.X end), 1e-6)
  end)

  it("keeps its relative place right once it is attached", function()
    game:Eval(function() World:GetActorsOfClass("shot")[1]:AttachTo(World:SpawnActor("wall")) end)
    game:Step(1)
    assert.near(start + 3, game:Eval(function() return World:GetActorsOfClass("shot")[1].RelativeLocation.X end), 1e-6)
  end)

  it("is stopped by a wall once it has a collider", function()
    game:Eval(function(wallX)
      World:SpawnActor("wall", { Location = Vector(wallX, 0, 0) })
      World:GetActorsOfClass("shot")[1]:AddComponent(Collider { Radius = 0.5 })
    end, start + 3)
    game:Step(2)
    assert.near(start + 2, game:Eval(shotX), 0.01)
  end)

  it("falls once it has gravity", function()
    game:Eval(function() World:GetActorsOfClass("shot")[1].Movement.Gravity = 10 end)
    game:Step(1)
    assert.near(-5, game:Eval(function() return World:GetActorsOfClass("shot")[1].Location.Z end), 1e-6)
  end)
end)
