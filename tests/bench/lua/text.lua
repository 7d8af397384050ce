local n = 0
for r = 1, 600 do
  local rows, counts = {}, {}
  for i = 1, 100 do
    rows[i] = { name = "player" .. (i * 37 + r) % 101, score = (i * 7919 + r) % 1009 }
  end
  table.sort(rows, function(a, b)
    if a.score ~= b.score then return a.score > b.score end
    return a.name < b.name
  end)
  local lines = {}
  for i, row in ipairs(rows) do
    lines[i] = string.format("%d. %s %d", i, row.name, row.score)
  end
  for word in table.concat(lines, "\n"):gmatch("%a+%d+") do
    counts[word] = (counts[word] or 0) + 1
  end
  for _ in pairs(counts) do
    n = n + 1
  end
end
print(n)
