-- The game of the recordings that are kept. It prints a line for each kind of input.
print("loaded generation 1")

local said = {}
local function once(line)
  if not said[line] then print(line) end
  said[line] = true
end

Post = Class("Post", Actor, {
  Replicates = true,
  AlwaysRelevant = true,
  Properties = {
    Count = 0,
    Secret = Type.Int { Replicate = function() return once("asked who sees the secret") end },
  },
})
function Post:PreReplication()
  if self.Count == 0 and #World:GetPlayerControllers() > 1 and said["save of Ann has 0 coins"] then once("prepared") end
end
function Post:IsNetRelevantFor() return said.prepared == true end
function Post:OnChanged_Count()
  if self:HasAuthority() then print("Post has " .. self.Count) end
end

local Wallet = Class("Wallet", SaveGame, { Properties = { Coins = 0 } })

local Speaker = Class("Speaker", PlayerController, {
  RPCs = {
    Say = Rpc.Server {
      Type.String,
      Type.Ref,
      Type.Struct { Fields = { At = Type.List { Of = Type.Vector } } },
      Type.Map { Key = Type.String, Of = Type.Int },
      Type.Bool,
    },
  },
})
function Speaker:Say(text, to, where, counts, flag)
  local at = where.At[1]
  print(
    ("Ann says %s to %s at %d, %d, %d with %d and %s"):format(
      text,
      to.Name,
      at.X,
      at.Y,
      at.Z,
      counts.four,
      tostring(flag)
    )
  )
end

local Hero = Class("Hero", Pawn, { Components = { Body = Collider, Movement = CharacterMovement } })
function Hero:Tick()
  if self:HasAuthority() and self.Location.Y < -1 then once("Ann walked") end
end
function Hero:OnInput_Jump()
  once("the host is named " .. self.Controller.PlayerState.PlayerName)
  once("the host jumped")
end

local Button = Class("Button", ButtonWidget, { Text = "Click" })
function Button:OnClick() print("the host clicked") end

local Mode = Class("Mode", GameMode, { PlayerControllerClass = Speaker, PlayerSaveClass = Wallet })
function Mode:BeginPlay() print("started with option " .. World.Options.Number) end
function Mode:PreLogin(options) print("joined " .. options.Name .. " with a " .. options.Hat .. " hat") end
function Mode:OnPlayerSaveLoaded(pc, save)
  if pc.PlayerState.PlayerName == "Ann" then once("save of Ann has " .. save.Coins .. " coins") end
end
function Mode:OnPlayerDropped(pc) print("dropped " .. pc.PlayerState.PlayerName) end
function Mode:OnPlayerResumed(pc) print("resumed " .. pc.PlayerState.PlayerName) end
function Mode:Logout(pc) print("left " .. pc.PlayerState.PlayerName) end

local actions = { Move = Input.Direction { W = Vector(0, -1, 0) }, Jump = Input.Button { "Space" } }
return Experience {
  GameMode = Mode,
  PawnData = PawnData { PawnClass = Hero, InputConfig = InputConfig { Actions = actions } },
  Actors = { { Class = Post, Name = "Post" } },
  Actions = { Action.AddWidgets { Widgets = { Button = Button } } },
}
