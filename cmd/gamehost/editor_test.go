package main

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func gamehost(t *testing.T, args ...string) string {
	t.Helper()
	var output strings.Builder
	root := newRootCommand()
	root.SetOut(&output)
	root.SetErr(&output)
	if code := execute(root, args); code != exitFine {
		t.Fatalf("gamehost %s exited with %d:\n%s", args[0], code, &output)
	}
	return output.String()
}

func TestCheckFindsNothingInTheSamplesOrInANewGame(t *testing.T) {
	starter := t.TempDir()
	gamehost(t, "new", starter)
	for _, game := range []string{"../..", starter} {
		if report := gamehost(t, "check", game); report != "no problems\n" {
			t.Errorf("%s has:\n%s", game, report)
		}
	}
}

func TestANewGameHasEachFileOfTheStarterUnchanged(t *testing.T) {
	game := t.TempDir()
	gamehost(t, "new", game)
	err := fs.WalkDir(os.DirFS("starter"), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		want, wantErr := os.ReadFile(filepath.Join("starter", name))
		got, gotErr := os.ReadFile(filepath.Join(game, name))
		if !bytes.Equal(got, want) {
			t.Errorf("%s differs", name)
		}
		return errors.Join(wantErr, gotErr)
	})
	if err != nil {
		t.Fatal(err)
	}
}

const misspeltTrap = `---@class Trap: Actor
local Trap = Class("Trap", Actor, {
  Properties = { Damage = 5, Victims = Type.List { Of = Type.String }, Mood = Type.Enum { "Calm", "Angry" } },
  RPCs = { Snap = Rpc.Multicast { Type.Vector } },
  Events = { "OnSprung" },
  Components = { Body = Collider },
})
function Trap:Snap(at) print(at, self.Damage, self.Victims[1], self.Body.Radius, self.Mood) end
function Trap:BeginPlay()
  self.OnSprung:Broadcast(self:Snap(self.Location))
  print(self.Damge)
  print(self.Body.Radios)
  self.OnSprung:Broadcats()
end
return Trap
`

func TestTheLanguageServerFindsOnlyTheMistakesInANewGame(t *testing.T) {
	program, err := exec.LookPath("lua-language-server")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("lua-language-server is not installed")
	}
	game, logs := t.TempDir(), t.TempDir()
	gamehost(t, "new", game)
	if err := os.WriteFile(filepath.Join(game, "scripts/trap.lua"), []byte(misspeltTrap), 0o644); err != nil {
		t.Fatal(err)
	}
	gamehost(t, "types", game)
	// It exits with 1, since it finds the mistakes.
	report, err := exec.Command(program, "--check="+game, "--checklevel=Warning", "--logpath="+logs, "--metapath="+filepath.Join(logs, "meta")).CombinedOutput()
	if found := regexp.MustCompile(`\w+\.lua:\d+`).FindAllString(string(report), -1); !slices.Equal(slices.Sorted(slices.Values(found)), []string{"trap.lua:11", "trap.lua:12", "trap.lua:13"}) {
		t.Errorf("it found %q (%v):\n%s", found, err, report)
	}
}
