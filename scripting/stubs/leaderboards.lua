---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class LeaderboardOptions
---Which of an id's scores counts; `Best` if left out.
---@field Keep? "Best"|"Latest"|"Sum"
---`LowestFirst` is for lap times. A board that has entries keeps its order.
---@field Order? "HighestFirst"|"LowestFirst"
---How often it starts empty, at midnight UTC. A week starts on Monday.
---@field Period? "AllTime"|"Daily"|"Weekly"|"Monthly"
---1 is the period before the current one.
---@field Ago? integer

---@class LeaderboardEntry
---Whose it is.
---@field Id string
---The score that counts.
---@field Score number
---From 1. Of equal scores, the earlier ranks first.
---@field Rank integer
---What `Submit` was given, or an empty table.
---@field Data table

---Returns the board of that name. It needs no other setting up.
---```lua
---local board = Leaderboard("waves", { Period = "Weekly" })
---```
---@param name string
---@param options? LeaderboardOptions
---@return LeaderboardHandle
function Leaderboard(name, options) end

---What `Leaderboard` returns. A call that fails returns nil and the problem.
---@class LeaderboardHandle
local LeaderboardHandleMembers = {}

---Gives an id a score. Inside a task it waits, and returns the id's entry. Elsewhere it returns nothing. While the store is away the score is kept, and stored later.
---```lua
---Leaderboard("waves"):Submit(id, 12, { Name = "Ann" })
---```
---@param id string
---@param score number
---@param data? table
---@return LeaderboardEntry? entry
---@return string? problem
function LeaderboardHandleMembers:Submit(id, score, data) end

---Takes an id off the board. Inside a task it waits, and returns true.
---@param id string
---@return boolean? ok
---@return string? problem
function LeaderboardHandleMembers:Remove(id) end

---Inside a task: returns up to `count` entries, from the rank `first` on, or from the top.
---```lua
---for _, entry in ipairs(board:Top(10) or {}) do print(entry.Rank, entry.Data.Name, entry.Score) end
---```
---@param count integer
---@param first? integer
---@return LeaderboardEntry[]? entries
---@return string? problem
function LeaderboardHandleMembers:Top(count, first) end

---Inside a task: returns an id's entry, or nil and no problem if it has none.
---@param id string
---@return LeaderboardEntry? entry
---@return string? problem
function LeaderboardHandleMembers:Get(id) end

---Inside a task: returns an id's entry with up to `count` on each side of it. The list is empty if the id has none.
---@param id string
---@param count integer
---@return LeaderboardEntry[]? entries
---@return string? problem
function LeaderboardHandleMembers:Around(id, count) end

---Inside a task: returns how many entries it has.
---@return integer? count
---@return string? problem
function LeaderboardHandleMembers:Count() end

---Returns when its period ends, as `os.time` counts, or nil for a board with no `Period`.
---@return integer?
function LeaderboardHandleMembers:GetPeriodEnd() end
