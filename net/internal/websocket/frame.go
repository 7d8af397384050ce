//go:build !js

package websocket

import (
	"crypto/rand"
	"encoding/binary"

	"github.com/gobwas/ws"
)

// A frame's header is laid out in RFC 6455, 5.2. ws.ReadHeader and ws.WriteHeader would allocate for each frame.
const (
	finalBit, reservedBits, opCodeBits = 0x80, 0x70, 0x0f
	maskBit, lengthBits                = 0x80, 0x7f
	// These two lengths say that the real one follows.
	twoByteLength, eightByteLength = 126, 127
)

// cutHeader reads the header at the start of data, unless some of it has yet to come.
// A length whose top bit is set, which the RFC forbids, comes out negative.
func cutHeader(data []byte) (header ws.Header, rest []byte, isWhole bool) {
	if len(data) < 2 {
		return header, nil, false
	}
	header = ws.Header{
		Fin: data[0]&finalBit != 0, Rsv: (data[0] & reservedBits) >> 4, OpCode: ws.OpCode(data[0] & opCodeBits),
		Masked: data[1]&maskBit != 0, Length: int64(data[1] & lengthBits),
	}
	rest = data[2:]
	switch {
	case header.Length < twoByteLength:
	case header.Length == twoByteLength && len(rest) >= 2:
		header.Length = int64(binary.BigEndian.Uint16(rest))
		rest = rest[2:]
	case header.Length == eightByteLength && len(rest) >= 8:
		header.Length = int64(binary.BigEndian.Uint64(rest))
		rest = rest[8:]
	default:
		return header, nil, false
	}
	if !header.Masked {
		return header, rest, true
	}
	copied := copy(header.Mask[:], rest)
	return header, rest[copied:], copied == len(header.Mask)
}

// appendFrame writes a frame of up to 64 KB.
func appendFrame(out []byte, op ws.OpCode, payload []byte, masked bool) []byte {
	start := len(out)
	out = append(out, finalBit|byte(op), byte(min(len(payload), twoByteLength)))
	if len(payload) >= twoByteLength {
		out = binary.BigEndian.AppendUint16(out, uint16(len(payload)))
	}
	if !masked {
		return append(out, payload...)
	}
	var mask [4]byte
	_, _ = rand.Read(mask[:]) // never fails
	out[start+1] |= maskBit
	out = append(append(out, mask[:]...), payload...)
	ws.Cipher(out[len(out)-len(payload):], mask, 0)
	return out
}
