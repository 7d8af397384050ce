-- A callback that runs past a limit for one player still runs for the others.

-- Visit(name) never ends for a name that starts with "Bad".
local function source(code, settings)
  return ([[
    local function Visit(name) while name:find("^Bad") do end print(name) end
    local function NameOf(actor) return actor.PlayerState.PlayerName end
    local Mode = Class("Mode", GameMode, { %s })
    %s
    return Mode]]):format(settings or "", code)
end

local function start(code, settings)
  return Test.Start {
    Files = {
      ["experiences/test.lua"] = [[return Experience{ GameMode = "mode" }]],
      ["scripts/mode.lua"] = source(code, settings),
    },
  }
end

describe("a callback that ran away for five players runs for the next:", function()
  local function check(name, code, settings)
    it(name, function()
      local game = start(code, settings)
      for i = 1, 5 do
        game:Join { Name = "Bad" .. i }
      end
      game:Step(0.5)
      assert.matches("not called again for this player", game:Errors()[1])
      game:Join { Name = "Good" }
      game:Step(0.5)
      assert.equal("Good", game:Output()[1])
    end)
  end

  check("PreLogin", [[function Mode:PreLogin(options) Visit(options.Name) end]])
  check(
    "Login",
    [[function Mode:Login(options, ...) Visit(options.Name) return GameMode.Login(self, options, ...) end]]
  )
  for hook in ("PostLogin HandleStartingNewPlayer PlayerCanRestart RestartPlayer ChoosePlayerStart"):gmatch("%S+") do
    check(hook, ([[function Mode:%s(pc) Visit(NameOf(pc)) end]]):format(hook))
  end
  check(
    "a listener of OnPlayerAdded",
    [[function Mode:BeginPlay() World.GameState.OnPlayerAdded:Add(self, function(_, state) Visit(state.PlayerName) end) end]]
  )
  check(
    "a timer that PostLogin started",
    [[function Mode:PostLogin(pc) local name = NameOf(pc) self:After(0.1, function() Visit(name) end) end]]
  )
  check(
    "a task that PostLogin started",
    [[function Mode:PostLogin(pc) self:StartTask(function(_, name) Wait(0.1) Visit(name) end, NameOf(pc)) end]]
  )
  check(
    "a listener that is told only a name",
    [[function Mode:BeginPlay() self.OnNamed:Add(World.GameState, function(_, name) Visit(name) end) end
      function Mode:PostLogin(pc) self.OnNamed:Broadcast(NameOf(pc)) end]],
    [[Events = { "OnNamed" }]]
  )
  check(
    "the Tick of each player's pawn",
    [[local Hero = Mode.DefaultPawnClass
      function Hero:Tick() if self:HasAuthority() and self.PlayerState then Visit(NameOf(self)) end end]],
    [[DefaultPawnClass = Class("Hero", Pawn)]]
  )
  check(
    "the BeginPlay of each player's pawn, which is not possessed yet",
    [[local Hero, last = Mode.DefaultPawnClass
      function Mode:PostLogin(pc) last = NameOf(pc) end
      function Hero:BeginPlay() if self:HasAuthority() then Visit(last) end end]],
    [[DefaultPawnClass = Class("Hero", Pawn)]]
  )
  check(
    "an actor's IsNetRelevantFor",
    [[local Chest = Class("Chest", Actor, { Replicates = true })
      function Chest:IsNetRelevantFor(viewer) Visit(NameOf(viewer)) end
      function Mode:BeginPlay() World:SpawnActor(Chest) end]]
  )
  check(
    "a zone's OnBeginOverlap",
    [[local Zone = Class("Zone", Actor, { Components = { Body = Collider{ Response = "Overlap", Radius = 100 } } })
      function Zone:OnBeginOverlap(pawn) Visit(NameOf(pawn)) end
      function Mode:BeginPlay() World:SpawnActor(Zone) end]],
    [[DefaultPawnClass = Class("Hero", Pawn, { Components = { Body = Collider } })]]
  )
  check(
    "OnPlayerSaveLoaded",
    [[function Mode:OnPlayerSaveLoaded(pc) Visit(NameOf(pc)) end]],
    [[PlayerSaveClass = Class("Progress", SaveGame)]]
  )
  check(
    "a save's own hook",
    [[local Progress, last = Mode.PlayerSaveClass
      function Mode:PostLogin(pc) last = NameOf(pc) end
      function Progress:OnLoaded() Visit(last) end]],
    [[PlayerSaveClass = Class("Progress", SaveGame)]]
  )
end)

