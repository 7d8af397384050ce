local function guard(methods)
  return {
    ["scripts/guard.lua"] = [[
      local Guard = Class("Guard", Actor, { Replicates = true, Components = { States = "std.state_machine" } })
      function Guard:OnEnter_Idle() print("idle") end ]] .. methods .. " return Guard",
  }
end

local function start(methods)
  local files = guard(methods)
  files["experiences/test.lua"] = [[return Experience{ Actors = { { Class = "guard" } } }]]
  return Test.Start { Files = files }
end

local function state() return World:GetActorOfClass("guard").States.State end

local WALKS = [[
  function Guard:OnThink_Idle(seconds) if seconds > 1 then return "Walk" end end
  function Guard:OnExit_Idle() print("up") end
  function Guard:OnEnter_Walk() print("walk") end ]]

describe("std.state_machine", function()
  it("enters, thinks and leaves, on the server alone", function()
    local game = start(WALKS)
    local ann = game:Join {}
    game:Step(2)
    assert.same({ "idle", "up", "walk" }, game:Output())
    assert.equal("Walk", game:Eval(state))
    assert.same({}, ann:Output())
  end)

  it("keeps its state and its time through a reload, and runs the new code", function()
    local game = start(WALKS)
    game:Step(5)
    game:Output()
    assert(game:Edit(guard(WALKS .. [[function Guard:OnThink_Walk(seconds) return seconds > 3 and "Idle" end]])))
    game:Step(0.3)
    assert.same({ "idle" }, game:Output())
  end)

  it("starts again when an edit removes its state", function()
    local game = start(WALKS)
    game:Step(2)
    assert(game:Edit(guard("")))
    game:Step(0.3)
    assert.equal("Idle", game:Eval(state))
    assert.matches("removed the state Walk", game:Logs()[1].Text)
  end)

  it("thinks for a controller under server/ only while that has a pawn", function()
    local game = start("")
    assert(game:Edit {
      ["scripts/server/brain.lua"] = [[
        local Brain = Class("Brain", AIController, { Components = { States = "std.state_machine" } })
        function Brain:OnEnter_Idle() print(self.Pawn ~= nil) end
        return Brain]],
    })
    game:Eval(function() World:SpawnActor("server.brain") end)
    game:Step(1)
    assert.same({ "idle" }, game:Output())
    game:Eval(function() World:GetActorOfClass("server.brain"):Possess(World:SpawnActor(Pawn)) end)
    game:Step(1)
    assert.same({ "true" }, game:Output())
  end)

  it("lets a state destroy the actor", function()
    local game = start([[function Guard:OnThink_Idle() self:Destroy() return "Idle" end]])
    game:Step(1)
    assert.is_false(game:Eval(function() return World:GetActorOfClass("guard") ~= nil end))
  end)

  for problem, methods in pairs {
    ['no state "Wlak".*OnThink_Idle returned it'] = [[function Guard:OnThink_Idle() return "Wlak" end]],
    ["in a circle"] = [[function Guard:OnThink_Idle() return "A" end function Guard:OnEnter_A() return "A" end]],
  } do
    it("reports " .. problem, function()
      local game = start(methods)
      game:Step(1)
      assert.matches(problem, game:Errors()[1])
    end)
  end
end)
