-- Faults that players of other runtimes have met, each with the outcome that gamehost gives.

local function start(files, fields, settings)
  settings = settings or {}
  files["experiences/test.lua"] = "return Experience{ " .. (fields or "") .. " }"
  settings.Files = files
  return Test.Start(settings)
end

local withHero = [[PawnData = PawnData{ PawnClass = "hero" }]]

describe("collections", function()
  local files = {
    ["scripts/deck.lua"] = [[
      local Card = Type.Struct{ Fields = { Name = Type.String, Marks = Type.List{ Of = Type.Int } } }
      return Class("Deck", Actor, { Properties = {
        Pile = Type.List{ Of = Type.Int, Replicate = "All" },
        Hand = Type.List{ Of = Card, Replicate = "All" },
        Piles = Type.Map{ Key = Type.String, Of = Type.List{ Of = Card }, Replicate = "All" },
      } })
    ]],
  }

  it("hold what a plain table would after 500 frames of edits", function()
    local game = start(files, [[Actors = { { Class = "deck" } }]], { Seed = 5, Net = { Latency = 0.05, Loss = 0.2 } })
    local early = game:Join {}
    game:Eval(function()
      local deck, frames = World:GetActorOfClass("deck"), 0
      deck.plain = { Pile = { 1, 2, 3, 4, 5 }, Hand = {}, Piles = { a = {} } }
      deck.Pile, deck.Piles = deck.plain.Pile, deck.plain.Piles
      local function shuffle(list, kind, at, item, less)
        at = at % (#list + 1) + 1
        if kind <= 3 then table.insert(list, at, item) end
        if kind == 4 and list[at] then table.insert(list, table.remove(list, at)) end
        if kind == 5 and list[at] then table.remove(list, at) end
        if kind == 6 and list[at] then
          list[1], list[at] = list[at], list[1]
        end
        if kind == 7 then table.sort(list, less) end
        if kind == 8 then list[#list] = nil end
        if kind == 9 and less and list[at] then table.insert(list[at].Marks, at) end
      end
      local function byName(a, b) return a.Name < b.Name end
      deck:StartTask(function()
        while frames < 500 do
          frames = frames + 1
          for _ = 1, 4 do
            local kind, at, n = math.random(9), math.random(99), math.random(999)
            for _, side in ipairs { deck, deck.plain } do
              if kind ~= 8 or #side.Pile > 0 then
                shuffle(side.Pile, kind, at, n)
                shuffle(side.Hand, kind, at, { Name = "c" .. n, Marks = { n } }, byName)
                shuffle(side.Piles.a, kind, at, { Name = "c" .. n, Marks = {} }, byName)
              end
            end
          end
          Wait(0)
        end
      end)
    end)
    game:Step(20)
    local late = game:Join {}
    game:Step(2)
    local want = game:Eval(function() return World:GetActorOfClass("deck").plain end)
    assert.is_true(#want.Hand > 20)
    for _, machine in ipairs { game, early, late } do
      assert.same(
        want,
        machine:Eval(function()
          local deck = World:GetActorOfClass("deck")
          return { Pile = deck.Pile, Hand = deck.Hand, Piles = deck.Piles }
        end)
      )
    end
  end)

  it("move a record whole, and refuse a write through a stale variable", function()
    local game = start(files, [[Actors = { { Class = "deck", Name = "a" }, { Class = "deck", Name = "b" } }]])
    local client = game:Join {}
    game:Eval(function() World:GetPlacedActor("a").Hand = { { Name = "ace", Marks = { 1 } }, { Name = "two" } } end)
    game:Step(0.3)
    local wrote = game:Eval(function()
      local a, b = World:GetPlacedActor("a"), World:GetPlacedActor("b")
      local stale = a.Hand[1]
      table.insert(b.Hand, table.remove(a.Hand, 1))
      b.Hand[1].Marks[2] = 2
      return (pcall(function() stale.Name = "lost" end))
    end)
    game:Step(0.3)
    assert.is_false(wrote)
    assert.same(
      { { { Name = "two", Marks = {} } }, { { Name = "ace", Marks = { 1, 2 } } } },
      client:Eval(function() return { World:GetPlacedActor("a").Hand, World:GetPlacedActor("b").Hand } end)
    )
  end)

  it("take each name of a roster once when two join in one frame", function()
    local game = start({
      ["scripts/state.lua"] = [[
        return Class("State", GameState, { Properties = { Roster = Type.List{ Of = Type.String, Replicate = "All" } } })
      ]],
      ["scripts/server/mode.lua"] = [[
        local Mode = Class("Mode", GameMode, { GameStateClass = "state" })
        function Mode:PostLogin(pc) table.insert(World.GameState.Roster, pc.PlayerState.PlayerName) end
        return Mode
      ]],
    }, [[GameMode = "server.mode"]])
    local ann, bo = game:Join { Name = "Ann", Wait = false }, game:Join { Name = "Bo", Wait = false }
    game:Step(2)
    for _, machine in ipairs { game, ann, bo } do
      assert.same({ "Ann", "Bo" }, machine:Eval(function() return World.GameState.Roster end))
    end
  end)
end)

describe("what is private", function()
  for _, driver in ipairs { "graph", "generic" } do
    it("never reaches another client, under the " .. driver .. " driver", function()
      local function hero(more)
        return [[return Class("Hero", Pawn, { NetCullDistance = 20, ServerScript = "Server.hero", Properties = { ]]
          .. more
          .. [[
          Plain = "", Open = Type.String{ Replicate = "All" }, Own = Type.String{ Replicate = "OwnerOnly" },
          Ours = Type.List{ Of = Type.String, Replicate = "Team" }, Driven = Type.String{ Replicate = "AutonomousOnly" },
          Chosen = Type.String{ Replicate = function(self, viewer) return viewer == self.Controller end },
          Broken = Type.String{ Replicate = function() error("oops") end },
        }, RPCs = { Tell = Rpc.Client{ Type.String } } })]]
      end
      local game = start({
        ["scripts/hero.lua"] = hero(""),
        ["scripts/Server/hero.lua"] = [[require("hero").Tell2 = function() return "SECRET script" end]],
        ["scripts/hero_spec.lua"] = "-- SECRET spec",
      }, withHero, { Replication = driver, Options = { Password = "SECRET option" } })
      local ann = game:Join { Options = { Token = "SECRET login" } }
      local function write(round)
        local pawn = World:GetPlayerControllers()[1].Pawn
        pawn.Team, pawn.PlayerState.Team, pawn.Open = 1, 1, "PUBLIC" .. round
        for _, name in ipairs { "Plain", "Own", "Driven", "Chosen", "Broken" } do
          pawn[name] = "SECRET " .. name .. round
        end
        table.insert(pawn.Ours, "SECRET team" .. round)
      end
      local function move(x) World:GetPlayerControllers()[2].Pawn.Location = Vector(x, 0, 0) end
      game:Eval(write, 1)
      local bo = game:Join {}
      game:Eval(move, 500)
      game:Step(7)
      game:Eval(write, 2)
      game:Eval(move, 0)
      game:Step(1)
      bo:Drop()
      game:Step(1)
      assert.is_true((bo:Reconnect()))
      assert.is_true((game:Edit { ["scripts/hero.lua"] = hero([[Added = Type.String{ Replicate = "All" },]]) }))
      game:Eval(write, 3)
      game:Step(1)
      assert.is_nil(bo:Received():match("SECRET[ %w]*"))
      assert.matches("PUBLIC3", bo:Received())
      for _, name in ipairs { "Own", "Driven", "Chosen", "team" } do
        assert.matches("SECRET " .. name .. "3", ann:Received())
      end
      assert.matches("oops", game:Errors()[1])
    end)
  end

  it("follows a change of team, and of what a function answers", function()
    local game = start {
      ["scripts/plan.lua"] = [[return Class("Plan", Actor, { Properties = {
        Ours = Type.String{ Replicate = "Team" },
        Shown = Type.String{ Replicate = function(self) return self.isOpen end },
      } })]],
    }
    local client = game:Join {}
    local function after(seconds, f)
      game:Eval(f)
      game:Step(seconds)
      return client:Eval(
        function() return World:GetActorOfClass("plan").Ours .. World:GetActorOfClass("plan").Shown end
      )
    end
    assert.equal("", after(0.2, function() World:SpawnActor("plan", { Ours = "a", Shown = "b" }) end))
    assert.equal("", after(0.2, function() World:GetActorOfClass("plan").Team = 2 end))
    assert.equal("a", after(0.2, function() World.GameState.PlayerArray[1].Team = 2 end))
    assert.equal("ab", after(0.7, function() World:GetActorOfClass("plan").isOpen = true end))
    assert.equal("b", after(0.2, function() World.GameState.PlayerArray[1].Team = 1 end))
    assert.equal(
      "",
      after(0.1, function()
        World:GetActorOfClass("plan").isOpen = false
        World:GetActorOfClass("plan"):RefreshVisibility()
      end)
    )
  end)

  it("passes to a new owner, and the old one's calls are refused without a kick", function()
    local game = start {
      ["scripts/turret.lua"] = [[
        local Turret = Class("Turret", Actor, {
          Properties = { Ammo = Type.Int{ Replicate = "OwnerOnly" } }, RPCs = { Fire = Rpc.Server{} },
        })
        function Turret:Fire() print("bang") end
        return Turret
      ]],
    }
    local ann, bo = game:Join {}, game:Join {}
    local function ammo() return World:GetActorOfClass("turret").Ammo end
    game:Eval(function() World:SpawnActor("turret", { Ammo = 7, Owner = World:GetPlayerControllers()[1] }) end)
    game:Step(0.3)
    assert.same({ 7, 0 }, { ann:Eval(ammo), bo:Eval(ammo) })
    game:Eval(function() World:GetActorOfClass("turret").Owner = World:GetPlayerControllers()[2] end)
    ann:Eval(function() World:GetActorOfClass("turret"):Fire() end)
    game:Step(0.3)
    assert.same({ 0, 7 }, { ann:Eval(ammo), bo:Eval(ammo) })
    assert.same({}, game:Output())
    assert.is_true(ann:IsConnected())
  end)
end)

describe("order on the wire", function()
  it("brings a boss before the call that names it, on a tiny budget", function()
    local game = start({
      ["scripts/boss.lua"] = [[return Class("Boss", Actor, { Properties = { Health = Type.Int{ Replicate = "All" } } })]],
      ["scripts/state.lua"] = [[
        local State = Class("State", GameState, { RPCs = { Announce = Rpc.Multicast{ Type.Ref } } })
        function State:Announce(boss) print(boss.Health) end
        return State
      ]],
      ["scripts/mode.lua"] = [[return Class("Mode", GameMode, { GameStateClass = "state" })]],
    }, [[GameMode = "mode"]], { BytesPerSecond = 600 })
    local client = game:Join {}
    game:Eval(function()
      for _ = 1, 200 do
        World:SpawnActor("boss")
      end
      local boss = World:SpawnActor("boss")
      boss.Health = 900
      World.GameState:Announce(boss)
    end)
    game:Step(3)
    assert.same({ "900" }, client:Output())
  end)

  it("drops and counts a call to a pawn that died meanwhile", function()
    local game = start({
      ["scripts/hero.lua"] = [[
        local Hero = Class("Hero", Pawn, { RPCs = { Fire = Rpc.Server{} } })
        function Hero:Fire() print("bang") end
        return Hero
      ]],
    }, withHero, { Net = { Latency = 0.15 } })
    local client = game:Join {}
    client:Eval(function() World:GetLocalPlayerController().Pawn:Fire() end)
    game:Eval(function()
      local player = World:GetPlayerControllers()[1]
      player.Pawn:Destroy()
      World.GameMode:RestartPlayer(player)
    end)
    game:Step(1)
    assert.same({}, game:Output())
    assert.is_true(client:IsConnected())
    assert.equal(1, select(2, next(game:Eval(function() return World:GetNetDriver():GetStats().DroppedCalls end))))
  end)

  it("resolves references before a late joiner's callbacks, and notifies of one that comes into range", function()
    local game = start {
      ["scripts/knot.lua"] = [[
        local Knot = Class("Knot", Actor, { Properties = { Other = Type.Ref{ Replicate = "All" } } })
        function Knot:OnRep_Other() print(self.Other.Other == self and "tied" or "half") end
        return Knot
      ]],
    }
    game:Eval(function()
      for _, x in ipairs { 0, 900 } do
        local a, b = World:SpawnActor("knot"), World:SpawnActor("knot", { Location = Vector(x, 0, 0) })
        a.Other, b.Other = b, a
      end
    end)
    local client = game:Join {}
    assert.same({ "tied", "tied" }, client:Output())
    game:Eval(function() World:GetActorsOfClass("knot")[4].Location = Vector(1, 0, 0) end)
    game:Step(1)
    assert.same({ "half", "tied" }, client:Output())
  end)

  it("shows each use of a pooled actor as a new one", function()
    local game = start({
      ["scripts/shot.lua"] = [[
        local Shot = Class("Shot", Actor, { Properties = {
          N = Type.Int{ Replicate = "All" }, Trail = Type.List{ Of = Type.Int, Replicate = "All" },
        }, RPCs = { Burst = Rpc.Multicast{ Type.Int } } })
        function Shot:Burst(n) print(n == self.N and #self.Trail == 1 and self.Trail[1]) end
        return Shot
      ]],
    }, "", { Net = { Latency = 0.1, Jitter = 0.05, Loss = 0.2 } })
    local client = game:Join {}
    game:Eval(function()
      local pool = World:CreatePool("shot", 2)
      World.GameMode:StartTask(function()
        for n = 1, 60 do
          local shot = pool:Acquire { N = n }
          table.insert(shot.Trail, n)
          shot:Burst(n)
          if n % 3 > 0 then Wait(0) end
          pool:Release(shot)
          pool:Release(shot)
        end
      end)
    end)
    game:Step(8)
    local want = game:Output()
    assert.equal("60", want[60])
    assert.same(want, client:Output())
    assert.equal(0, client:Eval(function() return #World:GetActorsOfClass("shot") end))
  end)
end)

describe("an edit", function()
  it("of a constant reaches an anonymous timer, which keeps its count", function()
    local function trap(damage)
      return ([[
        local DAMAGE = %d
        local hits = 0
        local Trap = Class("Trap", Actor)
        function Trap:BeginPlay() self:Every(1, function() hits = hits + 1 print(hits .. ":" .. DAMAGE) end) end
        return Trap
      ]]):format(damage)
    end
    local game = start({ ["scripts/trap.lua"] = trap(5) }, [[Actors = { { Class = "trap" } }]])
    game:Step(3.2)
    assert.is_true((game:Edit { ["scripts/trap.lua"] = trap(8) }))
    game:Step(1)
    assert.same({ "1:5", "2:5", "3:5", "4:8" }, game:Output())
  end)

  it("revives an actor that fails and one that loops, while a third never stopped", function()
    local function ticker(body)
      return ([[local A = Class("A", Actor) function A:Tick() %s self.ticks = (self.ticks or 0) + 1 end return A]]):format(
        body
      )
    end
    local function ticks()
      local counts = {}
      for i, class in ipairs { "fails", "loops", "works" } do
        counts[i] = World:GetActorOfClass(class).ticks or 0
      end
      return counts
    end
    local game = start({
      ["scripts/fails.lua"] = ticker("print(self.nothing.x)"),
      ["scripts/loops.lua"] = ticker("while true do end"),
      ["scripts/works.lua"] = ticker(""),
    }, [[Actors = { { Class = "fails" }, { Class = "loops" }, { Class = "works" } }]])
    local before = game:Eval(ticks)[3]
    game:Step(1)
    assert.equal(2, #game:Errors())
    assert.is_true((game:Edit { ["scripts/fails.lua"] = ticker(""), ["scripts/loops.lua"] = ticker("") }))
    game:Step(1)
    assert.same({ 30, 30, before + 60 }, game:Eval(ticks))
  end)
end)
