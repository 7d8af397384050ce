local RangedWeapon = require("std.ranged_weapon")

--- The rounds in the held weapon, and those in the bag.
---@class std.AmmoWidget: TextWidget
local Ammo = Class("AmmoWidget", TextWidget, { Anchor = "Bottom", Order = -1 })

function Ammo:Refresh()
  local pawn = self.Controller.Pawn
  local weapon = pawn and pawn:GetComponent(RangedWeapon) --[[@as std.RangedWeapon?]]
  self.Visible = weapon ~= nil and weapon:GetCapacity() > 0
  if not weapon then return end
  local rounds, spare = weapon:GetRounds(), weapon:GetSpareRounds()
  local counts = rounds .. " / " .. (spare == math.huge and "∞" or spare)
  self.Text = weapon:IsReloading() and Text("std.weapon.reloading") or counts
  self.Color = rounds == 0 and spare == 0 and "red" or ""
end

return Ammo
