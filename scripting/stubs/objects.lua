---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---Tells whether a value is an object that has not been destroyed. Any other use of a destroyed object, but for `Name` and `Destroy`, is an error.
---```lua
---if IsValid(self.target) then self.target:Destroy() end
---```
---@param object any
---@return boolean
function IsValid(object) end

---Pauses the running task for some game time; with 0 or nothing, until the next frame.
---@param seconds? number
function Wait(seconds) end

---Pauses the running task until a condition, asked now and then once a frame, returns a true value. Returns that value.
---```lua
---WaitUntil(function(hero) return hero.Health < 20 end)
---```
---@param condition string|function
---@return any
function WaitUntil(condition) end

---Pauses the running task until an event's next broadcast, and returns its arguments. If `seconds` of game time pass first, it returns `nil, "timeout"`. If the event's object is destroyed first, the task ends.
---```lua
---local killer, why = WaitFor(boss.OnDied, 60)
---if why == "timeout" then print("the boss got away") end
---```
---@param event Event
---@param seconds? number
---@return any ...
function WaitFor(event, seconds) end

---What actors, components and subsystems have in common.
---@class Object
---On a class, its parent.
---@field Super any
---What the game's own class declares.
---@field [string] any
---@operator call(table): ClassWithValues
---The name that it was given, or its class's with a number. Read-only.
---@field Name string
---Setting. The part of the frame in which it ticks. Default: `"PrePhysics"`.
---@field TickGroup "PrePhysics"|"DuringPhysics"|"PostPhysics"|"PostUpdateWork"
---Setting. The seconds between two ticks; 0 is every frame. Default: `0`.
---@field TickInterval number
---Hook. Runs every frame. Only a class that defines it ticks.
---@field Tick fun(self: Object, dt: number)
---Hook. Runs after a hot reload in which its class's module, or a parent's, ran again.
---@field OnReload fun(self: Object)
Object = {}

---Returns its class.
---@return any
function Object:GetClass() end

---Tells whether it is of a class, or of a subclass of that.
---@param class Object|string
---@return boolean
function Object:IsA(class) end

---Tells whether it has a property, a method, an event, a component or a field of that name. Members that a built-in class gained after its first release do not count, since a game may use their names to tell its classes apart.
---```lua
---if other:Has("Health") then other.Health = other.Health - 1 end
---```
---@param name string
---@return boolean
function Object:Has(name) end

---Tells whether `BeginPlay` has started and `EndPlay` has not.
---@return boolean
function Object:HasBegunPlay() end

---Stops or resumes its `Tick`.
---@param enabled boolean
function Object:SetTickEnabled(enabled) end

---Tells what `SetTickEnabled` set.
---@return boolean
function Object:IsTickEnabled() end

---Makes another object tick first whenever both are in one group. A cycle is an error.
---@param other Object
function Object:AddTickPrerequisite(other) end

---Undoes `AddTickPrerequisite`.
---@param other Object
function Object:RemoveTickPrerequisite(other) end

---Calls back once, after some game time. Like all that an object starts, the timer ends with it.
---```lua
---self:After(3, "Destroy")
---```
---@param seconds number
---@param callback string|function
---@return Handle
function Object:After(seconds, callback) end

---Calls back again and again, without drifting.
---```lua
---self.regen = self:Every(1, function(hero) hero.Health = hero.Health + 1 end)
---```
---@param seconds number
---@param callback string|function
---@return Handle
function Object:Every(seconds, callback) end

---Calls back once, in the next frame.
---@param callback string|function
---@return Handle
function Object:NextTick(callback) end

---Runs a function that may wait, at once and until it first does. Further arguments are passed to it.
---```lua
---self:StartTask(function(door)
---  door.Hidden = true
---  Wait(2)
---  door.Hidden = false
---end)
---```
---@param callback string|function
---@param ... any
---@return Handle
function Object:StartTask(callback, ...) end

---A timer, a task or a listener of an event.
---@class Handle
local HandleMembers = {}

---Ends it. Doing so twice is harmless.
function HandleMembers:Cancel() end

---Tells whether it has neither ended nor been cancelled.
---@return boolean
function HandleMembers:IsActive() end

---Calls its listeners in the order in which they were added, on this machine. A class declares its own under `Events`.
---@class Event
local EventMembers = {}

---Listens until the owner or the event's object ends. Adding a pair twice adds it once.
---```lua
---boss.OnDied:Add(self, "OpenGate")
---```
---@param owner Object
---@param callback string|function
---@return Handle
function EventMembers:Add(owner, callback) end

---Undoes `Add`.
---@param owner Object
---@param callback string|function
function EventMembers:Remove(owner, callback) end

---Calls each listener with its owner and then these arguments. An error ends only that listener's call.
---@param ... any
function EventMembers:Broadcast(...) end
