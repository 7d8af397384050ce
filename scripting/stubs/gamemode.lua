---@meta _
-- Generated from the bindings by `go generate ./scripting/stubs`. Do not edit.

---@class LocalLogin
---The player's name.
---@field Name? string
---What `Login` is given.
---@field Options? table<string, string>

---The rules. An experience names its class. `StartPlay`, `Login`, `HandleStartingNewPlayer`, `PlayerCanRestart`, `RestartPlayer`, `ChoosePlayerStart` and `ReadyToStartMatch` have a default that an override replaces; the other hooks are notifications.
---@class GameMode: Actor
---@operator call(table): ClassWithValues
---Setting. The class of the GameState. Default: `GameState`.
---@field GameStateClass GameState|string
---Setting. The class of each player's controller. Default: `PlayerController`.
---@field PlayerControllerClass PlayerController|string
---Setting. The class of each player's and bot's state. Default: `PlayerState`.
---@field PlayerStateClass PlayerState|string
---Setting. The class of a pawn when no PawnData names one; `false` for no pawn. Default: `Pawn`.
---@field DefaultPawnClass Pawn|string|false
---Setting. The class of a spectator's pawn. Without one a spectator has none.
---@field SpectatorClass Pawn|string|false
---Setting. The class of the HUD that each player gets on its own machine; `false` for none. Default: `HUD`.
---@field HUDClass HUD|string|false
---Setting. The class of a bot's controller. The option `Bots` says how many there are. Default: `AIController`.
---@field BotControllerClass AIController|string
---Hook. It starts, before there is a GameState.
---@field InitGame fun(self: GameMode, options: table<string, any>)
---Hook. The GameState exists, and the level's actors do not yet.
---@field InitGameState fun(self: GameMode)
---Hook. The level is in place. The world begins play when this reaches the parent's.
---@field StartPlay fun(self: GameMode)
---Hook. A remote player asks to join; `options.Name` is its name, and `id` stays the same when it comes back. `from` is the address of the room that transfers it, if any. Returning a string refuses it with that text, and an error refuses it too.
---@field PreLogin fun(self: GameMode, options: table<string, string>, address: string, id: string, from?: string): string?
---Hook. Makes the player's controller and state, also after travel. An override calls the parent's, and may return a string to refuse.
---@field Login fun(self: GameMode, options: table<string, string>, address: string, id: string, from?: string): (PlayerController|string)?
---Hook. The player is in, and has no pawn yet. It runs again in each new world.
---@field PostLogin fun(self: GameMode, player: PlayerController)
---Hook. The server and the player's client have both loaded the experience. The default restarts the player if it can.
---@field HandleStartingNewPlayer fun(self: GameMode, player: PlayerController)
---Hook. Whether the engine gives a controller a pawn at the start, and after each load. By default a spectator gets none.
---@field PlayerCanRestart fun(self: GameMode, controller: Controller): boolean
---Hook. Gives a controller a new pawn at a player start, in place of any that it has. Call it to respawn. For a player who is still loading, that happens when it has loaded.
---@field RestartPlayer fun(self: GameMode, controller: Controller)
---Hook. Returns the actor at which the new pawn stands, or nil for the origin. The default hands out the starts in turn: those of the player's team, else those of no team, else any.
---@field ChoosePlayerStart fun(self: GameMode, controller: Controller): Actor?
---Hook. The player's connection is lost. It keeps its place for the grace period.
---@field OnPlayerDropped fun(self: GameMode, player: PlayerController)
---Hook. A dropped player is back, and its client loads afresh.
---@field OnPlayerResumed fun(self: GameMode, player: PlayerController)
---Hook. The player leaves, is kicked or stays away, or the server shuts down. It runs once, while the controller, state and pawn still exist.
---@field Logout fun(self: GameMode, player: PlayerController)
---Hook. A bot has its PlayerState, and no pawn yet.
---@field OnBotAdded fun(self: GameMode, bot: AIController)
---Hook. Asked in each frame of `WaitingToStart` once the experience has loaded. By default it is true.
---@field ReadyToStartMatch fun(self: GameMode): boolean
---Hook. Asked in each frame of `InProgress`.
---@field ReadyToEndMatch fun(self: GameMode): boolean?
---Hook. The match state is now `WaitingToStart`: play has begun, or the experience is being switched.
---@field HandleMatchIsWaitingToStart fun(self: GameMode)
---Hook. The match state is now `InProgress`.
---@field HandleMatchHasStarted fun(self: GameMode)
---Hook. The match state is now `WaitingPostMatch`.
---@field HandleMatchHasEnded fun(self: GameMode)
---Hook. The match state is now `LeavingMap`: the world is about to end for travel.
---@field HandleLeavingMap fun(self: GameMode)
---Hook. The match state is now `Aborted`.
---@field HandleMatchAborted fun(self: GameMode)
GameMode = {}

