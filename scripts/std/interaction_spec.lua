local LEVER = [[
  local Lever = Class("Lever", Actor, {
    Replicates = %s,
    Properties = { Answer = Type.String{ Replicate = "All" } },
    Components = { Handle = require("std.interactable"){ Prompt = "Pull", HoldTime = %s } },
  })
  function Lever:CanInteract() if self.Answer ~= "" then return self.Answer ~= "no" and self.Answer end end
  function Lever:OnInteract(pawn) print(pawn.PlayerState.PlayerName .. " pulls " .. self.Name) end
  return Lever]]

local EXPERIENCE = [[
  local Hero = Class("Hero", Pawn, { Components = { Body = Collider, Movement = CharacterMovement } })
  return Experience{
    PawnData = PawnData{ PawnClass = Hero },
    Features = { %s },
    Actions = { Action.AddWidgets{ Widgets = { Prompt = "std.widgets.prompt" } } },
    Actors = {
      { Class = "lever", Name = "near", Location = Vector(1, 0, 0) },
      { Class = "lever", Name = "next", Location = Vector(-1.5, 0, 0) },
      { Class = "lever", Name = "hidden", Location = Vector(0, 1.9, 0) },
      { Class = Wall, Location = Vector(0, 0.9, 0), Size = Vector(0.6, 0.2, 4) },
      { Class = "lever", Name = "far", Location = Vector(9, 0, 0) },
    },
  }]]

local function start(holdTime, options)
  options = options or {}
  local game = Test.Start {
    Mode = options.Mode,
    Net = { Latency = 0.075, Jitter = 0.02, Loss = 0.05 },
    Files = {
      ["experiences/test.lua"] = EXPERIENCE:format('"std.interaction"'),
      ["scripts/lever.lua"] = LEVER:format(tostring(not options.IsStatic), holdTime),
    },
  }
  local ann = options.Mode and game or game:Join { Name = "Ann" }
  game:Step(1)
  return game, ann
end

local function shown()
  local seen = {}
  for _, widget in ipairs(World:GetLocalPlayerController():GetScreen().Widgets) do
    seen[widget.Name] = widget.Kind == "Bar" and widget.Value or widget.Text
  end
  return seen
end

local function hold(game, player, seconds)
  player:Key("E", true)
  game:Step(seconds)
  player:Key("E", false)
  game:Step(1)
  return game:Output()
end

local function answer(name, text) World:GetPlacedActor(name).Answer = text end

describe("std.interaction", function()
  it("prompts for the nearest thing, and a tap uses it once", function()
    local game, ann = start(0)
    assert.equal("[E] Pull", ann:Eval(shown).PromptText)
    assert.same({ "Ann pulls near" }, hold(game, ann, 0.04))
  end)

  it("works for the player at a server, for a bot, and on an actor that does not replicate", function()
    local game, host = start(0.2, { Mode = "ListenServer" })
    assert.same({ "Player 1 pulls near" }, hold(game, host, 0.5))
    game:Eval(function()
      local bot = World.GameMode:AddBot("Robo")
      bot.Pawn.Location = Vector(8, 0, 0)
      bot:Input("Interact", true)
    end)
    game:Step(0.5)
    assert.same({ "Robo pulls far" }, game:Output())
    local other, ann = start(0, { IsStatic = true })
    assert.same({ "Ann pulls near" }, hold(other, ann, 0.1))
  end)

  it("needs the whole hold, and shows its progress", function()
    local game, ann = start(2)
    assert.same({}, hold(game, ann, 1))
    ann:Key("E", true)
    game:Step(1)
    assert.near(0.5, ann:Eval(shown).PromptProgress, 0.05)
    game:Step(5)
    assert.same({ "Ann pulls near" }, game:Output())
    assert.is_nil(ann:Eval(shown).PromptProgress)
  end)

  for what, interrupt in pairs {
    ["the pawn is moved away"] = function() World:GetActorOfClass(Pawn).Location = Vector(5, 0, 0) end,
    ["the pawn dies"] = function() World:GetActorOfClass(Pawn):Destroy() end,
    ["the target goes"] = function() World:GetPlacedActor("near"):Destroy() end,
    ["the target is disabled"] = function() World:GetPlacedActor("near").Handle.Enabled = false end,
  } do
    it("ends a hold when " .. what, function()
      local game, ann = start(1)
      ann:Key("E", true)
      game:Step(0.5)
      game:Eval(interrupt)
      game:Step(2)
      assert.same({}, game:Output())
      assert.is_nil(ann:Eval(shown).PromptProgress)
    end)
  end

  it("prefers what can be used, and otherwise says why not", function()
    local game, ann = start(0)
    game:Eval(answer, "near", "Stuck")
    game:Step(1)
    assert.same({ "Ann pulls next" }, hold(game, ann, 0.1))
    game:Eval(answer, "next", "no")
    game:Step(1)
    assert.equal("Stuck", ann:Eval(shown).PromptText)
    assert.same({}, hold(game, ann, 0.1))
    game:Eval(answer, "near", "no")
    game:Step(1)
    assert.is_nil(ann:Eval(shown).Prompt)
  end)

  it("leaves the range, the walls and the rules to the server", function()
    local game, ann = start(0)
    game:Eval(answer, "near", "Stuck")
    for _, name in ipairs { "far", "hidden", "near", "next" } do
      ann:Eval(function(n) World:GetLocalPlayerController().Interaction:Start(World:GetPlacedActor(n).Handle) end, name)
      game:Step(0.7)
    end
    assert.same({ "Ann pulls next" }, game:Output())
  end)

  it("follows an edit in the middle of a hold, and goes with its feature", function()
    local game, ann = start(60)
    ann:Key("E", true)
    game:Step(0.5)
    assert(game:Edit { ["scripts/lever.lua"] = LEVER:format("true", 1) })
    game:Step(1.5)
    assert.same({ "Ann pulls near" }, game:Output())
    assert(game:Edit { ["experiences/test.lua"] = EXPERIENCE:format("") })
    game:Step(1)
    assert.is_nil(ann:Eval(shown).Prompt)
  end)
end)
