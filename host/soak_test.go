package host_test

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
	"github.com/gamehost/gamehost/scripting"
)

const (
	soakTickRate = 10
	// A soak shorter than this has no steady figures under load.
	steadyTime  = time.Minute
	busySamples = 15
)

// soakSettings reads how long the clients come and go, as in SOAK_TIME=20m, the seed of their choices,
// and their number. Two cores cannot carry all 200 under the race detector.
func soakSettings(t *testing.T) (length time.Duration, seed, clients uint64) {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("SOAK_TIME"), "6s"))
	if err != nil || length < time.Second {
		t.Fatal("SOAK_TIME takes a time of a second or more, such as 20m")
	}
	if seed, err = strconv.ParseUint(cmp.Or(os.Getenv("SOAK_SEED"), "1"), 10, 64); err != nil {
		t.Fatal("SOAK_SEED takes a whole number")
	}
	if clients, err = strconv.ParseUint(cmp.Or(os.Getenv("SOAK_CLIENTS"), "200"), 10, 64); err != nil {
		t.Fatal("SOAK_CLIENTS takes a whole number")
	}
	t.Logf("seed %d", seed)
	return length, seed, clients
}

var soakGame = map[string]string{
	"gamehost.toml": fmt.Sprintf(`tick_rate = %d
max_players = 8
rooms.empty_timeout = 0.5
net = { timeout = 2, reconnect_grace = 2 }`, soakTickRate),
	"experiences/main.lua": `return Experience{ GameMode = "server.mode", PawnData = PawnData{ PawnClass = "hero" } }`,
	"scripts/server/mode.lua": `
local Mode = Class("Mode", GameMode)
function Mode:PostLogin(pc) pc.PlayerState.Score = 1 end
return Mode`,
	"scripts/hero.lua": `
local Spark = Class("Spark", Actor, { Replicates = true })
function Spark:BeginPlay() if self:HasAuthority() then self:After(1, "Destroy") end end

local Hero = Class("Hero", Pawn, {
  Properties = { Steps = Type.Int{ Replicate = "All" } },
  RPCs = { Step = Rpc.Server{} },
})
function Hero:BeginPlay()
  self:StartTask(function()
    while true do
      Wait(2)
      if self:IsLocallyControlled() then self:Step() end
    end
  end)
end
function Hero:Step()
  self.Steps = self.Steps + 1
  self.Location = Vector(math.random(20), math.random(20), 0)
  World:SpawnActor(Spark, { Location = self.Location })
end
return Hero`,
}

// soak is clients that join, play, drop, resume, leave and vanish, over UDP and WebSocket.
type soak struct {
	t         *testing.T
	addresses host.Addresses
	// stay is the longest that a client plays on one connection.
	stay time.Duration
	// lost counts the connections that timed out, and the resumes that came too late, on a busy machine.
	joins, resumes, leaves, vanishes, lost atomic.Int64
}

// failOnError is a log that keeps nothing, so that it does not grow.
type failOnError struct{ t *testing.T }

func (f failOnError) Write(line []byte) (int, error) {
	f.t.Errorf("%s", line)
	return len(line), nil
}

func errorLog(t *testing.T) *slog.Logger {
	return slog.New(slog.NewTextHandler(failOnError{t}, &slog.HandlerOptions{Level: slog.LevelError}))
}

// quietClient has no limit on a script's time, which a busy machine would pass.
func quietClient(t *testing.T) peer.Config {
	limits := scripting.DefaultLimits()
	limits.Time = scripting.Unlimited
	return peer.Config{Limits: limits, Log: errorLog(t), Print: func(string) {}}
}

func TestSoak(t *testing.T) {
	soakTime, seed, clientCount := soakSettings(t)
	s := serve(t, soakGame, host.Options{Log: errorLog(t)})
	k := &soak{t: t, addresses: s.Addresses(), stay: min(soakTime/4, 20*time.Second)}
	phase := func(round uint64, length time.Duration) (busy []usage, idle usage) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		var clients sync.WaitGroup
		started, resumed := time.Now(), k.resumes.Load()
		for i := range clientCount {
			clients.Go(func() {
				for random := rand.New(rand.NewPCG(seed+round, i)); ctx.Err() == nil && !t.Failed(); {
					k.visit(ctx, random)
				}
			})
		}
		for i := 0; i < busySamples && length >= steadyTime; i++ {
			time.Sleep(time.Until(started.Add(length * time.Duration(i+1) / (busySamples + 1))))
			busy = append(busy, measure())
		}
		time.Sleep(time.Until(started.Add(length)))
		// A busy machine takes longer to get as far as a resume.
		for k.resumes.Load() == resumed && !t.Failed() && time.Since(started) < length+patience {
			time.Sleep(10 * time.Millisecond)
		}
		cancel()
		clients.Wait()
		s.until("the rooms to close", func() bool { rooms := s.Rooms().Rooms; return len(rooms) == 1 && rooms[0].Players == 0 })
		s.awaitMetric("gamehost_rooms", 1)
		return busy, measure()
	}
	s.awaitMetric("gamehost_rooms", 1)
	unused := goroutines()
	_, before := phase(0, min(soakTime/4, 20*time.Second)) // fills pools and caches
	busy, after := phase(1, soakTime)
	// Goodbyes and closed sockets linger for a moment.
	s.until("goroutines to end", func() bool { return goroutines() <= unused })
	before.goroutines, after.goroutines = unused, goroutines()

	t.Logf("%d joins, %d resumes, %d leaves, %d vanished, %d lost, in %.0f rooms", k.joins.Load(), k.resumes.Load(),
		k.leaves.Load(), k.vanishes.Load(), k.lost.Load(), s.metric("gamehost_rooms_opened_total"))
	t.Logf("idle: %v before, %v after", before, after)
	if after.heap > before.heap+2<<20 {
		t.Error("the idle host's memory grew")
	}
	if soakTime >= steadyTime {
		early, late := median(busy[:busySamples/3]), median(busy[busySamples*2/3:])
		t.Logf("busy: %v in the first third, %v in the last, of %v", early, late, busy)
		if late.heap > early.heap*5/4 || late.goroutines > early.goroutines*5/4 {
			t.Error("memory or goroutines grew under load")
		}
	}
	if k.resumes.Load() == 0 || s.metric("gamehost_script_errors_total")+s.metric("gamehost_room_failures_total") > 0 {
		t.Error("nobody resumed, or a script or a room failed")
	}
}

