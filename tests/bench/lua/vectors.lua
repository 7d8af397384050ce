-- Particles that move with a vector class written in Lua.
local Vec = {}
Vec.__index = Vec
local function vec(x, y) return setmetatable({ x = x, y = y }, Vec) end
Vec.__add = function(a, b) return vec(a.x + b.x, a.y + b.y) end
Vec.__sub = function(a, b) return vec(a.x - b.x, a.y - b.y) end
Vec.__mul = function(a, k) return vec(a.x * k, a.y * k) end
function Vec:length() return math.sqrt(self.x ^ 2 + self.y ^ 2) end
local particles, centre = {}, vec(50, 50)
for i = 1, 300 do
  particles[i] = { at = vec(i % 100, i * 7 % 100), speed = vec(0, 0) }
end
for _ = 1, 250 do
  for _, p in ipairs(particles) do
    local pull = centre - p.at
    p.speed = p.speed + pull * (1 / (pull:length() + 1))
    p.at = p.at + p.speed * 0.03
  end
end
print(math.floor(particles[1].at.x))
