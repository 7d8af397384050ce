//go:build unix

package tests

import (
	"context"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/internal/testpostgres"
)

var (
	upsets      = flag.Int("upsets", 4, "how often TestNoItemIsMadeOrLost kills or pauses a host")
	upsetSeed   = flag.Uint64("upset-seed", 1, "the seed of that test's choices")
	isExclusive = flag.Bool("exclusive", true, "whether that test's saves are exclusive; without, it must fail")
)

const traders, itemsEach = 6, 5

// Like most games, this one plays with a copy of the save's items, and writes that back. So it relies on Exclusive.
const tradingGame = `
	local Bag = Class("Bag", SaveGame, {
		Exclusive = %v, AutosaveInterval = 0.2,
		Properties = { Items = Type.List{ Of = Type.String }, Beats = 0 },
	})
	function Bag:OnLoaded()
		if self:Exists() then return end
		for n = 1, %d do table.insert(self.Items, self.Slot .. "/" .. n) end
	end

	local function copy(list)
		local copied = {}
		for i, item in ipairs(list) do copied[i] = item end
		return copied
	end

	local Mode = Class("Mode", GameMode, { PlayerSaveClass = Bag })
	function Mode:BeginPlay() self:Every(0.05, "Beat") end
	function Mode:OnPlayerSaveLoaded(pc, save)
		pc.items = copy(save.Items)
		if pc.TransferredFrom then print("arrived" .. (pc.TransferredFrom:sub(-1) == Room.Address:sub(-1) and "" or " from afar")) end
	end
	function Mode:OnPlayerSaveLost(pc, problem)
		print(problem)
		pc:Kick()
	end
	function Mode:Logout(pc)
		if pc.items then pc.SaveGame.Items = pc.items end
	end

	function Mode:Beat()
		local here = {}
		for _, pc in ipairs(World:GetPlayerControllers()) do
			if pc.items and pc.SaveGame:IsWritable() then table.insert(here, pc) end
		end
		if #here == 0 then return end
		local one, other = here[math.random(#here)], here[math.random(#here)]
		if one.Id ~= other.Id then self:StartTask("Trade", one, other) end
		if math.random(20) == 1 then self:StartTask(function() Rooms.Transfer({ one }, "main@host" .. math.random(0, 1)) end) end
		one.SaveGame.Beats = one.SaveGame.Beats + 1
	end

	function Mode:Trade(giver, taker)
		if #giver.items == 0 then return end
		local ok = GetSubsystem(SaveGameSubsystem):SaveTogether({ giver.SaveGame, taker.SaveGame }, function()
			table.insert(taker.items, table.remove(giver.items, math.random(#giver.items)))
			giver.SaveGame.Items, taker.SaveGame.Items = giver.items, taker.items
		end)
		print(ok and "traded" or "undone")
		for _, pc in ipairs(ok and {} or { giver, taker }) do
			if IsValid(pc) then pc.items = copy(pc.SaveGame.Items) end
		end
	end

	return Experience{ GameMode = Mode }`

// tradingFleet is two hosts on one database.
type tradingFleet struct {
	*testing.T
	folder    string
	db        *sql.DB
	hosts     [2]*process
	addresses [2]atomic.Value
	// past holds the hosts that were killed.
	past []*process
}

func (f *tradingFleet) startHost(n int) {
	const anyPort = "127.0.0.1:0"
	name := func(cmd *exec.Cmd) { cmd.Env = append(cmd.Environ(), fmt.Sprint("GAMEHOST_ROOMS_HOST_NAME=host", n)) }
	f.hosts[n] = startWith(f.T, f.folder, name, "run", "--production", "--listen", anyPort, "--http", anyPort, "--admin", "off")
	f.addresses[n].Store(f.hosts[n].await(`gamehost join (\S+)`)[1])
}

func (f *tradingFleet) count(line string) (total int) {
	for _, p := range slices.Concat(f.past, f.hosts[:]) {
		total += strings.Count(p.text(), line)
	}
	return total
}

// checkItems reads every save in one statement. Each stored bag brought its own items into the game, and no others exist.
func (f *tradingFleet) checkItems() {
	f.Helper()
	var want, got []string
	for _, row := range queryRows(f.T, f.db, `SELECT slot, data FROM gamehost_saves`) {
		var bag struct{ Items []string }
		noError(f.T, json.Unmarshal([]byte(row[1].(string)), &bag))
		got = append(got, bag.Items...)
		for n := 1; n <= itemsEach; n++ {
			want = append(want, fmt.Sprint(row[0], "/", n))
		}
	}
	slices.Sort(want)
	if slices.Sort(got); !slices.Equal(got, want) {
		f.Fatalf("seed %d: after %d trades there are %d items, of which %d differ; want %d",
			*upsetSeed, f.count("traded\n"), len(got), len(slices.Compact(got)), len(want))
	}
}

