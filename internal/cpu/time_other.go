//go:build !linux && !darwin && !freebsd && !windows

package cpu

import "time"

// HasClocks reports whether the system counts CPU time. A browser does not.
const HasClocks = false

var started = time.Now()

// ThreadTime returns the wall time, which is the most that the calling thread can have used.
func ThreadTime() time.Duration { return time.Since(started) }

// ProcessTime returns the wall time, as if the process always had one core.
func ProcessTime() time.Duration { return time.Since(started) }
