local Interactable = require("std.interactable")
local interactables = require("std.internal.interactables")

local SEARCH_TIME = 0.1
-- A player sees moving things a moment late, so the server allows for more than the range that showed the prompt.
local SERVER_SLACK = 0.75

--- Finds what a pawn could use, and asks the server to use it. It is the `Interaction` of each controller.
---@class std.Interaction: Component
---@field Owner Controller
---@field Target std.Interactable? What the prompt is for, on the player's machine.
---@field Refusal string Why the target cannot be used, or "".
---@field private attempt integer? Counts this machine's requests, so that a late answer ends no newer one.
---@field private heldSince number?
---@field private hold { target: std.Interactable, pawn: Pawn, attempt: integer, since: number }? On the server.
local Interaction = Class("Interaction", Component, {
  Properties = { Target = Type.Ref { Class = Interactable }, Refusal = "" },
  RPCs = {
    -- It names the actor and the component, since no Ref reaches this component on an actor that does not replicate.
    ServerStart = Rpc.Server { Type.Ref { Class = Actor }, Type.String { MaxLength = 256 }, Type.Int, Rate = 20 },
    ServerStop = Rpc.Server {},
    ClientEnded = Rpc.Client { Type.Int },
  },
})

function Interaction:BeginPlay()
  self:SetTickEnabled(false)
  if self.Owner:IsA(PlayerController) and self.Owner:IsLocalController() then self:Every(SEARCH_TIME, "search") end
end

--- Returns the nearest thing in reach that the pawn can use. Failing that, the nearest that gives a reason, and the reason.
---@return std.Interactable?, string?
function Interaction:FindTarget()
  local pawn = self.Owner.Pawn
  if not pawn then return nil end
  local nearest, refusal, least = nil, nil, math.huge
  for candidate in pairs(interactables) do
    if candidate:IsInReachOf(pawn) then
      local isUsable, reason = candidate:IsUsableBy(pawn)
      local distance = pawn.Location:Distance(candidate:GetWorldLocation())
      local isBetter = distance < least
      if nearest and isUsable ~= (refusal == nil) then isBetter = isUsable end
      if isBetter and (isUsable or reason) then
        nearest, refusal, least = candidate, reason, distance
      end
    end
  end
  return nearest, refusal
end

--- The target stays the same during a hold, even if another comes nearer.
---@private
function Interaction:search()
  local pawn, held = self.Owner.Pawn, self.heldSince and self.Target
  if held and pawn and held:IsInReachOf(pawn, SERVER_SLACK) then return end
  if self.heldSince then self:Stop() end
  local target, refusal = self:FindTarget()
  self.Target, self.Refusal = target, refusal or ""
end

--- Does what pressing the key does. Call it on the player's machine, or on the server for a bot.
---@param target std.Interactable? The nearest if left out.
function Interaction:Start(target)
  self.heldSince = nil
  self:search()
  if target then
    self.Target, self.Refusal = target, ""
  end
  if not self.Target or self.Refusal ~= "" then return end
  self.attempt, self.heldSince = (self.attempt or 0) + 1, World:GetTime()
  self:ServerStart(self.Target.Owner, self.Target.Name, self.attempt)
end

--- Does what letting go of the key does.
function Interaction:Stop()
  if not self.heldSince then return end
  self.heldSince = nil
  self:ServerStop()
end

--- Returns how much of the hold has passed, from 0 to 1, on the player's machine.
---@return number
function Interaction:GetProgress()
  local target = self.Target
  if not target or not self.heldSince or target.HoldTime == 0 then return 0 end
  return math.min((World:GetTime() - self.heldSince) / target.HoldTime, 1)
end

---@param isDown boolean
function Interaction:OnLocalInput_Interact(isDown)
  if isDown then return self:Start() end
  self:Stop()
end

---@param isDown boolean
function Interaction:OnInput_Interact(isDown)
  if not self.Owner:IsA(PlayerController) then return self:OnLocalInput_Interact(isDown) end
  -- The engine lets go of the keys of a player whose connection has dropped.
  if not isDown and not self.Owner.PlayerState.IsConnected then self:ServerStop() end
end

---@private
---@param actor Actor?
---@param name string
---@param attempt integer
function Interaction:ServerStart(actor, name, attempt)
  local _, target = Find(actor and actor:GetComponents(Interactable) or {}, function(it) return it.Name == name end)
  self.hold = { target = target, pawn = self.Owner.Pawn, attempt = attempt, since = World:GetTime() }
  self:SetTickEnabled(true)
  self:Tick()
end

---@private
function Interaction:ServerStop()
  local hold = self.hold
  self.hold = nil
  self:SetTickEnabled(false)
  if hold then self:ClientEnded(hold.attempt) end
end

---@private
---@param attempt integer
function Interaction:ClientEnded(attempt)
  if attempt == self.attempt then self.heldSince = nil end
end

--- The server times the hold, and makes every check in each frame of it.
function Interaction:Tick()
  local hold, pawn = self.hold, self.Owner.Pawn
  if not hold or not pawn or pawn ~= hold.pawn or not IsValid(hold.target) then return self:ServerStop() end
  local target = hold.target
  if not (target:IsInReachOf(pawn, SERVER_SLACK) and target:IsUsableBy(pawn)) then return self:ServerStop() end
  if World:GetTime() - hold.since < target.HoldTime then return end
  self:ServerStop()
  target:interact(pawn)
end

-- A key that the game maps too is the game's.
local keys = InputConfig { Priority = -1, Actions = { Interact = Input.Button { "E", "GamepadY" } } }

return Feature {
  Actions = {
    Action.AddComponents { To = Controller, Components = { Interaction = Interaction } },
    Action.AddInput { Configs = { keys } },
  },
}
