package api

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(80, "GameMode", "The rules of a match are in its GameMode, on the server alone. What everyone may know is in the GameState, "+
		"and in one PlayerState for each player.", func(t *bind.Topic) {
		mode := bind.Class[*gameplay.GameMode](t, gameplay.GameModeClass, "The rules. An experience names its class. "+
			"`StartPlay`, `Login`, `HandleStartingNewPlayer`, `PlayerCanRestart`, `RestartPlayer`, `ChoosePlayerStart` and `ReadyToStartMatch` "+
			"have a default that an override replaces; the other hooks are notifications.")
		declareModeClasses(mode)
		declareLogin(mode)
		declareMatch(mode)
		declareGameState(t)
		declarePlayerState(t)
		bind.Class[*engine.Actor](t, gameplay.PlayerStartClass, "A place for new pawns. One with a `Team` is for that team's players.")
		declareMatchOfWorld(t)
	})
}

var (
	controllerType       = bind.Object[*gameplay.Controller](gameplay.ControllerClass)
	playerControllerType = bind.Object[*gameplay.PlayerController](gameplay.PlayerControllerClass)
	playerStateType      = bind.Object[*gameplay.PlayerState](gameplay.PlayerStateClass)
	pawnType             = bind.Object[*gameplay.Pawn](gameplay.PawnClass)
	matchStateType       = bind.Choice(gameplay.MatchStates()...)
	// LoginOptions takes numbers and booleans too, as the text that a client would send.
	LoginOptions = bind.Dict(bind.NewType("string", func(c bind.Call, value lua.LValue) (string, error) {
		if value.Type() == lua.LTBool || value.Type() == lua.LTNumber {
			return value.String(), nil
		}
		return bind.String.Read(c, value)
	}, bind.String.Push))
)

func gameOf(w *engine.World) (*gameplay.Game, error) {
	if g := gameplay.GameOf(w); g != nil {
		return g, nil
	}
	return nil, errors.New("this world has no match")
}

// ofGame is a member of World that reads the world's game.
func ofGame[R any](result bind.Type[R], read func(*gameplay.Game) R) bind.Body[*engine.World] {
	return bind.TryFn0(result, func(w *engine.World) (value R, err error) {
		g, err := gameOf(w)
		if err != nil {
			return value, err
		}
		return read(g), nil
	})
}

func declareModeClasses(mode *bind.Base[*gameplay.GameMode]) {
	mode.Setting("GameStateClass", "The class of the GameState.")
	mode.Setting("PlayerControllerClass", "The class of each player's controller.")
	mode.Setting("PlayerStateClass", "The class of each player's and bot's state.")
	mode.Setting("DefaultPawnClass", "The class of a pawn when no PawnData names one; `false` for no pawn.")
	mode.Setting("SpectatorClass", "The class of a spectator's pawn. Without one a spectator has none.")
	mode.Setting("HUDClass", "The class of the HUD that each player gets on its own machine; `false` for none.")
	mode.Setting("BotControllerClass", "The class of a bot's controller. The option `Bots` says how many there are.")
	mode.Hook("InitGame", "It starts, before there is a GameState.", bind.Values.Named("options"))
	mode.Hook("InitGameState", "The GameState exists, and the level's actors do not yet.")
	mode.Hook("StartPlay", "The level is in place. The world begins play when this reaches the parent's.")
}

