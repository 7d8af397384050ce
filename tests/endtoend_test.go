package tests

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const heroScript = `local GREETING = %q
local Hero = Class("Hero", Pawn, {
  Properties = { Said = Type.String{ Replicate = "All" } },
  RPCs = { Say = Rpc.Server{ Type.String }, Answer = Rpc.Client{ Type.String } },
})
function Hero:OnPawnReady()
  if not self:IsLocallyControlled() then return end
  print("I have a pawn")
  self:Every(0.1, function() self:Say(GREETING .. " from the client") end)
end
function Hero:Say(text)
  self.Said = text
  self:Answer(GREETING .. " from the server")
end
function Hero:Answer(text)
  if text ~= self.answer then print("answer: " .. text) end
  self.answer = text
end
function Hero:OnRep_Said()
  if self.PlayerState then print(self.PlayerState.PlayerName .. " said " .. self.Said) end
end
return Hero
`

func newGame(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	save(t, folder, map[string]string{
		"experiences/main.lua": `return Experience{ GameMode = "server.mode", PawnData = PawnData{ PawnClass = "hero" } }`,
		"scripts/hero.lua":     fmt.Sprintf(heroScript, "hello"),
		"scripts/server/mode.lua": `local Mode = Class("Mode", GameMode)
			function Mode:PreLogin(options) if options.Name == "Mallory" then return "Not you" end end
			function Mode:Logout(player) print("logout " .. player.PlayerState.PlayerName) end
			return Mode`,
	})
	return folder
}

func TestTwoClientsPlayThroughAHotReloadAndAShutdown(t *testing.T) {
	t.Parallel()
	folder := newGame(t)
	server, address := serve(t, folder, "experiences/main.lua")
	ann := start(t, t.TempDir(), "join", address, "--name", "Ann")
	bo := start(t, t.TempDir(), "join", address, "--name", "Bo", "--net-latency", "30ms", "--net-loss", "10%")
	hear := func(greeting string) {
		for client, other := range map[*process]string{ann: "Bo", bo: "Ann"} {
			client.await("I have a pawn")
			client.await("answer: " + greeting + " from the server")
			client.await(other + " said " + greeting + " from the client")
		}
	}
	hear("hello")

	save(t, folder, map[string]string{"scripts/hero.lua": "local = = 1\n"})
	server.await(`nothing changed[^\n]*\n\s*scripts/hero.lua:1:`)
	save(t, folder, map[string]string{"scripts/hero.lua": fmt.Sprintf(heroScript, "howdy")})
	hear("howdy")
	for _, client := range []*process{ann, bo} {
		if !client.isRunning() || strings.Count(client.text(), "I have a pawn") != 1 {
			t.Fatalf("a client did not stay connected:\n%s", client.text())
		}
	}

	server.signal(os.Interrupt)
	server.awaitExit(0)
	server.await("logout Ann")
	server.await("logout Bo")
	ann.awaitExit(1)
	ann.await("The server is shutting down")
}

func TestAClientJoinsOverWebSocketOrIsToldWhyNot(t *testing.T) {
	t.Parallel()
	server, address := serve(t, newGame(t))
	guest := start(t, t.TempDir(), "join", server.await(`ws://\S+`)[0], "--name", "Web")
	guest.await("answer: hello")
	guest.signal(os.Interrupt)
	guest.awaitExit(0)
	server.await("logout Web")

	refused := start(t, t.TempDir(), "join", address, "--name", "Mallory")
	refused.awaitExit(1)
	refused.await("Not you")
	pinned := start(t, t.TempDir(), "join", address, "--server-key", strings.Repeat("ab", 32))
	pinned.awaitExit(1)
	pinned.await("key")
}

func TestProductionReloadsOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	folder := newGame(t)
	server, address := serve(t, folder, "--production")
	save(t, folder, map[string]string{"scripts/hero.lua": fmt.Sprintf(heroScript, "howdy")})
	client := start(t, t.TempDir(), "join", address)
	client.await("answer: hello")

	reload := func(origin string) int {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.await(`admin=(\S+)`)[1]+"/reload", nil)
		request.Header.Set("Origin", origin)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		return response.StatusCode
	}
	if status := reload("https://example.com"); status != http.StatusForbidden || strings.Contains(server.text(), "generation 2") {
		t.Fatalf("a web page's request gave %d:\n%s", status, server.text())
	}
	if status := reload(""); status != http.StatusOK {
		t.Fatalf("the reload gave %d", status)
	}
	client.await("answer: howdy")

	save(t, folder, map[string]string{"scripts/hero.lua": fmt.Sprintf(heroScript, "hi")})
	server.signal(syscall.SIGHUP)
	client.await("answer: hi")
}

func TestABusyPortIsOneClearMessage(t *testing.T) {
	t.Parallel()
	folder := newGame(t)
	first, udp := serve(t, folder)
	for flag, address := range map[string]string{"--listen": udp, "--http": first.await(`ws://(\S+)`)[1], "--admin": first.await(`admin=http://(\S+)`)[1]} {
		second := start(t, folder, "run", "--listen", "127.0.0.1:0", "--http", "off", "--admin", "off", flag, address)
		second.awaitExit(1)
		if text := second.text(); strings.Count(text, "\n") != 1 || !strings.Contains(text, address) || !strings.Contains(text, "in use") || !strings.Contains(text, flag) {
			t.Errorf("%s gave:\n%s", flag, text)
		}
	}
}

func TestTheBuiltInArenaRunsInAnEmptyFolder(t *testing.T) {
	t.Parallel()
	_, address := serve(t, t.TempDir())
	start(t, t.TempDir(), "join", address).await("joined arena")
}

func TestAClientSignsInWithTheTokenInItsIdentityFile(t *testing.T) {
	t.Parallel()
	folder, key := t.TempDir(), strings.Repeat("k", 32)
	claims := jwt.MapClaims{"sub": "user-7", "aud": "game", "exp": time.Now().Add(time.Hour).Unix()}
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(key))
	noError(t, err)
	save(t, folder, map[string]string{
		"gamehost.toml": `jwt = { key = "jwt.key", algorithm = "HS256", audience = "game" }`,
		"jwt.key":       key,
		"ann.token":     token + "\r\n",
		"experiences/main.lua": `local Mode = Class("Mode", GameMode)
			function Mode:PreLogin(_, _, id) print("signed in as " .. id) end
			return Experience{ GameMode = Mode }`,
	})
	server, address := serve(t, folder)
	start(t, folder, "join", address, "--identity", "ann.token").await("joined")
	if server.await("signed in as user-7"); strings.Contains(server.text(), token) {
		t.Errorf("the log has the token:\n%s", server.text())
	}
}
