package wire

import (
	"encoding/binary"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Version changes when an older peer could not understand this one.
const Version = 1

// The handshake's packets. The fields of Connect up to its key, and Refusal, stay the
// same in every version, so that any server can tell any client that they differ.
//
//	Connect  1, "GMHS", version u16, ephemeral key [32], cookie [16], zeros up to 200 bytes
//	Cookie   2, echo [16], cookie [16]
//	Welcome  3, echo [16], Noise's second message [96]
//	Refusal  4, echo [16], text
//
// The echo is the start of the client's key, which a forger off the path does not know.
const (
	typeConnect = 1
	TypeCookie  = 2
	TypeWelcome = 3
	TypeRefusal = 4

	ConnectSize = 200 // no reply is larger
	CookieSize  = 16
	EchoSize    = 16
	welcomeSize = 96
	maxRefusal  = ConnectSize - 1 - EchoSize
	magic       = "GMHS"
)

// Connect is a client's request for a session.
type Connect struct {
	Version uint16
	Key     [32]byte
	Cookie  [CookieSize]byte
}

// Encode returns the datagram.
func (c Connect) Encode() []byte {
	out := make([]byte, ConnectSize)
	out[0] = typeConnect
	copy(out[1:], magic)
	binary.BigEndian.PutUint16(out[5:], c.Version)
	copy(out[7:], c.Key[:])
	copy(out[39:], c.Cookie[:])
	return out
}

// ParseConnect decodes a Connect of any version.
func ParseConnect(datagram []byte) (Connect, bool) {
	if len(datagram) < ConnectSize || len(datagram) > MaxDatagram ||
		datagram[0] != typeConnect || string(datagram[1:5]) != magic {
		return Connect{}, false
	}
	return Connect{
		Version: binary.BigEndian.Uint16(datagram[5:]),
		Key:     [32]byte(datagram[7:]),
		Cookie:  [CookieSize]byte(datagram[39:]),
	}, true
}

// Reply is a server's answer to a Connect.
type Reply struct {
	Type byte
	Echo [EchoSize]byte
	Body []byte
}

// Answer returns the datagram that answers c.
func (c Connect) Answer(replyType byte, body []byte) []byte {
	out := append(make([]byte, 0, 1+EchoSize+len(body)), replyType)
	return append(append(out, c.Key[:EchoSize]...), body...)
}

// Refuse returns the datagram that turns c down.
func (c Connect) Refuse(reason string) []byte {
	return c.Answer(TypeRefusal, []byte(CleanText(reason, maxRefusal)))
}

// ParseReply decodes a Cookie, a Welcome or a Refusal.
func ParseReply(datagram []byte) (Reply, bool) {
	if len(datagram) < 1+EchoSize || len(datagram) > ConnectSize {
		return Reply{}, false
	}
	reply := Reply{Type: datagram[0], Echo: [EchoSize]byte(datagram[1:]), Body: datagram[1+EchoSize:]}
	switch reply.Type {
	case TypeCookie:
		return reply, len(reply.Body) == CookieSize
	case TypeWelcome:
		return reply, len(reply.Body) == welcomeSize
	}
	return reply, reply.Type == TypeRefusal
}

// CleanText makes a reason safe to print: one line of valid UTF-8, of at most limit bytes.
func CleanText(text string, limit int) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			r = ' '
		}
		if out.Len()+utf8.RuneLen(r) > limit {
			break
		}
		out.WriteRune(r)
	}
	return out.String()
}
