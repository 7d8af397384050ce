-- What an edit does to live values, and what OnReload sees of it.

local function edit(game, files)
  local ok, report = game:Edit(files)
  assert.is_true(ok, report)
  game:Step(1)
  return report
end

describe("an edited type", function()
  local item = [[Type.Struct{ Fields = { Id = "", Rarity = Type.Enum{ "Common", %q } } }]]
  local cases = {
    {
      name = "a field of an element takes its default",
      before = "List{ Of = " .. item:format("Epic"),
      after = "List{ Of = " .. item:format("Epik"),
      value = { { Id = "a", Rarity = "Common" }, { Id = "b", Rarity = "Epic" } },
      left = { { Id = "a", Rarity = "Common" }, { Id = "b", Rarity = "Common" } },
      warning = [[V[2].Rarity was "Epic" and is now "Common"]],
    },
    {
      name = "an element leaves its List",
      before = [[List{ Of = Type.Enum{ "A", "B", "C" }]],
      after = [[List{ Of = Type.Enum{ "C", "A" }]],
      value = { "A", "B", "C" },
      left = { "A", "C" },
      warning = [[V[2] was "B" and is removed]],
    },
    {
      name = "an entry leaves its Map with its key",
      before = [[Map{ Key = Type.Enum{ "A", "B" }, Of = Type.Int]],
      after = [[Map{ Key = Type.Enum{ "B" }, Of = Type.Int]],
      value = { A = 1, B = 2 },
      left = { B = 2 },
      warning = [=[V["A"] was 1 and is removed]=],
    },
    {
      name = "a List that is too long keeps its start",
      before = "List{ Of = Type.Int",
      after = "List{ Of = Type.Int, MaxLength = 2",
      value = { 1, 2, 3, 4, 5, 6, 7, 8, 9 },
      left = { 1, 2 },
      warning = "V[7] was 7 and is removed; and 2 more",
    },
    {
      name = "an element that is a Struct is named by its fields",
      before = [[List{ Of = Type.Struct{ Fields = { Id = "", Count = 1 } }]],
      after = [[List{ Of = Type.Struct{ Fields = { Id = "", Count = 1 } }, MaxLength = 1]],
      value = { { Id = "axe" }, { Id = "bow", Count = 2 } },
      left = { { Id = "axe", Count = 1 } },
      warning = [[V[2] was { Count = 2, Id = "bow" } and is removed]],
    },
    {
      name = "a List that becomes a Map takes its default",
      before = "Struct{ Fields = { Bag = Type.List{ Of = Type.Int } }",
      after = "Struct{ Fields = { Bag = Type.Map{ Key = Type.String, Of = Type.Int } }",
      value = { Bag = { 4, 5, 6, 7 } },
      left = { Bag = {} },
      warning = "V.Bag was { 4, 5, 6, ... } and is now {}",
    },
    {
      name = "a number is clamped",
      before = "List{ Of = Type.Int",
      after = "List{ Of = Type.Int{ Max = 5 }",
      value = { 1, 9 },
      left = { 1, 5 },
      warning = "V[2] was 9 and is now 5",
    },
    {
      name = "whole numbers stay when a Float becomes an Int",
      before = "List{ Of = Type.Float",
      after = "List{ Of = Type.Int",
      value = { 1, 2.5, 3 },
      left = { 1, 3 },
      warning = "V[2] was 2.5 and is removed",
    },
    {
      name = "a Struct keeps its other fields",
      before = [[Struct{ Fields = { Name = "", Rank = "", Gone = 0 }]],
      after = [[Struct{ Fields = { Name = "", Rank = 1, New = true }]],
      value = { Name = "Ann", Rank = "high", Gone = 1 },
      left = { Name = "Ann", Rank = 1, New = true },
      warning = [[V.Rank was "high" and is now 1]],
    },
  }
  local function box(type)
    local source =
      [[return Class("Box", Actor, { AlwaysRelevant = true, Properties = { V = Type.%s, Replicate = "All" } } })]]
    return { ["scripts/box.lua"] = source:format(type), ["experiences/test.lua"] = "return Experience{}" }
  end
  local function hold()
    local actor = World:GetActorOfClass("box")
    actor.held = actor.V
  end
  local function held() return World:GetActorOfClass("box").held end

  for _, case in ipairs(cases) do
    it("loses only what no longer fits: " .. case.name, function()
      local game = Test.Start { Files = box(case.before) }
      local client = game:Join {}
      game:Eval(function(value) World:SpawnActor("box", { V = value }) end, case.value)
      game:Step(0.5)
      game:Eval(hold)
      client:Eval(hold)
      local report = edit(game, box(case.after))
      assert.is_not_nil(report:find(case.warning, 1, true), report)
      local late = game:Join {}
      late:Eval(hold)
      for _, machine in ipairs { game, client, late } do
        assert.same(case.left, machine:Eval(held))
      end
    end)
  end

  it("does not bring a lost value back when the edit is undone", function()
    local case = cases[2]
    local game = Test.Start { Files = box(case.before) }
    game:Eval(function(value) World:SpawnActor("box", { V = value }) end, case.value)
    game:Eval(hold)
    edit(game, box(case.after))
    edit(game, box(case.before))
    assert.same(case.left, game:Eval(held))
  end)

  it("costs an open save nothing, if the edit is undone", function()
    local function files(rarity)
      local source = [[
        local Profile = Class("Profile", SaveGame, { Properties = { Bag = Type.List{ Of = %s } } })
        return Experience{ GameMode = Class("Mode", GameMode, { PlayerSaveClass = Profile }) }]]
      return { ["experiences/test.lua"] = source:format(item:format(rarity)) }
    end
    local function bag() return World:GetPlayerControllers()[1].SaveGame.Bag end
    local game = Test.Start { Files = files("Epic") }
    local ann = game:Join { Name = "Ann" }
    game:Eval(function(value) World:GetPlayerControllers()[1].SaveGame.Bag = value end, cases[1].value)
    edit(game, files("Epik"))
    assert.matches("left as it is stored", game:Errors()[1])
    assert.same(cases[1].left, game:Eval(bag))
    game:Step(10)
    edit(game, files("Epic"))
    assert.same(cases[1].value, game:Eval(bag))
    ann:Disconnect()
    game:Step(2)
    game:Join { Name = "Ann" }
    assert.same(cases[1].value, game:Eval(bag))
  end)
end)

describe("the new generation", function()
  local function files(n, mode)
    return {
      ["scripts/post.lua"] = ([[
        local Part = Class("Part", Component)
        function Part:BeginPlay() print("part", World.Options.N) end
        local Post = Class("Post", Actor, { Properties = { Height = 0 }, Components = { Part%d = Part } })
        function Post:OnReload() print(World.Options.N, self.Height, World.GameState.action) end
        return Post]]):format(n),
      ["experiences/test.lua"] = ([[return Experience{ Options = { N = %d }, Actors = { { Class = "post", Height = %d } }, %s
        Actions = { Action.Custom{ Activate = function() World.GameState.action = %d end } } }]]):format(
        n,
        n,
        mode or "",
        n
      ),
    }
  end

  it("is whole when OnReload runs: options, placed values and actions", function()
    local game = Test.Start { Files = files(1) }
    game:Output()
    edit(game, files(2))
    assert.same({ "part\t2", "2\t2\t2" }, game:Output())
  end)

  it("has its options in OnReload even if the match is about to travel", function()
    local game = Test.Start { Files = files(1) }
    game:Output()
    assert(game:Edit(files(2, [[GameMode = Class("Mode", GameMode),]])))
    assert.matches("^2\t", game:Output()[2])
  end)
end)
