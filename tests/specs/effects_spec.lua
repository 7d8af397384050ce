local GAME = [[
local Hero = Class("Hero", Pawn, { Components = { Movement = CharacterMovement { Speed = 4 } } })
local Mill = Class("Mill", Actor, { Replicates = true, Components = { Hum = Audio { File = "hum.ogg", Range = 10 } } })
return Experience {
  PawnData = PawnData { PawnClass = Hero, InputConfig = "std.input.top_down" },
  Actors = { { Class = Mill, Name = "mill", Location = Vector(6, 0, 0) } },
  Actions = {
    Action.AddMusic { File = "theme.ogg", Volume = 0.5 },
    Action.AddCueEffects { Effects = {
      Hit = { Sound = "hit.wav", Text = "-{Magnitude} {Weapon}{Nothing}", Shake = 0.25 },
      ["Hit.Head"] = { Particles = { { Count = 3, Color = "red" }, { Color = "team" } }, Sprite = { File = "star.png", Size = 2 } },
    } },
  },
}]]

local function start(options)
  options = options or {}
  options.Files = { ["experiences/test.lua"] = GAME }
  return Test.Start(options)
end

local function edit(game, old, new)
  local from, to = GAME:find(old, 1, true)
  return game:Edit { ["experiences/test.lua"] = GAME:sub(1, from - 1) .. new .. GAME:sub(to + 1) }
end

local function screen() return World:GetLocalPlayerController():GetScreen() end

local function send(game, tag, options)
  game:Eval(function(...) World:GetPlacedActor("mill"):SendCue(...) end, tag, options)
  game:Step(0.3)
end

describe("a cue's data", function()
  it("reaches listeners and the screen", function()
    local game = start()
    local ann = game:Join {}
    ann:Eval(function()
      World:ListenForCues(World.GameState, "Hit", function(_, _, cue)
        local data = cue.Data
        print(data.Weapon, data.Depth, data.Critical, data.Normal and data.Normal:Length())
      end)
    end)
    send(game, "Hit", { Data = { Weapon = '검 "<b>', Depth = 0.125, Critical = false, Normal = Vector(3, 4, 0) } })
    send(game, "Hit")
    assert.same({ '검 "<b>\t0.125\tfalse\t5', "nil\tnil\tnil\tnil" }, ann:Output())
    assert.equal(0.125, ann:Eval(screen).Cues[1].Data.Depth)
  end)

  it("is refused if it is not plain, or too large", function()
    local game = start()
    local function problem(make)
      return game:Eval(function(source)
        local mill = World:GetPlacedActor("mill")
        return select(2, pcall(mill.SendCue, mill, "Hit", { Data = { Bad = loadstring("return " .. source)() } }))
      end, make)
    end
    for _, source in ipairs { "{}", "print", "World.GameState", "math.huge", "'\\255'" } do
      assert.matches('"Bad" is not one of those', problem(source))
    end
    assert.matches("over the limit of 512", problem("('x'):rep(600)"))
  end)
end)

