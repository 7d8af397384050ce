describe("WaitFor with seconds", function()
  local function source(seconds)
    return ([[
      local Mode = Class("Mode", GameMode, { Events = { "OnRung" } })
      function Mode:Listen() print(WaitFor(self.OnRung, %s)) Wait(5) print("later") end
      return Experience { GameMode = Mode }]]):format(seconds)
  end
  local function start(seconds)
    local game = Test.Start { Files = { ["experiences/test.lua"] = source(seconds) } }
    game:Eval(function() World.GameMode.task = World.GameMode:StartTask("Listen") end)
    return game
  end
  local function ring() World.GameMode.OnRung:Broadcast("ding", 2) end

  it("returns nil and 'timeout', and no longer listens", function()
    local game = start(1)
    game:Step(0.9)
    assert.same({}, game:Output())
    game:Step(0.2)
    assert.same({ "nil\ttimeout" }, game:Output())
    game:Eval(ring)
    assert.same({}, game:Output())
  end)

  it("returns the arguments of an event that comes in time, and its timer wakes no later wait", function()
    local game = start(1)
    game:Eval(ring)
    game:Step(2)
    assert.same({ "ding\t2" }, game:Output())
  end)

  it("times out at once if the time has passed already", function()
    local game = start(-1)
    game:Step(0.1)
    assert.same({ "nil\ttimeout" }, game:Output())
  end)

  it("ends with a task that is cancelled", function()
    local game = start(1)
    game:Eval(function() World.GameMode.task:Cancel() end)
    game:Step(2)
    assert.same({}, game:Output())
  end)

  it("keeps its time through a reload", function()
    local game = start(1)
    assert(game:Edit { ["experiences/test.lua"] = source(9) })
    game:Step(1.1)
    assert.same({ "nil\ttimeout" }, game:Output())
  end)
end)
