package gameplay

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// GameMode holds the rules of a match. It exists on the server alone.
// Its exported methods that share a name with an overridable one are the defaults.
type GameMode struct {
	engine.Actor
	game *Game
	// joining is the player whose Login is running.
	joining *Player
	// optionBots are the bots that the Bots option asked for.
	optionBots []schema.Value
	// turns counts the players placed at each team's starts.
	turns map[int]int
}

// MaxBots bounds the Bots option.
const MaxBots = 1000

func declareGameMode() {
	GameModeClass = engine.MustClass(engine.ClassSpec{
		Name: "GameMode", Parent: engine.ActorClass, New: func() engine.Instance { return new(GameMode) },
		Values: engine.Values{"Hidden": true, "CollisionEnabled": false},
		Settings: []engine.Setting{
			engine.ClassSetting("GameStateClass", GameStateClass, GameStateClass, false),
			engine.ClassSetting("PlayerControllerClass", PlayerControllerClass, PlayerControllerClass, false),
			engine.ClassSetting("PlayerStateClass", PlayerStateClass, PlayerStateClass, false),
			engine.ClassSetting("DefaultPawnClass", PawnClass, PawnClass, true),
			engine.ClassSetting("SpectatorClass", PawnClass, nil, true),
			engine.ClassSetting("HUDClass", HUDClass, HUDClass, true),
			engine.ClassSetting("BotControllerClass", AIControllerClass, AIControllerClass, false),
			playerSaveSetting(),
			engine.BoolSetting("RejoinById", false),
		},
		Methods: map[string]engine.Method{
			"StartPlay": engine.Notify((*GameMode).StartPlay),
			"Login":     engine.Func(func(m *GameMode, _ []any) (any, error) { return m.login() }),
			"HandleStartingNewPlayer": withController(func(m *GameMode, c *Controller) (any, error) {
				m.restartIfAllowed(c)
				return nil, nil
			}),
			"PlayerCanRestart": withController(func(m *GameMode, c *Controller) (any, error) {
				return !c.isSpectator() || classSetting(&m.Object, "SpectatorClass") != nil, nil
			}),
			"RestartPlayer":      withController(func(m *GameMode, c *Controller) (any, error) { return nil, m.RestartPlayer(c) }),
			"ChoosePlayerStart":  withController((*GameMode).choosePlayerStart),
			"OnPlayerSaveFailed": withController(kickForSave),
			"OnPlayerSaveLost":   withController(kickForLostSave),
			"ReadyToStartMatch":  engine.Func(func(*GameMode, []any) (any, error) { return true, nil }),
		},
		Always: map[string]engine.Method{"OnReload": engine.Notify((*GameMode).followSaveClass)},
	})
}

func withController(f func(*GameMode, *Controller) (any, error)) engine.Method {
	return engine.Func(func(m *GameMode, args []any) (any, error) {
		c, ok := engine.As[*Controller](arg(args, 0))
		switch {
		case !ok || !c.IsValid():
			return nil, fmt.Errorf("expected a controller, got %s", engine.ValueOf(arg(args, 0)))
		case m.game == nil:
			return nil, errNotTheMode
		}
		return f(m, c)
	})
}

var errNotTheMode = errors.New("this is not the world's GameMode; name the class in the experience and do not spawn it")

func (g *Game) startMode(w *engine.World, level Level) error {
	mode, err := spawn(w, engine.ActorSpec{Class: level.Mode}, func(m *GameMode) {
		m.game, g.mode = g, m
		m.MarkEssential()
	})
	if err != nil {
		return err
	}
	mode.Call("InitGame", g.options)
	if _, err = spawn(w, engine.ActorSpec{Class: classSetting(&mode.Object, "GameStateClass")}, level.Equip); err != nil {
		return err
	}
	mode.Call("InitGameState")
	w.EachFrame(engine.InputPhase, func(float64) { mode.advanceMatch() })
	return nil
}

// StartPlay has the world begin play, on the server and then on its clients.
func (m *GameMode) StartPlay() {
	if m.game == nil || m.game.state == nil || m.World().HasBegunPlay() {
		return
	}
	m.game.state.Store(stateHasBegunPlay, true)
	m.World().BeginPlay()
	if m.MatchState() == EnteringMap {
		m.SetMatchState(WaitingToStart)
	}
}

// RejoinsByID reports whether a client that joins with a player's id takes over that player.
func (m *GameMode) RejoinsByID() bool { return m.Setting("RejoinById") == true }

