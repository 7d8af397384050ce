local LOSSY = { Latency = 0.075, Jitter = 0.02, Loss = 0.05, Duplicate = 0.01 }

-- These run on a client, and use only what its player sees and presses.

--- Fights what is near, or else walks to a place. Returns true once it is there.
local function steer(goal)
  local player = World:GetLocalPlayerController()
  local hero = player and player.Pawn
  if not hero then return false end
  local tonic = player.Inventory:Find("tonic")
  if tonic and hero.Vitals.Health <= 60 then player.Inventory:Use(tonic) end
  local foe = World:GetActorsInRadius(hero.Location, 1.5, { Only = { "Monster" } })[1]
  local place = Vector(goal[1], goal[2], 0)
  local isThere = place:Distance(hero.Location) < 0.7
  local path = World:FindPath(hero.Location, place, { Radius = 0.4, Channel = "Hero" }) or {}
  local _, corner = Find(path, function(point) return point:Distance(hero.Location) > 0.3 end)
  local offset = (corner or place) - hero.Location
  player:Input("Aim", foe and foe.Location or Vector())
  player:Input("Fire", foe ~= nil)
  player:Input("Move", (foe or isThere) and Vector() or offset:Normalized())
  return isThere and not foe
end

local function textOf(name)
  local player = World:GetLocalPlayerController()
  local _, widget = Find(player and player:GetScreen().Widgets or {}, function(it) return it.Name == name end)
  return widget and widget.Text .. table.concat(widget.Items or {}, "\n") or ""
end

local function count(item) return World:GetLocalPlayerController().Inventory:Count(item) end

local function nearest(class)
  local here, best = World:GetLocalPlayerController().Pawn.Location, nil
  for _, actor in ipairs(World:GetActorsOfClass(class)) do
    if not best or here:Distance(actor.Location) < here:Distance(best) then best = actor.Location end
  end
  return best and here:Distance(best) < 12 and { best.X, best.Y } or nil
end

-- These run in the test.

local game, party

local function stepUntil(what, condition)
  for _ = 1, 300 do
    if condition() then return end
    game:Step(0.1)
  end
  error("this never happened: " .. what, 2)
end

local function awaitText(player, widget, text)
  stepUntil(widget .. " says " .. text, function() return player:Eval(textOf, widget):find(text, 1, true) end)
end

local function walk(...)
  for _, goal in ipairs { ... } do
    stepUntil("the party reaches " .. table.concat(goal, ", "), function()
      local allThere = true
      for _, player in ipairs(party) do
        allThere = player:Eval(steer, goal) and allThere
      end
      return allThere
    end)
  end
end

local function pressE(player, seconds)
  player:Key("E", true)
  game:Step(seconds)
  player:Key("E", false)
  game:Step(0.1)
end

local function collectLoot()
  game:Step(0.5)
  for _ = 1, 8 do
    local place = party[1]:Eval(nearest, "std.item_pickup")
    if not place then return end
    walk(place)
    game:Step(0.4)
  end
end

local function join(...)
  party = {}
  for i, name in ipairs { ... } do
    party[i] = game:Join { Name = name }
    awaitText(party[i], "Goal", "Take the stairs")
  end
  return unpack(party)
end

local function setOut()
  walk { 12, 4.5 }
  for _, player in ipairs(party) do
    awaitText(player, "PromptText", "Join the party")
    pressE(player, 0.1)
  end
  for _, player in ipairs(party) do
    awaitText(player, "Goal", "warden's key")
  end
  game:Step(1)
  return party[1]:GetRoom()
end

