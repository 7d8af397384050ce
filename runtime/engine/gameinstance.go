package engine

import "slices"

// GameInstance is the part of a game that lasts across travel: its local players and its subsystems.
type GameInstance struct {
	engine     *Engine
	subsystems *Subsystems
	// forPlayers lists the LocalPlayer subsystems, for players who are added later.
	forPlayers *Subsystems
	players    []*LocalPlayer
}

// LocalPlayer is someone who plays at this machine. There are several on a split screen,
// and none on a dedicated server.
type LocalPlayer struct {
	Object
	subsystems *Subsystems
}

// LocalPlayerClass is the class of every LocalPlayer.
var LocalPlayerClass = MustClass(ClassSpec{Name: "LocalPlayer", Parent: ObjectClass, New: func() Instance { return new(LocalPlayer) }})

func newGameInstance(e *Engine) *GameInstance {
	return &GameInstance{
		engine:     e,
		subsystems: &Subsystems{engine: e, scope: GameInstanceSubsystemClass},
		forPlayers: &Subsystems{engine: e, scope: LocalPlayerSubsystemClass},
	}
}

// GameInstance returns the engine's game.
func (e *Engine) GameInstance() *GameInstance { return e.gameInstance }

// Restart ends the GameInstance and LocalPlayer subsystems, so that the next world starts them afresh.
func (g *GameInstance) Restart() {
	for _, player := range slices.Backward(g.players) {
		player.subsystems.endAll()
	}
	g.forPlayers.endAll()
	g.subsystems.endAll()
}

func (g *GameInstance) end() {
	for _, player := range slices.Backward(g.players) {
		g.RemoveLocalPlayer(player)
	}
	g.Restart()
}

// LocalPlayers returns the local players in the order in which they were added. Do not change the slice.
func (g *GameInstance) LocalPlayers() []*LocalPlayer { return g.players }

// AddLocalPlayer adds a local player and starts its subsystems. Logging it in is the GameMode's work.
func (g *GameInstance) AddLocalPlayer() *LocalPlayer {
	player := g.engine.newLooseObject(LocalPlayerClass, nil).self.(*LocalPlayer)
	player.state = stateLive
	player.subsystems = &Subsystems{engine: g.engine, scope: LocalPlayerSubsystemClass, player: player}
	for _, w := range g.forPlayers.wanted {
		player.subsystems.wanted = append(player.subsystems.wanted, &wantedSubsystem{class: w.class, users: w.users})
	}
	g.players = append(slices.Clip(g.players), player)
	player.subsystems.startWanted()
	return player
}

// RemoveLocalPlayer ends a local player and its subsystems.
func (g *GameInstance) RemoveLocalPlayer(player *LocalPlayer) {
	if player.IsEnding() {
		return
	}
	player.state = stateEnding
	player.subsystems.endAll()
	g.players = slices.DeleteFunc(slices.Clone(g.players), func(other *LocalPlayer) bool { return other == player })
	g.engine.endLooseObject(&player.Object)
}

// Subsystems returns the player's own subsystems.
func (p *LocalPlayer) Subsystems() *Subsystems { return p.subsystems }
