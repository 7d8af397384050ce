package replay_test

import (
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/host/internal/rig"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// record runs a match on simulated time, and returns the path of its recording and the lines that it printed.
func record(t testing.TB, games rig.Rig, start scripting.RigStart, play func(*rig.Game)) (path string, printed []string) {
	t.Helper()
	folder := recording.OpenFolder(t.TempDir(), 0, slog.New(slog.NewTextHandler(t.Output(), nil)))
	defer folder.Close()
	games.Settings, games.Forgetful, games.Recording = config.Default(), true, folder.Start("test")
	games.Settings.Lua.Time = scripting.Unlimited
	g, err := games.StartGame(start)
	if err != nil {
		t.Fatal(err)
	}
	play(g)
	g.Close()
	if err := g.Server().Err(); err != nil {
		t.Fatal(err)
	}
	return games.Recording.Path(), g.Output()
}

func filesOf(sources map[string]string) *gamefiles.Files {
	contents := map[string][]byte{}
	for path, text := range sources {
		contents[path] = []byte(text)
	}
	return must(gamefiles.New(contents))
}

func dedicated(experience string) scripting.RigStart {
	return scripting.RigStart{Experience: experience, Mode: engine.DedicatedServer, Seed: 1}
}

func open(t testing.TB, path string, options replay.Options) *replay.Player {
	t.Helper()
	player, err := replay.Open(path, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(player.Close)
	return player
}

// playAll returns a player that has finished, and what it printed.
func playAll(t testing.TB, path string, options replay.Options) (player *replay.Player, printed []string) {
	t.Helper()
	options.Print = func(line string) { printed = append(printed, line) }
	player = open(t, path, options)
	player.Finish()
	return player, printed
}

func writeFile(t testing.TB, data []byte) string {
	path := filepath.Join(t.TempDir(), "bug.rec")
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// samples has the sample games, and the probe.
var samples = sync.OnceValue(func() *gamefiles.Files {
	root := os.DirFS("../../..")
	files := must(gamefiles.FromFS(os.DirFS("testdata/probe"), "."))
	for _, folder := range []string{"scripts", "experiences", "assets"} {
		files = files.Over(must(gamefiles.FromFS(must(fs.Sub(root, folder)), folder)))
	}
	return files
})

// thingGame has one actor, of a class Thing with these methods.
func thingGame(methods string) *gamefiles.Files {
	return filesOf(map[string]string{
		"experiences/main.lua": `return Experience{ Actors = { { Class = "thing" } } }`,
		"scripts/thing.lua":    `local Thing = Class("Thing", Actor, { Properties = { Count = 0 } }) ` + methods + "\nreturn Thing",
	})
}

// evaluate is for an expression that changes nothing.
func evaluate(t testing.TB, server *peer.Server, expression string) string {
	t.Helper()
	values, err := server.Scripts().Console(expression)
	if err != nil {
		t.Fatal(err)
	}
	return values[0]
}

func newLog() (*slog.Logger, *strings.Builder) {
	var text strings.Builder
	return slog.New(slog.NewTextHandler(&text, nil)), &text
}

func expectMatch(t testing.TB, text, pattern string) {
	t.Helper()
	if !regexp.MustCompile(pattern).MatchString(text) {
		t.Errorf("want a match of %s, got: %s", pattern, text)
	}
}

func expectError(t testing.TB, err error, pattern string) {
	t.Helper()
	expectMatch(t, fmt.Sprint(err), pattern)
}
