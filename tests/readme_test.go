package tests

import (
	"fmt"
	"math"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// findInReadme returns the groups of a pattern's first match.
func findInReadme(t *testing.T, pattern string) []string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(readText(t, "../README.md"))
	if match == nil {
		t.Fatalf("the README has nothing like %q", pattern)
	}
	return match[1:]
}

func TestTheReadmesFirstCommandPrintsAnAddressAndALinkThatWork(t *testing.T) {
	if version := findInReadme(t, `With Go (\d+\.\d+)`)[0]; !strings.Contains(readText(t, "../go.mod"), "\ngo "+version) {
		t.Errorf("go.mod does not ask for Go %s", version)
	}
	server, address := serve(t, "..", findInReadme(t, `go run ./cmd/gamehost run (\S+)`)[0])
	start(t, t.TempDir(), "join", address).await("joined arena")
	response, err := http.Get(server.await(`(http://\S+token=\w+)\s`)[1])
	noError(t, err)
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		t.Errorf("the link gave %s", response.Status)
	}
}

func TestTheReadmesNewGameRuns(t *testing.T) {
	names, folder := findInReadme(t, `gamehost new (\w+) && cd (\w+) && gamehost run\s`), t.TempDir()
	outputOf(t, folder, "new", names[0])
	_, address := serve(t, filepath.Join(folder, names[1]))
	start(t, t.TempDir(), "join", address).await("joined")
}

const readmeSpec = `
it("heals on the server, once a second and up to the maximum, and tells each client", function()
  local game = Test.Start{}
  local ann, bo = game:Join{}, game:Join{}
  game:Eval(function() World.GameState.PlayerArray[1].Pawn.Health = 85 end)
  for _, change in ipairs{ "85\t->\t95", "95\t->\t100" } do
    game:Step(2)
    ann:Eval(function()
      for _ = 1, 2 do World:GetLocalPlayerController().Pawn:Heal() end
    end)
    game:Step(0.5)
    for _, client in ipairs{ ann, bo } do
      local lines = client:Output()
      assert.equal(change, lines[#lines])
    end
  end
  assert.same({}, game:Output())
end)

it("sends a script that nothing uses, and none from a server folder", function()
  local game = Test.Start{ Files = {
    ["scripts/unused.lua"] = "return 'public'",
    ["scripts/server/secret.lua"] = "return 'secret'",
    ["scripts/deep/server/secret.lua"] = "return 'secret'",
  } }
  local function load(module) return select(2, pcall(require, module)) end
  local ann = game:Join{}
  assert.equal("public", ann:Eval(load, "unused"))
  for _, module in ipairs{ "server.secret", "deep.server.secret" } do
    assert.equal("secret", game:Eval(load, module))
    assert.is_false(ann:Eval(function(name) return select(2, pcall(require, name)) == "secret" end, module))
  end
end)

it("is Lua 5.1", function()
  assert.equal("Lua 5.1", _VERSION)
  assert.is_nil((loadstring("goto out ::out::")))
end)

it("has spheres, upright boxes and upright capsules, which neither fall nor push each other", function()
  local game = Test.Start{}
  game:Eval(function()
    local shapes = { { Radius = 1 }, { Size = Vector(2, 2, 2) }, { Radius = 1, Height = 4 } }
    for i, shape in ipairs(shapes) do
      for _ = 1, 2 do
        local actor = World:SpawnActor(Actor, { Location = Vector(10 * i, 0, 5), Rotation = Rotator(45, 0, 0) })
        actor:AddComponent(Collider(shape))
      end
    end
  end)
  game:Step(2)
  for i, height in ipairs{ 5.8, 6, 6.8 } do
    local hits = game:Eval(function(x)
      local heights = {}
      for n, hit in ipairs(World:RaycastAll(Vector(x, 0, 20), Vector(x, 0, 0))) do heights[n] = hit.ImpactPoint.Z end
      return heights
    end, 10 * i + 0.6)
    assert.near(height, hits[1], 0.01)
    assert.near(height, hits[2], 0.01)
  end
end)

it("moves a character and starts its ability at once, and marks another actor only when the server has answered", function()
  local game = Test.Start{ Net = { Latency = 0.3 }, Files = { ["experiences/test.lua"] = [[
    local Guard = Class("Guard", Ability, { Predicted = true, GrantedTags = { "Guarding" } })
    function Guard:Activate()
      if self.Owner:HasAuthority() then World:GetActorOfClass(PlayerState).Score = 1 end
      Wait(60)
    end
    return Experience{ PawnData = PawnData{
      PawnClass = Class("Runner", Pawn, { Components = { Body = Collider, Movement = CharacterMovement } }),
      InputConfig = InputConfig{ Actions = { Move = Input.Direction{ D = Vector(1, 0, 0) }, Guard = Input.Button{ "G" } } },
      AbilitySets = { AbilitySet{ Abilities = { { Class = Guard, Input = "Guard" } } } },
    } }]] } }
  local ann = game:Join{}
  game:Step(2)
  local function seen()
    local pawn = World:GetLocalPlayerController().Pawn
    return { moved = pawn.Location.X > 0.1, guarding = pawn.AbilitySystem:HasTag("Guarding"), score = pawn.PlayerState.Score }
  end
  ann:Key("D", true)
  ann:Key("G", true)
  game:Step(0.3)
  assert.same({ moved = true, guarding = true, score = 0 }, ann:Eval(seen))
  game:Step(1)
  assert.same({ moved = true, guarding = true, score = 1 }, ann:Eval(seen))
end)`

