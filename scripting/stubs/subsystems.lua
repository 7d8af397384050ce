---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---Returns the subsystem of a class, or nil if none runs on this machine. Inside `Initialize` it initialises that one first. For the LocalPlayer scope it is the first local player's.
---```lua
---GetSubsystem("arena.server.scores"):Add(player, 1)
---```
---@param class Subsystem|string
---@return any
function GetSubsystem(class) end

---The base of the five scopes. Extend one of those.
---@class Subsystem: Object
---@operator call(table): ClassWithValues
---Hook. Returning false keeps it from starting on this machine.
---@field ShouldCreate fun(self: Subsystem): boolean?
---Hook. It starts.
---@field Initialize fun(self: Subsystem)
---Hook. It ends, before the subsystems that started earlier.
---@field Deinitialize fun(self: Subsystem)
Subsystem = {}

---Lives as long as the room.
---@class EngineSubsystem: Subsystem
---@operator call(table): ClassWithValues
EngineSubsystem = {}

---Lives as long as the room, and never under `--production`.
---@class EditorSubsystem: Subsystem
---@operator call(table): ClassWithValues
EditorSubsystem = {}

---Lives across travel, until the game is stopped or restarted.
---@class GameInstanceSubsystem: Subsystem
---@operator call(table): ClassWithValues
GameInstanceSubsystem = {}

---Lives as long as one world.
---@class WorldSubsystem: Subsystem
---@operator call(table): ClassWithValues
---Hook. The world begins play. It comes before any actor's `BeginPlay`.
---@field OnWorldBeginPlay fun(self: WorldSubsystem)
WorldSubsystem = {}

---There is one for each local player, so none on a dedicated server.
---@class LocalPlayerSubsystem: Subsystem
---@operator call(table): ClassWithValues
LocalPlayerSubsystem = {}

---Returns the player that it belongs to.
---@return LocalPlayer
function LocalPlayerSubsystem:GetLocalPlayer() end

---Someone who plays at this machine. A split screen has several.
---@class LocalPlayer: Object
---@operator call(table): ClassWithValues
LocalPlayer = {}

---Returns this player's subsystem of a class, or nil.
---@param class LocalPlayerSubsystem|string
---@return any
function LocalPlayer:GetSubsystem(class) end
