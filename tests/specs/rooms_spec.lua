-- Several rooms on one host: locks, lists, new rooms, transfers and rejoining.

local MODE = [[
  local Profile = Class("Profile", SaveGame, { Exclusive = true, Properties = { Gold = 0 } })
  local Hero = require("hero")
  local Mode = Class("Mode", GameMode, { DefaultPawnClass = Hero, PlayerSaveClass = Profile, RejoinById = %s })
  function Mode:PreLogin(options, _, _, from)
    print("PreLogin", options.Name, from)
    if options.Name == World.Options.Bans then return "not you" end
  end
  function Mode:Login(options, ...)
    if options.Name == World.Options.BansLate then return "not you after all" end
    return Mode.Super.Login(self, options, ...)
  end
  function Mode:PostLogin(pc)
    if World.Options.Onward then self:Send({ pc.PlayerState.PlayerName }, World.Options.Onward) end
  end
  function Mode:Logout(pc)
    if pc.SaveGame then pc.SaveGame.Gold = pc.SaveGame.Gold + 100 end
  end
  function Mode:Find(name)
    for _, pc in ipairs(World:GetPlayerControllers()) do
      if pc.PlayerState.PlayerName == name then return pc end
    end
  end
  function Mode:Send(names, room, payload)
    local party = {}
    for i, name in ipairs(names) do party[i] = self:Find(name) end
    self.outcome = nil
    self:StartTask(function()
      local ok, problem = Rooms.Transfer(party, room, payload)
      self.outcome = ok or problem
    end)
  end
  return Mode
]]
local PLAIN = [[return Experience { GameMode = "server.mode" }]]
local SLOW =
  [[return Experience { GameMode = "server.mode", Actions = { Action.Custom { Activate = function() Wait(%d) end } } }]]

local function start(fields)
  fields = fields or {}
  fields.Files = {
    ["scripts/server/mode.lua"] = MODE:format(tostring(fields.Rejoins or false)),
    ["scripts/hero.lua"] = [[return Class("Hero", Pawn, { Components = { Movement = CharacterMovement } })]],
    ["experiences/hub.lua"] = PLAIN,
    ["experiences/dungeon.lua"] = PLAIN,
    ["experiences/slow.lua"] = SLOW:format(3),
    ["experiences/hung.lua"] = SLOW:format(1000),
    ["experiences/broken.lua"] = "error('no map')",
  }
  fields.Rejoins, fields.Playlist = nil, "hub"
  fields.Playlists = { hub = {}, dungeon = { MaxPlayers = 2 }, slow = {}, hung = {}, broken = {} }
  return Test.Start(fields)
end

local function create(game, fields)
  return game:GetRoom(assert(game:Eval(function(f) return Rooms.Create(f) end, fields)))
end

local function send(room, names, target, payload)
  room:Eval(function(...) World.GameMode:Send(...) end, names, target, payload)
end

local function outcome(room)
  return room:Eval(function() return World.GameMode.outcome end)
end

-- Steps until the room's Rooms.Transfer has returned, and gives true or the problem.
local function await(room)
  for _ = 1, 900 do
    room:Step(1 / 30)
    if outcome(room) then return outcome(room) end
  end
end

local function transfer(room, ...)
  send(room, ...)
  return await(room)
end

local function names(room)
  return room:Eval(function()
    local all = {}
    for i, pc in ipairs(World:GetPlayerControllers()) do
      all[i] = pc.PlayerState.PlayerName
    end
    table.sort(all)
    return table.concat(all, " ")
  end)
end

local function field(room, name, key)
  return room:Eval(function(n, k) return World.GameMode:Find(n)[k] end, name, key)
end
local function list(room, playlist)
  return room:Eval(function(p) return Rooms.List(p) end, playlist)
end
local function hasPawn(client)
  return client:Eval(function() return World:GetLocalPlayerController().Pawn ~= nil end)
end

