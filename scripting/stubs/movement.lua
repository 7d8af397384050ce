---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class MoveToOptions
---How near is near enough, 0.25 m if left out. For an actor it is the gap between the two bodies.
---@field AcceptanceRadius? number
---Goes on after arriving, and while there is no way, until `StopMovement`.
---@field Follow? boolean

---@class PathOptions
---What the query counts as; `Default` if left out.
---@field Channel? string
---That of a sphere or a capsule.
---@field Radius? number
---That of a capsule.
---@field Height? number

---Carries its actor at a velocity, on the authority. It sweeps the actor's collider, so it passes through nothing however fast it is.
---@class ProjectileMovement: Component
---@operator call(table): ClassWithValues
---In metres a second. Writing it starts one that has stopped.
---@field Velocity Vector
---If `Velocity` is zero when play begins, it sets off this fast in the direction that its actor faces.
---@field InitialSpeed number
---Its downward acceleration.
---@field Gravity number
---The share of its speed into a surface that it comes back with. At 0 it stops at its first hit.
---@field Bounce number
---The share of its speed along a surface that a bounce takes.
---@field Friction number
---With `BoundsMax`, walls for its actor's `Location`, on each axis where this is the smaller. They need no collider.
---@field BoundsMin Vector
---See `BoundsMin`.
---@field BoundsMax Vector
---Whether it turns its actor the way that it goes.
---@field FaceVelocity boolean
---Whether it passes through its actor's `Owner`, the owners of that, and the other projectiles of that owner.
---@field IgnoreOwner boolean
---Above 0 it is a body: characters push it, it trades momentum with other bodies, and it does not stop at a hit.
---@field Mass number
---Event. It has bounced or stopped, or has been pushed. Listeners get `(owner, hit)`.
---@field OnHit Event
ProjectileMovement = {}

---Walks its actor along walls and up steps, and lets it jump and fall. The client that controls the pawn predicts it, and the server has the last word. To teleport it, write the actor's `Location` on the server.
---@class CharacterMovement: Component
---@operator call(table): ClassWithValues
---In metres a second. On other players' clients it is that at which the actor is seen to move, for animation.
---@field Velocity Vector
---Its top speed on foot. Replicated: `OwnerOnly`.
---@field Speed number
---How fast it gains speed, and loses it. Replicated: `OwnerOnly`.
---@field Acceleration number
---The share of `Acceleration` that it has in the air. Replicated: `OwnerOnly`.
---@field AirControl number
---Its downward acceleration. Replicated: `OwnerOnly`.
---@field Gravity number
---How fast it leaves the ground. At 0 it cannot jump. Replicated: `OwnerOnly`.
---@field JumpSpeed number
---The highest step that it walks up. Replicated: `OwnerOnly`.
---@field StepHeight number
---The lowest Z of its actor's `Location`, where it stands with no collider below. `-math.huge` lets it fall. Replicated.
---@field FloorHeight number
---Whether it turns its actor the way that it is told to go, while it is not aiming. Replicated: `OwnerOnly`.
---@field FaceMovement boolean
---The input action, a direction in the world, that moves it. Replicated: `OwnerOnly`.
---@field MoveAction string
---The input action, a button, that makes it jump. Replicated: `OwnerOnly`.
---@field JumpAction string
---The input action, a point or a direction, that it faces. Replicated: `OwnerOnly`.
---@field AimAction string
---For prediction: the server's `Velocity` after `AckedMove`. Replicated: `AutonomousOnly`. Read-only.
---@field AckedVelocity Vector
---How often its player's client has predicted wrongly. The server hears of it within about a second. Read-only.
---@field Corrections integer
---The name of the property that differed in the latest correction. Read-only.
---@field LastCorrected string
---For prediction: the number of the last move of its client that the server has run. Replicated: `AutonomousOnly`. Read-only.
---@field AckedMove integer
---For prediction: the server's `Location` after `AckedMove`. Replicated: `AutonomousOnly`. Read-only.
---@field AckedLocation Vector
---For prediction: the server's `Rotation` after `AckedMove`. Replicated: `AutonomousOnly`. Read-only.
---@field AckedRotation Rotator
---For prediction: whether moves do nothing on the server, as while the actor is attached. Replicated: `AutonomousOnly`. Read-only.
---@field AckedHeld boolean
---For prediction: the platform that the actor rode on after `AckedMove`. Replicated: `AutonomousOnly`. Read-only.
---@field AckedBase Actor?
---For prediction: where `AckedBase` was. Replicated: `AutonomousOnly`. Read-only.
---@field AckedBaseLocation Vector
---For prediction: how `AckedBase` was turned. Replicated: `AutonomousOnly`. Read-only.
---@field AckedBaseYaw number
---For prediction: the rest of the server's state after `AckedMove`, packed. Replicated: `AutonomousOnly`. Read-only.
---@field AckedState string
---Event. On the authority, something has stopped it sideways: once a step, for as long as it pushes. Listeners get `(owner, hit)`.
---@field OnHit Event
---Event. On the authority, it has come down. Listeners get `(owner, speed)`.
---@field OnLanded Event
CharacterMovement = {}

