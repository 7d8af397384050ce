---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class ServerRpcOptions
---The types of the arguments, in order.
---@field [integer] PropertyType|function|number|string|boolean|Vector|Rotator
---False lets a call be lost; true if left out.
---@field Reliable? boolean
---Whether a call runs before the property changes of its frame, or after them. If left out, only an unreliable multicast runs after.
---@field Send? "ForceSend"|"ForceQueue"
---The most calls a second; the server drops the rest. Of a reliable one, both sides warn.
---@field Rate? number
---Gets `self` and the arguments, on the server. Unless it returns a true value, the caller is disconnected.
---@field Validate? function

---@class RpcOptions
---The types of the arguments, in order.
---@field [integer] PropertyType|function|number|string|boolean|Vector|Rotator
---False lets a call be lost; true if left out.
---@field Reliable? boolean
---Whether a call runs before the property changes of its frame, or after them. If left out, only an unreliable multicast runs after.
---@field Send? "ForceSend"|"ForceQueue"

---The kinds of RPC.
---@class Rpc
Rpc = {}

---Runs on the server. A client may call it only on an actor that it owns.
---```lua
---local play = Rpc.Server{ Type.Int{ Min = 1, Max = 10 }, Rate = 5 }
---```
---@param options ServerRpcOptions
---@return RpcDeclaration
function Rpc.Server(options) end

---Runs on the client that owns the actor, or on the caller if no remote player does.
---@param options RpcOptions
---@return RpcDeclaration
function Rpc.Client(options) end

---Runs on the server and on every client for which the actor is relevant. Called on a client, it runs only there.
---```lua
---local hit = Rpc.Multicast{ Type.Vector, Reliable = false }
---```
---@param options RpcOptions
---@return RpcDeclaration
function Rpc.Multicast(options) end

---What a function of `Rpc` returns.
---@class RpcDeclaration
---@operator call(table): RpcDeclaration
local RpcDeclarationMembers = {}
