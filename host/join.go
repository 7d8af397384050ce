package host

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/internal/stdio"
	"github.com/gamehost/gamehost/internal/translation"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

// MaxJoinCount bounds JoinRequest.Count.
const MaxJoinCount = 5000

// JoinRequest says which server to join, and as whom.
type JoinRequest struct {
	// Address is a host:port for UDP, or a ws:// or wss:// URL.
	Address string
	Name    string
	// Room is a playlist's name, a room's code, or "new:" and a playlist's name for a private room.
	// Empty means the playlist that the server was started with.
	Room string
	// Language is the player's, such as "ko", or several with commas between them. Empty means the game's first.
	Language string
	// Options go to the GameMode's PreLogin.
	Options map[string]string
	// Credentials holds one for each client: the secret behind its anonymous id, or a JWT.
	// A client that has none gets a new secret.
	Credentials []string
	// ServerKey, if set, is the only public key that the server may have.
	ServerKey string
	// Count is how many clients join, each with a number after its name. Zero means one.
	Count int
}

// Join plays as a client without a window until ctx ends, and then leaves in order.
// It returns why, if a client was refused, dropped or failed, or had not got in by then.
func Join(ctx context.Context, request JoinRequest, settings config.Config, options Options) error {
	if request.Count < 0 || request.Count > MaxJoinCount {
		return fmt.Errorf("from 1 to %d clients can join at once, got %d", MaxJoinCount, request.Count)
	}
	if err := translation.CheckPreference(request.Language); err != nil {
		return err
	}
	dial := transport.DialConfig{Conditioner: &transport.Conditioner{}}
	dial.Conditioner.Set(options.Conditions)
	dial.Timeout = settings.Net.Timeout
	if request.ServerKey != "" {
		var err error
		if dial.ServerKey, err = session.ParsePublicKey(request.ServerKey); err != nil {
			return err
		}
	}
	shared := options.live(settings).machineConfig(settings)
	stdio.ReportTo(shared.Log)
	defer stdio.Flush()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var clients sync.WaitGroup
	var first error
	var once sync.Once
	for i := range max(request.Count, 1) {
		g := guest{request: request, config: shared, dial: dial, tickRate: settings.TickRate, credential: rand.Text()}
		if i < len(request.Credentials) {
			g.credential = request.Credentials[i]
		}
		if g.config.Seed += int64(i); request.Count > 1 && request.Name != "" {
			g.request.Name += " " + strconv.Itoa(i+1)
		}
		clients.Go(func() {
			if err := g.play(ctx); err != nil {
				once.Do(func() { first = err })
				cancel()
			}
		})
	}
	clients.Wait()
	return first
}

type guest struct {
	request    JoinRequest
	config     peer.Config
	dial       transport.DialConfig
	tickRate   int
	credential string
}

func (g guest) play(ctx context.Context) error {
	hello := replication.Request{Name: g.request.Name, Options: g.request.Options, Room: g.request.Room, Credential: g.credential, Language: g.request.Language}
	client, err := peer.Connect(g.config, rooms.Host{}, hello, peer.Dialer(g.request.Address, g.dial), replication.ClientConfig{})
	if err != nil {
		return err
	}
	defer client.Stop("The player left")
	clock := room.NewClock(g.tickRate)
	defer clock.Stop()
	for joined, code := false, ""; ; {
		select {
		case <-ctx.Done():
			if !joined && errors.Is(ctx.Err(), context.DeadlineExceeded) {
				return fmt.Errorf("could not join %s in the time given; is a server running there?", g.request.Address)
			}
			return nil
		case <-clock.Due():
			client.Step(clock.Advance(time.Now()))
		}
		switch closed := client.Driver().Closed(); {
		case client.Err() != nil:
			return client.Err()
		case closed != nil && joined:
			return fmt.Errorf("disconnected: %s", closed.Reason)
		case closed != nil:
			return fmt.Errorf("could not join %s: %s", g.request.Address, closed.Reason)
		case code != client.Room() && client.Driver().HasLevel() && client.IsLoaded() && client.Controller() != nil && client.Controller().PlayerState() != nil:
			joined, code = true, client.Room()
			g.config.Log.Info("joined "+client.Director().Current().Name, "category", "host", "name", client.Controller().PlayerState().PlayerName(),
				"room", code)
		}
	}
}
