local rules = require("baseball.rules")

local LOSSY = { Latency = 0.075, Jitter = 0.02, Loss = 0.05, Duplicate = 0.01 }

local function isUp() return World.GameState.Batter == World:GetLocalPlayerController().PlayerState end
local function isOver() return World.GameState.MatchState == "WaitingPostMatch" end
local function secret() return World.GameMode.secret end
local function swings() return #World.GameState.Swings end
local function submit(widget, text) World:GetLocalPlayerController().HUD:GetWidget(widget):Submit(text) end

--- The host bats first, and then Ann, unless there are bots.
local function start(options)
  local game = Test.Start { Experience = "baseball", Mode = "ListenServer", Net = LOSSY, Options = options }
  local ann = game:Join { Name = "Ann" }
  game:Step(3.5)
  return game, ann
end

describe("the rules", function()
  it("count strikes and balls", function()
    assert.same({ 1, 2 }, { rules.judge("1234", "1325") })
    assert.same({ 0, 4 }, { rules.judge("1234", "4321") })
  end)

  it("take four different digits and nothing else", function()
    assert.is_true(rules.isGuess("0912"))
    for _, text in ipairs { "123", "12345", "1231", "12a4", "" } do
      assert.is_false(rules.isGuess(text))
    end
  end)
end)

describe("baseball", function()
  it("shows everyone the park, and a swing at its plate", function()
    local game, ann = start { Bots = 0 }
    game:SetNet {} -- a cue that is lost is not sent again
    game:Eval(function() World.GameMode.secret = "1234" end)
    game:Eval(submit, "Guess", "1325")
    game:Step(0.5)
    for _, machine in ipairs { game, ann } do
      local screen = machine:Eval(function() return World:GetLocalPlayerController():GetScreen() end)
      local swing = screen.Effects[#screen.Effects]
      assert.same({ "1S 2B", Vector(24, 25, 0), -90 }, { swing.Text.Text, swing.Location, swing.Yaw })
      assert.equal(Vector(24, 15, 15), screen.Camera.Location)
    end
  end)

  it("gives the batter the keyboard, and says what is wrong with a guess until the turn is over", function()
    local game = start { Bots = 0 }
    local function shown(name)
      for _, widget in ipairs(World:GetLocalPlayerController():GetScreen().Widgets) do
        if widget.Name == name then return widget end
      end
    end
    assert.is_true(game:Eval(shown, "Guess").AutoFocus and game:Eval(shown, "Guess").Enabled)
    for guess, problem in pairs {
      ["12a4"] = "Use only the digits 0 to 9",
      ["123"] = "A guess has 4 digits, and that had 3",
      ["1231"] = "1231 has 1 more than once",
    } do
      game:Eval(submit, "Guess", guess)
      assert.equal(problem, game:Eval(shown, "Problem").Text)
    end
    game:Step(31)
    assert.is_nil(game:Eval(shown, "Problem"))
  end)

  it("is won by the bot, and the secret is in nothing that a client received", function()
    local game, ann = start { Innings = 20 }
    local number = game:Eval(secret)
    local miss = number:reverse()
    for _ = 1, 200 do
      for _, player in ipairs { game, ann } do
        if player:Eval(isUp) then player:Eval(submit, "Guess", miss) end
      end
      game:Step(0.6)
      if ann:Eval(isOver) then break end
    end
    game:Step(1)
    assert.matches("Ann tries " .. miss .. ": 0S 4B.*Bot %d hits a home run", table.concat(ann:Output(), "\n"))
    assert.truthy(ann:Received():find(miss, 1, true))
    assert.is_nil(ann:Received():find(number, 1, true))
    assert.is_nil(ann:Received():find("self.secret", 1, true))
  end)

  it("takes a guess only in its player's turn, which passes in time", function()
    local game, ann = start { Bots = 0, TurnTime = 5 }
    local number = game:Eval(secret)
    ann:Eval(function(guess) World:GetLocalPlayerController():Guess(guess) end, number)
    game:Step(5)
    assert.is_true(ann:Eval(isUp))
    ann:Eval(submit, "Guess", "1111")
    game:Step(0.5)
    assert.equal(0, game:Eval(swings))
    ann:Eval(submit, "Guess", number)
    game:Step(0.5)
    assert.equal("Ann hits a home run", game:Eval(function() return World.GameState.Phase.Result end))
  end)

  it("goes on when the batter leaves", function()
    local game, ann = start { Bots = 0 }
    game:Eval(submit, "Guess", game:Eval(secret):reverse())
    assert.is_false(game:Eval(isUp))
    ann:Disconnect()
    game:Step(1)
    assert.is_true(game:Eval(isUp))
  end)

  it("carries chat from a client to the host", function()
    local game, ann = start {}
    ann:Eval(submit, "ChatInput", "good luck")
    game:Step(1)
    assert.same(
      { { Sender = "Ann", Text = "good luck" } },
      game:Eval(function() return World:GetLocalPlayerController().Chat.Lines end)
    )
  end)
end)
