local DEFAULT_RANGE = 30
local COOLING_TIME = 0.25
local SEEDS = 2 ^ 20

--- Fires along lines, from a magazine that it fills from the bag.
--- The rounds, the spread and its seed are attributes, so that the player's machine predicts them.
---@class std.RangedWeapon: std.Weapon
local RangedWeapon = Class("RangedWeapon", "std.internal.weapon")

---@param ability Ability
---@return std.RangedWeapon?
local function weaponOf(ability) return ability.Owner:GetComponent(RangedWeapon) end

--- A stack for each shot of a burst.
local Heat = Class("WeaponHeat", Effect, { Duration = 1, MaxStacks = 10, Add = { WeaponHeat = 1 } })

---@class std.Reload: Ability
local Reload = Class("Reload", Ability, {
  Predicted = true,
  GrantedTags = { "Weapon.Reloading" },
  CancelledByTags = { "Weapon.Blocked" },
  Cue = "Weapon.Reload",
})

---@return boolean
function Reload:CanActivate()
  local weapon = weaponOf(self)
  return weapon ~= nil and weapon:countLoadable() > 0
end

function Reload:Activate()
  local weapon = assert(weaponOf(self))
  Wait(weapon:GetRow().ReloadTime)
  if IsValid(weapon) then weapon:fillMagazine() end
end

---@class std.Shoot: Ability
local Shoot = Class("Shoot", Ability, {
  Predicted = true,
  RepeatWhileHeld = true,
  BlockedByTags = { "Weapon.Reloading", "Weapon.Blocked" },
})

---@return boolean|string
function Shoot:CanActivate()
  local weapon = weaponOf(self)
  if not weapon then return false end
  self.Cooldown = weapon:GetRow().Cooldown
  return not weapon:isEmpty() or weapon:countLoadable() > 0 or "Empty"
end

function Shoot:Activate()
  local weapon = assert(weaponOf(self))
  if not weapon:isEmpty() then weapon:fire() end
  if IsValid(weapon) and weapon:isEmpty() and weapon:countLoadable() > 0 then self.AbilitySystem:TryActivate(Reload) end
end

RangedWeapon.AbilitySets = {
  AbilitySet {
    Attributes = { WeaponRounds = { Min = 0 }, WeaponHeat = 0, WeaponSeed = 0 },
    Abilities = { { Class = Shoot, Input = "Fire" }, { Class = Reload, Input = "Reload" } },
  },
}

--- The line of a shot, on each machine that hears of it.
---@class std.Tracer: Actor
---@field Look Visual
local Tracer = Class("Tracer", Actor, {
  LifeSpan = 0.07,
  Components = { Look = Visual { Shape = "Box", Color = "#ffe9a0", Opacity = 0.8, Replicates = false } },
})

function RangedWeapon:BeginPlay()
  RangedWeapon.Super.BeginPlay(self)
  World:ListenForCues(self, "Weapon.Trace", "showTrace")
  if not self:HasAuthority() then return end
  -- A weapon that was never fired is full.
  local stack, system = self:GetStack(), self:getSystem()
  system:SetBaseAttribute("WeaponRounds", stack and stack.State.Rounds or self:GetCapacity())
  system:SetBaseAttribute("WeaponSeed", math.random(SEEDS))
end

---@private
---@return AbilitySystem
function RangedWeapon:getSystem() return self.Owner:GetComponent(AbilitySystem) end

---@private
---@param name string
---@return number
function RangedWeapon:getAttribute(name)
  local system = self:getSystem()
  return system and system:HasAttribute(name) and system:GetAttribute(name) or 0
end

--- Returns how many rounds its magazine takes, or 0 if it needs none.
---@return integer
function RangedWeapon:GetCapacity()
  local row = self:GetRow()
  return math.max(math.floor(row.Magazine), row.Ammo ~= "" and 1 or 0)
end

--- Returns how many rounds are in its magazine.
---@return integer
function RangedWeapon:GetRounds() return self:getAttribute("WeaponRounds") end

--- Returns how many rounds the bag has for it: `math.huge` if its row names no `Ammo`.
---@return number
function RangedWeapon:GetSpareRounds()
  local ammo, inventory = self:GetRow().Ammo, self:GetInventory()
  if ammo == "" then return math.huge end
  return inventory and inventory:Count(ammo) or 0
end

--- Returns the angle within which its next shot goes.
---@return number
function RangedWeapon:GetSpread()
  local row = self:GetRow()
  return row.Spread + row.SpreadGrowth * self:getAttribute("WeaponHeat")
end

---@return boolean
function RangedWeapon:IsReloading()
  local system = self:getSystem()
  return system ~= nil and system:HasTag("Weapon.Reloading")
end

---@return boolean
function RangedWeapon:isEmpty() return self:GetCapacity() > 0 and self:GetRounds() < 1 end

---@return integer
function RangedWeapon:countLoadable() return math.min(self:GetCapacity() - self:GetRounds(), self:GetSpareRounds()) end

---@private
---@param rounds integer
function RangedWeapon:setRounds(rounds)
  self:getSystem():SetBaseAttribute("WeaponRounds", rounds)
  local stack = self:HasAuthority() and self:GetStack()
  if stack then stack.State.Rounds = rounds end
end

--- A weapon that has left the bag stays on its pawn until the end of the frame, and must do nothing meanwhile.
---@private
---@return boolean
function RangedWeapon:hasLeftBag() return self:HasAuthority() and self:GetStack() == nil end

function RangedWeapon:fillMagazine()
  local count, ammo = self:countLoadable(), self:GetRow().Ammo
  if count <= 0 or self:hasLeftBag() then return end
  if self:HasAuthority() and ammo ~= "" then self:GetInventory():Remove(ammo, count) end
  self:setRounds(self:GetRounds() + count)
end

function RangedWeapon:fire()
  if self:hasLeftBag() then return end
  local row, system, spread = self:GetRow(), self:getSystem(), self:GetSpread()
  local from, aim = self:GetAim()
  local seed = self:getAttribute("WeaponSeed")
  system:SetBaseAttribute("WeaponSeed", (seed + 1) % SEEDS)
  if self:GetCapacity() > 0 then self:setRounds(self:GetRounds() - 1) end
  if row.SpreadGrowth > 0 then system:ApplyEffect(Heat, { Duration = row.Cooldown + COOLING_TIME }) end
  self.Owner:SendCue(self:getCue("Weapon.Fire"))
  local random = RandomStream(seed)
  for _ = 1, row.Pellets do
    if IsValid(self) then self:Shoot(from, aim + Rotator(0, spread * (random:Float() - 0.5), 0)) end
  end
end

--- Sends one pellet on its way: at once on its player's machine, and on the server.
---@param from Vector
---@param rotation Rotator
function RangedWeapon:Shoot(from, rotation)
  local range = self:GetRow().Range
  local to = from + rotation:Forward() * (range > 0 and range or DEFAULT_RANGE)
  local hit = self:Trace(from, to)
  self.Owner:SendCue("Weapon.Trace", { Location = hit and hit.ImpactPoint or to })
  if hit and self:HasAuthority() then self:OnHit(hit) end
end

---@private
---@param cue { Actor: Actor?, Location: Vector }
function RangedWeapon:showTrace(_, cue)
  if cue.Actor ~= self.Owner then return end
  local from = self:GetAim()
  local line = cue.Location - from
  local tracer = World:SpawnActor(Tracer, { Location = from + line / 2, Rotation = line:Rotation() }) --[[@as std.Tracer]]
  tracer.Look.Size = Vector(line:Length(), 0.05, 0.05)
end

return RangedWeapon
