-- Scripts call the framework at random, on objects in every state: half made, torn off, ending and destroyed,
-- and from inside the hooks that such calls set off. Each call may fail, but none may panic in Go.

local GAME = [[
-- Only so many calls in a frame, or the hooks of what they make would make ever more.
local known, depth, callsLeft = {}, 0, 0
local function pick(list) return list[math.random(#list)] end
local function any() return pick(known) end
local function coin() return math.random() < 0.5 end
local function remember(object)
  if object then known[#known < 24 and #known + 1 or math.random(24)] = object end
end
local Thing, Part, Hero, pool, group
local function net() return World:GetNetDriver() end
local calls = {
  function(o) o:TearOff() end,
  function(o) o:Destroy() end,
  function(o) o:SetReplicates(coin()) end,
  function(o) o:FinishSpawning() end,
  function(o) o:SendCue("Bang", { Source = any() }) end,
  function(o) o:Tell(any()) end,
  function(o) o:Shout(any()) end,
  function(o) o:Ask(any()) end,
  function(o) o.Friend = any() end,
  function(o) o.Owner = any() end,
  function(o) o.Hidden = coin() end,
  function(o) o.Location = Vector(math.random(3), 0, 0) end,
  function(o) o:AttachTo(any()) end,
  function(o) o:Detach() end,
  function(o) o:ForceNetUpdate() o:FlushNetDormancy() o:RefreshVisibility() end,
  function(o) o:SetPropertyReplicates("Friend", coin()) end,
  function(o) remember(o:AddComponent(Part)) end,
  function(o) remember(o:NewComponent(Part)) end,
  function(o) remember(pick(o:GetComponents())) end,
  function(o) o:Register() end,
  function(o) o:Unregister() end,
  function(o) o:Possess(any()) end,
  function(o) o:UnPossess() end,
  function(o) o:MoveTo(any()) end,
  function(o) o:SetInputMode("UI") end,
  function(o) o.Move:AddMovementInput(Vector(1, 0, 0)) end,
  function(o) o:GetOverlappingActors() o:GetNetConnection() o:GetOwningController() end,
  function(o) o:AddTickPrerequisite(any()) end,
  function(o) if math.random(8) == 1 then o:Kick() end end,
  function(o) World.GameMode:RestartPlayer(o) end,
  function(o) World.GameMode:SetSpectator(o, coin()) end,
  function(o) World.GameMode:RemoveBot(o) end,
  function(o) net():SetFilter(o, { Only = { any() } }) end,
  function(o) net():SetPriorityFor(o, any(), 2) end,
  function(o) group = group or net():CreateGroup("Exclusion") group:Add(o) group:SetAllowed(any(), coin()) end,
  function(o) pool:Release(o) end,
  function() pool = pool or World:CreatePool(Thing) remember(pool:Acquire()) end,
  function() remember(World:SpawnActor(pick { Thing, Hero })) end,
  function() remember(World:SpawnActorDeferred(Thing)) end,
  function() remember(World.GameMode:AddBot()) end,
  function() remember(pick(World:GetActorsOfClass(Actor))) end,
  function() remember(pick(World:GetPlayerControllers())) end,
}
local function misuse(self)
  if depth > 2 or callsLeft == 0 or depth == 0 and math.random(3) > 1 then return end
  depth, callsLeft = depth + 1, callsLeft - 1
  remember(self)
  local ok, err = xpcall(function() pick(calls)(coin() and self or any()) end, debug.traceback)
  if not ok and tostring(err):find("internal error") then print(err) end
  depth = depth - 1
end
local function misusing(name, parent, hooks, declaration)
  declaration.Properties = { Friend = Type.Ref { Replicate = "All" } }
  declaration.RPCs = { Tell = Rpc.Client { Type.Ref }, Shout = Rpc.Multicast { Type.Ref }, Ask = Rpc.Server { Type.Ref } }
  local class = Class(name, parent, declaration)
  for hook in ("Construct BeginPlay EndPlay OnRep_Friend " .. hooks):gmatch("%S+") do class[hook] = misuse end
  function class:Ask() misuse(self) end
  return class
end
local ACTOR = "PostInitializeComponents PreReplication IsNetRelevantFor TornOff Destroyed OnBeginOverlap OnEndOverlap Tell Shout "
Part = misusing("Part", Collider, "OnRegister OnUnregister OnBeginOverlap OnEndOverlap", { Replicates = true, Response = "Overlap" })
Thing = misusing("Thing", Actor, ACTOR, { Replicates = true, LifeSpan = 0.3, Components = { Body = Part } })
Hero = misusing("Hero", Pawn, ACTOR .. "PossessedBy UnPossessed", { LifeSpan = 1, Components = { Body = Collider, Move = CharacterMovement } })
local Player = misusing("Player", PlayerController, ACTOR .. "OnPossess OnUnPossess", {})
local State = misusing("State", PlayerState, ACTOR, {})
local Match = Class("Match", GameState)
function Match:Tick() callsLeft = 30 for _ = 1, 30 do misuse(known[1] and any() or self) end end
local Mode = Class("Mode", GameMode, { GameStateClass = Match, PlayerControllerClass = Player, PlayerStateClass = State, DefaultPawnClass = Hero })
function Mode:PostLogin(player) misuse(player) end
function Mode:Logout(player) misuse(player) end
return Experience { GameMode = Mode }
]]

describe("random misuse of the framework causes no panic", function()
  for seed = 1, 8 do
    it("with seed " .. seed, function()
      local machines = {
        Test.Start {
          Files = { ["experiences/test.lua"] = GAME },
          Mode = seed % 2 == 0 and "ListenServer" or "DedicatedServer",
          Seed = seed,
        },
      }
      local game = machines[1]
      for _ = 1, 4 do
        table.insert(machines, game:Join { Wait = false })
        game:Step(0.5)
      end
      game:Stop()
      for _, machine in ipairs(machines) do
        assert.is_nil(machine:Output()[1])
        for _, err in ipairs(machine:Errors()) do
          assert(not err:find("internal error"), err)
        end
      end
    end)
  end
end)
