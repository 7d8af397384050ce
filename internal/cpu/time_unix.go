//go:build linux || darwin || freebsd

package cpu

import (
	"time"

	"golang.org/x/sys/unix"
)

// HasClocks reports whether the system counts CPU time.
const HasClocks = true

// ThreadTime returns the CPU time that the calling thread has used. Call runtime.LockOSThread first.
func ThreadTime() time.Duration { return read(unix.CLOCK_THREAD_CPUTIME_ID) }

// ProcessTime returns the CPU time that all threads of the process have used.
func ProcessTime() time.Duration { return read(unix.CLOCK_PROCESS_CPUTIME_ID) }

func read(clock int32) time.Duration {
	var used unix.Timespec
	_ = unix.ClockGettime(clock, &used) // it fails only for a clock that the system lacks
	return time.Duration(used.Nano())
}
