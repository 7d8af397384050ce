---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class NetFilter
---Passes only the player that the actor belongs to.
---@field OwnerOnly? boolean
---The players that pass.
---@field Only? PlayerController[]
---Players that do not pass.
---@field Except? PlayerController[]

---@class NetPrioritizer
---Up to this many metres the scale is `NearScale`. Default 10.
---@field Near? number
---From this many metres it is `FarScale`. Default `NetCullDistance`.
---@field Far? number
---Default 4.
---@field NearScale? number
---Default 1.
---@field FarScale? number
---A further factor behind the view target. Default 1.
---@field BehindScale? number
---A further factor for the owner. Default 4.
---@field OwnerScale? number

---@class World
local WorldMembers = {}

---Returns this machine's link to the network. A standalone game has none.
---@return NetDriver?
function WorldMembers:GetNetDriver() end

---@class Actor
---Hook. With `NetDormancy = "DormantPartial"`, says whether it is dormant for one player, who then keeps it at any distance.
---@field GetNetDormancy fun(self: Actor, viewer: PlayerController): boolean
local ActorMembers = {}

---Returns the connection of the player at the top of its owner chain. On a client that is the one to the server.
---@return NetConnection?
function ActorMembers:GetNetConnection() end

---A server's link to its clients, or a client's to its server.
---@class NetDriver
local NetDriverMembers = {}

---Returns a server's connections, oldest first. On a client there are none.
---@return NetConnection[]
function NetDriverMembers:GetClientConnections() end

---Returns a client's connection.
---@return NetConnection?
function NetDriverMembers:GetServerConnection() end

---Returns how many seconds behind the latest news a client shows simulated proxies.
---@return number
function NetDriverMembers:GetInterpolationDelay() end

---Returns counts since the start: `BytesSent` and `BytesReceived`; on a server, bytes by name in `Classes` and `Properties`; `{ Calls, Bytes }` by name in `RPCs`; and `DroppedCalls` by reason.
---```lua
---for name, bytes in pairs(World:GetNetDriver():GetStats().Properties) do print(name, bytes) end
---```
---@return table<string, any>
function NetDriverMembers:GetStats() end

---Keeps an actor from some players, whatever its relevancy. With no filter, from none.
---```lua
---World:GetNetDriver():SetFilter(trap, { Except = { victim } })
---```
---@param actor Actor
---@param filter? NetFilter
function NetDriverMembers:SetFilter(actor, filter) end

---Scales an actor's `NetPriority` by where it stands from each player's view target.
---```lua
---World:GetNetDriver():SetPrioritizer(self, { NearScale = 8, BehindScale = 0.25 })
---```
---@param actor Actor
---@param prioritizer? NetPrioritizer
function NetDriverMembers:SetPrioritizer(actor, prioritizer) end

---Multiplies an actor's priority for one player.
---@param actor Actor
---@param viewer PlayerController
---@param scale number
function NetDriverMembers:SetPriorityFor(actor, viewer, scale) end

---Makes an empty group. The actors of an `"Exclusion"` group go only to the players that it allows; those of an `"Inclusion"` group go to them at any distance.
---```lua
---local vault = World:GetNetDriver():CreateGroup("Exclusion")
---vault:Add(treasure)
---vault:SetAllowed(thief, true)
---```
---@param kind "Exclusion"|"Inclusion"
---@return NetGroup
function NetDriverMembers:CreateGroup(kind) end

---The link between a server and one client. A player who resumes has a new one on the server.
---@class NetConnection
---The other side's address and port. Read-only.
---@field Address string
local NetConnectionMembers = {}

---Returns the seconds from sending to hearing back, smoothed.
---@return number
function NetConnectionMembers:GetRoundTrip() end

---Returns the controller of the player at the client's end.
---@return PlayerController?
function NetConnectionMembers:GetPlayerController() end

---Returns `BytesSent`, `BytesReceived`, `Loss` (a share of recent packets) and `Actors` (how many the client holds), or nil once it has closed.
---@return (table<string, number>)?
function NetConnectionMembers:GetStats() end

---Disconnects, and tells the other side why. The player leaves, and cannot resume.
---@param reason string
function NetConnectionMembers:Close(reason) end

---Actors that are filtered together. An actor leaves it when it ends, and so does a player.
---@class NetGroup
local NetGroupMembers = {}

---Puts an actor in.
---@param actor Actor
function NetGroupMembers:Add(actor) end

---Takes an actor out.
---@param actor Actor
function NetGroupMembers:Remove(actor) end

---Tells whether an actor is in.
---@param actor Actor
---@return boolean
function NetGroupMembers:Contains(actor) end

---Allows a player, or no longer does. At first none is allowed.
---@param viewer PlayerController
---@param allowed boolean
function NetGroupMembers:SetAllowed(viewer, allowed) end

---Takes every actor out.
function NetGroupMembers:Clear() end
