local EXPERIENCE = [[return Experience{
  Features = { %s },
  Actions = { Action.AddWidgets{ Widgets = { Title = "std.widgets.game_phase" } } },
}]]

local function listen()
  local phases = World.GameState.GamePhases
  phases.OnStarted:Add(World.GameState, function(_, tag) print("+" .. tag) end)
  phases.OnEnded:Add(World.GameState, function(_, tag) print("-" .. tag) end)
end

local function start()
  local game = Test.Start { Files = { ["experiences/test.lua"] = EXPERIENCE:format('"std.game_phases"') } }
  game:Eval(listen)
  return game
end

local function begin(tag, options) World.GameState.GamePhases:Start(tag, options) end
local function heard(machine) return table.concat(machine:Output(), " ") end

describe("std.game_phases", function()
  it("keeps the phases around a new one, and ends the rest, on every machine", function()
    local game = start()
    local ann = game:Join {}
    ann:Eval(listen)
    for _, step in ipairs {
      { "Run.Boss.Angry", "+Run +Run.Boss +Run.Boss.Angry" },
      { "Run.Escape", "-Run.Boss.Angry -Run.Boss +Run.Escape" },
      { "Run.Escape", "-Run.Escape +Run.Escape" },
      { "Runner", "-Run.Escape -Run +Runner" },
    } do
      game:Eval(begin, step[1])
      game:Step(0.3)
      assert.same({ step[2], step[2] }, { heard(game), heard(ann) })
    end
    game:Eval(function() World.GameState.GamePhases:End("Run") end)
    assert.equal("", heard(game))
    assert(game:Edit { ["experiences/test.lua"] = EXPERIENCE:format("") })
    game:Step(0.3)
    assert.same({ "-Runner", "-Runner" }, { heard(game), heard(ann) })
  end)

  it("counts down for a player who joins late, and goes on to the next", function()
    local game = start()
    game:Eval(begin, "Run", { Duration = 10, Next = "Over", Title = "Hurry" })
    game:Eval(begin, "Run.Door", { Duration = 1, Next = "Never" })
    game:Eval(begin, "Run.Boss")
    game:Step(2.5)
    local ann = game:Join {}
    assert.matches(
      "^Hurry  0:0[78]$",
      ann:Eval(function() return World:GetLocalPlayerController():GetScreen().Widgets[1].Text end)
    )
    game:Output()
    game:Step(8)
    assert.equal("-Run.Boss -Run +Over", heard(game))
    assert.equal("Over", ann:Eval(function() return World.GameState.GamePhases:GetCurrent() end))
  end)

  it("runs a task during a phase, which may itself start the next", function()
    local game = start()
    game:Eval(begin, "A")
    game:Eval(function()
      local phases = World.GameState.GamePhases
      phases:During(phases, "A", function()
        Wait(1)
        phases:Start("B")
        Wait(1)
        print("too late")
      end)
      phases:During(phases, "B", function() phases:Start("C") end)
    end)
    game:Step(3)
    assert.equal("+A -A +B -B +C", heard(game))
  end)

  it("explains a mistake, and changes nothing", function()
    local game = start()
    for problem, arguments in pairs {
      ["expected a tag"] = { "Run..Boss" },
      ["no option Time"] = { "Run", { Time = 3 } },
      ["Next needs a Duration"] = { "Run", { Next = "Over" } },
    } do
      assert.matches(problem, select(2, pcall(game.Eval, game, begin, unpack(arguments))))
    end
    local ann = game:Join {}
    assert.matches("only the server", select(2, pcall(ann.Eval, ann, begin, "Run")))
    assert.equal("", heard(game))
  end)
end)
