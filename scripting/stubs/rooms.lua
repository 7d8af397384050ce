---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class RoomCreation
---One of `gamehost.toml`; by default the one that the host was started with.
---@field Playlist? string
---In place of the playlist's. Such a room is private.
---@field Experience? string
---Laid over the playlist's, as the room's `World.Options`.
---@field Options? table<string, any>
---In place of the playlist's.
---@field MaxPlayers? integer
---True keeps it out of lists, and has only its code lead to it.
---@field Private? boolean

---The room that this server runs. It lasts across travel. A module's top level cannot use it.
---@class Room
---What players and scripts name the room by, such as `K7M3QD`. Read-only.
---@field Code string
---What `Rooms.Transfer` finds the room by from any host: its code, and `@` and the host's name if `rooms.host_name` is set. Read-only.
---@field Address string
Room = {}

---While a room is locked, a join by playlist goes to another room, and one by its code is refused. A transfer to its code still comes in, and its players can resume.
---```lua
---function Mode:HandleMatchHasStarted() Room:SetLocked(true) end
---```
---@param locked boolean
function Room:SetLocked(locked) end

---Tells whether it is locked.
---@return boolean
function Room:IsLocked() end

---Replaces what `Rooms.List` and `GET /rooms` show of the room, to anyone. Returns true, or nil and the problem.
---```lua
---Room:SetInfo{ Map = "crypt", Depth = 3 }
---```
---@param info table<string, any>
---@return boolean? ok
---@return string? problem
function Room:SetInfo(info) end

---The other rooms.
---@class Rooms
Rooms = {}

---Returns this host's public rooms, or those of one playlist, oldest first. Each is `{ Code, Playlist, Players, MaxPlayers, Locked, Info }`, and a `MaxPlayers` of 0 is no limit.
---@param playlist? string
---@return (table<string, any>)[]
function Rooms.List(playlist) end

---Opens a room on this host, and returns its code at once; or nil and the problem. It closes if nobody has come within 30 seconds.
---```lua
---local code, problem = Rooms.Create{ Playlist = "dungeon", Options = { Depth = 3 }, Private = true }
---```
---@param fields? RoomCreation
---@return string? code
---@return string? problem
function Rooms.Create(fields) end

---Inside a task: moves all of the players to another room, or none of them. `room` is a code, an address, or a playlist's name. It returns true once their seats are held, and they leave when the task next waits or ends. Otherwise it returns nil and the problem, and they stay.
---```lua
---local ok, problem = Rooms.Transfer({ pc1, pc2 }, code, { Entrance = "north" })
---```
---@param players PlayerController[]
---@param room string
---@param payload? any
---@return boolean? ok
---@return string? problem
function Rooms.Transfer(players, room, payload) end

---Sends a value to the subscribers of a topic in every room, this one too, and on every host that shares a PostgreSQL store. It does not wait. Returns true, or nil and the problem.
---```lua
---Rooms.Publish("boss", { Name = "Lich" })
---```
---@param topic string
---@param value? any
---@return boolean? ok
---@return string? problem
function Rooms.Publish(topic, value) end

---Calls `f(owner, value)` at the start of a frame for each message of the topic, until the owner ends.
---```lua
---Rooms.Subscribe(self, "boss", "OnBoss")
---```
---@param owner Object
---@param topic string
---@param f string|function
---@return Handle
function Rooms.Subscribe(owner, topic, f) end

---@class GameMode
---Setting. True lets a client that joins with the id of one of the room's players take over that player, as a resume does. So a player who restarts the game has its place again. Default: `false`.
---@field RejoinById boolean
local GameModeMembers = {}

---@class PlayerController
---The player's id, as `PreLogin` is given it: the same in every room and on every visit. It is nil on a client, and for a player who has none, such as one at the server. Read-only.
---@field Id string?
---A copy of the options that the player's client joined with; nil on a client. Read-only.
---@field JoinOptions (table<string, string>)?
---The address of the room that sent the player here, or nil. Read-only.
---@field TransferredFrom string?
---A copy of the payload that the player was sent here with, or nil. Read-only.
---@field TransferPayload any
---For a player who was transferred, could not get in, and has come back: the address of that room. Otherwise nil. Read-only.
---@field FailedTransferTo string?
local PlayerControllerMembers = {}
