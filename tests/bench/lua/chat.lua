-- Chat commands, taken apart and put together with the string library.
local function checksum(text)
  local sum = 0
  for i = 1, #text do
    sum = (sum * 31 + text:byte(i)) % 65521
  end
  return sum
end
local total = 0
for i = 1, 25000 do
  local line = "  /give Player" .. i % 64 .. " " .. i % 99 .. " gold, darn it  "
  line = line:match("^%s*(.-)%s*$"):gsub("darn", "****")
  if line:sub(1, 1) == "/" and line:find("gold", 1, true) then
    local command, name, amount = line:match("^/(%a+) (%w+) (%d+)")
    total = total + tonumber(amount) + checksum(command:upper() .. ":" .. name:lower() .. ":" .. tostring(i))
  end
end
print(total)