describe("a cue's effect", function()
  it("is that of the nearest tag, with the cue's values in its text", function()
    local game = start()
    local ann = game:Join {}
    send(game, "Hit.Leg", { Magnitude = 12.34, Data = { Weapon = "axe" } })
    send(game, "Hit.Head")
    send(game, "Other")
    local seen = ann:Eval(screen)
    local leg, head = unpack(seen.Effects)
    assert.equal(2, #seen.Effects)
    assert.same(
      { "hit.wav", 30, "-12.3 axe", 0.25 },
      { leg.Sound.File, leg.Sound.Range, leg.Text.Text, leg.Shake.Strength }
    )
    assert.equal(Vector(6, 0, 0), leg.Location)
    assert.is_nil(head.Sound)
    assert.same({ 3, "#ef4b4b", "team" }, { head.Particles[1].Count, head.Particles[1].Color, head.Particles[2].Color })
    assert.same({ true, true, false }, { seen.Cues[1].HasEffect, seen.Cues[2].HasEffect, seen.Cues[3].HasEffect })
    game:Step(2)
    assert.same({}, ann:Eval(screen).Effects)
  end)

  it("follows a hot reload, and plays once", function()
    local game = start()
    local ann = game:Join {}
    assert(edit(game, "hit.wav", "thud.wav"))
    game:Step(0.3)
    send(game, "Hit")
    local effects = ann:Eval(screen).Effects
    assert.same({ 1, "thud.wav" }, { #effects, effects[1].Sound.File })
  end)

  it("has its mistakes named with their line", function()
    local game = start()
    for wrong, message in pairs {
      ["Shake = 3"] = "from 0 to 1, got 3",
      ["Shak = 1"] = 'did you mean "Shake"',
      ["Particles = { Color = 'rde' }"] = 'did you mean "red"',
      ["Sprite = { Size = 2 }"] = "File is missing",
    } do
      local worked, report = edit(game, "Shake = 0.25", wrong)
      assert.is_false(worked)
      assert.matches("test.lua:9", report)
      assert.matches(message, report)
    end
    game:Errors()
  end)

  it("is not shown to a player at the server who is too far to be told", function()
    local game = start { Mode = "ListenServer" }
    game:Eval(function() World:GetLocalPlayerController().Pawn.Location = Vector(5000, 0, 0) end)
    send(game, "Hit")
    assert.same({}, game:Eval(screen).Effects)
  end)
end)

describe("PlayEffect", function()
  it("plays on its own machine, with or without a place", function()
    local game = start()
    local ann, bob = game:Join {}, game:Join {}
    ann:Eval(function()
      World:PlayEffect { Sound = "click.wav" }
      World:PlayEffect({ Text = "origin" }, Vector(0, 0, 0))
      World:PlayEffect({ Text = "mill" }, World:GetPlacedActor("mill"))
    end)
    game:Eval(function() World:PlayEffect { Sound = "nobody.wav" } end)
    game:Step(0.3)
    local click, origin, mill = unpack(ann:Eval(screen).Effects)
    assert.is_nil(click.Location)
    assert.same({ 0, 6 }, { origin.Location.X, mill.Location.X })
    assert.same({}, bob:Eval(screen).Effects)
  end)

  it("keeps only the latest", function()
    local game = start { Mode = "Standalone" }
    game:Eval(function()
      for i = 1, 1000 do
        World:PlayEffect { Text = tostring(i) }
      end
    end)
    local effects = game:Eval(screen).Effects
    assert.same({ 256, "1000" }, { #effects, effects[256].Text.Text })
  end)

  it("has IDs that go on rising after travel", function()
    local game = start { Mode = "Standalone" }
    local function play()
      World:PlayEffect { Sound = "click.wav" }
      return World:GetLocalPlayerController():GetScreen().Effects[1].ID
    end
    local before = game:Eval(play)
    game:Eval(function() World:ServerTravel("test") end)
    game:Step(1)
    assert.is_true(game:Eval(play) > before)
  end)
end)

describe("an Audio component", function()
  it("is heard within its range while it plays", function()
    local game = start()
    local ann = game:Join {}
    local function after(change)
      game:Eval(change)
      game:Step(0.5)
      return ann:Eval(screen).Loops
    end
    local loops = after(function() World:GetPlacedActor("mill").Hum.Pitch = 1.5 end)
    assert.same({ 1, "hum.ogg", 1.5, 6 }, { #loops, loops[1].File, loops[1].Pitch, loops[1].Location.X })
    assert.same({}, after(function() World:GetPlayerControllers()[1].Pawn.Location = Vector(-5, 0, 0) end))
    assert.equal(1, #after(function() World:GetPlacedActor("mill").Hum.Range = 0 end))
    assert.same({}, after(function() World:GetPlacedActor("mill").Hum.Playing = false end))
    assert.equal(1, #after(function() World:GetPlacedActor("mill").Hum.Playing = true end))
    assert.same({}, after(function() World:GetPlacedActor("mill"):Destroy() end))
  end)
end)

describe("music", function()
  it("is the newest that has not ended, and follows a hot reload", function()
    local game = start()
    local ann = game:Join {}
    assert.same({ File = "theme.ogg", Volume = 0.5 }, ann:Eval(screen).Music)
    ann:Eval(function() World:PlayMusic(World:GetPlacedActor("mill"), "boss.ogg") end)
    assert.equal("boss.ogg", ann:Eval(screen).Music.File)
    game:Eval(function() World:GetPlacedActor("mill"):Destroy() end)
    game:Step(0.3)
    assert.equal("theme.ogg", ann:Eval(screen).Music.File)
    assert(edit(game, 'Action.AddMusic { File = "theme.ogg", Volume = 0.5 },', ""))
    game:Step(0.3)
    assert.is_nil(ann:Eval(screen).Music)
  end)
end)

describe("another player's Velocity", function()
  it("is steady while it walks, with jitter, is zero at rest, and ignores a teleport", function()
    local game = start { Net = { Latency = 0.075, Jitter = 0.02 } }
    local ann, bob = game:Join { Name = "Ann" }, game:Join { Name = "Bob" }
    local function speeds(seconds)
      local least, most = math.huge, 0
      for _ = 1, seconds * 30 do
        game:Step(1 / 30)
        local speed = bob:Eval(function() return World.GameState.PlayerArray[1].Pawn.Movement.Velocity:Length() end)
        least, most = math.min(least, speed), math.max(most, speed)
      end
      return least, most
    end
    game:Step(1)
    ann:Key("S", true)
    game:Step(1)
    local least, most = speeds(2)
    assert.is_true(least > 3.5 and most < 4.5, least .. " to " .. most)
    assert.is_true(bob:Eval(function() return World.GameState.PlayerArray[1].Pawn.Movement.Velocity.Y > 0 end))
    ann:Key("S", false)
    game:Step(1.5)
    game:Eval(function() World:GetPlayerControllers()[1].Pawn.Location = Vector(-20, 0, 0) end)
    assert.same({ 0, 0 }, { speeds(1) })
  end)
end)
