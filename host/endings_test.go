package host_test

import (
	"log/slog"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/viewport"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/transport"
)

// pagePlayers steps the clients of several pages together, so that none times out while another is waited for.
type pagePlayers struct {
	*server
	all []*viewport.Player
}

func (p *pagePlayers) open(request replication.Request) *viewport.Player {
	p.t.Helper()
	config := peer.Config{Log: slog.New(slog.DiscardHandler), Print: func(string) {}}
	player, err := viewport.Join(config, rooms.Host{}, request, peer.Dialer(p.Addresses().WebSocket, transport.DialConfig{}))
	if err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(player.Leave)
	p.all = append(p.all, player)
	return player
}

func (p *pagePlayers) await(player *viewport.Player, holds func(viewport.Picture) bool) viewport.Status {
	p.t.Helper()
	p.until("a player's picture", func() bool {
		for _, other := range p.all {
			other.Step((5 * time.Millisecond).Seconds())
		}
		return holds(player.Picture())
	})
	return player.Picture().Status
}

func (p *pagePlayers) awaitIn(player *viewport.Player) viewport.Status {
	p.t.Helper()
	return p.await(player, func(picture viewport.Picture) bool { return picture.Screen != nil })
}

func (p *pagePlayers) awaitEnding(player *viewport.Player, want viewport.EndingKind) {
	p.t.Helper()
	if ended := p.await(player, func(picture viewport.Picture) bool { return picture.Status.Ended != nil }).Ended; ended.Kind != want {
		p.t.Errorf("%q is of the kind %s, want %s", ended.Reason, ended.Kind, want)
	}
}

// The page knows a refusal by the host's own words, so this fails if those change.
func TestThePageKnowsEachOfTheHostsRefusals(t *testing.T) {
	p := &pagePlayers{server: serve(t, map[string]string{"gamehost.toml": "max_players = 1\n[rooms]\nmax = 2"}, host.Options{})}
	ann := p.open(replication.Request{Name: "Ann"})
	place := p.awaitIn(ann)
	bob := p.open(replication.Request{Name: "Bob"})
	p.awaitIn(bob)
	p.awaitEnding(p.open(replication.Request{Room: "ZZZZZZ"}), viewport.NoRoom)
	p.awaitEnding(p.open(replication.Request{Room: place.Room}), viewport.RoomFull)
	p.awaitEnding(p.open(replication.Request{}), viewport.ServerFull)
	p.awaitEnding(p.open(replication.Request{Token: place.Room + ".wrong"}), viewport.PlaceLost)
	p.awaitEnding(p.open(replication.Request{Token: "ZZZZZZ.gone"}), viewport.PlaceLost)
	p.awaitIn(p.open(replication.Request{Token: place.Token}))
	p.awaitEnding(ann, viewport.Elsewhere)
	p.stop()
	p.awaitEnding(bob, viewport.ShutDown)
	p.awaitEnding(p.open(replication.Request{}), viewport.Unreachable)

	p = &pagePlayers{server: serve(t, map[string]string{
		"gamehost.toml": "[jwt]\nkey = \"key\"\nalgorithm = \"HS256\"\naudience = \"game\"",
		"key":           "a key of at least thirty-two bytes, for this test",
	}, host.Options{})}
	p.awaitEnding(p.open(replication.Request{Credential: "no token"}), viewport.NotSignedIn)
}
