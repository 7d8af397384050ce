package replay_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/internal/bus"
	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/host/internal/rig"
	"github.com/gamehost/gamehost/host/internal/viewport"
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting"
)

var (
	seeds     = flag.Int64("seeds", 0, "how many matches to play; the samples take turns, and by default each is played twice")
	firstSeed = flag.Int64("seed", 1, "the first of them")
)

func TestEachSampleReplaysExactly(t *testing.T) {
	files, seen := samples(), map[string]int{}
	var counting sync.Mutex
	t.Cleanup(func() { expectEveryKind(t, seen) })
	experiences := files.Experiences()
	for i := range cmp.Or(*seeds, int64(2*len(experiences))) {
		seed := *firstSeed + i
		experience := experiences[int(seed)%len(experiences)]
		t.Run(fmt.Sprint(experience, " seed ", seed), func(t *testing.T) {
			t.Parallel()
			path, printed := recordRandomMatch(t, rig.Rig{Files: files}, experience, seed)
			player, replayed := playAll(t, path, replay.Options{})
			if player.Err() != nil || player.Difference() != nil || !player.HasShutdown() {
				t.Fatalf("error: %v; difference: %v", player.Err(), player.Difference())
			}
			if !slices.Equal(printed, replayed) {
				t.Fatalf("the match printed %d lines, and the replay %d or others", len(printed), len(replayed))
			}
			counting.Lock()
			defer counting.Unlock()
			countEntries(path, seen)
		})
	}
}

func expectEveryKind(t *testing.T, seen map[string]int) {
	for _, wanted := range []string{
		"receive join", "receive drop", "receive resume", "receive leave", "close leave", "receive call", "send hooks", "rpc hooks",
		"leaving hooks", "between reload", "between lua", "between set", "between travel", "between kick", "between time dilation", "between local input",
		"between party", "between transfer", "rooms ", "new room ", "seats ", "departure ",
		"between local screen", "between shutdown", "approval ", "saves ", "scores ", "lease news ", "lapsed lease ",
		"http ", "message ", "publish ", "net stats ", "connections ", "checksum ", "print ", "error ",
	} {
		if seen[wanted] == 0 && *seeds == 0 {
			t.Errorf("no match had an entry %q, so the test no longer covers it", wanted)
		}
	}
}

func countEntries(path string, seen map[string]int) {
	file := must(os.Open(path))
	defer file.Close()
	reader := must(recording.NewReader(file))
	for frame, err := reader.Next(); err == nil; frame, err = reader.Next() {
		for _, entry := range frame.Entries {
			seen[entry.Place+" "+entry.Kind]++
		}
	}
}

// randomMatch does all that can be done to a game, in an order that a seed decides.
type randomMatch struct {
	*rig.Game
	*rand.Rand
	store       *save.Memory
	isStoreAway bool
	bus         *bus.Bus
	clients     []*rig.Client
	experiences []string
}

func pick[T any](m *randomMatch, from []T) T { return from[m.IntN(len(from))] }

func recordRandomMatch(t testing.TB, games rig.Rig, experience string, seed int64) (path string, printed []string) {
	m := &randomMatch{Rand: rand.New(rand.NewPCG(uint64(seed), uint64(len(experience)))), store: &save.Memory{}, bus: bus.New(), experiences: games.Files.Experiences()}
	start := scripting.RigStart{
		Experience: experience, Seed: seed, Mode: []engine.NetMode{engine.ListenServer, engine.DedicatedServer}[int(seed)/len(m.experiences)%2],
		Net:   scripting.RigNet{Latency: m.Float64() * 0.1, Jitter: m.Float64() * 0.05, Loss: 0.02 + m.Float64()*0.1, Duplicate: 0.02},
		Date:  time.Unix(seed*1_000_000, 0),
		Saves: save.NewQueue(save.QueueConfig{Store: m.store, Deterministic: true, LoadTimeout: time.Second, LeaseTime: time.Second}),
		HTTP:  m.answerHTTP, OutboundAllow: []string{backendOrigin},

		Replication: pick(m, []string{"graph", "graph", "generic"}), BytesPerSecond: pick(m, []int{0, 4096}),
	}
	games.Bus = m.bus
	return record(t, games, start, func(g *rig.Game) {
		m.Game = g
		m.join()
		m.join()
		rare := []func(){m.join, m.drop, m.leave, m.travel, m.reload, m.reload, m.set, m.kick, m.slow, m.pause, m.upsetStore, m.upsetStore}
		for round := range 100 {
			m.playEverywhere()
			if round == 1 {
				m.transfer()
			}
			if round%4 == 3 {
				pick(m, rare)()
			}
			g.Step(m.Float64() * 0.25)
		}
	})
}

func (m *randomMatch) join() {
	name := pick(m, []string{"Ann", "Bob", "Zoë", "Dee", ""})
	if c, err := m.JoinClient(scripting.RigJoin{Name: name, Options: map[string]string{"Hat": name}, NoWait: len(m.clients) > 1}); err == nil {
		m.clients = append(m.clients, c)
	}
}

func (m *randomMatch) drop() {
	c := pick(m, m.clients)
	if c.Drop(); m.IntN(4) == 0 {
		m.Step(11) // long enough for the server to notice
	}
	if c.Machine().Driver().Token() != "" && m.IntN(5) > 0 {
		_ = c.Reconnect() // it fails for one that has left
	}
}

