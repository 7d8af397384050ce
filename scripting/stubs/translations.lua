---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class AddTranslationsTable
---A `.csv`, `.tsv` or `.xlsx` file, relative to this script. Write the name out here: a sheet is found by reading the source.
---@field File string
---The worksheet of a workbook, written out too; the first if left out.
---@field Sheet? string

---Returns a text. It can be stored, replicated and joined to other strings, and each player reads it in their own language.
---```lua
---Messages.Broadcast("Feed", Text("found", { Player = "Ann", Count = 3 }))
---```
---@param key string
---@param arguments? table<string, string|number|boolean>
---@return string
function Text(key, arguments) end

---Returns a string with each text in it as words: in this machine's language, or in the one given. For sorting or searching by what a player reads.
---@param text string
---@param language? string
---@return string
function Translate(text, language) end

---Returns the language that this machine shows: the best of the game's for its player.
---@return string
function GetLanguage() end

---Returns the languages of the active translations. The first is the one that the game is written in.
---@return string[]
function GetLanguages() end

---Chooses the language of this machine's player. The players' page remembers it.
---```lua
---SetLanguage("ko")
---```
---@param language string
function SetLanguage(language) end

---@class Action
local ActionMembers = {}

---Adds a sheet with a row for each key and a column for each language. Of two with one key and language, the later counts.
---```lua
---local words = Action.AddTranslations{ File = "text.csv" }
---```
---@param fields AddTranslationsTable
---@return GameAction
function ActionMembers.AddTranslations(fields) end
