---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class CueOptions
---Where it happens; by default, where the actor stands.
---@field Location? Vector
---Who caused it.
---@field Source? Actor
---How strong it is; 1 by default.
---@field Magnitude? number

---Gives an actor a look. It does not make the actor replicate, and the values in a class are not sent. With `Replicates = false`, each machine may write its own.
---@class Visual: Component
---@operator call(table): ClassWithValues
---Its outline from above. A triangle points along X. Replicated.
---@field Shape "Box"|"Circle"|"Ring"|"Triangle"|"None"
---Its whole extent, in metres. Replicated.
---@field Size Vector
---As in `"#ff8800"`, or black, gray, white, brown, red, orange, yellow, green, cyan, blue, purple or pink. Empty leaves it to the viewport. Replicated.
---@field Color string
---From 0 to 1. Replicated.
---@field Opacity number
---A name for the viewport to draw in place of the shape. Replicated.
---@field Sprite string
---Plain text to show with it. Replicated.
---@field Label string
---A higher one covers a lower one. Replicated.
---@field Layer integer
---Whether it is shown. Replicated.
---@field Visible boolean
Visual = {}

---@class Actor
local ActorMembers = {}

---Plays a passing event on this machine and, from a server, on the clients for which the actor is relevant. It may be lost.
---```lua
---self:SendCue("Weapon.Hit", { Source = shooter, Magnitude = 25 })
---```
---@param tag string
---@param options? CueOptions
function ActorMembers:SendCue(tag, options) end

---@class World
local WorldMembers = {}

---Calls back with the owner, the tag, and a table with `Location`, `Magnitude`, `Actor` and `Source`, for each cue of a tag or of one below that. A dedicated server hears none.
---```lua
---World:ListenForCues(self, "Weapon", function(hud, tag, cue) print(tag, cue.Magnitude) end)
---```
---@param owner Object
---@param tag string
---@param callback string|function
---@return Handle
function WorldMembers:ListenForCues(owner, tag, callback) end

---@class PlayerController
local PlayerControllerMembers = {}

---Returns what a local player sees now, as a plain table with `Time`, `Team`, `Pawn`, `Camera`, `Actors`, `Widgets` and `Cues`.
---```lua
---for _, widget in ipairs(World:GetLocalPlayerController():GetScreen().Widgets) do print(widget.Name, widget.Text) end
---```
---@return table
function PlayerControllerMembers:GetScreen() end
