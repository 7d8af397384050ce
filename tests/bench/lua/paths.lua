-- A* over a map of rows, with a binary heap.
local SIZE, map = 60, {}
for y = 1, SIZE do
  map[y] = {}
  for x = 1, SIZE do
    map[y][x] = (x * 7 + y * 13 + x * y) % 9 + 1
  end
end
local function push(heap, node)
  local i = #heap + 1
  while i > 1 do
    local parent = math.floor(i / 2)
    if heap[parent].score <= node.score then break end
    heap[i], i = heap[parent], parent
  end
  heap[i] = node
end
local function pop(heap)
  local first, last = heap[1], table.remove(heap)
  local i, n = 1, #heap
  while i * 2 <= n do
    local child = i * 2
    if child < n and heap[child + 1].score < heap[child].score then child = child + 1 end
    if last.score <= heap[child].score then break end
    heap[i], i = heap[child], child
  end
  if n > 0 then heap[i] = last end
  return first
end
local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
local function find(goalX, goalY)
  local open, best = { { x = 1, y = 1, cost = 0, score = 0 } }, {}
  while #open > 0 do
    local node = pop(open)
    if node.x == goalX and node.y == goalY then return node.cost end
    for _, step in ipairs(STEPS) do
      local x, y = node.x + step[1], node.y + step[2]
      if map[y] and map[y][x] then
        local cost, id = node.cost + map[y][x], y * SIZE + x
        if not best[id] or cost < best[id] then
          best[id] = cost
          push(open, { x = x, y = y, cost = cost, score = cost + math.abs(goalX - x) + math.abs(goalY - y) })
        end
      end
    end
  end
end
local total = 0
for i = 1, 25 do
  total = total + find(SIZE - i % 5, SIZE - i % 7)
end
print(total)
