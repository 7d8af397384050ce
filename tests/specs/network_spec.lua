local function names()
  local held = {}
  for _, crate in ipairs(World:GetActorsOfClass("crate")) do
    held[#held + 1] = crate.Label
  end
  table.sort(held)
  return table.concat(held, " ")
end

describe("the net driver", function()
  local game, ann, bo

  before_each(function()
    game = Test.Start {
      Files = {
        ["experiences/test.lua"] = "return Experience{}",
        ["scripts/crate.lua"] = [[
          return Class("Crate", Actor, { Properties = { Label = Type.String{ Replicate = "All" } } })
        ]],
      },
    }
    ann, bo = game:Join { Name = "Ann" }, game:Join { Name = "Bo" }
  end)

  it("has a connection for each client, and one on a client", function()
    assert.same(
      { 2, "Bo", true, false },
      game:Eval(function()
        local driver = World:GetNetDriver()
        local connections = driver:GetClientConnections()
        local player = connections[2]:GetPlayerController()
        return {
          #connections,
          player.PlayerState.PlayerName,
          player.Pawn:GetNetConnection() == connections[2],
          (driver:GetServerConnection() or World.GameState:GetNetConnection()) ~= nil,
        }
      end)
    )
    assert.is_true(
      ann:Eval(
        function()
          return World:GetLocalPlayerController():GetNetConnection() == World:GetNetDriver():GetServerConnection()
        end
      )
    )
  end)

  it("filters actors, and groups of them", function()
    game:Eval(function()
      local driver, players = World:GetNetDriver(), World:GetPlayerControllers()
      driver:SetFilter(World:SpawnActor("crate", { Label = "only" }), { Only = { players[1] } })
      driver:SetFilter(World:SpawnActor("crate", { Label = "nobody" }), { Only = {} })
      driver:SetFilter(World:SpawnActor("crate", { Label = "except" }), { Except = { players[1] } })
      local vault, radar = driver:CreateGroup("Exclusion"), driver:CreateGroup("Inclusion")
      vault:Add(World:SpawnActor("crate", { Label = "gold" }))
      vault:SetAllowed(players[1], true)
      local blip = World:SpawnActor("crate", { Label = "blip", Location = Vector(900, 0, 0) })
      radar:Add(blip)
      radar:SetAllowed(players[2], true)
      driver:SetPrioritizer(blip, { BehindScale = 0.5 })
      driver:SetPriorityFor(blip, players[2], 3)
    end)
    game:Step(0.5)
    assert.equal("gold only", ann:Eval(names))
    assert.equal("blip except", bo:Eval(names))
    assert.is_true(game:Eval(function() return World:GetNetDriver():GetStats().Properties["crate:Crate.Label"] > 0 end))
  end)

  it("tells a client that filters are the server's", function()
    local ok, message = pcall(ann.Eval, ann, function() World:GetNetDriver():CreateGroup("Exclusion") end)
    assert.is_false(ok)
    assert.matches("only the server", message)
  end)

  it("closes a connection with a reason", function()
    assert.is_true(game:Eval(function()
      local connection = World:GetNetDriver():GetClientConnections()[1]
      connection:Close("Go to bed")
      return connection:GetStats().Actors > 0
    end))
    game:Step(0.5)
    assert.equal("Go to bed", ann:GetDisconnectReason())
  end)
end)
