//go:build unix

package terminal

import (
	"os"

	"golang.org/x/sys/unix"
)

// canEdit is false for a job in the background, which the system would suspend if it touched the terminal.
func canEdit() bool {
	foreground, err := unix.IoctlGetInt(int(os.Stdin.Fd()), unix.TIOCGPGRP)
	own, _ := unix.Getpgid(0)
	return err == nil && foreground == own
}
