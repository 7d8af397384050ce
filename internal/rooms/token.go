package rooms

import (
	"crypto/rand"
	"strings"
)

// NewToken returns a resume token: the room's code, a dot, and a secret.
func NewToken(code string) string { return code + "." + rand.Text() }

// CodeOf returns the code of the room that a token leads to, or "".
func CodeOf(token string) string {
	if code, _, found := strings.Cut(token, "."); found {
		return code
	}
	return ""
}

// Address returns what leads to a room from any host. The host's name may be "".
func Address(code, hostName string) string {
	if hostName == "" {
		return code
	}
	return code + "@" + hostName
}

// Host says how a client reaches another host. Its zero value stands for the host that the client is on.
type Host struct {
	// UDP is a host:port, and WebSocket a ws:// or wss:// URL. One of them may be empty.
	UDP       string `json:"udp,omitempty"`
	WebSocket string `json:"websocket,omitempty"`
	// Key is the host's public key.
	Key string `json:"key,omitempty"`
}

// Redirect tells a client where a seat is held for it. It travels as JSON, in the goodbye of the session that it ends.
type Redirect struct {
	// Token takes the seat, and is the player's resume token from then on.
	Token string `json:"token"`
	Host
}
