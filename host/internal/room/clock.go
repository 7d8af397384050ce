package room

import "time"

// Clock paces frames of a fixed length. After a slow frame it runs the missed ones at once,
// up to a limit, past which game time falls behind the wall's so that the machine can recover.
type Clock struct {
	interval time.Duration
	dt       float64
	next     time.Time
	timer    *time.Timer
}

const maxCatchUp = 250 * time.Millisecond

// NewClock starts a clock whose first frame is due now.
func NewClock(framesPerSecond int) *Clock {
	return &Clock{
		interval: time.Second / time.Duration(framesPerSecond), dt: 1 / float64(framesPerSecond),
		next: time.Now(), timer: time.NewTimer(0),
	}
}

var epoch = time.Now()

// NewSharedClock is NewClock on a beat that all shared clocks keep, so that a process with many rooms
// wakes once for all their frames.
func NewSharedClock(framesPerSecond int) *Clock {
	c := NewClock(framesPerSecond)
	c.next = epoch.Add(c.next.Sub(epoch).Truncate(c.interval))
	return c
}

// Due receives when it is time for a frame.
func (c *Clock) Due() <-chan time.Time { return c.timer.C }

// Advance schedules the next frame, and returns the length of this one in seconds.
func (c *Clock) Advance(now time.Time) float64 {
	if c.next = c.next.Add(c.interval); now.Sub(c.next) > maxCatchUp {
		c.next = c.next.Add(now.Sub(c.next).Truncate(c.interval))
	}
	c.timer.Reset(c.next.Sub(now))
	return c.dt
}

// Stop releases the clock.
func (c *Clock) Stop() { c.timer.Stop() }