type usage struct {
	heap       uint64
	goroutines int
}

func (u usage) String() string {
	return fmt.Sprintf("%.1f MB/%d goroutines", float64(u.heap)/1e6, u.goroutines)
}

func measure() usage {
	runtime.GC()
	runtime.GC() // a sync.Pool takes two to empty
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return usage{stats.HeapAlloc, goroutines()}
}

var idleWorker = regexp.MustCompile(`\]:\ngithub.com/panjf2000/ants/v2\.\(\*goWorker\)`)

// goroutines leaves out the idle workers of gnet's pool, which end by themselves within 20 s.
func goroutines() int {
	stacks := make([]byte, 4<<20)
	stacks = stacks[:runtime.Stack(stacks, true)]
	return bytes.Count(stacks, []byte("\n\ngoroutine ")) + 1 - len(idleWorker.FindAll(stacks, -1))
}

func median(samples []usage) usage {
	return slices.SortedFunc(slices.Values(samples), func(a, b usage) int { return int(a.heap) - int(b.heap) })[len(samples)/2]
}

func (k *soak) dial(request replication.Request, random *rand.Rand) *session.Conn {
	address := k.addresses.UDP
	if random.IntN(4) == 0 {
		address = k.addresses.WebSocket
	}
	var dial transport.DialConfig
	dial.Hello, _ = request.Encode() // it is short, and plain text
	conn, err := transport.Dial(address, dial)
	if err != nil {
		panic(err) // the address is the host's own
	}
	return conn
}

// visit is one player, from its join to when it leaves or vanishes.
func (k *soak) visit(ctx context.Context, random *rand.Rand) {
	var request replication.Request
	if random.IntN(20) == 0 {
		request.Room = "new:"
	}
	conn := k.dial(request, random)
	client := peer.NewClient(quietClient(k.t), conn, replication.ClientConfig{})
	defer client.Stop("The player left")
	for number := 0; k.play(ctx, client, time.Duration(random.Int64N(int64(k.stay)))); {
		arrived := client.Controller().PlayerState().PlayerID()
		switch {
		case request.Token == "":
			k.joins.Add(1)
		case arrived == number && client.Room() == rooms.CodeOf(request.Token):
			k.resumes.Add(1)
		default:
			k.t.Errorf("player %d resumed as player %d, or in another room", number, arrived)
		}
		number, request.Token = arrived, client.Driver().Token()
		switch choice := random.IntN(10); {
		case choice < 4 || ctx.Err() != nil:
			k.leaves.Add(1)
			return
		case choice == 4:
			k.vanishes.Add(1)
			conn.Abandon()
			return
		}
		conn.Abandon()
		time.Sleep(time.Duration(random.Int64N(int64(500 * time.Millisecond))))
		conn = k.dial(request, random)
		client.Driver().Resume(conn)
	}
}

// play steps a client until it has been in the match for a time, and reports whether it still is.
func (k *soak) play(ctx context.Context, client *peer.Client, stay time.Duration) bool {
	clock := room.NewSharedClock(soakTickRate)
	defer clock.Stop()
	// The world of the last connection lasts until the new one has opened the level again.
	for stale := client.Engine().World(); ; {
		dt := clock.Advance(<-clock.Due())
		client.Step(dt)
		switch closed, pc := client.Driver().Closed(), client.Controller(); {
		case client.Err() != nil:
			k.t.Errorf("a client failed: %v", client.Err())
			return false
		case closed != nil && (closed.Cause == session.Dropped || strings.HasPrefix(closed.Reason, "cannot resume")):
			k.lost.Add(1)
			return false
		case closed != nil:
			k.t.Errorf("a client was disconnected: %s", closed.Reason)
			return false
		case client.Engine().World() != stale && client.IsLoaded() && pc != nil && pc.PlayerState() != nil:
			if stay -= time.Second / soakTickRate; stay <= 0 || ctx.Err() != nil {
				return true
			}
		}
	}
}