func declareLogin(mode *bind.Base[*gameplay.GameMode]) {
	login := []bind.Slotted{LoginOptions.Named("options"), bind.String.Named("address"), bind.String.Named("id"), bind.String.Optional().Named("from")}
	player, controller := playerControllerType.Named("player"), controllerType.Named("controller")
	mode.Hook("PreLogin", "A remote player asks to join; `options.Name` is its name, and `id` stays the same when it comes back. "+
		"`from` is the address of the room that transfers it, if any. "+
		"Returning a string refuses it with that text, and an error refuses it too.", login...).Returns(bind.String.Optional()).
		Example(`function Mode:PreLogin(options)
  if options.Password ~= World.Options.Password then return "Wrong password" end
end`)
	mode.Hook("Login", "Makes the player's controller and state, also after travel. An override calls the parent's, and may return a string to refuse.", login...).
		Returns(bind.Any.As("PlayerController|string").Optional())
	mode.Hook("PostLogin", "The player is in, and has no pawn yet. It runs again in each new world.", player)
	mode.Hook("HandleStartingNewPlayer", "The server and the player's client have both loaded the experience. The default restarts the player if it can.", player)
	mode.Hook("PlayerCanRestart", "Whether the engine gives a controller a pawn at the start, and after each load. By default a spectator gets none.", controller).
		Returns(bind.Bool)
	mode.Hook("RestartPlayer", "Gives a controller a new pawn at a player start, in place of any that it has. Call it to respawn. "+
		"For a player who is still loading, that happens when it has loaded.", controller)
	mode.Hook("ChoosePlayerStart", "Returns the actor at which the new pawn stands, or nil for the origin. "+
		"The default hands out the starts in turn: those of the player's team, else those of no team, else any.", controller).Returns(bind.Actor.Optional())
	mode.Hook("OnPlayerDropped", "The player's connection is lost. It keeps its place for the grace period.", player)
	mode.Hook("OnPlayerResumed", "A dropped player is back, and its client loads afresh.", player)
	mode.Hook("Logout", "The player leaves, is kicked or stays away, or the server shuts down. It runs once, while the controller, state and pawn still exist.", player)
	mode.Hook("OnBotAdded", "A bot has its PlayerState, and no pawn yet.", controllerType.As("AIController").Named("bot"))

	mode.Method("SetSpectator", "Takes a player out of the match or brings it in, and changes its pawn to suit. "+
		"A player who joins with the option `Spectator=true` starts as one.", bind.Do2(controller, bind.Bool.Named("spectates"), (*gameplay.GameMode).SetSpectator))
	mode.Method("AddBot", "Adds an AI controller with a PlayerState, which gets a pawn as a player does.",
		bind.TryFn2(bind.String.Optional().Named("name"), bind.Subclass(gameplay.AIControllerClass).Optional().Named("class"),
			controllerType.As("AIController"), (*gameplay.GameMode).AddBot))
	mode.Method("RemoveBot", "Destroys a bot with its pawn and its PlayerState.", bind.Try1(controllerType.As("AIController").Named("bot"), (*gameplay.GameMode).RemoveBot))
}

func declareMatch(mode *bind.Base[*gameplay.GameMode]) {
	mode.Hook("ReadyToStartMatch", "Asked in each frame of `WaitingToStart` once the experience has loaded. By default it is true.").Returns(bind.Bool)
	mode.Hook("ReadyToEndMatch", "Asked in each frame of `InProgress`.").Returns(bind.Bool.Optional())
	mode.Hook("HandleMatchIsWaitingToStart", "The match state is now `WaitingToStart`: play has begun, or the experience is being switched.")
	mode.Hook("HandleMatchHasStarted", "The match state is now `InProgress`.")
	mode.Hook("HandleMatchHasEnded", "The match state is now `WaitingPostMatch`.")
	mode.Hook("HandleLeavingMap", "The match state is now `LeavingMap`: the world is about to end for travel.")
	mode.Hook("HandleMatchAborted", "The match state is now `Aborted`.")
	mode.Method("StartMatch", "Starts a match that is waiting to start.", bind.Do0((*gameplay.GameMode).StartMatch))
	mode.Method("EndMatch", "Ends a match that is in progress.", bind.Do0((*gameplay.GameMode).EndMatch))
	mode.Method("AbortMatch", "Stops a match that cannot go on.", bind.Do0((*gameplay.GameMode).AbortMatch))
	mode.Method("SetMatchState", "Moves the match to any state, such as back to `WaitingToStart` for another round.",
		bind.Do1(matchStateType.Named("state"), func(m *gameplay.GameMode, state string) { m.SetMatchState(gameplay.MatchState(state)) }))
}

