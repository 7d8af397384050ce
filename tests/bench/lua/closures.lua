local sum = 0
for i = 1, 300 do
  local gen = coroutine.wrap(function()
    for j = 1, 1000 do
      coroutine.yield(j)
    end
  end)
  for _ = 1, 1000 do
    local v = gen()
    local add = function(x) return x + v end
    local _, r = pcall(add, i)
    sum = sum + r
  end
end
print(sum)
