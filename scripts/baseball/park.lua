local Camera = Class("ParkCamera", "std.camera.top_down", { Offset = Vector(0, -10, 15), FillWindow = true })

--- Nobody has a pawn for the camera to follow, so each player watches from above the plate.
---@class baseball.Seat: Component
---@field Owner PlayerController
local Seat = Class("Seat", Component)

function Seat:BeginPlay()
  local player = self.Owner
  if self:HasAuthority() then player.ViewTarget = World:GetActorOfClass("baseball.plate") end
  if player.PlayerCameraManager then player.PlayerCameraManager:PushCameraMode(Camera) end
end

return Feature {
  Requires = { "arena.music" },
  Actions = {
    Action.AddComponents { To = PlayerController, Components = { Seat = Seat } },
    Action.AddCueEffects {
      Effects = {
        ["Swing.Hit"] = {
          Sound = { File = "sounds/bat.wav", Range = 0 },
          Particles = { Count = 1, Size = 0.4, Speed = 30, Duration = 1.2, Spread = 80 }, -- the ball
          Text = { Text = "{Strikes}S {Balls}B", Color = "yellow", Scale = 1.6, Duration = 1.5 },
        },
        ["Swing.HomeRun"] = {
          Sound = { File = "sounds/bat.wav", Range = 0 },
          Particles = {
            { Count = 80, Color = "yellow", Size = 0.3, Speed = 24, Duration = 2, Spread = 90 },
            { Count = 80, Color = "pink", Size = 0.3, Speed = 18, Duration = 2.5, Spread = 90 },
          },
          Text = { Text = "Home run!", Color = "yellow", Scale = 2.5, Duration = 2.5 },
          Shake = { Range = 0 },
        },
      },
    },
  },
}
