package session

import (
	"bytes"
	"fmt"
	"time"

	"github.com/gamehost/gamehost/net/internal/handshake"
	"github.com/gamehost/gamehost/net/internal/wire"
)

const (
	connectInterval = 100 * time.Millisecond
	maxBadWelcomes  = 8 // each costs a key exchange
)

// ClientConfig is what a client connects with.
type ClientConfig struct {
	Config
	// Hello goes to the server first, encrypted, and comes out of its Conn.Hello. At most MaxHello bytes.
	Hello []byte
	// ServerKey, unless zero, is the only key that the server may have. The hello is not sent to another.
	ServerKey PublicKey
}

// dialer is the client's side of the handshake.
type dialer struct {
	ephemeral   handshake.KeyPair
	request     wire.Connect
	pinned      PublicKey
	serverKey   PublicKey
	nextSendAt  time.Duration
	answered    bool
	badWelcomes int
	helloEnd    uint64 // its end in the reliable stream
}

// Connect starts a connection over a link, which it then owns. Receive and Flush do the handshake;
// a failure shows in Closed.
func Connect(link Link, config ClientConfig) *Conn {
	c := newConn(link, config.withDefaults(MaxReliable))
	c.fragments.limit = partialsOnClient
	ephemeral := handshake.NewKeyPair()
	c.dialer = &dialer{
		ephemeral: ephemeral,
		request:   wire.Connect{Version: wire.Version, Key: ephemeral.Public},
		pinned:    config.ServerKey,
	}
	if len(config.Hello) > MaxHello {
		c.end(Violation, fmt.Sprintf("the join request has %d bytes, over the limit of %d", len(config.Hello), MaxHello))
		return c
	}
	c.hello = bytes.Clone(config.Hello)
	c.reliableOut.queue(c.hello)
	c.dialer.helloEnd = uint64(c.reliableOut.backlog)
	return c
}

// ServerKey is the key that the server has proved to hold, or zero before the handshake.
func (c *Conn) ServerKey() PublicKey {
	if c.dialer != nil {
		return c.dialer.serverKey
	}
	return c.guest.server.PublicKey()
}

func (d *dialer) flush(c *Conn) {
	if c.clock.now >= d.nextSendAt {
		c.write(d.request.Encode())
		d.nextSendAt = c.clock.now + connectInterval
	}
}

func (d *dialer) read(c *Conn, datagram []byte) (accepted bool) {
	reply, ok := wire.ParseReply(datagram)
	if !ok || c.phase != phaseKeys || reply.Echo != [wire.EchoSize]byte(d.request.Key[:]) {
		return false
	}
	switch reply.Type {
	case wire.TypeCookie:
		d.request.Cookie = [wire.CookieSize]byte(reply.Body)
		if !d.answered { // only the first is progress, or a server could keep a client waiting for ever
			d.answered, d.nextSendAt, c.heardAt = true, 0, c.clock.now
		}
	case wire.TypeRefusal:
		c.end(Refused, string(reply.Body))
	case wire.TypeWelcome:
		return d.readWelcome(c, reply.Body)
	}
	return true
}

func (d *dialer) readWelcome(c *Conn, welcome []byte) (accepted bool) {
	serverKey, ciphers, err := handshake.Complete(d.ephemeral, welcome)
	switch {
	case err != nil:
		if d.badWelcomes++; d.badWelcomes == maxBadWelcomes {
			c.end(Refused, "the server's handshake is not valid")
		}
		return false
	case d.pinned != PublicKey{} && d.pinned != serverKey:
		c.end(Refused, fmt.Sprintf("the server's key is %v, not the pinned %v", PublicKey(serverKey), d.pinned))
	default:
		d.serverKey, d.ephemeral = serverKey, handshake.KeyPair{}
		c.ciphers, c.phase, c.heardAt = ciphers, phaseHello, c.clock.now
	}
	return true
}

// silence explains a handshake that timed out.
func (d *dialer) silence(c *Conn) string {
	server := "the server"
	if addr := c.RemoteAddr(); addr.IsValid() {
		server = addr.String()
	}
	if d.answered {
		return fmt.Sprintf("%s answered, but did not finish the handshake in %v", server, c.config.Timeout)
	}
	return fmt.Sprintf("no answer from %s in %v; is a server running there, and is its port open?", server, c.config.Timeout)
}
