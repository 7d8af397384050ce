package replication

import (
	"strings"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Client is the NetDriver of a client's engine. Give it to Engine.SetNetDriver.
type Client struct {
	endpoint
	game  ClientGame
	conn  *session.Conn
	token string

	files      *gamefiles.Files
	generation int
	// loading is set while the game compiles scripts. Traffic waits meanwhile.
	loading  bool
	bindings map[bindingKey][]*schema.Property

	received *strings.Builder
	onText   func(string)
	link
	stage
}

// link is what a client knows of one connection.
type link struct {
	welcomed bool
	// hasLevel is false while the world is still that of an earlier connection, whose IDs may be another room's.
	hasLevel bool
	epoch    uint64
	mail     mail
	pending  pendingCalls
}

// stage is what a client knows of one level.
type stage struct {
	// mirror is nil until a level is open.
	mirror   *mirror.Mirror
	openedAt frame
	clock    clock
	copies   int
	gliding  []*proxy
	notices  []notice
	// stuck are actors with a value that was refused, and may fit once other news has come.
	stuck []*mirror.Actor
	// lastCall is the place of the latest call that ran.
	lastCall callPlace
}

var _ interface {
	engine.NetDriver
	engine.NetCounters
} = (*Client)(nil)

// NewClient returns a client over a connection whose hello is an encoded Request.
func NewClient(e *engine.Engine, game ClientGame, conn *session.Conn, config ClientConfig) *Client {
	c := &Client{endpoint: newEndpoint(e, locateOnClient), game: game, conn: conn, bindings: map[bindingKey][]*schema.Property{}}
	if config.Record {
		c.received = &strings.Builder{}
		c.onText = func(text string) { c.received.WriteString(text + "\n") }
	}
	return c
}

// Token returns what to put in the Request of a resume. It is empty until the server has admitted the player.
func (c *Client) Token() string { return c.token }

// Resume goes on over a new connection, whose Request has the Token. The level is opened again.
func (c *Client) Resume(conn *session.Conn) {
	c.countClosed(c.conn)
	c.conn.Abandon()
	c.conn, c.link = conn, link{}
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

// Generation returns that of the server's scripts that the client runs, or 0 before the first.
func (c *Client) Generation() int { return c.generation }

// Received returns every string and script that the client has decoded, if its config says to record them.
func (c *Client) Received() string {
	if c.received == nil {
		return ""
	}
	return c.received.String()
}

// Receive applies what the server has sent, and moves simulated proxies along.
func (c *Client) Receive(dt float64) {
	c.now, c.dt = c.now+dt, dt
	dilation := c.engine.TimeDilation()
	c.clock.offset -= dt * (1 - dilation) // in slow motion, the server's world falls behind this machine's clock
	c.conn.Receive(duration(c.now), (*clientHandler)(c))
	c.readMail()
	if c.mirror != nil && c.mirror.NeedsResync {
		c.mirror.NeedsResync = false
		c.tell(codec.MessageResync, 0)
	}
	c.clock.advance(c.now, max(0, c.conn.Stats().RTT.Seconds()-dt)/2*dilation)
	c.glide()
}

// Send sends the frame's calls.
func (c *Client) Send() {
	c.sendCalls()
	c.conn.Flush(duration(c.now))
}

func (c *Client) tell(kind uint64, number int) {
	var w bitio.Writer
	w.Uint(kind)
	w.Uint(uint64(number))
	_ = c.conn.SendReliable(w.Bytes(nil)) // it fails only once closed, which Closed reports
}

// fail disconnects from a server that cannot be followed.
func (c *Client) fail(reason string) {
	if c.conn.Closed() == nil {
		c.log.Warn("disconnecting from the server", "reason", reason)
	}
	c.conn.Close(reason)
	c.mail = mail{broken: true}
}

// ServerTime returns the server's world time, as well as the client knows it. Within a level it never goes back.
func (c *Client) ServerTime() float64 { return c.clock.serverTime }

// Connections returns the one to the server, while it lasts.
func (c *Client) Connections() []engine.Connection {
	if c.conn.Closed() != nil {
		return nil
	}
	return []engine.Connection{(*serverLink)(c)}
}

// serverLink is the client's connection as the game sees it. It outlasts a resume.
type serverLink Client

func (l *serverLink) Address() string     { return l.conn.RemoteAddr().String() }
func (l *serverLink) RoundTrip() float64  { return l.conn.Stats().RTT.Seconds() }
func (l *serverLink) Close(reason string) { (*Client)(l).Close(reason) }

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
