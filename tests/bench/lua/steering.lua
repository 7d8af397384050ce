local boids = {}
for i = 1, 200 do
  boids[i] = { x = i * 7 % 100, y = i * 13 % 100, vx = i % 3 - 1, vy = i % 5 - 2 }
end
local sqrt = math.sqrt
for _ = 1, 40 do
  for i = 1, #boids do
    local a, px, py = boids[i], 0, 0
    for j = 1, #boids do
      local b = boids[j]
      local dx, dy = a.x - b.x, a.y - b.y
      local d = sqrt(dx * dx + dy * dy)
      if d > 0 and d < 15 then
        px, py = px + dx / d, py + dy / d
      end
    end
    a.vx, a.vy = a.vx * 0.9 + px * 0.1, a.vy * 0.9 + py * 0.1
    a.x, a.y = (a.x + a.vx) % 100, (a.y + a.vy) % 100
  end
end
print(#boids)
