package client

import (
	"fmt"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
)

// loadScripts gives the game the server's files, and tells the server once they run.
func (c *Client) loadScripts(generation int, pack []byte) {
	conn := c.conn
	finish := func(files *gamefiles.Files) {
		c.files = files
		c.generation = generation
		if c.conn == conn { // Otherwise it has resumed meanwhile, and will be sent the scripts again.
			c.sendControl(codec.MessageRunning, generation)
		}
	}
	if len(pack) == 0 { // The request declined them.
		finish(c.files)
		return
	}
	files, err := gamefiles.Unpack(pack, c.files)
	if err != nil {
		c.fail(endpoint.ScriptFailure + err.Error())
		return
	}
	c.recordFiles(files)
	hasResumed := c.epoch == 1 && c.files != nil
	if hasResumed && files.Digest() == c.files.Digest() {
		finish(files)
		return
	}
	c.loadingScripts = true
	c.game.UseScripts(files, func(err error) {
		c.loadingScripts = false
		c.rpcs.Reset()
		clear(c.bindings)
		if err != nil {
			c.fail(endpoint.ScriptFailure + err.Error())
			return
		}
		finish(files)
	})
}

// recordFiles adds the files that have changed to what Received returns.
func (c *Client) recordFiles(files *gamefiles.Files) {
	if c.onText == nil {
		return
	}
	for _, path := range gamefiles.Diff(c.files, files) {
		if data, found := files.Read(path); found {
			c.onText(path)
			c.onText(string(data))
		}
	}
}

func (c *Client) openLevel(m *message, number int, name string) {
	if c.onText != nil {
		c.onText(name)
	}
	c.levelState = levelState{mirror: mirror.New(c.onText), levelOpenedAt: m.stamp.Frame, referrers: referrerIndex{}}
	clear(c.bindings)
	c.clock.observe(m.stamp, m.arrivedAt)
	c.clock.advance(c.now, 0)
	if err := c.game.OpenLevel(name); err != nil {
		c.fail(fmt.Sprintf("cannot open the level %q: %v", name, err))
	} else if c.engine.World() == nil {
		c.fail(fmt.Sprintf("opening the level %q made no world", name))
	}
	c.hasLevel = true
	c.sendControl(codec.MessageLoaded, number)
}
