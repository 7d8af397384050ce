// Package wire encodes and decodes the datagrams of a session. docs/protocol.md is its specification.
package wire

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
)

// A data packet:
//
//	1 bit    1
//	23 bits  the low bits of the packet number, big-endian
//	n bytes  frames, encrypted with AES-256-GCM; the header is the associated data
//	16 bytes tag
const (
	MaxDatagram = 1200
	HeaderSize  = 3
	TagSize     = 16
	Overhead    = HeaderSize + TagSize
	MaxPayload  = MaxDatagram - Overhead

	dataBit    = 0x80
	numberSpan = 1 << 23
)

// IsData tells a data packet from a handshake packet.
func IsData(datagram []byte) bool { return len(datagram) > 0 && datagram[0]&dataBit != 0 }

// Cipher protects the packets of one direction.
type Cipher struct {
	aead  cipher.AEAD
	nonce [12]byte // a field, because a local would escape to the heap for each packet
}

// NewCipher returns the cipher for a key that the handshake agreed.
func NewCipher(key [32]byte) *Cipher {
	block, err := aes.NewCipher(key[:])
	if err != nil {
		panic(err) // only for a wrong key length
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		panic(err) // only for a wrong block size
	}
	return &Cipher{aead: aead}
}

// Seal encrypts a packet in place: HeaderSize spare bytes, and then its frames.
func (c *Cipher) Seal(number uint64, packet []byte) []byte {
	packet[0], packet[1], packet[2] = dataBit|byte(number>>16), byte(number>>8), byte(number)
	binary.BigEndian.PutUint64(c.nonce[4:], number)
	body := packet[HeaderSize:]
	return append(packet[:HeaderSize], c.aead.Seal(body[:0], c.nonce[:], body, packet[:HeaderSize])...)
}

// Open decrypts a packet in place and returns its frames.
func (c *Cipher) Open(number uint64, packet []byte) (frames []byte, ok bool) {
	binary.BigEndian.PutUint64(c.nonce[4:], number)
	body := packet[HeaderSize:]
	frames, err := c.aead.Open(body[:0], c.nonce[:], body, packet[:HeaderSize])
	return frames, err == nil
}

// PacketNumber returns the number nearest to expected that has the header's low bits.
// It fails for what cannot be a data packet.
func PacketNumber(datagram []byte, expected uint64) (number uint64, ok bool) {
	if !IsData(datagram) || len(datagram) < Overhead || len(datagram) > MaxDatagram {
		return 0, false
	}
	low := uint64(datagram[0]&^dataBit)<<16 | uint64(datagram[1])<<8 | uint64(datagram[2])
	number = expected&^(numberSpan-1) | low
	switch {
	case number+numberSpan/2 <= expected:
		number += numberSpan
	case number > expected+numberSpan/2 && number >= numberSpan:
		number -= numberSpan
	}
	return number, true
}
