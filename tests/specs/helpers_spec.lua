local function start(files)
  files = files or {}
  files["experiences/test.lua"] = files["experiences/test.lua"] or "return Experience{}"
  return Test.Start { Files = files }
end

local function failure(game, f) return select(2, pcall(game.Eval, game, f)) end

describe("a helper", function()
  it("clamps, rounds and interpolates", function()
    local game = start()
    assert.same({ 0, 5, 10 }, game:Eval(function() return { Clamp(-1, 0, 10), Clamp(5, 0, 10), Clamp(11, 0, 10) } end))
    assert.same(
      { 3, -3, 3.14, 1200, "0", 1e300, 0 },
      game:Eval(
        function()
          return {
            Round(2.5),
            Round(-2.5),
            Round(3.14159, 2),
            Round(1234, -2),
            tostring(Round(-0.2)),
            Round(1e300, 20),
            Round(7, -400),
          }
        end
      )
    )
    assert.same(
      { 15, 0.3, 30 },
      game:Eval(function() return { Lerp(10, 20, 0.5), Lerp(9, 0.3, 1), Lerp(10, 20, 2) } end)
    )
    assert.matches("min is 10, which is above max, 0", failure(game, function() Clamp(1, 10, 0) end))
  end)

  it("splits at plain text, or into words", function()
    local game = start()
    assert.same({ "a", "", "b", "" }, game:Eval(function() return Split("a..b.", ".") end))
    assert.same({ "/kick", "안나" }, game:Eval(function() return Split("  /kick \t안나 ") end))
    assert.same({}, game:Eval(function() return Split("") end))
    assert.matches("it is empty", failure(game, function() Split("abc", "") end))
  end)

  it("finds by value or by test, in a property too", function()
    local game = start {
      ["scripts/bag.lua"] = [[return Class("Bag", Actor, { Properties = {
        Items = Type.List{ Of = Type.Struct{ Fields = { N = 0 } }, Default = { { N = 1 }, { N = 2 } } } } })]],
    }
    assert.equal(2, game:Eval(function() return (Find({ Vector(), Vector(1) }, Vector(1))) end))
    assert.is_nil(game:Eval(function() return Find({ "a" }, "b") end))
    local indices = game:Eval(function()
      local list, found = { 7, "a", {}, false, World.GameState, {} }, {}
      for i, element in ipairs(list) do
        found[i] = Find(list, element)
      end
      return found
    end)
    assert.same({ 1, 2, 3, 4, 5, 6 }, indices)
    local changed = game:Eval(function()
      local bag = World:SpawnActor("bag")
      local index, item = Find(bag.Items, function(item) return item.N == 2 end)
      item.N = 7
      return bag.Items[index].N
    end)
    assert.equal(7, changed)
  end)

  it("is pointed to from the name that other Luas have", function()
    assert.matches("did you mean the global Clamp", failure(start(), function() return math["clamp"](1, 2, 3) end)) -- luacheck: ignore
  end)

  it("gives way to a game's own", function()
    local game = start {
      ["experiences/test.lua"] = [[
        Round = Round or 1
        Lerp = Lerp or function() return "mine" end
        math.clamp = math.clamp or function() return "mine" end
        print(Round, Lerp(), math.clamp(), Clamp(3, 1, 2))
        return Experience{}]],
    }
    assert.same({ "1\tmine\tmine\t2" }, game:Output())
  end)
end)

