//go:build !js

package peer

import (
	"time"

	"github.com/gamehost/gamehost/internal/tape"
)

// wallClock is what os.time, os.date and os.clock read on a server that is recorded or replayed.
type wallClock struct {
	// unix and elapsed are the latest readings, in seconds.
	unix    int64
	elapsed float64
	// reads counts those of os.clock in this frame.
	reads int
}

// Past this many reads in one frame, os.clock moves in whole milliseconds.
// Otherwise a script that waits for it in a loop would fill the recording.
const preciseReads = 1000

func (s *Server) startWallClock(zone *time.Location) {
	started, w := time.Now(), &s.wall
	s.now = func() time.Time {
		return time.Unix(tape.Sample(s.tape, "time", &w.unix, func() int64 { return time.Now().Unix() }), 0).In(zone)
	}
	s.clock = func() float64 {
		return tape.Sample(s.tape, "clock", &w.elapsed, func() float64 {
			elapsed := time.Since(started).Seconds()
			if w.reads++; w.reads > preciseReads && elapsed < w.elapsed+0.001 {
				return w.elapsed
			}
			return elapsed
		})
	}
}

// sampleInterval is in frames.
const sampleInterval = 60

// sampleOutside keeps the clocks and the round trips fresh in a recording whose game never reads them,
// since an edit that is replayed against it may.
func (s *Server) sampleOutside(dt float64) {
	if s.tape == nil {
		return
	}
	s.wall.elapsed += dt
	s.wall.reads = 0
	if s.frames%sampleInterval != 1 {
		return
	}
	if s.now != nil {
		s.now()
	}
	for _, p := range s.players.all {
		if p.connection != nil {
			p.connection.RoundTrip()
		}
	}
}
