local interactables = require("std.internal.interactables")

-- A lever may be set into a wall, so what is this near to a target does not hide it.
local MOUNTING_DEPTH = 0.6

--- Lets players use its actor, in a game with the feature `std.interaction`. The actor may have two methods:
--- `CanInteract(pawn, interactable)` on every machine, and `OnInteract(pawn, interactable)` on the server.
---@class std.Interactable: Component
---@field Prompt string "Use" if it is empty.
---@field Range number From the pawn's location to the component's.
---@field HoldTime number The seconds for which the key must be held.
---@field Enabled boolean
---@field NeedsSight boolean Whether a wall between the two is in the way.
---@field OnInteract Event `(pawn)`, on the server.
local Interactable = Class("Interactable", Component, {
  Properties = {
    Prompt = Type.String { Replicate = "All" },
    Range = Type.Float { Default = 2, Min = 0, Replicate = "All" },
    HoldTime = Type.Float { Min = 0, Replicate = "All" },
    Enabled = Type.Bool { Default = true, Replicate = "All" },
    NeedsSight = Type.Bool { Default = true, Replicate = "All" },
  },
  Events = { "OnInteract" },
})

function Interactable:OnRegister() interactables[self] = true end

function Interactable:OnUnregister() interactables[self] = nil end

--- Tells whether a pawn is near enough, and has no wall in the way.
---@param pawn Pawn
---@param slack number? Metres to add to the `Range`.
---@return boolean
function Interactable:IsInReachOf(pawn, slack)
  local from, to = pawn.Location, self:GetWorldLocation()
  local distance = from:Distance(to)
  if distance > self.Range + (slack or 0) then return false end
  if not self.NeedsSight then return true end
  for _, hit in ipairs(World:RaycastAll(from, to, { Channel = "Interaction", Ignore = { pawn, self.Owner } })) do
    if hit.Distance < distance - MOUNTING_DEPTH and not hit.Actor:IsA(Pawn) then return false end
  end
  return true
end

--- Returns true, or false and perhaps a reason to show. It does not look at the range.
---@param pawn Pawn
---@return boolean, string?
function Interactable:IsUsableBy(pawn)
  local actor = self.Owner
  if not self.Enabled or not self:IsRegistered() or actor == pawn or actor.Hidden then return false end
  if not actor:Has("CanInteract") then return true end
  local answer = actor:CanInteract(pawn, self)
  if type(answer) == "string" then return false, answer end
  return answer ~= false
end

---@param pawn Pawn
function Interactable:interact(pawn)
  local actor = self.Owner
  self.OnInteract:Broadcast(pawn)
  if IsValid(self) and IsValid(pawn) and actor:Has("OnInteract") then actor:OnInteract(pawn, self) end
end

return Interactable
