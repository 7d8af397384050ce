---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---An actor that a controller can possess. It replicates.
---@class Pawn: Actor
---@operator call(table): ClassWithValues
---Who possesses it. A client knows only its own controller. Replicated. Read-only.
---@field Controller Controller?
---The state of the player or bot who possesses it. Replicated. Read-only.
---@field PlayerState PlayerState?
---The module of its PawnData, if that is not the experience's. Replicated. Read-only.
---@field PawnDataName string
---Whether it has ever had a controller. Replicated. Read-only.
---@field HasBeenPossessed boolean
---Whether it has a `PlayerState` on the server, which a client may still be waiting for. Replicated. Read-only.
---@field HasPlayerState boolean
---What it was made from. Read-only.
---@field PawnData LoadedPawnData?
---Hook. On the server, once its `Owner` is the controller.
---@field PossessedBy fun(self: Pawn, controller: Controller)
---Hook. On the server, once it belongs to nobody.
---@field UnPossessed fun(self: Pawn, controller: Controller)
---Hook. Once on every machine, when it has begun play and been possessed, the experience has loaded, its PlayerState (and its owner's controller) has arrived, and its components are `GameplayReady`.
---@field OnPawnReady fun(self: Pawn)
Pawn = {}

---Tells whether its controller makes its decisions on this machine.
---@return boolean
function Pawn:IsLocallyControlled() end

---Tells whether it has had its `OnPawnReady`.
---@return boolean
function Pawn:IsReady() end

---A PawnData whose modules have been loaded.
---@class LoadedPawnData
---The pawn's class. Read-only.
---@field PawnClass Pawn?
---The class of its camera mode. Read-only.
---@field CameraMode CameraMode?
local LoadedPawnDataMembers = {}

---The component `PawnExtension` of every pawn. It takes the components that have `CanChangeInitState` or `OnInitStateChanged` through the init states together. None enters `DataAvailable` until the pawn has what it depends on, and none enters a later state until all have reached the one before.
---@class PawnExtension: Component
---@operator call(table): ClassWithValues
PawnExtension = {}

---Returns the state of a component, or of the pawn as a whole.
---@param component? Component
---@return "None"|"Spawned"|"DataAvailable"|"DataInitialized"|"GameplayReady"
function PawnExtension:GetInitState(component) end

---@class Component
---Hook. On a pawn: returning false holds the component back from a state, and it is asked again in each frame.
---@field CanChangeInitState fun(self: Component, state: "None"|"Spawned"|"DataAvailable"|"DataInitialized"|"GameplayReady"): boolean?
---Hook. On a pawn: the component has entered a state.
---@field OnInitStateChanged fun(self: Component, state: "None"|"Spawned"|"DataAvailable"|"DataInitialized"|"GameplayReady")
local ComponentMembers = {}

---@class Actor
local ActorMembers = {}

---Returns the player's or bot's controller at the top of its owner chain. A client knows only its own.
---@return Controller?
function ActorMembers:GetOwningController() end

---The base of PlayerController and AIController. It ticks before its pawn.
---@class Controller: Actor
---@operator call(table): ClassWithValues
---The pawn that it possesses. Replicated. Read-only.
---@field Pawn Pawn?
---The state of its player or bot. Replicated. Read-only.
---@field PlayerState PlayerState?
---The actor that it sees from, for the camera and for relevancy. Possessing sets it to the pawn. Replicated.
---@field ViewTarget Actor?
---Event. On the server and on the player's client. Listeners get `(owner, pawn)`.
---@field OnPawnChanged Event
---Hook. On the server, after the pawn's `PossessedBy`.
---@field OnPossess fun(self: Controller, pawn: Pawn)
---Hook. On the server, after the pawn's `UnPossessed`.
---@field OnUnPossess fun(self: Controller, pawn: Pawn)
Controller = {}

---Takes control of a pawn, from whoever had it, and lets go of the last. On the server only.
---@param pawn Pawn
function Controller:Possess(pawn) end

---Lets go of the pawn, which stays in the world. On the server only.
function Controller:UnPossess() end

---Tells whether its decisions are made on this machine: a local player's, or the AI's on the server.
---@return boolean
function Controller:IsLocalController() end

---Returns who sits at this machine behind it.
---@return LocalPlayer?
function Controller:GetLocalPlayer() end

---One player, on the server and on that player's own client.
---@class PlayerController: Controller
---@operator call(table): ClassWithValues
---Its HUD, on the player's own machine. Read-only.
---@field HUD HUD?
---How its client learns the GameMode's `HUDClass`. Replicated. Read-only.
---@field HUDClassId string
---Its camera, on the player's own machine. Read-only.
---@field PlayerCameraManager PlayerCameraManager?
PlayerController = {}

---Tells, on the server, whether both it and the player's client have loaded the experience.
---@return boolean
function PlayerController:HasLoaded() end

---Logs the player out, and tells its client why.
---@param reason? string
function PlayerController:Kick(reason) end

---A controller that the server's scripts drive. It does not replicate.
---@class AIController: Controller
---@operator call(table): ClassWithValues
---Setting. Destroys it when the pawn that it possesses is destroyed, unless its `OnUnPossess` takes another. Default: `false`.
---@field DestroyWithPawn boolean
AIController = {}

---What a player sees over the world. It exists on that player's machine alone, and its `Owner` is the controller.
---@class HUD: Actor
---@operator call(table): ClassWithValues
HUD = {}

---A way to look at the view target. An instance lives while it is wanted or fading out.
---@class CameraMode: Object
---@operator call(table): ClassWithValues
---Where the camera stands.
---@field Location Vector
---Which way it looks.
---@field Rotation Rotator
---How much it sees, in degrees.
---@field FieldOfView number
---Where the default `UpdateView` stands, from the target.
---@field Offset Vector
---The seconds that it takes to fade in.
---@field BlendTime number
---Slides a view from above so that it shows nothing beyond the map's edges, where the map is large enough. `Location` is left as it is.
---@field StayInMap boolean
---Zooms a view from above in until the map is large enough to fill the window.
---@field FillWindow boolean
---Hook. Sets `Location`, `Rotation` and `FieldOfView`, in each frame.
---@field UpdateView fun(self: CameraMode, target: Actor, dt: number)
---Hook. It starts to fade in.
---@field OnActivate fun(self: CameraMode)
---Hook. Another mode has covered it.
---@field OnDeactivate fun(self: CameraMode)
CameraMode = {}

---Blends a stack of camera modes into a local player's view, which is its own `Location`, `Rotation` and `FieldOfView`. The wanted mode is the last one pushed, or else that of the viewed pawn's PawnData.
---@class PlayerCameraManager: Actor
---@operator call(table): ClassWithValues
---The blended field of view. Read-only.
---@field FieldOfView number
PlayerCameraManager = {}

---Makes a mode the wanted one until it is popped.
---@param mode CameraMode|string
function PlayerCameraManager:PushCameraMode(mode) end

---Undoes `PushCameraMode`. The mode need not be the last one pushed.
---@param mode CameraMode|string
function PlayerCameraManager:PopCameraMode(mode) end

---Returns the instance of the wanted mode.
---@return CameraMode?
function PlayerCameraManager:GetCameraMode() end
