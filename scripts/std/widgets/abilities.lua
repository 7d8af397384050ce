--- The abilities of the player's pawn, their cooldowns, and which cannot be paid for.
---@class std.AbilitiesWidget: ListWidget
local Abilities = Class("AbilitiesWidget", ListWidget, { Anchor = "BottomRight" })

function Abilities:Refresh()
  local pawn, rows, colors = self.Controller.Pawn, {}, {}
  local system = pawn and pawn:GetComponent(AbilitySystem) --[[@as AbilitySystem?]]
  for i, ability in ipairs(system and system:GetAbilities() or {}) do
    local state = ability.Cooldown > 0 and ("%.1f s"):format(ability.Cooldown) or "ready"
    if ability.Lacks then
      state, colors[i] = "needs " .. ability.Lacks, "gray"
    end
    rows[i] = ability.Name .. "\t" .. state
  end
  self.Items, self.RowColors, self.Visible = rows, colors, #rows > 0
end

return Abilities