func TestTheReadmesExampleAndLimitsHold(t *testing.T) {
	folder := t.TempDir()
	save(t, folder, map[string]string{
		"experiences/test.lua":    `return Experience{ PawnData = PawnData{ PawnClass = "hero" } }`,
		"scripts/hero.lua":        findInReadme(t, "(?s)```lua\n(.*?)```")[0],
		"scripts/readme_spec.lua": readmeSpec,
	})
	if output := outputOf(t, folder, "test"); !strings.Contains(output, "5 passed, 0 failed") {
		t.Error(output)
	}
}

// tap passes datagrams between one client and a server, and keeps a copy of them all.
func tap(t *testing.T, server string) (address string, seen func() string) {
	target, err := net.ResolveUDPAddr("udp", server)
	noError(t, err)
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	noError(t, err)
	var copies strings.Builder
	var relay sync.WaitGroup
	relay.Go(func() {
		var client net.Addr
		for buffer := make([]byte, 1<<16); ; {
			size, from, err := socket.ReadFrom(buffer)
			if err != nil {
				return
			}
			copies.Write(buffer[:size])
			to := client
			if from.String() != target.String() {
				client, to = from, target
			}
			_, _ = socket.WriteTo(buffer[:size], to) // a datagram that is lost is sent again
		}
	})
	t.Cleanup(func() { _ = socket.Close() })
	return socket.LocalAddr().String(), func() string {
		_ = socket.Close()
		relay.Wait()
		return copies.String()
	}
}

func TestUDPIsEncrypted(t *testing.T) {
	_, server := serve(t, newGame(t))
	address, seen := tap(t, server)
	const name = "Annabella"
	start(t, t.TempDir(), "join", address, "--name", name).await("answer: hello from the server")
	traffic := seen()
	for _, text := range []string{name, "from the client", "from the server", "hero.lua"} {
		if traffic == "" || strings.Contains(traffic, text) {
			t.Errorf("%q can be read in the %d bytes that were sent", text, len(traffic))
		}
	}
}

func TestTheReadmesFiguresAreThoseOfThePageOnPerformance(t *testing.T) {
	page := readText(t, "../docs/performance.md")
	rows := regexp.MustCompile(`(?m)^\|[^|]+\| ([\d.]+) \| ([\d.]+) \| ([\d.]+) \| ([\d.]+) \|`).FindAllStringSubmatch(readText(t, "../README.md"), -1)
	workloads := []string{"world", "arena", "scripted", "rooms"}
	if len(rows) != len(workloads) {
		t.Fatalf("the README has %d rows of figures", len(rows))
	}
	for i, workload := range workloads {
		// The ratios over UDP and over WebSocket.
		ratiosOf := func(figure string) []string {
			return regexp.MustCompile("(?m)^\\| `" + workload + "` \\| " + figure + `[^|]*\|[^|]+\|[^|]+\| (\S+) \|[^|]+\| (\S+)`).FindStringSubmatch(page)[1:]
		}
		ratios := append(ratiosOf("CPU"), ratiosOf("KB/s")[0], ratiosOf("Memory")[0])
		if !slices.Equal(rows[i][1:], ratios) {
			t.Errorf("%s: the README has %q, and the page %q", workload, rows[i][1:], ratios)
		}
	}
	measured := regexp.MustCompile(`1 file of 200 \| (\d+) ms \| (\d+) ms`).FindStringSubmatch(page)
	for i, claimed := range findInReadme(t, `after about (\d+) ms, and on 8 clients after (\d+) ms`) {
		exact, err := strconv.ParseFloat(measured[i+1], 64)
		if err != nil || fmt.Sprint(math.Round(exact/10)*10) != claimed {
			t.Errorf("the README says %s ms, and the page %s", claimed, measured[i+1])
		}
	}
}

func TestTheReadmeLinksEveryPage(t *testing.T) {
	readme := readText(t, "../README.md")
	pages, _ := filepath.Glob("../docs/*.md")
	for _, page := range pages {
		if link := "(docs/" + filepath.Base(page) + ")"; !strings.Contains(readme, link) {
			t.Errorf("the README has no link to %s", link)
		}
	}
}
