local items = require("std.items")

--- The arithmetic of a bag. `slots` is a table of stacks by slot: a plain one, or an inventory's `Slots`.
local stacks = {}

--- Some items of one kind, with one state.
---@class std.Stack
---@field Name string The name of its row.
---@field Count integer
---@field State table<string, number>
---@field IsWorn boolean?
---@field Id integer? It stays the same while the stack moves about in one bag.

---@alias std.Slots table<integer, std.Stack>

stacks.State = Type.Map { Key = Type.String { MaxLength = 64 }, Of = Type.Float, MaxLength = 64 }

stacks.Stack = Type.Struct {
  Fields = { Name = Type.String, Count = Type.Int, State = stacks.State, IsWorn = false, Id = Type.Int },
}

local lastId = 0

---@return integer
function stacks.newId()
  lastId = lastId + 1
  return lastId
end

--- Returns a plain table, which has no `Id` and is not worn.
---@param stack std.Stack
---@param count integer?
---@return std.Stack
function stacks.copy(stack, count)
  local state = {}
  for key, value in pairs(stack.State) do
    state[key] = value
  end
  return { Name = stack.Name, Count = count or stack.Count, State = state }
end

---@param slots std.Slots
---@return std.Slots
function stacks.copyAll(slots)
  local copies = {}
  for slot, stack in pairs(slots) do
    copies[slot] = stacks.copy(stack)
    copies[slot].IsWorn = stack.IsWorn
  end
  return copies
end

--- Returns the numbers of the slots that hold something, in order.
---@param slots std.Slots
---@return integer[]
function stacks.usedSlots(slots)
  local used = {}
  for slot in pairs(slots) do
    used[#used + 1] = slot
  end
  table.sort(used)
  return used
end

--- Returns a text that is the same for two stacks if they are alike: their name and their state.
---@param stack std.Stack
---@return string
function stacks.kindOf(stack)
  local parts = {}
  for key, value in pairs(stack.State) do
    parts[#parts + 1] = ("\0%s=%.17g"):format(key, value)
  end
  table.sort(parts)
  return stack.Name .. table.concat(parts)
end

---@param slots std.Slots
---@return table<string, integer>
function stacks.countByKind(slots)
  local counts = {}
  for _, stack in pairs(slots) do
    local kind = stacks.kindOf(stack)
    counts[kind] = (counts[kind] or 0) + stack.Count
  end
  return counts
end

---@param slots std.Slots
---@param id integer
---@return integer? slot
function stacks.findId(slots, id)
  for slot, stack in pairs(slots) do
    if stack.Id == id then return slot end
  end
end

--- Tells whether two stacks differ in nothing but their count.
---@param a std.Stack
---@param b std.Stack
---@return boolean
function stacks.areAlike(a, b)
  if a.Name ~= b.Name then return false end
  for key, value in pairs(a.State) do
    if b.State[key] ~= value then return false end
  end
  for key in pairs(b.State) do
    if a.State[key] == nil then return false end
  end
  return true
end

--- Returns how many of `stack` fit into a slot that holds `held`. A stack whose row is missing stays as it is,
--- since nothing says how it stacks.
---@param held std.Stack?
---@param stack std.Stack
---@return integer
local function roomIn(held, stack)
  local row = items.Get(stack.Name)
  if not held then return row.IsMissing and stack.Count or row.MaxStack end
  if row.IsMissing or not stacks.areAlike(held, stack) then return 0 end
  return math.max(row.MaxStack - held.Count, 0)
end

---@param slots std.Slots
---@param slot integer
---@param stack std.Stack
---@param count integer
local function putInto(slots, slot, stack, count)
  if slots[slot] then
    slots[slot].Count = slots[slot].Count + count
  else
    local new = stacks.copy(stack, count)
    new.Id = stacks.newId()
    slots[slot] = new
  end
end

--- Returns how many items like `stack` fit into the first `size` slots.
---@param slots std.Slots
---@param size integer
---@param stack std.Stack
---@return integer
function stacks.room(slots, size, stack)
  local room = 0
  for slot = 1, size do
    room = room + roomIn(slots[slot], stack)
  end
  return room
end

--- Fills up the stacks that are there, and then empty slots.
---@param slots std.Slots
---@param size integer
---@param stack std.Stack
---@return integer added
function stacks.add(slots, size, stack)
  local left = stack.Count
  for _, wantsEmpty in ipairs { false, true } do
    for slot = 1, size do
      local held = slots[slot]
      local count = (held == nil) == wantsEmpty and math.min(left, roomIn(held, stack)) or 0
      if count > 0 then putInto(slots, slot, stack, count) end
      left = left - count
      if left == 0 then return stack.Count end
    end
  end
  return stack.Count - left
end

--- Adds items that must not be lost. What does not fit goes into a slot past the end.
---@param slots std.Slots
---@param size integer
---@param stack std.Stack
function stacks.addWithOverflow(slots, size, stack)
  local left = stack.Count - stacks.add(slots, size, stack)
  if left == 0 then return end
  local slot = size + 1
  while slots[slot] do
    slot = slot + 1
  end
  putInto(slots, slot, stack, left)
end

--- Removes items from a slot, which must hold that many, and returns them.
---@param slots std.Slots
---@param slot integer
---@param count integer
---@return std.Stack
function stacks.take(slots, slot, count)
  local held = slots[slot]
  local taken = stacks.copy(held, count)
  if count == held.Count then
    slots[slot] = nil
  else
    held.Count = held.Count - count
  end
  return taken
end

--- Moves items to another slot: as many as fit on a stack like them. A whole stack changes places with any other.
---@param slots std.Slots
---@param from integer
---@param to integer
---@param count integer
function stacks.move(slots, from, to, count)
  local source, target = slots[from], slots[to]
  local isWhole = count == source.Count
  local fitting = math.min(count, roomIn(target, source))
  if isWhole and (not target or fitting == 0) then
    slots[from], slots[to] = target, source
  elseif fitting > 0 then
    putInto(slots, to, stacks.take(slots, from, fitting), fitting)
  end
end

return stacks
