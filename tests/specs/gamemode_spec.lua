-- Starts a game whose GameMode has the given methods and settings.
local function start(options)
  local files = options.Files or {}
  files["experiences/test.lua"] = ([[return Experience{ GameMode = "server.mode", %s }]]):format(
    options.Experience or ""
  )
  files["scripts/server/mode.lua"] = ([[
    local Mode = Class("Mode", GameMode, { %s })
    %s
    return Mode]]):format(options.Settings or "", options.Methods or "")
  return Test.Start { Files = files, Mode = options.Mode, Options = options.Options, MaxPlayers = options.MaxPlayers }
end

-- Methods that print their names and call the parent's.
local function tracing(names)
  return ([[
    for name in (%q):gmatch("%%S+") do
      Mode[name] = function(self, ...) print(name) return Mode.Super[name](self, ...) end
    end]]):format(names)
end

local function pawns() return #World:GetActorsOfClass(Pawn) end
local function matchState() return World.GameState.MatchState end

describe("a GameMode", function()
  it("starts in order, and the experience loads afterwards", function()
    local game = start {
      Experience = [[Actors = { { Class = "post" } }]],
      Methods = tracing("InitGame InitGameState StartPlay OnExperienceLoaded"),
      Settings = [[GameStateClass = "state"]],
      Files = {
        ["scripts/state.lua"] = [[local S = Class("S", GameState) function S:PostInitializeComponents() print("state") end return S]],
        ["scripts/post.lua"] = [[local P = Class("P", Actor) function P:PostInitializeComponents() print("placed") end return P]],
      },
    }
    assert.same({ "InitGame", "state", "InitGameState", "placed", "StartPlay", "OnExperienceLoaded" }, game:Output())
  end)

  it("gets the options, with the host's over the experience's, and clients get none", function()
    local game = start {
      Experience = [[Options = { Limit = 10, Map = "a" }]],
      Options = { Limit = "3" },
      Methods = [[function Mode:InitGame(options) print(options.Limit + World.Options.Limit, options.Map) end]],
    }
    assert.same({ "6\ta" }, game:Output())
    assert.same({}, game:Join {}:Eval(function() return World.Options end))
  end)

  it("keeps clients from beginning play until StartPlay reaches the parent's", function()
    local game = start { Methods = [[function Mode:StartPlay() end function Mode:Go() Mode.Super.StartPlay(self) end]] }
    local client = game:Join {}
    local function begun() return World.GameState:HasBegunPlay() end
    assert.is_false(client:Eval(begun))
    game:Eval(function() World.GameMode:Go() end)
    game:Step(0.5)
    assert.is_true(client:Eval(begun))
  end)
end)

describe("the framework's own objects", function()
  it("cannot be destroyed by a script", function()
    assert.same(
      { false, false, false },
      start({}):Eval(function()
        local done = {}
        for i, object in ipairs { World.GameState.ExperienceManager, World.GameState, World.GameMode } do
          done[i] = pcall(object.Destroy, object)
        end
        return done
      end)
    )
  end)
end)