// watch checks the items again and again until isDone.
func (f *tradingFleet) watch(what string, isDone func() bool) {
	f.Helper()
	for deadline := time.Now().Add(patience); !isDone(); time.Sleep(50 * time.Millisecond) {
		if f.checkItems(); time.Now().After(deadline) {
			f.Fatalf("seed %d: gave up waiting for %s:\n%s\n%s", *upsetSeed, what, f.hosts[0].text(), f.hosts[1].text())
		}
	}
}

func (f *tradingFleet) awaitTrades(more int) {
	f.Helper()
	goal := f.count("traded\n") + more
	f.watch("trades", func() bool { return f.count("traded\n") >= goal })
}

// visit is one device of a player. It joins either host for a while, again and again.
func (f *tradingFleet) visit(ctx context.Context, name string, random *rand.Rand) {
	for ctx.Err() == nil {
		request := host.JoinRequest{Address: f.addresses[random.IntN(2)].Load().(string), Name: name, Credentials: []string{"the secret of " + name}}
		stay, cancel := context.WithTimeout(ctx, time.Duration(500+random.IntN(3000))*time.Millisecond)
		// It is often kicked, or finds the host dead.
		_ = host.Join(stay, request, loopbackSettings(), host.Options{Output: io.Discard, Log: slog.New(slog.DiscardHandler)})
		<-stay.Done()
		cancel()
	}
}

func TestNoItemIsMadeOrLost(t *testing.T) {
	t.Parallel()
	database := testpostgres.NewDatabase(t)
	f := &tradingFleet{T: t, folder: t.TempDir(), db: openDatabase(t, "pgx", database)}
	save(t, f.folder, map[string]string{
		"experiences/main.lua": fmt.Sprintf(tradingGame, *isExclusive, itemsEach),
		"gamehost.toml":        fmt.Sprintf("saves = { store = %q, lease_time = 1 }\n[[playlist]]\nname = 'main'\nexperience = 'main'", database),
	})
	f.startHost(0)
	f.startHost(1)

	ctx, stopVisits := context.WithCancel(t.Context())
	var devices sync.WaitGroup
	defer devices.Wait()
	defer stopVisits()
	for device := range 2 * traders {
		devices.Go(func() {
			f.visit(ctx, fmt.Sprint("Trader ", device/2), rand.New(rand.NewPCG(*upsetSeed, uint64(1+device))))
		})
	}
	for deadline := time.Now().Add(patience); f.count("traded\n") == 0 && time.Now().Before(deadline); {
		time.Sleep(50 * time.Millisecond) // until there are tables to check
	}

	random := rand.New(rand.NewPCG(*upsetSeed, 0))
	for upset := range *upsets {
		f.awaitTrades(5 + random.IntN(10))
		n := random.IntN(2)
		if upset%2 == 0 {
			f.hosts[n].signal(syscall.SIGKILL)
			f.past = append(f.past, f.hosts[n])
			f.startHost(n)
			continue
		}
		// Most pauses outlast the leases.
		until := time.Now().Add(time.Duration(500+random.IntN(3000)) * time.Millisecond)
		f.hosts[n].signal(syscall.SIGSTOP)
		f.watch("the pause", func() bool { return time.Now().After(until) })
		f.hosts[n].signal(syscall.SIGCONT)
	}
	f.awaitTrades(5)
	f.watch("a transfer and a second login", func() bool { return f.count("arrived") > 0 && f.count("has left this room") > 0 })

	stopVisits()
	for _, p := range f.hosts {
		p.signal(syscall.SIGINT)
		f.watch("the hosts to stop", func() bool { return !p.isRunning() })
	}
	f.checkItems()
	if faults := f.count("internal error") + f.count("panic"); faults > 0 {
		t.Errorf("seed %d: the hosts had %d faults", *upsetSeed, faults)
	}
	t.Logf("%d trades, and %d undone; %d transfers, %d of them between hosts; %d saves handed to a second login, and %d taken from a paused host; %d late writes refused",
		f.count("traded\n"), f.count("undone\n"), f.count("arrived"), f.count("from afar"),
		f.count("opened somewhere else\n"), f.count("has taken it over\n"), f.count("came too late"))
}
