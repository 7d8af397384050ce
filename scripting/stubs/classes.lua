---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class ClassTable
---Each is a `Type`, or just its default: a number, a string, a boolean, a Vector or a Rotator.
---@field Properties? table<string, PropertyType|function|number|string|boolean|Vector|Rotator>
---Methods whose calls cross the network.
---@field RPCs? table<string, RpcDeclaration|function>
---The names of the events that each instance has.
---@field Events? string[]
---The components of each actor. One with an inherited name replaces the inherited one. The one named `Root`, or else the first, is the `RootComponent`.
---@field Components? table<string, Component|ClassWithValues|string>
---A module under `server/` that only the server loads, after the class. It requires the class and adds methods to it, or returns a table of methods. One that replaces a method of the shared file gets a warning, unless it keeps that method in a local, to call it.
---@field ServerScript? string
---Settings, and new defaults for inherited properties.
---@field [string] any

---Declares a class, at the top level of a module. `Hero.Super` is its parent: `Hero.Super.BeginPlay(self)` runs the parent's method, and is safe for any hook. Reading a property or a setting from the class gives its default. What a class declares shadows any member of its bases. For an editor to complete `self`, write `---@class Hero: Actor` above it.
---```lua
------@class Hero: Actor
---local Hero = Class("Hero", Actor, {
---  NetCullDistance = 80,
---  Properties = {
---    Speed = 6,
---    Health = Type.Int{ Default = 100, Min = 0, Max = 100, Replicate = "All" },
---  },
---  RPCs = { Heal = Rpc.Server{ Type.Int{ Min = 1, Max = 10 }, Rate = 5 } },
---  Events = { "OnDied" },
---})
---
---function Hero:Heal(amount) self.Health = self.Health + amount end
---
---return Hero
---```
---@param name string
---@param parent Object|string
---@param declaration? ClassTable
---@return any
function Class(name, parent, declaration) end

---A component's class that was called with values, as in `Collider{ Radius = 0.5, AttachTo = "Body" }`. The values stand in for the class's defaults, and `AttachTo` names another component of the actor.
---@class ClassWithValues
---@operator call(table): ClassWithValues
local ClassWithValuesMembers = {}
