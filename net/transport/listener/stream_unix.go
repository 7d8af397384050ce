//go:build unix && !linux

package listener

import (
	"errors"

	"golang.org/x/sys/unix"
)

// writeSocket returns how much a socket that does not block has taken. After an error that is 0.
func writeSocket(fd int, data []byte) int {
	written, _ := unix.Write(fd, data)
	return max(written, 0)
}

// readSocket reads what waits in a socket that does not block, and reports whether the stream has ended or broken.
func readSocket(fd int, buffer []byte) (size int, hasEnded bool) {
	size, err := unix.Read(fd, buffer)
	if err != nil {
		return 0, !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.EINTR)
	}
	return size, size == 0
}
