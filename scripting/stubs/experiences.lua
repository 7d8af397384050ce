---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class ExperienceTable
---The rules.
---@field GameMode? GameMode|string
---A Tiled map, by its path from this file.
---@field Map? string
---Actors of the level, after the map's.
---@field Actors? PlacedActor[]
---What the players' pawns are made of.
---@field PawnData? PawnData|string
---They start before the GameMode.
---@field Subsystems? (Subsystem|string)[]
---Modules that return a `Feature`.
---@field Features? string[]
---Their features load with the experience's, and their actions run after its.
---@field ActionSets? (ActionSet|string)[]
---They run in order, after the features'.
---@field Actions? GameAction[]
---Defaults for `World.Options`. An override takes the type of its default. `Bots` is the count of bots.
---@field Options? table<string, any>

---@class PlacedActor
---Its class.
---@field Class Actor|string
---For `World:GetPlacedActor`, and for a reload to recognise it by.
---@field Name? string
---Its properties and settings.
---@field [string] any

---@class FeatureTable
---Features that come on before it, and go off after.
---@field Requires? string[]
---What it does.
---@field Actions? GameAction[]

---@class ActionSetTable
---Modules that return a `Feature`.
---@field Features? string[]
---What it does.
---@field Actions? GameAction[]

---@class PawnDataTable
---The GameMode's `DefaultPawnClass` if left out.
---@field PawnClass? Pawn|string
---Its actions and keys.
---@field InputConfig? InputConfig|string
---How it is looked at.
---@field CameraMode? CameraMode|string
---What it is granted.
---@field AbilitySets? (AbilitySet|string)[]

---@class AddComponentsTable
---The class of the actors.
---@field To Actor|string
---By the names that they get.
---@field Components table<string, Component|ClassWithValues|string>
---False leaves out a dedicated server.
---@field Server? boolean
---False leaves out clients.
---@field Client? boolean

---@class SpawnActorsTable
---As an experience's `Actors`.
---@field Actors PlacedActor[]
---False leaves out a dedicated server.
---@field Server? boolean
---False leaves out clients.
---@field Client? boolean

---@class AddSubsystemsTable
---Their classes.
---@field Subsystems (Subsystem|string)[]
---False leaves out a dedicated server.
---@field Server? boolean
---False leaves out clients.
---@field Client? boolean

---@class AddInputTable
---The configs.
---@field Configs (InputConfig|string)[]
---False leaves out a dedicated server.
---@field Server? boolean
---False leaves out clients.
---@field Client? boolean

---@class AddDataTable
---What `GetData` is asked for.
---@field Name string
---A `DataTable`.
---@field Table table|string
---False leaves out a dedicated server.
---@field Server? boolean
---False leaves out clients.
---@field Client? boolean

---@class CustomTable
---Runs as a task, and the load waits for it.
---@field Activate? fun(self: any)
---Runs when the action is undone, unless `Activate` failed.
---@field Deactivate? fun(self: any)
---False leaves out a dedicated server.
---@field Server? boolean
---False leaves out clients.
---@field Client? boolean

---@class TravelChoices
---Laid over the host's, for the new world.
---@field Options? table<string, any>
---Starts the GameInstance and LocalPlayer subsystems afresh.
---@field Restart? boolean

---What a file in `experiences/` returns. Every field is optional.
---```lua
---return Experience{
---  GameMode = "arena.server.mode",
---  PawnData = PawnData{ PawnClass = "arena.hero", InputConfig = "arena.input" },
---  Features = { "arena.pickups" },
---  Options = { ScoreLimit = 10 },
---}
---```
---@param fields ExperienceTable
---@return Experience
function Experience(fields) end

---A part of a game that can be switched on and off. It is known by the name of the module that returns it.
---@param fields FeatureTable
---@return Feature
function Feature(fields) end

---Features and actions that several experiences share.
---@param fields ActionSetTable
---@return ActionSet
function ActionSet(fields) end

---What a pawn is made of.
---@param fields PawnDataTable
---@return PawnData
function PawnData(fields) end

---What `Experience` returns.
---@class Experience
---The name of its file, once it is loading. Read-only.
---@field Name string
local ExperienceMembers = {}

---What `Feature` returns.
---@class Feature
local FeatureMembers = {}

---What `ActionSet` returns.
---@class ActionSet
local ActionSetMembers = {}

---What `PawnData` returns.
---@class PawnData
local PawnDataMembers = {}

---What an experience or a feature does. Each action runs on every machine, and is undone whole when its feature or experience ends.
---@class Action
Action = {}