func declareGameState(t *bind.Topic) {
	state := bind.Class[*gameplay.GameState](t, gameplay.GameStateClass, "What every machine knows of the match. It is always relevant.")
	state.Property("MatchState", "The stage of the match.")
	state.Property("PlayerArray", "The state of each player and bot, in join order.", bind.List(playerStateType))
	state.Property("WorldHasBegunPlay", "How clients learn that play has begun.")
	state.Property("WorldTimeDilation", "How clients learn of `World:SetTimeDilation`.")
	state.Event("OnMatchStateChanged", "On every machine.", matchStateType.Named("state"))
	state.Event("OnPlayerAdded", "On every machine, when `PlayerArray` has grown.", playerStateType.Named("player"))
	state.Event("OnPlayerRemoved", "On every machine, when `PlayerArray` has shrunk.", playerStateType.Named("player"))
	state.Method("GetServerTime", "Returns the server's `World:GetTime()`, as well as this machine knows it.", bind.Fn0(bind.Number, (*gameplay.GameState).ServerTime))
}

func declarePlayerState(t *bind.Topic) {
	state := bind.Class[*gameplay.PlayerState](t, gameplay.PlayerStateClass, "What every machine knows of one player or bot. It is always relevant, "+
		"and its `Team` is the player's: a new pawn takes it.")
	state.Property("PlayerName", "The name that the player asked for, cut to 32 characters and without control characters.")
	state.Property("PlayerId", "A number that no other player of this room has had.")
	state.Property("Score", "The game's to use.")
	state.Property("Pawn", "The pawn that the player possesses.", pawnType.Optional())
	state.Property("PawnDataName", "The module that `SetPawnData` named.")
	state.Property("IsSpectator", "Whether the player only watches.")
	state.Property("IsBot", "Whether `AddBot` made it.")
	state.Property("IsConnected", "False while a dropped player's place is kept.")
	state.Setting("KeepOnTravel", "The properties, and the components of its class, whose values the player takes into the next world. "+
		"The name and `IsSpectator` always go.").
		Example(`return Class("Career", PlayerState, { KeepOnTravel = { "Score", "Coins" }, Properties = { Coins = Type.Int } })`)
	state.Field("PawnData", "What the player's next pawn is made from; nil until the experience has loaded.",
		bind.TryFn0(loadedPawnDataKind.Optional(), (*gameplay.PlayerState).PawnData))
	state.Method("SetPawnData", "Makes the player's next pawn come from the PawnData that a module returns; nil goes back to the experience's. On the server only.",
		bind.Try1(bind.String.Optional().Named("module"), (*gameplay.PlayerState).SetPawnData))
}

func declareMatchOfWorld(t *bind.Topic) {
	world := worldKind.In(t, "")
	world.Field("GameMode", "The rules; nil on a client.", ofGame(bind.Object[*gameplay.GameMode](gameplay.GameModeClass), (*gameplay.Game).Mode))
	world.Field("GameState", "The match. A client has it before any actor begins play.",
		ofGame(bind.Object[*gameplay.GameState](gameplay.GameStateClass), (*gameplay.Game).State))
	world.Field("Options", "The experience's `Options` with the host's laid over them, read-only. It is empty on a client.",
		ofGame(storedType.As("table<string, any>"), (*gameplay.Game).Options))
	world.Method("GetPlayerControllers", "Returns the players' controllers in join order. A client has only its own.",
		ofGame(bind.List(playerControllerType), (*gameplay.Game).PlayerControllers))
	world.Method("GetLocalPlayerController", "Returns the controller of the first player at this machine, or of the one with that number on a split screen.",
		bind.TryFn1(bind.Int.Or(1).Named("number"), playerControllerType.Optional(), func(w *engine.World, number int) (*gameplay.PlayerController, error) {
			g, err := gameOf(w)
			if err != nil {
				return nil, err
			}
			if local := g.LocalControllers(); number >= 1 && number <= len(local) {
				return local[number-1], nil
			}
			return nil, nil
		}))
	login := bind.Struct("LocalLogin",
		bind.Field("Name", bind.String, "The player's name.", func(l *gameplay.Login) *string { return &l.Name }),
		bind.Field("Options", LoginOptions, "What `Login` is given.", func(l *gameplay.Login) *map[string]string { return &l.Options }))
	world.Method("AddLocalPlayer", "Adds a player for a split screen, in a standalone game or on a listen server, up to 8. Its controller's `Kick` removes it.",
		bind.TryFn1(login.Optional().Named("login"), playerControllerType, func(w *engine.World, l gameplay.Login) (*gameplay.PlayerController, error) {
			g, err := gameOf(w)
			if err != nil {
				return nil, err
			}
			return g.AddLocalPlayer(l)
		}))
}
