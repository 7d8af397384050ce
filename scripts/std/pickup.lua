local RETRY_TIME = 0.5

--- Something that a pawn collects by touching it. Extend it with a `Visual` and a `Give`.
---@class std.Pickup: Actor
---@field OnCollected Event `(pawn)`, on the server, before the pickup is destroyed.
local Pickup = Class("Pickup", Actor, {
  Replicates = true,
  Events = { "OnCollected" },
  Components = { Trigger = Collider { Radius = 0.5, Channel = "Pickup", Response = "Overlap" } },
})

function Pickup:BeginPlay()
  -- A pawn that had no use for it on arrival may have one later, without stepping off.
  if self:HasAuthority() then self:Every(RETRY_TIME, "offerAround") end
end

--- Tells whether a pawn has a use for it. Bots ask this too.
---@param pawn Pawn
---@return boolean
function Pickup:IsWantedBy(pawn) return pawn.PlayerState ~= nil end

--- Does what the pickup is for, on the server.
---@param _pawn Pawn
function Pickup:Give(_pawn) end

---@param other Pawn
function Pickup:OnBeginOverlap(other)
  if self:HasAuthority() and other:IsA(Pawn) then self:offerTo(other) end
end

---@private
function Pickup:offerAround()
  for _, pawn in ipairs(self:GetOverlappingActors(Pawn)) do
    ---@cast pawn Pawn
    if self:offerTo(pawn) then return end
  end
end

---@private
---@param pawn Pawn
---@return boolean taken
function Pickup:offerTo(pawn)
  if not self:IsWantedBy(pawn) then return false end
  self:Give(pawn)
  if IsValid(self) then self.OnCollected:Broadcast(IsValid(pawn) and pawn or nil) end
  self:Destroy()
  return true
end

return Pickup
