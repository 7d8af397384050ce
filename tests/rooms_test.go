package tests

import (
	"archive/zip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/internal/testpostgres"
)

// In this game a player is sent at once to the room that its option To names, or else when it presses T.
func portalGame(t *testing.T) (folder string) {
	folder = t.TempDir()
	save(t, folder, map[string]string{
		"gamehost.toml": `playlist = [{ name = "hub", experience = "hub" }, { name = "dungeon", experience = "dungeon" }]`,
		"scripts/world.lua": `return function(title) return Experience{
  GameMode = "server.mode",
  PawnData = PawnData{ PawnClass = "hero", InputConfig = InputConfig{ Actions = { Go = Input.Button{ "T" }, Move = Input.Direction{ W = Vector(0, -1, 0) } } } },
  Actions = { Action.AddWidgets{ Widgets = { Title = TextWidget{ Text = title } } } },
} end`,
		"experiences/hub.lua":     `return require("world")("In the hub")`,
		"experiences/dungeon.lua": `return require("world")("In the dungeon")`,
		"scripts/hero.lua": `local Hero = Class("Hero", Pawn, { Components = { Movement = CharacterMovement, Look = Visual{ Label = "hero" } } })
function Hero:OnInput_Go(pressed)
  if pressed and self:HasAuthority() then World.GameMode:Send(self.Controller, World.Options.Portal or "new:dungeon") end
end
return Hero`,
		"scripts/server/mode.lua": `local Profile = Class("Profile", SaveGame, { Exclusive = true, Properties = { Trips = 0 } })
local Mode = Class("Mode", GameMode, { PlayerSaveClass = Profile })
function Mode:Logout(pc) if pc.SaveGame then pc.SaveGame.Trips = pc.SaveGame.Trips + 1 end end
function Mode:Send(pc, target)
  local name = pc.PlayerState.PlayerName
  self:StartTask(function()
    local ok, problem = Rooms.Transfer({ pc }, target, { Torch = true })
    print(name .. (ok and " goes" or " stays: " .. problem))
  end)
end
function Mode:HandleStartingNewPlayer(pc)
  Mode.Super.HandleStartingNewPlayer(self, pc)
  print(("%s is in %s as %s, from %s, torch %s, failed %s, note %d, trips %d"):format(pc.PlayerState.PlayerName, Room.Address, tostring(pc.Id),
    tostring(pc.TransferredFrom), tostring((pc.TransferPayload or {}).Torch), tostring(pc.FailedTransferTo), #(pc.JoinOptions.Note or ""), pc.SaveGame.Trips))
  if pc.JoinOptions.To and not pc.TransferredFrom and not pc.FailedTransferTo then self:Send(pc, pc.JoinOptions.To) end
end
return Mode`,
	})
	return folder
}

// serveAsHost runs the game as one of several hosts that share a database.
func serveAsHost(t *testing.T, database, name, settings string, args ...string) (server *process, address string) {
	t.Helper()
	folder := portalGame(t)
	config, err := os.ReadFile(filepath.Join(folder, "gamehost.toml"))
	noError(t, err)
	save(t, folder, map[string]string{
		"gamehost.toml": fmt.Sprintf("%s\nsaves.store = %q\nrooms.host_name = %q\n%s", config, database, name, settings),
	})
	server, address = serve(t, folder, args...)
	metrics := server.await(`admin=(\S+)`)[1] + "/metrics"
	for deadline := time.Now().Add(patience); !isListening(t, metrics); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("the host does not hear the others:\n%s", server.text())
		}
	}
	return server, address
}

