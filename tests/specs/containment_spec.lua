-- One failure stays small: it costs one callback or one player, and never the room.

-- Starts a game whose GameMode has the given methods and settings.
local function start(methods, settings)
  return Test.Start {
    Files = {
      ["experiences/test.lua"] = [[return Experience{ GameMode = "mode" }]],
      ["scripts/mode.lua"] = ([[local Mode = Class("Mode", GameMode, { %s }) %s return Mode]]):format(
        settings or "",
        methods or ""
      ),
    },
  }
end

describe("a cue of an actor that does not replicate", function()
  it("reaches the others when one player's controller was torn off", function()
    local game = start()
    game:Join {}
    local other = game:Join {}
    other:Eval(function()
      World:ListenForCues(World.GameState, "Bang", function() print("heard") end)
    end)
    game:Eval(function()
      World:GetActorsOfClass(PlayerController)[1]:TearOff()
      World.GameMode:SendCue("Bang")
    end)
    game:Step(0.5)
    assert.same({ "heard" }, other:Output())
  end)

  it("can be sent while a player's controller is still being made", function()
    local game = start [[
      function Mode:BeginPlay() World.GameState.OnPlayerAdded:Add(self, function() self:SendCue("Hello") print("sent") end) end]]
    game:Join {}
    assert.same({ "sent" }, game:Output())
  end)
end)
