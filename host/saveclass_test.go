package host

import (
	"testing"
	"testing/fstest"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/save"
)

func TestOnlyAGameWithASaveClassNeedsAStore(t *testing.T) {
	expect := func(game Game, err error, options Options, want string) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		h, err := New(game, config.Default(), options)
		if err != nil {
			t.Fatal(err)
		}
		if got := h.findSaveClass(); got != want {
			t.Errorf("%s: found %q, want %q", game.asked, got, want)
		}
	}
	withModule := func(source string) (Game, error) {
		return EmbeddedGame(fstest.MapFS{
			"experiences/main.lua":     {Data: []byte(`return Experience{}`)},
			"scripts/server/later.lua": {Data: []byte(source)},
		}, "main")
	}
	game, err := withModule(`return Class("Records", SaveGame, { Properties = { Best = Type.Int } })`)
	expect(game, err, Options{}, "Records")
	game, err = withModule(`return Feature{ Requires = { "std.inventory" } }`)
	expect(game, err, Options{}, "StdInventory")
	game, err = withModule(`return {} -- a SaveGame may come later`)
	expect(game, err, Options{}, "")
	expect(game, err, Options{Classes: []*engine.Class{engine.MustClass(engine.ClassSpec{Name: "Vault", Parent: save.GameClass})}}, "Vault")

	t.Chdir(t.TempDir())
	for sample, want := range map[string]string{"arena": "", "waves": "WavesPersonalBest"} {
		game, err = FindGame(sample)
		expect(game, err, Options{}, want)
	}
}
