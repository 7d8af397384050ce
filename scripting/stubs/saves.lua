---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---The base of every save. All the properties of a subclass are stored; none may be a `Ref`, or replicate.
---@class SaveGame: Object
---@operator call(table): ClassWithValues
---Setting. The number of the data's shape. Raise it when an edit needs `Migrate`. A save with a higher one is refused, and left as it is. Default: `1`.
---@field Version integer
---Setting. The name that its records are stored under; by default the class's. Set it to the old name when you rename the class. Default: `""`.
---@field SaveName string
---Setting. The seconds between two looks for changes to store. With 0 they are stored only by `Save` and when it closes. Default: `5`.
---@field AutosaveInterval number
---Setting. Keeps it open in one room at a time, on any host. A load asks the room that has it, and waits for that room's last changes. Default: `false`.
---@field Exclusive boolean
---The slot that it was loaded from; empty for a temporary save. Read-only.
---@field Slot string
---Hook. It has its stored values, or the defaults if it is new.
---@field OnLoaded fun(self: SaveGame)
---Hook. Another room wants this `Exclusive` save, or has taken it. What this method changes is handed over, if that is still possible. Afterwards the object takes no changes, and only needs its `Close`.
---@field OnLeaseLost fun(self: SaveGame, problem: string)
---Hook. Turns the data of one version into that of the next, and returns it. It runs once for each version that the data is behind.
---@field Migrate fun(self: SaveGame, data: table<string, any>, version: integer): table<string, any>
---Hook. Another room or server stored this save first, and `self` now has those values. `mine` is what this room had, and `base` what it started from. What this method changes is stored; without it, this room's changes are dropped with a warning.
---@field OnConflict fun(self: SaveGame, mine: table<string, any>, base: table<string, any>)
SaveGame = {}

---Tells whether it has been stored: false for a new player's.
---@return boolean
function SaveGame:Exists() end

---Tells whether it is never stored: a guest's, or the stand-in for one that failed to load.
---@return boolean
function SaveGame:IsTemporary() end

---Tells whether it takes changes now. An `Exclusive` save does not once it has left this room, or while the store has been away for too long to be sure that it has not. A change is then an error.
---@return boolean
function SaveGame:IsWritable() end

---Starts to store the changes now, and does not wait.
function SaveGame:Save() end

---Inside a task: stores the changes, and returns true once they would survive a crash. It waits for as long as the store is away.
---```lua
---if pc.SaveGame:SaveAndWait() then pc:ShowReceipt() end
---```
---@return boolean ok
---@return string? problem
function SaveGame:SaveAndWait() end

---Inside a task: takes what other rooms and servers have stored since the load.
---@return boolean ok
---@return string? problem
function SaveGame:Refresh() end

---Gives every property its default, and removes the record from the store.
function SaveGame:Delete() end

---Undoes one `Load`. After the last, the changes are stored and the object ends.
function SaveGame:Close() end

---Loads saves. It always runs on the server, and never on a client.
---@class SaveGameSubsystem: EngineSubsystem
---@operator call(table): ClassWithValues
SaveGameSubsystem = {}

---Inside a task: returns the save in a slot, or nil and the problem. A slot that was never stored gives the defaults, and one that is open in this room gives the same object.
---```lua
---local records = assert(GetSubsystem(SaveGameSubsystem):Load("waves.server.records", "all"))
---```
---@param class SaveGame|string
---@param slot string
---@return any save
---@return string? problem
function SaveGameSubsystem:Load(class, slot) end

---Inside a task: stores all the saves or none, and returns as `SaveAndWait` does. After a failure each is back to its stored values. Make the changes in `change`, which cannot wait: if it raises an error, or returns false and a problem, they are undone.
---```lua
---local ok, problem = GetSubsystem(SaveGameSubsystem):SaveTogether({ ann, bob }, function()
---  if ann.Coins < 10 then return false, "Ann cannot pay" end
---  ann.Coins, bob.Coins = ann.Coins - 10, bob.Coins + 10
---end)
---```
---@param saves any[]
---@param change? fun(): boolean?, string?
---@return boolean ok
---@return string? problem
function SaveGameSubsystem:SaveTogether(saves, change) end

---@class GameMode
---Setting. The save that each player has. It is loaded after `PostLogin` and before the pawn spawns, and stored after `Logout`.
---@field PlayerSaveClass SaveGame|string|false
---Hook. The player's save has come. It runs in each world, before `HandleStartingNewPlayer`.
---@field OnPlayerSaveLoaded fun(self: GameMode, controller: PlayerController, save: any)
---Hook. The player's save could not be loaded, and stays as it is. The default kicks the player; an override that does not lets it play with a temporary save.
---@field OnPlayerSaveFailed fun(self: GameMode, controller: PlayerController, problem: string)
---Hook. The player's `Exclusive` save is going to a newer login, or has been taken. The default kicks the player, and what `Logout` changes is handed over. After an override that does not, the player has a temporary save.
---@field OnPlayerSaveLost fun(self: GameMode, controller: PlayerController, problem: string)
local GameModeMembers = {}

---@class Controller
---The player's instance of the GameMode's `PlayerSaveClass`. It is nil until that has loaded, on a client, and for a bot. Read-only.
---@field SaveGame any
local ControllerMembers = {}

---@class PlayerController
---The slot of the player's saves, with which `Load` gives it one of another class. It is empty for a guest, and on a client. Read-only.
---@field SaveSlot string
local PlayerControllerMembers = {}
