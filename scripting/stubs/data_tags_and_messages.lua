---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class DataTableTable
---The type, or just the default, of each column.
---@field Fields table<string, PropertyType|function|number|string|boolean|Vector|Rotator>
---The rows by name, for a table that has no `File`.
---@field Rows? table<string, table>
---A `.csv`, `.tsv` or `.xlsx` file, relative to this script. Write the name out here: a sheet is found by reading the source.
---@field File? string
---The worksheet of a workbook, written out too; the first if left out.
---@field Sheet? string
---The heading of the column that names the rows; the first column if left out.
---@field Key? string
---The sheet's decimal mark, for a number such as `1,250` that does not show it.
---@field Decimal? "."|","

---Checks rows, from the script or from [a sheet](sheets.md), against their columns, fills in the defaults, and returns them read-only. After a reload a module that requires the table sees the new rows; a row that an actor kept is the old one.
---```lua
---return DataTable{
---  Fields = { Damage = Type.Int{ Min = 0 }, Range = 10 },
---  Rows = { Rifle = { Damage = 7, Range = 80 }, Stick = { Damage = 1 } },
---}
---```
---@param fields DataTableTable
---@return table<string, any>
function DataTable(fields) end

---Returns the rows that active `Action.AddData` actions have added under a name. Of two rows with one name, the later counts.
---@param name string
---@return table<string, any>
function GetData(name) end

---Makes a set of tags, for this machine.
---@param tags? string[]
---@return TagSet
function TagSet(tags) end

---Tells whether a tag is another, or below it.
---@param tag string
---@param query string
---@return boolean
function TagMatches(tag, query) end

---Counts tags: one that was added twice stays until it is removed twice.
---@class TagSet
local TagSetMembers = {}

---Counts a tag once more.
---@param tag string
function TagSetMembers:Add(tag) end

---Counts a tag once less.
---@param tag string
function TagSetMembers:Remove(tag) end

---Tells whether it holds a tag, or one below that.
---@param tag string
---@return boolean
function TagSetMembers:Has(tag) end

---Tells whether it holds the tag itself.
---@param tag string
---@return boolean
function TagSetMembers:HasExact(tag) end

---Tells whether it has one of the tags.
---@param tags string[]
---@return boolean
function TagSetMembers:HasAny(tags) end

---Tells whether it has each of the tags.
---@param tags string[]
---@return boolean
function TagSetMembers:HasAll(tags) end

---Returns how many times it holds a tag and those below it.
---@param tag string
---@return integer
function TagSetMembers:Count(tag) end

---Returns its tags in alphabetical order.
---@return string[]
function TagSetMembers:List() end

---Carries messages between objects of one machine that do not know each other.
---@class Messages
Messages = {}

---Calls `f(owner, tag, ...)` for each message with the tag or one below it, until the owner ends.
---```lua
---Messages.Listen(self, "Combat", function(_, tag, victim) print(tag, victim.Name) end)
---```
---@param owner Object
---@param tag string
---@param f string|function
---@return Handle
function Messages.Listen(owner, tag, f) end

---Calls the listeners of the tag, and then those of each tag above it.
---@param tag string
---@param ... any
function Messages.Broadcast(tag, ...) end