---Adds components to every actor of a class or of a subclass, existing and future. Only the server adds one that replicates.
---```lua
---local armour = Action.AddComponents{ To = "arena.hero", Components = { Vitals = "std.health" } }
---```
---@param fields AddComponentsTable
---@return GameAction
function Action.AddComponents(fields) end

---Spawns actors. Only the server spawns one that replicates.
---@param fields SpawnActorsTable
---@return GameAction
function Action.SpawnActors(fields) end

---Runs subsystems. One whose scope outlives a world is left running across travel.
---@param fields AddSubsystemsTable
---@return GameAction
function Action.AddSubsystems(fields) end

---Adds input configs for every controller.
---@param fields AddInputTable
---@return GameAction
function Action.AddInput(fields) end

---Adds the rows of a data table to those that `GetData` returns.
---@param fields AddDataTable
---@return GameAction
function Action.AddData(fields) end

---A game's own action. `self` lives while the action is active, and so do the timers, tasks and bindings that it owns.
---```lua
---local rain = Action.Custom{ Activate = function(self) self:Every(1, function() print("drip") end) end }
---```
---@param fields CustomTable
---@return GameAction
function Action.Custom(fields) end

---What a function of `Action` returns.
---@class GameAction
local GameActionMembers = {}

---@class Actor
---Hook. After each load on this machine, or right after it begins if that is later.
---@field OnExperienceLoaded fun(self: Actor, experience: Experience)
local ActorMembers = {}

---@class Component
---Hook. After each load on this machine, or right after it begins if that is later.
---@field OnExperienceLoaded fun(self: Component, experience: Experience)
local ComponentMembers = {}

---@class Subsystem
---Hook. After each load on this machine, or right after it begins if that is later.
---@field OnExperienceLoaded fun(self: Subsystem, experience: Experience)
local SubsystemMembers = {}

---@class GameState
---Loads and switches the experience. Read-only.
---@field ExperienceManager ExperienceManager
local GameStateMembers = {}

---The GameState's component that loads the experience. Each machine passes through the load states by itself.
---@class ExperienceManager: Component
---@operator call(table): ClassWithValues
---The experience that is loaded or loading. Read-only.
---@field CurrentExperience Experience
---The name of the server's experience, which a client follows. Replicated. Read-only.
---@field ServerExperience string
---The number of the server's load. Replicated. Read-only.
---@field ServerLoad integer
---The features that the server has switched on in play. Replicated. Read-only.
---@field ServerFeatures string[]
---Event. On this machine. Listeners get `(owner, state)`.
---@field OnLoadStateChanged Event
---Event. A load, a switch or a feature's action failed on this machine. Listeners get `(owner, message)`.
---@field OnExperienceFailed Event
---Event. The actions of a change of features, or of a reload, have finished. Listeners get `(owner)`.
---@field OnFeaturesChanged Event
ExperienceManager = {}

---Returns how far the load has come.
---@return "Unloaded"|"Loading"|"LoadingGameFeatures"|"ExecutingActions"|"Loaded"|"Deactivating"
function ExperienceManager:GetLoadState() end

---Tells whether the state is `Loaded`.
---@return boolean
function ExperienceManager:IsExperienceLoaded() end

---Calls `f(owner, experience)` once: now if the experience has loaded, or else when it has, by priority.
---@param owner Object
---@param f string|function
---@param priority? "High"|"Normal"|"Low"
function ExperienceManager:CallOrRegister_OnExperienceLoaded(owner, f, priority) end

---Switches in the next frame, with the players connected; it travels if the map or the GameMode differs. If the new one does not validate the old one stays, and if it fails later the old one is activated again.
---@param name string
function ExperienceManager:SetExperience(name) end

---Switches a feature on, on the server and its clients, until `DeactivateFeature` has been called as often or the experience ends.
---@param name string
function ExperienceManager:ActivateFeature(name) end

---Undoes one `ActivateFeature`. A feature stays while another, or the experience, needs it.
---@param name string
function ExperienceManager:DeactivateFeature(name) end

---Returns the names of the features that are on or coming on, dependencies first.
---@return string[]
function ExperienceManager:GetActiveFeatures() end

---Tells whether a feature is on or coming on.
---@param name string
---@return boolean
function ExperienceManager:IsFeatureActive(name) end

---@class World
local WorldMembers = {}

---Ends this world in the next frame and opens a new one for an experience. The players stay connected, and log in to it.
---@param experience string
---@param choices? TravelChoices
function WorldMembers:ServerTravel(experience, choices) end
