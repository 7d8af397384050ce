package replication

// KeepAlive keeps the clients connected for dt seconds while game code is held up in the middle of a frame, and
// tells them that the game is paused. It runs no game code. Their reliable calls run when the game goes on.
func (s *Server) KeepAlive(dt float64) {
	for _, c := range s.connections {
		c.conn.KeepAlive(duration(dt), nil)
	}
	for _, a := range s.arrivals {
		a.conn.KeepAlive(duration(dt), nil)
	}
}

// KeepAlive keeps the connection open for dt seconds while game code is held up in the middle of a frame.
// It runs no game code. What arrives waits, as it does while scripts load.
func (c *Client) KeepAlive(dt float64) {
	c.now += dt
	c.conn.KeepAlive(duration(dt), (*clientHandler)(c))
}

// IsServerPaused reports whether the server says that its game stands still.
func (c *Client) IsServerPaused() bool { return c.conn.IsPeerPaused() }
