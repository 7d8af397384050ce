package host_test

import (
	"context"
	"flag"
	"log/slog"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/config"
)

var travellers = flag.Int("travellers", 40, "how many players go into dungeons and back; a multiple of 20")

// A hub waits until it is full. It then sends its players off in fours, and each dungeon sends them back.
var hubsAndDungeons = map[string]string{
	"gamehost.toml": `
tick_rate = 10
rooms = { max = 1000, empty_timeout = 3600 }
net = { timeout = 120, max_connections_per_address = "unlimited" }
playlist = [{ name = "hub", experience = "main", max_players = 20 }, { name = "dungeon", experience = "dungeon", max_players = 4 }]`,
	"experiences/dungeon.lua": `return Experience{ GameMode = "server.dungeon" }`,
	// On a machine that is overloaded, a room may take too long to answer. The party then stays, and asks again.
	"scripts/server/send.lua": `
return function(...)
  repeat
    local ok, problem = Rooms.Transfer(...)
    assert(ok or problem:find("did not answer"), problem)
    if not ok then print("again") end
  until ok
end`,
	"scripts/server/mode.lua": `
local Hub = Class("Hub", GameMode)
function Hub:HandleStartingNewPlayer(pc)
  Hub.Super.HandleStartingNewPlayer(self, pc)
  if pc.TransferredFrom then return print("back", pc.Id, pc.TransferPayload.Party) end
  self.ready = (self.ready or 0) + 1
  if self.ready < 20 then return end
  Room:SetLocked(true)
  Room:SetInfo{ Away = 20 }
  local all = World:GetPlayerControllers()
  for first = 1, 20, 4 do
    self:StartTask(function()
      require("server.send")({ unpack(all, first, first + 3) }, "new:dungeon")
    end)
  end
end
return Hub`,
	"scripts/server/dungeon.lua": `
local Dungeon = Class("Dungeon", GameMode)
function Dungeon:HandleStartingNewPlayer(pc)
  Dungeon.Super.HandleStartingNewPlayer(self, pc)
  self.ready = (self.ready or 0) + 1
  if self.ready < 4 then return end
  self:StartTask(function() require("server.send")(World:GetPlayerControllers(), pc.TransferredFrom, { Party = Room.Code }) end)
end
return Dungeon`,
}

func TestPlayersGoIntoDungeonsAndBack(t *testing.T) {
	t.Parallel()
	count, started := *travellers, time.Now()
	s := serve(t, hubsAndDungeons, host.Options{})
	settings := config.Default()
	settings.TickRate, settings.Net.Timeout = 10, 2*time.Minute
	var groups []*running
	for _, address := range []string{s.Addresses().UDP, s.Addresses().WebSocket} {
		options := host.Options{Log: slog.New(slog.DiscardHandler)}
		group := newRunning(t, &options)
		group.start(func(ctx context.Context) error {
			return host.Join(ctx, host.JoinRequest{Address: address, Count: count / 2}, settings, options)
		})
		groups = append(groups, group)
	}
	// Each wait is for one more line of the host's, so the full size is given as long as it goes on making progress.
	for text := ""; strings.Count(text, "back\t") < count; text = s.String() {
		s.until("the players to be back", func() bool {
			time.Sleep(50 * time.Millisecond)
			for _, group := range groups {
				if group.hasEnded() {
					t.Fatalf("a player was lost: %v", group.err)
				}
			}
			return len(s.String()) > len(text)
		})
	}
	t.Logf("%d players were back after %s; %d transfers were asked for again", count, time.Since(started).Round(time.Millisecond), strings.Count(s.String(), "again\n"))

	ids, parties := map[string]bool{}, map[string]int{}
	for _, line := range regexp.MustCompile(`back\t(\S+)\t(\w+)`).FindAllStringSubmatch(s.String(), -1) {
		ids[line[1]] = true
		parties[line[2]]++
	}
	if len(ids) != count || len(parties) != count/4 {
		t.Errorf("%d different players came back, from %d dungeons; want %d from %d", len(ids), len(parties), count, count/4)
	}
	s.awaitMetric("gamehost_connections", float64(count))
	_, listed := get(t, s.Addresses().WebSocket+"/rooms")
	if full := strings.Count(listed, `"players":20,"max_players":20,"locked":true,"info":{"Away":20}}`); full != count/20 {
		t.Errorf("%d hubs are listed as full again, want %d: %s", full, count/20, listed)
	}
	if strings.Contains(s.String(), "level=ERROR") {
		t.Errorf("the host logged an error:\n%s", s)
	}
}
