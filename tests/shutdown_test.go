package tests

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
)

var logoutGame = map[string]string{
	"experiences/main.lua": `return Experience{ GameMode = "server.mode" }`,
	"scripts/server/mode.lua": `
		local Visits = Class("Visits", SaveGame, { AutosaveInterval = 0, Properties = { Count = Type.Int } })
		local Mode = Class("Mode", GameMode, { PlayerSaveClass = Visits })
		function Mode:OnPlayerSaveLoaded(pc, save) print(pc.PlayerState.PlayerName .. " has " .. save.Count) end
		function Mode:Logout(pc)
			print("logout " .. pc.PlayerState.PlayerName)
			pc.SaveGame.Count = pc.SaveGame.Count + 1
			if pc.PlayerState.PlayerName == "Clumsy" then error("oops") end
		end
		return Mode`,
}

func TestSIGTERMLogsOutAndSavesEveryoneThoughOneHasDroppedAndOneThrows(t *testing.T) {
	t.Parallel()
	folder, names := t.TempDir(), []string{"Clumsy", "Away", "Ann"}
	save(t, folder, logoutGame)
	save(t, folder, map[string]string{"gamehost.toml": "rooms.drain_timeout = 0.5\nnet = { timeout = 3, reconnect_grace = '1h' }"})
	play := func(visits int) (*process, map[string]*process) {
		server, address := serve(t, folder, "--production")
		clients := map[string]*process{}
		for _, name := range names {
			clients[name] = start(t, folder, "join", address, "--name", name, "--identity", name+".secret")
			clients[name].await("joined")
			server.await(fmt.Sprint(name, " has ", visits, `\n`))
		}
		return server, clients
	}
	server, clients := play(0)
	clients["Away"].signal(os.Kill)
	server.await(`dropped.*Away`)
	if strings.Contains(server.text(), "logout") {
		t.Fatalf("a player left early:\n%s", server.text())
	}
	server.signal(syscall.SIGTERM)
	server.awaitExit(0)
	server.await(`mode\.lua:\d+: oops`)
	clients["Ann"].await("The server is shutting down")
	for _, name := range names {
		if count := strings.Count(server.text(), "logout "+name); count != 1 {
			t.Errorf("Logout ran %d times for %s:\n%s", count, name, server.text())
		}
	}
	play(1)
}

func TestSIGTERMRefusesJoinsAndASecondSignalStopsAtOnce(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	save(t, folder, logoutGame)
	save(t, folder, map[string]string{"gamehost.toml": "rooms.drain_timeout = '1h'"})
	server, address := serve(t, folder)
	start(t, folder, "join", address).await("joined")
	server.signal(syscall.SIGTERM)
	server.await("no more players can join")
	late := start(t, folder, "join", address)
	late.await("The server is shutting down")
	late.awaitExit(1)
	server.signal(syscall.SIGTERM)
	server.awaitExit(128 + int(syscall.SIGTERM))
}

func TestJSONLogsAreOneObjectALine(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	save(t, folder, logoutGame)
	save(t, folder, map[string]string{
		"gamehost.toml":           "log.format = 'json'\nrooms.drain_timeout = 0",
		"scripts/server/mode.lua": `local Mode = Class("Mode", GameMode) function Mode:PostLogin() error("two\nlines") end return Mode`,
	})
	server, address := serve(t, folder, "--production")
	address, _, _ = strings.Cut(address, `"`)
	start(t, folder, "join", address, "--name", `"},{`).await("joined")
	server.signal(syscall.SIGTERM)
	server.awaitExit(0)
	server.await(`"level":"ERROR".*two\\nlines.*"room":"\w+"`)
	for line := range strings.Lines(server.text()) {
		var record struct{ Time, Level, Msg, Category string }
		if err := json.Unmarshal([]byte(line), &record); err != nil || record.Time == "" || record.Level == "" || record.Msg == "" || record.Category == "" {
			t.Errorf("%v: %s", err, line)
		}
	}
}
