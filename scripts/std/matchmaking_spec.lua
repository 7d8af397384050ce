local HUB = [[
  local Hub = Class("Hub", GameMode)
  function Hub:BeginPlay()
    Messages.Listen(self, "Matchmaking.Matched", function(_, _, queue, players)
      local names = {}
      for i, pc in ipairs(players) do names[i] = pc.PlayerState.PlayerName end
      table.sort(names)
      print(queue .. ": " .. table.concat(names, " "))
    end)
  end
  function Hub:OnExperienceLoaded() World.GameState.ExperienceManager:ActivateFeature("std.matchmaking") end
  function Hub:PostLogin(pc) pc.Matchmaking.Skill = tonumber(pc.JoinOptions.Skill) end
  return Experience { GameMode = Hub, Options = { Queues = { %s } } }]]

local MATCH = [[
  local Match = Class("Match", GameMode)
  function Match:PreLogin(options) return options.Name == "Banned" and "banned" or nil end
  function Match:Login(options, ...) return options.Name == "Bounced" and "bounced" or Match.Super.Login(self, options, ...) end
  return Experience { GameMode = Match, Features = { "std.teams" } }]]

local hub, players

local function hubFiles(queues)
  return { ["experiences/test.lua"] = HUB:format(queues), ["experiences/match.lua"] = MATCH }
end

--- Starts a hub, and joins players. Each is a name, with any skill after it.
local function start(queues, names, net)
  hub, players = Test.Start { Files = hubFiles(queues), Playlists = { match = {} }, Net = net }, {}
  hub:Step(0.1)
  for name, skill in names:gmatch("(%a+)(%d*)") do
    players[name] = hub:Join { Name = name, Options = { Skill = skill == "" and "0" or skill } }
  end
end

--- Has each of some players make a call on its own machine. An argument that names a player becomes its PlayerState.
local function call(names, method, argument)
  for name in names:gmatch("%a+") do
    players[name]:Eval(function(called, given)
      for _, player in ipairs(World.GameState.PlayerArray) do
        if player.PlayerName == given then given = player end
      end
      local own = World:GetLocalPlayerController().Matchmaking
      if given == nil then return own[called](own) end
      own[called](own, given)
    end, method, argument)
  end
end

local function party(host, guests)
  for guest in guests:gmatch("%a+") do
    call(host, "Invite", guest)
    hub:Step(0.6)
    call(guest, "Accept", host)
    hub:Step(0.6)
  end
end

