local items = require("std.items")

--- Shows the stack that is its `Item`: the icon, the count, and a tooltip.
---@class std.ItemSlot: ImageWidget
---@field Item std.Stack?
local ItemSlot = Class("ItemSlot", ImageWidget, { Width = 2.5, Clickable = true })

--- Returns the title of a stack, with its count.
---@param stack std.Stack
---@return string
function ItemSlot.getTitle(stack)
  local title = items.Get(stack.Name).Title
  return stack.Count > 1 and title .. " ×" .. stack.Count or title
end

--- Returns what there is to say of a stack beside its title.
---@param stack std.Stack
---@return string
function ItemSlot.getDetails(stack)
  local row, lines = items.Get(stack.Name), {}
  if row.IsMissing then table.insert(lines, Text("std.item.missing")) end
  if row.Description ~= "" then table.insert(lines, row.Description) end
  if row.Damage > 0 then table.insert(lines, Text("std.item.damage", { Damage = row.Damage })) end
  if row.Magazine > 0 then
    local values = { Rounds = stack.State.Rounds or row.Magazine, Magazine = row.Magazine }
    table.insert(lines, Text("std.item.rounds", values))
  end
  if stack.IsWorn then table.insert(lines, Text("std.item.worn")) end
  if row.Bound then table.insert(lines, Text("std.item.bound")) end
  return table.concat(lines, "\n")
end

--- An item with no icon shows two letters of its title, which fit in any script.
---@param stack std.Stack
---@param row std.ItemRow
---@return string
local function cornerText(stack, row)
  local text = stack.IsWorn and "✓" or stack.Count > 1 and tostring(stack.Count) or ""
  if row.Icon ~= "" then return text end
  local title = Translate(row.Title)
  return title:sub(1, (utf8.offset(title, 3) or #title + 1) - 1) .. "\n" .. text
end

function ItemSlot:Refresh()
  local stack = self.Item
  if not stack then
    self.Sprite, self.Text, self.Tooltip = "", "", ""
    return
  end
  local row, details = items.Get(stack.Name), ItemSlot.getDetails(stack)
  self.Sprite, self.Frame, self.Text = row.Icon, row.IconFrame, cornerText(stack, row)
  self.Tooltip = ItemSlot.getTitle(stack) .. (details ~= "" and "\n" .. details or "")
end

return ItemSlot
