package session

import (
	"bytes"
	"net/netip"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/internal/handshake"
	"github.com/gamehost/gamehost/net/internal/wire"
)

// scriptedLink reads what a test put in, and checks the size of what is written.
type scriptedLink struct {
	t       *testing.T
	in      [][]byte
	written int
}

func (l *scriptedLink) Read(time.Duration) (datagram []byte) {
	if len(l.in) > 0 {
		datagram, l.in = l.in[0], l.in[1:]
	}
	return datagram
}

func (l *scriptedLink) Write(_ time.Duration, datagram []byte) {
	if l.written += len(datagram); len(datagram) > wire.MaxDatagram {
		l.t.Errorf("wrote a datagram of %d bytes", len(datagram))
	}
}

func (*scriptedLink) Flush(time.Duration)        {}
func (*scriptedLink) Err() error                 { return nil }
func (*scriptedLink) RemoteAddr() netip.AddrPort { return netip.AddrPort{} }
func (*scriptedLink) Close()                     {}

// checker sends back what it gets, so that there is something for acks to name.
type checker struct {
	t       *testing.T
	conn    *Conn
	noticed map[uint64]bool
}

func (k checker) OnReliable(message []byte) {
	if len(message) > k.conn.config.MaxIncoming {
		k.t.Errorf("got a reliable message of %d bytes", len(message))
	}
	_ = k.conn.SendReliable(bytes.Repeat(message, 20))
}

func (k checker) OnUnreliable(_ uint64, message []byte) {
	k.conn.SendUnreliable(bytes.Repeat(message, 20))
}
func (k checker) OnDelivered(sequence uint64) { k.OnLost(sequence) }

func (k checker) OnLost(sequence uint64) {
	if k.noticed[sequence] {
		k.t.Errorf("a second notice for message %d", sequence)
	}
	k.noticed[sequence] = true
}

var (
	fuzzKey    = NewKey()
	fuzzCipher = wire.NewCipher([32]byte{})
)

// keyedConn is either end, just after the handshake.
func keyedConn(link Link, client bool) *Conn {
	c := newConn(link, Config{MaxIncoming: 300}.withDefaults(0))
	c.ciphers, c.phase, c.fragments.limit = handshake.Ciphers{Send: fuzzCipher, Receive: fuzzCipher}, phaseHello, 2
	if client {
		c.reliableOut.queue([]byte("hello"))
		c.dialer = &dialer{helloEnd: uint64(c.Backlog())}
	} else {
		c.guest = &admission{server: NewServer(ServerConfig{Key: fuzzKey})}
	}
	return c
}

// FuzzConn plays a peer that has the keys. The script is packets: a number, a wait, a length, and frames.
func FuzzConn(f *testing.F) {
	script := []byte("\x00\x01\x05\x84\x00\x02hi" + "\x01\x01\x06\x84\x02\x03abc" + "\x03\x01\x05\x84\x01\x02hi" +
		"\x02\x09\x05\x87\x01\x00ab" + "\x04\x01\x05\x87\x01\x03cd" + "\x05\x30\x04\x83\x01\x00\x01" + "\x06\x01\x04\x88\x00by")
	f.Add(script, true)
	f.Add(script, false)
	f.Fuzz(func(t *testing.T, script []byte, client bool) {
		link := &scriptedLink{t: t}
		c := keyedConn(link, client)
		handler, now := checker{t, c, map[uint64]bool{}}, time.Duration(0)
		for len(script) >= 3 && c.closed == nil {
			end := min(3+int(script[2]), len(script))
			now += time.Duration(script[1]) * 5 * time.Millisecond
			link.in = append(link.in, fuzzCipher.Seal(uint64(script[0]), bytes.Clone(script[:end])))
			script = script[end:]
			if c.awaitsRoom() {
				c.guest.step(c, now)
				c.guest.handedOver = c.Connected()
			} else {
				c.Receive(now, handler)
				c.Flush(now)
			}
			if c.Backlog() < 0 || c.reliableIn.early.Len() > wire.SegmentWindow || len(c.fragments.partials) > c.fragments.limit {
				t.Fatalf("backlog %d, %d early segments, %d partial messages", c.Backlog(), c.reliableIn.early.Len(), len(c.fragments.partials))
			}
		}
	})
}

// FuzzHandshake gives one datagram to a server and to a client, neither of which it may connect.
func FuzzHandshake(f *testing.F) {
	server, from := NewServer(ServerConfig{Key: fuzzKey}), netip.MustParseAddrPort("192.0.2.1:1")
	ephemeral := handshake.KeyPairOf([32]byte{1})
	request := wire.Connect{Version: wire.Version, Key: ephemeral.Public}
	f.Add(request.Encode())
	f.Add(request.Refuse("no"))
	f.Add(request.Answer(wire.TypeCookie, make([]byte, wire.CookieSize)))
	f.Add(request.Answer(wire.TypeWelcome, bytes.Repeat([]byte{9}, 96)))
	f.Fuzz(func(t *testing.T, datagram []byte) {
		reply := server.Admit(0, from, datagram, func() Link {
			t.Fatal("admitted without a cookie")
			return nil
		})
		if len(reply) > len(datagram) {
			t.Errorf("a reply of %d bytes to %d", len(reply), len(datagram))
		}
		c := newConn(&scriptedLink{t: t, in: [][]byte{bytes.Clone(datagram)}}, Config{}.withDefaults(MaxReliable))
		c.dialer = &dialer{ephemeral: ephemeral, request: request}
		c.Receive(0, nil)
		if c.Flush(0); c.ciphers.Send != nil {
			t.Error("the client took a forged welcome")
		}
	})
}
