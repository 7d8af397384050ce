local function start(source, mode) return Test.Start { Mode = mode, Files = { ["experiences/test.lua"] = source } } end

describe("the names", function()
  it("of the bases, the types and the actions exist", function()
    local missing = start("return Experience{}"):Eval(function()
      local missing = {}
      local function expect(holder, names)
        for name in names:gmatch("%S+") do
          if not pcall(function() assert(holder[name]) end) then missing[#missing + 1] = name end
        end
      end
      expect(
        _G,
        [[Actor Component Pawn Controller PlayerController AIController PlayerState PlayerStart GameMode
        GameState HUD CameraMode Ability EngineSubsystem EditorSubsystem GameInstanceSubsystem WorldSubsystem
        LocalPlayerSubsystem Vector IsValid GetSubsystem Wait WaitUntil WaitFor Experience Feature ActionSet PawnData]]
      )
      expect(Type, "Bool Int Float String Vector Rotator Enum Ref Struct List Map")
      expect(Rpc, "Server Client Multicast")
      expect(Action, "AddComponents AddAbilities AddInput AddWidgets AddSubsystems AddData SpawnActors Custom")
      expect(
        World,
        [[GameMode GameState Options SpawnActor SpawnActorDeferred GetActorOfClass GetActorsOfClass
        GetNetDriver GetPlayerControllers GetLocalPlayerController GetNetMode GetTime Listen ServerTravel]]
      )
      return missing
    end)
    assert.same({}, missing)
  end)

  it("of members exist on a server and on a client", function()
    local function findMissing()
      local missing, player = {}, World:GetPlayerControllers()[1]
      local function expect(object, names)
        for name in ("Name IsA After Every NextTick StartTask " .. names):gmatch("%S+") do
          if not object:Has(name) then missing[#missing + 1] = name end
        end
      end
      expect(
        player.Pawn,
        [[Location Rotation Owner Hidden CollisionEnabled RootComponent Team HasTag Destroy
        HasBegunPlay SetTickEnabled AddTickPrerequisite GetComponent NewComponent AddComponent HasAuthority GetLocalRole
        GetRemoteRole GetOwningController GetNetConnection FlushNetDormancy ForceNetUpdate TearOff FinishSpawning
        SetReplicates RefreshVisibility Replicates ReplicateMovement AlwaysRelevant OnlyRelevantToOwner
        NetUseOwnerRelevancy NetCullDistance NetUpdateFrequency NetPriority NetDormancy TickGroup TickInterval Tags
        Controller PlayerState IsLocallyControlled]]
      )
      expect(player, "Pawn PlayerState ViewTarget Possess UnPossess IsLocalController GetLocalPlayer")
      expect(player.PlayerState, "PlayerName PlayerId Score PawnData")
      expect(World.GameState, "PlayerArray MatchState ExperienceManager GetServerTime")
      expect(
        World.GameState.ExperienceManager,
        [[Owner RelativeLocation RelativeRotation SetTickEnabled Register
        Unregister Destroy AttachTo CurrentExperience GetLoadState IsExperienceLoaded CallOrRegister_OnExperienceLoaded
        SetExperience OnLoadStateChanged OnExperienceFailed]]
      )
      return missing
    end
    local game = start("return Experience{}")
    assert.same({}, game:Join({}):Eval(findMissing))
    assert.same({}, game:Eval(findMissing))
  end)
end)

describe("GetOwningController", function()
  it("finds the top of the owner chain, on the machines that know it", function()
    local game = start("return Experience{}")
    local client = game:Join {}
    game:Join {}
    game:Step(0.5)
    local function countOwned()
      local player, owned = World:GetPlayerControllers()[1], 0
      for _, pawn in ipairs(World:GetActorsOfClass(Pawn)) do
        if World:SpawnActor(Actor, { Owner = pawn }):GetOwningController() == player then owned = owned + 1 end
      end
      return { owned, player:GetOwningController() == player, World.GameState:GetOwningController() == nil }
    end
    assert.same({ 1, true, true }, game:Eval(countOwned))
    assert.same({ 1, true, true }, client:Eval(countOwned))
  end)
end)

describe("Join", function()
  it("returns though an actor spawns in every frame", function()
    local game = start([[
      local Spark = Class("Spark", Actor, { Replicates = true, LifeSpan = 1 })
      local Fountain = Class("Fountain", Actor)
      function Fountain:Tick() if self:HasAuthority() then World:SpawnActor(Spark) end end
      return Experience{ Actors = { { Class = Fountain } } }]])
    game:SetNet { Latency = 0.1 }
    local client = assert(game:Join {})
    assert.is_true(client:Eval(function() return World:GetLocalPlayerController().Pawn ~= nil end))
  end)
end)

describe("a class", function()
  it("shadows a member of its base, and the engine keeps its own", function()
    local game = start([[
      local Hero = Class("Hero", Pawn, { Properties = { Team = Type.String{ Default = "red", Replicate = "All" } } })
      function Hero:HasTag() return "mine" end
      return Experience{ PawnData = PawnData{ PawnClass = Hero } }
    ]])
    local client = game:Join {}
    game:Eval(function() World:GetActorOfClass(Pawn).Team = "blue" end)
    game:Step(0.2)
    assert.equal(
      "bluemine",
      client:Eval(function() return World:GetActorOfClass(Pawn).Team .. World:GetActorOfClass(Pawn):HasTag() end)
    )
  end)

  it("cannot replicate from under server/", function()
    local ok, message = pcall(Test.Start, {
      Files = {
        ["experiences/test.lua"] = [[return Experience{ Actors = { { Class = "SERVER.box" } } }]],
        ["scripts/SERVER/box.lua"] = [[return Class("Box", Actor, { Replicates = true })]],
      },
    })
    assert.is_false(ok)
    assert.matches("scripts/SERVER/box.lua:1", message)
  end)

  it("takes every option of a type, and stores copies", function()
    local game = start([[
      local Box = Class("Box", Actor, { Properties = {
        Heat = Type.Float{ Min = 0, Max = 10, Precision = 0.5, Replicate = "All" },
        Turn = Type.Rotator{ Replicate = "All" }, Mood = Type.Enum{ "Calm", "Mad", Replicate = "All" },
        Paths = Type.Map{ Key = Type.Int, Of = Type.List{ Of = Type.Vector }, Replicate = "All" },
      } })
      return Experience{ Actors = { { Class = Box, Name = "box" } } }
    ]])
    local client = game:Join {}
    game:Eval(function()
      local box, path = World:GetPlacedActor("box"), { Vector(1, 2, 3) }
      box.Heat, box.Mood, box.Paths[7] = 99, "Mad", path
      path[2] = Vector(0, 0, 0)
      box.Paths[8] = box.Paths[7]
      table.insert(box.Paths[8], Vector(4, 5, 6))
    end)
    game:Step(0.2)
    assert.same(
      { 10, "Mad", 1, 6 },
      client:Eval(function()
        local box = World:GetPlacedActor("box")
        return { box.Heat, box.Mood, #box.Paths[7], box.Paths[8][2].Z }
      end)
    )
  end)
end)

describe("relevancy", function()
  local game, ann, bo

  before_each(function()
    game = start([[
      Box = Class("Box", Actor, { Properties = { N = Type.Int{ Replicate = "All" } }, RPCs = { Poke = Rpc.Server{ Rate = 2 } } })
      function Box:IsNetRelevantFor() return self.verdict end
      function Box:PreReplication() self:SetPropertyReplicates("N", not self.held) end
      function Box:Poke() print("poked") end
      return Experience{ Actors = { { Class = Box, Name = "box" } } }
    ]])
    ann, bo = game:Join {}, game:Join {}
  end)

  local function seenAfter(change)
    game:Eval(
      function(source)
        loadstring("local box, ann = ... " .. source)(World:GetPlacedActor("box"), World:GetPlayerControllers()[1])
      end,
      change
    )
    game:Step(0.7)
    local function value() return World:GetPlacedActor("box") and World:GetPlacedActor("box").N or "none" end
    return ann:Eval(value) .. " " .. bo:Eval(value)
  end

  it("goes by the first rule that matches", function()
    assert.equal("none none", seenAfter("box.Hidden, box.CollisionEnabled = true, false"))
    assert.equal("0 0", seenAfter("box:AttachTo(ann.Pawn)"))
    assert.equal("none none", seenAfter("box.OnlyRelevantToOwner = true"))
    assert.equal("0 none", seenAfter("box.Owner = ann.Pawn"))
    assert.equal("0 0", seenAfter("box.NetUseOwnerRelevancy = true"))
    assert.equal("none none", seenAfter("box.AlwaysRelevant, box.verdict = true, false"))
    assert.equal("0 0", seenAfter("box.verdict = nil"))
    assert.equal("none none", seenAfter("box:SetReplicates(false)"))
    assert.equal("3 3", seenAfter("box.N = 3 box:SetReplicates(true)"))
  end)

  it("lets PreReplication hold a property back", function()
    assert.equal("0 0", seenAfter("box.held, box.N = true, 4"))
    assert.equal("4 4", seenAfter("box.held = false box:ForceNetUpdate()"))
  end)

  it("drops the calls over a rate, and warns of one that runs nowhere", function()
    seenAfter("box.Owner = ann")
    local function poke()
      for _ = 1, 20 do
        World:GetPlacedActor("box"):Poke()
      end
    end
    ann:Eval(poke)
    bo:Eval(poke)
    game:Step(0.2)
    assert.same({ "poked", "poked" }, game:Output())
    assert.is_true(ann:IsConnected())
    assert.matches("Poke", bo:Warnings()[1])
  end)
end)
