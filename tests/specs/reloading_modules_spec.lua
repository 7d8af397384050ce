-- What a reload does to a module's own state, and to classes that move.

local function start(source)
  return Test.Start { Files = { ["experiences/test.lua"] = "return Experience{}", ["scripts/m.lua"] = source } }
end

local function edit(game, source)
  local ok, report = game:Edit { ["scripts/m.lua"] = source }
  assert.is_true(ok, report)
  return report
end

local function call() return require("m").call() end

describe("a file-level local starts afresh", function()
  local counter = "local M = {} %s function M.call() %s = %s + 1 return %s end %s return M"
  local function module(declaration, name, ending) return counter:format(declaration, name, name, name, ending or "") end

  it("if it starts from a random number", function()
    local source = module("local n = math.random()", "n")
    local game = start(source)
    game:Eval(call)
    edit(game, source .. " ")
    assert.is_true(game:Eval(call) < 2)
  end)

  it("if it is inside a do block", function()
    local source = module("do local n = 0", "n", "end")
    local game = start(source)
    game:Eval(call)
    edit(game, source .. " ")
    assert.equal(1, game:Eval(call))
  end)

  it("if it is renamed", function()
    local game = start(module("local n = 0", "n"))
    game:Eval(call)
    edit(game, module("local count = 0", "count"))
    assert.equal(1, game:Eval(call))
  end)
end)

it("a top level that assigns a global assigns it again", function()
  local source = "Count = 0 return { call = function() Count = Count + 1 return Count end }"
  local game = start(source)
  game:Eval(call)
  edit(game, source .. " ")
  assert.equal(1, game:Eval(call))
end)

it("a script's own coroutine finishes on old code, and is not listed", function()
  local source = [[
    local M = {}
    function M.call()
      M.thread = M.thread or coroutine.create(function() coroutine.yield() return "%s" end)
      return (select(2, coroutine.resume(M.thread)))
    end
    return M]]
  local game = start(source:format("old"))
  game:Eval(call)
  assert.is_nil(edit(game, source:format("new")):find("still old"))
  assert.equal("old", game:Eval(call))
end)

it("an edited setting reaches the live objects that were given none of their own", function()
  local source = [[return Class("M", Actor, { NetPriority = %d })]]
  local game = start(source:format(2))
  game:Eval(function()
    World:SpawnActor("m")
    World:SpawnActor("m", { NetPriority = 7 })
  end)
  edit(game, source:format(3))
  local priorities = game:Eval(function()
    local actors = World:GetActorsOfClass("m")
    return { actors[1].NetPriority, actors[2].NetPriority }
  end)
  assert.same({ 3, 7 }, priorities)
end)

it("a class with a live instance cannot move to another file, and what the refused edit printed stays", function()
  local class = [[return Class("M", Actor)]]
  local game = start(class)
  game:Eval(function() World:SpawnActor("m") end)
  local ok, report = game:Edit { ["scripts/m.lua"] = [[print("ran") return require("n")]], ["scripts/n.lua"] = class }
  assert.is_false(ok)
  assert.matches("class M is gone", report)
  assert.same({ "ran" }, game:Output())
  assert.equal(1, #game:Errors())
end)

it("a property that is renamed starts afresh, and a component that is renamed ends and begins", function()
  local source = [[
    local Part = Class("Part", Component)
    function Part:BeginPlay() print("+" .. self.Name) end
    function Part:EndPlay() print("-" .. self.Name) end
    return Class("M", Actor, { Properties = { %s = 1 }, Components = { %s = Part } })]]
  local game = start(source:format("Hp", "Arm"))
  game:Eval(function() World:SpawnActor("m").Hp = 7 end)
  edit(game, source:format("Health", "Leg"))
  assert.equal(1, game:Eval(function() return World:GetActorOfClass("m").Health end))
  assert.same({ "+Arm", "-Arm", "+Leg" }, game:Output())
end)

it("listeners keep their place, whether they were edited or not", function()
  local source = [[
    local M = Class("M", Actor, { Events = { "OnBell" } })
    function M:BeginPlay()
      self.OnBell:Add(self, function() print("%s first") end)
      self.OnBell:Add(self, "Second")
      self.OnBell:Add(self, function() print("third") end)
    end
    function M:Second() print("%s second") end
    return M]]
  local game = start(source:format("old", "old"))
  game:Eval(function() World:SpawnActor("m") end)
  edit(game, source:format("new", "new"))
  game:Eval(function() World:GetActorOfClass("m").OnBell:Broadcast() end)
  assert.same({ "new first", "new second", "third" }, game:Output())
end)

it("the trial of an edit prints nothing, and a refused edit does not give its random numbers back", function()
  local function draw() return math.random(1e9) end
  local untouched, game = start("return 1"), start("return 1")
  local first, second = untouched:Eval(draw), untouched:Eval(draw)
  game:Eval(function() require("m") end)
  assert.is_false((game:Edit { ["scripts/m.lua"] = "print(math.random(1e9)) error('oops')" }))
  assert.same({ tostring(first) }, game:Output())
  assert.equal(second, game:Eval(draw))
  assert.equal(1, #game:Errors())
end)

it("a pool of a class that was renamed hands out no more of it", function()
  local game = start([[return Class("Shot", Actor)]])
  game:Eval(function() World.GameMode.shots = World:CreatePool("m", 2) end)
  edit(game, [[return Class("Bullet", Actor)]])
  local _, problem = pcall(game.Eval, game, function() World.GameMode.shots:Acquire() end)
  assert.matches("the class Shot was removed by a reload", problem)
end)
