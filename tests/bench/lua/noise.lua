-- Terrain from plain arithmetic, and then a cellular automaton over it.
local SIZE, seed = 100, 1
local function random()
  seed = seed * 16807 % 2147483647
  return seed / 2147483647
end
local cells = {}
for i = 1, SIZE * SIZE do
  local height, scale = 0, 1
  for _ = 1, 30 do
    height, scale = height + (random() - 0.5) * scale, scale * 0.8
  end
  cells[i] = height > 0 and 1 or 0
end
for _ = 1, 40 do
  local smooth = {}
  for y = 0, SIZE - 1 do
    for x = 0, SIZE - 1 do
      local walls = 0
      for dy = -1, 1 do
        local row = (y + dy) % SIZE * SIZE + 1
        walls = walls + cells[row + (x - 1) % SIZE] + cells[row + x] + cells[row + (x + 1) % SIZE]
      end
      smooth[y * SIZE + x + 1] = walls >= 5 and 1 or 0
    end
  end
  cells = smooth
end
local walls = 0
for i = 1, #cells do
  walls = walls + cells[i]
end
print(walls)
