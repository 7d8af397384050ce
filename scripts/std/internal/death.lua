--- Tells a player that its pawn has died. `std.hud` gives one to each PlayerController.
---@class std.Death: Component
---@field Owner PlayerController
---@field IsDead boolean Until the player has another pawn.
---@field ReturnsAt number The server's time at which `std.respawn` gives it one; 0 if nobody has said.
local Death = Class("Death", Component, {
  Properties = { IsDead = Type.Bool { Replicate = "OwnerOnly" }, ReturnsAt = Type.Float { Replicate = "OwnerOnly" } },
})

function Death:BeginPlay()
  if not self:HasAuthority() then return end
  Messages.Listen(self, "Health.Died", "noteDeath")
  self.Owner.OnPawnChanged:Add(self, "notePawn")
end

---@private
---@param victim Actor
function Death:noteDeath(_, victim)
  if victim == self.Owner.Pawn then self.IsDead = true end
end

---@private
function Death:notePawn()
  if self.Owner.Pawn then
    self.IsDead, self.ReturnsAt = false, 0
  end
end

return Death
