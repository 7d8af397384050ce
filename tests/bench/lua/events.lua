-- An event bus with "...", and state machines whose states are strings.
-- luacheck: globals Score
local listeners = {}
local function on(name, listener)
  listeners[name] = listeners[name] or {}
  table.insert(listeners[name], listener)
end
local function emit(name, ...)
  for _, listener in ipairs(listeners[name]) do
    listener(...)
  end
end
Score = 0
on("hit", function(unit, damage) unit.health = unit.health - damage end)
on("hit", function(_, damage, kind)
  if type(kind) == "string" then Score = Score + damage end
end)
on("died", function(...) Score = Score + select("#", ...) end)
local states = {
  idle = function(_, frame) return frame % 4 == 0 and "chase" or "idle" end,
  chase = function(unit)
    unit.range = unit.range - 1
    return unit.range > 0 and "chase" or "attack"
  end,
  attack = function(unit, frame)
    emit("hit", unit, frame % 9, "melee")
    if unit.health > 0 then return "attack" end
    emit("died", unit, frame)
    unit.health, unit.range = 100, 5
    return "idle"
  end,
}
local units = {}
for i = 1, 200 do
  units[i] = { state = "idle", health = 100, range = i % 10 }
end
for frame = 1, 1500 do
  for i = 1, #units do
    local unit = units[i]
    unit.state = states[unit.state](unit, frame)
  end
end
print(Score)
