package rig

import (
	"slices"
	"testing"

	"github.com/gamehost/gamehost/runtime/gameplay"
)

func TestPlayersWithNoIDShareNoSave(t *testing.T) {
	g := startGame(t, 1, map[string]string{
		"experiences/test.lua": `return Experience{ GameMode = "mode" }`,
		"scripts/mode.lua": `
			local Mode = Class("Mode", GameMode, { PlayerSaveClass = Class("Purse", SaveGame, { Properties = { Coins = 0 } }) })
			function Mode:OnPlayerSaveLoaded(_, save)
				save.Coins = save.Coins + 1
				save:Save()
				print(save.Coins, save:IsTemporary())
			end
			return Mode`,
	})
	before := g.server.Engine().Counts()
	var guests []*gameplay.Player
	for range 2 {
		guest, refusal := g.server.Director().Game().Join(gameplay.Login{})
		if g.Step(0.2); guest == nil {
			t.Fatal(refusal)
		}
		guests = append(guests, guest)
	}
	if printed := g.Output(); !slices.Equal(printed, []string{"1\ttrue", "1\ttrue"}) {
		t.Errorf("printed %q", printed)
	}

	// This one leaves while its save is still loading.
	hasty, _ := g.server.Director().Game().Join(gameplay.Login{ID: "ada"})
	for _, player := range append(guests, hasty) {
		player.Leave()
	}
	g.Step(0.2)
	if after, printed := g.server.Engine().Counts(), g.Output(); after != before || len(printed) > 0 {
		t.Errorf("%+v became %+v, and it printed %q", before, after, printed)
	}
}
