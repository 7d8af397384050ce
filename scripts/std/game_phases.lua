---@class std.GamePhase
---@field Tag string
---@field Id integer It tells a phase that was started again from the one before.
---@field Title string
---@field EndsAt number The server's time; 0 if it has no deadline.

---@class std.GamePhaseOptions
---@field Duration number? The seconds after which it ends by itself.
---@field Next string? The phase that starts then.
---@field Title string? What `std.widgets.game_phase` shows.

local OPTIONS = { Duration = "number", Next = "string", Title = "string" }

--- The phases that the game is in: "Run.Boss" is inside "Run", and cannot be active beside "Run.Escape".
--- It is `World.GameState.GamePhases`.
---@class std.GamePhases: Component
---@field Active std.GamePhase[] The outermost first. Each is inside the one before.
---@field OnStarted Event `(tag)`, on every machine.
---@field OnEnded Event `(tag)`, on every machine.
---@field private announced { Tag: string, Id: integer }[] The phases that have had their `OnStarted`.
---@field private isAnnouncing boolean?
---@field private lastId integer
local GamePhases = Class("GamePhases", Component, {
  Properties = {
    Active = Type.List {
      Of = Type.Struct { Fields = { Tag = "", Id = Type.Int, Title = "", EndsAt = 0 } },
      Replicate = "All",
    },
  },
  Events = { "OnStarted", "OnEnded" },
})

function GamePhases:Construct()
  self.announced, self.lastId = {}, 0
end

function GamePhases:BeginPlay() self:announce() end

function GamePhases:OnRep_Active()
  if self:HasBegunPlay() then self:announce() end
end

--- Listeners hear the phases end when the feature goes, and not when the whole world does.
---@param reason string
function GamePhases:EndPlay(reason)
  if reason == "LevelTransition" or reason == "Quit" then return end
  while #self.announced > 0 do
    self.OnEnded:Broadcast(table.remove(self.announced).Tag)
  end
end

---@param list { Tag: string }[]
---@param tag string
---@return integer? depth, any phase
local function findPhase(list, tag)
  return Find(list, function(phase) return phase.Tag == tag end)
end

---@param tag string
---@return boolean
function GamePhases:IsActive(tag) return findPhase(self.Active, tag) ~= nil end

--- Returns the tag of the innermost phase.
---@return string?
function GamePhases:GetCurrent()
  local phase = self.Active[#self.Active]
  return phase and phase.Tag
end

--- Returns the seconds until a phase ends, or nil if it is not active or has no deadline.
---@param tag string
---@return number?
function GamePhases:GetTimeLeft(tag)
  local _, phase = findPhase(self.Active, tag)
  if not phase or phase.EndsAt == 0 then return nil end
  return math.max(phase.EndsAt - World.GameState:GetServerTime(), 0)
end

--- Raises its errors at the line of the game that called the method.
---@param phases std.GamePhases
---@param tag any
---@param options table
local function checkCall(phases, tag, options)
  if not phases:HasAuthority() then error("only the server starts and ends phases; ask through a Server RPC", 3) end
  for name, value in pairs(options) do
    if not OPTIONS[name] then error(("a phase has no option %s; it has Duration, Next and Title"):format(name), 3) end
    if type(value) ~= OPTIONS[name] then
      error(("%s: expected a %s, got %s"):format(name, OPTIONS[name], type(value)), 3)
    end
  end
  if options.Next and not options.Duration then error("Next needs a Duration", 3) end
  for _, given in ipairs { tag or false, options.Next } do
    if not pcall(TagMatches, given, given) then
      error(('expected a tag, such as "Run.Boss", got "%s"'):format(tostring(given or nil)), 3)
    end
  end
end

--- Starts a phase and those around it, and ends all others. A phase that is active starts again.
---@param tag string
---@param options std.GamePhaseOptions?
function GamePhases:Start(tag, options)
  options = options or {}
  checkCall(self, tag, options)
  local names, active = Split(tag, "."), self.Active
  for depth = 1, #names do
    local outer = table.concat(names, ".", 1, depth)
    if depth == #names or not active[depth] or active[depth].Tag ~= outer then
      self:removeFrom(depth)
      self.lastId = self.lastId + 1
      active[depth] = { Tag = outer, Id = self.lastId, Title = "", EndsAt = 0 }
    end
  end
  active[#names].Title = options.Title or ""
  if options.Duration then
    local id, nextTag = self.lastId, options.Next
    active[#names].EndsAt = World:GetTime() + options.Duration
    self:After(options.Duration, function() self:expire(id, nextTag) end)
  end
  self:announce()
end

--- Ends a phase and those inside it, if it is active.
---@param tag string
function GamePhases:End(tag)
  checkCall(self, tag, {})
  self:removeFrom(findPhase(self.Active, tag) or math.huge)
  self:announce()
end

---@private
---@param id integer
---@param nextTag string?
function GamePhases:expire(id, nextTag)
  local depth = Find(self.Active, function(phase) return phase.Id == id end)
  if not depth then return end
  self:removeFrom(depth)
  if nextTag then return self:Start(nextTag) end
  self:announce()
end

---@private
---@param depth number
function GamePhases:removeFrom(depth)
  while #self.Active >= depth do
    table.remove(self.Active)
  end
end

--- Sends the events for what has changed. A change that a listener makes is announced after the one that it is hearing.
---@private
function GamePhases:announce()
  -- A listener may cancel the task that made the change, so the events have a task of their own.
  if not self.isAnnouncing then self:StartTask("sendEvents") end
end

---@private
function GamePhases:sendEvents()
  self.isAnnouncing = true
  local announced = self.announced
  while IsValid(self) do
    local last, active = announced[#announced], self.Active
    if last and (not active[#announced] or active[#announced].Id ~= last.Id) then
      table.remove(announced)
      self.OnEnded:Broadcast(last.Tag)
    elseif #announced < #active then
      local phase = active[#announced + 1]
      table.insert(announced, { Tag = phase.Tag, Id = phase.Id })
      self.OnStarted:Broadcast(phase.Tag)
    else
      self.isAnnouncing = false
      return
    end
  end
end

--- Runs a method of `owner` as a task whenever a phase starts, and now if it is active. The phase's end cancels the task.
---@param owner Object
---@param tag string
---@param method string|function
function GamePhases:During(owner, tag, method)
  if type(method) == "string" and not owner:Has(method) then error(owner.Name .. " has no method " .. method, 2) end
  local task ---@type Handle?
  self.OnStarted:Add(owner, function(_, started)
    if started == tag then task = owner:StartTask(method) end
  end)
  self.OnEnded:Add(owner, function(_, ended)
    if ended == tag and task then task:Cancel() end
  end)
  local _, phase = findPhase(self.announced, tag)
  if not phase then return end
  local started = owner:StartTask(method)
  -- The task may have ended its own phase before it first waited.
  if not Find(self.announced, phase) then return started:Cancel() end
  task = started
end

return Feature { Actions = { Action.AddComponents { To = GameState, Components = { GamePhases = GamePhases } } } }
