package cpu

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// HasClocks reports whether the system counts CPU time.
const HasClocks = true

var (
	kernel32        = windows.NewLazySystemDLL("kernel32.dll")
	getThreadTimes  = kernel32.NewProc("GetThreadTimes")
	getProcessTimes = kernel32.NewProc("GetProcessTimes")
)

// ThreadTime returns the CPU time that the calling thread has used. Call runtime.LockOSThread first.
func ThreadTime() time.Duration { return read(getThreadTimes, windows.CurrentThread()) }

// ProcessTime returns the CPU time that all threads of the process have used.
func ProcessTime() time.Duration { return read(getProcessTimes, windows.CurrentProcess()) }

func read(getTimes *windows.LazyProc, of windows.Handle) time.Duration {
	const unit = 100 * time.Nanosecond
	var created, ended, kernel, user int64
	// It cannot fail for the caller's own thread or process.
	_, _, _ = getTimes.Call(uintptr(of), uintptr(unsafe.Pointer(&created)), uintptr(unsafe.Pointer(&ended)),
		uintptr(unsafe.Pointer(&kernel)), uintptr(unsafe.Pointer(&user)))
	return time.Duration(kernel+user) * unit
}
