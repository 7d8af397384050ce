local function start(source)
  local game = Test.Start { Files = { ["experiences/test.lua"] = source } }
  game:Step(0.1)
  return game
end

local function experience(code)
  return 'local Mode = Class("Mode", GameMode, { Events = { "OnRung" } })\n'
    .. code
    .. "\nreturn Experience { GameMode = Mode }"
end

describe("a weak table", function()
  local holders = {
    ["a field"] = { "self.x = x", "self.x = nil" },
    ["a field of a class"] = { "Mode.x = x", "Mode.x = nil" },
    ["a local of a module"] = { "held = x", "held = nil" },
    ["a timer"] = { "self.h = self:After(99, function() return x end)", "self.h:Cancel()" },
    ["a listener"] = { "self.h = self.OnRung:Add(self, function() return x end)", "self.h:Cancel()" },
    ["a message's listener"] = { 'self.h = Messages.Listen(self, "A", function() return x end)', "self.h:Cancel()" },
    ["a task"] = { "self.h = self:StartTask(function(_, y) Wait(99) return y end, x)", "self.h:Cancel()" },
    ["a task's condition"] = {
      "self.h = self:StartTask(function() WaitUntil(function() return not x end) end)",
      "self.h:Cancel()",
    },
    ["a field of another actor"] = {
      "World:SpawnActor(Crate).x = x",
      "for _, crate in ipairs(World:GetActorsOfClass(Crate)) do crate:Destroy() end",
    },
  }
  for name, code in pairs(holders) do
    it("keeps what " .. name .. " holds, and no longer", function()
      local game = start(experience(([[
        local Crate, weak, held = Class("Crate", Actor), setmetatable({}, { __mode = "v" }), nil
        function Mode:BeginPlay() local x = {} weak[1] = x %s end
        function Mode:Release() %s end
        function Mode:Has() collectgarbage() return weak[1] ~= nil end]]):format(code[1], code[2])))
      local function has() return World.GameMode:Has() end
      assert.is_true(game:Eval(has))
      game:Eval(function() World.GameMode:Release() end)
      assert.is_false(game:Eval(has))
    end)
  end

  it("keeps what an action's function holds", function()
    local game = start([[
      Weak = setmetatable({}, { __mode = "v" })
      local function action()
        local x = {}
        Weak[1] = x
        return Action.Custom { Activate = function() return x end }
      end
      return Experience { Actions = { action() } }]])
    assert.is_true(game:Eval(function()
      collectgarbage()
      return rawget(_G, "Weak")[1] ~= nil
    end))
  end)

  local shared = { kept = {} }
  local weak = setmetatable({ shared.kept }, { __mode = "v" })
  it("keeps what only a later test holds", function() collectgarbage() end)
  it("(the later test)", function() assert.equal(shared.kept, weak[1]) end)

  local notes = experience([[
    local Crate, notes = Class("Crate", Actor), setmetatable({}, { __mode = "k" })
    function Mode:BeginPlay()
      self.key = {}
      notes[self.key], notes[World:SpawnActor(Crate)] = "table", "actor"
    end
    function Mode:Drop()
      self.key = nil
      World:GetActorsOfClass(Crate)[1]:Destroy()
    end
    function Mode:Notes()
      collectgarbage()
      local all = {}
      for _, note in pairs(notes) do all[#all + 1] = note end
      table.sort(all)
      return all
    end
    collectgarbage() -- in a reload, the live notes are out of reach here]])
  local function notesOf() return World.GameMode:Notes() end

  it("keeps an actor in play, and stays weak across a hot reload", function()
    local game = start(notes)
    assert.same({ "actor", "table" }, game:Eval(notesOf))
    assert.is_true((game:Edit { ["experiences/test.lua"] = "-- edited\n" .. notes }))
    assert.same({ "actor", "table" }, game:Eval(notesOf))
    game:Eval(function() World.GameMode:Drop() end)
    game:Step(0.1)
    assert.same({}, game:Eval(notesOf))
  end)

  it("loses nothing in a reload that collects while a local has its new value", function()
    local source = experience([[
      Weak = Weak or setmetatable({}, { __mode = "v" })
      local state = {}
      collectgarbage()
      function Mode:BeginPlay() state = {} Weak[1] = state end
      function Mode:IsSame() return Weak[1] == state end]])
    local game = start(source)
    assert.is_true((game:Edit { ["experiences/test.lua"] = "-- edited\n" .. source }))
    assert.is_true(game:Eval(function() return World.GameMode:IsSame() end))
  end)
end)

it("prints the same names and counts in two runs", function()
  local source = experience([[
    function Mode:Tick()
      self.last = { World:SpawnActor(Actor) }
      print(self.last, Mode.Tick, collectgarbage("count"))
    end]])
  local first = start(source):Output()
  assert.is_true(#first > 0)
  assert.same(first, start(source):Output())
end)
