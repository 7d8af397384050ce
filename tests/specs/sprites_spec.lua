local SLIME = [[
  local sheet = SpriteSheet{
    Columns = 4, Rows = 2, FrameRate = 8,
    Animations = { idle = { 1, 2 }, hit = { From = 8, To = 6, FrameRate = 20, Loop = false } },
  }
  return Class("Slime", Actor, {
    Replicates = true,
    Components = {
      Look = Visual{ Sprite = "slime.png", Sheet = sheet, Animation = "idle" },
      Own = Visual{ Sprite = "glow.png", Replicates = false, Upright = true, RelativeLocation = Vector(0, -1, 0) },
    },
  })
]]

local function start(slime)
  return Test.Start {
    Files = {
      ["experiences/test.lua"] = [[return Experience{ Actors = { { Class = "slime", Location = Vector(3, 0, 0) } } }]],
      ["scripts/slime.lua"] = slime or SLIME,
    },
  }
end

--- Returns a visual as a machine's player sees it, and the seconds for which its animation has run.
local function seen(machine, sprite)
  local screen = machine:Eval(function() return World:GetLocalPlayerController():GetScreen() end)
  for _, actor in ipairs(screen.Actors) do
    for _, look in ipairs(actor.Visuals) do
      if look.Sprite == (sprite or "slime.png") then
        return look, (screen.Time - look.AnimationStart) * look.PlayRate
      end
    end
  end
end

local function age(machine, sprite) return select(2, seen(machine, sprite)) end

local function set(machine, component, values)
  machine:Eval(function(name, all)
    for key, value in pairs(all) do
      World:GetActorOfClass("slime")[name][key] = value
    end
  end, component, values)
end

local function play(machine, component, animation)
  machine:Eval(
    function(name, which) World:GetActorOfClass("slime")[name]:PlayAnimation(which) end,
    component,
    animation
  )
end

describe("a sprite", function()
  it("is on the screen with its sheet and all that the server wrote", function()
    local game = start()
    local client = game:Join {}
    set(
      game,
      "Look",
      { FlipX = true, Tint = "#F00", Frame = 3, SortByY = true, Fit = "Tile", Filter = "Crisp", Loop = false }
    )
    game:Step(0.5)
    local look = seen(client)
    assert.same(
      { true, false, "#ff0000", 3, true, "Tile", "Crisp", false },
      { look.FlipX, look.FlipY, look.Tint, look.Frame, look.SortByY, look.Fit, look.Filter, look.Loop }
    )
    assert.same({
      { Name = "idle", Frames = { 1, 2 }, FrameRate = 8, Loop = true },
      { Name = "hit", Frames = { 8, 7, 6 }, FrameRate = 20, Loop = false },
    }, look.Sheet.Animations)
    assert.is_nil(client:Received():find('Columns":4', 1, true))
  end)

  it("turns with its actor unless it is upright", function()
    local game = start()
    local client = game:Join {}
    game:Eval(function()
      local slime = World:GetActorOfClass("slime")
      slime.ReplicateMovement, slime.Rotation = true, Rotator(0, 90, 0)
    end)
    game:Step(1)
    local upright = seen(client, "glow.png")
    assert.near(90, seen(client).Yaw, 0.1)
    assert.same({ 0, 3, -1 }, { upright.Yaw, upright.Location.X, upright.Location.Y })
  end)
end)

describe("an animation", function()
  it("starts when its name changes, and again with PlayAnimation", function()
    local game = start()
    local client = game:Join {}
    game:Step(2)
    set(game, "Look", { Animation = "hit" })
    game:Step(1)
    assert.equal("hit", seen(client).Animation)
    assert.near(1, age(client), 0.15)
    set(game, "Look", { Animation = "hit" })
    game:Step(1)
    assert.near(2, age(client), 0.15)
    play(game, "Look", "hit")
    game:Step(0.3)
    assert.near(0.3, age(client), 0.15)
  end)

  it("loses no frames to a slow network", function()
    local game = start()
    local client = game:Join {}
    game:SetNet { Latency = 0.15 }
    game:Step(2)
    play(game, "Look", "hit")
    for _ = 1, 100 do
      if seen(client).Animation == "hit" then break end
      game:Step(1 / 60)
    end
    assert.near(0, age(client), 0.04)
  end)

  it("is not played again for a player who joins later", function()
    local game = start()
    game:Join {}
    play(game, "Look", "hit")
    game:Eval(function()
      local slime = World:GetActorOfClass("slime")
      slime:AddComponent(Visual { Sprite = "added.png" }, "Added"):PlayAnimation("open")
    end)
    game:Step(5)
    local late = game:Join {}
    assert.near(5, age(late), 1)
    assert.near(5, age(late, "added.png"), 1)
  end)

  it("is a client's to choose only on a visual that does not replicate", function()
    local game = start()
    local client, other = game:Join {}, game:Join {}
    game:Step(1)
    assert.has_error(function() play(client, "Look", "hit") end)
    play(client, "Own", "pulse")
    game:Step(0.5)
    assert.same({ "pulse", "" }, { seen(client, "glow.png").Animation, seen(other, "glow.png").Animation })
    assert.near(0.5, age(client, "glow.png"), 0.05)
  end)

  it("goes on from its frame when its rate changes", function()
    local game = start()
    local client = game:Join {}
    play(client, "Own", "pulse")
    game:Step(1)
    set(client, "Own", { PlayRate = 3 })
    assert.near(1, age(client, "glow.png"), 0.05)
    game:Step(1)
    assert.near(4, age(client, "glow.png"), 0.15)
  end)

  it("runs on through a reload, which changes its sheet", function()
    local game = start()
    local client = game:Join {}
    play(game, "Look", "hit")
    game:Step(2)
    assert.is_true((game:Edit { ["scripts/slime.lua"] = SLIME:gsub("FrameRate = 20", "FrameRate = 30") }))
    game:Step(1)
    assert.equal(30, seen(client).Sheet.Animations[2].FrameRate)
    assert.is_true(age(client) > 2.8)
  end)
end)

describe("SpriteSheet", function()
  for fields, problem in pairs({
    ["Columns = 0"] = "at least 1 of both Columns and Rows",
    ["Columns = 128, Rows = 64"] = "count frames, not pixels",
    ["Columns = 4, FrameRate = 1/0"] = "frames a second",
    ["Columns = 4, Colums = 2"] = 'did you mean "Columns"',
    ["Columns = 4, Animations = { walk = { 0, 1 } }"] = '"walk" has the frame 0, and the sheet\'s frames count from 1 to 4',
    ["Columns = 4, Animations = { walk = { From = 1, To = 2^50 } }"] = "count from 1 to 4",
    ["Columns = 4, Animations = { walk = { From = 1 } }"] = "both From and To",
    ["Columns = 4, Animations = { walk = {} }"] = "has no frames",
  }) do
    it("refuses " .. fields, function()
      local ok, message = pcall(loadstring("return SpriteSheet{ " .. fields .. " }"))
      assert.is_false(ok)
      assert.is_truthy(tostring(message):find(problem, 1, true), message)
    end)
  end
end)
