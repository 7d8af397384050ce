-- The rules are no secret, so clients get this module too.
local rules = { DIGITS = 4 }

--- Returns what is wrong with a guess, in words for its player, or nil.
---@param text string
---@return string?
function rules.whyNoGuess(text)
  if text:find("%D") then return "Use only the digits 0 to 9" end
  if #text ~= rules.DIGITS then return ("A guess has %d digits, and that had %d"):format(rules.DIGITS, #text) end
  local repeated = text:match("(%d).*%1")
  return repeated and ("%s has %s more than once"):format(text, repeated)
end

---@param text string
---@return boolean
function rules.isGuess(text) return rules.whyNoGuess(text) == nil end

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
