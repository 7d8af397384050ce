local LOSSY = { Latency = 0.075, Jitter = 0.02, Loss = 0.05, Duplicate = 0.01 }

local function look()
  local screen = World:GetLocalPlayerController():GetScreen()
  local seen = { Experience = World.GameState.ExperienceManager.CurrentExperience.Name }
  for _, widget in ipairs(screen.Widgets) do
    seen[widget.Name] = widget.Text
  end
  return seen
end

local function clickSwitch() World:GetLocalPlayerController().HUD:GetWidget("Switch"):Click() end

--- Steps until a client has printed something, looking at its screen as a viewport would.
local function playUntil(game, client, pattern)
  local seen = ""
  for _ = 1, 600 do
    game:Step(0.2)
    client:Eval(look)
    seen = seen .. table.concat(client:Output(), "\n")
    if seen:find(pattern) then return end
  end
  error("never saw " .. pattern .. " in:\n" .. seen)
end

describe("control", function()
  it("is played to its end by bots", function()
    local game = Test.Start { Experience = "control", Net = LOSSY, Options = { ScoreLimit = 15 } }
    playUntil(game, game:Join { Name = "Ann" }, "takes the zone.*wins, 15 to")
  end)

  it("is not taken while both teams stand in the zone", function()
    local game = Test.Start { Experience = "control", Options = { Bots = 0, WarmupTime = 0, MinPlayers = 2 } }
    local ann = game:Join { Name = "Ann" }
    local bob = game:Join { Name = "Bob" }
    game:Eval(function()
      for i, player in ipairs(World.GameState.PlayerArray) do
        player.Pawn.Location = Vector(16 + i, 12, 0)
      end
    end)
    game:Step(4)
    assert.equal("Nobody holds the zone", ann:Eval(look).Zone)
    bob:Disconnect()
    game:Step(4)
    assert.equal("Red holds the zone", ann:Eval(look).Zone)
  end)

  it("is a click away from the arena for the host, in mid-match, and back", function()
    local game = Test.Start { Experience = "arena", Mode = "ListenServer", Net = LOSSY, Options = { ScoreLimit = 5 } }
    local ann = game:Join { Name = "Ann" }
    playUntil(game, ann, "killed")
    assert.is_nil(ann:Eval(look).Switch)

    game:Eval(clickSwitch)
    playUntil(game, ann, "The match begins")
    local seen = ann:Eval(look)
    assert.same(
      { "control", "Red 0, Blue 0", "Nobody holds the zone" },
      { seen.Experience, seen.Scoreboard, seen.Zone }
    )
    playUntil(game, ann, "takes the zone.*wins, 5 to")

    game:Eval(clickSwitch)
    playUntil(game, ann, "The match begins.*killed")
    assert.is_nil(ann:Eval(look).Zone)
    assert.is_true(ann:IsConnected())
  end)
end)
