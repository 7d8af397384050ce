// Package websocket carries datagrams as the binary messages of an open WebSocket.
// A browser has its own framing, so a build for one gets only this file.
package websocket

import "errors"

// MaxUnsent is how many bytes may wait for a peer that reads slowly. Datagrams
// past it are dropped, and the session takes that for congestion.
const MaxUnsent = 512 << 10

// ErrClosed is the peer's orderly end of the socket.
var ErrClosed = errors.New("the WebSocket was closed")
