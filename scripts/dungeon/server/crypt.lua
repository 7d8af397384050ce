local Hero = require("dungeon.hero")
local items = require("std.items")

local MOURNING_TIME = 3

---@class dungeon.Crypt: GameMode
local Crypt = Class("Crypt", GameMode, { RejoinById = true })

function Crypt:BeginPlay()
  Messages.Listen(self, "Door.Opened", "PointToRiver")
  Messages.Listen(self, "Health.Died", "NoteDeath")
  Messages.Listen(self, "Hero.Escaped", "KeepLoot")
end

function Crypt:OnExperienceLoaded()
  World.GameState.GamePhases:Start("Crypt.Key", { Title = Text("goal.key") })
  World.GameState.GamePhases:During(self, "Crypt.Collapse", "BuryEveryone")
end

function Crypt:PointToRiver() World.GameState.GamePhases:Start("Crypt.River", { Title = Text("goal.river") }) end

---@param victim dungeon.Hero|dungeon.Monster
function Crypt:NoteDeath(_, victim)
  if victim:IsA(Hero) then
    Messages.Broadcast("Feed", Text("hero.fell", { Name = victim.PlayerState.PlayerName }))
    victim.Controller.Inventory:DropAll(victim.Location)
    self:StartTask("SendHome", victim.Controller, MOURNING_TIME)
  elseif victim.Kind == "lich" then
    local options = { Title = Text("goal.escape"), Duration = World.Options.EscapeTime, Next = "Crypt.Collapse" }
    World.GameState.GamePhases:Start("Crypt.Escape", options)
  end
end

function Crypt:BuryEveryone()
  for _, hero in ipairs(World:GetActorsOfClass(Hero)) do
    hero.Vitals:TakeDamage(math.huge)
  end
end

---@param hero dungeon.Hero
function Crypt:KeepLoot(_, hero)
  local player = hero.Controller --[[@as PlayerController]]
  local name, worth = player.PlayerState.PlayerName, 0
  for _, stack in pairs(player.Inventory.Slots) do
    local row = items.Get(stack.Name)
    if not row.IsMissing then worth = worth + stack.Count * row.Worth end
  end
  hero:Destroy()
  player.Inventory:Save()
  if player.Id ~= "" then Leaderboard("dungeon"):Submit(player.Id, worth, { Name = name }) end
  Messages.Broadcast("Feed", Text("hero.escaped", { Name = name, Worth = Text("gold", { Count = worth }) }))
  self:StartTask("SendHome", player, 0.5)
end

---@param player PlayerController
---@param delay number
function Crypt:SendHome(player, delay)
  Wait(delay)
  while IsValid(player) and not Rooms.Transfer({ player }, "dungeon") do
    -- With no other room to go to, this one becomes the inn when the last hero is gone.
    if not World:GetActorOfClass(Hero) then return World:ServerTravel("dungeon") end
    Wait(1)
  end
end

return Crypt
