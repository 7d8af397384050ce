local DEFAULT_RANGE = 1.5
local BLADE_RADIUS = 0.15
local SWING_TIME = 0.15

--- Hits all that is within its row's `Range` and `Arc`, and not behind something else.
---@class std.MeleeWeapon: std.Weapon
---@field private swungAt number?
---@field private restsAt Vector?
---@field private heardCue string?
---@field private listener Handle?
local MeleeWeapon = Class("MeleeWeapon", "std.internal.weapon")

---@class std.Swing: Ability
local Swing =
  Class("Swing", Ability, { Predicted = true, RepeatWhileHeld = true, BlockedByTags = { "Weapon.Blocked" } })

---@return boolean
function Swing:CanActivate()
  local weapon = self.Owner:GetComponent(MeleeWeapon) --[[@as std.MeleeWeapon?]]
  if weapon then self.Cooldown = weapon:GetRow().Cooldown end
  return weapon ~= nil
end

function Swing:Activate() self.Owner:GetComponent(MeleeWeapon):swing() end

MeleeWeapon.AbilitySets = { AbilitySet { Abilities = { { Class = Swing, Input = "Fire" } } } }

function MeleeWeapon:swing()
  self.Owner:SendCue(self:getCue("Weapon.Swing"))
  if not self:HasAuthority() then return end
  for _, hit in ipairs(self:findHits()) do
    if IsValid(self) and hit.Actor then self:OnHit(hit) end
  end
end

--- Sweeps a fan of lines, so close together that nothing fits between their tips.
---@private
---@return Hit[]
function MeleeWeapon:findHits()
  local row, from, aim = self:GetRow(), self:GetAim()
  local range, arc = row.Range > 0 and row.Range or DEFAULT_RANGE, math.min(row.Arc, 360)
  local gaps = math.max(math.ceil(math.rad(arc) * range / (2 * BLADE_RADIUS)), 1)
  local hits, isHit = {}, {}
  for i = 0, gaps do
    local direction = (aim + Rotator(0, arc * (i / gaps - 0.5), 0)):Forward()
    local hit = self:Trace(from, from + direction * (range - BLADE_RADIUS), BLADE_RADIUS)
    if hit and hit.Actor and not isHit[hit.Actor] then
      isHit[hit.Actor] = true
      table.insert(hits, hit)
    end
  end
  return hits
end

---@private
---@param cue { Actor: Actor? }
function MeleeWeapon:showSwing(_, cue)
  if cue.Actor ~= self.Owner then return end
  self.swungAt, self.restsAt = World:GetTime(), self.restsAt or self.look.RelativeLocation
end

--- Carries the look through the arc.
---@protected
function MeleeWeapon:updateLook()
  MeleeWeapon.Super.updateLook(self)
  local cue = self:getCue("Weapon.Swing")
  if cue ~= self.heardCue then
    if self.listener then self.listener:Cancel() end
    self.heardCue, self.listener = cue, World:ListenForCues(self, cue, "showSwing")
  end
  if not self.swungAt then return end
  local share = (World:GetTime() - self.swungAt) / SWING_TIME
  local turn = Rotator(0, share < 1 and self:GetRow().Arc * (share - 0.5) or 0, 0)
  self.look.RelativeLocation, self.look.RelativeRotation = turn:Rotate(self.restsAt), turn
  if share >= 1 then
    self.swungAt, self.restsAt = nil, nil
  end
end

return MeleeWeapon
