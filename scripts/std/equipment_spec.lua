local SHEET = [[
Name,Class,Damage,Cooldown,Range,Magazine,Ammo,ReloadTime,Spread,SpreadGrowth,MaxStack,EquipSlot,AbilitySet,Icon
Sword,std.melee_weapon,%d,0.5,2,,,,,,,,,gun.png
Rifle,std.ranged_weapon,10,0.2,20,3,Bullet,1,0,0,,,,gun.png
Sprayer,std.ranged_weapon,0,0.1,20,,,,4,2,,,,gun.png
Bullet,,,,,,,,,,50,,,
Helmet,,,,,,,,,,,Head,armour,
Hat,,,,,,,,,,,Head,,
]]

local EXPERIENCE = [[
  return Experience {
    PawnData = PawnData { PawnClass = "hero", InputConfig = "std.input.top_down" },
    Features = { %s },
    Actions = { Action.AddData { Name = "Items", Table = "items" } },
  }]]

local FILES = {
  ["experiences/test.lua"] = EXPERIENCE:format('"std.equipment"'),
  ["scripts/items.csv"] = SHEET:format(20),
  ["scripts/items.lua"] = [[
    return DataTable { File = "items.csv", Fields = {
      Class = Type.Class, Damage = 0, Cooldown = 0, Range = 0, Magazine = 0, Ammo = Type.Row, ReloadTime = 0, Spread = 0,
      SpreadGrowth = 0, MaxStack = 1, EquipSlot = "", AbilitySet = "", Icon = "",
    } }]],
  ["scripts/armour.lua"] = [[return AbilitySet { Tags = { "Armoured" } }]],
  ["scripts/hero.lua"] = [[
    return Class("Hero", Pawn, {
      Components = { Body = Collider { Radius = 0.4 }, Movement = CharacterMovement, Vitals = "std.health" },
    })]],
}

local game, ann

local function start(net, ...)
  game = Test.Start { Files = FILES, Net = net }
  ann = game:Join { Name = "Ann" }
  game:Eval(function(...)
    for _, name in ipairs { ... } do
      World:GetPlayerControllers()[1].Inventory:Add(name, name == "Bullet" and 4 or 1)
    end
  end, ...)
  game:Step(1)
end

local function addTarget(x, y) World:SpawnActor("hero", { Location = Vector(x, y, 0) }) end

local function targetHealths()
  local healths = {}
  for _, pawn in ipairs(World:GetActorsOfClass(Pawn)) do
    if not pawn.PlayerState then table.insert(healths, pawn.Vitals.Health) end
  end
  return healths
end

local function equipped()
  local names = {}
  for i, item in ipairs(World:GetActorOfClass(Pawn):GetComponents("std.item")) do
    names[i] = item.EquipSlot .. ":" .. item.ItemName
  end
  table.sort(names)
  return table.concat(names, " ")
end

local function rounds()
  local weapon = World:GetPlayerControllers()[1].Equipment:GetEquipped()
  return weapon:GetRounds() .. "/" .. weapon:GetSpareRounds()
end

local function press(key, seconds)
  ann:Key(key, true)
  game:Step(0.05)
  ann:Key(key, false)
  game:Step(seconds or 0.6)
end