describe("a callback that ran away as five players left runs as the next does:", function()
  for name, code in pairs {
    Logout = [[function Mode:Logout(pc) Visit(NameOf(pc)) end]],
    ["the EndPlay of the pawn"] = [[local Hero = Mode.DefaultPawnClass
      function Hero:PossessedBy(pc) self.player = NameOf(pc) end
      function Hero:EndPlay() if self.player then Visit(self.player) end end]],
  } do
    it(name, function()
      local game = start(code, [[DefaultPawnClass = Class("Hero", Pawn)]])
      for _, player in ipairs { "Bad1", "Bad2", "Bad3", "Bad4", "Bad5", "Good" } do
        game:Join({ Name = player }):Disconnect()
        game:Step(0.5)
      end
      assert.matches("not called again for this player", game:Errors()[1])
      assert.same({ "Good" }, game:Output())
    end)
  end
end)

it("a Tick that loops over the players itself is stopped as a whole", function()
  local game = start [[
    function Mode:Tick() for _, pc in ipairs(World:GetPlayerControllers()) do Visit(NameOf(pc)) end end]]
  game:Join({ Name = "Bad" }):Disconnect()
  game:Join { Name = "Good" }
  assert.matches("not called again until the next reload", game:Errors()[1])
  assert.same({}, game:Output())
end)

describe("a callback that ran away for a player", function()
  it("is not called for that player until a reload", function()
    local code = [[
      function Mode:BeginPlay() self.OnPoked:Add(self, function(_, pc) print("poked") Visit(NameOf(pc)) end) end
      function Mode:Poke() self.OnPoked:Broadcast(World:GetActorsOfClass(PlayerController)[1]) end]]
    local game = start(code, [[Events = { "OnPoked" }]])
    game:Join { Name = "Bad" }
    local function poke()
      game:Eval(function() World.GameMode:NextTick("Poke") end)
      game:Step(0.1)
      game:Errors()
      return game:Output()
    end
    assert.same({ "poked" }, poke())
    assert.same({}, poke())
    assert(game:Edit { ["scripts/other.lua"] = "return 1" })
    assert.same({ "poked" }, poke())
  end)

  it("does not take with it the Tick that called it for everyone", function()
    local game = start(
      [[function Mode:BeginPlay() self.OnTurn:Add(self, function(_, pc) Visit(NameOf(pc)) end) end
        function Mode:Tick() for _, pc in ipairs(World:GetActorsOfClass(PlayerController)) do self.OnTurn:Broadcast(pc) end end]],
      [[Events = { "OnTurn" }]]
    )
    for _, name in ipairs { "Bad1", "Bad2", "Good" } do
      game:Join { Name = name }
    end
    assert.matches("ran too long", game:Errors()[1])
    assert.equal("Good", game:Output()[1])
  end)

  it("costs less each time that a client comes back, and has its limits again after a minute", function()
    local game = start [[
      function Mode:PreLogin(options) for i = 1, tonumber(options.Turns) do self.turns = i end print("admitted") end]]
    local function turnsOfARunaway()
      game:Join { Options = { Turns = "1e15" } }
      return game:Eval(function() return World.GameMode.turns end)
    end
    local whole, last = turnsOfARunaway(), nil
    for _ = 1, 8 do
      last = turnsOfARunaway()
    end
    assert.is_true(last < whole / 10)
    game:Join { Options = { Turns = "1000" } }
    assert.same({ "admitted" }, game:Output())
    game:Step(60)
    assert.near(whole, turnsOfARunaway(), whole / 100)
    local errors = game:Errors()
    assert.matches("limits were lowered", errors[2])
    assert.matches("limit of 100000 instructions", table.concat(errors))
    assert.is_nil(table.concat(errors):find("limit of %d%d%d%d%d instructions"))
  end)
end)
