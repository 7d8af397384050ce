local Ball = require("karts.ball")
local pitch = require("karts.pitch")

--- Gets behind the ball, and drives it at the goal, with the inputs that a person has.
---@class karts.Bot: std.Bot
local Bot = Class("Bot", "std.bot", { ThinkTime = 0.1 })

function Bot:Think()
  local ball, target = World:GetActorOfClass(Ball), pitch.targets[self.Pawn.Team]
  if not ball or not target then return end
  local toBall = ball.Location - self.Pawn.Location
  local shot = (target - ball.Location):Normalized()
  local alignment = toBall:Normalized():Dot(shot)
  -- The worse the angle, the further behind the ball it aims. The wobble keeps two bots from pushing for ever.
  local aim = toBall - shot * (0.6 + 1.5 * (1 - alignment))
  self:Input("Move", Rotator(0, math.random(-20, 20), 0):Rotate(aim:Normalized()))
  self:Input("Boost", alignment > 0.9)
end

return Bot
