package session

import (
	"encoding/hex"
	"errors"
	"strings"

	"github.com/gamehost/gamehost/net/internal/handshake"
)

// Key is a server's identity. It prints as its public half.
type Key struct{ pair handshake.KeyPair }

// NewKey returns a random key.
func NewKey() Key { return Key{handshake.NewKeyPair()} }

// ParseKey reads what Key.Secret wrote.
func ParseKey(secret string) (Key, error) {
	private, err := parseKeyText(secret)
	if err != nil {
		return Key{}, err
	}
	return Key{handshake.KeyPairOf(private)}, nil
}

// Secret is the private key as 64 hexadecimal digits, for storing.
func (k Key) Secret() string { return hex.EncodeToString(k.pair.Private[:]) }

// Public is what clients pin.
func (k Key) Public() PublicKey { return k.pair.Public }

func (k Key) String() string { return k.Public().String() }

// PublicKey names a server. The zero value is no key.
type PublicKey [32]byte

// ParsePublicKey reads what PublicKey.String wrote.
func ParsePublicKey(text string) (PublicKey, error) {
	key, err := parseKeyText(text)
	if err == nil && key == [32]byte{} {
		err = errors.New("a key cannot be all zeros")
	}
	return key, err
}

// String is the key as 64 hexadecimal digits.
func (k PublicKey) String() string { return hex.EncodeToString(k[:]) }

func parseKeyText(text string) (key [32]byte, _ error) {
	decoded, err := hex.DecodeString(strings.TrimSpace(text))
	if err != nil || len(decoded) != len(key) {
		return key, errors.New("a key must be 64 hexadecimal digits")
	}
	return [32]byte(decoded), nil
}
