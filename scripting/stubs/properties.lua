---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class BoolOptions
---False if left out.
---@field Default? boolean
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class IntOptions
---0 if left out.
---@field Default? integer
---A property is clamped to this; an RPC refuses less.
---@field Min? number
---A property is clamped to this; an RPC refuses more.
---@field Max? number
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class FloatOptions
---0 if left out.
---@field Default? number
---A property is clamped to this; an RPC refuses less.
---@field Min? number
---A property is clamped to this; an RPC refuses more.
---@field Max? number
---The step to which it is rounded for sending, such as 0.01; exact if left out.
---@field Precision? number
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class StringOptions
---Empty if left out.
---@field Default? string
---The most characters; 65535 if left out.
---@field MaxLength? integer
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class VectorOptions
---Zero if left out.
---@field Default? Vector
---The step to which it is rounded for sending, such as 0.01; exact if left out.
---@field Precision? number
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class RotatorOptions
---Zero if left out.
---@field Default? Rotator
---The step to which it is rounded for sending, such as 0.01; exact if left out.
---@field Precision? number
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class EnumOptions
---The names.
---@field [integer] string
---The first name if left out.
---@field Default? string
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class RefOptions
---What it may point at. A module that is named here is loaded later, so two classes may refer to each other.
---@field Class? Object|string
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class StructOptions
---The type, or just the default, of each field.
---@field Fields table<string, PropertyType|function|number|string|boolean|Vector|Rotator>
---Each field's own default if left out.
---@field Default? table
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class ListOptions
---The type of the elements.
---@field Of PropertyType|function|number|string|boolean|Vector|Rotator
---Empty if left out.
---@field Default? table
---The most elements; 65535 if left out.
---@field MaxLength? integer
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class MapOptions
---`Type.Int`, `Type.String` or a `Type.Enum`.
---@field Key PropertyType|function|number|string|boolean|Vector|Rotator
---The type of the elements.
---@field Of PropertyType|function|number|string|boolean|Vector|Rotator
---Empty if left out.
---@field Default? table
---The most entries; 65535 if left out.
---@field MaxLength? integer
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class ClassOptions
---What the class must be, or extend.
---@field Base? Object|string
---Empty if left out.
---@field Default? string
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class RowOptions
---The table, or the name of a module that returns it; the same table if left out.
---@field Table? table|string
---Empty if left out.
---@field Default? string
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class AssetOptions
---`Sprite` if left out: an image, or a sheet that Aseprite exported.
---@field Kind? "Image"|"Sprite"|"Sound"|"Font"
---Empty if left out.
---@field Default? string
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---@class TextOptions
---The most characters; 65535 if left out.
---@field MaxLength? integer
---Empty if left out.
---@field Default? string
---Which clients are sent the property; none if left out.
---@field Replicate? "All"|"OwnerOnly"|"SkipOwner"|"InitialOnly"|"InitialOrOwner"|"SimulatedOnly"|"AutonomousOnly"|"Team"|fun(self: any, viewer: any): any
---The former name, under which a reload finds the live values.
---@field RenamedFrom? string

---The types of properties and of RPC arguments. Each is written bare, as `Type.Int`, or called with options.
---@class Type
Type = {}

---True or false.
---@param options BoolOptions
---@return PropertyType
function Type.Bool(options) end

---A whole number.
---```lua
---local health = Type.Int{ Default = 100, Min = 0, Max = 100, Replicate = "All" }
---```
---@param options IntOptions
---@return PropertyType
function Type.Int(options) end

---A number. A bare number under `Properties` is one.
---@param options FloatOptions
---@return PropertyType
function Type.Float(options) end

---A text.
---@param options StringOptions
---@return PropertyType
function Type.String(options) end

---A Vector.
---@param options VectorOptions
---@return PropertyType
function Type.Vector(options) end

---A Rotator.
---@param options RotatorOptions
---@return PropertyType
function Type.Rotator(options) end

---One of a few names.
---```lua
---local stance = Type.Enum{ "Standing", "Crouching", Replicate = "All" }
---```
---@param options EnumOptions
---@return PropertyType
function Type.Enum(options) end

---An actor or a component, or nil. It reads nil once its target is destroyed.
---```lua
---local carrier = Type.Ref{ Class = "arena.hero", Replicate = "All" }
---```
---@param options RefOptions
---@return PropertyType
function Type.Ref(options) end

---A table with fixed fields.
---```lua
---local card = Type.Struct{ Fields = { Rank = Type.Int, FaceUp = false } }
---```
---@param options StructOptions
---@return PropertyType
function Type.Struct(options) end

---A list without gaps.
---```lua
---local hand = Type.List{ Of = Type.String, Replicate = "OwnerOnly" }
---```
---@param options ListOptions
---@return PropertyType
function Type.List(options) end

---A table by key. `pairs` walks it in the order of its keys, on every machine.
---```lua
---local ammo = Type.Map{ Key = Type.String, Of = Type.Int }
---```
---@param options MapOptions
---@return PropertyType
function Type.Map(options) end

---The name of a module that returns a class. It is a string, and empty for none. A `DataTable` checks that it leads somewhere.
---```lua
---local pickup = Type.Class{ Base = Actor }
---```
---@param options ClassOptions
---@return PropertyType
function Type.Class(options) end

---The name of a row of a `DataTable`. It is a string, and empty for none. A `DataTable` checks that it leads somewhere.
---```lua
---local drops = Type.List{ Of = Type.Row{ Table = "items" } }
---```
---@param options RowOptions
---@return PropertyType
function Type.Row(options) end

---The name of a file under `assets/`. It is a string, and empty for none. A `DataTable` checks that it leads somewhere.
---```lua
---local hit = Type.Asset{ Kind = "Sound" }
---```
---@param options AssetOptions
---@return PropertyType
function Type.Asset(options) end

---A string for players to read. In a sheet its cell is the key of a [translation](translations.md), and the row holds `Text(key)`.
---@param options TextOptions
---@return PropertyType
function Type.Text(options) end

---What a function of `Type` returns. One may be shared by several properties.
---@class PropertyType
---@operator call(table): PropertyType
local PropertyTypeMembers = {}
