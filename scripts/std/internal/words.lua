local words = {}

--- Returns a name from the game's code, such as an ability's, as a text whose key is that name.
--- A game without translations gets the name itself.
---@param name string
---@return string
function words.ofName(name) return #GetLanguages() > 0 and Text(name) or name end

return words
