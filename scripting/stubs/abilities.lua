---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class EffectState
---The name of its class.
---@field Name string
---How many times it counts.
---@field Stacks integer
---The seconds until it ends, or `math.huge`.
---@field Remaining number

---@class AbilityState
---The name of its class.
---@field Name string
---The action that it is bound to, or empty.
---@field Input string
---Whether it is running.
---@field IsActive boolean
---The seconds until it is ready.
---@field Cooldown number
---An attribute that cannot pay its `Cost` now.
---@field Lacks? string

---@class AbilitySetTable
---Each is its default, or a table with bounds.
---@field Attributes? table<string, number|AttributeTable>
---Held for as long as the set is.
---@field Tags? string[]
---Applied when the set is given, whatever the tags. None may be instant.
---@field Effects? (Effect|string)[]
---Each is a class, or a table that binds one to an input.
---@field Abilities? (Ability|string|AbilityBinding)[]

---@class AttributeTable
---What it starts with; 0 if left out.
---@field Default? number
---A number, or the name of another attribute of the set.
---@field Min? number|string
---A number, or the name of another attribute of the set.
---@field Max? number|string

---@class AbilityBinding
---The ability.
---@field Class Ability|string
---The input action that activates it.
---@field Input? string

---@class AddAbilitiesTable
---The class whose actors get the sets; its subclasses' do too.
---@field To Actor|string
---The sets.
---@field AbilitySets (AbilitySet|string)[]

---Holds an actor's attributes, tags, effects and abilities. Each of its events is called as a method of the actor too. What changes it works on the server, and in a predicted ability of its actor.
---@class AbilitySystem: Component
---@operator call(table): ClassWithValues
---The current value of each attribute. Replicated. Read-only.
---@field Attributes table<string, number>
---Event. A current value changed. It runs on every machine; only the server knows the source. Listeners get `(owner, name, value, old, source)`.
---@field OnAttributeChanged Event
---The tags that it holds, in alphabetical order. Replicated. Read-only.
---@field Tags string[]
---Event. A tag came or went. It runs on every machine. Listeners get `(owner, tag, present)`.
---@field OnTagChanged Event
---Event. An ability did not activate. It runs on the server and on the owning client. The detail is the tag, the attribute, the text from `CanActivate`, or empty. Listeners get `(owner, name, reason, detail)`.
---@field OnAbilityFailed Event
AbilitySystem = {}

---Returns an attribute's current value: its base, with the effects that last.
---```lua
---local health = hero.AbilitySystem:GetAttribute("Health")
---```
---@param name string
---@return number
function AbilitySystem:GetAttribute(name) end

---Tells whether a set has given it an attribute.
---@param name string
---@return boolean
function AbilitySystem:HasAttribute(name) end

---Returns an attribute's value without the effects that last.
---@param name string
---@return number
function AbilitySystem:GetBaseAttribute(name) end

---Sets an attribute's base, within its bounds.
---@param name string
---@param value number
function AbilitySystem:SetBaseAttribute(name, value) end

---Tells whether it holds a tag, or one below that.
---@param tag string
---@return boolean
function AbilitySystem:HasTag(tag) end

---Gives it a tag, until `RemoveTag` has been called as often.
---@param tag string
function AbilitySystem:AddTag(tag) end

---Undoes one `AddTag`.
---@param tag string
function AbilitySystem:RemoveTag(tag) end

---Applies an effect, with values such as `Source`, `Magnitude` and `Duration`. Returns whether tags let it apply, and the effect if it lasts.
---```lua
---target.AbilitySystem:ApplyEffect("arena.burning", { Source = self.Owner, Magnitude = 2 })
---```
---@param class Effect|string
---@param values? table<string, any>
---@return boolean applied
---@return Effect? effect
function AbilitySystem:ApplyEffect(class, values) end

---Removes the effects of a class and of its subclasses, and tells whether there were any.
---@param class Effect|string
---@return boolean
function AbilitySystem:RemoveEffect(class) end

---Removes the effects that grant a tag or one below that, and tells whether there were any.
---@param tag string
---@return boolean
function AbilitySystem:RemoveEffectsWithTag(tag) end

---Returns the effects that last, oldest first. Only the server and the owner see any.
---@return EffectState[]
function AbilitySystem:GetEffects() end

---Returns the one of `GetEffects` that is of a class.
---@param class Effect|string
---@return EffectState?
function AbilitySystem:GetEffect(class) end

---Starts a granted ability, whose `Activate` gets the further arguments, or returns `false` and why not. The owning client may ask for one with `ClientCanActivate`, and pass its `Arguments`; the server's refusal comes as `OnAbilityFailed`.
---```lua
---local activated, reason = boss.AbilitySystem:TryActivate("arena.slam", target)
---```
---@param class Ability|string
---@param ... any
---@return boolean activated
---@return ("NotGranted"|"Active"|"Blocked"|"MissingTag"|"Cooldown"|"Cost"|"Refused")? reason
---@return string? detail
function AbilitySystem:TryActivate(class, ...) end

---Tells whether this is a client, in the middle of a predicted ability's or effect's code.
---@return boolean
function AbilitySystem:IsPredicting() end

---Ends the running abilities of a class and of its subclasses; with no class, all.
---@param class? Ability|string
function AbilitySystem:CancelAbility(class) end

---Makes the abilities of a class and of its subclasses ready now; with no class, all.
---@param class? Ability|string
function AbilitySystem:ResetCooldown(class) end

---Returns the seconds until an ability is ready. Only the server and the owner know.
---@param class Ability|string
---@return number
function AbilitySystem:GetCooldown(class) end

