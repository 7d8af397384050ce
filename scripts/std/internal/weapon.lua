local Health = require("std.health")

--- What melee and ranged weapons share: the row's `Damage`, and what a hit does.
---@class std.Weapon: std.Item
local Weapon = Class("Weapon", "std.item")

--- Returns where an attack starts, and which way it goes.
---@return Vector, Rotator
function Weapon:GetAim() return self.Owner.Location, self.Owner.Rotation end

---@param _target Actor
---@return number
function Weapon:GetDamage(_target) return self:GetRow().Damage end

--- Runs on the server for each thing that an attack meets.
---@param hit Hit
function Weapon:OnHit(hit)
  local pawn, target = self.Owner, hit.Actor
  if not target then return end
  local damage, health = self:GetDamage(target), target:GetComponent(Health) --[[@as std.Health?]]
  if health and not health:CanBeHurtBy(pawn) then return end
  pawn:SendCue("Weapon.Hit", { Location = hit.ImpactPoint, Source = pawn, Magnitude = health and damage or 0 })
  if health then
    health:TakeDamage(damage, pawn)
  else
    World:ApplyStrainField { Location = hit.ImpactPoint, Magnitude = damage }
  end
end

--- Returns the first thing that an attack meets, where the pawn's player saw it.
---@param from Vector
---@param to Vector
---@param radius number?
---@return Hit?
function Weapon:Trace(from, to, radius)
  local options = { Channel = "Weapon", Ignore = { self.Owner }, RewindFor = self.Owner, Radius = radius }
  if radius then return World:Sweep(from, to, options) end
  return World:Raycast(from, to, options)
end

--- Returns the tag of the cue that an attack sends.
---@protected
---@param default string
---@return string
function Weapon:getCue(default)
  local cue = self:GetRow().Cue
  return cue ~= "" and cue or default
end

return Weapon