---Takes a player out of the match or brings it in, and changes its pawn to suit. A player who joins with the option `Spectator=true` starts as one.
---@param controller Controller
---@param spectates boolean
function GameMode:SetSpectator(controller, spectates) end

---Adds an AI controller with a PlayerState, which gets a pawn as a player does.
---@param name? string
---@param class? AIController|string
---@return AIController
function GameMode:AddBot(name, class) end

---Destroys a bot with its pawn and its PlayerState.
---@param bot AIController
function GameMode:RemoveBot(bot) end

---Starts a match that is waiting to start.
function GameMode:StartMatch() end

---Ends a match that is in progress.
function GameMode:EndMatch() end

---Stops a match that cannot go on.
function GameMode:AbortMatch() end

---Moves the match to any state, such as back to `WaitingToStart` for another round.
---@param state "EnteringMap"|"WaitingToStart"|"InProgress"|"WaitingPostMatch"|"LeavingMap"|"Aborted"
function GameMode:SetMatchState(state) end

---What every machine knows of the match. It is always relevant.
---@class GameState: Actor
---@operator call(table): ClassWithValues
---The stage of the match. Replicated. Read-only.
---@field MatchState "EnteringMap"|"WaitingToStart"|"InProgress"|"WaitingPostMatch"|"LeavingMap"|"Aborted"
---The state of each player and bot, in join order. Read-only.
---@field PlayerArray PlayerState[]
---How clients learn that play has begun. Replicated. Read-only.
---@field WorldHasBegunPlay boolean
---How clients learn of `World:SetTimeDilation`. Replicated. Read-only.
---@field WorldTimeDilation number
---Event. On every machine. Listeners get `(owner, state)`.
---@field OnMatchStateChanged Event
---Event. On every machine, when `PlayerArray` has grown. Listeners get `(owner, player)`.
---@field OnPlayerAdded Event
---Event. On every machine, when `PlayerArray` has shrunk. Listeners get `(owner, player)`.
---@field OnPlayerRemoved Event
GameState = {}

---Returns the server's `World:GetTime()`, as well as this machine knows it.
---@return number
function GameState:GetServerTime() end

---What every machine knows of one player or bot. It is always relevant, and its `Team` is the player's: a new pawn takes it.
---@class PlayerState: Actor
---@operator call(table): ClassWithValues
---The name that the player asked for, cut to 32 characters and without control characters. Replicated.
---@field PlayerName string
---A number that no other player of this room has had. Replicated. Read-only.
---@field PlayerId integer
---The game's to use. Replicated.
---@field Score number
---The pawn that the player possesses. Replicated. Read-only.
---@field Pawn Pawn?
---The module that `SetPawnData` named. Replicated. Read-only.
---@field PawnDataName string
---Whether the player only watches. Replicated. Read-only.
---@field IsSpectator boolean
---Whether `AddBot` made it. Replicated. Read-only.
---@field IsBot boolean
---False while a dropped player's place is kept. Replicated. Read-only.
---@field IsConnected boolean
---Setting. The properties, and the components of its class, whose values the player takes into the next world. The name and `IsSpectator` always go.
---@field KeepOnTravel string[]
---What the player's next pawn is made from; nil until the experience has loaded. Read-only.
---@field PawnData LoadedPawnData?
PlayerState = {}

---Makes the player's next pawn come from the PawnData that a module returns; nil goes back to the experience's. On the server only.
---@param module? string
function PlayerState:SetPawnData(module) end

---A place for new pawns. One with a `Team` is for that team's players.
---@class PlayerStart: Actor
---@operator call(table): ClassWithValues
PlayerStart = {}

---@class World
---The rules; nil on a client. Read-only.
---@field GameMode GameMode
---The match. A client has it before any actor begins play. Read-only.
---@field GameState GameState
---The experience's `Options` with the host's laid over them, read-only. It is empty on a client. Read-only.
---@field Options table<string, any>
local WorldMembers = {}

---Returns the players' controllers in join order. A client has only its own.
---@return PlayerController[]
function WorldMembers:GetPlayerControllers() end

---Returns the controller of the first player at this machine, or of the one with that number on a split screen.
---@param number? integer
---@return PlayerController?
function WorldMembers:GetLocalPlayerController(number) end

---Adds a player for a split screen, in a standalone game or on a listen server, up to 8. Its controller's `Kick` removes it.
---@param login? LocalLogin
---@return PlayerController
function WorldMembers:AddLocalPlayer(login) end
