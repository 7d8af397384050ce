package client

import (
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
)

// serverClock estimates the server's world time from the stamps of its messages.
type serverClock struct {
	// offset, added to the client's time, gives the stamp of a message that would arrive now.
	offset      float64
	newestFrame frame
	// serverTime also counts the time that such a message has been on its way. It never goes back.
	serverTime float64
}

const (
	// The share of an error that one message corrects. The network can only delay a message,
	// so the clock is quick to believe an early one and slow to believe a late one.
	earlyCorrection = 0.25
	lateCorrection  = 0.03
	// Past these errors, in seconds, the clock jumps.
	maxEarlyError = 1
	maxLateError  = 2
)

func (k *serverClock) observe(stamp codec.Stamp, arrivedAt float64) {
	if stamp.Frame <= k.newestFrame {
		return
	}
	earlyBy := stamp.Time - arrivedAt - k.offset
	switch {
	case k.newestFrame == 0 || earlyBy > maxEarlyError || earlyBy < -maxLateError:
		k.offset += earlyBy
	case earlyBy > 0:
		k.offset += earlyBy * earlyCorrection
	default:
		k.offset += earlyBy * lateCorrection
	}
	k.newestFrame = stamp.Frame
}

func (k *serverClock) advance(now, latency float64) {
	if k.newestFrame != 0 {
		k.serverTime = max(k.serverTime, now+k.offset+latency)
	}
}

// ServerTime returns the server's world time, as well as the client knows it. Within a level it never goes back.
func (c *Client) ServerTime() float64 { return c.clock.serverTime }

// HoldClock tells a client that the server's world was paused for dt seconds, so that ServerTime does not run ahead.
func (c *Client) HoldClock(dt float64) { c.clock.offset -= dt * c.engine.TimeDilation() }

// InterpolationDelay is how many seconds behind the latest news a client shows simulated proxies.
func (c *Client) InterpolationDelay() float64 { return endpoint.InterpolationDelay }

// renderTime is the server's time at which simulated proxies are shown.
func (c *Client) renderTime() float64 { return c.now + c.clock.offset - endpoint.InterpolationDelay }
