local looks = require("dungeon.looks")
local monsters = require("dungeon.monsters")

--- Every monster is this class, with a row of monsters.csv.
---@class dungeon.Monster: Pawn
---@field Kind string
---@field LootTable string What `std.loot` drops when it dies.
---@field Movement CharacterMovement
---@field Vitals std.Health
---@field Look Visual
local Monster = Class("Monster", Pawn, {
  Team = 2,
  Properties = { Kind = Type.String { Default = "bat", Replicate = "All" }, LootTable = "" },
  Components = {
    Body = Collider { Radius = 0.45, Channel = "Monster" },
    Movement = CharacterMovement,
    Vitals = "std.health",
    Look = looks.Monster,
    HealthBar = looks.HealthBar,
  },
})

---@return table
function Monster:GetRow() return monsters[self.Kind] or error(('monsters.csv has no row "%s"'):format(self.Kind)) end

function Monster:BeginPlay()
  self:ApplyRow()
  if not self:HasAuthority() then return end
  self.Vitals.Health = self.Vitals.MaxHealth
  self.Vitals.OnDied:Add(self, function() self:SendCue("Died") end)
  World:SpawnActor(self:GetRow().Brain):Possess(self)
end

--- Saving the sheet reloads this file too, since it requires the table.
function Monster:OnReload() self:ApplyRow() end

function Monster:ApplyRow()
  local row = self:GetRow()
  self.Look.Sprite, self.Look.Size = row.Sprite, Vector(row.Size, row.Size, row.Size)
  if not self:HasAuthority() then return end
  self.Vitals.MaxHealth, self.Movement.Speed, self.LootTable = row.Health, row.Speed, row.Loot
end

return Monster
