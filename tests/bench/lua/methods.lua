local Base = {}
Base.__index = Base
function Base:heal(n) self.hp = math.min(self.hp + n, self.max) end
function Base:hurt(n) self.hp = math.max(self.hp - n, 0) end
local Orc = setmetatable({}, Base)
Orc.__index = Orc
function Orc:think(i)
  if i % 3 == 0 then
    self:heal(4)
  else
    self:hurt(1)
  end
end
local orcs = {}
for i = 1, 500 do
  orcs[i] = setmetatable({ hp = 50, max = 100 }, Orc)
end
for f = 1, 2000 do
  for _, o in ipairs(orcs) do
    o:think(f)
  end
end
print(orcs[1].hp)
