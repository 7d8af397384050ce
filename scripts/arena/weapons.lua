local Bullet = require("arena.bullet")
local Grenade = require("arena.grenade")

local DASH_SPEED = 16

--- Sends a projectile the way that a hero faces.
---@param hero arena.Hero
---@param class arena.Bullet|arena.Grenade
local function launch(hero, class)
  World:SpawnActor(
    class,
    { Location = hero.Location, Rotation = hero.Rotation, Owner = hero, Shooter = hero.PlayerState }
  )
end

---@class arena.Ability: Ability
---@field Owner arena.Hero

---@class arena.Shoot: arena.Ability
local Shoot = Class("Shoot", Ability, { Predicted = true, Cooldown = 0.3, RepeatWhileHeld = true, Cue = "Hero.Shoot" })

function Shoot:Activate() launch(self.Owner, Bullet) end

---@class arena.Throw: arena.Ability
local Throw = Class("Throw", Ability, { Predicted = true, Cooldown = 2, Cost = { Grenades = 1 }, Cue = "Hero.Throw" })

function Throw:Activate() launch(self.Owner, Grenade) end

---@class arena.Dash: arena.Ability
local Dash = Class("Dash", Ability, { Predicted = true, Cooldown = 3, Cue = "Hero.Dash" })

function Dash:Activate()
  local movement = self.Owner.Movement
  movement:AddImpulse(movement.Velocity:Normalized() * DASH_SPEED)
end

---@class arena.GrenadeWidget: TextWidget
local GrenadeWidget = Class("GrenadeWidget", TextWidget, { Anchor = "BottomRight", Order = -1 })

function GrenadeWidget:Refresh()
  local hero = self.Controller.Pawn --[[@as arena.Hero?]]
  self.Text = "Grenades " .. (hero and hero.AbilitySystem.Attributes.Grenades or 0)
end

local keys = InputConfig {
  Actions = {
    Fire = Input.Button { "MouseLeft", "GamepadRightTrigger" },
    Throw = Input.Button { "MouseRight", "G", "GamepadLeftTrigger" },
    Dash = Input.Button { "Space", "GamepadA" },
  },
}

local kit = AbilitySet {
  Attributes = { MaxGrenades = 3, Grenades = { Default = 1, Min = 0, Max = "MaxGrenades" } },
  Abilities = {
    { Class = Shoot, Input = "Fire" },
    { Class = Throw, Input = "Throw" },
    { Class = Dash, Input = "Dash" },
  },
}

return Feature {
  Actions = {
    Action.AddInput { Configs = { keys } },
    Action.AddAbilities { To = "arena.hero", AbilitySets = { kit } },
    Action.AddWidgets { Widgets = { Grenades = GrenadeWidget } },
  },
}