describe("std.equipment", function()
  it("holds the selected slot and wears one item in a place, on every machine, and on each new pawn", function()
    start(nil, "Sword", "Rifle", "Helmet", "Hat")
    local bob = game:Join { Name = "Bob" }
    local function wear(slot)
      ann:Eval(function(number) World:GetLocalPlayerController().Equipment:Wear(number) end, slot)
      game:Step(0.3)
    end
    local function isArmoured() return World:GetPlayerControllers()[1].Pawn.AbilitySystem:HasTag("Armoured") end
    wear(3)
    press("2")
    assert.same({ "Hand:Rifle Head:Helmet", true }, { bob:Eval(equipped), game:Eval(isArmoured) })
    assert.equal("gun.png", bob:Eval(function() return World:GetActorOfClass(Pawn).EquippedHand.look.Sprite end))
    wear(4)
    press("9")
    assert.same({ "Hand:Rifle Head:Hat", false }, { bob:Eval(equipped), game:Eval(isArmoured) })
    bob:Disconnect()
    game:Eval(function() World.GameMode:RestartPlayer(World:GetPlayerControllers()[1]) end)
    game:Step(0.5)
    assert.equal("Hand:Rifle Head:Hat", ann:Eval(equipped))
  end)

  it("takes all that it gave back when the feature ends", function()
    start(nil, "Sword")
    assert(game:Edit { ["experiences/test.lua"] = EXPERIENCE:format('"std.inventory"') })
    game:Step(0.5)
    assert.same({ "", 0, 0 }, {
      ann:Eval(equipped),
      ann:Eval(function() return #World:GetActorOfClass(Pawn):GetComponents(Visual) end),
      game:Eval(function() return #World:GetActorOfClass(Pawn).AbilitySystem:GetAbilities() end),
    })
  end)

  it("arms an enemy's controller too", function()
    start()
    game:Eval(function()
      local brain = World:SpawnActor(AIController)
      brain:Possess(World:SpawnActor("hero", { Location = Vector(-1, 0, 0) }))
      brain.Inventory:Add("Sword")
      brain:After(0.2, function() brain:Input("Fire", true) end)
    end)
    game:Step(1)
    assert.equal(60, ann:Eval(function() return World:GetLocalPlayerController().Pawn.Vitals.Health end))
  end)
end)

describe("std.melee_weapon", function()
  it("hits each target in its arc once, and none behind a wall, with the damage that the sheet has now", function()
    start({ Latency = 0.05 }, "Sword")
    for _, at in ipairs { { 1.5, 0 }, { 1.3, 1.2 }, { -1, 0 }, { 3, -1 }, { 1.4, -1.4 } } do
      game:Eval(addTarget, unpack(at))
    end
    game:Eval(function() World:SpawnActor(Wall, { Location = Vector(0.7, -0.7, 0), Size = Vector(0.4, 0.4, 2) }) end)
    game:Step(0.5)
    press("MouseLeft")
    assert.same({ 80, 80, 100, 100, 100 }, game:Eval(targetHealths))
    assert(game:Edit { ["scripts/items.csv"] = SHEET:format(35) })
    press("MouseLeft")
    assert.same({ 45, 45, 100, 100, 100 }, game:Eval(targetHealths))
  end)
end)

describe("std.ranged_weapon", function()
  it("spends a round at once on its player's machine, reloads from the bag, and stops when that is empty", function()
    start({ Latency = 0.1, Loss = 0.1 }, "Rifle", "Bullet")
    game:Eval(addTarget, 8, 0)
    game:Step(1)
    ann:Key("MouseLeft", true)
    game:Step(0.05)
    assert.same({ "2/4", "3/4" }, { ann:Eval(rounds), game:Eval(rounds) })
    game:Step(6)
    assert.same({ "0/0", "0/0", { 30 } }, { ann:Eval(rounds), game:Eval(rounds), game:Eval(targetHealths) })
  end)

  it("keeps its rounds in the item, and loads none when it is put away in the middle", function()
    start(nil, "Rifle", "Bullet", "Sword")
    press("MouseLeft")
    press("R", 0.5)
    press("3", 1)
    press("1")
    assert.equal("2/4", ann:Eval(rounds))
    press("R", 1.3)
    assert.equal("3/3", ann:Eval(rounds))
  end)

  it("spreads more in a burst, in the same way on both machines", function()
    start({ Latency = 0.05 }, "Sprayer")
    local function spy()
      local class = require("std.ranged_weapon")
      class.Shoot = function(_, _, rotation) print(("%.3f"):format(rotation.Yaw)) end
    end
    game:Eval(spy)
    ann:Eval(spy)
    ann:Key("MouseLeft", true)
    game:Step(3)
    ann:Key("MouseLeft", false)
    game:Step(0.5)
    local yaws, widest = game:Output(), 0
    assert.same(yaws, ann:Output())
    for i, yaw in ipairs(yaws) do
      widest = math.max(widest, math.abs(yaw))
      assert.is_true(math.abs(yaw) <= (4 + 2 * math.min(i - 1, 10)) / 2)
    end
    assert.is_true(widest > 6)
  end)

  it("hits a moving target where its player saw it", function()
    start({ Latency = 0.1 }, "Rifle")
    game:Eval(function()
      local target = World:SpawnActor("hero", { Location = Vector(8, -12, 0) })
      target:Every(0.01, function() target.Movement:AddMovementInput(Vector(0, 0.34, 0)) end)
    end)
    game:Step(0.5)
    while ann:Eval(function() return World:GetActorsOfClass(Pawn)[2].Location.Y < -0.15 end) do
      game:Step(1 / 30)
    end
    assert.is_true(game:Eval(function() return World:GetActorsOfClass(Pawn)[2].Location.Y > 0.6 end))
    press("MouseLeft")
    assert.same({ 90 }, game:Eval(targetHealths))
  end)
end)
