package rig

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/gamehost/gamehost/host/internal/directory"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting"
)

// Client is one client of a Game.
type Client struct {
	probe
	host   *host
	client *peer.Client
	label  string
	// isSilent is set from Drop until Reconnect, so that it lasts through a transfer.
	isSilent bool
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
	if g.stopped && join.Room == "" {
		return nil, errors.New(directory.EndedReason)
	}
	g.joins++
	number := g.joins
	c := &Client{host: g.host, label: strconv.Itoa(number)}
	request := replication.Request{Name: join.Name, Options: join.Options, Language: join.Language, Room: cmp.Or(join.Room, g.entrance()), Credential: "number " + c.label}
	if join.Name != "" {
		request.Credential = credentialOf(join.Name)
	}
	settings := c.machineConfig(g.rig, g.seed+int64(number))
	settings.Epoch = g.dateNow()
	settings.Debugging = g.rig.Debugging.Named("Client " + cmp.Or(join.Name, c.label))
	var err error
	c.client, err = peer.Connect(settings, rooms.Host{}, request, c.dial, replication.ClientConfig{Record: !g.rig.Forgetful})
	if err != nil {
		return nil, err
	}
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

// entrance is where a client goes that names no room: this one or, while it is locked, another of its playlist.
func (g *Game) entrance() (room string) {
	room = g.Code()
	g.inDirectory(func(d *directory.Directory) {
		if d.Status(g.entry).Locked {
			room = g.entry.Playlist.Name
		}
	})
	return room
}

func (c *Client) dial(_ rooms.Host, request replication.Request) (*session.Conn, error) {
	hello, err := request.Encode()
	if err != nil {
		return nil, err
	}
	conn := c.host.network.Dial(session.ClientConfig{Config: session.Config{Timeout: c.host.rig.Settings.Net.Timeout}, Hello: hello})
	if c.isSilent {
		c.host.network.SetSilent(conn, true)
	}
	return conn, nil
}

// room returns the one that admitted the client last, or nil.
func (c *Client) room() *Game { return c.host.room(c.client.Room()) }

// Room is room for a spec.
func (c *Client) Room() scripting.RigGame {
	if g := c.room(); g != nil {
		return g
	}
	return nil
}

func (c *Client) catchUp() error {
	hasActors := c.awaitActors()
	if !c.host.stepUntil(func() bool { return c.client.Driver().Closed() != nil || hasActors() }) {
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
		connection := c.loadedConnection()
		if connection == nil {
			return false
		}
		driver := c.room().server.Driver()
		if connection != awaited {
			awaited, arrived = connection, driver.AwaitActors(connection)
		}
		return driver.IsCaughtUp(connection) || arrived()
	}
}

// loadedConnection returns the server's end, or nil until both ends know that the client has loaded.
func (c *Client) loadedConnection() engine.Connection {
	if !c.IsConnected() || !c.client.IsLoaded() {
		return nil
	}
	player := c.room().server.PlayerWithToken(c.client.Driver().Token())
	if player == nil {
		return nil
	}
	if pc, _ := engine.As[*gameplay.PlayerController](player.Viewer()); pc != nil && pc.HasLoaded() {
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
func (c *Client) Machine() *peer.Client { return c.client }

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
func (c *Client) Drop() {
	c.isSilent = true
	c.host.network.SetSilent(c.client.Conn(), true)
}

// Reconnect resumes on a new connection, and steps until the client has caught up.
func (c *Client) Reconnect() error {
	c.Drop()
	c.isSilent = false
	if err := c.client.Resume(); err != nil {
		return err
	}
	return c.catchUp()
}
