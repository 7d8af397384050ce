local function start(source) return Test.Start { Mode = "Standalone", Files = { ["experiences/test.lua"] = source } } end

describe("a method that is named like an event", function()
  local WALL = [[
    Wall = Class("Wall", GeometryCollection, { Pieces = 4 })
    function Wall:OnBreak(chunk)
      Wall.Super.OnBreak(self, chunk)
      if chunk == "slowly" then Wait(0.1) end
      print("method")
      return 7
    end
    return Experience { Actors = { { Class = Wall } } }]]

  it("runs, and leaves the event to other scripts", function()
    local game = start(WALL)
    game:Eval(function()
      local wall = World:GetActorOfClass(GeometryCollection)
      wall.OnBreak:Add(World.GameState, function() print("listener") end)
      World:ApplyStrainField { Location = wall.Location, Magnitude = 100000, Radius = 5 }
    end)
    game:Step(0.5)
    local output = table.concat(game:Output(), " ")
    assert.matches("method", output)
    assert.matches("listener", output)
  end)

  it("can be called, and may wait", function()
    local game = start(WALL)
    game:Eval(function()
      World:GetActorOfClass(GeometryCollection):StartTask(function(wall) print(wall:OnBreak("slowly")) end)
    end)
    game:Step(0.5)
    assert.same({ "method", "7" }, game:Output())
  end)

  it("must exist for the event to be called", function()
    local game = start(WALL)
    local _, problem = pcall(game.Eval, game, function() World:GetActorOfClass(GeometryCollection):OnSettled() end)
    assert.matches("mistakes_spec.lua:%d+: an event cannot be called", problem)
  end)

  it("is not mistaken for the event on the class", function()
    local game = start(WALL)
    local _, problem = pcall(game.Eval, game, function() GeometryCollection.OnBreak:Add(World.GameState, print) end)
    assert.matches("OnBreak belongs to each GeometryCollection", problem)
  end)
end)

describe("an undefined global as an argument", function()
  it("is named, with the nearest one", function()
    for _, source in ipairs { 'local M = Class("M", Gamemode)', 'return Class("M", Gamemode, { Tags = { "a" } })' } do
      local _, problem = pcall(start, source)
      assert.matches('test.lua:1: .* Gamemode is not defined; did you mean "GameMode"%?', problem)
    end
  end)

  it("is not blamed for another nil", function()
    local _, problem = pcall(start, 'local parent = Gamemode\nClass("M", parent)')
    assert.matches("got nil$", problem:match("[^\n]*"))
  end)
end)
