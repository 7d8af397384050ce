// Package identity turns the credential that a client sends into the player's id.
package identity

import (
	"crypto/sha256"
	"encoding/hex"
)

// Anonymous returns a hash of a secret that the client keeps, so knowing an id does not let another claim it.
func Anonymous(secret string) string {
	if secret == "" {
		return ""
	}
	sum := sha256.Sum256([]byte("gamehost anonymous id\x00" + secret))
	return "anon-" + hex.EncodeToString(sum[:16])
}
