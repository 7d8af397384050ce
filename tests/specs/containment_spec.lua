-- One failure stays small: it costs one callback or one player, and never the room.

-- Starts a game whose GameMode has the given methods and settings.
local function start(methods, settings)
  return Test.Start {
    Files = {
      ["experiences/test.lua"] = [[return Experience{ GameMode = "mode" }]],
      ["scripts/mode.lua"] = ([[local Mode = Class("Mode", GameMode, { %s }) %s return Mode]]):format(
        settings or "",
        methods or ""
      ),
    },
  }
end

describe("a cue of an actor that does not replicate", function()
  it("reaches the others when one player's controller was torn off", function()
    local game = start()
    game:Join {}
    local other = game:Join {}
    other:Eval(function()
      World:ListenForCues(World.GameState, "Bang", function() print("heard") end)
    end)
    game:Eval(function()
      World:GetActorsOfClass(PlayerController)[1]:TearOff()
      World.GameMode:SendCue("Bang")
    end)
    game:Step(0.5)
    assert.same({ "heard" }, other:Output())
  end)

  it("can be sent while a player's controller is still being made", function()
    local game = start [[
      function Mode:BeginPlay() World.GameState.OnPlayerAdded:Add(self, function() self:SendCue("Hello") print("sent") end) end]]
    game:Join {}
    assert.same({ "sent" }, game:Output())
  end)
end)

describe("a noisy error", function()
  local function errorsOf(noise)
    local game = start(([[
      function Mode:Fail(text) error(text) end
      function Mode:BeginPlay()
        local n = 0
        self.noise = self:Every(0.001, function() n = n + 1 self:Fail(self.text or %s) end)
        self:After(4, function() self.text = "another from the same place" end)
        self:After(5, function() self:Fail("one from elsewhere") end)
      end]]):format(noise))
    game:Step(6)
    return game:Errors()
  end

  it("whose numbers change hides no other error, even of its own line", function()
    local errors = errorsOf([["no target at " .. n / 7]])
    assert.equal(13, #errors)
    assert.matches("count as repeats", errors[11])
    assert.matches("another from the same place", errors[12])
    assert.matches("one from elsewhere", errors[13])
  end)

  it("whose words change hides no error from elsewhere", function()
    local errors = errorsOf([[tostring(n):gsub(".", function(digit) return string.char(97 + digit) end)]])
    assert.equal(22, #errors)
    assert.matches("one from elsewhere", errors[22])
  end)

  it("has its count logged at 10, 100 and 1,000", function()
    local game = start [[function Mode:Tick() error("again") end]]
    game:Step(40)
    local counts = {}
    for _, warning in ipairs(game:Warnings()) do
      table.insert(counts, warning:match("repeats=(%d+)"))
    end
    assert.same({ "10", "100", "1000" }, counts)
    assert.equal(1, #game:Errors())
  end)

  it("is cut short if it quotes a huge text", function()
    local game = start [[function Mode:BeginPlay() error(("x"):rep(1e6)) end]]
    assert.is_true(#game:Errors()[1] < 5000)
  end)

  it("is logged afresh after a reload", function()
    local game = start [[function Mode:Tick() error("again") end]]
    game:Step(1)
    assert.equal(1, #game:Errors())
    assert(game:Edit { ["scripts/other.lua"] = "return 1" })
    game:Step(1)
    assert.equal(1, #game:Errors())
  end)
end)

describe("a chain stops at 64", function()
  for _, kind in ipairs { "owners", "attachments", "components" } do
    for _, from in ipairs { "top", "bottom", "both ends" } do
      it(("%s, when it is built from the %s"):format(kind, from), function()
        local linked, why = start():Eval(function(what, order)
          local items, host = {}, World:SpawnActor(Actor)
          for i = 1, 65 do
            items[i] = what == "components" and host:AddComponent(Component) or World:SpawnActor(Actor)
          end
          for n = 1, 64 do
            local i = order == "top" and n or order == "bottom" and 65 - n or (n + 31) % 64 + 1
            local ok, err = pcall(function()
              if what == "owners" then
                items[i + 1].Owner = items[i]
              else
                items[i + 1]:AttachTo(items[i])
              end
            end)
            if not ok then return n - 1, err end
          end
        end, kind, from)
        assert.equal(63, linked)
        assert.matches("longer than 64", why)
      end)
    end
  end
end)
