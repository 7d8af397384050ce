local MAX_CHANGES_AT_ONCE = 32

--- Keeps its actor in one of several states. A state "Chase" is the actor's methods `OnEnter_Chase()`,
--- `OnThink_Chase(seconds)` and `OnExit_Chase()`, or any of them. The first two may return the next state.
--- Only the state's name and its time are kept, so an edit of any method is live at once.
---@class std.StateMachine: Component
---@field Initial string
---@field State string Empty until it first thinks.
---@field ThinkTime number
---@field OnStateChanged Event `(state, old)`, on the server.
---@field private enteredAt number?
---@field private isLeaving boolean?
local StateMachine = Class("StateMachine", Component, {
  Properties = {
    Initial = "Idle",
    State = "", -- it does not replicate, so that a class under server/ may have a machine
    ThinkTime = Type.Float { Default = 0.2, Min = 0 },
  },
  Events = { "OnStateChanged" },
})

function StateMachine:BeginPlay()
  -- Machines that were made together think in different frames.
  if self:HasAuthority() then self:After(math.random() * self.ThinkTime, "think") end
end

---@param state any
---@return boolean
function StateMachine:HasState(state)
  local actor = self.Owner
  if type(state) ~= "string" then return false end
  return actor:Has("OnThink_" .. state) or actor:Has("OnEnter_" .. state) or actor:Has("OnExit_" .. state)
end

--- Returns the seconds since it entered its state, on the server.
---@return number
function StateMachine:GetTimeInState() return World:GetTime() - (self.enteredAt or World:GetTime()) end

--- Leaves its state and enters another, or the same one again.
---@param state string
function StateMachine:GoTo(state)
  if not self:HasAuthority() then error("only the server changes a state; put this behind HasAuthority()", 2) end
  if not self:HasState(state) then error(self:describeMissing(state), 2) end
  self:change(state)
end

---@private
---@param state any
---@return string
function StateMachine:describeMissing(state)
  local name = tostring(state)
  return ('%s has no state "%s": give its class a method OnThink_%s or OnEnter_%s'):format(
    self.Owner.Name,
    name,
    name,
    name
  )
end

--- Calls a method of the state, and returns the state that it asks for.
---@private
---@param prefix string
---@return string?
function StateMachine:call(prefix, ...)
  local actor, method = self.Owner, prefix .. self.State
  if not actor:Has(method) then return nil end
  local wanted = actor[method](actor, ...)
  if not wanted or not IsValid(self) or prefix == "OnExit_" then return nil end
  if not self:HasState(wanted) then error(self:describeMissing(wanted) .. ". " .. method .. " returned it", 0) end
  return wanted
end

---@private
---@param state string?
function StateMachine:change(state)
  for _ = 1, MAX_CHANGES_AT_ONCE do
    if not state then return end
    -- An OnExit_ that calls GoTo, or that raised an error last time, is not run again.
    if not self.isLeaving then
      self.isLeaving = true
      self:call("OnExit_")
      if not IsValid(self) or not self.isLeaving then return end
    end
    local old = self.State
    self.State, self.enteredAt, self.isLeaving = state, World:GetTime(), false
    self.OnStateChanged:Broadcast(state, old)
    if not IsValid(self) or self.State ~= state then return end
    state = self:call("OnEnter_")
  end
  error(("the states of %s send it round in a circle, through OnEnter_%s"):format(self.Owner.Name, self.State), 0)
end

---@private
function StateMachine:think()
  self:After(self.ThinkTime, "think")
  local actor = self.Owner
  if actor:IsA(Controller) and not actor.Pawn then return end
  if self:HasState(self.State) then
    local wanted = self:call("OnThink_", self:GetTimeInState())
    if wanted and wanted ~= self.State then self:change(wanted) end
    return
  end
  if not self:HasState(self.Initial) then error(self:describeMissing(self.Initial) .. ", or set Initial", 0) end
  if self.State ~= "" then
    Log.Warn(
      ("an edit removed the state %s of %s, so it starts again from %s"):format(self.State, actor.Name, self.Initial)
    )
  end
  self:change(self.Initial)
end

return StateMachine
