local recent = {}

--- Appends to a list, and drops its oldest entry past a limit.
---@param list any[]
---@param entry any
---@param limit integer
function recent.push(list, entry, limit)
  table.insert(list, entry)
  if #list > limit then table.remove(list, 1) end
end

--- Returns a copy of the end of a list.
---@param list any[]
---@param count integer
---@return any[]
function recent.last(list, count) return { unpack(list, math.max(#list - count + 1, 1)) } end

return recent
