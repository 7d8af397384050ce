-- The smallest game: walk into the coin. The first to five wins.
local Runner = Class("Runner", Pawn, { Components = { Body = Collider, Movement = CharacterMovement } })

---@class hello.Coin: Actor
local Coin = Class("Coin", Actor, {
  Replicates = true,
  Tags = { "Objective" }, -- bots go for it
  Components = {
    Body = Collider { Response = "Overlap" },
    Look = Visual { Shape = "Circle", Color = "yellow" },
  },
})

---@param runner Pawn
function Coin:OnBeginOverlap(runner)
  if not self:HasAuthority() then return end
  World.GameState.Scoring:Add(runner.PlayerState, 1)
  self.Location = Rotator(0, math.random(60, 300), 0):Rotate(self.Location)
end

return Experience {
  GameMode = "std.match",
  PawnData = PawnData { PawnClass = Runner, InputConfig = "std.input.top_down", CameraMode = "std.camera.top_down" },
  Actors = { { Class = Coin, Location = Vector(5, 0, 0) } },
  Features = { "std.scoring", "std.feed", "std.hud" },
  Options = { Bots = 1, ScoreLimit = 5 },
}
