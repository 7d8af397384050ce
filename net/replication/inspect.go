package replication

import "github.com/gamehost/gamehost/runtime/engine"

// HasSent reports whether a client has been sent an actor, and not its removal.
func (s *Server) HasSent(to engine.Connection, a *engine.Actor) bool {
	c := unwrap(to)
	e := entityOf(a)
	if c == nil || e == nil {
		return false
	}
	v := c.viewOf(e)
	return v != nil && v.spawned
}

// HoldClock tells a client that the server's world was paused for dt seconds, so that ServerTime does not run ahead.
func (c *Client) HoldClock(dt float64) { c.clock.offset -= dt * c.engine.TimeDilation() }
