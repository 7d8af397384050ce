local function subsystem(name, base, initialize)
  return ([[
    local S = Class(%q, %s, { Properties = { Count = 0 } })
    function S:Initialize() %s print("+%s") end
    function S:Deinitialize() print("-%s") end
    return S
  ]]):format(name, base, initialize or "", name, name)
end

local function everyScope(start)
  start.Files = {
    ["experiences/test.lua"] = [[return Experience{ Subsystems = { "world", "player", "game", "editor", "engine" } }]],
    ["scripts/engine.lua"] = subsystem("engine", "EngineSubsystem"),
    ["scripts/editor.lua"] = subsystem("editor", "EditorSubsystem"),
    ["scripts/game.lua"] = subsystem("game", "GameInstanceSubsystem"),
    ["scripts/player.lua"] = subsystem("player", "LocalPlayerSubsystem"),
    ["scripts/world.lua"] = subsystem("world", "WorldSubsystem"),
  }
  return Test.Start(start)
end

describe("subsystems", function()
  it("start from the longest lived, and end in reverse", function()
    local game = everyScope { Mode = "Standalone" }
    assert.same({ "+engine", "+editor", "+game", "+player", "+world" }, game:Output())
    game:Stop()
    assert.same({ "-world", "-player", "-game", "-editor", "-engine" }, game:Output())
  end)

  it("leave out the editor's in production, and a local player's on a dedicated server", function()
    local game = everyScope { Production = true }
    assert.same({ "+engine", "+game", "+world" }, game:Output())
    assert.is_nil(game:Eval(function() return GetSubsystem("player") end))
  end)

  it("outlive travel, but for the world's; a restart ends the game's too", function()
    local game = everyScope { Mode = "Standalone" }
    game:Output()
    game:Eval(function() World:ServerTravel("test") end)
    game:Step(1)
    assert.same({ "-world", "+world" }, game:Output())
    game:Eval(function() World:ServerTravel("test", { Restart = true }) end)
    game:Step(1)
    assert.same({ "-world", "-player", "-game", "+game", "+player", "+world" }, game:Output())
  end)

  it("give each local player its own", function()
    local game = everyScope { Mode = "Standalone" }
    game:Output()
    assert.same(
      { 0, 5 },
      game:Eval(function()
        local first, second = World:GetLocalPlayerController(), World:AddLocalPlayer()
        second:GetLocalPlayer():GetSubsystem("player").Count = 5
        local counts =
          { first:GetLocalPlayer():GetSubsystem("player").Count, second:GetLocalPlayer():GetSubsystem("player").Count }
        second:Kick("done")
        return counts
      end)
    )
    assert.same({ "+player", "-player" }, game:Output())
  end)

  it("exist once on each machine, and one under server/ on the authority alone", function()
    local game = Test.Start {
      Files = {
        ["experiences/test.lua"] = [[return Experience{ Subsystems = { "shared", "server.secret" } }]],
        ["scripts/shared.lua"] = subsystem("shared", "WorldSubsystem"),
        ["scripts/server/secret.lua"] = subsystem("secret", "WorldSubsystem"),
      },
    }
    game:Eval(function() GetSubsystem("shared").Count = 3 end)
    local client = game:Join {}
    assert.same({ "+shared", "+secret" }, game:Output())
    assert.same({ "+shared" }, client:Output())
    assert.equal(0, client:Eval(function() return GetSubsystem("shared").Count end))
  end)

  it("start one that another asks for first, and end it last", function()
    local game = Test.Start {
      Files = {
        ["experiences/test.lua"] = [[return Experience{ Subsystems = { "a", "b" } }]],
        ["scripts/a.lua"] = subsystem("a", "WorldSubsystem", [[GetSubsystem("b")]]),
        ["scripts/b.lua"] = subsystem("b", "WorldSubsystem"),
      },
    }
    game:Stop()
    assert.same({ "+b", "+a", "-a", "-b" }, game:Output())
  end)

  it("name a dependency cycle", function()
    local game = Test.Start {
      Files = {
        ["experiences/test.lua"] = [[return Experience{ Subsystems = { "a", "b" } }]],
        ["scripts/a.lua"] = subsystem("a", "WorldSubsystem", [[GetSubsystem("b")]]),
        ["scripts/b.lua"] = subsystem("b", "WorldSubsystem", [[GetSubsystem("a")]]),
      },
    }
    assert.matches("b%.lua:2: .*a %-> b %-> a", game:Errors()[1])
  end)

  it("may decline to exist, may tick, and hear of play before any actor", function()
    local game = Test.Start {
      Files = {
        ["experiences/test.lua"] = [[return Experience{ Subsystems = { "shy", "clock" }, Actors = { { Class = "post" } } }]],
        ["scripts/shy.lua"] = [[
        local Shy = Class("Shy", WorldSubsystem)
        function Shy:ShouldCreate() return false end
        function Shy:Initialize() print("shy") end
        return Shy]],
        ["scripts/clock.lua"] = [[
        local Clock = Class("Clock", WorldSubsystem, { Properties = { Ticks = 0 } })
        function Clock:OnWorldBeginPlay() print("OnWorldBeginPlay") end
        function Clock:Tick() self.Ticks = self.Ticks + 1 end
        return Clock]],
        ["scripts/post.lua"] = [[
        local Post = Class("Post", Actor)
        function Post:BeginPlay() print("BeginPlay") end
        return Post]],
      },
    }
    assert.same({ "OnWorldBeginPlay", "BeginPlay" }, game:Output())
    game:Eval(function() GetSubsystem("clock").Ticks = 0 end)
    game:Step(1)
    assert.same(
      { 30, true },
      game:Eval(function() return { GetSubsystem("clock").Ticks, GetSubsystem("shy") == nil } end)
    )
  end)
end)
