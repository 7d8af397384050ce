package session_test

import (
	"bytes"
	"net/netip"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/internal/handshake"
	"github.com/gamehost/gamehost/net/internal/inbox"
	"github.com/gamehost/gamehost/net/internal/wire"
	"github.com/gamehost/gamehost/net/session"
)

var someAddr = netip.MustParseAddrPort("192.0.2.7:4000")

// handLink is a link whose datagrams a test carries by hand.
type handLink struct {
	in, out [][]byte
	err     error
	// If set, these take the place of in and out, and carry datagrams with no allocation.
	inbox, peer *inbox.Inbox
}

func (l *handLink) Read(now time.Duration) (datagram []byte) {
	if l.inbox != nil {
		return l.inbox.Read(now)
	}
	if len(l.in) > 0 {
		datagram, l.in = bytes.Clone(l.in[0]), l.in[1:]
	}
	return datagram
}

func (l *handLink) Write(_ time.Duration, datagram []byte) {
	if l.peer != nil {
		l.peer.Put(datagram)
		return
	}
	l.out = append(l.out, bytes.Clone(datagram))
}
func (l *handLink) Flush(time.Duration)        {}
func (l *handLink) Err() error                 { return l.err }
func (l *handLink) RemoteAddr() netip.AddrPort { return someAddr }
func (l *handLink) Close()                     {}

func (l *handLink) take() (written [][]byte) {
	written, l.out = l.out, nil
	return written
}

// knock sends a request from an address, and returns the reply, or the link if it was admitted.
func knock(server *session.Server, now time.Duration, from netip.AddrPort, request wire.Connect) (reply wire.Reply, link *handLink) {
	reply, _ = wire.ParseReply(server.Admit(now, from, request.Encode(), func() session.Link {
		link = &handLink{}
		return link
	}))
	return reply, link
}

func withCookie(server *session.Server, from netip.AddrPort, key [32]byte) wire.Connect {
	request := wire.Connect{Version: wire.Version, Key: key}
	reply, _ := knock(server, 0, from, request)
	copy(request.Cookie[:], reply.Body)
	return request
}

// rogue is a peer that has the keys, and sends what it likes to a real end.
type rogue struct {
	*end
	server *session.Server
	link   *handLink
	cipher *wire.Cipher
	number uint64
	now    time.Duration
}

// rogueInHello has done the handshake with a server, and sent nothing more.
func rogueInHello(t testing.TB, config session.ServerConfig) *rogue {
	r, key := &rogue{server: session.NewServer(config)}, handshake.NewKeyPair()
	_, r.link = knock(r.server, 0, someAddr, withCookie(r.server, someAddr, key.Public))
	r.server.Step(0)
	welcome, _ := wire.ParseReply(r.link.take()[0])
	_, ciphers, err := handshake.Complete(key, welcome.Body)
	if err != nil {
		t.Fatal(err)
	}
	r.cipher = ciphers.Send
	return r
}

// rogueClient has sent its hello, in segment 0.
func rogueClient(t testing.TB) *rogue {
	r := rogueInHello(t, session.ServerConfig{})
	r.sendFrames(wire.Frame{Kind: wire.Segment, Body: []byte{0}})
	r.end = newEnd(r.server.Accept())
	r.step()
	return r
}

// rogueServer has sent an empty message, in segment 0.
func rogueServer(t testing.TB) *rogue {
	r := &rogue{link: &handLink{}}
	r.end = newEnd(session.Connect(r.link, session.ClientConfig{}))
	r.step()
	request, _ := wire.ParseConnect(r.link.take()[0])
	welcome, ciphers, err := handshake.Respond(handshake.NewKeyPair(), request.Key)
	if err != nil {
		t.Fatal(err)
	}
	r.cipher = ciphers.Send
	r.deliver(request.Answer(wire.TypeWelcome, welcome))
	r.sendFrames(wire.Frame{Kind: wire.Segment, Body: []byte{0}})
	r.reliable = nil
	return r
}

func eachRogue(t *testing.T, test func(t *testing.T, r *rogue)) {
	t.Run("bad client", func(t *testing.T) { test(t, rogueClient(t)) })
	t.Run("bad server", func(t *testing.T) { test(t, rogueServer(t)) })
}

func (r *rogue) step() {
	if r.now += frame; r.end == nil {
		r.server.Step(r.now)
		return
	}
	r.Receive(r.now, r.end)
	r.Flush(r.now)
}

func (r *rogue) deliver(datagrams ...[]byte) {
	r.link.in = append(r.link.in, datagrams...)
	r.step()
}

func (r *rogue) seal(frames []byte) []byte {
	r.number++
	return r.cipher.Seal(r.number-1, append(make([]byte, wire.HeaderSize), frames...))
}

func (r *rogue) sendFrames(frames ...wire.Frame) { r.deliver(r.seal(encode(frames...))) }

func encode(frames ...wire.Frame) []byte {
	var builder wire.Builder
	for _, f := range frames {
		builder.Add(f)
	}
	return builder.Finish()[wire.HeaderSize:]
}

// pipe is two real ends, between which a test drops, delays and reorders.
type pipe struct {
	client, server         *end
	clientLink, serverLink *handLink
	now                    time.Duration
}

func newPipe(t testing.TB) *pipe {
	p, server := &pipe{clientLink: &handLink{}}, session.NewServer(session.ServerConfig{})
	p.client = newEnd(session.Connect(p.clientLink, session.ClientConfig{}))
	p.client.Flush(0)
	request, _ := wire.ParseConnect(p.clientLink.take()[0])
	_, p.serverLink = knock(server, 0, someAddr, withCookie(server, someAddr, request.Key))
	server.Step(0)
	p.serverLink.in = p.stepClient(p.serverLink.take())
	server.Step(0)
	p.server = newEnd(server.Accept())
	if p.stepClient(p.stepServer(nil)); !p.client.Connected() {
		t.Fatal("no connection")
	}
	return p
}

func (p *pipe) stepEnd(e *end, link *handLink, in [][]byte) (out [][]byte) {
	link.in = in
	e.Receive(p.now, e)
	e.Flush(p.now)
	return link.take()
}

func (p *pipe) stepClient(in [][]byte) [][]byte { return p.stepEnd(p.client, p.clientLink, in) }
func (p *pipe) stepServer(in [][]byte) [][]byte { return p.stepEnd(p.server, p.serverLink, in) }

// settle runs a perfect network for a while.
func (p *pipe) settle(d time.Duration) {
	var toServer [][]byte
	for stop := p.now + d; p.now < stop; p.now += frame {
		toServer = p.stepClient(p.stepServer(toServer))
	}
}
