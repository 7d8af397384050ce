// Package gameplay holds the classes that make a match: GameMode, GameState, PlayerState, controllers,
// pawns, input and cameras, with login, possession and travel.
package gameplay

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Assets finds by name what one machine tells another to use.
type Assets interface {
	// Class takes a class's ID.
	Class(id string) (*engine.Class, error)
	// PawnData takes the name of a module.
	PawnData(module string) (*PawnData, error)
}

// Game is the match that one engine runs, and the players who stay with it from world to world.
type Game struct {
	// MaxPlayers refuses a join before PreLogin. Zero sets no limit.
	MaxPlayers int

	engine   *engine.Engine
	assets   Assets
	messages Router
	players  []*Player
	lastID   int
	// loginAttempts counts the calls of PreLogin and Login.
	loginAttempts int64

	mode    *GameMode
	state   *GameState
	options schema.Value
	// load numbers the experience that this machine has loaded, and is 0 while none is.
	load     int
	pawnData *PawnData
	inputs   []*InputConfig
}

// Level is what a world is opened with. Its functions run in the order given here.
type Level struct {
	// Mode is the GameMode's class. A client has none.
	Mode    *engine.Class
	Options map[string]any
	// Restart ends the GameInstance and LocalPlayer subsystems between the two worlds.
	Restart bool
	// Edited says that a hot reload has changed the level's code. A Login that then fails keeps those who are playing.
	Edited bool
	// Leave runs when the old world has ended.
	Leave func()
	// Enter runs when the world is still empty.
	Enter func(*engine.World)
	// Equip runs on the server, in the middle of the GameState's spawn.
	Equip func(*GameState)
	// Populate places the level's actors.
	Populate func()
}

// NewGame makes a game with no world. Unless the engine is a dedicated server, it has one local player.
func NewGame(e *engine.Engine, assets Assets) *Game {
	g := &Game{engine: e, assets: assets}
	if e.NetMode() != engine.DedicatedServer {
		local := e.GameInstance().AddLocalPlayer()
		if e.NetMode() != engine.Client {
			g.players = append(g.players, g.newPlayer(Login{}, local))
		}
	}
	return g
}

// GameOf returns the game that w belongs to, or nil if no Game opened it.
func GameOf(w *engine.World) *Game {
	return engine.Service(w, func(*engine.World) *Game { return nil })
}

// Open ends the current world and starts another. The players stay, and log in to the new GameMode.
// Call it when no game code is running.
func (g *Game) Open(level Level) error {
	g.leaveWorld()
	level.Leave()
	if level.Restart {
		g.engine.GameInstance().Restart()
	}
	w := g.engine.NewWorld()
	engine.Service(w, func(*engine.World) *Game { return g })
	w.EachFrame(engine.InputPhase, func(float64) { g.runInput() })
	w.EachFrame(engine.CameraPhase, g.runCameras)
	g.SetOptions(level.Options)
	level.Enter(w)
	if level.Mode == nil {
		level.Populate()
		return nil
	}
	if err := g.startMode(w, level); err != nil {
		return err
	}
	level.Populate()
	g.mode.Call("StartPlay")
	for _, p := range g.players {
		if refusal := p.logIn(level.Edited); refusal != "" {
			p.Kick(refusal)
		}
	}
	return nil
}

func (g *Game) leaveWorld() {
	if g.mode != nil {
		g.mode.SetMatchState(LeavingMap)
	}
	for _, p := range g.players {
		p.pack()
	}
	g.engine.EndWorld(engine.LevelTransition)
	g.mode, g.state, g.load, g.pawnData = nil, nil, 0, nil
}

// LogOutAll runs Logout for every player, at shutdown. Their actors end with the world.
func (g *Game) LogOutAll() {
	for _, p := range g.players {
		p.logOut()
	}
}

// Engine returns the engine that runs the game.
func (g *Game) Engine() *engine.Engine { return g.engine }

// Mode returns the GameMode, or nil on a client.
func (g *Game) Mode() *GameMode { return g.mode }

// State returns the GameState, or nil on a client that has not received it yet.
func (g *Game) State() *GameState { return g.state }

// Messages returns the game's message router, which lasts across travel.
func (g *Game) Messages() *Router { return &g.messages }

// Options returns the world's options as a read-only Map. It is empty on a client.
func (g *Game) Options() schema.Value { return g.options }