describe("a join", function()
  it("runs the hooks in order, and Logout once", function()
    local game = start {
      Methods = tracing("PreLogin Login PostLogin HandleStartingNewPlayer RestartPlayer ChoosePlayerStart Logout"),
    }
    local client = game:Join {}
    assert.same(
      { "PreLogin", "Login", "PostLogin", "HandleStartingNewPlayer", "RestartPlayer", "ChoosePlayerStart" },
      game:Output()
    )
    client:Disconnect()
    game:Step(60)
    assert.same({ "Logout" }, game:Output())
    assert.same(
      { 0, 0 },
      game:Eval(function() return { #World:GetActorsOfClass(Pawn), #World.GameState.PlayerArray } end)
    )
  end)

  it("tells PreLogin the options, the address and a lasting id", function()
    local game = start {
      Methods = [[function Mode:PreLogin(options, address, id) print(options.Name, options.Skin, #address > 0) print(id) end]],
    }
    game:Join { Name = "Ann", Options = { Skin = "red" } }:Disconnect()
    game:Join { Name = "Ann" }
    game:Join { Name = "Bo" }
    local lines = game:Output()
    assert.equal("Ann\tred\ttrue", lines[1])
    assert.equal(lines[2], lines[4])
    assert.are_not.equal(lines[2], lines[6])
  end)

  it("may be refused by Login, and leaves nothing behind", function()
    local game = start {
      Methods = tracing("Logout") .. [[
      function Mode:Login(...) Mode.Super.Login(self, ...) return "Not today" end]],
    }
    assert.same({ nil, "Not today" }, { game:Join {} })
    assert.equal(
      0,
      game:Eval(function() return #World:GetActorsOfClass(Controller) + #World:GetActorsOfClass(PlayerState) end)
    )
    assert.same({}, game:Output())
  end)

  it("is refused when PreLogin fails", function()
    local game = start { Methods = [[function Mode:PreLogin() error("oops") end]] }
    assert.is_nil((game:Join {}))
    assert.matches("oops", game:Errors()[1])
  end)

  it("is refused past the player limit", function()
    local game = start { MaxPlayers = 1 }
    game:Join {}
    assert.same({ nil, "The match is full" }, { game:Join {} })
  end)

  it("gives a pawn only when the client has loaded too", function()
    local game =
      start { Experience = [[Actions = { Action.Custom{ Server = false, Activate = function() Wait(2) end } }]] }
    game:Join { Wait = false }
    game:Step(1.5)
    assert.same(
      { 1, 0 },
      game:Eval(function() return { #World:GetPlayerControllers(), #World:GetActorsOfClass(Pawn) } end)
    )
    game:Step(2)
    assert.equal(1, game:Eval(pawns))
  end)

  it("puts a pawn at the origin, or at the player starts in turn, and its team's first", function()
    local function places()
      local found = {}
      for i, pc in ipairs(World:GetPlayerControllers()) do
        found[i] = pc.Pawn.Location.X
      end
      return found
    end
    local bare = start {}
    bare:Join {}
    assert.same({ 0 }, bare:Eval(places))
    local game = start {
      Experience = [[Actors = { { Class = PlayerStart, Location = Vector(1, 0, 0) }, { Class = PlayerStart, Location = Vector(2, 0, 0) },
        { Class = PlayerStart, Location = Vector(9, 0, 0), Team = 2 } }]],
      Methods = [[function Mode:PostLogin(pc) if pc.PlayerState.PlayerName == "Blue" then pc.PlayerState.Team = 2 end end]],
    }
    for _, name in ipairs { "A", "Blue", "B", "C" } do
      game:Join { Name = name }
    end
    assert.same({ 1, 9, 2, 1 }, game:Eval(places))
  end)

  it("gives no pawn when DefaultPawnClass is false, or to a spectator until it joins in", function()
    local none = start { Settings = "DefaultPawnClass = false" }
    none:Join {}
    assert.equal(0, none:Eval(pawns))
    local game = start {}
    game:Join { Options = { Spectator = "true" } }
    assert.equal(0, game:Eval(pawns))
    game:Eval(function() World.GameMode:SetSpectator(World:GetPlayerControllers()[1], false) end)
    assert.equal(1, game:Eval(pawns))
  end)

  it("gives the player's own machine a HUD of the GameMode's class", function()
    local game =
      start { Settings = [[HUDClass = "hud"]], Files = { ["scripts/hud.lua"] = [[return Class("Hud", HUD)]] } }
    assert.is_true(game:Join {}:Eval(function() return World:GetLocalPlayerController().HUD:IsA("hud") end))
    assert.equal(0, game:Eval(function() return #World:GetActorsOfClass(HUD) end))
  end)

  it("ends with a kick, whose reason the client is told", function()
    local game = start { Methods = tracing("Logout") }
    local client = game:Join {}
    game:Eval(function() World:GetPlayerControllers()[1]:Kick("Too good") end)
    game:Step(1)
    assert.equal("Too good", client:GetDisconnectReason())
    assert.same({ "Logout" }, game:Output())
  end)
end)

describe("a dropped player", function()
  local function name() return World.GameState.PlayerArray[1].Name end

  it("resumes with the same PlayerState, and the old connection's timeout does no harm", function()
    local game = start { Methods = tracing("Logout") }
    local client = game:Join {}
    local before = game:Eval(name)
    client:Drop()
    game:Step(2)
    assert.is_true(client:Reconnect())
    game:Step(60)
    assert.equal(before, game:Eval(name))
    assert.is_true(client:Eval(function() return World:GetLocalPlayerController().Pawn:IsLocallyControlled() end))
    assert.same({}, game:Output())
  end)

  it("is logged out when the grace period is over", function()
    local game = start { Methods = tracing("OnPlayerDropped Logout") }
    local client = game:Join {}
    client:Drop()
    game:Step(15)
    assert.is_false(game:Eval(function() return World.GameState.PlayerArray[1].IsConnected end))
    game:Step(30)
    assert.same({ "OnPlayerDropped", "Logout" }, game:Output())
    assert.falsy((client:Reconnect()))
  end)

  it("is logged out at shutdown, as everyone is, even after a Logout that fails", function()
    local game = start {
      Methods = [[
      function Mode:Logout(pc) print(pc.PlayerState.PlayerName) assert(pc.PlayerState.PlayerName ~= "A", "oops") end]],
    }
    local stays = game:Join { Name = "A" }
    game:Join { Name = "B" }:Drop()
    game:Join { Name = "C" }
    game:Step(15)
    game:Stop()
    assert.same({ "A", "B", "C" }, game:Output())
    assert.equal(1, #game:Errors())
    assert.matches("shutting down", stays:GetDisconnectReason())
  end)
end)

describe("a match", function()
  it("starts when the experience has loaded, and ends when the GameMode says", function()
    local game = start {
      Methods = tracing(
        "HandleMatchIsWaitingToStart OnExperienceLoaded HandleMatchHasStarted HandleMatchHasEnded HandleLeavingMap"
      ) .. [[ function Mode:ReadyToEndMatch() return self.over end]],
    }
    local client = game:Join {}
    assert.equal("InProgress", client:Eval(matchState))
    game:Eval(function() World.GameMode.over = true end)
    game:Step(0.5)
    assert.equal("WaitingPostMatch", client:Eval(matchState))
    assert.same(
      { "HandleMatchIsWaitingToStart", "OnExperienceLoaded", "HandleMatchHasStarted", "HandleMatchHasEnded" },
      game:Output()
    )
    game:Eval(function() World:ServerTravel("test") end)
    game:Step(1 / 30)
    assert.equal("HandleLeavingMap", game:Output()[1])
  end)

  it("waits for ReadyToStartMatch, and can be aborted", function()
    local game = start { Methods = [[function Mode:ReadyToStartMatch() return #World.GameState.PlayerArray == 2 end]] }
    game:Join {}
    assert.equal("WaitingToStart", game:Eval(matchState))
    game:Join {}
    assert.equal("InProgress", game:Eval(matchState))
    game:Eval(function() World.GameMode:AbortMatch() end)
    assert.equal("Aborted", game:Eval(matchState))
  end)

  it("has as many bots as the Bots option says, each with a pawn and a PlayerState", function()
    local game = start { Options = { Bots = 3 } }
    assert.equal(3, game:Eval(pawns))
    assert.same(
      { true, true, true, false },
      game:Join {}:Eval(function()
        local bots = {}
        for i, state in ipairs(World.GameState.PlayerArray) do
          bots[i] = state.IsBot
        end
        return bots
      end)
    )
  end)
end)

describe("possession", function()
  local files = function()
    return {
      ["scripts/hero.lua"] = [[
        local Hero = Class("Hero", Pawn)
        function Hero:PossessedBy(controller) print("PossessedBy", self.Owner == controller) end
        function Hero:OnRep_Owner() print("OnRep_Owner") end
        function Hero:OnPawnReady() print("OnPawnReady", self.PlayerState.PlayerName) end
        return Hero]],
      ["scripts/pc.lua"] = [[local C = Class("C", PlayerController) function C:OnPossess() print("OnPossess") end return C]],
    }
  end

  it("sets the owner, then tells the pawn, then the controller; each machine has one OnPawnReady", function()
    local game = start { Files = files(), Settings = [[DefaultPawnClass = "hero", PlayerControllerClass = "pc"]] }
    game:SetNet { Latency = 0.05, Jitter = 0.1, Loss = 0.2 }
    local ann = game:Join { Name = "Ann" }
    game:Step(3)
    assert.same({ "PossessedBy\ttrue", "OnPossess", "OnPawnReady\tAnn" }, game:Output())
    assert.same({ "OnRep_Owner", "OnPawnReady\tAnn" }, ann:Output())
    game:Join { Name = "Bo" }
    game:Step(3)
    assert.same({ "OnPawnReady\tBo" }, ann:Output())
  end)

  it("changes roles when it passes to the AI, and is refused on a client", function()
    local game = start {}
    local client = game:Join {}
    assert.has_error(function()
      client:Eval(function() World:GetLocalPlayerController():UnPossess() end)
    end)
    assert.same(
      { "SimulatedProxy", true, true },
      game:Eval(function()
        local pc, ai = World:GetPlayerControllers()[1], World:SpawnActor(AIController)
        ai:Possess(pc.Pawn)
        return { ai.Pawn:GetRemoteRole(), pc.Pawn == nil, ai:IsLocalController() and not pc:IsLocalController() }
      end)
    )
    game:Step(0.5)
    assert.equal("SimulatedProxy", client:Eval(function() return World:GetActorOfClass(Pawn):GetLocalRole() end))
  end)

  it("leaves what a client spawns to that client", function()
    local game = start {}
    assert.same(
      { "Authority", "None" },
      game:Join {}:Eval(function()
        local own = World:SpawnActor(Pawn)
        return { own:GetLocalRole(), own:GetRemoteRole() }
      end)
    )
    game:Step(0.5)
    assert.equal(1, game:Eval(pawns))
  end)

  it("gives a standalone game one local player and no net driver", function()
    assert.same(
      { 1, true, true },
      start { Mode = "Standalone" }:Eval(
        function()
          return {
            #World:GetPlayerControllers(),
            World:GetNetDriver() == nil,
            World:GetLocalPlayerController().Pawn:IsLocallyControlled(),
          }
        end
      )
    )
  end)
end)

describe("travel", function()
  it("keeps connections, names and the values listed under KeepOnTravel", function()
    local game = start {
      Settings = [[PlayerStateClass = "state"]],
      Files = {
        ["scripts/state.lua"] = [[
      return Class("State", PlayerState, { KeepOnTravel = { "Coins" }, Properties = { Coins = Type.Int{ Replicate = "All" } } })]],
      },
    }
    local client = game:Join { Name = "Ann" }
    game:Eval(function()
      local state = World.GameState.PlayerArray[1]
      state.Coins, state.Score = 7, 3
      World:ServerTravel("test", { Options = { Round = 2 } })
    end)
    game:Step(2)
    assert.equal(2, game:Eval(function() return World.Options.Round end))
    assert.same(
      { "Ann", 7, 0, true },
      client:Eval(function()
        local pc = World:GetLocalPlayerController()
        return { pc.PlayerState.PlayerName, pc.PlayerState.Coins, pc.PlayerState.Score, pc.Pawn ~= nil }
      end)
    )
  end)
end)
