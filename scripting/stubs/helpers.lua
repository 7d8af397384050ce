---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---Returns the nearest number from `min` to `max`.
---```lua
---self.Fuel = Clamp(self.Fuel + gain, 0, 100)
---```
---@param value number
---@param min number
---@param max number
---@return number
function Clamp(value, min, max) end

---Returns the nearest whole number, or the nearest with that many decimals. A half goes away from zero.
---```lua
---print(Round(2.5), Round(3.14159, 2), Round(1234, -2)) -- 3  3.14  1200
---```
---@param value number
---@param decimals? integer
---@return integer
function Round(value, decimals) end

---Returns the number that is a share of the way from one to another. The share is not clamped. Vectors and Rotators have a method `Lerp`.
---@param from number
---@param to number
---@param alpha number
---@return number
function Lerp(from, to, alpha) end

---Returns the parts of a text between its separators, empty ones too. The separator is plain text, and not a pattern. Without one, it returns the words.
---```lua
---local command, name = unpack(Split("/kick  Ann"))
---```
---@param text string
---@param separator? string
---@return string[]
function Split(text, separator) end

---Returns the index of the first element that equals a value, and that element; or nil. Given a function, it finds the first element for which that returns a true value.
---```lua
---local _, key = Find(self.Items, function(item) return item.Kind == "Key" end)
---```
---@param list table
---@param wanted any
---@return integer? index
---@return any element
function Find(list, wanted) end

---Makes a stream of random numbers of its own. One seed gives the same numbers on every machine. Without a seed it takes one from `math.random`.
---```lua
---local layout = RandomStream("crypt " .. depth)
---local rooms = layout:Int(4, 7)
---```
---@param seed? number|string
---@return RandomStream
function RandomStream(seed) end

---Drawing from it changes no other stream, nor `math.random`. It goes on from where it was after a reload, unless it is made at a file's top level and you edit its seed.
---@class RandomStream
local RandomStreamMembers = {}

---Returns a whole number from `min` to `max`, both included.
---@param min integer
---@param max integer
---@return integer
function RandomStreamMembers:Int(min, max) end

---Returns a number from `min` up to `max`, which are 0 and 1 if left out.
---@param min? number
---@param max? number
---@return number
function RandomStreamMembers:Float(min, max) end

---Returns true for that share of its calls, from 0 to 1.
---@param share number
---@return boolean
function RandomStreamMembers:Chance(share) end

---Returns an element of a list, or nil if it is empty.
---@param list table
---@return any
function RandomStreamMembers:Pick(list) end

---Returns a new list with the same elements in a random order.
---@param list table
---@return any[]
function RandomStreamMembers:Shuffled(list) end