describe("a RandomStream", function()
  local function draws(seed, count)
    local stream, numbers = RandomStream(seed), {}
    for i = 1, count do
      numbers[i] = stream:Int(1, 1e6)
    end
    return numbers
  end

  it("gives one seed's numbers on every machine, and leaves math.random alone", function()
    local game, other = start(), start()
    local numbers = game:Eval(draws, "crypt", 3)
    assert.equal(other:Eval(function() return math.random() end), game:Eval(function() return math.random() end))
    assert.same(numbers, game:Join({}):Eval(draws, "crypt", 3))
    assert.are_not.same(game:Eval(draws, 1, 3), game:Eval(draws, 2, 3))
    assert.same(game:Eval(draws, nil, 3), other:Eval(draws, nil, 3))
    assert.are_not.same(game:Eval(draws, nil, 3), game:Eval(draws, nil, 3))
  end)

  it("draws evenly, within its bounds", function()
    local seen = start():Eval(function()
      local stream, counts = RandomStream(1), {}
      for _ = 1, 900 do
        for _, name in ipairs {
          "int" .. stream:Int(-1, 1),
          "float" .. math.floor(stream:Float(2, 5)),
          stream:Pick { "a", "b", "c" },
          "first" .. stream:Shuffled({ 1, 2, 3 })[1],
          stream:Chance(1 / 3) and "hit" or nil,
        } do
          counts[name] = (counts[name] or 0) + 1
        end
      end
      return counts
    end)
    local names = 0
    for _, count in pairs(seen) do
      assert.near(300, count, 50)
      names = names + 1
    end
    assert.equal(13, names)
  end)

  it("goes on after a reload, unless its seed was edited", function()
    local DICE = "local dice = RandomStream(%d) return function() return dice:Int(1, 1e6) end -- %s"
    local game = start { ["scripts/dice.lua"] = DICE:format(1, "") }
    local function roll() return require("dice")() end
    local rolled = { game:Eval(roll) }
    assert(game:Edit { ["scripts/dice.lua"] = DICE:format(1, "edited") })
    rolled[2] = game:Eval(roll)
    assert.same(game:Eval(draws, 1, 2), rolled)
    assert(game:Edit { ["scripts/dice.lua"] = DICE:format(2, "edited") })
    assert.same(game:Eval(draws, 2, 1), { game:Eval(roll) })
  end)
end)

describe("a shared declaration", function()
  it("is called with more options, and stays as it was", function()
    local game = start {
      ["scripts/thing.lua"] = [[
        local Item = Type.Struct{ Fields = { Name = "stick", Count = Type.Int } }
        local Percent, Mood = Type.Int{ Min = 0, Max = 100, Replicate = "All" }, Type.Enum{ "Calm", "Angry" }
        local Say, Ball = Rpc.Multicast{ Type.String }, Collider{ Radius = 2, Channel = "Enemy" }
        local Thing = Class("Thing", Actor, {
          AlwaysRelevant = true,
          Properties = {
            Held = Item{ Replicate = "All" }, Secret = Item,
            Fuel = Percent{ Max = 50, Default = 5 }, Heat = Percent, Mood = Mood{ Default = "Angry", Replicate = "All" },
          },
          RPCs = { Say = Say{ Reliable = false } },
          Components = { Big = Ball, Small = Ball{ Radius = 1 } },
        })
        function Thing:Say(text) print(text) end
        return Thing]],
    }
    local client = game:Join {}
    game:Eval(function()
      local thing = World:SpawnActor("thing")
      thing.Held.Count, thing.Secret.Count, thing.Fuel, thing.Heat = 3, 4, 999, 999
      thing:After(0.2, function() thing:Say("hello") end)
    end)
    game:Step(0.5)
    local seen = client:Eval(function()
      local thing = World:GetActorsOfClass("thing")[1]
      local held, small = thing.Held, thing.Small
      return {
        held.Name,
        held.Count,
        thing.Secret.Count,
        thing.Fuel,
        thing.Heat,
        thing.Mood,
        thing.Big.Radius,
        small.Radius,
        small.Channel,
      }
    end)
    assert.same({ "stick", 3, 0, 50, 100, "Angry", 2, 1, "Enemy" }, seen)
    assert.same({ "hello" }, client:Output())
  end)

  it("refuses what does not suit it", function()
    local game = start()
    assert.matches('did you mean "Replicate"', failure(game, function() return Type.Int {} { Replicat = "All" } end))
    assert.matches("Default does not fit", failure(game, function() return Type.Int { Default = 9 } { Max = 5 } end))
    assert.matches('no field "Rate"', failure(game, function() return Rpc.Client {} { Rate = 1 } end))
    assert.matches("this PawnData is not a function", failure(game, function() return PawnData {} {} end))
  end)
end)

