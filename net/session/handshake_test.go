package session_test

import (
	"bytes"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/internal/handshake"
	"github.com/gamehost/gamehost/net/internal/wire"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

var someKey = handshake.NewKeyPair().Public

func TestTheHelloComesWithTheConnectionAndEarlyMessagesAfterIt(t *testing.T) {
	for _, size := range []int{0, 1, session.MaxHello} {
		w := newWorld(t, 1, session.ServerConfig{})
		client := w.dial(session.ClientConfig{Hello: payload(1, size)})
		client.send(t, []byte("early"))
		sequence := client.SendUnreliable([]byte("too early"))
		if took := w.until("connected", time.Second, client.Connected); took > 4*frame {
			t.Errorf("connecting took %d frames", took/frame)
		}
		w.step()
		server := w.accepted[0]
		if !bytes.Equal(server.Hello(), payload(1, size)) || fmt.Sprintf("%s", server.reliable) != "[early]" {
			t.Errorf("a hello of %d bytes came as %d, then %q", size, len(server.Hello()), server.reliable)
		}
		if len(client.lost) != 1 || client.lost[0] != sequence {
			t.Errorf("lost = %v", client.lost)
		}
	}
}

func TestAnOversizedHelloFailsAtOnce(t *testing.T) {
	wantClosed(t, session.Connect(&handLink{}, session.ClientConfig{Hello: make([]byte, session.MaxHello+1)}), session.Violation, "limit of 8192")
}

func TestAPinnedKey(t *testing.T) {
	stored, err := session.ParseKey(session.NewKey().Secret() + "\n")
	if err != nil {
		t.Fatal(err)
	}
	pin, err := session.ParsePublicKey(fmt.Sprint(stored))
	if err != nil {
		t.Fatal(err)
	}
	w := newWorld(t, 1, session.ServerConfig{Key: stored})
	if client, _ := w.join(session.ClientConfig{ServerKey: pin}); client.ServerKey() != pin {
		t.Errorf("the server's key is %v", client.ServerKey())
	}
	other := w.dial(session.ClientConfig{ServerKey: session.NewKey().Public(), Hello: []byte("token")})
	w.run(time.Second)
	wantClosed(t, other.Conn, session.Refused, "the server's key is "+pin.String())
	if len(w.accepted) != 1 {
		t.Error("the hello went to a server with the wrong key")
	}
	for _, bad := range []string{"", "xyz", strings.Repeat("0", 64), strings.Repeat("a", 66)} {
		if _, err := session.ParsePublicKey(bad); err == nil {
			t.Errorf("%q passed as a key", bad)
		}
	}
}

func TestACookieIsForOneAddressOneKeyAndAShortTime(t *testing.T) {
	server := session.NewServer(session.ServerConfig{})
	request := withCookie(server, someAddr, someKey)
	otherKey := request
	otherKey.Key[31]++
	asksAgain := func(reply wire.Reply, link *handLink) bool { return reply.Type == wire.TypeCookie && link == nil }
	for name, refused := range map[string]bool{
		"another port": asksAgain(knock(server, 0, netip.AddrPortFrom(someAddr.Addr(), 1), request)),
		"another host": asksAgain(knock(server, 0, netip.AddrPortFrom(someAddr.Addr().Next(), someAddr.Port()), request)),
		"another key":  asksAgain(knock(server, 0, someAddr, otherKey)),
		"late":         asksAgain(knock(server, 20*time.Second, someAddr, request)),
	} {
		if !refused {
			t.Errorf("the cookie worked: %s", name)
		}
	}
	if _, link := knock(server, 15*time.Second, someAddr, request); link == nil {
		t.Error("a good cookie was refused")
	}
}

func TestAServerSendsNoMoreThanItGetsUntilTheClientShowsItsKeys(t *testing.T) {
	r := rogueInHello(t, session.ServerConfig{MaxConnections: 1})
	short := wire.Connect{Version: wire.Version}.Encode()[:wire.ConnectSize-1]
	if reply := r.server.Admit(0, someAddr, short, nil); reply != nil {
		t.Error("a short request was answered")
	}
	for range 9 * 30 {
		r.step()
	}
	if len(r.link.out) != 0 {
		t.Errorf("the server sent %d packets unasked", len(r.link.out))
	}
	for range 2 * 30 {
		r.step()
	}
	if _, link := knock(r.server, 0, someAddr, withCookie(r.server, someAddr, someKey)); link == nil {
		t.Error("an abandoned handshake kept its place")
	}
}

func TestAnotherVersionIsRefusedInWords(t *testing.T) {
	for version, want := range map[uint16]string{wire.Version + 1: "update the server", wire.Version - 1: "update the client"} {
		link := &handLink{}
		client := session.Connect(link, session.ClientConfig{})
		client.Flush(0)
		request, _ := wire.ParseConnect(link.take()[0])
		request.Version = version
		link.in = append(link.in, session.NewServer(session.ServerConfig{}).Admit(0, someAddr, request.Encode(), nil))
		client.Receive(0, nil)
		wantClosed(t, client, session.Refused, want)
	}
}

func TestAWeakKeyIsRefused(t *testing.T) {
	server := session.NewServer(session.ServerConfig{})
	_, link := knock(server, 0, someAddr, withCookie(server, someAddr, [32]byte{}))
	unfinished, _ := server.Step(0)
	if reply, _ := wire.ParseReply(link.out[0]); reply.Type != wire.TypeRefusal || unfinished != 0 {
		t.Errorf("reply %v, %d unfinished", reply, unfinished)
	}
}

func TestAFullServerSaysSoUntilSomeoneLeaves(t *testing.T) {
	w := newWorld(t, 1, session.ServerConfig{MaxConnections: 1})
	first, _ := w.join(session.ClientConfig{})
	second := w.dial(session.ClientConfig{})
	w.run(time.Second)
	wantClosed(t, second.Conn, session.Refused, "the server is full")
	first.Close("bye")
	w.join(session.ClientConfig{})
}

func TestTheLimitForEachAddress(t *testing.T) {
	for format, want := range map[string]int{
		"192.0.2.7:%d": 64, "[2001:db8::%d]:1": 64, "[2001:db8:%d::1]:1": 100, "192.0.2.%d:1": 100, "127.0.0.1:%d": 100,
	} {
		server, admitted := session.NewServer(session.ServerConfig{}), 0
		for i := range 100 {
			from := netip.MustParseAddrPort(fmt.Sprintf(format, i+1))
			if _, link := knock(server, 0, from, withCookie(server, from, someKey)); link != nil {
				admitted++
			}
		}
		if admitted != want {
			t.Errorf("%s: %d admitted, want %d", format, admitted, want)
		}
	}
}

func TestAClientSaysWhenNothingAnswers(t *testing.T) {
	w := newWorld(t, 1, session.ServerConfig{})
	w.SetConditions(transport.Conditions{Loss: 1})
	client := w.dial(session.ClientConfig{})
	w.until("it gives up", 11*time.Second, client.isClosed)
	wantClosed(t, client.Conn, session.Unreachable, "no answer from 192.0.2.1:7777 in 10s")
}

func TestAClientFacingABadHandshake(t *testing.T) {
	start := func() (*rogue, wire.Connect) {
		r := &rogue{link: &handLink{}}
		r.end = newEnd(session.Connect(r.link, session.ClientConfig{}))
		r.step()
		request, _ := wire.ParseConnect(r.link.take()[0])
		return r, request
	}
	t.Run("forged replies spoil nothing", func(t *testing.T) {
		r, request := start()
		key := handshake.NewKeyPair()
		welcome, _, _ := handshake.Respond(key, request.Key)
		r.deliver(wire.Connect{}.Refuse("from off the path"), request.Answer(wire.TypeWelcome, payload(1, 96)), request.Answer(wire.TypeWelcome, welcome))
		r.deliver(request.Refuse("too late"))
		if r.isClosed() || r.ServerKey() != key.Public {
			t.Errorf("closed %v, key %v", r.Closed(), r.ServerKey())
		}
	})
	t.Run("endless bad welcomes", func(t *testing.T) {
		r, request := start()
		for i := range uint64(10) {
			r.deliver(request.Answer(wire.TypeWelcome, payload(i, 96)))
		}
		wantClosed(t, r.Conn, session.Refused, "not valid")
	})
	t.Run("endless cookies", func(t *testing.T) {
		r, request := start()
		for i := range uint64(11 * 30) {
			r.deliver(request.Answer(wire.TypeCookie, payload(i, wire.CookieSize)))
		}
		wantClosed(t, r.Conn, session.Unreachable, "did not finish the handshake")
	})
}

func TestAClientThatMisbehavesInItsHelloIsNeverAccepted(t *testing.T) {
	for name, frames := range map[string][]wire.Frame{
		"oversized":        {{Kind: wire.Segment, Body: []byte{0x81, 0x40}}},
		"a second message": {{Kind: wire.Segment, Body: []byte{0, 0}}},
		"unreliable":       {{Kind: wire.Segment, Body: []byte{0}}, {Kind: wire.Message, Number: 1}},
		"far ahead":        {{Kind: wire.Segment, Number: 64}},
		"never finished":   {{Kind: wire.Ping}},
	} {
		r := rogueInHello(t, session.ServerConfig{})
		r.sendFrames(frames...)
		for i := 0; name == "never finished" && i < 21*30; i++ {
			r.sendFrames(frames...)
		}
		if unfinished, ready := r.server.Step(r.now); unfinished+ready != 0 {
			t.Errorf("%s: %d unfinished, %d ready", name, unfinished, ready)
		}
	}
}
