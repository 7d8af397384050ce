package replay_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/host/internal/rig"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/scripting"
)

// doorGame has a bug: the right key does not open the door.
var doorGame = map[string]string{
	"experiences/main.lua": `return Experience{ GameMode = "server.mode", Actors = { { Class = "door" } } }`,
	"scripts/server/mode.lua": `
local Mode = Class("Mode", GameMode)
local Wallet = Class("Wallet", SaveGame, { Properties = { Coins = Type.Int } })
function Mode:PostLogin(pc)
  World:SpawnActor("hand", { Owner = pc })
  self:StartTask(function()
    local wallet = GetSubsystem(SaveGameSubsystem):Load(Wallet, "ann")
    print("coins", wallet.Coins)
  end)
end
return Mode`,
	"scripts/door.lua": `
local Door = Class("Door", Actor, { Replicates = true, AlwaysRelevant = true, Properties = { IsOpen = false, Tried = Type.List{ Of = Type.String } } })
function Door:Try(key)
  table.insert(self.Tried, key)
  self.IsOpen = key == "brasss"
end
return Door`,
	"scripts/hand.lua": `
local Hand = Class("Hand", Actor, { Replicates = true, RPCs = {
  Use = Rpc.Server{ Type.Ref, Type.Struct{ Fields = { Key = Type.String, Force = Type.Int } } },
} })
function Hand:Use(door, how) door:Try(how.Key) end
return Hand`,
}

// recordDoorGame returns the recording, and the frame in which the key is tried.
func recordDoorGame(t *testing.T, then func(*rig.Game)) (path string, frame int) {
	store := &save.Memory{}
	if err := store.Swap(t.Context(), save.Key{Name: "Wallet", Slot: "ann"}, 0, save.Record{Revision: 5, Version: 1, Data: []byte(`{"Coins":7}`)}); err != nil {
		t.Fatal(err)
	}
	start := dedicated("main")
	start.Saves = save.NewQueue(save.QueueConfig{Store: store, Deterministic: true})
	path, _ = record(t, rig.Rig{Files: filesOf(doorGame)}, start, func(g *rig.Game) {
		ann := must(g.JoinClient(scripting.RigJoin{Name: "Ann"}))
		g.Step(1)
		must(ann.Scripts().Console(`World:GetActorsOfClass("hand")[1]:Use(World:GetActorsOfClass("door")[1], { Key = "brass", Force = 2 })`))
		for evaluate(t, g.Server(), `#World:GetActorsOfClass("door")[1].Tried`) == "0" {
			g.Step(1.0 / 30)
		}
		frame = int(g.Server().Engine().Frame())
		g.Step(2)
		if then != nil {
			then(g)
		}
	})
	return path, frame
}

// edited returns doorGame with each text replaced by the one after it.
func edited(t *testing.T, pairs ...string) map[string]string {
	files := maps.Clone(doorGame)
	for pair := range slices.Chunk(pairs, 2) {
		before := maps.Clone(files)
		for path, text := range files {
			files[path] = strings.ReplaceAll(text, pair[0], pair[1])
		}
		if maps.Equal(before, files) {
			t.Fatalf("the game has no %q", pair[0])
		}
	}
	return files
}

func TestAnEditIsToldWhereItFirstDiffers(t *testing.T) {
	path, frame := recordDoorGame(t, nil)
	for name, c := range map[string]struct {
		edit  []string
		frame int
		what  string
	}{
		"a property":    {[]string{"brasss", "brass"}, frame, `^Door_\d+\.IsOpen is false in the match, and true with the edit$`},
		"inside a list": {[]string{"Tried, key", "Tried, key:upper()"}, frame, `^Door_\d+\.Tried\[1\] is "brass" in the match, and "BRASS" with the edit$`},
		"a default":     {[]string{"IsOpen = false", "IsOpen = true"}, 0, `IsOpen is false in the match, and true`},
		"a line":        {[]string{"door:Try(how.Key)", "door:Try(how.Key) print('tried')"}, frame, `^printed nothing in the match, and "tried" with the edit$`},
		"an actor":      {[]string{"door:Try(how.Key)", "door:Try(how.Key) World:SpawnActor('door')"}, frame, `^Door_\d+ exists only with the edit$`},
		"an error":      {[]string{"door:Try(how.Key)", "door:Try(how.Key) error('oh')"}, frame, `^the error is nothing in the match, and ".*hand.lua:5: oh" with`},
	} {
		t.Run(name, func(t *testing.T) {
			player, _ := playAll(t, path, replay.Options{Game: filesOf(edited(t, c.edit...))})
			d := player.Difference()
			if d == nil || !d.IsOfEdit || d.Frame != c.frame || len(d.What) != 1 {
				t.Fatalf("want one difference at frame %d, got: %v", c.frame, d)
			}
			expectMatch(t, d.What[0], c.what)
		})
	}
}

