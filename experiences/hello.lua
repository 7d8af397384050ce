-- The smallest game: walk into the coin. The first to five wins.

---@class hello.Runner: Pawn
---@field Movement CharacterMovement
---@field Look Visual
local Runner = Class("Runner", Pawn, {
  Components = {
    Body = Collider,
    Movement = CharacterMovement,
    Look = Visual { Sprite = "hero.png", Size = Vector(1.5, 1.5, 1), Upright = true, Replicates = false },
  },
})

function Runner:Tick()
  local velocity = self.Movement.Velocity
  self.Look.Animation = velocity:Length() > 0.5 and "walk" or "idle"
  if math.abs(velocity.X) > 0.5 then self.Look.FlipX = velocity.X < 0 end
  if self.PlayerState then self.Look.Label = self.PlayerState.PlayerName end
end

---@class hello.Coin: Actor
local Coin = Class("Coin", Actor, {
  Replicates = true,
  Tags = { "Objective" }, -- bots go for it
  Components = {
    Body = Collider { Response = "Overlap" },
    Look = Visual { Sprite = "coin.png", Sheet = SpriteSheet { Columns = 6 } },
  },
})

---@param runner Pawn
function Coin:OnBeginOverlap(runner)
  if not self:HasAuthority() then return end
  World.GameState.Scoring:Add(runner.PlayerState, 1)
  self:SendCue("Coin.Taken")
  self.Location = Rotator(0, math.random(60, 300), 0):Rotate(self.Location)
end

local Lawn = Class("Lawn", Actor, {
  Components = { Look = Visual { Sprite = "grass.png", Fit = "Tile", Size = Vector(200, 200, 0), Layer = -1 } },
})

local Camera = Class("Camera", "std.camera.top_down", { Offset = Vector(0, 0, 9) })

return Experience {
  GameMode = "std.match",
  PawnData = PawnData { PawnClass = Runner, InputConfig = "std.input.top_down", CameraMode = Camera },
  Actors = { { Class = Lawn }, { Class = Coin, Location = Vector(5, 0, 0) } },
  Features = { "std.scoring", "std.feed", "std.hud" },
  Actions = {
    Action.AddCueEffects {
      Effects = { ["Coin.Taken"] = { Sound = "sounds/coin.wav", Particles = { Color = "yellow" }, Text = "+1" } },
    },
    Action.AddMusic { File = "sounds/theme.ogg", Volume = 0.35 },
  },
  Options = { Bots = 1, ScoreLimit = 5 },
}
