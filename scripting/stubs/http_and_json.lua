---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class HttpRequest
---Its origin must be in the config's `outbound.allow`.
---@field Url string|Secret
---If left out, `POST` with a body and `GET` without.
---@field Method? "GET"|"POST"|"PUT"|"PATCH"|"DELETE"|"HEAD"
---Parameters that are escaped and added to the URL.
---@field Query? table<string, string|number|boolean|Secret>
---By name.
---@field Headers? table<string, string|number|boolean|Secret>
---A body, which is encoded as by `Json.Encode` and may hold Secrets.
---@field Json? any
---A body of parameters, as an HTML form sends.
---@field Form? table<string, string|number|boolean|Secret>
---A body that is sent as it is.
---@field Body? string|Secret
---Seconds, to give up sooner than `outbound.timeout`.
---@field Timeout? number

---@class HttpReply
---Such as 200 or 404.
---@field Status integer
---By name, in any case.
---@field Headers table<string, string>
---Its bytes.
---@field Body string

---Sends requests from the server.
---@class Http
Http = {}

---Inside a task: sends a request, and returns the reply, whatever its status; or nil and the problem.
---```lua
---local reply, problem = Http.Request{ Url = "https://api.example.com/daily",
---  Headers = { Authorization = "Bearer " .. Secret("backend") }, Json = { player = id } }
---if reply and reply.Status == 200 then print(Json.Decode(reply.Body).coins) end
---```
---@param fields HttpRequest
---@return HttpReply? reply
---@return string? problem
function Http.Request(fields) end

---Returns text with all but letters, digits and `-_.~` as `%XX`, for one part of a URL's path.
---@param text string
---@return string
function Http.Escape(text) end

---Stands for the server's variable `GAMEHOST_SECRET_NAME`, which `Http.Request` can send and no script can read.
---```lua
---local authorization = "Bearer " .. Secret("backend")
---```
---@param name string
---@return Secret
function Secret(name) end

---A secret, or text that was joined to one.
---@class Secret
---@operator concat(string|number|Secret): Secret
local SecretMembers = {}

---Turns values into JSON and back, on the server and on clients.
---@class Json
---Is encoded as `null`. `Decode` gives it for a null that is not a field, so that a list has no gaps.
---@field Null userdata
Json = {}

---Returns a value as JSON, with the keys of each table in order. An empty table is `[]`. What JSON cannot hold is an error.
---```lua
---print(Json.Encode{ name = "Ann", items = { "sword" } }) -- {"items":["sword"],"name":"Ann"}
---```
---@param value any
---@return string
function Json.Encode(value) end

---Returns the value of a JSON text, or nil and the problem. A field that is null is left out, and an integer past 2^53 is a string.
---@param text string
---@return any value
---@return string? problem
function Json.Decode(text) end

---Returns a new table that is encoded as `{}` while it is empty.
---@return table
function Json.Object() end
