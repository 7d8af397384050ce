local W, reached = 120, 0
for _ = 1, 40 do
  local dist, queue, head = { [1] = 0 }, { 1 }, 1
  while queue[head] do
    local at = queue[head]
    head = head + 1
    local x = (at - 1) % W
    for _, to in ipairs({ x > 0 and at - 1 or 0, x < W - 1 and at + 1 or 0, at - W, at + W }) do
      if to >= 1 and to <= W * W and to % 29 ~= 0 and not dist[to] then
        dist[to] = dist[at] + 1
        queue[#queue + 1] = to
      end
    end
  end
  reached = #queue
end
print(reached)
