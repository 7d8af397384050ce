package listener

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// These calls never block, so they use RawSyscall, which does not wake the Go runtime's monitor thread.
// Unlike read and write, sendto and recvfrom also skip the kernel's checks for files.

// writeSocket returns how much a socket that does not block has taken. After an error that is 0.
func writeSocket(fd int, data []byte) int {
	written, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, uintptr(fd), uintptr(unsafe.Pointer(&data[0])), uintptr(len(data)), unix.MSG_NOSIGNAL, 0, 0)
	if errno != 0 {
		return 0
	}
	return int(written)
}

// readSocket reads what waits in a socket that does not block, and reports whether the stream has ended or broken.
func readSocket(fd int, buffer []byte) (size int, hasEnded bool) {
	read, _, errno := unix.RawSyscall6(unix.SYS_RECVFROM, uintptr(fd), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)), 0, 0, 0)
	if errno != 0 {
		return 0, errno != unix.EAGAIN && errno != unix.EINTR
	}
	return int(read), read == 0
}
