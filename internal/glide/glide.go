// Package glide has the rules by which a client shows an actor that it does not control.
// The net driver follows them, and lag compensation works out from them what a player saw.
package glide

// MaxDelay is the most seconds that a proxy is shown behind the latest news of it, however seldom it is sent.
const MaxDelay = 1

// TeleportDistance is the longest jump, in metres, that always glides.
const TeleportDistance = 2

// IsTeleport reports whether a move is shown at once, given its length and that of the move before it.
func IsTeleport(stride, strideBefore float64) bool {
	return stride > TeleportDistance && stride > 4*strideBefore
}
