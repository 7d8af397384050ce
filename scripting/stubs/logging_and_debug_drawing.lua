---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class DebugStyle
---As a `Visual` takes; yellow by default.
---@field Color? string
---Seconds of game time. By default it lasts one frame, so draw it in `Tick`.
---@field Duration? number

---@class DebugBoxStyle
---As a `Visual` takes; yellow by default.
---@field Color? string
---Seconds of game time. By default it lasts one frame, so draw it in `Tick`.
---@field Duration? number
---Turns it.
---@field Yaw? number

---Writes to the host's log. Each line has its room, game time, machine, and file and line.
---@class Log
Log = {}

---Logs a detail. The dashboard shows it, and the terminal only if `log.level` or `log.categories` says so.
---@param text any
---@param fields? table<string, any>
function Log.Debug(text, fields) end

---Logs something that happened.
---```lua
---Log.Info("the door opened", { Door = self, Keys = 2 })
---```
---@param text any
---@param fields? table<string, any>
function Log.Info(text, fields) end

---Logs something that looks wrong.
---@param text any
---@param fields? table<string, any>
function Log.Warn(text, fields) end

---Logs something that is wrong, and goes on. It fails a spec that does not read it with `Errors`.
---@param text any
---@param fields? table<string, any>
function Log.Error(text, fields) end

---@class World
local WorldMembers = {}

---Draws a line.
---```lua
---World:DrawDebugLine(self.Location, target.Location, { Color = "red", Duration = 2 })
---```
---@param from Vector
---@param to Vector
---@param style? DebugStyle
function WorldMembers:DrawDebugLine(from, to, style) end

---Draws a line with a head at its end.
---@param from Vector
---@param to Vector
---@param style? DebugStyle
function WorldMembers:DrawDebugArrow(from, to, style) end

---Draws a level circle.
---@param center Vector
---@param radius number
---@param style? DebugStyle
function WorldMembers:DrawDebugCircle(center, radius, style) end

---Draws a box. Its size is from side to side, as a `Collider`'s is.
---@param center Vector
---@param size Vector
---@param style? DebugBoxStyle
function WorldMembers:DrawDebugBox(center, size, style) end

---Writes a text, or any other value, at a place.
---@param location Vector
---@param text any
---@param style? DebugStyle
function WorldMembers:DrawDebugString(location, text, style) end

---Removes all that this machine has drawn.
function WorldMembers:ClearDebugShapes() end

---Slows this world down, from 1 to 0.05: at 0.25, a second of game time takes four. Only the server calls it, and its clients follow.
---```lua
---World:SetTimeDilation(0.25)
---```
---@param dilation number
function WorldMembers:SetTimeDilation(dilation) end

---Returns the seconds of game time that pass in a real one.
---@return number
function WorldMembers:GetTimeDilation() end
