//go:build !unix

package terminal

import "os"

// Windows's old console prints the escape codes; Windows Terminal sets WT_SESSION.
func canEdit() bool { return os.Getenv("WT_SESSION") != "" }
