local THROW_CHANCE = 0.15
local DASH_CHANCE = 0.05

--- The standard bot, which now and then uses the hero's other abilities too.
---@class arena.Bot: std.Bot
local Bot = Class("Bot", "std.bot")

---@param enemy Actor?
function Bot:Attack(enemy)
  Bot.Super.Attack(self, enemy)
  self:Hold("Throw", enemy ~= nil and math.random() < THROW_CHANCE)
  self:Hold("Dash", enemy ~= nil and math.random() < DASH_CHANCE)
end

return Bot
