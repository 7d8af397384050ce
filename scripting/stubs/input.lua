---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class InputConfigTable
---The actions by name.
---@field Actions? table<string, InputAction>
---A key that several configs map goes to the highest, and among equals to the last added; 0 if left out.
---@field Priority? integer
---The input mode in which it listens; `Game` if left out.
---@field Mode? "Game"|"UI"

---@class InputKeys
---Keys that give their own value.
---@field [integer] string
---Keeps the action from the server.
---@field Local? boolean
---Leaves the action out of the page's list of keys and its touch controls, as when a widget offers it.
---@field Hidden? boolean
---Keys with what each adds while it is down.
---@field [string] any

---Names actions and maps keys to them, for a PawnData or for `Action.AddInput`. The keys are: A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, Cursor, GamepadLeftStick, GamepadRightStick, Space, Enter, Escape, Tab, Backspace, Shift, Control, Alt, Up, Down, Left, Right, MouseLeft, MouseRight, MouseMiddle, MouseWheel, GamepadA, GamepadB, GamepadX, GamepadY, GamepadLeftBumper, GamepadRightBumper, GamepadLeftTrigger, GamepadRightTrigger, GamepadBack, GamepadStart, GamepadLeftThumb, GamepadRightThumb, GamepadUp, GamepadDown, GamepadLeft, GamepadRight, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12.
---```lua
---return InputConfig{ Actions = {
---  Jump = Input.Button{ "Space", "GamepadA" },
---  Zoom = Input.Axis{ Q = -1, E = 1 },
---  Move = Input.Direction{ "GamepadLeftStick", W = Vector(0, -1, 0), S = Vector(0, 1, 0) },
---  Aim = Input.Point{ "Cursor" },
---} }
---```
---@param config InputConfigTable
---@return InputConfig
function InputConfig(config) end

---What `InputConfig` returns.
---@class InputConfig
local InputConfigMembers = {}

---What a function of `Input` returns.
---@class InputAction
local InputActionMembers = {}

---The kinds of input action. The values of an action's keys add up.
---@class Input
Input = {}

---True or false.
---@param keys InputKeys
---@return InputAction
function Input.Button(keys) end

---A number from -1 to 1.
---@param keys InputKeys
---@return InputAction
function Input.Axis(keys) end

---A Vector no longer than 1.
---@param keys InputKeys
---@return InputAction
function Input.Direction(keys) end

---Any Vector, such as the place under the cursor.
---@param keys InputKeys
---@return InputAction
function Input.Point(keys) end

---@class Controller
local ControllerMembers = {}

---Sets an action, as a key would: at once for a bot, and in the next frame for a player at this machine.
---```lua
---self:Input("Move", (target.Location - self.Pawn.Location):Normalized())
---```
---@param action string
---@param value any
function ControllerMembers:Input(action, value) end

---Returns the value of an action, or nil if it has no such action now.
---@param action string
---@return any
function ControllerMembers:GetInput(action) end

---@class Pawn
local PawnMembers = {}

---Returns its controller's value of an action, or nil if there is none on this machine.
---@param action string
---@return any
function PawnMembers:GetInput(action) end

---@class PlayerController
---Whether its keys drive the game or a menu. Read-only.
---@field InputMode "Game"|"UI"
local PlayerControllerMembers = {}

---Changes which configs listen, from the player's machine or from the server. The other mode's actions are released.
---@param mode "Game"|"UI"
function PlayerControllerMembers:SetInputMode(mode) end

---Reports the state of a key of a player at this machine.
---@param key string
---@param value boolean|number|Vector
function PlayerControllerMembers:InputKey(key, value) end
