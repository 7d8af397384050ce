local Ball = require("karts.ball")

local HALF_LENGTH, HALF_WIDTH, GOAL_WIDTH = 14, 9, 7

local Grass = Class("Grass", Actor, {
  Components = {
    Lawn = Visual { Sprite = "grass.png", Fit = "Tile", Size = Vector(200, 200, 0), Layer = -3 },
    Lines = Visual { Sprite = "pitch.png", Size = Vector(2 * HALF_LENGTH, 2 * HALF_WIDTH, 0), Layer = -2 },
  },
})

--- It belongs to the team that defends it. The ball is in when it touches the strip behind the line.
---@class karts.Goal: Actor
local Goal = Class("Goal", Actor, {
  Components = {
    Net = Collider { Size = Vector(0.5, GOAL_WIDTH, 2), Response = "Ignore", Responses = { Ball = "Overlap" } },
    Look = Visual { Sprite = "net.png", Fit = "Tile", Size = Vector(3, GOAL_WIDTH, 0), Tint = "team", Layer = -1 },
  },
})

---@param ball karts.Ball
function Goal:OnBeginOverlap(ball)
  if not ball:HasAuthority() then return end
  local game, scorers, kicker = World.GameState, 3 - self.Team, ball.lastKicker
  ball:SendCue("Ball.Scored")
  if kicker and IsValid(kicker) and kicker.Team == scorers then
    Messages.Broadcast("Feed", kicker.PlayerName .. " scores")
    game.Scoring:Add(kicker, 1)
  else
    Messages.Broadcast("Feed", "An own goal")
    game.Scoring:AddToTeam(scorers, 1)
  end
  ball:KickOff()
end

local actors = { { Class = Grass }, { Class = Ball } }

---@param x number
---@param y number
---@param length number
---@param yaw number
local function addWall(x, y, length, yaw)
  local size = Vector(length, 1, 3)
  table.insert(actors, { Class = Wall, Location = Vector(x, y, 0), Rotation = Rotator(0, yaw, 0), Size = size })
end

for team, side in ipairs({ -1, 1 }) do
  addWall(0, side * (HALF_WIDTH + 0.5), 2 * HALF_LENGTH + 2, 0)
  addWall(side * (HALF_LENGTH + 3.5), 0, GOAL_WIDTH + 2, 90)
  table.insert(actors, { Class = Goal, Team = team, Location = Vector(side * (HALF_LENGTH + 1.5), 0, 0) })
  for _, wing in ipairs({ -1, 1 }) do
    addWall(side * (HALF_LENGTH + 0.5), wing * (HALF_WIDTH + GOAL_WIDTH / 2) / 2, HALF_WIDTH - GOAL_WIDTH / 2, 90)
    addWall(side * (HALF_LENGTH + 2), wing * (GOAL_WIDTH / 2 + 0.5), 2, 0)
    addWall(side * (HALF_LENGTH - 1), wing * (HALF_WIDTH - 1), 4, -45 * side * wing) -- so that the ball leaves a corner
    local place, facing = Vector(side * 8, wing * 3, 0), Rotator(0, 90 + 90 * side, 0)
    table.insert(actors, { Class = PlayerStart, Team = team, Location = place, Rotation = facing })
  end
end

return {
  actors = actors,
  --- The middle of the goal that each team shoots at.
  targets = { Vector(HALF_LENGTH + 1, 0, 0), Vector(-HALF_LENGTH - 1, 0, 0) },
}
