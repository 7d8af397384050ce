local words = require("std.internal.words")

--- The abilities of the player's pawn, their cooldowns, and which cannot be paid for.
---@class std.AbilitiesWidget: ListWidget
local Abilities = Class("AbilitiesWidget", ListWidget, { Anchor = "BottomRight" })

function Abilities:Refresh()
  local pawn, rows, colors = self.Controller.Pawn, {}, {}
  local system = pawn and pawn:GetComponent(AbilitySystem) --[[@as AbilitySystem?]]
  for i, ability in ipairs(system and system:GetAbilities() or {}) do
    local state
    if ability.Lacks then
      state, colors[i] = Text("std.abilities.needs", { Attribute = words.ofName(ability.Lacks) }), "gray"
    elseif ability.Cooldown > 0 then
      state = Text("std.abilities.cooldown", { Seconds = ("%.1f"):format(ability.Cooldown) })
    else
      state = Text("std.abilities.ready")
    end
    rows[i] = words.ofName(ability.Name) .. "\t" .. state
  end
  self.Items, self.RowColors, self.Visible = rows, colors, #rows > 0
end

return Abilities
