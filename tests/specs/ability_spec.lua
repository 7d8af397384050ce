local EFFECTS = [[
  local E = {}
  E.Hit = Class("Hit", Effect, { Add = { Health = -10 }, BlockedByTags = { "Immune" }, Cue = "Hit" })
  E.Haste = Class("Haste", Effect, { Duration = 2, Multiply = { Speed = 2 }, MaxStacks = 2 })
  E.Boots = Class("Boots", Effect, { Duration = math.huge, Add = { Speed = 1 } })
  E.Root = Class("Root", Effect, { Duration = 1, Override = { Speed = 0 }, GrantedTags = { "Status.Stunned" } })
  E.Giant = Class("Giant", Effect, { Duration = math.huge, Add = { MaxHealth = 50 } })
  E.Burning = Class("Burning", Effect, {
    Duration = 3, Period = 1, Add = { Health = -5 }, GrantedTags = { "Status.Burning" }, CancelledByTags = { "Wet" },
  })
  function E.Burning:OnRemoved() print("out") end
  return E
]]

local FIREBALL = [[
  local Fireball = Class("Fireball", Ability, {
    Cost = { Mana = 20 }, Cooldown = 2, GrantedTags = { "Casting" }, CancelledByTags = { "Status.Stunned" },
    ClientCanActivate = true,
  })
  function Fireball:CanActivate(word) if word == "no" then return "Not now" end end
  function Fireball:Activate(word)
    Wait(0.5)
    print("boom " .. tostring(word))
  end
  function Fireball:OnEnded(cancelled) if cancelled then print("cancelled") end end
  return Fireball
]]

local SET = [[
  return AbilitySet{
    Attributes = {
      MaxHealth = 100, Speed = 5,
      Health = { Default = 100, Min = 0, Max = "MaxHealth" },
      Mana = { Default = 50, Min = 0 },
    },
    Tags = { "Hero.Mage" },
    Abilities = { { Class = "fireball", Input = "Fire" }, { Class = "server.other", Input = "Use" } },
  }
]]

local function other(settings, body)
  return {
    ["scripts/server/other.lua"] = ([[
    local Other = Class("Other", Ability, { %s })
    function Other:Activate() %s end
    return Other
  ]]):format(settings, body),
  }
end

local function start(files, mode)
  local all = {
    ["experiences/test.lua"] = [[return Experience{ PawnData = PawnData{
      PawnClass = "hero", AbilitySets = { "set" },
      InputConfig = InputConfig{ Actions = { Fire = Input.Button{ "F" }, Use = Input.Button{ "E" } } },
    } }]],
    ["scripts/hero.lua"] = [[
      local Hero = Class("Hero", Pawn)
      function Hero:OnAbilityFailed(name, reason, detail) print(name .. " " .. reason .. " " .. detail) end
      return Hero
    ]],
    ["scripts/effects.lua"] = EFFECTS,
    ["scripts/fireball.lua"] = FIREBALL,
    ["scripts/set.lua"] = SET,
    ["scripts/server/other.lua"] = other("", "")["scripts/server/other.lua"],
  }
  for path, source in pairs(files or {}) do
    all[path] = source
  end
  local game = Test.Start { Files = all, Mode = mode }
  local owner = mode and game or game:Join {}
  game:Step(0.5)
  return game, owner
end

-- Calls a method of the first player's ability system.
local function call(machine, ...)
  return machine:Eval(function(method, ...)
    local system = World.GameState.PlayerArray[1].Pawn.AbilitySystem
    return system[method](system, ...)
  end, ...)
end

local function apply(game, name, values)
  return game:Eval(function(effect, with)
    local system = World.GameState.PlayerArray[1].Pawn.AbilitySystem
    return (system:ApplyEffect(require("effects")[effect], with))
  end, name, values)
end

local function get(machine, name) return call(machine, "GetAttribute", name) end

local function press(game, client, action)
  client:Input(action, true)
  game:Step(0.1)
  client:Input(action, false)
  game:Step(0.1)
end

local function problemOf(...) return select(2, pcall(...)) end

