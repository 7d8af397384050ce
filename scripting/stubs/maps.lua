---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class MapInfo
---Its path in the game folder.
---@field Name string
---Its top left corner.
---@field Min Vector
---Its bottom right corner.
---@field Max Vector
---Its custom properties. One of the type object is that object's actor.
---@field Properties table<string, any>

---@class MapObject
---@field Name string
---As it is written in the map.
---@field Class string
---@field Layer string
---@field Shape "Rectangle"|"Ellipse"|"Capsule"|"Point"|"Polygon"|"Polyline"|"Text"|"Tile"
---Its width and height, as X and Y.
---@field Size Vector
---The corners of a polygon or a polyline, in the world.
---@field Points Vector[]
---That of a text object.
---@field Text string
---Its custom properties. One of the type object is that object's actor.
---@field Properties table<string, any>

---@class World
local WorldMembers = {}

---Describes the world's map, if it has one.
---```lua
---local middle = (World:GetMap().Min + World:GetMap().Max) / 2
---```
---@return MapInfo?
function WorldMembers:GetMap() end

---@class Actor
local ActorMembers = {}

---Describes the map's object that it was placed for, if there is one.
---```lua
---local route = World:GetPlacedActor("patrol"):GetMapObject().Points
---```
---@return MapObject?
function ActorMembers:GetMapObject() end

---A box that blocks and can be seen, with the tag `Wall` and the components `Body` and `Visual`. A map's solid layers become these. Each machine builds its own.
---@class Wall: Actor
---@operator call(table): ClassWithValues
---Its whole extent, centred on its `Location`. Replicated.
---@field Size Vector
---As a `Visual`'s. Replicated.
---@field Color string
Wall = {}
