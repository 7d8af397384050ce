---@class std.PromptText: TextWidget
local PromptText = Class("PromptText", TextWidget)

function PromptText:Refresh()
  local interaction = self.Controller.Interaction --[[@as std.Interaction]]
  local target = assert(interaction.Target)
  local words = { Key = self.Parent.Key, Prompt = target.Prompt ~= "" and target.Prompt or Text("std.prompt.use") }
  if interaction.Refusal ~= "" then
    self.Text, self.Color = interaction.Refusal, "#ffb0a0"
  elseif target.HoldTime > 0 then
    self.Text, self.Color = Text("std.prompt.hold", words), ""
  else
    self.Text, self.Color = Text("std.prompt.press", words), ""
  end
end

---@class std.PromptProgress: BarWidget
local PromptProgress = Class("PromptProgress", BarWidget, { Color = "yellow" })

function PromptProgress:Refresh()
  self.Value = self.Controller.Interaction:GetProgress()
  self.Visible = self.Value > 0
end

--- Stands over what the player could use, with the progress of a hold.
---@class std.PromptWidget: PanelWidget
---@field Key string The name of the key, as the prompt shows it.
local Prompt = Class("PromptWidget", PanelWidget, {
  Anchor = "Actor",
  Location = Vector(0, -1, 0),
  Gap = 0.1,
  Properties = { Key = "E" },
  Children = { PromptText = PromptText, PromptProgress = PromptProgress },
})

function Prompt:Refresh()
  local target = self.Controller:Has("Interaction") and self.Controller.Interaction.Target or nil
  self.Visible, self.Target = target ~= nil, target and target.Owner
end

return Prompt
