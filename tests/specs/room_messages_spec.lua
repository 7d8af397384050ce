local SOURCE = [[
  local Mode = Class("Mode", GameMode)
  function Mode:BeginPlay() self.subscription = Rooms.Subscribe(self, "boss", "OnBoss") end
  function Mode:OnBoss(value) print(%s) end
  return Experience { GameMode = Mode }]]

local function files(printed) return { ["experiences/test.lua"] = SOURCE:format(printed or "Json.Encode(value)") } end
local function publish(topic, value) return Rooms.Publish(topic, value) end

describe("messages between rooms", function()
  local game, other

  before_each(function()
    game = Test.Start { Files = files() }
    other = game:GetRoom(game:Eval(function() return Rooms.Create() end))
    game:Step(0.5)
  end)

  it("reach every subscriber in order, in a later frame, and in another game too", function()
    local elsewhere = Test.Start { Files = files() }
    assert.is_true(game:Eval(publish, "boss", { Name = "Lich" }))
    game:Eval(publish, "Boss", "another topic")
    game:Eval(publish, "boss")
    assert.same({}, game:Output())
    game:Step(0.1)
    elsewhere:Step(0.1)
    for _, room in ipairs { game, other, elsewhere } do
      assert.same({ '{"Name":"Lich"}', "null" }, room:Output())
    end
  end)

  it("give each subscriber its own copy, until it ends or cancels", function()
    other:Eval(function()
      World.GameMode.subscription:Cancel()
      for _ = 1, 2 do
        Rooms.Subscribe(World:SpawnActor(Actor), "boss", function(actor, value)
          print(table.remove(value))
          actor:Destroy()
        end)
      end
    end)
    game:Eval(publish, "boss", { 1, 2 })
    game:Eval(publish, "boss", { 3 })
    game:Step(3)
    assert.same({ "2", "2" }, other:Output())
    game:Eval(publish, "boss", "before")
    other:Eval(function() World.GameMode:BeginPlay() end)
    game:Eval(publish, "boss", "after")
    game:Step(0.1)
    assert.same({ '"after"' }, other:Output())
  end)

  it("are not lost in a reload", function()
    game:Eval(publish, "boss", "Lich")
    assert(game:Edit(files("'edited ' .. value")))
    game:Step(0.1)
    assert.same({ "edited Lich" }, other:Output())
  end)

  it("give a problem when they are too large or too many", function()
    local ok, problem = game:Eval(publish, "boss", ("x"):rep(4095))
    assert.is_nil(ok)
    assert.matches("the message is too large: the limit is 4096 bytes", problem)
    assert.matches(
      "more than 100 messages a second",
      game:Eval(function()
        for _ = 1, 500 do
          assert(Rooms.Publish("boss", ("x"):rep(4094)))
        end
        return select(2, Rooms.Publish("boss", 1))
      end)
    )
    game:Step(0.2)
    assert.equal(500, #other:Output())
    assert.is_true(game:Eval(publish, "boss", 1))
  end)

  it("are dropped, with a warning, by a room that has fallen behind", function()
    local behind = Test.Start { Files = files() }
    for _ = 1, 5 do
      game:Eval(function()
        for i = 1, 450 do
          assert(Rooms.Publish("boss", i))
        end
      end)
      game:Step(5)
    end
    behind:Step(2.5)
    assert.equal(2048, #behind:Output())
    assert.matches("dropped=202", behind:Warnings()[1])
  end)

  it("are for the server, and for plain values", function()
    local function fails(machine, pattern, ...)
      assert.matches(pattern, select(2, pcall(machine.Eval, machine, publish, ...)))
    end
    fails(game:Join(), "only the server", "boss", 1)
    fails(game, "expected a name of 1 to 200 bytes", "", 1)
    fails(game, "a Vector or a Rotator cannot go here", "boss", Vector(1, 2, 3))
    assert.matches(
      "got a Secret",
      game:Eval(function() return select(2, pcall(Rooms.Publish, "boss", Secret("backend"))) end)
    )
  end)
end)
