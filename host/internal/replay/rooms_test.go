package replay_test

import (
	"cmp"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/host/internal/rig"
	"github.com/gamehost/gamehost/scripting"
)

// In this game every room sends some of its players to a random place, twice a second.
var restlessGame = map[string]string{
	"experiences/main.lua": `return Experience{ GameMode = "server.mode" }`,
	"scripts/server/mode.lua": `local Mode = Class("Mode", GameMode, { RejoinById = true })
function Mode:BeginPlay() self:Every(0.5, function() if not World.GameMode.isCalm then self:StartTask("Stir") end end) end
function Mode:PreLogin(_, _, _, from) if from and math.random(8) == 1 then return "not now" end end
function Mode:PostLogin(pc) print("in", Room.Code, pc.Id, pc.TransferredFrom, pc.TransferPayload, pc.FailedTransferTo, World.Options.Depth) end
function Mode:Stir()
  Room:SetLocked(math.random(4) == 1)
  Room:SetInfo{ Luck = math.random(100) }
  local party, list = {}, Rooms.List()
  for _, pc in ipairs(World:GetPlayerControllers()) do
    if math.random(3) == 1 then table.insert(party, pc) end
  end
  if #party == 0 then return end
  local other = list[math.random(#list)]
  local target = math.random(8) == 1 and Rooms.Create{ Options = { Depth = math.random(9) } } or math.random(4) == 1 and "main" or other.Code
  print("out", other.Players, other.Info.Luck, Rooms.Transfer(party, target, math.random(1000)))
end
return Mode`,
}

func TestEveryRoomReplaysItsTransfers(t *testing.T) {
	for i := range cmp.Or(*seeds, 3) {
		seed := *firstSeed + i
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			folder := recording.OpenFolder(t.TempDir(), 0, slog.New(slog.NewTextHandler(t.Output(), nil)))
			paths := map[string]string{}
			games := rig.Rig{Files: filesOf(restlessGame), RecordRoom: func(code string) *recording.Writer {
				writer := folder.Start(code)
				paths[code] = writer.Path()
				return writer
			}}
			start := dedicated("main")
			start.Seed, start.MaxPlayers, start.Net = seed, 4, scripting.RigNet{Latency: 0.05, Jitter: 0.05, Loss: 0.15}
			var first *rig.Game
			var tokens []string
			path, printed := record(t, games, start, func(g *rig.Game) { first, tokens = g, playRestlessly(t, g, seed) })
			folder.Close()

			expectSameReplay(t, path, printed, tokens)
			for code, path := range paths {
				expectSameReplay(t, path, first.Room(code).Output(), tokens)
			}
			if len(paths) == 0 || len(tokens) < 20 {
				t.Errorf("only %d more rooms opened, and the clients had %d tokens", len(paths), len(tokens))
			}
		})
	}
}

// playRestlessly cuts clients off, closes empty rooms and reloads while players are on their way. It checks that
// each player ends in exactly one room, and returns every token that a client has had.
func playRestlessly(t *testing.T, g *rig.Game, seed int64) (tokens []string) {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	var clients []*rig.Client
	for i := range 6 {
		clients = append(clients, must(g.JoinClient(scripting.RigJoin{Name: fmt.Sprint("P", i), Room: "main"})))
	}
	for round := range 150 {
		g.Step(random.Float64() * 0.3)
		for _, c := range clients {
			if token := c.Machine().Home().Token; !slices.Contains(tokens, token) {
				tokens = append(tokens, token)
			}
		}
		switch c, open := clients[random.IntN(len(clients))], g.Rooms(); random.IntN(12) {
		case 0:
			c.Drop()
			g.Step(random.Float64())
			if err := c.Reconnect(); err != nil {
				t.Fatalf("a client could not resume: %v", err)
			}
		case 1:
			g.Edit(map[string][]byte{"scripts/edit.lua": fmt.Appendf(nil, "return %d", round)})
		case 2, 3:
			if room := open[random.IntN(len(open))].(*rig.Game); room != g && room.Server().RemotePlayerCount() == 0 {
				room.Stop()
			}
		}
	}
	for range 20 { // a room that opens meanwhile must be calmed too
		for _, room := range g.Rooms() {
			room.(*rig.Game).Server().Apply(&command.Lua{Code: "World.GameMode.isCalm = true"})
		}
		g.Step(0.4)
	}
	players := 0
	for _, room := range g.Rooms() {
		players += room.(*rig.Game).Server().RemotePlayerCount()
	}
	for i, c := range clients {
		if !c.IsConnected() || players != len(clients) {
			t.Errorf("the rooms have %d players, and client %d has ended with %q", players, i, c.Reason())
		}
	}
	return tokens
}

func expectSameReplay(t *testing.T, path string, printed, tokens []string) {
	t.Helper()
	player, replayed := playAll(t, path, replay.Options{})
	if player.Err() != nil || player.Difference() != nil || !slices.Equal(printed, replayed) {
		t.Fatalf("error: %v; difference: %v; the match printed %d lines, and the replay %d", player.Err(), player.Difference(), len(printed), len(replayed))
	}
	file := must(os.Open(path))
	defer file.Close()
	reader := must(recording.NewReader(file))
	for frame, err := reader.Next(); err == nil; frame, err = reader.Next() {
		for _, entry := range frame.Entries {
			var value any
			if err := entry.Value.Decode(&value); err != nil {
				continue // a map whose keys are not text, which no input of a room has
			}
			text := fmt.Sprint(value)
			if slices.ContainsFunc(tokens, func(token string) bool { return strings.Contains(text, token) }) || strings.Contains(text, "name P") {
				t.Fatalf("the entry %q %q holds a token or a credential: %s", entry.Place, entry.Kind, text)
			}
		}
	}
}
