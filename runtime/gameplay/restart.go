package gameplay

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
)

// startIfReady runs when either the server or the player's client finishes a load.
func (m *GameMode) startIfReady(p *Player) {
	switch {
	case p.left || p.controller == nil || !p.announced || !p.isReady():
	case !p.started:
		p.started, p.startedLoad = true, m.game.load
		wanted := p.controller.awaitsPawn
		m.Call("HandleStartingNewPlayer", p.controller.Self())
		if wanted && p.controller != nil {
			m.restartIfAllowed(&p.controller.Controller)
		}
	case p.startedLoad != m.game.load || p.controller.awaitsPawn:
		p.startedLoad = m.game.load
		m.restartIfAllowed(&p.controller.Controller)
	}
}

func (m *GameMode) restartIfAllowed(c *Controller) {
	if c.Pawn() != nil {
		return
	}
	if allowed, _ := m.Call("PlayerCanRestart", c.Self()); allowed == true && c.IsValid() {
		m.Call("RestartPlayer", c.Self())
	}
}

// RestartPlayer gives the controller a new pawn at a player start, in place of any that it has.
// For a player who has not loaded the experience yet, that happens when it has.
func (m *GameMode) RestartPlayer(c *Controller) error {
	pc, isPlayer := engine.As[*PlayerController](c)
	if c.awaitsPawn = m.game.load == 0 || isPlayer && pc.player != nil && !pc.player.isReady(); c.awaitsPawn {
		return nil
	}
	if isPlayer {
		// The pawn begins play before it is possessed. If that runs away, it must be stopped for this player alone.
		e := m.Engine()
		defer e.SetActingPlayer(e.ActingPlayer())
		e.SetActingPlayer(int64(c.Serial()))
	}
	dataName := ""
	if state := c.PlayerState(); state != nil {
		dataName = state.Read(statePawnDataName).Text()
	}
	class, err := m.pawnClassFor(c, dataName)
	if err != nil || class == nil {
		return err
	}
	values := engine.Values{}
	chosen, _ := m.Call("ChoosePlayerStart", c.Self())
	if start, ok := engine.As[*engine.Actor](chosen); ok {
		values["Location"], values["Rotation"] = start.Location(), start.Rotation()
	} else if chosen != nil && chosen != false {
		return fmt.Errorf("%s:ChoosePlayerStart must return an actor or nil, and returned %s", m.Class().Name(), engine.ValueOf(chosen))
	}
	if old := c.Pawn(); old != nil {
		old.End(engine.Destroyed)
	}
	if state := c.PlayerState(); state != nil && state.Team() != 0 {
		values["Team"] = state.Team()
	}
	pawn, err := spawn(m.World(), engine.ActorSpec{Class: class, Values: values}, func(pawn *Pawn) {
		pawn.fromRestart = true
		pawn.Store(pawnDataName, dataName)
		pawn.refreshData()
	})
	if err != nil {
		return err
	}
	if c.IsEnding() {
		pawn.End(engine.Destroyed)
		return nil
	}
	return c.Possess(pawn)
}

func (m *GameMode) pawnClassFor(c *Controller, dataName string) (*engine.Class, error) {
	if c.isSpectator() {
		return classSetting(&m.Object, "SpectatorClass"), nil
	}
	data, err := m.game.pawnDataNamed(dataName)
	if data != nil && data.PawnClass != nil {
		return data.PawnClass, nil
	}
	return classSetting(&m.Object, "DefaultPawnClass"), err
}

// replaceIfOutdated swaps a pawn whose class is no longer the one that its controller would be given.
func (m *GameMode) replaceIfOutdated(pawn *Pawn) {
	c := pawn.Controller()
	if c == nil || !pawn.fromRestart {
		return
	}
	if class, err := m.pawnClassFor(c, pawn.Read(pawnDataName).Text()); err == nil && class != pawn.Class() {
		pawn.End(engine.RemovedFromWorld)
		m.restartIfAllowed(c)
	}
}

// choosePlayerStart hands out the starts in turn: those of the player's team if it has any,
// else those of no team, else all.
func (m *GameMode) choosePlayerStart(c *Controller) (any, error) {
	all := m.World().Actors(PlayerStartClass)
	ofTeam := func(team int) []*engine.Actor {
		return slices.DeleteFunc(slices.Clone(all), func(start *engine.Actor) bool { return start.Team() != team })
	}
	for _, starts := range [][]*engine.Actor{ofTeam(c.ViewerTeam()), ofTeam(0), all} {
		if len(starts) > 0 {
			if m.turns == nil {
				m.turns = map[int]int{}
			}
			team := starts[0].Team()
			m.turns[team]++
			return starts[(m.turns[team]-1)%len(starts)].Self(), nil
		}
	}
	return nil, nil
}

// SetSpectator takes a player out of the match, or brings it in, and changes its pawn to suit.
func (m *GameMode) SetSpectator(c *Controller, spectates bool) {
	state := c.PlayerState()
	if state == nil || m.game == nil || c.isSpectator() == spectates {
		return
	}
	state.Store(stateIsSpectator, spectates)
	if pawn := c.Pawn(); pawn != nil {
		pawn.End(engine.Destroyed)
	}
	m.restartIfAllowed(c)
}
