package tests

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// expectExactReplay stops a host in development, and replays its first room.
func expectExactReplay(t *testing.T, server *process) {
	t.Helper()
	file := server.await(`gamehost replay (\S+\.rec)`)[1]
	server.signal(os.Interrupt)
	server.awaitExit(0)
	start(t, t.TempDir(), "replay", file).awaitExit(0)
}

const countingMode = `
local Visits = Class("Visits", SaveGame, { Properties = { Count = 0 } })
local Mode = Class("Mode", GameMode, { PlayerSaveClass = Visits })
function Mode:BeginPlay()
  self:Every(0.1, function() print("said", World.Options.RoomCode, "old", math.random(1000), os.time(), os.clock()) end)
end
function Mode:OnPlayerSaveLoaded(pc, save)
  save.Count = save.Count + 1
  self:StartTask(function() print("said", World.Options.RoomCode, "saved", save:SaveAndWait(), World.GameState:GetServerTime()) end)
end
return Mode`

func TestEachRoomOfAHostThatWasKilledReplays(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	save(t, folder, map[string]string{"experiences/main.lua": `return Experience{ GameMode = "server.mode" }`, "scripts/server/mode.lua": countingMode})
	server, address := serve(t, folder, "--net-loss", "10%", "--net-latency", "20ms")
	start(t, folder, "join", address, "--name", "Ann")
	first := server.await(`said\t(\w+)\tsaved\ttrue`)[1]
	start(t, folder, "join", address, "--name", "Bob", "--room", "new:")
	second := server.await(`(?s)saved.*said\t(\w+)\tsaved\ttrue`)[1]
	save(t, folder, map[string]string{"scripts/server/mode.lua": `print("said", "undone", math.random(1000)) error("a slip")`})
	server.await("a slip")
	save(t, folder, map[string]string{"scripts/server/mode.lua": strings.Replace(countingMode, "old", "new", 1)})

	linesOf := func(p *process, room string) []string {
		return regexp.MustCompile(`(?m)^said\t`+room+`\t.*`).FindAllString(p.text(), -1)
	}
	// A file is made when its first frames are written, which is up to a second after they ran.
	written := func(room string) []string {
		files, _ := filepath.Glob(filepath.Join(folder, ".gamehost", "recordings", "*-main-"+room+".rec"))
		return files
	}
	replay := func(room string) *process {
		files := written(room)
		if len(files) != 1 {
			t.Fatalf("room %s has the recordings %q", room, files)
		}
		player := start(t, t.TempDir(), "replay", files[0])
		player.awaitExit(0)
		return player
	}
	for _, room := range []string{first, second} {
		server.await(room + `\tnew`)
		for deadline := time.Now().Add(patience); written(room) == nil || !strings.Contains(replay(room).text(), "\tnew\t"); time.Sleep(time.Second) {
			if time.Now().After(deadline) {
				t.Fatal("the reload never reached the file")
			}
		}
	}
	server.signal(os.Kill)
	server.awaitExit(-1)
	for _, room := range []string{first, second} {
		player := replay(room)
		player.await("ends before its match did")
		played, replayed := linesOf(server, room), linesOf(player, room)
		if both := min(len(played), len(replayed)); both == 0 || !slices.Equal(played[:both], replayed[:both]) {
			t.Errorf("room %s printed %q, and its replay %q", room, played, replayed)
		}
	}
	if reloads := strings.Count(server.text(), "changed: "); reloads != 2 {
		t.Errorf("one edit of two rooms gave %d reloads:\n%s", reloads, server.text())
	}
}
