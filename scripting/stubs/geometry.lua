---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---Makes a Vector. What is left out is 0.
---```lua
---self.Location = self.Location + Vector(self.Speed * dt, 0, 0)
---```
---@param x? number
---@param y? number
---@param z? number
---@return Vector
function Vector(x, y, z) end

---Makes a Rotator. What is left out is 0.
---```lua
---self.Rotation = self.Rotation + Rotator(0, 90 * dt, 0)
---```
---@param pitch? number
---@param yaw? number
---@param roll? number
---@return Rotator
function Rotator(pitch, yaw, roll) end

---A point or a direction. It never changes: every operation gives a new one.
---@class Vector
---Forward. Read-only.
---@field X number
---Sideways. Read-only.
---@field Y number
---Up. Read-only.
---@field Z number
---@operator add(Vector): Vector
---@operator sub(Vector): Vector
---@operator mul(number): Vector
---@operator div(number): Vector
---@operator unm: Vector
local VectorMembers = {}

---Returns its size.
---@return number
function VectorMembers:Length() end

---Returns its size squared, which is cheaper and orders vectors the same way.
---@return number
function VectorMembers:LengthSquared() end

---Returns how far another point is.
---@param other Vector
---@return number
function VectorMembers:Distance(other) end

---Returns its direction, with a length of 1; zero stays zero.
---@return Vector
function VectorMembers:Normalized() end

---Returns the dot product.
---@param other Vector
---@return number
function VectorMembers:Dot(other) end

---Returns the cross product.
---@param other Vector
---@return Vector
function VectorMembers:Cross(other) end

---Returns the point that is a share of the way to another.
---@param other Vector
---@param alpha number
---@return Vector
function VectorMembers:Lerp(other, alpha) end

---Returns it, shortened if it is longer than a length.
---@param length number
---@return Vector
function VectorMembers:ClampLength(length) end

---Returns the point that is a distance nearer to a target, and never past it.
---```lua
---self.Location = self.Location:MoveTowards(goal, self.Speed * dt)
---```
---@param target Vector
---@param distance number
---@return Vector
function VectorMembers:MoveTowards(target, distance) end

---Returns the Rotator that faces along it.
---@return Rotator
function VectorMembers:Rotation() end

---An orientation. Like a Vector, it never changes.
---@class Rotator
---Lifts X towards Z. Read-only.
---@field Pitch number
---Turns X towards Y. Read-only.
---@field Yaw number
---Lifts Y towards Z. Read-only.
---@field Roll number
---@operator add(Rotator): Rotator
---@operator sub(Rotator): Rotator
---@operator mul(number): Rotator
---@operator unm: Rotator
local RotatorMembers = {}

---Returns the direction that it faces.
---@return Vector
function RotatorMembers:Forward() end

---Returns a Vector turned by it.
---@param vector Vector
---@return Vector
function RotatorMembers:Rotate(vector) end

---Undoes `Rotate`.
---@param vector Vector
---@return Vector
function RotatorMembers:Unrotate(vector) end

---Returns the same orientation with each angle between -180 and 180.
---@return Rotator
function RotatorMembers:Normalized() end

---Returns it turned a share of the short way to another.
---@param other Rotator
---@param alpha number
---@return Rotator
function RotatorMembers:Lerp(other, alpha) end
