-- The rules are no secret, so clients get this module too.
local rules = { DIGITS = 4 }

---@param text string
---@return boolean
function rules.isGuess(text) return #text == rules.DIGITS and not text:find("%D") and not text:find("(%d).*%1") end

--- A strike is a digit in its place, and a ball is one in another place.
---@param secret string
---@param guess string
---@return integer strikes, integer balls
function rules.judge(secret, guess)
  local strikes, balls = 0, 0
  for place = 1, rules.DIGITS do
    local found = secret:find(guess:sub(place, place), 1, true)
    if found == place then
      strikes = strikes + 1
    elseif found then
      balls = balls + 1
    end
  end
  return strikes, balls
end

--- Returns any valid number.
---@return string
function rules.draw()
  local digits, drawn = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9 }, {}
  for place = 1, rules.DIGITS do
    drawn[place] = table.remove(digits, math.random(#digits))
  end
  return table.concat(drawn)
end

return rules