---Adds a direction to its next step. A length of 1 is full speed. It is predicted when the pawn's own client calls it.
---```lua
---function Hero:Tick() self.Movement:AddMovementInput(Vector(1, 0, 0)) end
---```
---@param direction Vector
function CharacterMovement:AddMovementInput(direction) end

---Leaves the ground in its next step, if it stands on it then.
function CharacterMovement:Jump() end

---Adds to its velocity. It is for the server, and the pawn's client follows.
---```lua
---victim.Movement:AddImpulse(Vector(8, 0, 5))
---```
---@param velocity Vector
function CharacterMovement:AddImpulse(velocity) end

---Tells whether it stands on a collider, or at its `FloorHeight`.
---@return boolean
function CharacterMovement:IsOnGround() end

---Movement that you write: extend it, and give it `Simulate`. The client that controls the pawn predicts it, and the server has the last word. Its state is the properties that your class declares, with the actor's `Location` and `Rotation`.
---@class PredictedMovement: Component
---@operator call(table): ClassWithValues
---Setting. The input actions that a move carries: up to 8.
---@field Inputs string[]
---How often its player's client has predicted wrongly. The server hears of it within about a second. Read-only.
---@field Corrections integer
---The name of the property that differed in the latest correction. Read-only.
---@field LastCorrected string
---For prediction: the number of the last move of its client that the server has run. Replicated: `AutonomousOnly`. Read-only.
---@field AckedMove integer
---For prediction: the server's `Location` after `AckedMove`. Replicated: `AutonomousOnly`. Read-only.
---@field AckedLocation Vector
---For prediction: the server's `Rotation` after `AckedMove`. Replicated: `AutonomousOnly`. Read-only.
---@field AckedRotation Rotator
---For prediction: whether moves do nothing on the server, as while the actor is attached. Replicated: `AutonomousOnly`. Read-only.
---@field AckedHeld boolean
---For prediction: the platform that the actor rode on after `AckedMove`. Replicated: `AutonomousOnly`. Read-only.
---@field AckedBase Actor?
---For prediction: where `AckedBase` was. Replicated: `AutonomousOnly`. Read-only.
---@field AckedBaseLocation Vector
---For prediction: how `AckedBase` was turned. Replicated: `AutonomousOnly`. Read-only.
---@field AckedBaseYaw number
---For prediction: the rest of the server's state after `AckedMove`, packed. Replicated: `AutonomousOnly`. Read-only.
---@field AckedState string
---Hook. Moves the actor for `dt` seconds: on the server, on its player's machine, and again there after a correction. `input` has the value of each of the `Inputs`. It may change nothing but the state.
---@field Simulate fun(self: PredictedMovement, dt: number, input: table<string, any>)
---Event. On the authority, something blocked it in the `Simulate` that has just run. Listeners get `(owner, hit)`.
---@field OnHit Event
PredictedMovement = {}

---Inside `Simulate`, moves the actor by an offset, sliding along what blocks its collider. Returns the first hit.
---@param offset Vector
---@return Hit?
function PredictedMovement:MoveAndSlide(offset) end

---Is `MoveAndSlide`, but stops at the first hit.
---@param offset Vector
---@return Hit?
function PredictedMovement:MoveAndStop(offset) end

---@class Controller
---Event. A `MoveTo` is over. It is `Blocked` when there is no way or the pawn is stuck, `Stopped` by `StopMovement` or the loss of the pawn, and `Lost` when the actor that it went after is destroyed. A class may have a method of this name instead. Listeners get `(owner, result)`.
---@field OnMoveCompleted Event
local ControllerMembers = {}

---Walks its pawn, which needs a `CharacterMovement`, to a place or after an actor, around obstacles. It replaces the last `MoveTo`, which reports nothing.
---```lua
---self:MoveTo(Vector(10, 4, 0))
---if WaitFor(self.OnMoveCompleted) == "Arrived" then self:MoveTo(player, { Follow = true }) end
---```
---@param goal Vector|Actor
---@param options? MoveToOptions
function ControllerMembers:MoveTo(goal, options) end

---Ends its `MoveTo`, if one is under way.
function ControllerMembers:StopMovement() end

---Tells whether a `MoveTo` is under way.
---@return boolean
function ControllerMembers:IsMoving() end

---@class World
local WorldMembers = {}

---Returns the places to walk through, in straight lines, for a walker centred on `from`; nil if there is no way. The last is `to`, or the nearest place to it where the walker fits. Its `Radius` is 0.4 m if left out.
---@param from Vector
---@param to Vector
---@param options? PathOptions
---@return Vector[]?
function WorldMembers:FindPath(from, to, options) end

---@class Actor
---Hook. On the authority, its movement component has run into something.
---@field OnHit fun(self: Actor, hit: Hit)
---Hook. On the authority, its `CharacterMovement` has come down.
---@field OnLanded fun(self: Actor, speed: number)
local ActorMembers = {}