describe("a room", function()
  it("has a code, which the same seed gives again", function()
    local game = start()
    assert.matches("^%w%w%w%w%w%w$", game:GetCode())
    assert.equal(game:GetCode(), game:Eval(function() return Room.Code end))
    assert.equal(game:GetCode(), start():GetCode())
  end)

  it("sends late joiners to another room while it is locked, and lets its own players resume", function()
    local game = start()
    local ann = game:Join { Name = "Ann" }
    game:Eval(function() Room:SetLocked(true) end)
    assert.is_true(game:Eval(function() return Room:IsLocked() end))
    assert.are_not.equal(game, game:Join({ Name = "Bob" }):GetRoom())
    assert.equal("The match is locked", select(2, game:Join { Room = game:GetCode() }))
    assert.is_true(ann:Reconnect())
    game:Eval(function() Room:SetLocked(false) end)
    assert.equal(game, game:Join({ Room = "hub" }):GetRoom())
  end)

  it("is listed with its info, unless it is private", function()
    local game = start()
    game:Join { Name = "Ann" }
    local dungeon = create(game, { Playlist = "dungeon", MaxPlayers = 3 })
    create(game, { Playlist = "dungeon", Private = true })
    assert.is_true(dungeon:Eval(function()
      Room:SetLocked(true)
      return Room:SetInfo { Map = "crypt", Bosses = { "Lich" } }
    end))
    local info = { Map = "crypt", Bosses = { "Lich" } }
    assert.same({
      { Code = game:GetCode(), Playlist = "hub", Players = 1, MaxPlayers = 0, Locked = false, Info = {} },
      { Code = dungeon:GetCode(), Playlist = "dungeon", Players = 0, MaxPlayers = 3, Locked = true, Info = info },
    }, list(game))
    assert.equal(1, #list(game, "dungeon"))
    assert.equal(3, #game:GetRooms())
  end)

  it("keeps its info when it is given too much", function()
    local game = start()
    local ok, problem = game:Eval(function()
      Room:SetInfo { Map = "crypt" }
      return Room:SetInfo { Map = ("x"):rep(2000) }
    end)
    assert.is_nil(ok)
    assert.matches("info is too large: the limit is 1024 bytes", problem)
    assert.equal("crypt", list(game)[1].Info.Map)
  end)

  it("takes an edit together with the others, or not at all", function()
    local game = start()
    local dungeon = create(game, { Playlist = "dungeon" })
    assert.is_false((game:Edit { ["experiences/slow.lua"] = "error('a slip')" }))
    assert.matches('playlist "slow" could no longer open', game:Errors()[1])
    local marked = MODE:format("false"):gsub("return Mode%s*$", "Mode.Mark = 1 return Mode")
    assert(game:Edit { ["experiences/slow.lua"] = PLAIN, ["scripts/server/mode.lua"] = marked })
    assert.equal(1, dungeon:Eval(function() return World.GameMode.Mark end))
  end)

  it("is out of a client's reach", function()
    local ann = start():Join {}
    assert.matches("only the server", select(2, pcall(ann.Eval, ann, function() return Room.Code end)))
    assert.is_nil(ann:Eval(function() return World:GetLocalPlayerController().Id end))
  end)
end)

describe("Rooms.Create", function()
  it("gives the room its options, and closes it if nobody comes", function()
    local game = start()
    local dungeon = create(game, { Playlist = "dungeon", Options = { Depth = 3 } })
    assert.same(
      { 3, dungeon:GetCode() },
      { dungeon:Eval(function() return World.Options.Depth, World.Options.RoomCode end) }
    )
    game:Step(29)
    assert.equal(2, #game:GetRooms())
    game:Step(3)
    assert.same({ game }, game:GetRooms())
  end)

  it("runs another experience than the playlist's, in private", function()
    local game = Test.Start {
      Files = { ["experiences/test.lua"] = "return Experience{}", ["experiences/cave.lua"] = "return Experience{}" },
    }
    local cave = create(game, { Experience = "cave" })
    game:Step(1)
    assert.equal("cave", cave:Eval(function() return World.GameState.ExperienceManager.CurrentExperience.Name end))
    assert.equal(1, game:Eval(function() return #Rooms.List() end))
  end)

  it("names what is wrong", function()
    local game = start()
    local function problem(room, fields)
      return select(2, room:Eval(function(f) return Rooms.Create(f) end, fields))
    end
    assert.matches('no playlist "dungoen".*dungeon', problem(game, { Playlist = "dungoen" }))
    assert.matches("options is too large", problem(game, { Options = { Map = ("x"):rep(5000) } }))
    assert.matches("no more rooms: its limit is 1 ", problem(start { Mode = "ListenServer" }))
    assert.matches(
      "no more rooms: its limit is 256",
      game:Eval(function()
        for _ = 1, 1000 do
          local code, why = Rooms.Create { Playlist = "dungeon" }
          if not code then return why end
        end
      end)
    )
  end)
end)

describe("Rooms.Transfer", function()
  local game, ann, bob, dungeon

  before_each(function()
    game = start()
    ann, bob = game:Join { Name = "Ann", Options = { Class = "mage" } }, game:Join { Name = "Bob" }
    dungeon = create(game, { Playlist = "dungeon", Private = true })
  end)

  local function assertNobodyLeft()
    game:Step(1)
    assert.equal("Ann Bob", names(game))
    assert.is_true(ann:IsConnected() and bob:IsConnected())
  end

  it("takes a party there and back, with its ids, options, payload and saves", function()
    local id = field(game, "Ann", "Id")
    assert.matches("^anon%-", id)
    game:Eval(function() World.GameMode:Find("Ann").SaveGame.Gold = 7 end)
    dungeon:Eval(function() Room:SetLocked(true) end)
    assert.is_true(transfer(game, { "Ann", "Bob" }, dungeon:GetCode(), { Door = "north", Keys = { 1, 2 } }))
    game:Step(1)
    assert.same({ "", "Ann Bob" }, { names(game), names(dungeon) })
    assert.same({ "PreLogin\tAnn\t" .. game:GetCode(), "PreLogin\tBob\t" .. game:GetCode() }, dungeon:Output())
    assert.equal(dungeon, ann:GetRoom())
    assert.is_true(hasPawn(ann))
    assert.equal(id, field(dungeon, "Ann", "Id"))
    assert.same({ Class = "mage" }, field(dungeon, "Ann", "JoinOptions"))
    assert.same({ Door = "north", Keys = { 1, 2 } }, field(dungeon, "Bob", "TransferPayload"))
    assert.equal(game:GetCode(), field(dungeon, "Bob", "TransferredFrom"))
    assert.equal(107, dungeon:Eval(function() return World.GameMode:Find("Ann").SaveGame.Gold end))
    assert.is_true(ann:Reconnect())

    assert.is_true(transfer(dungeon, { "Ann", "Bob" }, "hub"))
    assertNobodyLeft()
    assert.is_nil(field(game, "Ann", "TransferPayload"))
    game:Step(11)
    assert.same({ game }, game:GetRooms())
  end)

  it("hands an exclusive save over with its last changes, as soon as a new player would get its own", function()
    local function framesUntilLoaded(name)
      for frames = 1, 600 do
        game:Step(1 / 30)
        if dungeon:Eval(function(n) return (World.GameMode:Find(n) or {}).SaveGame ~= nil end, name) then
          return frames
        end
      end
    end
    dungeon:Join { Name = "Cy", Wait = false }
    local ofNewPlayer = framesUntilLoaded("Cy")
    game:Eval(function(code)
      local pc = World.GameMode:Find("Ann")
      pc:StartTask(function()
        World.GameMode.outcome = Rooms.Transfer({ pc }, code)
        pc.SaveGame.Gold = 7
      end)
    end, dungeon:GetCode())
    assert.is_true(await(game))
    assert.is_true(framesUntilLoaded("Ann") <= ofNewPlayer + 1)
    assert.equal(107, dungeon:Eval(function() return World.GameMode:Find("Ann").SaveGame.Gold end))
  end)

  it("keeps a player here while the store is away, since the new room could not load its save", function()
    Test.SetStoreAway(true)
    game:Step(1.1)
    assert.matches("the save of Ann cannot be handed over now.*is away", transfer(game, { "Ann" }, dungeon:GetCode()))
    game:Step(20)
    assert.is_true(ann:IsConnected())
    Test.SetStoreAway(false)
    game:Step(1.1)
    assert.is_true(transfer(game, { "Ann" }, dungeon:GetCode()))
    game:Step(2)
    assert.equal(100, dungeon:Eval(function() return World.GameMode:Find("Ann").SaveGame.Gold end))
  end)

  it("passes a player on from PostLogin, whose client keeps its Lua state", function()
    ann:Eval(function() rawset(_G, "note", "kept") end)
    local corridor = create(game, { Private = true, Options = { Onward = dungeon:GetCode() } })
    game:SetNet { Latency = 0.1 }
    assert.is_true(transfer(game, { "Ann" }, corridor:GetCode()))
    game:Step(4)
    assert.same({ "", "Ann" }, { names(corridor), names(dungeon) })
    assert.equal(corridor:GetCode(), field(dungeon, "Ann", "TransferredFrom"))
    assert.equal("kept", ann:Eval(function() return rawget(_G, "note") end))
    assert.is_true(hasPawn(ann))
  end)

  it("opens a room for a playlist that has none with space for all", function()
    local other = game:Join({ Room = "dungeon" }):GetRoom()
    assert.is_true(transfer(game, { "Ann", "Bob" }, "dungeon"))
    game:Step(1)
    assert.equal("Ann Bob", names(ann:GetRoom()))
    assert.are_not.equal(other, ann:GetRoom())
    assert.are_not.equal(dungeon, ann:GetRoom())
  end)

  it("holds the seats against those who join meanwhile", function()
    send(game, { "Ann", "Bob" }, dungeon:GetCode())
    assert.equal("The match is full", select(2, dungeon:Join { Name = "Cy" }))
    game:Step(1)
    assert.equal("Ann Bob", names(dungeon))
  end)

  it("moves nobody if the room has space for only some", function()
    dungeon:Join { Name = "Cy" }
    assert.matches(
      "is full: 1 of its 2 seats are free, and the party needs 2",
      transfer(game, { "Ann", "Bob" }, dungeon:GetCode())
    )
    assertNobodyLeft()
  end)

  it("moves nobody if PreLogin refuses one, and gives the seats back", function()
    local picky = create(game, { Playlist = "dungeon", Options = { Bans = "Bob" } })
    assert.matches("refused Bob: not you", transfer(game, { "Ann", "Bob" }, picky:GetCode()))
    assertNobodyLeft()
    assert.equal(0, list(game, "dungeon")[1].Players)
    assert.is_true(transfer(game, { "Ann" }, picky:GetCode()))
  end)

  it("moves nobody if one leaves while the room loads", function()
    send(game, { "Ann", "Bob" }, "slow")
    bob:Disconnect()
    assert.equal("Bob has left", await(game))
    assert.equal("Ann", names(game))
    assert.equal(0, list(game, "slow")[1].Players)
  end)

  it("names a room that has vanished, failed or hung, and a payload that is too large", function()
    dungeon:Stop()
    assert.matches('no room or playlist "' .. dungeon:GetCode(), transfer(game, { "Ann" }, dungeon:GetCode()))
    local code = game:Eval(function()
      local made = Rooms.Create { Playlist = "broken" }
      World.GameMode:Send({ "Ann" }, made)
      return made
    end)
    assert.matches("has closed.*no map", await(game))
    assert.matches("no map", game:GetRoom(code):Errors()[1])
    assert.matches('"hung" did not answer within 20s', transfer(game, { "Ann" }, "hung"))
    assert.matches("payload is too large: the limit is 4096", transfer(game, { "Ann" }, "dungeon", ("x"):rep(5000)))
    assert.matches("in that room already", transfer(game, { "Ann" }, game:GetCode()))
    assert.matches("need a PostgreSQL store", transfer(game, { "Ann" }, "hub@west"))
    assertNobodyLeft()
  end)

  it("gives a problem for a party that is empty, or that someone has left already", function()
    assert.matches("this one has 0", transfer(game, {}, "dungeon"))
    game:Eval(function()
      local party = World:GetPlayerControllers()
      party[2]:Kick("bye")
      World.GameMode:StartTask(function() World.GameMode.outcome = select(2, Rooms.Transfer(party, "dungeon")) end)
    end)
    assert.equal("one of the players has left", await(game))
    assert.equal("Ann", names(game))
  end)

  it("raises an error for what no room could take", function()
    send(game, { "Ann" }, "@")
    assert.matches("expected a room's code or a playlist's name", game:Errors()[1])
    game:Eval(function() World.GameMode:Send({ "Ann" }, "dungeon", { Who = World.GameMode }) end)
    assert.matches("payload.*expected numbers, strings, booleans and tables of those, got Mode", game:Errors()[1])
    assertNobodyLeft()
  end)

  it("refuses a player who is on the way already", function()
    send(game, { "Ann" }, "slow")
    assert.equal("Ann is being transferred already", transfer(game, { "Bob", "Ann" }, dungeon:GetCode()))
  end)

  it(
    "refuses the server's own player",
    function()
      assert.matches("plays at the server", transfer(start { Mode = "ListenServer" }, { "Player 1" }, "dungeon"))
    end
  )

  it("sends the players back if the room closes while they are on the way", function()
    assert.is_true(transfer(game, { "Ann", "Bob" }, dungeon:GetCode(), "loot"))
    dungeon:Stop()
    assertNobodyLeft()
    assert.equal(dungeon:GetCode(), field(game, "Ann", "FailedTransferTo"))
    assert.is_nil(field(game, "Ann", "TransferPayload"))
    assert.matches("could not get into the room", game:Warnings()[1])
    assert.is_true(hasPawn(ann))
  end)

  it("sends them to another room of the playlist if their own has closed too", function()
    assert.is_true(transfer(game, { "Ann", "Bob" }, dungeon:GetCode()))
    dungeon:Stop()
    game:Stop()
    game:Step(2)
    assert.equal("Ann Bob", names(ann:GetRoom()))
    assert.equal(ann:GetRoom():GetCode(), list(ann:GetRoom(), "hub")[1].Code)
  end)

  it("sends back a player whom Login refuses", function()
    local picky = create(game, { Options = { BansLate = "Ann" } })
    assert.is_true(transfer(game, { "Ann" }, picky:GetCode()))
    assertNobodyLeft()
    assert.equal(picky:GetCode(), field(game, "Ann", "FailedTransferTo"))
  end)

  it("leads a client that missed the news to its seat", function()
    bob:Drop()
    game:Step(11)
    ann:Drop()
    assert.is_true(transfer(game, { "Ann", "Bob" }, dungeon:GetCode()))
    game:Step(25)
    assert.same({ 0, 2 }, { list(game)[1].Players, #game:GetRooms() })
    assert.is_true(ann:Reconnect())
    assert.is_true(bob:Reconnect())
    assert.equal("Ann Bob", names(dungeon))
  end)

  it("frees the seat of a client that stays away, and takes it back if it comes soon after", function()
    ann:Drop()
    assert.is_true(transfer(game, { "Ann" }, "dungeon"))
    game:Step(38)
    assert.equal(1, list(game, "dungeon")[1].Players)
    game:Step(5)
    assert.same({}, list(game, "dungeon"))
    assert.is_true(ann:Reconnect())
    assertNobodyLeft()
  end)

  it("goes on through a hot reload at any moment", function()
    for version = 1, 10 do
      local from = ann:GetRoom()
      send(from, { "Ann", "Bob" }, version % 2 == 1 and "dungeon" or "hub")
      game:Step(version / 30)
      assert(game:Edit {
        ["scripts/version.lua"] = "return " .. version,
        ["scripts/server/mode.lua"] = MODE:format("false") .. "--" .. version,
      })
      game:Step(1)
      assert.are_not.equal(from, ann:GetRoom())
      assert.equal("Ann Bob", names(ann:GetRoom()))
      assert.equal(version, ann:Eval(function() return require("version") end))
      assert.is_true(hasPawn(bob))
    end
  end)

  it("loses nobody on a bad network", function()
    game:SetNet { Latency = 0.08, Jitter = 0.08, Loss = 0.35, Duplicate = 0.1 }
    for trip = 1, 10 do
      assert.is_true(transfer(ann:GetRoom(), { "Ann", "Bob" }, trip % 2 == 1 and "dungeon" or "hub"))
      game:Step(12)
      assert.equal("Ann Bob", names(ann:GetRoom()))
      assert.is_true(hasPawn(ann) and hasPawn(bob))
    end
  end)
end)

describe("a returning id", function()
  it("is a new player by default", function()
    local game = start()
    game:Join({ Name = "Ann" }):Drop()
    game:Step(11)
    local again = game:Join { Name = "Ann" }
    assert.equal(2, again:Eval(function() return World:GetLocalPlayerController().PlayerState.PlayerId end))
  end)

  it("takes over its place with RejoinById, in a room that is private, locked and full", function()
    local game = start { Rejoins = true }
    local card = create(game, { Playlist = "dungeon", Private = true, MaxPlayers = 1 })
    local first = card:Join { Name = "Ann" }
    card:Eval(function()
      Room:SetLocked(true)
      World.GameMode:Find("Ann").PlayerState.Score = 5
    end)
    first:Drop()
    game:Step(11)
    local second = game:Join { Name = "Ann", Room = "hub" }
    assert.equal(card, second:GetRoom())
    assert.equal(5, second:Eval(function() return World:GetLocalPlayerController().PlayerState.Score end))
    assert.equal(game, game:Join({ Name = "Bob", Room = "hub" }):GetRoom())

    -- A client that is restarted at once is back before the server has missed the old one.
    assert.equal(card, game:Join({ Name = "Ann", Room = card:GetCode() }):GetRoom())
    assert.matches("resumed on another connection", second:GetDisconnectReason())
    assert.equal("Ann", names(card))
  end)

  it("takes a seat that is held for it, and is a new player once it has left", function()
    local game = start { Rejoins = true }
    game:Join({ Name = "Ann" }):Drop()
    assert.is_true(transfer(game, { "Ann" }, "dungeon", "key"))
    local again = game:Join { Name = "Ann", Room = "hub" }
    assert.equal("key", field(again:GetRoom(), "Ann", "TransferPayload"))
    again:Disconnect()
    game:Step(1)
    assert.equal(game, game:Join({ Name = "Ann", Room = "hub" }):GetRoom())
  end)
end)
