---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class SpriteSheetTable
---The frames in a row.
---@field Columns integer
---1 by default.
---@field Rows? integer
---The pixels around the grid.
---@field Margin? integer
---The pixels between two frames.
---@field Spacing? integer
---In frames a second; 10 by default.
---@field FrameRate? number
---By name. A sheet with none plays all its frames.
---@field Animations? table<string, SheetAnimation>

---@class SheetAnimation
---Its frames, in order.
---@field [integer] integer
---The first of a run of frames, in place of a list.
---@field From? integer
---The last of the run. One below `From` plays backwards.
---@field To? integer
---In place of the sheet's.
---@field FrameRate? number
---False holds the last frame.
---@field Loop? boolean

---@class CueOptions
---Where it happens; by default, where the actor stands.
---@field Location? Vector
---Who caused it.
---@field Source? Actor
---How strong it is; 1 by default.
---@field Magnitude? number
---More values, by name, of up to 512 bytes as JSON.
---@field Data? table<string, boolean|number|string|Vector>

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
---An image under `assets/`, which is drawn in place of the shape. Aseprite's JSON of the same name gives it frames and animations. Replicated.
---@field Sprite string
---Plain text to show with it. Replicated.
---@field Label string
---A higher one covers a lower one. Replicated.
---@field Layer integer
---Whether it is shown. Replicated.
---@field Visible boolean
---Keeps it, and its `RelativeLocation`, from turning with the actor. Replicated.
---@field Upright boolean
---Within its layer, lets an actor that is lower on the screen cover one that is higher. Replicated.
---@field SortByY boolean
---The grid of the sprite's frames, from `SpriteSheet`. Replicated.
---@field Sheet string
---The name of the animation that plays. Another name starts that one; the same name changes nothing. Replicated.
---@field Animation string
---The world's time, on the machine that chose it, when a script last started an animation. Replicated. Read-only.
---@field AnimationStart number
---The speed of the animation, from 0.01 to 100. Replicated.
---@field PlayRate number
---False plays an animation once and holds its last frame, whatever the sheet says. Replicated.
---@field Loop boolean
---A frame to show in place of the animation, counting from 1. 0 is none. Replicated.
---@field Frame integer
---Mirrors the sprite left to right. Replicated.
---@field FlipX boolean
---Mirrors the sprite top to bottom. Replicated.
---@field FlipY boolean
---A colour that multiplies the sprite's own, or `"team"` for that of the actor's team. Replicated.
---@field Tint string
---How the sprite fills `Size`: in its own proportions, stretched, or repeated once a metre. Replicated.
---@field Fit "Contain"|"Stretch"|"Tile"
---How the sprite is enlarged. `"Auto"` is crisp for art of up to 64 pixels a metre. Replicated.
---@field Filter "Auto"|"Crisp"|"Smooth"
Visual = {}

---Sets `Animation`, and starts it from its first frame even if it is playing already.
---```lua
---self.Look:PlayAnimation("attack")
---```
---@param name string
function Visual:PlayAnimation(name) end

---Cuts an image into a grid, and returns the value for a `Visual`'s `Sheet`. Frames count from 1, along each row in turn.
---```lua
---local Slime = Class("Slime", Actor, { Components = { Look = Visual{
---  Sprite = "slime.png", Animation = "idle",
---  Sheet = SpriteSheet{ Columns = 4, Rows = 2, Animations = { idle = { 1, 2 }, die = { From = 5, To = 8, Loop = false } } },
---} } })
---```
---@param fields SpriteSheetTable
---@return string
function SpriteSheet(fields) end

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

---Calls back with the owner, the tag, and a table with `Location`, `Magnitude`, `Actor`, `Source` and `Data`, for each cue of a tag or of one below that. A dedicated server hears none.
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

---Returns what a local player sees now, as a plain table with `Time`, `Team`, `Pawn`, `Camera`, `Map`, `TileObjects`, `Actors`, `Widgets` and `Cues`.
---```lua
---for _, widget in ipairs(World:GetLocalPlayerController():GetScreen().Widgets) do print(widget.Name, widget.Text) end
---```
---@return table
function PlayerControllerMembers:GetScreen() end