describe("attributes", function()
  it("stay within their bounds, which may be another attribute", function()
    local game = start()
    call(game, "SetBaseAttribute", "Health", 500)
    assert.equal(100, get(game, "Health"))
    call(game, "SetBaseAttribute", "MaxHealth", 60)
    call(game, "SetBaseAttribute", "MaxHealth", 100)
    assert.equal(60, get(game, "Health"))
    apply(game, "Hit", { Magnitude = 99 })
    assert.equal(0, get(game, "Health"))
  end)

  it("announce changes on every machine, with the source on the server", function()
    local game, owner = start()
    local watcher = game:Join {}
    for _, machine in ipairs({ game, owner, watcher }) do
      machine:Eval(function()
        local hero = World.GameState.PlayerArray[1].Pawn
        hero.AbilitySystem.OnAttributeChanged:Add(
          hero,
          function(self, name, value, old, source) print(name, value, old, source == self) end
        )
      end)
    end
    game:Eval(function()
      local hero = World.GameState.PlayerArray[1].Pawn
      hero.AbilitySystem:ApplyEffect(require("effects").Hit, { Source = hero })
    end)
    game:Step(0.3)
    assert.same({ "Health\t90\t100\ttrue" }, game:Output())
    assert.same({ "Health\t90\t100\tfalse" }, owner:Output())
    assert.same({ "Health\t90\t100\tfalse" }, watcher:Output())
    assert.equal("Hit", watcher:Eval(function() return World:GetLocalPlayerController():GetScreen().Cues[1].Tag end))
  end)

  it("name the mistake of a wrong name, or of a client that writes", function()
    local game, owner = start()
    assert.matches('did you mean "Health"', problemOf(get, game, "Helth"))
    assert.matches("only the server", problemOf(call, owner, "SetBaseAttribute", "Health", 1))
    assert.matches("only the server", problemOf(apply, owner, "Haste"))
    assert.matches("only the server", problemOf(call, owner, "ResetCooldown"))
  end)

  it("may destroy their actor from a listener", function()
    local game = start({
      ["scripts/hero.lua"] = [[
      local Hero = Class("Hero", Pawn)
      function Hero:OnAttributeChanged(name, value) if name == "Health" and value == 0 then self:Destroy() end end
      return Hero
    ]],
    }, "Standalone")
    apply(game, "Burning", { Magnitude = 20 })
    game:Step(0.8)
    call(game, "TryActivate", "fireball")
    game:Step(2)
    assert.same({ "cancelled", "out" }, game:Output())
  end)
end)

describe("effects", function()
  it("add, then multiply, unless one overrides, and leave the base alone", function()
    local game, owner = start()
    apply(game, "Haste")
    apply(game, "Boots")
    assert.equal(12, get(game, "Speed"))
    apply(game, "Root")
    game:Step(0.5)
    assert.same({ 0, 5 }, { get(owner, "Speed"), call(owner, "GetBaseAttribute", "Speed") })
    game:Step(1)
    assert.equal(12, get(owner, "Speed"))
    game:Step(60)
    assert.same({ { Name = "Boots", Stacks = 1, Remaining = math.huge } }, call(owner, "GetEffects"))
  end)

  it("stack up to a limit, and start their duration anew", function()
    local game = start()
    for _ = 1, 3 do
      apply(game, "Haste")
      game:Step(1.5)
    end
    assert.equal(20, get(game, "Speed"))
    game:Step(0.5)
    assert.equal(5, get(game, "Speed"))
  end)

  it("act once in each period, the last one too", function()
    local game = start()
    apply(game, "Burning")
    assert.same({ 100, true }, { get(game, "Health"), call(game, "HasTag", "Status") })
    game:Step(3)
    assert.same({ 85, false }, { get(game, "Health"), call(game, "HasTag", "Status") })
    assert.same({ "out" }, game:Output())
  end)

  it("are blocked, cancelled and removed by tags", function()
    local game = start()
    apply(game, "Burning")
    call(game, "AddTag", "Wet.Soaked")
    assert.same({}, call(game, "GetEffects"))
    assert.is_false(apply(game, "Burning"))
    call(game, "AddTag", "Immune")
    assert.is_false(apply(game, "Hit"))
    call(game, "RemoveTag", "Immune")
    assert.is_true(apply(game, "Hit"))
    apply(game, "Root")
    assert.is_true(call(game, "RemoveEffectsWithTag", "Status"))
    assert.equal(5, get(game, "Speed"))
  end)

  it("and cooldowns reach the owner alone, but tags reach everyone", function()
    local game, owner = start()
    local watcher = game:Join {}
    apply(game, "Burning")
    call(game, "TryActivate", "fireball")
    game:Step(1)
    assert.near(2, call(owner, "GetEffects")[1].Remaining, 0.2)
    assert.near(1, call(owner, "GetCooldown", "fireball"), 0.2)
    assert.same({ {}, {} }, { call(watcher, "GetEffects"), call(watcher, "GetAbilities") })
    assert.is_true(call(watcher, "HasTag", "Status.Burning"))
  end)
end)

