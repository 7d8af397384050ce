local RADIUS = 3
local STEP_TIME = 0.25

--- A team that stands in it alone takes it over, and then scores each second until it loses it.
---@class control.Zone: Actor
---@field CaptureTime number
---@field Holder integer The team that scores; 0 is none.
---@field Progress number How far another team is with taking it, from 0 to 1.
---@field Look Visual
---@field private challenger integer?
local Zone = Class("Zone", Actor, {
  AlwaysRelevant = true,
  Tags = { "Objective" }, -- bots go for it
  Properties = {
    CaptureTime = 2,
    Holder = Type.Int { Replicate = "All" },
    Progress = Type.Float { Min = 0, Max = 1, Replicate = "All" },
  },
  Components = {
    Area = Collider { Radius = RADIUS, Response = "Ignore", Responses = { Pawn = "Overlap" } },
    Look = Visual {
      Sprite = "zone.png",
      Sheet = SpriteSheet { Columns = 3, Rows = 2 },
      Size = Vector(2, 2, 0) * RADIUS,
      Layer = -2,
    },
  },
})

function Zone:BeginPlay()
  if not self:HasAuthority() then return end
  self:Every(STEP_TIME, "Contest")
  self:Every(1, "Score")
  World.GameState.OnMatchStateChanged:Add(self, "Reset")
end

function Zone:Reset() self:HandTo(0) end

--- Returns the team that stands in it, unless there is none or more than one.
---@return integer?
function Zone:GetOccupier()
  local team
  for _, pawn in ipairs(self:GetOverlappingActors(Pawn)) do
    if team and team ~= pawn.Team then return nil end
    team = pawn.Team
  end
  return team
end

function Zone:Contest()
  local team = self:GetOccupier()
  if not team or World.GameState.MatchState ~= "InProgress" then return end
  if team ~= self.challenger then
    self.challenger, self.Progress = team, 0
  end
  if team == self.Holder then return end
  self.Progress = self.Progress + STEP_TIME / self.CaptureTime
  if self.Progress < 1 then return end
  self:HandTo(team)
  self:SendCue("Zone.Taken")
  local game = World.GameState
  Messages.Broadcast("Feed", ("%s takes the zone (%s)"):format(game.Teams:GetName(team), game.Scoring:Describe()))
end

---@param team integer
function Zone:HandTo(team)
  self.Holder, self.Progress = team, 0
  self.Look.Tint = World.GameState.Teams:GetColor(team)
end

function Zone:Score()
  if self.Holder ~= 0 then World.GameState.Scoring:AddToTeam(self.Holder, 1) end
end

return Zone