describe("dungeon", function()
  it("is played from the inn and back, over a lossy network, and what is carried out is kept", function()
    game = Test.Start { Experience = "dungeon", Net = LOSSY, Options = { PartyWait = 2 } }
    local cat = game:Join { Name = "Cat" } -- she stays at the inn
    local ann, bob = join("Ann", "Bob")
    local crypt = setOut()
    assert.are_not.equal(game:GetCode(), crypt:GetCode())
    assert.equal(crypt:GetCode(), bob:GetRoom():GetCode())
    assert.equal(game:GetCode(), cat:GetRoom():GetCode())

    walk { 7, 20.2 }
    pressE(ann, 1.5)
    collectLoot()
    assert.equal(1, ann:Eval(count, "bow") + bob:Eval(count, "bow"))
    walk({ 11, 21 }, { 19, 21.2 }, { 25, 21.2 }, { 31, 21 })
    stepUntil("the warden falls", function()
      local warden = ann:Eval(nearest, "dungeon.monster")
      if warden and warden[2] > 17 then return walk(warden) end
      return true
    end)
    collectLoot()
    walk { 32, 17.5 }
    local keeper, other = ann, bob
    if bob:Eval(count, "key") == 1 then
      keeper, other = bob, ann
    end
    awaitText(other, "PromptText", "Locked")
    pressE(keeper, 0.1)
    awaitText(other, "Goal", "Cross the river")

    walk({ 32, 10 }, { 32, 6.5 }, { 28, 8 })
    local function awaitFerry(isThere)
      stepUntil("the ferry comes", function() return isThere(ann:Eval(nearest, "dungeon.ferry")[1]) end)
    end
    awaitFerry(function(x) return x < 25 end)
    awaitFerry(function(x) return x > 25.9 end)
    walk { 25.7, 8 }
    awaitFerry(function(x) return x < 20.1 end)
    walk({ 16, 8 }, { 12, 8 })
    awaitText(bob, "Goal", "Defeat the lich")
    stepUntil("the lich falls", function()
      for _, player in ipairs(party) do
        player:Eval(steer, player:Eval(nearest, "dungeon.monster") or { 8, 8 })
      end
      return ann:Eval(textOf, "Goal"):find("caving in")
    end)
    collectLoot()
    walk { 5.5, 5 }
    local carried = { ann:Eval(count, "coin"), bob:Eval(count, "coin") }
    pressE(ann, 1.5)
    pressE(bob, 1.5)
    awaitText(cat, "Richest", "Ann")
    awaitText(cat, "Richest", "Bob")
    awaitText(bob, "Goal", "Take the stairs")
    assert.equal(game:GetCode(), ann:GetRoom():GetCode())

    game:Stop()
    game = Test.Start { Experience = "dungeon" }
    ann, bob = join("Ann", "Bob")
    game:Step(1)
    assert.same(carried, { ann:Eval(count, "coin"), bob:Eval(count, "coin") })
    assert.equal(1, ann:Eval(count, "crown") + bob:Eval(count, "crown"))
  end)

  it("takes a sword's new damage from the sheet in the middle of a fight", function()
    game = Test.Start { Experience = "dungeon_crypt", Net = LOSSY }
    local ann = game:Join { Name = "Ann" }
    game:Step(1)
    game:Eval(function()
      local hero, lich = World:GetActorOfClass("dungeon.hero"), World:GetPlacedActor("lich")
      hero.Location, hero.Vitals.Invulnerable = lich.Location + Vector(1.5, 0, 0), true
      lich.Vitals.OnDamaged:Add(lich, function(_, damage) print(damage) end)
    end)
    local function blows()
      for _ = 1, 15 do
        ann:Eval(steer, { 7.5, 8 })
        game:Step(0.1)
      end
      return table.concat(game:Output(), " ")
    end
    assert.matches("^12 12[ 12]*$", blows())
    assert(game:Edit {
      ["scripts/dungeon/items.csv"] = [[
Name,Class,StartCount,Damage,Cooldown,Range
sword,std.melee_weapon,1,33,0.4,1.8
runeblade
bow
arrow
tonic
key
coin
gem
crown]],
    })
    assert.matches("^33 33[ 3]*$", blows())
  end)

  it("sends the fallen home with only their sword, and keeps nothing that a quitter found", function()
    game = Test.Start { Experience = "dungeon" }
    local ann, bob = join("Ann", "Bob")
    setOut():Eval(function()
      for _, player in ipairs(World:GetPlayerControllers()) do
        player.Inventory:Add("gem", 3)
        if player.PlayerState.PlayerName == "Ann" then player.Pawn.Vitals:TakeDamage(100) end
      end
    end)
    bob:Disconnect()
    awaitText(ann, "Goal", "Take the stairs")
    bob = join("Bob")
    game:Step(1)
    assert.same({ 1, 0, 0 }, { ann:Eval(count, "sword"), ann:Eval(count, "tonic"), ann:Eval(count, "gem") })
    assert.same({ 1, 2, 0 }, { bob:Eval(count, "sword"), bob:Eval(count, "tonic"), bob:Eval(count, "gem") })
  end)

  it("lets two guests of the inn trade", function()
    game = Test.Start { Experience = "dungeon", Net = LOSSY }
    local ann, bob = join("Ann", "Bob")
    game:Step(1)
    for _, player in ipairs(party) do
      player:Key("T", true)
      game:Step(1)
    end
    ann:Eval(function()
      local player = World:GetLocalPlayerController()
      player.Trade:Offer(player.Inventory:Find("tonic"), 1)
    end)
    for _, player in ipairs(party) do
      game:Step(1)
      player:Eval(function() World:GetLocalPlayerController().Trade:Confirm() end)
    end
    game:Step(1.5)
    assert.same({ 1, 3 }, { ann:Eval(count, "tonic"), bob:Eval(count, "tonic") })
  end)

  it("washes a swimmer back to the bank", function()
    game = Test.Start { Experience = "dungeon_crypt", Options = { Bots = 1 } }
    game:Eval(function() World:GetActorOfClass("dungeon.hero").Location = Vector(22, 4, 0) end)
    game:Step(0.3)
    assert.near(28.5, game:Eval(function() return World:GetActorOfClass("dungeon.hero").Location.X end), 0.1)
  end)

  it("goes round in one room for a player who hosts it, in Korean", function()
    game = Test.Start { Experience = "dungeon", Mode = "ListenServer" }
    party = { game }
    walk { 12, 4.5 }
    game:Eval(function() SetLanguage("ko") end)
    awaitText(game, "PromptText", "파티 참가")
    pressE(game, 0.1)
    awaitText(game, "Goal", "간수의 열쇠")
    game:Eval(function() World.GameState.GamePhases:Start("Crypt.Collapse") end)
    awaitText(game, "Goal", "계단을 내려가")
  end)
end)
