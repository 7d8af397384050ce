---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class AddCueEffectsTable
---By the tag of the cue. One is for the tags below it too, unless they have their own.
---@field Effects table<string, EffectTable>

---@class EffectTable
---A sound to play once.
---@field Sound? string|EffectSound
---An image to show for a moment.
---@field Sprite? string|EffectSprite
---Specks that fly apart.
---@field Particles? EffectParticles|EffectParticles[]
---A text that rises and fades.
---@field Text? string|EffectText
---A shake of the view.
---@field Shake? number|EffectShake

---@class EffectSound
---A sound under `assets/`.
---@field File string
---From 0 to 1; 1 by default.
---@field Volume? number
---2 is an octave up; 1 by default.
---@field Pitch? number
---How far each playing may differ from `Pitch`, as a share of it.
---@field PitchSpread? number
---Where it has faded to nothing; 30 m by default. With 0 it sounds the same everywhere.
---@field Range? number

---@class EffectSprite
---An image under `assets/`.
---@field File string
---As a `Visual`'s.
---@field Sheet? string
---As a `Visual`'s. It plays once.
---@field Animation? string
---As a `Visual`'s.
---@field Tint? string
---In metres; 1 by default.
---@field Size? number
---How many times as large it ends; 1 by default.
---@field Grow? number
---0.5 s by default.
---@field Duration? number
---Fades it out over that time.
---@field Fade? boolean
---Turns it the way that the actor faces.
---@field Turns? boolean
---As a `Visual`'s; 100 by default.
---@field Layer? integer

---@class EffectParticles
---Up to 200; 12 by default.
---@field Count? number
---A colour, or `"team"`; white by default.
---@field Color? string
---0.15 m by default.
---@field Size? number
---That of the fastest, at the start; 5 m/s by default.
---@field Speed? number
---0.5 s by default.
---@field Duration? number
---The angle that they fly in, around the way that the actor faces; 360 by default.
---@field Spread? number

---@class EffectText
---For a cue, `{Magnitude}` and the names of its `Data` in braces stand for their values.
---@field Text string
---A colour, or `"team"`; white by default.
---@field Color? string
---1 is normal.
---@field Scale? number
---0.9 s by default.
---@field Duration? number

---@class EffectShake
---From 0 to 1; 0.5 by default.
---@field Strength? number
---0.3 s by default.
---@field Duration? number
---Where it has faded to nothing; 12 m by default. With 0 it is the same everywhere.
---@field Range? number

---@class MusicTable
---A sound under `assets/`.
---@field File string
---From 0 to 1; 1 by default.
---@field Volume? number

---@class Action
local ActionMembers = {}

---Says how cues look and sound.
---```lua
---local action = Action.AddCueEffects{ Effects = { ["Hero.Hurt"] = { Sound = "hurt.wav", Text = "-{Magnitude}", Shake = 0.3 } } }
---```
---@param declaration AddCueEffectsTable
---@return GameAction
function ActionMembers.AddCueEffects(declaration) end

---Plays music in a loop on every machine, as `World:PlayMusic` does.
---```lua
---local action = Action.AddMusic{ File = "theme.ogg", Volume = 0.5 }
---```
---@param music string|MusicTable
---@return GameAction
function ActionMembers.AddMusic(music) end

---@class World
local WorldMembers = {}

---Plays an effect on this machine alone, at a place or an actor. With neither it is at the player.
---```lua
---World:PlayEffect({ Sound = "click.wav" })
---```
---@param effect EffectTable
---@param at? Vector|Actor
function WorldMembers:PlayEffect(effect, at) end

---Plays music in a loop on this machine, until its owner ends or the handle is cancelled. Then the music that played before comes back.
---```lua
---World:PlayMusic(self, "boss.ogg")
---```
---@param owner Object
---@param music string|MusicTable
---@return Handle
function WorldMembers:PlayMusic(owner, music) end

---Plays a sound in a loop, where its actor is. It replicates as a `Visual` does.
---@class Audio: Component
---@operator call(table): ClassWithValues
---A sound under `assets/`. Replicated.
---@field File string
---False stops it, and true starts it from its beginning. Replicated.
---@field Playing boolean
---From 0 to 1. Replicated.
---@field Volume number
---2 is an octave up. Replicated.
---@field Pitch number
---The distance at which it has faded to nothing. With 0 it sounds the same everywhere. Replicated.
---@field Range number
Audio = {}