func (m *randomMatch) leave() {
	pick(m, m.clients).Disconnect()
	m.join()
}

// transfer sends the newest player to a new room, and back. A listen server can open none.
func (m *randomMatch) transfer() {
	const sendNewest = `World.GameMode:StartTask(function()
	  local all, room = World:GetPlayerControllers(), %s
	  print(#Rooms.List(), room and #all > 0 and Rooms.Transfer({ all[#all] }, room, { Luck = math.random(100) }))
	end)`
	m.Server().Apply(&command.Lua{Code: fmt.Sprintf(sendNewest, "Rooms.Create()")})
	m.Step(1.5)
	for _, room := range m.Rooms()[1:] {
		room.(*rig.Game).Server().Apply(&command.Lua{Code: fmt.Sprintf(sendNewest, strconv.Quote(m.Code()))})
		m.Step(1)
		room.Stop()
	}
}

func (m *randomMatch) travel() {
	m.Server().Apply(&command.Travel{Experience: pick(m, m.experiences), NewWorld: m.IntN(2) == 0, Restart: m.IntN(4) == 0})
}

// reload makes an edit that is taken, one that fails at its top level, or one that only clients refuse.
func (m *randomMatch) reload() {
	original, _ := samples().Read("scripts/probe.lua")
	m.Server().Apply(&command.Lua{Code: `require("probe")`})
	edit := pick(m, []string{"", "", "error('a slip')", "require('server.purse')"})
	m.Edit(map[string][]byte{"scripts/probe.lua": fmt.Appendf(nil, "print('edit %d', math.random(100)) %s\n%s", m.Int(), edit, original)})
}

func (m *randomMatch) set() {
	pawn := m.Server().Engine().World().FirstActor(gameplay.PawnClass)
	if pawn != nil {
		place := pawn.Location().Add(geom.Vector{X: m.Float64()})
		m.Server().Apply(&command.SetProperty{Object: peer.AddressOf(&pawn.Object), Property: "Location", Value: peer.StoredValue(schema.Vector(place))})
	}
}

func (m *randomMatch) kick() {
	if players := m.Server().Director().Game().PlayerControllers(); len(players) > 0 {
		m.Server().Apply(&command.Kick{Controller: peer.AddressOf(&pick(m, players).Object), Reason: "bye"})
	}
	m.join()
}

func (m *randomMatch) slow() {
	m.Server().Apply(&command.TimeDilation{Dilation: pick(m, []float64{0.5, 1})})
}

func (m *randomMatch) pause() {
	for range 3 {
		m.Server().StepPaused(1.0 / 30)
	}
}

func (m *randomMatch) upsetStore() {
	m.store.SetAway(false)
	key := save.Key{Name: "Purse", Slot: "shared"}
	old := must(m.store.Load(context.Background(), key))
	// This is another server's write.
	_ = m.store.Swap(context.Background(), key, old.Revision, save.Record{Revision: old.Revision + 1, Version: 1, Data: fmt.Appendf(nil, `{"Coins":%d}`, m.IntN(1000))})
	m.isStoreAway = !m.isStoreAway && m.IntN(2) == 0
	m.store.SetAway(m.isStoreAway)
}

const (
	giveProbes = `for _, pc in ipairs(World:GetPlayerControllers()) do
	  if not (pc.probe and IsValid(pc.probe)) then pc.probe = World:SpawnActor("probe", { Owner = pc }) end
	end`
	poke = `local all = World:GetActorsOfClass(Actor)
	for _, probe in ipairs(World:GetActorsOfClass("probe")) do
	  if probe.Owner then probe:Poke(all[math.random(#all)], { Text = "%s", Spots = { Vector(math.random(), 2, 3) } }) end
	end`
)

func (m *randomMatch) playEverywhere() {
	m.Server().Apply(&command.Lua{Code: giveProbes})
	_ = m.bus.Publish(bus.ScriptTopic("news"), fmt.Append(nil, m.IntN(100))) // as another room, and a number always fits
	for _, c := range m.clients {
		if pc := c.Machine().Controller(); pc != nil && c.IsConnected() {
			m.input(viewport.Take(&c.Machine().Machine, pc)).Apply(pc)
			if m.IntN(4) == 0 {
				texts := append(slices.Repeat([]string{`hi \255`, "ho", "leave", "fail"}, 20), "close", "cheat")
				_, _ = c.Scripts().Console(fmt.Sprintf(poke, pick(m, texts))) // the counts of entries show that it works
			}
		}
	}
	screen := &command.LocalScreen{}
	m.Server().Apply(screen)
	local := &command.LocalInput{Input: m.input(*screen.Picture)}
	local.AddressWidgets(m.Server())
	m.Server().Apply(local)
}

func (m *randomMatch) input(picture viewport.Picture) viewport.Input {
	if picture.Screen != nil && len(picture.Screen.Widgets) > 0 && m.IntN(3) == 0 {
		widget := pick[display.WidgetView](m, picture.Screen.Widgets).ID
		return pick(m, []viewport.Input{{Click: widget}, {Submit: widget, Text: fmt.Sprint(123 + m.IntN(800))}})
	}
	key := pick(m, []string{"GamepadLeftStick", "GamepadLeftStick", "MouseLeft", "MouseRight", "Space", "W"})
	return viewport.Input{Key: key, Value: geom.Vector{X: float64(m.IntN(3) - 1), Y: m.Float64()*2 - 1}}
}
