-- What generated programs use beside the standard library. It runs unchanged on both Luas.
local library = {}

---Writes any value the same way on every Lua: no addresses, and keys in order.
---@param value any
---@param depth integer
---@return string
local function render(value, depth)
  local kind = type(value)
  if kind == "string" then
    return '"' .. value:gsub("[%c\128-\255]", function(c) return "\\" .. c:byte() end) .. '"'
  elseif kind == "number" then
    return value ~= value and "nan" or tostring(value)
  elseif kind == "table" and depth < 3 then
    local entries = {}
    for k, v in pairs(value) do
      entries[#entries + 1] = render(k == 0 and 0 or k, depth + 1) .. "=" .. render(v, depth + 1)
    end
    table.sort(entries)
    return "{" .. table.concat(entries, ",") .. "}"
  end
  return kind == "boolean" and tostring(value) or kind
end

---Prints its arguments and returns them.
---@param ... any
---@return any ...
function library.show(...)
  local parts = {}
  for i = 1, select("#", ...) do
    parts[i] = render((select(i, ...)), 0)
  end
  print(table.concat(parts, " "))
  return ...
end

---@param value table|number
---@return number
local function worth(value) return type(value) == "table" and value.x or tonumber(value) or 1 end

local counters = {
  __index = function() return 0 end,
  __unm = function(a) return 0 - a.x end,
  __call = function(self, ...) return self.y, ... end,
  __concat = function(a, b) return worth(a) .. "~" .. worth(b) end,
  __eq = function(a, b) return a.x == b.x end,
  __lt = function(a, b) return a.x < b.x end,
}
for weight, event in ipairs({ "__add", "__sub", "__mul", "__div", "__mod", "__pow" }) do
  counters[event] = function(a, b) return worth(a) - weight * worth(b) % 100 end
end

---Makes a table whose missing fields are 0 and that takes part in every operator.
---@param fields table
---@return table
function library.T(fields) return setmetatable(fields, counters) end

---Runs a program with globals of its own, and shows how it ended.
---@param program function
return function(program)
  local globals = setmetatable({ show = library.show, T = library.T }, { __index = _G })
  library.show(pcall(setfenv(program, globals), 1, "two", nil))
end
