--- The abilities of the player's pawn, and their cooldowns.
---@class std.AbilitiesWidget: ListWidget
local Abilities = Class("AbilitiesWidget", ListWidget, { Anchor = "BottomRight" })

function Abilities:Refresh()
  local pawn, rows = self.Controller.Pawn, {}
  local system = pawn and pawn:GetComponent(AbilitySystem) --[[@as AbilitySystem?]]
  for i, ability in ipairs(system and system:GetAbilities() or {}) do
    rows[i] = ability.Name .. "\t" .. (ability.Cooldown > 0 and ("%.1f s"):format(ability.Cooldown) or "ready")
  end
  self.Items, self.Visible = rows, #rows > 0
end

return Abilities
