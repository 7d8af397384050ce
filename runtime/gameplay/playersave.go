package gameplay

import (
	"errors"
	"slices"
	"strconv"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/save"
)

// playerSave is a player's instance of the GameMode's PlayerSaveClass. It stays open across travel.
type playerSave struct {
	class     *engine.Class
	game      *save.Game
	closeGame func()
	slot      string
	// isSettled is set once this world need wait no longer to give the player a pawn.
	isSettled bool
	// failed is set while game only stands in for one that did not load. The next world tries again.
	failed bool
	// lost says why an exclusive save has left this room. It is not loaded again, which would take it from the newer login.
	lost error
	// attempt tells the load that counts from those of earlier worlds.
	attempt int
}

func playerSaveSetting() engine.Setting {
	setting := engine.ClassSetting("PlayerSaveClass", save.GameClass, nil, true)
	checkBase := setting.Check
	setting.Check = func(value any) (any, error) {
		checked, err := checkBase(value)
		if class, isClass := checked.(*engine.Class); isClass && err == nil {
			err = save.CheckClass(class)
		}
		return checked, err
	}
	return setting
}

// SaveGame returns the player's save. It is nil until that has loaded, on a client, for a bot,
// and if the GameMode has no PlayerSaveClass.
func (c *Controller) SaveGame() *save.Game {
	if pc, isPlayer := engine.As[*PlayerController](c); isPlayer && pc.player != nil {
		return pc.player.save.game
	}
	return nil
}

// SaveSlot returns the slot of the player's saves. It is "" for a guest, and on a client.
func (pc *PlayerController) SaveSlot() string {
	if pc.player == nil {
		return ""
	}
	if pc.player.save.slot == "" {
		pc.player.save.slot = pc.player.saveSlot()
	}
	return pc.player.save.slot
}

func (s *playerSave) release() {
	if s.attempt++; s.game != nil {
		s.closeGame()
	}
	s.game, s.failed = nil, false
}

// saveSlot is "" for a player whom nobody could recognise next time.
func (p *Player) saveSlot() string {
	switch {
	case p.login.ID != "":
		return "player:" + p.login.ID
	case p.local == nil:
		return ""
	}
	// The first that is free, since one who leaves a split screen moves the others up.
	for number := 1; ; number++ {
		slot := "local:" + strconv.Itoa(number)
		if !slices.ContainsFunc(p.game.players, func(other *Player) bool { return other.save.slot == slot }) {
			return slot
		}
	}
}

// loadSave follows PostLogin, in each world.
func (p *Player) loadSave() {
	class := classSetting(&p.game.mode.Object, "PlayerSaveClass")
	if p.save.lost != nil && p.save.class == class {
		p.announceLostSave()
		return
	}
	if kept := p.save.game; kept != nil && kept.Class() == class && !p.save.failed {
		p.settleSave(kept, "OnPlayerSaveLoaded", kept.Self())
		return
	}
	p.save.release()
	p.save.lost = nil
	if p.save.class, p.save.isSettled = class, class == nil; class == nil {
		return
	}
	if p.save.slot == "" {
		p.save.slot = p.saveSlot()
	}
	attempt := p.save.attempt
	done := func(loaded *save.Game, err error) {
		switch {
		case attempt != p.save.attempt || p.left || p.controller == nil:
			if loaded != nil {
				_ = loaded.Close() // this load is still open
			}
		case err != nil:
			p.failSave(class, err)
		case loaded.IsExclusive() && p.isAnotherPlayers(loaded):
			// A second login in the same room takes over as one in another room would.
			loaded.HandOver()
			_ = loaded.Close() // this load is still open
			if !p.left && p.controller != nil {
				p.loadSave()
			}
		default:
			p.settleSave(loaded, "OnPlayerSaveLoaded", loaded.Self())
		}
	}
	switch saves := save.Of(p.game.engine); {
	case saves == nil:
		done(nil, errors.New("this host has no save store"))
	case p.save.slot == "":
		done(saves.Temporary(class))
	default:
		if err := saves.Load(class, p.save.slot, done); err != nil {
			done(nil, err)
		}
	}
}

// failSave gives the player a save that is never stored, so that a game which lets it play overwrites nothing.
func (p *Player) failSave(class *engine.Class, why error) {
	e := p.game.engine
	// Not a fault: an outage gives each player an error of its own, which would crowd out those of scripts.
	e.Log().Error(why.Error(), "category", "save", "player", p.login.Name)
	var standIn *save.Game
	if saves := save.Of(e); saves != nil {
		standIn, _ = saves.Temporary(class) // it can fail only as the load did
	}
	p.save.failed = true
	p.settleSave(standIn, "OnPlayerSaveFailed", why.Error())
}

func (p *Player) settleSave(game *save.Game, hook string, detail any) {
	mode := p.game.mode
	if game != p.save.game {
		p.holdSave(game)
	}
	mode.Call(hook, p.controller.Self(), detail)
	p.save.isSettled = true
	mode.startIfReady(p)
}

func (p *Player) holdSave(game *save.Game) {
	release, stopWatching := game.Reserve(), game.WhenLeaseLost(p.loseSave)
	p.save.game = game
	p.save.closeGame = func() {
		stopWatching()
		release()
	}
}

func (p *Player) isAnotherPlayers(game *save.Game) bool {
	return slices.ContainsFunc(p.game.players, func(other *Player) bool { return other != p && other.save.game == game })
}

// loseSave runs while the save still takes changes, so those of Logout are handed over with it.
func (p *Player) loseSave(why error) {
	p.save.lost = why
	// A player who is between two worlds is told in the next.
	if p.announced && p.controller != nil {
		p.announceLostSave()
	}
}

// announceLostSave gives a player whom the game does not kick a save that is never stored.
func (p *Player) announceLostSave() {
	mode := p.game.mode
	mode.Call("OnPlayerSaveLost", p.controller.Self(), p.save.lost.Error())
	if p.left {
		return
	}
	if p.save.game == nil || !p.save.game.IsTemporary() {
		p.save.release()
		if standIn, err := save.Of(p.game.engine).Temporary(p.save.class); err == nil {
			p.holdSave(standIn)
		}
	}
	p.save.isSettled = true
	mode.startIfReady(p)
}

func kickForLostSave(_ *GameMode, c *Controller) (any, error) {
	if pc, isPlayer := engine.As[*PlayerController](c); isPlayer && pc.player != nil {
		pc.player.Kick("You have joined from somewhere else")
	}
	return nil, nil
}

func kickForSave(_ *GameMode, c *Controller) (any, error) {
	if pc, isPlayer := engine.As[*PlayerController](c); isPlayer && pc.player != nil {
		pc.player.Kick("Your save could not be loaded. It has not been changed; try again later")
	}
	return nil, nil
}

// followSaveClass gives the players who are here the PlayerSaveClass that a reload has set.
func (m *GameMode) followSaveClass() {
	if m.game == nil {
		return
	}
	for _, p := range m.game.players {
		if p.announced && p.controller != nil && p.save.class != classSetting(&m.Object, "PlayerSaveClass") {
			p.loadSave()
			m.startIfReady(p)
		}
	}
}
