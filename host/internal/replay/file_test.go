package replay_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/host/internal/rig"
	"github.com/gamehost/gamehost/host/internal/viewport"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting"
)

const format1 = "testdata/format1.rec"

func TestAFileThatIsNoRecordingIsRefusedWithTheReason(t *testing.T) {
	whole := must(os.ReadFile(format1))
	for data, wanted := range map[string]string{
		"":                      "bug.rec: the file is empty",
		"return Experience{}\n": "not a gamehost recording",
		string(whole[:100]):     "cut short before its first frame",
		string(bytes.Replace(whole, []byte("recording 1"), []byte("recording 2"), 1)): "has format 2, and this gamehost reads up to format 1; update gamehost",
		string(bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n"))):                 "changed its line endings",
		string(slices.Concat(whole[:100], []byte("damage"), whole[106:])):             "damaged at its start",
	} {
		_, err := replay.Open(writeFile(t, []byte(data)), replay.Options{})
		expectError(t, err, wanted)
	}
	_, err := replay.Open(t.TempDir(), replay.Options{})
	expectError(t, err, "it is not a file")
	_, err = replay.Open("missing.rec", replay.Options{})
	expectError(t, err, "^missing.rec: there is no such file$")
}

func TestAFilePlaysUpToWhereItIsCutOrDamaged(t *testing.T) {
	path, _ := recordLive(t, peer.ServerConfig{}, "", func(server *peer.Server) {
		frames(40)(server)
		server.Reload(server.Program(), nil) // which starts a chunk
		frames(40)(server)
	})
	whole := must(os.ReadFile(path))
	cut, _ := playAll(t, writeFile(t, whole[:len(whole)-1]), replay.Options{})
	if cut.Frame() < 40 || cut.Err() != nil || cut.Difference() != nil || cut.HasShutdown() {
		t.Errorf("cut short, it ended at frame %d: %v, %v", cut.Frame(), cut.Err(), cut.Difference())
	}
	whole[len(whole)-1]++
	damaged, _ := playAll(t, writeFile(t, whole), replay.Options{})
	expectError(t, damaged.Err(), fmt.Sprint("damaged after frame ", cut.Frame(), ": a chunk cannot be decompressed"))
	if damaged.Frame() != cut.Frame() || damaged.Difference() != nil {
		t.Errorf("damaged, it ended at frame %d: %v", damaged.Frame(), damaged.Difference())
	}
}

// What the match in format1.rec printed for each kind of input. A later engine may move things otherwise,
// but these depend on nothing else than the inputs.
var format1Lines = []string{
	"loaded generation 1", "started with option 7", "joined Ann with a red hat", "save of Ann has 0 coins", "prepared", "asked who sees the secret",
	"Ann says hi to Post at 1, 2, 3 with 4 and true", "Ann walked", "dropped Ann", "resumed Ann", "loaded generation 2", "loaded generation 3", "typed",
	"Post has 5", "the host is named Zoe", "the host jumped", "the host clicked", "left Ann", "started with option 7", "left Zoe",
}

func TestARecordingOfFormat1Plays(t *testing.T) {
	player, printed := playAll(t, format1, replay.Options{})
	if player.Err() != nil || player.Server().Err() != nil || !player.HasShutdown() || !slices.Equal(printed, format1Lines) {
		t.Errorf("errors: %v, %v; it printed %q", player.Err(), player.Server().Err(), printed)
	}
	// Where an engine has changed, the replay may depart, and must then say so.
	if d := player.Difference(); d != nil {
		t.Log(d, player.Cause())
		expectMatch(t, player.Cause(), "^The engine (has|may have) changed")
	}
}

var newFormat = flag.String("write", "", "write a recording of the current format to this new file")

// TestWriteARecordingToKeep makes the file for a new format. One that is committed is never written again.
func TestWriteARecordingToKeep(t *testing.T) {
	if *newFormat == "" {
		t.Skip("it runs only with -write")
	}
	game := must(os.ReadFile("testdata/everyinput.lua"))
	start := dedicated("main")
	start.Mode, start.Options = engine.ListenServer, map[string]any{"Number": 7.0}
	path, printed := record(t, rig.Rig{Files: filesOf(map[string]string{"experiences/main.lua": string(game)})}, start, func(g *rig.Game) {
		server := g.Server()
		apply := func(in peer.Input) {
			server.Apply(in)
			g.Step(0.2)
		}
		ann := must(g.JoinClient(scripting.RigJoin{Name: "Ann", Options: map[string]string{"Hat": "red"}}))
		g.Step(1)
		must(ann.Scripts().Console(`World:GetPlayerControllers()[1]:Say("hi", World:GetActorsOfClass(Post)[1], { At = { Vector(1, 2, 3) } }, { four = 4 }, true)`))
		viewport.Input{Key: "W", Value: geom.Vector{X: 1}}.Apply(ann.Machine().Controller())
		g.Step(1)
		if err := ann.Reconnect(); err != nil {
			t.Fatal(err)
		}
		g.Edit(map[string][]byte{"experiences/main.lua": bytes.Replace(game, []byte("generation 1"), []byte("generation 2"), 1)})
		g.Edit(map[string][]byte{"experiences/main.lua": []byte(`print("loaded generation 3") error("undone")`)})
		apply(&command.Lua{Code: `print("typed")`})
		apply(&command.SetProperty{Object: peer.Address{Class: "Post", Ordinal: 1}, Property: "Count", Value: peer.StoredValue(schema.Int(5))})
		apply(&command.LocalName{Name: "Zoe"})
		apply(&command.LocalInput{Input: viewport.Input{Key: "Space", Value: geom.Vector{X: 1}}})
		screen := &command.LocalScreen{}
		apply(screen)
		click := &command.LocalInput{Input: viewport.Input{Click: screen.Picture.Screen.Widgets[0].ID}}
		click.AddressWidgets(server)
		apply(click)
		apply(&command.Kick{Controller: peer.AddressOf(&server.Engine().World().Actors(gameplay.PlayerControllerClass)[1].Object)})
		apply(&command.Travel{Restart: true})
	})
	if !slices.Equal(printed, format1Lines) {
		t.Fatalf("it printed %q", printed)
	}
	file := must(os.OpenFile(filepath.Clean(*newFormat), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644))
	defer file.Close()
	must(file.Write(must(os.ReadFile(path))))
}
