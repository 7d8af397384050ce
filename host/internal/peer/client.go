package peer

import (
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting"
)

// Client is a machine that joins a server, and gets its scripts from there.
type Client struct {
	Machine
	driver *replication.Client
	route  route
}

// NewClient starts to join over a connection that was dialled with an encoded replication.Request.
// Such a client cannot dial again; Connect makes one that can.
func NewClient(config Config, conn *session.Conn, settings replication.ClientConfig) *Client {
	c := &Client{}
	c.startEngine(config, engine.Client, nil)
	c.driver = replication.NewClient(c.engine, clientGame{c}, conn, settings)
	c.engine.SetNetDriver(c.driver)
	return c
}

// Driver returns the net driver.
func (c *Client) Driver() *replication.Client { return c.driver }

// Room returns the code of the room that has admitted the player, or "".
func (c *Client) Room() string { return rooms.CodeOf(c.driver.Token()) }

// Controller returns the player's own controller, or nil while it has not arrived.
func (c *Client) Controller() *gameplay.PlayerController {
	if c.director != nil {
		if controllers := c.director.Game().LocalControllers(); len(controllers) > 0 {
			return controllers[0]
		}
	}
	return nil
}

// Step runs one frame, in which no game time passes if the server is paused. A client that fails tells the server why.
func (c *Client) Step(dt float64) {
	if c.driver.IsServerPaused() && c.IsLoaded() {
		c.driver.HoldClock(dt)
		c.Machine.StepPaused(dt)
	} else {
		c.Machine.Step(dt)
	}
	if c.failure != nil && c.driver.Closed() == nil {
		c.driver.Close("The client failed: " + c.failure.Error())
	}
	c.follow()
}

// StepPaused keeps the connection going for dt seconds, in which no game time passes.
func (c *Client) StepPaused(dt float64) {
	c.Machine.StepPaused(dt)
	c.follow()
}

// Stop leaves the match, and ends the client's world.
func (c *Client) Stop(reason string) {
	c.driver.Close(reason)
	c.shutDown()
}

// clientGame is the game as the net driver sees it.
type clientGame struct{ c *Client }

func (g clientGame) UseScripts(files *gamefiles.Files, done func(error)) {
	c := g.c
	var program *scripting.Program
	c.engine.Async(func() { program = scripting.Compile(files, c.config.Limits) }, func() {
		if c.scripts == nil {
			c.config.Room = c.Room()
			c.startScripts(program, nil)
			done(nil)
			return
		}
		// The server has tried the edit as a client, so this one fails only through state of its own. It can play on,
		// since values and calls are matched by name and type.
		if err := c.reload(program, nil).Err; err != nil {
			c.config.Log.Error("the reload failed on this client, which keeps its old code until the next: "+err.Error(), "category", "reload")
		}
		done(nil)
	})
}

func (g clientGame) OpenLevel(name string) error { return g.c.director.Open(name) }

func (g clientGame) Class(id string) (*engine.Class, error) { return g.c.scripts.Class(id) }