describe("an ability", function()
  it("runs on the server as a task when its input is pressed", function()
    local game, owner = start()
    press(game, owner, "Fire")
    game:Step(0.1)
    assert.same({ 30, true }, { get(owner, "Mana"), call(owner, "IsAbilityActive", "fireball") })
    assert.is_true(call(owner, "HasTag", "Casting"))
    game:Step(1)
    assert.same({ { "boom nil" }, {} }, { game:Output(), owner:Output() })
    assert.is_false(call(owner, "HasTag", "Casting"))
  end)

  it("tells its owner why it failed", function()
    local game, owner = start()
    for _, wait in ipairs({ 0, 0.6, 2, 3, 0.3 }) do
      press(game, owner, "Fire")
      game:Step(wait)
    end
    assert.same({ "Fireball Active ", "Fireball Cooldown ", "Fireball Cost Mana" }, owner:Output())
    assert.equal(10, get(game, "Mana"))
  end)

  it("tells a listen host once, and costs nothing when it is refused", function()
    local game = start(other('RequiredTags = { "Armed" }', ""), "ListenServer")
    assert.same({ false, "Refused", "Not now" }, { call(game, "TryActivate", "fireball", "no") })
    press(game, game, "Use")
    assert.same({ "Fireball Refused Not now", "Other MissingTag Armed" }, game:Output())
    assert.same({ 50, 0 }, { get(game, "Mana"), call(game, "GetCooldown", "fireball") })
  end)

  it("is cancelled by a call or by a tag", function()
    local game = start()
    call(game, "TryActivate", "fireball")
    call(game, "CancelAbility", "fireball")
    call(game, "ResetCooldown")
    call(game, "TryActivate", "fireball")
    apply(game, "Root")
    assert.same({ false, "Blocked", "Status.Stunned" }, { call(game, "TryActivate", "fireball") })
    game:Step(1)
    assert.same({ "cancelled", "cancelled", "Fireball Blocked Status.Stunned" }, game:Output())
  end)

  it("may cancel itself, and ends when it fails", function()
    local game, owner = start(other('GrantedTags = { "Busy" }', 'self:Cancel() Wait(0.1) print("went on")'))
    press(game, owner, "Use")
    assert.is_true((game:Edit(other('GrantedTags = { "Busy" }', 'Wait(0.1) error("oops")'))))
    game:Step(0.5)
    press(game, owner, "Use")
    game:Step(0.5)
    assert.matches("oops", table.concat(game:Errors()))
    assert.same({ false, {} }, { call(game, "HasTag", "Busy"), game:Output() })
  end)

  it("repeats while its input is held, at the pace of its cooldown", function()
    local game, owner = start(other("RepeatWhileHeld = true, Cooldown = 0.2", 'print("shot")'))
    owner:Input("Use", true)
    game:Step(0.9)
    owner:Input("Use", false)
    game:Step(2)
    assert.equal(5, #game:Output())
  end)

  it("can wait for its input to be released", function()
    local game, owner =
      start(other("", "print(self.IsInputHeld) WaitFor(self.OnInputReleased) print(self.IsInputHeld)"))
    press(game, owner, "Use")
    game:Step(0.2)
    assert.same({ "true", "false" }, game:Output())
  end)

  it("ends without an error when what it waits for is destroyed", function()
    local files = other("", [[WaitFor(World:SpawnActor("mark", { LifeSpan = 0.1 }).OnHit) print("hit")]])
    files["scripts/mark.lua"] = [[return Class("Mark", Actor, { Events = { "OnHit" } })]]
    local game = start(files)
    assert.is_true(call(game, "TryActivate", "server.other"))
    game:Step(0.5)
    assert.same({ false, {} }, { call(game, "IsAbilityActive", "server.other"), game:Output() })
  end)

  it("can activate when it is granted", function()
    local game = start(other("ActivateOnGrant = true", "print(self.Owner:HasBegunPlay())"))
    assert.same({ "true" }, game:Output())
  end)

  it("gives a client that asks again and again nothing extra", function()
    local game, owner = start(other("", 'print("stolen")'))
    assert.is_true(call(owner, "TryActivate", "fireball"))
    for _ = 1, 20 do
      call(owner, "ServerActivate", "fireball:Fireball")
      call(owner, "ServerActivate", "server.other:Other")
    end
    game:Step(1)
    local ran = {}
    for _, line in ipairs(game:Output()) do
      if not line:find("^Fireball ") then table.insert(ran, line) end
    end
    assert.same({ { "boom nil" }, 30 }, { ran, get(game, "Mana") })
    assert.matches("does not own", problemOf(call, game:Join {}, "TryActivate", "fireball"))
  end)
end)

describe("over a bad network", function()
  it("the owner ends with the server's values, through a drop too", function()
    local game, owner = start(other("RepeatWhileHeld = true, Cooldown = 0.1, Cost = { Mana = 1 }", ""))
    game:SetNet { Latency = 0.15, Jitter = 0.05, Loss = 0.2, Duplicate = 0.1 }
    for round = 1, 12 do
      apply(game, round % 2 == 0 and "Haste" or "Burning")
      press(game, owner, "Use")
    end
    game:SetNet {}
    owner:Drop()
    apply(game, "Boots")
    game:Step(1)
    assert.is_true((owner:Reconnect()))
    game:Step(6)
    local function state()
      local system = World.GameState.PlayerArray[1].Pawn.AbilitySystem
      return { system.Attributes, system.Tags, system:GetEffects(), system:GetAbilities() }
    end
    assert.is_true(get(game, "Mana") < 50 and get(game, "Health") < 100)
    assert.same(game:Eval(state), owner:Eval(state))
  end)
end)

describe("an ability set", function()
  it("starts afresh on an actor that a pool hands out again", function()
    local game = start({
      ["experiences/test.lua"] = [[
        return Experience{ Actions = { Action.AddAbilities{ To = "crate", AbilitySets = { "set" } } } }
      ]],
      ["scripts/crate.lua"] = [[return Class("Crate", Actor, { Components = { AbilitySystem = AbilitySystem } })]],
    })
    local function useOnce()
      World.GameState.pool = World.GameState.pool or World:CreatePool("crate", 1)
      local crate = World.GameState.pool:Acquire()
      local system = crate.AbilitySystem
      local seen = { system:GetAttribute("Mana"), system:HasTag("Status"), (system:TryActivate("fireball")) }
      system:ApplyEffect(require("effects").Burning)
      crate:Destroy()
      return seen
    end
    for _ = 1, 3 do
      assert.same({ 50, false, true }, game:Eval(useOnce))
      game:Step(0.1)
    end
  end)

  it("warns of a misspelt input action or attribute", function()
    local game = start({
      ["scripts/set.lua"] = SET:gsub('"Fire"', '"Fier"'),
      ["scripts/effects.lua"] = EFFECTS:gsub("Health = %-10", "Helth = -10"),
    })
    apply(game, "Hit")
    assert.matches('did you mean "Fire".*did you mean "Health"', table.concat(game:Warnings()))
  end)

  it("from an action reaches existing and future actors, and is taken back whole", function()
    local game, owner = start({
      ["experiences/test.lua"] = [[return Experience{ PawnData = PawnData{ PawnClass = "hero" } }]],
      ["scripts/magic.lua"] = [[
        return Feature{ Actions = { Action.AddAbilities{ To = "hero", AbilitySets = { "set" } } } }
      ]],
    })
    local function systems()
      local count = 0
      for _, hero in ipairs(World:GetActorsOfClass("hero")) do
        count = count + (hero:GetComponent(AbilitySystem) and 1 or 0)
      end
      return count
    end
    game:Eval(function() World.GameState.ExperienceManager:ActivateFeature("magic") end)
    game:Join {}
    game:Step(0.5)
    assert.same({ 2, 2, 50 }, { game:Eval(systems), owner:Eval(systems), get(owner, "Mana") })
    call(game, "TryActivate", "fireball")
    game:Eval(function() World.GameState.ExperienceManager:DeactivateFeature("magic") end)
    game:Step(1)
    assert.same({ 0, 0, { "cancelled" } }, { game:Eval(systems), owner:Eval(systems), game:Output() })
  end)

  it("can be given by a script", function()
    local game = start()
    assert.same(
      { 6, true, 5, false },
      game:Eval(function()
        local system = World.GameState.PlayerArray[1].Pawn.AbilitySystem
        local given = system:GiveAbilitySet(AbilitySet { Tags = { "Shod" }, Effects = { require("effects").Boots } })
        local speed, tagged = system:GetAttribute("Speed"), system:HasTag("Shod")
        given:Cancel()
        return { speed, tagged, system:GetAttribute("Speed"), system:HasTag("Shod") }
      end)
    )
  end)

  it("fails the load, with the line, when it is wrong", function()
    for fields, expected in pairs({
      ['Attributes = { A = { Max = "MaxA" }, MaxB = 1 }'] = 'did you mean "MaxB"',
      ['Attributes = { A = { Max = "B" }, B = { Min = "A" } }'] = "circle",
      ["Attributes = { A = { Defualt = 1 } }"] = 'did you mean "Default"',
      ['Attributes = { A = "lots" }'] = "number",
      ['Abilities = { "firebal" }'] = "firebal",
      ['Abilities = { "hero" }'] = "subclass of Ability",
      ['Abilities = { { Input = "Fire" } }'] = "Class",
      ['Effects = { require("effects").Hit }'] = "is instant",
      ['Tags = { "two words" }'] = "is not a tag",
      ['Abilities = { Class("A", Ability, { Cost = 5 }) }'] = "Mana = 20",
    }) do
      local problem = problemOf(start, { ["scripts/set.lua"] = "return AbilitySet{ " .. fields .. " }" })
      assert.matches("set.lua:1: .*" .. expected, problem)
    end
  end)
end)

describe("a hot reload", function()
  it("of a set keeps live values, effects and cooldowns, and follows new defaults", function()
    local giant = [[return AbilitySet{ Effects = { require("effects").Giant }, Tags = { "Old" } }]]
    local game, owner = start({
      ["experiences/test.lua"] = [[
        return Experience{ PawnData = PawnData{ PawnClass = "hero", AbilitySets = { "set", "giant" } } }
      ]],
      ["scripts/giant.lua"] = giant,
    })
    call(game, "SetBaseAttribute", "Health", 140)
    call(game, "TryActivate", "fireball")
    apply(game, "Boots")
    assert.is_true((game:Edit { ["scripts/set.lua"] = SET:gsub("Speed = 5", "Speed = 8, Luck = 1") }))
    assert.is_true((game:Edit { ["scripts/giant.lua"] = giant:gsub("Old", "New") }))
    game:Step(0.3)
    assert.same(
      { 140, 30, 9, 1 },
      { get(owner, "Health"), get(owner, "Mana"), get(owner, "Speed"), get(owner, "Luck") }
    )
    assert.same({ false, true }, { call(owner, "HasTag", "Old"), call(owner, "HasTag", "New") })
    assert.is_true(call(owner, "GetCooldown", "fireball") > 0)
  end)

  it("of a set that a script gave by name takes effect", function()
    local game = start({ ["scripts/extra.lua"] = "return AbilitySet{ Attributes = { Gold = 1, Luck = 1 } }" })
    game:Eval(function() World.GameState.PlayerArray[1].Pawn.AbilitySystem:GiveAbilitySet("extra") end)
    call(game, "SetBaseAttribute", "Gold", 7)
    assert.is_true((game:Edit { ["scripts/extra.lua"] = "return AbilitySet{ Attributes = { Gold = 2, Luck = 2 } }" }))
    assert.same({ 7, 2 }, { get(game, "Gold"), get(game, "Luck") })
  end)

  it("of an effect changes it where it is active", function()
    local game, owner = start()
    apply(game, "Boots")
    local edited = EFFECTS:gsub("Add = { Speed = 1 }", 'Add = { Speed = 3 }, GrantedTags = { "Shod" }')
    assert.is_true((game:Edit { ["scripts/effects.lua"] = edited }))
    game:Step(0.3)
    assert.same({ 8, true }, { get(owner, "Speed"), call(owner, "HasTag", "Shod") })
  end)

  it("of an ability lets a running one finish, and counts from the next", function()
    local game = start()
    call(game, "TryActivate", "fireball", "one")
    assert.is_true(
      (game:Edit { ["scripts/fireball.lua"] = FIREBALL:gsub("boom", "bang"):gsub("Mana = 20", "Mana = 1") })
    )
    game:Step(2)
    call(game, "TryActivate", "fireball", "two")
    game:Step(1)
    assert.same({ { "boom one", "bang two" }, 29 }, { game:Output(), get(game, "Mana") })
  end)
end)
