package rig

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting"
)

// Client is one client of a Game.
type Client struct {
	probe
	game    *Game
	client  *machine.Client
	request replication.Request
	conn    *session.Conn
	// label travels as the request's room, which is how the game finds the client's player.
	label    string
	player   *gameplay.Player
	reported bool
}

// Join implements scripting.RigGame.
func (g *Game) Join(join scripting.RigJoin) (scripting.RigClient, error) {
	c, err := g.JoinClient(join)
	if err != nil {
		return nil, err
	}
	return c, nil
}

// JoinClient adds a client. Unless told not to wait, it returns when the client has caught up, or why it could not.
func (g *Game) JoinClient(join scripting.RigJoin) (*Client, error) {
	g.joins++
	number := g.joins
	c := &Client{game: g, label: strconv.Itoa(number)}
	c.request = replication.Request{Name: join.Name, Options: join.Options, Room: c.label, Credential: "number " + c.label}
	if join.Name != "" {
		c.request.Credential = "name " + join.Name // so that a player who comes back has the same id
	}
	if err := c.dial(); err != nil {
		return nil, err
	}
	settings := c.machineConfig(g.rig, g.seed+int64(number))
	settings.Debugging = g.rig.Debugging.Named("Client " + cmp.Or(join.Name, c.label))
	c.client = machine.NewClient(settings, c.conn, replication.ClientConfig{Record: !g.rig.Forgetful})
	c.machine = &c.client.Machine
	g.clients = append(g.clients, c)
	if join.NoWait {
		return c, nil
	}
	if err := c.catchUp(); err != nil {
		c.Errors() // the test has no client to read them from, and gets the reason instead
		return nil, err
	}
	return c, nil
}

func (c *Client) dial() error {
	hello, err := c.request.Encode()
	if err == nil {
		c.conn = c.game.network.Dial(session.ClientConfig{Config: session.Config{Timeout: c.game.rig.Settings.Net.Timeout}, Hello: hello})
	}
	return err
}

func (c *Client) catchUp() error {
	hasActors := c.awaitActors()
	if !c.game.stepUntil(func() bool { return c.client.Driver().Closed() != nil || hasActors() }) {
		return fmt.Errorf("the client had not loaded after %d seconds", patience)
	}
	if closed := c.client.Driver().Closed(); closed != nil {
		return errors.New(closed.Reason)
	}
	return nil
}

// awaitActors returns a test that passes once the client has loaded, and has its first actors.
func (c *Client) awaitActors() func() bool {
	var awaited engine.Connection
	var arrived func() bool
	return func() bool {
		connection, driver := c.loadedConnection(), c.game.server.Driver()
		if connection == nil {
			return false
		}
		if connection != awaited {
			awaited, arrived = connection, driver.AwaitActors(connection)
		}
		return driver.IsCaughtUp(connection) || arrived()
	}
}

// loadedConnection returns the server's end, or nil until both ends know that the client has loaded.
func (c *Client) loadedConnection() engine.Connection {
	if c.player == nil || !c.IsConnected() || !c.client.IsLoaded() {
		return nil
	}
	if pc, _ := engine.As[*gameplay.PlayerController](c.player.Viewer()); pc != nil && pc.HasLoaded() {
		return pc.Connection()
	}
	return nil
}

func (c *Client) step() {
	c.client.Step(1.0 / framesPerSecond)
	if err := c.client.Err(); err != nil && !c.reported {
		c.reported = true
		c.reportFailure(err)
	}
}

// Machine returns the client's machine.
func (c *Client) Machine() *machine.Client { return c.client }

// IsConnected reports whether the client believes that it is connected.
func (c *Client) IsConnected() bool { return c.client.Driver().IsConnected() }

// Reason returns why the connection ended, or "".
func (c *Client) Reason() string {
	if closed := c.client.Driver().Closed(); closed != nil {
		return closed.Reason
	}
	return ""
}

// Received returns every string and script that the client's decoder has read.
func (c *Client) Received() string { return c.client.Driver().Received() }

// Disconnect leaves the match in order.
func (c *Client) Disconnect() { c.client.Driver().Close("The player left") }

// Drop makes the client go silent.
func (c *Client) Drop() { c.game.network.SetSilent(c.conn, true) }

// Reconnect resumes on a new connection, and steps until the client has caught up.
func (c *Client) Reconnect() error {
	c.Drop()
	c.request.Token = c.client.Driver().Token()
	if err := c.dial(); err != nil {
		return err
	}
	c.client.Driver().Resume(c.conn)
	return c.catchUp()
}