// SetOptions replaces the world's options.
func (g *Game) SetOptions(options map[string]any) {
	g.options = engine.ValueOf(options).Clone().Freeze()
}

// PlayerControllers returns the players' controllers in join order. A client has only its own.
func (g *Game) PlayerControllers() []*PlayerController {
	var controllers []*PlayerController
	if w := g.engine.World(); w != nil {
		for _, a := range w.Actors(PlayerControllerClass) {
			if pc, _ := engine.As[*PlayerController](a); pc.player != nil || pc.IsLocal() {
				controllers = append(controllers, pc)
			}
		}
	}
	return controllers
}

// PlayerCount counts the server's players, local and dropped ones too.
func (g *Game) PlayerCount() int { return len(g.players) }

// LocalControllers returns the controllers of the players at this machine, in the order of its local players.
func (g *Game) LocalControllers() []*PlayerController {
	if len(g.engine.GameInstance().LocalPlayers()) == 0 {
		return nil
	}
	return slices.DeleteFunc(g.PlayerControllers(), func(pc *PlayerController) bool { return !pc.IsLocal() })
}

// IsExperienceLoaded reports whether this machine has loaded an experience, so that pawns may be made.
func (g *Game) IsExperienceLoaded() bool { return g.load != 0 }

// ExperienceLoaded records that this machine has finished the load with that number, which is
// the same on the server and its clients. Data may be nil.
func (g *Game) ExperienceLoaded(load int, data *PawnData) { g.load, g.pawnData = load, data }

// ExperienceUnloaded records that the experience is going. If another is to load in this world, it gets a new match.
func (g *Game) ExperienceUnloaded(worldStays bool) {
	g.load = 0
	if worldStays && g.mode != nil && g.mode.MatchState() != EnteringMap {
		g.mode.SetMatchState(WaitingToStart)
	}
}

// StartPlayers follows ExperienceLoaded: pawns take their data, and a server gives one to each
// player who is ready. A client tells the server that it is.
func (g *Game) StartPlayers() {
	g.SetPawnData(g.pawnData)
	if g.mode != nil {
		g.mode.experienceLoaded()
		return
	}
	for _, pc := range g.LocalControllers() {
		pc.reportLoad()
	}
}

// SetPawnData replaces the experience's pawn data, and has every pawn read its own again.
// On a server, a player whose pawn is now of the wrong class gets a new one.
func (g *Game) SetPawnData(data *PawnData) {
	// The GameMode's OnReload comes later, and a pawn that is replaced here must wait for a save that the edit has added.
	if g.mode != nil {
		g.mode.followSaveClass()
	}
	g.pawnData = data
	for _, a := range g.engine.World().Actors(PawnClass) {
		if pawn, _ := engine.As[*Pawn](a); !pawn.IsEnding() {
			pawn.refreshData()
		}
	}
}

// OutdatedClasses names the GameMode's class settings that a live actor was made with another value of.
func (g *Game) OutdatedClasses() (settings []string) {
	if g.mode == nil || g.state == nil {
		return nil
	}
	check := func(setting, liveID string) {
		id := ""
		if class := classSetting(&g.mode.Object, setting); class != nil {
			id = class.ID()
		}
		if id != liveID && !slices.Contains(settings, setting) {
			settings = append(settings, setting)
		}
	}
	check("GameStateClass", g.state.Class().ID())
	for _, pc := range g.PlayerControllers() {
		check("PlayerControllerClass", pc.Class().ID())
		check("HUDClass", pc.Read(controllerHUDClass).Text())
		if state := pc.PlayerState(); state != nil {
			check("PlayerStateClass", state.Class().ID())
		}
	}
	return settings
}

// UsesPawnData reports whether a player or a pawn has the PawnData of that module.
func (g *Game) UsesPawnData(module string) bool {
	w := g.engine.World()
	return slices.ContainsFunc(w.Actors(PawnClass), func(a *engine.Actor) bool { return a.Read(pawnDataName).Text() == module }) ||
		slices.ContainsFunc(w.Actors(PlayerStateClass), func(a *engine.Actor) bool { return a.Read(statePawnDataName).Text() == module })
}

func (g *Game) pawnDataNamed(module string) (*PawnData, error) {
	if module == "" {
		return g.pawnData, nil
	}
	return g.assets.PawnData(module)
}
