local function start(fields)
  fields = fields or {}
  fields.Files = {
    ["experiences/test.lua"] = [[return Experience{}]],
    ["scripts/waves.lua"] = [[return Leaderboard("waves")]],
  }
  return Test.Start(fields)
end

local PRELUDE = [[
  local board = require("waves")
  local function show(entries, problem)
    if not entries then return print(nil, problem) end
    local words = {}
    for i, e in ipairs(entries.Id and { entries } or entries) do words[i] = e.Rank .. ":" .. e.Id .. "=" .. e.Score end
    print(table.concat(words, " "))
  end
]]

-- Runs source in a task on the server, and returns what it printed.
local function run(game, source, seconds)
  game:Eval(function(code) World.GameMode:StartTask(assert(loadstring(code))) end, PRELUDE .. source)
  game:Step(seconds or 1)
  return game:Output()
end

describe("a leaderboard", function()
  it("ranks each id's best score, the earlier of equal ones first", function()
    local printed = run(
      start(),
      [[show(board:Top(10))
      for _, s in ipairs{ { "ann", 5 }, { "bob", 9 }, { "cat", 9 }, { "dee", 1 }, { "ann", 2 } } do board:Submit(s[1], s[2]) end
      show(board:Submit("dee", 7))
      show(board:Top(3))
      show(board:Top(10, 4))
      show(board:Get("ann"))
      show(board:Around("bob", 1))
      show(board:Around("dee", 1))
      print(board:Get("eve"), #board:Around("eve", 1), board:Remove("bob"), board:Count())]]
    )
    assert.same({
      "",
      "3:dee=7",
      "1:bob=9 2:cat=9 3:dee=7",
      "4:ann=5",
      "4:ann=5",
      "1:bob=9 2:cat=9",
      "2:cat=9 3:dee=7 4:ann=5",
      "nil\t0\ttrue\t3",
    }, printed)
  end)

  it("keeps the latest score, the sum, or the lowest", function()
    local game = start()
    local printed = run(
      game,
      [[for i, options in ipairs{ { Keep = "Latest" }, { Keep = "Sum" }, { Order = "LowestFirst" } } do
        local b = Leaderboard("board" .. i, options)
        b:Submit("ann", 4) b:Submit("ann", 1) b:Submit("bob", 3) b:Submit("ann", 2)
        show(b:Top(5))
      end
      show(Leaderboard("board3"):Submit("cat", 1))]]
    )
    assert.same({ "1:bob=3 2:ann=2", "1:ann=7 2:bob=3", "1:ann=1 2:bob=3" }, { unpack(printed, 1, 3) })
    assert.matches(
      '^nil\tthe leaderboard "board3": it has entries that were submitted with the other Order',
      printed[4]
    )
  end)

  it("gives back an entry's data", function()
    local printed = run(
      start(),
      [[board:Submit("ann", 1, { Name = "Zoë\0\255", Where = Vector(1, 2, 3), Laps = { 3, 4 }, [7] = true })
      local data = board:Get("ann").Data
      print(data.Name == "Zoë\0\255", data.Where.Y, data.Laps[2], data[7], next(board:Submit("bob", 1).Data))]]
    )
    assert.same({ "true\t2\t4\ttrue\tnil" }, printed)
  end)

  it("takes a score outside a task, even as the room ends", function()
    local game = start()
    game:Eval(function() require("waves"):Submit("ann", 3) end)
    game:Stop()
    assert.same({ "1:ann=3" }, run(start(), "show(board:Top(1))"))
  end)

  it("starts each period empty, and keeps the one before", function()
    for period, before in pairs { Daily = "2029-12-31", Weekly = "2027-01-03", Monthly = "2028-02-29" } do
      local printed = run(
        start { Date = before .. " 23:59:58" },
        ([[local now, last = Leaderboard("%s", { Period = "%s" }), Leaderboard("%s", { Period = "%s", Ago = 1 })
        show(now:Submit("ann", 5))
        print(now:GetPeriodEnd() - os.time(), board:GetPeriodEnd())
        Wait(3)
        now:Submit("bob", 1)
        show(now:Top(5))
        show(last:Top(5))]]):format(period, period, period, period),
        4
      )
      assert.same({ "1:ann=5", "2\tnil", "1:bob=1", "1:ann=5" }, printed)
    end
  end)

  it("names an outage, and stores each score once afterwards", function()
    local game = start()
    Test.SetStoreAway(true)
    local printed =
      run(game, [[local b = Leaderboard("waves", { Keep = "Sum" }) show(b:Submit("ann", 2)) show(b:Top(1))]], 21)
    assert.matches('^nil\tthe leaderboard "waves": the save store is away; the change is kept', printed[1])
    assert.equal('nil\tthe leaderboard "waves": the save store is away', printed[2])
    Test.SetStoreAway(false)
    assert.same({ "1:ann=2" }, run(game, "show(board:Top(1))"))
  end)

  it("says what is wrong with a call", function()
    local game = start()
    for call, problem in pairs {
      ['board:Submit("", 1)'] = "the id: expected 1 to 512 bytes",
      ["board:Submit(7, 1)"] = "expected a string",
      ['board:Submit("ann", 1 / 0)'] = "the score: expected a number from",
      ['board:Submit("ann", 1, "Ann")'] = "expected a table",
      ['board:Submit("ann", 1, { Who = World.GameMode })'] = "expected plain data",
      ['board:Submit("ann", 1, { Name = ("x"):rep(5000) })'] = "larger than 4 KiB",
      ['board:Get("a\\n")'] = "the id: expected 1 to 512 bytes",
      ["board:Top(1001)"] = "from 1 to 1000",
      ['Leaderboard("")'] = "the name: expected",
      ['Leaderboard("a", { Period = "Week" })'] = "Weekly",
      ['Leaderboard("a", { Ago = 1 })'] = "Ago needs a Period",
    } do
      run(game, call, 0.1)
      assert.matches(problem, game:Errors()[1])
    end
    local function top() require("waves"):Top(1) end
    assert.matches("inside a task", select(2, pcall(game.Eval, game, top)))
    local ann = game:Join()
    assert.matches("for the server alone", select(2, pcall(ann.Eval, ann, top)))
  end)
end)
