local HERO = [[
  return Class("Hero", Pawn, { Components = { Body = Collider, Movement = CharacterMovement, Vitals = "std.health" } })]]

local COIN = [[
  local Coin = Class("Coin", "std.pickup")
  function Coin:IsWantedBy(pawn) return not pawn.full end
  function Coin:Give() print("coin") end
  return Coin]]

--- Starts a game of heroes, with more fields for its experience.
local function start(fields, options, camera)
  local experience = [[return Experience{ PawnData = PawnData{ PawnClass = "hero", CameraMode = %q }, %s }]]
  return Test.Start {
    Options = options,
    Files = {
      ["experiences/test.lua"] = experience:format(camera or "std.camera.top_down", fields or ""),
      ["scripts/hero.lua"] = HERO,
      ["scripts/coin.lua"] = COIN,
    },
  }
end

local function matchState() return World.GameState.MatchState end
local function pawnCount() return #World:GetActorsOfClass(Pawn) end
local function kill(number) World.GameState.PlayerArray[number].Pawn.Vitals:TakeDamage(1000) end

describe("std.health", function()
  it("stays between 0 and the maximum, and dies once", function()
    local game = start(nil, { Bots = 1 })
    local changes = game:Eval(function()
      local health = World:GetActorOfClass(Pawn).Vitals
      health.DestroyOnDeath = false
      health.OnDied:Add(health, function() print("died") end)
      local hurt = health.TakeDamage
      return { hurt(health, 30), hurt(health, -5), health:Heal(50), hurt(health, 500), hurt(health, 1), health:Heal(1) }
    end)
    assert.same({ 30, 0, 30, 100, 0, 0 }, changes)
    assert.same({ "died" }, game:Output())
  end)

  it("spares its own player and team, and credits the killer's player", function()
    local game = start([[Features = { "std.teams" }]], { Bots = 3 })
    local losses = game:Eval(function()
      local victim, enemy, friend = unpack(World:GetActorsOfClass(Pawn))
      Messages.Listen(
        enemy,
        "Health.Died",
        function(_, _, dead, killer) print(dead.PlayerState.PlayerName, killer.PlayerName) end
      )
      local health = victim.Vitals
      local losses = { health:TakeDamage(10, victim), health:TakeDamage(10, friend) }
      health.FriendlyFire = true
      losses[3], losses[4] = health:TakeDamage(10, friend), health:TakeDamage(100, enemy)
      return losses
    end)
    assert.same({ 0, 0, 10, 90 }, losses)
    assert.same({ "Bot 1\tBot 2" }, game:Output())
    assert.equal(2, game:Eval(pawnCount))
  end)
end)

describe("std.teams", function()
  local function teams()
    local list = {}
    for i, player in ipairs(World.GameState.PlayerArray) do
      list[i] = player.Pawn.Team
    end
    return list
  end

  it("fills the smallest team, and leaves nothing behind", function()
    local game = start(nil, { Bots = 4, Teams = "3" })
    game:Eval(function() World.GameState.ExperienceManager:ActivateFeature("std.teams") end)
    game:Step(0.2)
    game:Join {}
    assert.same({ 1, 2, 3, 1, 2 }, game:Eval(teams))
    game:Eval(function() World.GameState.ExperienceManager:DeactivateFeature("std.teams") end)
    game:Step(0.2)
    assert.same({ 0, 0, 0, 0, 0 }, game:Eval(teams))
  end)

  it("names an option that is not a number", function()
    local game = start([[Features = { "std.teams" }]], { Teams = "many" })
    assert.matches('option Teams: expected a number, got "many"', game:Errors()[1])
  end)
end)

describe("std.respawn", function()
  it("gives a new pawn after the delay, unless the player has left", function()
    local game = start([[Features = { "std.respawn" }]], { Bots = 1, RespawnTime = 2 })
    local ann = game:Join {}
    game:Eval(kill, 1)
    game:Eval(kill, 2)
    ann:Disconnect()
    game:Step(1.9)
    assert.equal(0, game:Eval(pawnCount))
    game:Step(0.2)
    assert.equal(1, game:Eval(pawnCount))
  end)
end)

