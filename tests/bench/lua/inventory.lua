-- Maps whose keys come and go, sets of objects, and copies made with pairs.
local function copy(source)
  local made = {}
  for key, value in pairs(source) do
    made[key] = type(value) == "table" and copy(value) or value
  end
  return made
end
local names = {}
for i = 1, 40 do
  names[i] = "item" .. i
end
local players, busy, weight = {}, {}, 0
for i = 1, 50 do
  players[i] = { bag = {}, stats = { power = i, speed = 2, luck = 3 } }
end
for frame = 1, 1000 do
  for i, player in ipairs(players) do
    local bag, gained, lost = player.bag, names[(frame * 7 + i) % 40 + 1], names[(frame * 3 + i) % 40 + 1]
    bag[gained] = (bag[gained] or 0) + 1
    bag[lost] = nil
    busy[player] = (frame + i) % 3 == 0 or nil
    for _, count in pairs(bag) do
      weight = weight + count
    end
  end
  for player in pairs(busy) do
    weight = weight + copy(player).stats.power
  end
end
print(weight)