func TestAnEditThatChangesNothingIsNoDifference(t *testing.T) {
	tidied := edited(t, "function Door:Try", "-- Tries a key.\nlocal unused = {}\nfunction Door:Try", "IsOpen = false", "IsOpen = false, Colour = 'red'")
	path, _ := recordDoorGame(t, nil)
	if player, _ := playAll(t, path, replay.Options{Game: filesOf(tidied)}); player.Difference() != nil {
		t.Error(player.Difference())
	}
}

func TestTheCodeThatAMatchEndedWithIsNoEdit(t *testing.T) {
	mended := edited(t, "brasss", "brass")
	path, _ := recordDoorGame(t, func(g *rig.Game) {
		g.Edit(map[string][]byte{"scripts/door.lua": []byte(mended["scripts/door.lua"])})
		g.Step(1)
		g.Edit(map[string][]byte{"scripts/door.lua": []byte("error('refused')")})
		g.Server().Apply(&command.Lua{Code: `local door = World:GetActorsOfClass("door")[1] door:Try("brass") print(door.IsOpen)`})
	})
	player, printed := playAll(t, path, replay.Options{Game: filesOf(mended)})
	if player.Difference() != nil || !slices.Equal(printed, []string{"coins\t7", "true"}) {
		t.Errorf("printed %q; difference: %v", printed, player.Difference())
	}
}

func TestInputsStillReachEditedClasses(t *testing.T) {
	path, _ := recordDoorGame(t, nil)
	for name, edit := range map[string][]string{
		"a renamed class":        {`Class("Hand"`, `Class("Glove"`},
		"more actors before it":  {`World:SpawnActor("hand", { Owner = pc })`, `World:SpawnActor("hand") World:SpawnActor(Actor) World:SpawnActor("hand", { Owner = pc })`},
		"a new argument":         {"Force = Type.Int } } }", "Force = Type.Int } }, Type.Bool }"},
		"another struct":         {"Force = Type.Int", "Speed = Type.Float"},
		"a save loaded later":    {"local wallet =", "Wait(0.5) local wallet ="},
		"a save that is awaited": {`print("coins"`, `assert(wallet:SaveAndWait()) print("coins"`},
		"a save that is new":     {`print("coins"`, `assert(GetSubsystem(SaveGameSubsystem):Load(Wallet, "bob").Coins == 0) print("coins"`},
	} {
		t.Run(name, func(t *testing.T) {
			var printed []string
			player := open(t, path, replay.Options{
				Game: filesOf(edited(t, append(edit, "brasss", "brass")...)), Print: func(line string) { printed = append(printed, line) },
			})
			for player.Step() {
			}
			if isOpen := evaluate(t, player.Server(), `World:GetActorsOfClass("door")[1].IsOpen`); isOpen != "true" || !slices.Equal(printed, []string{"coins\t7"}) {
				t.Errorf("IsOpen is %s, and it printed %q", isOpen, printed)
			}
		})
	}
}

func TestACallThatNoLongerFitsIsLeftOutWithAWarning(t *testing.T) {
	path, _ := recordDoorGame(t, nil)
	log, logged := newLog()
	player, _ := playAll(t, path, replay.Options{Game: filesOf(edited(t, "Key = Type.String", "Key = Type.Int")), Log: log})
	if player.Err() != nil || player.Server().Err() != nil {
		t.Fatal(player.Err(), player.Server().Err())
	}
	expectMatch(t, logged.String(), `a recorded call no longer fits.*argument 2 of Use: in field Key`)
}

func TestAnEditThatDoesNotLoadIsNamed(t *testing.T) {
	path, _ := recordDoorGame(t, nil)
	_, err := replay.Open(path, replay.Options{Game: filesOf(edited(t, "return Door", "return Door end"))})
	expectError(t, err, `the game does not start: .*scripts/door.lua:7`)
}