func isListening(t *testing.T, metrics string) bool {
	response, err := http.Get(metrics)
	noError(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	noError(t, err)
	return strings.Contains(string(text), "\ngamehost_messages_listening 1\n")
}

func TestATransferCrossesHosts(t *testing.T) {
	t.Parallel()
	database := testpostgres.NewDatabase(t)
	west, address := serveAsHost(t, database, "west", "")
	east, _ := serveAsHost(t, database, "east", "")
	join := func(name, address, to string, more ...string) *process {
		return start(t, t.TempDir(), append([]string{"join", address, "--name", name, "--option", "To=" + to}, more...)...)
	}

	// The note makes the hosts' message larger than one NOTIFY.
	ann := join("Ann", address, "new:dungeon@east", "--option", "Note="+strings.Repeat("x", 7000))
	first := west.await(`Ann is in (\w+@west) as (anon-\w+)`)
	there := east.await(`Ann is in (\w+)@east as ` + first[2] + `, from ` + first[1] + `, torch true, failed nil, note 7000, trips 1`)[1]
	ann.await(`joined dungeon.*room=` + there)

	join("Bob", west.await(`ws://\S+`)[0], there+"@east")
	east.await(`Bob is in ` + there + `@east`)

	join("Cy", address, "BBBBBB@east")
	join("Di", address, "hub@north")
	west.await(`Cy stays: on the host "east": there is no room or playlist "BBBBBB"`)
	west.await(`Di stays: no host named "north" answered`)

	// This host gives out the address of the one in the west, which fails the check of the key.
	serveAsHost(t, database, "south", fmt.Sprintf("rooms.public_udp = %q", address))
	join("Ed", address, "hub@south")
	west.await(`Ed is in ` + first[1] + ` as anon-\w+, from nil, torch nil, failed \w+@south`)

	t.Run("with the JavaScript client", func(t *testing.T) {
		needNode(t)
		client, err := filepath.Abs(javaScriptClient + "/index.js")
		noError(t, err)
		folder := t.TempDir()
		save(t, folder, map[string]string{"go.mjs": fmt.Sprintf(`import { Client } from %q;
const client = new Client(process.argv[2], { name: "Flo", options: { To: process.argv[3] } });
client.on("transfer", (room) => { console.log(room, client.url); client.leave(); });
await client.join();`, client)})
		output := runNode(t, folder, "go.mjs", west.await(`ws://\S+`)[0], there+"@east")
		if want := there + " " + east.await(`ws://\S+`)[0]; !strings.HasPrefix(output, want) {
			t.Errorf("the client printed %q, want %q", output, want)
		}
	})
}

func TestAReleasedClientThatCannotFollowStays(t *testing.T) {
	t.Parallel()
	needNode(t)
	archive, err := zip.OpenReader("testdata/releases/49b13a0/client.zip")
	noError(t, err)
	defer archive.Close()
	client := t.TempDir()
	noError(t, os.CopyFS(client, archive))
	save(t, client, map[string]string{"stay.mjs": `import { Client } from "./index.js";
const client = new Client(process.argv[2], { name: "Old", options: { To: "dungeon" } });
await client.join();
while (!client.pawn) await new Promise((resolve) => setTimeout(resolve, 20));
await new Promise((resolve) => setTimeout(resolve, 500));
console.log(client.connected, client.level);
await client.leave();`})
	server, _ := serve(t, portalGame(t))
	if output := runNode(t, client, "stay.mjs", server.await(`ws://\S+`)[0]); !strings.HasPrefix(output, "true hub\n") {
		t.Errorf("the client printed %q", output)
	}
	server.await(`Old stays: the client of Old is too old to follow a transfer`)
}

// followPortal has a tab in the hub press T, and checks its place in the dungeon before and after a reload.
func followPortal(t *testing.T, tab *browserTab, dungeonHost *process) (invitation, code string) {
	t.Helper()
	tab.awaitPawn()
	tab.awaitText("#hud", "In the hub")
	tab.hold("KeyT")()
	code = dungeonHost.await(`Ann is in (\w+)\S* as \S+ from \w+\S*, torch true`)[1]
	tab.awaitText("#hud", "In the dungeon")
	tab.until(`page.session.view.status.Room === %q && own()`, code)
	tab.screenshot("transferred-" + t.Name())

	tab.reload()
	tab.awaitPawn()
	tab.awaitText("#hud", "In the dungeon")
	tab.until(`page.session.view.status.Room === %q`, code)
	before := tab.eval(`own().Location.Y`)
	release := tab.hold("KeyW")
	tab.until(`own().Location.Y < %s - 0.5`, before)
	release()
	tab.click("#invite")
	return tab.eval(`document.querySelector("#invite-link").value`), code
}

func TestPlayFollowsATransfer(t *testing.T) {
	t.Parallel()
	browser := openBrowser(t)
	server, _ := serve(t, portalGame(t))
	invitation, code := followPortal(t, openPlayer(t, browser, server, "&name=Ann"), server)
	if !strings.HasSuffix(invitation, "?room="+code) {
		t.Errorf("the invitation to room %s is %s", code, invitation)
	}
}

func TestThePlayersPageFollowsATransferToAnotherHost(t *testing.T) {
	t.Parallel()
	browser, database := openBrowser(t), testpostgres.NewDatabase(t)
	awaitClient(t, portalGame(t))
	west, _ := serveAsHost(t, database, "west", "", "--option", "Portal=new:dungeon@east")
	east, _ := serveAsHost(t, database, "east", "")
	invitation, code := followPortal(t, openTab(t, browser, playersLink(west)+"?name=Ann"), east)
	if want := playersLink(east) + "?room=" + code; invitation != want {
		t.Errorf("the invitation is %s, want %s", invitation, want)
	}
}
