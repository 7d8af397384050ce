---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---The world that this machine is in now; after travel it means the new one. A module's top level cannot use it.
---@class World
World = {}

---Makes an actor, with values for its properties and settings. If the world has begun play, so has the actor on return. What a client spawns exists only there.
---```lua
---local coin = World:SpawnActor("arena.coin", { Location = Vector(4, 0, 0), LifeSpan = 10 })
---```
---@param class Actor|string
---@param values? table<string, any>
---@return Actor|any
function World:SpawnActor(class, values) end

---Makes an actor that waits after `PostActorCreated`, until its `FinishSpawning`.
---@param class Actor|string
---@param values? table<string, any>
---@return Actor|any
function World:SpawnActorDeferred(class, values) end

---Returns the oldest actor of a class or of a subclass of that.
---@param class Actor|string
---@return (Actor|any)?
function World:GetActorOfClass(class) end

---Returns the actors of a class and of its subclasses, in spawn order.
---@param class Actor|string
---@return (Actor|any)[]
function World:GetActorsOfClass(class) end

---Returns the actor of the level that has a name.
---@param name string
---@return Actor?
function World:GetPlacedActor(name) end

---Returns the seconds of game time since this machine made the world.
---@return number
function World:GetTime() end

---Tells whether the world has begun play.
---@return boolean
function World:HasBegunPlay() end

---Returns the part that this machine plays.
---@return "Standalone"|"DedicatedServer"|"ListenServer"|"Client"
function World:GetNetMode() end

---Turns a standalone game into a listen server. On a server it does nothing.
function World:Listen() end

---Makes a pool of actors of a class, with room for some from the start. It ends with the world.
---```lua
---self.bullets = World:CreatePool("arena.bullet", 200)
---local bullet = self.bullets:Acquire{ Location = self.Location }
---self.bullets:Release(bullet)
---```
---@param class Actor|string
---@param prewarm? integer
---@return Pool
function World:CreatePool(class, prewarm) end

---Reuses the memory of actors. Each use is a whole life, from `Construct` to `Destroyed`, so an actor comes out with its defaults and nothing of its last use, and a reference from that use reads as destroyed. An idle one is out of the world.
---@class Pool
local PoolMembers = {}

---Spawns an actor from the pool, which grows if it is empty.
---@param values? table<string, any>
---@return Actor|any
function PoolMembers:Acquire(values) end

---Ends an actor of this pool with the reason `RemovedFromWorld`. Doing so twice is harmless, and `Destroy` gives one back too.
---@param actor Actor
function PoolMembers:Release(actor) end

---Returns how many of its actors are in the world.
---@return integer
function PoolMembers:GetActiveCount() end

---Returns how many actors it holds.
---@return integer
function PoolMembers:GetIdleCount() end
