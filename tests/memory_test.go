package tests

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// In this game, the room of a player named Hoarder leaks a megabyte in each frame.
var leakingGame = map[string]string{
	"experiences/main.lua": `return Experience{ GameMode = "server.mode" }`,
	"scripts/server/mode.lua": `
		local Visits = Class("Visits", SaveGame, { AutosaveInterval = 0, Properties = { Count = Type.Int } })
		local Mode = Class("Mode", GameMode, { PlayerSaveClass = Visits })
		local history = {}
		function Mode:OnPlayerSaveLoaded(pc, save)
			print(pc.PlayerState.PlayerName .. " has " .. save.Count)
			self.leaks = pc.PlayerState.PlayerName == "Hoarder"
		end
		function Mode:Tick() if self.leaks then history[#history + 1] = ("x"):rep(2^20) end end
		function Mode:Logout(pc) pc.SaveGame.Count = pc.SaveGame.Count + 1 end
		return Mode`,
}

func TestARoomThatLeaksIsClosedWithItsSavesAndTheOthersGoOn(t *testing.T) {
	t.Parallel()
	const holder = `MB in the local history of scripts/server/mode\.lua`
	for variable, why := range map[string]string{
		"GOMEMLIMIT=100MiB":               `(?s)WARN.*of its memory limit of 100\.0 MB.*` + holder + `.*ERROR.*this room is the largest.*` + holder,
		"GAMEHOST_ROOMS_MAX_MEMORY=20MiB": `ERROR.*over rooms\.max_memory, which is 20\.0 MB: it holds 2\d\.\d MB.*` + holder,
	} {
		t.Run(variable, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			save(t, folder, leakingGame)
			save(t, folder, map[string]string{"gamehost.toml": "max_players = 1\ntick_rate = 60\nnet.timeout = 60"})
			server := startWith(t, folder, func(cmd *exec.Cmd) { cmd.Env = append(os.Environ(), variable) }, runOnFreePorts...)
			address := server.await(`gamehost join (\S+)`)[1]
			ann := start(t, folder, "join", address, "--name", "Ann")
			server.await("Ann has 0")
			// The second time shows that the first room's save was written, and that its memory was freed.
			for visits := range 2 {
				hoarder := start(t, folder, "join", address, "--name", "Hoarder", "--identity", "hoarder.secret")
				server.await("Hoarder has " + strconv.Itoa(visits))
				hoarder.await("The match cannot go on")
				server.await(why)
			}
			if !ann.isRunning() || strings.Contains(ann.text(), "cannot go on") {
				t.Errorf("the other room did not go on:\n%s\n%s", ann.text(), server.text())
			}
		})
	}
}
