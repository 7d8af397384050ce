// Package handshake agrees a session's keys by Noise_NX_25519_AESGCM_SHA256, and makes the
// cookies that come before it. In NX the server sends its key, so a client may pin it or not.
package handshake

import (
	"bytes"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/binary"

	"github.com/flynn/noise"

	"github.com/gamehost/gamehost/net/internal/wire"
)

var suite = noise.NewCipherSuite(noise.DH25519, noise.CipherAESGCM, noise.HashSHA256)

// KeyPair is an X25519 key.
type KeyPair struct{ Private, Public [32]byte }

// NewKeyPair returns a random key.
func NewKeyPair() KeyPair {
	var private [32]byte
	_, _ = rand.Read(private[:]) // never fails
	return KeyPairOf(private)
}

// KeyPairOf completes a private key.
func KeyPairOf(private [32]byte) KeyPair {
	key, err := ecdh.X25519().NewPrivateKey(private[:])
	if err != nil {
		panic(err) // only for a wrong length
	}
	return KeyPair{Private: private, Public: [32]byte(key.PublicKey().Bytes())}
}

// Ciphers are what one end has after a handshake.
type Ciphers struct{ Send, Receive *wire.Cipher }

func start(config noise.Config) (*noise.HandshakeState, error) {
	config.CipherSuite, config.Pattern = suite, noise.HandshakeNX
	config.Prologue = binary.BigEndian.AppendUint16([]byte("gamehost"), wire.Version)
	return noise.NewHandshakeState(config)
}

func ciphers(send, receive *noise.CipherState) Ciphers {
	return Ciphers{wire.NewCipher(send.UnsafeKey()), wire.NewCipher(receive.UnsafeKey())}
}

// Respond is the server's side. The first message is the client's ephemeral key alone.
func Respond(server KeyPair, clientKey [32]byte) (welcome []byte, _ Ciphers, _ error) {
	state, err := start(noise.Config{StaticKeypair: noise.DHKey{Private: server.Private[:], Public: server.Public[:]}})
	if err != nil {
		return nil, Ciphers{}, err
	}
	if _, _, _, err = state.ReadMessage(nil, clientKey[:]); err != nil {
		return nil, Ciphers{}, err
	}
	welcome, fromClient, toClient, err := state.WriteMessage(nil, nil)
	if err != nil {
		return nil, Ciphers{}, err
	}
	return welcome, ciphers(toClient, fromClient), nil
}

// Complete is the client's side. It starts afresh on each call, so a forged welcome spoils nothing.
func Complete(ephemeral KeyPair, welcome []byte) (serverKey [32]byte, _ Ciphers, _ error) {
	state, err := start(noise.Config{Initiator: true, Random: bytes.NewReader(ephemeral.Private[:])})
	if err != nil {
		return serverKey, Ciphers{}, err
	}
	if _, _, _, err = state.WriteMessage(nil, nil); err != nil {
		return serverKey, Ciphers{}, err
	}
	_, toServer, fromServer, err := state.ReadMessage(nil, welcome)
	if err != nil {
		return serverKey, Ciphers{}, err
	}
	return [32]byte(state.PeerStatic()), ciphers(toServer, fromServer), nil
}
