// Package client is the net driver of a client. A server's message passes through three stages:
//
//	inbox.go     holds it until its turn: the scripts have loaded, and earlier frames are applied
//	../mirror    decodes it into plain state, which knows no engine, and lists what changed
//	proxy.go     applies those changes to the engine's actors, and runs the calls
//
// Start reading at Client.Receive. docs/replication-internals.md has a glossary.
package client

import (
	"log/slog"
	"strings"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

type frame = codec.Frame

// Game is what a Client needs of the game.
type Game interface {
	// UseScripts loads the server's files, or reloads to them, and calls done once, between two
	// frames or at the start of one. The client applies no traffic until then.
	UseScripts(files *gamefiles.Files, done func(error))
	// OpenLevel makes a new world: on joining, on travel and on a resume.
	OpenLevel(name string) error
	// Class finds a class by its ID.
	Class(id string) (*engine.Class, error)
}

// Config tunes a Client.
type Config struct {
	// Record keeps all that Received returns, without bound. It is for tests.
	Record bool
}

// Client is the NetDriver of a client's engine. Its exported methods are public, through replication.Client.
type Client struct {
	engine *engine.Engine
	log    *slog.Logger
	game   Game
	conn   *session.Conn
	token  string
	// now is the sum of the times that Receive was given, and dt is the last of them.
	now, dt float64

	files      *gamefiles.Files
	generation int
	// loadingScripts is set while the game compiles them. Messages wait in the inbox meanwhile.
	loadingScripts bool
	bindings       map[bindingKey][]*schema.Property
	rpcs           endpoint.RPCTable

	encoder codec.Encoder
	traffic endpoint.Traffic
	// recorded and onText, which writes to it, are nil unless Config.Record is set.
	recorded *strings.Builder
	onText   func(string)

	sessionState
	levelState
}

// sessionState is the part of a client that starts afresh when it resumes.
type sessionState struct {
	welcomed bool
	// hasLevel is false while the world is still that of an earlier connection, whose IDs may be another room's.
	hasLevel bool
	// epoch counts the Scripts and Level messages that it has handled.
	epoch    uint64
	inbox    inbox
	outgoing outgoingCalls
}

// levelState is the part of a client that starts afresh with each level.
type levelState struct {
	// mirror is nil until a level is open.
	mirror        *mirror.Mirror
	levelOpenedAt frame
	clock         serverClock
	actorCount    int
	referrers     referrerIndex
	// interpolating are the proxies that have waypoints.
	interpolating []*proxy
	repNotifies   []repNotify
	// unapplied are the actors with a value that the engine refused. It is tried again in each frame.
	unapplied []*mirror.Actor
	// lastCall is the position of the latest call that has run.
	lastCall callPosition
}

var _ interface {
	engine.NetDriver
	engine.NetCounters
} = (*Client)(nil)

// New returns a client over a connection whose hello is an encoded Request.
func New(e *engine.Engine, game Game, conn *session.Conn, config Config) *Client {
	log := e.Log().With("category", "net")
	c := &Client{
		engine: e, log: log, game: game, conn: conn,
		bindings: map[bindingKey][]*schema.Property{},
		encoder:  codec.Encoder{Locate: addressOf},
		traffic:  endpoint.NewTraffic(log),
	}
	if config.Record {
		c.recorded = &strings.Builder{}
		c.onText = func(text string) { c.recorded.WriteString(text + "\n") }
	}
	return c
}

// Token returns what to put in the Request of a resume. It is empty until the server has admitted the player.
func (c *Client) Token() string { return c.token }

// Resume goes on over a new connection, whose Request has the Token. The level is opened again.
func (c *Client) Resume(conn *session.Conn) {
	c.traffic.CountClosed(c.conn)
	c.conn.Abandon()
	c.conn = conn
	c.sessionState = sessionState{}
}

// Close leaves the game, and tells the server why.
func (c *Client) Close(reason string) {
	c.sendCalls()
	c.conn.Close(reason)
}

// Closed says why the connection ended, or is nil while it lasts. A session.Dropped one is worth resuming.
func (c *Client) Closed() *session.CloseError { return c.conn.Closed() }

// IsConnected reports whether the server has admitted the player, and the connection lasts.
func (c *Client) IsConnected() bool { return c.welcomed && c.conn.Closed() == nil }

// WasAdmitted reports whether the server has admitted the player on this connection, which may have ended since.
func (c *Client) WasAdmitted() bool { return c.welcomed }

// HasLevel reports whether the client's world is one that was opened on this connection.
func (c *Client) HasLevel() bool { return c.hasLevel }

// IsServerPaused reports whether the server says that its game stands still.
func (c *Client) IsServerPaused() bool { return c.conn.IsPeerPaused() }

// Generation returns that of the server's scripts that the client runs, or 0 before the first.
func (c *Client) Generation() int { return c.generation }

// Received returns every string and script that the client has decoded, if its config says to record them.
func (c *Client) Received() string {
	if c.recorded == nil {
		return ""
	}
	return c.recorded.String()
}

// Stats returns the counts of traffic since the client was made.
func (c *Client) Stats() engine.NetStats {
	stats := c.traffic.Stats()
	endpoint.AddConnection(&stats, (*serverConnection)(c), c.conn.Stats(), c.actorCount)
	return stats
}

// Receive applies what the server has sent, and moves simulated proxies along.
func (c *Client) Receive(dt float64) {
	c.now += dt
	c.dt = dt
	dilation := c.engine.TimeDilation()
	c.clock.offset -= dt * (1 - dilation) // In slow motion, the server's world falls behind this machine's clock.

	c.conn.Receive(endpoint.Duration(c.now), (*sessionHandler)(c))
	c.readInbox()
	if c.mirror != nil && c.mirror.NeedsResync {
		c.mirror.NeedsResync = false
		c.sendControl(codec.MessageResync, 0)
	}

	// The round trip includes about one frame of waiting, which is not time on the way.
	oneWay := max(0, c.conn.Stats().RTT.Seconds()-dt) / 2
	c.clock.advance(c.now, oneWay*dilation)
	c.interpolate()
}

// Send sends the frame's calls.
func (c *Client) Send() {
	c.sendCalls()
	c.conn.Flush(endpoint.Duration(c.now))
}

// KeepAlive keeps the connection open for dt seconds while game code is held up in the middle of a frame.
// It runs no game code. What arrives waits, as it does while scripts load.
func (c *Client) KeepAlive(dt float64) {
	c.now += dt
	c.conn.KeepAlive(endpoint.Duration(dt), (*sessionHandler)(c))
}

func (c *Client) sendControl(kind uint64, number int) {
	var w bitio.Writer
	w.Uint(kind)
	w.Uint(uint64(number))
	_ = c.conn.SendReliable(w.Bytes(nil)) // It fails only once the session is closed, which Closed reports.
}

// fail disconnects from a server that the client cannot follow.
func (c *Client) fail(reason string) {
	if c.conn.Closed() == nil {
		c.log.Warn("disconnecting from the server", "reason", reason)
	}
	c.conn.Close(reason)
	c.inbox = inbox{failed: true}
}

// Connections returns the one to the server, while it lasts.
func (c *Client) Connections() []engine.Connection {
	if c.conn.Closed() != nil {
		return nil
	}
	return []engine.Connection{(*serverConnection)(c)}
}

// serverConnection is the client's connection as the game sees it. It outlasts a resume.
type serverConnection Client

func (s *serverConnection) Address() string     { return s.conn.RemoteAddr().String() }
func (s *serverConnection) RoundTrip() float64  { return s.conn.Stats().RTT.Seconds() }
func (s *serverConnection) Close(reason string) { (*Client)(s).Close(reason) }

// WorldChanged is called by the engine.
func (c *Client) WorldChanged(*engine.World) {}

// Added is never called on a client.
func (c *Client) Added(*engine.Object) {}

// Removed is never called on a client.
func (c *Client) Removed(*engine.Object) {}

// Changed is never called on a client.
func (c *Client) Changed(*engine.Object) {}

// Notice is never called on a client.
func (c *Client) Notice(*engine.Actor, engine.Notice) {}

// emptied returns a slice of no length that reuses the memory of items, and keeps none of them alive.
func emptied[T any](items []T) []T {
	clear(items)
	return items[:0]
}
