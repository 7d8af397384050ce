//go:build unix

package listener

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gobwas/ws"
)

// playingSocket returns both ends of a WebSocket that counts as admitted, once the loop sleeps.
func playingSocket(t *testing.T) (l *Listener, server *webSocket, client net.Conn) {
	l, err := Listen(Config{Address: "127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	web := httptest.NewServer(l)
	client, _, _, err = ws.Dial(context.Background(), "ws"+strings.TrimPrefix(web.URL, "http"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		client.Close()
		l.Close("the test is over")
		web.Close()
	})
	l.sockets.mu.Lock()
	for server = range l.sockets.open {
		server.admitted.Store(true)
	}
	l.sockets.mu.Unlock()
	awaitSleep(t, l, client)
	return l, server, client
}

func await(t *testing.T, l *Listener, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("never happened: %s", what)
		}
		l.Poll()
	}
}

func awaitSleep(t *testing.T, l *Listener, client net.Conn) {
	t.Helper()
	await(t, l, "the loop sleeps", func() bool {
		_ = ws.WriteFrame(client, ws.MaskFrame(ws.NewPongFrame(nil)))
		l.socketLoop.mu.RLock()
		defer l.socketLoop.mu.RUnlock()
		return l.socketLoop.asleep
	})
}

func TestARoomReadsItsSocketWhileTheLoopSleeps(t *testing.T) {
	t.Parallel()
	for name, ending := range map[string]ws.Frame{"a goodbye": ws.NewCloseFrame(nil), "a bad frame": ws.NewTextFrame([]byte("hi"))} {
		l, server, client := playingSocket(t)
		_ = ws.WriteFrame(client, ws.MaskFrame(ws.NewBinaryFrame([]byte("hello"))))
		await(t, l, "the message is read", func() bool { return string(server.Read(0)) == "hello" })
		_ = ws.WriteFrame(client, ws.MaskFrame(ending))
		await(t, l, name+" ends the link", func() bool { return server.Read(0) == nil && server.Err() != nil })
		_ = client.SetReadDeadline(time.Now().Add(time.Minute))
		if header, err := ws.ReadHeader(client); err != nil || header.OpCode != ws.OpClose {
			t.Errorf("%s was answered with %+v, %v", name, header, err)
		}
	}
}

func TestWhatASocketDoesNotTakeAtOnceFollowsInOrder(t *testing.T) {
	t.Parallel()
	l, server, client := playingSocket(t)
	var want bytes.Buffer
	send := func() {
		datagram := bytes.Repeat([]byte{byte(want.Len() % 251)}, 1000)
		want.Write(ws.MustCompileFrame(ws.NewBinaryFrame(datagram)))
		server.Write(0, datagram)
		server.Flush(0)
	}
	carrier := server.readable.Load()
	isBackedUp := func() bool {
		carrier.writing.Lock()
		defer carrier.writing.Unlock()
		return carrier.backedUp
	}
	for !isBackedUp() {
		if send(); want.Len() > 64<<20 {
			t.Fatal("the socket never filled")
		}
	}
	for range 100 {
		send()
	}
	got := make([]byte, want.Len())
	_ = client.SetReadDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadFull(client, got); err != nil || !bytes.Equal(got, want.Bytes()) {
		t.Fatalf("%d bytes did not arrive as they were sent: %v", len(got), err)
	}
	awaitSleep(t, l, client)
}