func (m *GameMode) login() (any, error) {
	p := m.joining
	if p == nil || p.controller != nil {
		return nil, errors.New("the parent's Login can be called only inside Login, and once")
	}
	spec := engine.ActorSpec{Class: classSetting(&m.Object, "PlayerControllerClass")}
	var stateErr error
	pc, err := spawn(m.World(), spec, func(pc *PlayerController) {
		pc.player, p.controller = p, pc
		pc.SetAutonomous(p.local == nil)
		if hud := classSetting(&m.Object, "HUDClass"); hud != nil {
			pc.Store(controllerHUDClass, hud.ID())
		}
		stateErr = m.givePlayerState(&pc.Controller, func(state *PlayerState) {
			state.Store(statePlayerID, p.number)
			state.Store(statePlayerName, p.login.Name)
			state.Store(stateIsSpectator, p.login.Options["Spectator"] == "true")
			state.Store(stateIsConnected, p.local != nil || p.login.Connection != nil)
			state.unpack(p.travelValues)
		})
	})
	p.travelValues = nil
	if err = errors.Join(err, stateErr); err != nil {
		return nil, err
	}
	pc.equipLocal()
	return pc.Self(), nil
}

func (m *GameMode) givePlayerState(c *Controller, fill func(*PlayerState)) error {
	spec := engine.ActorSpec{Class: classSetting(&m.Object, "PlayerStateClass"), Values: engine.Values{"Owner": c}}
	_, err := spawn(m.World(), spec, func(state *PlayerState) {
		c.Store(controllerPlayerState, state)
		fill(state)
	})
	return err
}

// AddBot adds an AI controller with a PlayerState, and gives it a pawn as soon as the experience has loaded.
// A nil class means the BotControllerClass; an empty name, a numbered one.
func (m *GameMode) AddBot(name string, class *engine.Class) (*Controller, error) {
	if m.game == nil {
		return nil, errNotTheMode
	}
	if class == nil {
		class = classSetting(&m.Object, "BotControllerClass")
	}
	if err := class.Require(AIControllerClass); err != nil {
		return nil, err
	}
	m.game.lastID++
	number := m.game.lastID
	if name = cleanName(name); name == "" {
		name = "Bot " + strconv.Itoa(number)
	}
	var stateErr error
	bot, err := spawn(m.World(), engine.ActorSpec{Class: class}, func(c *Controller) {
		stateErr = m.givePlayerState(c, func(state *PlayerState) {
			state.Store(statePlayerID, number)
			state.Store(statePlayerName, name)
			state.Store(stateIsBot, true)
		})
	})
	if err = errors.Join(err, stateErr); err != nil {
		return nil, err
	}
	m.Call("OnBotAdded", bot.Self())
	if m.game.load != 0 && bot.IsValid() {
		m.restartIfAllowed(bot)
	}
	return bot, nil
}

// RemoveBot destroys a bot with its pawn and its PlayerState.
func (m *GameMode) RemoveBot(bot *Controller) error {
	if err := bot.Class().Require(AIControllerClass); err != nil {
		return err
	}
	bot.destroyWithPawn()
	return nil
}

func (m *GameMode) matchBotsToOption() {
	option, _ := m.game.options.Collection().Get(schema.String("Bots")) // only a Struct refuses a key
	wanted := min(max(option.Int(), 0), MaxBots)
	m.optionBots = slices.DeleteFunc(m.optionBots, schema.Value.IsNil)
	for len(m.optionBots) > wanted {
		last := len(m.optionBots) - 1
		bot, alive := engine.As[*Controller](m.optionBots[last].Ref())
		if m.optionBots = m.optionBots[:last]; alive {
			bot.destroyWithPawn()
		}
	}
	for range wanted - len(m.optionBots) {
		bot, err := m.AddBot("", nil)
		if err != nil {
			m.Engine().Report(&m.Object, "AddBot", err)
			return
		}
		m.optionBots = append(m.optionBots, engine.ValueOf(bot))
	}
}

func (m *GameMode) experienceLoaded() {
	for _, p := range m.game.players {
		m.startIfReady(p)
	}
	for _, a := range m.World().Actors(AIControllerClass) {
		if bot, _ := engine.As[*Controller](a); bot.IsValid() && (bot.PlayerState() != nil || bot.awaitsPawn) {
			m.restartIfAllowed(bot)
		}
	}
	m.matchBotsToOption()
	m.advanceMatch()
}