describe("KeepOnTravel", function()
  local GAME = [[
    local Bag = Class("Bag", Component, { Properties = { Keys = Type.List{ Of = Type.String } } })
    local Purse = Class("Purse", Component, { KeepOnTravel = { "%s" }, Properties = { Gold = 0, Spent = 0 } })
    function Purse:BeginPlay() print("gold " .. self.Gold) end
    local State = Class("State", PlayerState, { KeepOnTravel = { "Bag" }, Components = { Bag = Bag, Spare = Bag } })
    return Experience{
      GameMode = Class("Mode", GameMode, { PlayerStateClass = State }),
      Actions = { Action.AddComponents{ To = PlayerState, Components = { Purse = Purse } } },
    }]]

  it("takes along a listed component, and what one that an action adds lists itself", function()
    local game = start { ["experiences/test.lua"] = GAME:format("Gold") }
    game:Join {}
    game:Eval(function()
      local state = World.GameState.PlayerArray[1]
      state.Bag.Keys, state.Spare.Keys, state.Purse.Gold, state.Purse.Spent = { "iron" }, { "brass" }, 7, 2
    end)
    for _ = 1, 2 do
      game:Output()
      game:Eval(function() World:ServerTravel("test") end)
      game:Step(2)
      assert.same({ "gold 7" }, game:Output())
    end
    local kept = game:Eval(function()
      local state = World.GameState.PlayerArray[1]
      return { state.Bag.Keys[1], #state.Spare.Keys, state.Purse.Spent }
    end)
    assert.same({ "iron", 0, 0 }, kept)
  end)

  it("reports a component's misspelt property", function()
    local game = start { ["experiences/test.lua"] = GAME:format("Glod") }
    game:Eval(function() World.GameMode:AddBot() end)
    assert.matches('Purse lists "Glod" under KeepOnTravel.*did you mean "Gold"', game:Errors()[1])
  end)
end)

it("an AIController with DestroyWithPawn ends with its pawn, and not when it lets go", function()
  local game = start { ["scripts/brain.lua"] = [[return Class("Brain", AIController, { DestroyWithPawn = true })]] }
  local alive = game:Eval(function()
    local function outlives(class, letsGo)
      local brain, pawn = World:SpawnActor(class), World:SpawnActor(Pawn)
      brain:Possess(pawn)
      if letsGo then brain:UnPossess() end
      pawn:Destroy()
      return IsValid(brain)
    end
    return { outlives("brain"), outlives("brain", true), outlives(AIController) }
  end)
  assert.same({ false, true, true }, alive)
end)

it("a reliable RPC past its Rate gets one warning on each side", function()
  local game = start {
    ["experiences/test.lua"] = [[
      local Player = Class("Player", PlayerController, {
        RPCs = { Buy = Rpc.Server{ Rate = 2 }, Aim = Rpc.Server{ Rate = 2, Reliable = false } } })
      function Player:Buy() end
      function Player:Aim() end
      return Experience{ GameMode = Class("Mode", GameMode, { PlayerControllerClass = Player }) }]],
  }
  local client = game:Join {}
  local function call(name, times)
    client:Eval(function(rpc, count)
      local player = World:GetLocalPlayerController()
      for _ = 1, count do
        player[rpc](player)
      end
    end, name, times)
    game:Step(1.5)
    return game:Warnings(), client:Warnings()
  end
  assert.same({ {}, {} }, { call("Buy", 2) })
  assert.same({ {}, {} }, { call("Aim", 9) })
  local onServer, onClient = call("Buy", 9)
  assert.same({ 1, 1 }, { #onServer, #onClient })
  assert.matches("Player.Buy was dropped.*Rate of 2", onServer[1])
  assert.matches("will drop calls of Player.Buy.*Rate of 2", onClient[1])
end)