describe("std.match and std.scoring", function()
  local FIELDS = [[GameMode = "std.match", Features = { "std.scoring", "std.feed" }]]
  local function score(points) World.GameState.Scoring:Add(World.GameState.PlayerArray[1], points) end
  local function standings() return World.GameState.Scoring:Describe() end

  it("wait for players, count only in the match, end at the limit and go round", function()
    local game = start(FIELDS, { Bots = 1, MinPlayers = 2, WarmupTime = 2, PostMatchTime = 1, ScoreLimit = 3 })
    game:Join { Name = "Watcher", Options = { Spectator = true } }
    game:Step(3)
    assert.equal("WaitingToStart", game:Eval(matchState))
    local ann = game:Join { Name = "Ann" }
    game:Eval(score, 5)
    game:Step(2)
    game:Eval(score, 3)
    game:Step(0.5)
    assert.same({ "The match begins", "Bot 1 wins, 3 to 0" }, ann:Output())
    assert.equal("Bot 1 3, Ann 0", ann:Eval(standings))
    game:Step(3)
    assert.equal("InProgress", ann:Eval(matchState))
    assert.equal("Bot 1 0, Ann 0", ann:Eval(standings))
  end)

  it("call a draw when the time is up", function()
    local game = start(FIELDS, { Bots = 2, WarmupTime = 0, TimeLimit = 5 })
    game:Step(4)
    assert.near(1, game:Eval(function() return World.GameState.Phase:GetTimeLeft() end), 0.1)
    game:Step(1.2)
    assert.same({ "The match begins", "A draw, 0 to 0" }, game:Output())
  end)
end)

describe("std.pickup_spawner", function()
  local FIELDS = [[Actors = { { Class = "std.pickup_spawner", Pickup = "coin", Cooldown = 2 } }]]
  local function coins() return #World:GetActorsOfClass("coin") end

  it("brings its pickup back after the cooldown, for a pawn that has a use for it", function()
    local game = start(FIELDS)
    local ann = game:Join {}
    game:Eval(function() World:GetActorOfClass(Pawn).full = true end)
    game:Step(1)
    assert.same({ "coin" }, game:Output())
    assert.equal(0, ann:Eval(coins))
    game:Step(2)
    assert.equal(1, ann:Eval(coins))
    game:Eval(function() World:GetActorOfClass(Pawn).full = false end)
    game:Step(0.6)
    assert.same({ "coin" }, game:Output())
  end)

  it("takes its pickup along when it is moved by an edit, or destroyed", function()
    local game = start(FIELDS)
    local moved = FIELDS:gsub("Cooldown = 2", "Location = Vector(4, 0, 0)")
    assert.is_true(game:Edit { ["experiences/test.lua"] = "return Experience{ " .. moved .. " }" })
    game:Step(0.2)
    assert.equal(4, game:Eval(function() return World:GetActorOfClass("coin").Location.X end))
    game:Eval(function() World:GetActorOfClass("std.pickup_spawner"):Destroy() end)
    assert.equal(0, game:Eval(coins))
  end)
end)

describe("std.waves", function()
  local FILES = {
    ["experiences/test.lua"] = "return Experience{}",
    ["scripts/crates.lua"] = [[
      local Crates = Class("Crates", "std.waves")
      function Crates:Initialize() Messages.Listen(self, "Waves", function(_, ...) print(...) end) end
      function Crates:SpawnEnemy() return World:SpawnActor(Pawn, { LifeSpan = 1 }) end
      return Feature{ Actions = { Action.AddSubsystems{ Subsystems = { Crates } } } }]],
  }

  local function startInPlay()
    local options = { Waves = 2, WaveSize = 2, WaveGrowth = 5, WaveBreak = 1, WaveSpawnTime = 0 }
    local game = Test.Start { Files = FILES, Options = options }
    game:Eval(function() World.GameState.ExperienceManager:ActivateFeature("crates") end)
    return game
  end

  it("sends each wave when the last is gone", function()
    local game = startInPlay()
    game:Step(7)
    assert.same(
      { "Waves.Started\t1\t2", "Waves.Cleared\t1", "Waves.Started\t2\t7", "Waves.Cleared\t2", "Waves.Finished\t2" },
      game:Output()
    )
  end)

  it("leaves nothing behind", function()
    local game = startInPlay()
    game:Step(1.5)
    assert.equal(2, game:Eval(pawnCount))
    game:Eval(function() World.GameState.ExperienceManager:DeactivateFeature("crates") end)
    game:Step(0.2)
    assert.equal(0, game:Eval(pawnCount))
    assert.is_false(game:Eval(function() return World.GameState:Has("Wave") end))
  end)
end)

