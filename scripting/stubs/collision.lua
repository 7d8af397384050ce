---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class RayOptions
---What the query counts as; `Default` if left out.
---@field Channel? string
---Sees just the colliders of these channels, blocking or not.
---@field Only? string[]
---Actors to leave out.
---@field Ignore? Actor[]
---Also meets what does not block.
---@field IncludeOverlaps? boolean
---On a server, meets pawns where the player who owns this actor saw them, up to 0.5 s ago.
---@field RewindFor? Actor

---@class SweepOptions
---What the query counts as; `Default` if left out.
---@field Channel? string
---Sees just the colliders of these channels, blocking or not.
---@field Only? string[]
---Actors to leave out.
---@field Ignore? Actor[]
---Also meets what does not block.
---@field IncludeOverlaps? boolean
---On a server, meets pawns where the player who owns this actor saw them, up to 0.5 s ago.
---@field RewindFor? Actor
---That of a sphere or a capsule.
---@field Radius? number
---That of a capsule.
---@field Height? number
---That of a box.
---@field Size? Vector
---Turns a box.
---@field Yaw? number

---@class RadiusOptions
---What the query counts as; `Default` if left out.
---@field Channel? string
---Sees just the colliders of these channels, blocking or not.
---@field Only? string[]
---Actors to leave out.
---@field Ignore? Actor[]

---Gives its actor a shape, centred on the component: a box if it has a `Size`, else an upright capsule if it has a `Height`, else a sphere. Two colliders block, overlap or ignore each other, by the weaker of their responses to each other's channel.
---@class Collider: Component
---@operator call(table): ClassWithValues
---That of a sphere or a capsule. Replicated.
---@field Radius number
---That of a capsule, from tip to tip. Replicated.
---@field Height number
---That of a box. A box turns with the yaw, and always stays upright. Replicated.
---@field Size Vector
---What it is to other colliders and to queries: any name. Replicated.
---@field Channel string
---What it does to every channel that `Responses` does not name. Replicated.
---@field Response "Block"|"Overlap"|"Ignore"
---What it does to particular channels. Replicated.
---@field Responses table<string, "Block"|"Overlap"|"Ignore">
---Whether `RewindFor` rewinds it although its actor is not a pawn.
---@field LagCompensated boolean
---Whether characters, and what a `PredictedMovement` moves, ride along while they stand on it. Replicated.
---@field Carries boolean
---Event. It has begun to overlap a collider of another actor. Listeners get `(owner, other, otherCollider)`.
---@field OnBeginOverlap Event
---Event. That overlap is over. Both sides can still be used, even if one is being destroyed. Listeners get `(owner, other, otherCollider)`.
---@field OnEndOverlap Event
Collider = {}

---Returns the actors that it overlaps, or those of a class, in the order in which they came.
---@param class? Actor|string
---@return (Actor|any)[]
function Collider:GetOverlappingActors(class) end

---@class Actor
---Hook. It has begun to overlap another actor. This runs on every machine that has both.
---@field OnBeginOverlap fun(self: Actor, other: Actor, otherCollider: Collider, ownCollider: Collider)
---Hook. None of its colliders overlaps that actor any more.
---@field OnEndOverlap fun(self: Actor, other: Actor, otherCollider: Collider, ownCollider: Collider)
local ActorMembers = {}

---Returns the actors that any of its colliders overlaps, or those of a class.
---@param class? Actor|string
---@return (Actor|any)[]
function ActorMembers:GetOverlappingActors(class) end

---What a query or a movement met.
---@class Hit
---Nil once it has been destroyed, and where a projectile met its bounds. Read-only.
---@field Actor Actor?
---The actor's collider. Read-only.
---@field Collider Collider?
---Which box it was, from 1, of a collider that has many. Read-only.
---@field Piece integer?
---Where the moving thing was. Read-only.
---@field Location Vector
---Where the two touched. Read-only.
---@field ImpactPoint Vector
---The direction out of the surface. Read-only.
---@field Normal Vector
---How far a query went. Read-only.
---@field Distance number
---Whether the two overlapped from the start. Read-only.
---@field StartedInside boolean
local HitMembers = {}

---@class World
local WorldMembers = {}

---Returns the first thing that blocks the line between two places. That may be something which the line starts in.
---```lua
---local hit = World:Raycast(self.Location, target, { Ignore = { self }, RewindFor = self })
---if hit then print(hit.Actor, hit.Distance) end
---```
---@param from Vector
---@param to Vector
---@param options? RayOptions
---@return Hit?
function WorldMembers:Raycast(from, to, options) end

---Returns every hit on the line, the nearest first.
---@param from Vector
---@param to Vector
---@param options? RayOptions
---@return Hit[]
function WorldMembers:RaycastAll(from, to, options) end

---Is `Raycast` for a shape, which is given as a `Collider`'s is.
---```lua
---local hit = World:Sweep(self.Location, target, { Radius = 0.5, Ignore = { self } })
---```
---@param from Vector
---@param to Vector
---@param options SweepOptions
---@return Hit?
function WorldMembers:Sweep(from, to, options) end

---Returns every hit of the shape on its way, the nearest first.
---@param from Vector
---@param to Vector
---@param options SweepOptions
---@return Hit[]
function WorldMembers:SweepAll(from, to, options) end

---Returns the actors that have a collider within a distance of a place, blocking or not, the nearest first.
---```lua
---for _, pawn in ipairs(World:GetActorsInRadius(self.Location, 5, { Only = { "Pawn" } })) do print(pawn) end
---```
---@param center Vector
---@param radius number
---@param options? RadiusOptions
---@return Actor[]
function WorldMembers:GetActorsInRadius(center, radius, options) end