local function seen(name)
  return players[name]:Eval(function()
    local own = World:GetLocalPlayerController().Matchmaking
    return { own.Status, #own.Party, own.Problem }
  end)
end

local function teamOf(name)
  return players[name]:Eval(function() return World:GetLocalPlayerController().PlayerState.Team end)
end

local function matchesAfter(seconds)
  hub:Step(seconds)
  return hub:Output()
end

describe("std.matchmaking", function()
  it("sends a party to a room of its own once all are ready, on a bad network", function()
    local queue = [[crypt = { Playlist = "match", MixParties = false, Options = { Depth = 3 } }]]
    start(queue, "Ann Bob Cid", { Latency = 0.05, Loss = 0.05 })
    hub:Step(1)
    party("Ann", "Bob")
    call("Ann Cid", "Ready", "crypt")
    assert.same({ "crypt: Cid" }, matchesAfter(2))
    assert.same({ "Ready", 2, "" }, seen("Ann"))
    call("Bob", "Ready", "crypt")
    assert.same({ "crypt: Ann Bob" }, matchesAfter(4))
    assert.same(
      { 3, 2 },
      { players.Ann:GetRoom():Eval(function() return World.Options.Depth, #World.GameState.PlayerArray end) }
    )
  end)

  it("keeps a party in one team, and evens the others out", function()
    start("match = { Teams = 2, TeamSize = 3 }", "Ann50 Bob50 Cid90 Dee80 Eve10 Fay20")
    party("Ann", "Bob")
    call("Ann Bob Cid Dee Eve Fay", "Ready", "match")
    assert.same({ "match: Ann Bob Cid Dee Eve Fay" }, matchesAfter(3))
    local sizes = { 0, 0 }
    for name in pairs(players) do
      sizes[teamOf(name)] = sizes[teamOf(name)] + 1
    end
    assert.same({ 3, 3 }, sizes)
    assert.equal(teamOf("Ann"), teamOf("Bob"))
  end)

  it("matches near skills first, and far ones once the window has widened", function()
    start(
      "match = { Teams = 2, TeamSize = 1, SkillGrowth = 100, MaxSkillWindow = 600 }",
      "Ann1000 Bob1500 Cid1050 Dee2000 Eve9000"
    )
    call("Ann Bob Cid Dee Eve", "Ready", "match")
    assert.same({ "match: Ann Cid" }, matchesAfter(3.5))
    assert.same({ "match: Bob Dee" }, matchesAfter(1.5))
    assert.same({ "Searching", 1, "" }, seen("Eve"))
  end)

  it("starts short of players after FillTime", function()
    start("match = { Teams = 2, MinPlayers = 2, FillTime = 3 }", "Ann Bob")
    call("Ann Bob", "Ready", "match")
    assert.same({}, matchesAfter(2.5))
    assert.same({ "match: Ann Bob" }, matchesAfter(3))
    assert.are_not.equal(teamOf("Ann"), teamOf("Bob"))
  end)

  it("goes on when a player cancels, leaves or drops", function()
    start("match = { TeamSize = 3 }", "Ann Bob Cid Dee Eve")
    party("Ann", "Bob")
    call("Ann Bob", "Ready", "match")
    hub:Step(0.5)
    players.Bob:Disconnect()
    hub:Step(0.5)
    assert.same({ "Searching", 1, "" }, seen("Ann"))
    call("Cid", "Ready", "match")
    call("Cid", "Cancel")
    call("Dee", "Ready", "match")
    hub:Step(0.5)
    players.Dee:Drop()
    hub:Step(11)
    call("Eve", "Ready", "match")
    assert.same({}, matchesAfter(1))
    assert(players.Dee:Reconnect())
    assert.same({ "match: Ann Dee Eve" }, matchesAfter(1))
  end)

  it("puts the others back in the queue when a player leaves during the transfer", function()
    start("match = { TeamSize = 2 }", "Ann Bob Cid")
    call("Ann Bob", "Ready", "match")
    local function kickOnceMatched()
      local bob = World:GetPlayerControllers()[2]
      if bob.Matchmaking.Status ~= "Matched" then return false end
      bob:Kick("bye")
      return true
    end
    for _ = 1, 30 do
      if hub:Eval(kickOnceMatched) then break end
      hub:Step(1 / 30)
    end
    assert.same({}, matchesAfter(1))
    assert.same({ "Searching", 1, "" }, seen("Ann"))
    call("Cid", "Ready", "match")
    assert.same({ "match: Ann Cid" }, matchesAfter(1))
  end)

  it("does not let a player whom the room refuses hold up the others", function()
    start("match = { TeamSize = 2 }", "Banned Ann Bob")
    call("Banned Ann Bob", "Ready", "match")
    assert.same({ "match: Ann Bob" }, matchesAfter(10))
    assert.matches("banned", hub:Warnings()[1])
  end)

  it("gives up on a match that fails three times, and says so", function()
    start("match = { TeamSize = 1 }", "Banned Bounced")
    call("Banned Bounced", "Ready", "match")
    hub:Step(12)
    assert.same({ "Idle", 1, "The match could not be started" }, seen("Banned"))
    assert.same({ "Idle", 1, "The match could not be joined" }, seen("Bounced"))
  end)

  it("keeps its queue while no room opens, and through a reload that mends that", function()
    start([[duel = { Playlist = "missing", TeamSize = 2 }]], "Ann Bob")
    call("Ann Bob", "Ready", "duel")
    assert.same({}, matchesAfter(15))
    assert.same({ "Searching", 1, "Waiting for a room" }, seen("Ann"))
    assert(hub:Edit(hubFiles("duel = { Teamsize = 2 }")))
    hub:Step(1)
    assert.matches('option Queues.duel: a queue has no field "Teamsize"', hub:Errors()[1])
    assert(hub:Edit(hubFiles([[duel = { Playlist = "match", TeamSize = 2 }]])))
    assert.same({ "duel: Ann Bob" }, matchesAfter(5))
  end)

  it("tells those whose queue an edit has removed", function()
    start("match = {}", "Ann")
    call("Ann", "Ready", "match")
    hub:Step(0.5)
    assert(hub:Edit(hubFiles("other = {}")))
    hub:Step(1)
    assert.same({ "Idle", 1, "There is no such queue" }, seen("Ann"))
  end)

  it("refuses what a player may not do", function()
    start(
      "match = { TeamSize = 2 }, solo = { TeamSize = 1 }, secret = { TeamSize = 1, ServerOnly = true }",
      "Ann Bob Cid"
    )
    local function problemOf(name, ...)
      call(name, ...)
      hub:Step(0.3)
      return seen(name)[3]
    end
    assert.equal("That invitation is no longer open", problemOf("Bob", "Accept", "Ann"))
    assert.equal("There is no such queue", problemOf("Bob", "Ready", "nothing"))
    assert.equal("This queue cannot be joined that way", problemOf("Bob", "Ready", "secret"))
    party("Ann", "Bob Cid")
    assert.same({ "Idle", 1, "The party is full" }, seen("Cid"))
    assert.equal("The party is too large for this queue", problemOf("Bob", "Ready", "solo"))
    call("Bob", "LeaveParty")
    hub:Step(0.3)
    assert.same({ "Idle", 1, "" }, seen("Ann"))
  end)

  it("can be removed while parties wait, and added again", function()
    start("match = { TeamSize = 3 }", "Ann Bob")
    party("Ann", "Bob")
    call("Ann Bob", "Ready", "match")
    hub:Step(0.5)
    hub:Eval(function() World.GameState.ExperienceManager:DeactivateFeature("std.matchmaking") end)
    hub:Step(0.5)
    assert.is_false(players.Ann:Eval(function() return World:GetLocalPlayerController():Has("Matchmaking") end))
    hub:Eval(function() World.GameState.ExperienceManager:ActivateFeature("std.matchmaking") end)
    hub:Step(0.5)
    assert.same({ "Idle", 1, "" }, seen("Ann"))
  end)
end)

describe("a queue of std.matchmaking", function()
  local Queue = require("std.internal.match_queue")

  local function rulesOf(teams, teamSize)
    return {
      Teams = teams,
      TeamSize = teamSize,
      MinPlayers = teams * teamSize,
      FillTime = 0,
      MixParties = true,
      SkillWindow = 100,
      SkillGrowth = 0,
      MaxSkillWindow = 0,
    }
  end
  local function always() return true end

  it("makes only full teams of near skills, and uses no party twice", function()
    for seed = 1, 20 do
      math.randomseed(seed)
      local queue, rules, matches = Queue.new(), rulesOf(math.random(3), math.random(5)), 0
      for _ = 1, 150 do
        queue:add({}, math.random(rules.TeamSize), math.random(500), 0)
      end
      for first in queue.nextTurn, queue do
        for _, team in ipairs(queue:findMatch(first, rules, 0, always) or {}) do
          local size = 0
          for _, ticket in ipairs(team) do
            assert(ticket.queue and math.abs(ticket.skill - first.skill) <= 100, "seed " .. seed)
            queue:remove(ticket)
            size = size + ticket.size
          end
          assert(size == rules.TeamSize, "seed " .. seed)
          matches = matches + 1
        end
      end
      assert(matches > 10, "seed " .. seed)
    end
  end)

  it("keeps its tickets in the order of their skill, through any insertions and removals", function()
    math.randomseed(1)
    local list, kept = require("std.internal.skill_list").new(), {}
    for number = 1, 600 do
      table.insert(kept, { skill = math.random(50), number = number, above = {} })
      list:insert(kept[#kept])
      if math.random(3) == 1 then list:remove(table.remove(kept, math.random(#kept))) end
    end
    table.sort(kept, function(a, b) return a.skill * 1000 + a.number < b.skill * 1000 + b.number end)
    assert(select(2, list:around(0)) == kept[1])
    for i, ticket in ipairs(kept) do
      assert(ticket.below == kept[i - 1] and ticket.above[1] == kept[i + 1], i)
    end
  end)

  it("gives the strongest players to different teams", function()
    local queue = Queue.new()
    local first = queue:add({}, 1, 10, 0)
    for _, skill in ipairs { 20, 80, 90 } do
      queue:add({}, 1, skill, 0)
    end
    for _, team in ipairs(queue:findMatch(first, rulesOf(2, 2), 0, always)) do
      assert.equal(100, team[1].skill + team[2].skill)
    end
  end)

  it("finds the parties that fit among any number that do not, and looks at no more of them", function()
    local function looksAmong(trios)
      local queue, looks = Queue.new(), 0
      local first = queue:add({}, 2, 0, 0)
      for _ = 1, trios do
        queue:add({}, 3, 1, 0)
      end
      for _ = 1, 3 do
        queue:add({}, 2, 50, 0)
      end
      assert(queue:findMatch(first, rulesOf(2, 4), 0, function()
        looks = looks + 1
        return true
      end))
      return looks
    end
    assert.equal(looksAmong(10), looksAmong(2000))
  end)
end)
