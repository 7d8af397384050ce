local function start(methods)
  return Test.Start {
    Files = {
      ["experiences/test.lua"] = [[return Experience{ Actors = { { Class = "thing" } }, Options = { Limit = 1 } }]],
      ["scripts/thing.lua"] = [[local Thing = Class("Thing", Actor, { Events = { "OnPing" }, Properties = {
        Health = Type.Int{ Replicate = "All" }, Hand = Type.List{ Of = Type.String, MaxLength = 2 },
      } }) ]] .. (methods or "") .. " return Thing",
    },
  }
end

describe("a slip of the pen", function()
  for _, case in ipairs {
    { "thing.health = 3", 'did you mean "Health"' },
    { "thing.Health = 2.5", "math.floor" },
    { "thing.Health = 0 / 0", "divided by zero" },
    { "thing.Location.X = 3", "a Vector never changes" },
    { "thing.Destroy()", "with a colon" },
    { "thing:After(1, 'Destory')", 'did you mean "Destroy"' },
    { "thing.Hand = { 'a', 'b', 'c' }", "MaxLength of 2" },
    { "thing.Owner = thing", "a circle" },
    { "thing:AddComponent(Actor)", "a subclass of Component, got Actor" },
    { "thing:Destroy() print(thing.Health)", "has been destroyed" },
    { "Wait(1)", "inside a task" },
    { "World:SpawnActor('Thing')", "letter case" },
    { "World.Options.Limit = 2", "read%-only" },
  } do
    it("is explained for " .. case[1], function()
      local game = start("function Thing.Slip(thing) " .. case[1] .. " end function Thing:Tick() self:Slip() end")
      game:Step(0.2)
      local errors = game:Errors()
      assert.equal(1, #errors)
      assert.matches("^scripts/thing.lua:3: .*" .. case[2], errors[1])
    end)
  end
end)

describe("a runaway", function()
  local function twice(call)
    return "function Thing:BeginPlay() self:Grow() end function Thing:Grow() " .. call:rep(2) .. " end"
  end

  for _, case in ipairs {
    {
      "event",
      "function Thing:BeginPlay() self.OnPing:Add(self, 'BeginPlay') self.OnPing:Broadcast() end",
      "stack overflow",
    },
    { "spawn", "function Thing:BeginPlay() World:SpawnActor(Thing) end", "stack overflow" },
    { "timer that sets two more", twice("self:NextTick('Grow') "), "500000 timers" },
    { "task that starts two more", twice("self:StartTask(function() Wait(0) self:Grow() end) "), "50000 tasks" },
  } do
    it(case[1] .. " is stopped, and a player can still join", function()
      local game = start(case[2])
      game:Step(2)
      assert.matches(case[3], table.concat(game:Errors()))
      local client = game:Join {}
      assert.is_true(client:IsConnected())
      client:Errors() -- it runs the same script, and so may meet the same limit
    end)
  end
end)