---Tells whether an ability is running. Only the server and the owner know.
---@param class Ability|string
---@return boolean
function AbilitySystem:IsAbilityActive(class) end

---Returns the granted abilities. Only the server and the owner see any.
---@return AbilityState[]
function AbilitySystem:GetAbilities() end

---Gives it a set, until the handle is cancelled.
---@param set AbilitySet|string
---@return Handle
function AbilitySystem:GiveAbilitySet(set) end

---Attributes, tags, effects and abilities that are given and taken back together.
---@class AbilitySet
local AbilitySetMembers = {}

---Declares a set, for a PawnData's `AbilitySets`, `Action.AddAbilities` or `GiveAbilitySet`.
---```lua
---return AbilitySet{
---  Attributes = { MaxHealth = 100, Health = { Default = 100, Min = 0, Max = "MaxHealth" } },
---  Abilities = { { Class = "arena.fireball", Input = "Fire" } },
---}
---```
---@param declaration AbilitySetTable
---@return AbilitySet
function AbilitySet(declaration) end

---@class Action
local ActionMembers = {}

---Gives sets to every actor of a class, existing and future. One that has no `AbilitySystem` gets one.
---```lua
---local action = Action.AddAbilities{ To = "arena.hero", AbilitySets = { "arena.magic" } }
---```
---@param declaration AddAbilitiesTable
---@return GameAction
function ActionMembers.AddAbilities(declaration) end

---Something that an actor can do. Each activation is a new object, whose timers and bindings end with it.
---@class Ability: Object
---@operator call(table): ClassWithValues
---The actor that has it. Read-only.
---@field Owner Actor
---That actor's system. Read-only.
---@field AbilitySystem AbilitySystem
---Setting. The tags that its system holds while it lasts.
---@field GrantedTags string[]
---Setting. It starts only with all of these.
---@field RequiredTags string[]
---Setting. It starts only with none of these.
---@field BlockedByTags string[]
---Setting. It starts only with none of these, and gaining one ends it.
---@field CancelledByTags string[]
---Whether an input that it is bound to is down. Read-only.
---@field IsInputHeld boolean
---Setting. What it takes from the bases of attributes, which may not go below their `Min`, or 0.
---@field Cost table<string, number>
---Setting. The seconds from one activation to the next. Default: `0`.
---@field Cooldown number
---Setting. The tag of a cue to send when it activates. Default: `""`.
---@field Cue string
---Setting. Whether it activates again as soon as it can, while its input is down. Default: `false`.
---@field RepeatWhileHeld boolean
---Setting. Whether it activates by itself in the frame after it is given. Default: `false`.
---@field ActivateOnGrant boolean
---Setting. Whether the owning client may call `TryActivate`. Input needs no such leave. Default: `false`.
---@field ClientCanActivate boolean
---Setting. Whether it also runs on its player's machine, at once, and is taken back there if the server refuses. Default: `false`.
---@field Predicted boolean
---Setting. The types of what `TryActivate` passes to `CanActivate` and `Activate`, as for an RPC.
---@field Arguments (PropertyType|function|number|string|boolean|Vector|Rotator)[]
---Event. Its input was let go. Listeners get `(owner)`.
---@field OnInputReleased Event
---Hook. Runs after the other checks, and before the cost is paid. `false` or a text refuses.
---@field CanActivate fun(self: Ability, ...: any): (boolean|string)?
---Hook. Runs as a task, so it may wait. The ability ends when it returns.
---@field Activate fun(self: Ability, ...: any)
---Hook. Runs when it ends, in whichever way.
---@field OnEnded fun(self: Ability, cancelled: boolean)
Ability = {}

---Ends it early. Its cost and its cooldown stand.
function Ability:Cancel() end

---Changes attributes, and grants tags. An instant or a periodic one changes bases; any other changes current values while it lasts. Its instances are on the server, and on a client that predicts them.
---@class Effect: Object
---@operator call(table): ClassWithValues
---The actor that has it. Read-only.
---@field Owner Actor
---That actor's system. Read-only.
---@field AbilitySystem AbilitySystem
---Setting. The tags that its system holds while it lasts.
---@field GrantedTags string[]
---Setting. It starts only with all of these.
---@field RequiredTags string[]
---Setting. It starts only with none of these.
---@field BlockedByTags string[]
---Setting. It starts only with none of these, and gaining one ends it.
---@field CancelledByTags string[]
---Who caused it.
---@field Source Actor?
---What `Add` is multiplied by.
---@field Magnitude number
---How many times it counts. Read-only.
---@field Stacks integer
---Setting. What it adds to attributes.
---@field Add table<string, number>
---Setting. What it multiplies attributes by, after every `Add`.
---@field Multiply table<string, number>
---Setting. What it sets attributes to, whatever else adds or multiplies.
---@field Override table<string, number>
---Setting. The seconds that it lasts: 0 is instant, and `math.huge` has no end. Default: `0`.
---@field Duration number
---Setting. The seconds between two changes of the base; 0 is none. Default: `0`.
---@field Period number
---Setting. Applying it again adds a stack up to this, and starts its `Duration` anew. Default: `1`.
---@field MaxStacks integer
---Setting. The tag of a cue to send when it is applied, and in each period. Default: `""`.
---@field Cue string
---Hook. Runs at each application, once the attributes have changed.
---@field OnApplied fun(self: Effect)
---Hook. Runs in each period, once the attributes have changed.
---@field OnPeriod fun(self: Effect)
---Hook. Runs when one that lasts ends, in whichever way.
---@field OnRemoved fun(self: Effect)
Effect = {}

---Ends it, with all its stacks. Doing so twice is harmless.
function Effect:Remove() end