describe("std.chat", function()
  local function say(...)
    for _, text in ipairs { ... } do
      World:GetLocalPlayerController().Chat:Say(text)
    end
  end
  local function heard()
    local lines = {}
    for i, line in ipairs(World:GetLocalPlayerController().Chat.Lines) do
      lines[i] = line.Sender .. "|" .. line.Text
    end
    return lines
  end
  local game, ann, bob
  before_each(function()
    game = start([[Features = { "std.chat" }]])
    ann, bob = game:Join { Name = "Ann" }, game:Join { Name = "Bob" }
  end)

  it("keeps text as text, on one line", function()
    ann:Eval(say, "<b>100%s</b> 안녕", " \n ", "hi\nBob\tI quit\27[2J\226\128\174")
    game:Step(0.3)
    assert.same({ "Ann|<b>100%s</b> 안녕", "Ann|hi Bob I quit [2J" }, bob:Eval(heard))
  end)

  it("lets three lines through at once, and then one a second", function()
    ann:Eval(say, "1", "2", "3", "4")
    game:Step(1.1)
    ann:Eval(say, "5", "6")
    game:Step(0.3)
    assert.same({ "Ann|1", "Ann|2", "Ann|3", "Ann|5" }, bob:Eval(heard))
    assert.equal("|You are typing too fast", ann:Eval(heard)[4])
  end)

  it("takes 200 characters and no more", function()
    ann:Eval(say, ("é"):rep(200))
    assert.has_error(function() ann:Eval(say, ("x"):rep(201)) end)
    game:Step(0.3)
    assert.same({ "Ann|" .. ("é"):rep(200) }, bob:Eval(heard))
  end)
end)

describe("std.camera", function()
  local function view(mode, fields)
    local game = start(fields, nil, "std.camera." .. mode)
    local ann = game:Join {}
    game:Step(1)
    return ann:Eval(function() return World:GetLocalPlayerController():GetScreen().Camera end)
  end

  it("looks from above, out of the eyes, or from behind", function()
    assert.equal(Vector(0, 0, 14), view("top_down").Location)
    assert.equal(Vector(0, 0, 0.7), view("first_person").Location)
    assert.equal(Vector(-4, 0, 2), view("third_person").Location)
  end)

  it("stays in front of a wall", function()
    local wall = [[Actors = { { Class = Wall, Location = Vector(-2.5, 0, 0), Size = Vector(1, 9, 9) } }]]
    assert.near(-1.8, view("third_person", wall).Location.X, 0.02)
  end)

  it("takes in a whole map", function()
    local camera = view("overview", [[Map = "maps/arena.tmx"]])
    assert.near(0, camera.Location:Distance(Vector(18, 12, 18)), 0.001)
  end)
end)

describe("std.hud", function()
  local function shown(name)
    for _, widget in ipairs(World:GetLocalPlayerController():GetScreen().Widgets) do
      if widget.Name == name then return widget end
    end
  end

  it("marks the player's row, colours the teams, keeps their order and states the goal", function()
    local game = start([[Features = { "std.teams", "std.scoring", "std.hud" }]], { Bots = 2, ScoreLimit = 10 })
    local ann = game:Join { Name = "Ann" }
    game:Eval(function() World.GameState.Scoring:Add(World.GameState.PlayerArray[2], 3) end)
    game:Step(0.2)
    local board = ann:Eval(shown, "Scoreboard")
    assert.equal("Red 0, Blue 3", board.Text)
    assert.same({ "Bot 1\tRed\t0", "Ann\tRed\t0", "Bot 2\tBlue\t3" }, board.Items)
    assert.same({ "#ff5d68", "#ff5d68", "#4da3ff" }, board.RowColors)
    assert.equal(2, board.MarkedRow)
    assert.equal("First to 10 wins", ann:Eval(shown, "StdGoal").Text)
  end)

  it("shows the player's own row among more players than it has rows", function()
    local game = start([[Features = { "std.hud" }]], { Bots = 20 })
    local ann = game:Join { Name = "Ann" }
    local board = ann:Eval(shown, "Scoreboard")
    assert.same({ 16, 16, "Ann\t0" }, { #board.Items, board.MarkedRow, board.Items[16] })
    assert.is_nil(ann:Eval(shown, "StdGoal"))
  end)

  it("says that the player died, and counts down to the return", function()
    local game = start([[Features = { "std.respawn", "std.hud" }]], { RespawnTime = 5 })
    local ann = game:Join { Name = "Ann" }
    assert.is_nil(ann:Eval(shown, "StdDeath"))
    game:Eval(kill, 1)
    game:Step(1.5)
    assert.equal("You died\nBack in 4", ann:Eval(shown, "StdDeath").Text)
    game:Step(4)
    assert.is_nil(ann:Eval(shown, "StdDeath"))
  end)
end)
