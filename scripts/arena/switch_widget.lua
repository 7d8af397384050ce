local OTHER = { arena = "control", control = "arena" }

--- Lets the host of a listen server switch the experience, with everyone still connected.
---@class arena.SwitchWidget: ButtonWidget
local Switch = Class("SwitchWidget", ButtonWidget, { Anchor = "Right" })

---@return string?
local function other() return OTHER[World.GameState.ExperienceManager.CurrentExperience.Name] end

function Switch:Refresh()
  self.Visible = World.GameMode ~= nil and other() ~= nil
  if self.Visible then self.Text = "Switch to " .. other() end
end

function Switch:OnClick() World.GameState.ExperienceManager:SetExperience(assert(other())) end

return Switch
