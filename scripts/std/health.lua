--- Lets its actor be hurt, healed and killed. The server decides, and everyone sees the numbers.
---@class std.Health: Component
---@field MaxHealth number
---@field Health number
---@field Invulnerable boolean
---@field FriendlyFire boolean Whether its own team, and its own player, can hurt it.
---@field DestroyOnDeath boolean
---@field OnDamaged Event `(amount, instigator)`, on the server.
---@field OnDied Event `(instigator)`, on the server.
---@field OnHealthChanged Event `(health, old)`, on every machine.
local Health = Class("Health", Component, {
  Properties = {
    MaxHealth = Type.Float { Default = 100, Min = 0, Replicate = "All" },
    Health = Type.Float { Min = 0, Replicate = "All" },
    Invulnerable = false,
    FriendlyFire = false,
    DestroyOnDeath = true,
  },
  Events = { "OnDamaged", "OnDied", "OnHealthChanged" },
})

--- A player gets the credit for what its pawn does, since the player outlives the pawn.
---@param instigator Actor?
---@return Actor?
local function credited(instigator)
  if not instigator or not IsValid(instigator) then return nil end
  ---@cast instigator Pawn
  return instigator:IsA(Pawn) and instigator.PlayerState or instigator
end

function Health:InitializeComponent()
  if self:HasAuthority() and self.Health == 0 then self.Health = self.MaxHealth end
end

---@return boolean
function Health:IsAlive() return self.Health > 0 end

---@param instigator Actor?
---@return boolean
function Health:CanBeHurtBy(instigator)
  if self.Invulnerable or not self:IsAlive() then return false end
  instigator = credited(instigator)
  if not instigator or self.FriendlyFire then return true end
  local team = self.Owner.Team
  return instigator ~= credited(self.Owner) and (team == 0 or team ~= instigator.Team)
end

--- Returns how much health was lost.
---@param amount number
---@param instigator Actor?
---@return number
function Health:TakeDamage(amount, instigator)
  if amount <= 0 or not self:CanBeHurtBy(instigator) then return 0 end
  local lost = math.min(amount, self.Health)
  local fatal = lost == self.Health
  self.Health = self.Health - lost
  self.OnDamaged:Broadcast(lost, credited(instigator))
  if fatal and IsValid(self) then self:die(credited(instigator)) end
  return lost
end

--- Returns how much health was gained. The dead gain none.
---@param amount number
---@return number
function Health:Heal(amount)
  if not self:IsAlive() then return 0 end
  local gained = math.max(math.min(amount, self.MaxHealth - self.Health), 0)
  self.Health = self.Health + gained
  return gained
end

---@private
---@param instigator Actor?
function Health:die(instigator)
  local victim, destroy = self.Owner, self.DestroyOnDeath
  Messages.Broadcast("Health.Died", victim, instigator)
  if IsValid(self) then self.OnDied:Broadcast(instigator) end
  if destroy then victim:Destroy() end
end

---@param old number
function Health:OnChanged_Health(old) self.OnHealthChanged:Broadcast(self.Health, old) end

return Health
