---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class BrokenChunk
---Its centre.
---@field Location Vector
---In cubic metres.
---@field Volume number
---How many it has.
---@field Pieces integer

---@class CollectionPiece
---@field State "Standing"|"Moving"|"Resting"|"Cleared"
---Its centre.
---@field Location Vector
---In cubic metres.
---@field Volume number
---Its corners when seen from above.
---@field Outline Vector[]

---@class StrainField
---Its centre. With no `Radius` or `Size` it is a point.
---@field Location Vector
---Makes it a sphere.
---@field Radius? number
---Makes it a box, along the collection's axes.
---@field Size? Vector
---The strain that it adds.
---@field Magnitude number
---The share of the magnitude that is lost at a sphere's edge.
---@field Falloff? number

---@class ForceField
---Its centre. With no `Radius` or `Size` it is a point.
---@field Location Vector
---Makes it a sphere.
---@field Radius? number
---Makes it a box, along the collection's axes.
---@field Size? Vector
---In metres a second.
---@field Magnitude number
---The share of the magnitude that is lost at a sphere's edge.
---@field Falloff? number
---With none, away from the centre.
---@field Direction? Vector

---@class AnchorField
---Its centre. With no `Radius` or `Size` it is a point.
---@field Location Vector
---Makes it a sphere.
---@field Radius? number
---Makes it a box, along the collection's axes.
---@field Size? Vector
---Keeps them from ever coming loose.
---@field Unbreakable? boolean

---An actor that is one solid box until it breaks into pieces. Its collider is the component `Body`.
---@class GeometryCollection: Actor
---@operator call(table): ClassWithValues
---Its whole extent, centred on its `Location`. Replicated.
---@field Size Vector
---Shards around random points, or a grid of bricks. Replicated.
---@field Fracture "Voronoi"|"Uniform"
---How many pieces it has. A grid takes as many as fit evenly. Replicated.
---@field Pieces integer
---Chooses the shards. Replicated.
---@field Seed integer
---The strain that breaks a cluster off, for each level from the largest down to single pieces. Replicated.
---@field DamageThresholds number[]
---The share of a broken cluster's excess strain that goes on to its neighbours.
---@field StrainPropagation number
---Which pieces are supports. What is not connected to one falls.
---@field Anchor "Bottom"|"Top"|"Ends"|"None"
---How far below the box the ground is.
---@field FallDistance number
---The seconds from coming loose until a piece is cleared; 0 is for ever.
---@field DebrisLifeSpan number
---Whether a loose piece blocks once it rests. Replicated.
---@field DebrisCollides boolean
---As a `Visual`'s; brown if it is empty. Replicated.
---@field Color string
---An image under `assets/` to draw in place of the colour. It repeats about once a metre, and each piece keeps its part of it. Replicated.
---@field Sprite string
---What replicates of the damage. Ask `GetPieces` for its meaning. Replicated. Read-only.
---@field BrokenState table<integer, integer>
---Event. On every machine, for each chunk that comes loose or splits off. Listeners get `(owner, chunk)`.
---@field OnBreak Event
---Event. On every machine, when the last standing piece has come loose. Listeners get `(owner)`.
---@field OnCollapsed Event
---Event. On every machine, when its pieces have stopped moving. Listeners get `(owner)`.
---@field OnSettled Event
GeometryCollection = {}

---Returns the share of its volume that stands, from 1 down to 0.
---@return number
function GeometryCollection:GetIntegrity() end

---Describes its pieces as they are now, in the same order on every machine.
---@return CollectionPiece[]
function GeometryCollection:GetPieces() end

---On the server, makes it whole and free of strain.
function GeometryCollection:Repair() end

---On the server, strains the pieces that reach into a field.
---@param field StrainField
function GeometryCollection:ApplyStrainField(field) end

---On the server, throws the loose pieces that reach into a field.
---@param field ForceField
function GeometryCollection:ApplyForceField(field) end

---On the server, makes supports of the pieces that reach into a field.
---@param field AnchorField
function GeometryCollection:ApplyAnchorField(field) end

---On the server, begins a cache.
function GeometryCollection:StartRecording() end

---Returns the cache of what has happened since `StartRecording`, as text that may be kept.
---@return string
function GeometryCollection:StopRecording() end

---On the server, puts it as it was when a recording began, and plays that again. It must be fractured as the recorded one was.
---```lua
---other:PlayCache(tower:StopRecording())
---```
---@param cache string
---@param rate? number
function GeometryCollection:PlayCache(cache, rate) end

---Stops a cache, and leaves the pieces as they are.
function GeometryCollection:StopCache() end

---Tells whether a cache has more to play.
---@return boolean
function GeometryCollection:IsPlayingCache() end

---@class World
local WorldMembers = {}

---In every GeometryCollection that is not a proxy, strains the pieces that reach into a field.
---```lua
---World:ApplyStrainField{ Location = hit.ImpactPoint, Magnitude = 25 }
---```
---@param field StrainField
function WorldMembers:ApplyStrainField(field) end

---In every GeometryCollection that is not a proxy, throws the loose pieces that reach into a field.
---```lua
---World:ApplyForceField{ Location = self.Location, Radius = 3, Magnitude = 8 }
---```
---@param field ForceField
function WorldMembers:ApplyForceField(field) end

---In every GeometryCollection that is not a proxy, makes supports of the pieces that reach into a field.
---@param field AnchorField
function WorldMembers:ApplyAnchorField(field) end
