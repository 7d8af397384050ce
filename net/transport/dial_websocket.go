//go:build !js

package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"time"

	"github.com/gobwas/ws"

	"github.com/gamehost/gamehost/net/internal/inbox"
	"github.com/gamehost/gamehost/net/internal/websocket"
)

const (
	goodbyeWait     = 100 * time.Millisecond
	maxHTTPResponse = 64 << 10
)

type webSocketLink struct {
	dialled
	socket *websocket.Socket
	pump   *websocket.Pump
	cancel context.CancelFunc
}

func dialWebSocket(url string, config *tls.Config) *webSocketLink {
	ctx, cancel := context.WithCancel(context.Background())
	socket := websocket.New(ws.StateClientSide)
	l := &webSocketLink{
		dialled: dialled{Inbox: inbox.New(inbox.ClientLimit)},
		socket:  socket,
		pump:    websocket.NewPump(socket),
		cancel:  cancel,
	}
	go func() { l.Fail(l.run(ctx, url, config)) }()
	return l
}

func (l *webSocketLink) run(ctx context.Context, url string, config *tls.Config) error {
	dialer := ws.Dialer{TLSConfig: config, WrapConn: limitHandshake}
	conn, buffered, _, err := dialer.Dial(ctx, url)
	if err != nil {
		return fmt.Errorf("%s: %w", url, err)
	}
	var early []byte
	if buffered != nil {
		early, _ = io.ReadAll(io.LimitReader(buffered, int64(buffered.Buffered()))) // from memory
		ws.PutReader(buffered)
	}
	conn = conn.(*handshakeConn).Conn
	remote, _ := netip.ParseAddrPort(conn.RemoteAddr().String()) // a TCP address always parses
	l.remote.Store(&remote)
	// A server that reads nothing must not hold the socket open.
	context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now().Add(websocket.Linger)) })
	return l.pump.Run(conn, early, l.Put)
}

func (l *webSocketLink) isOpen() bool { return l.remote.Load() != nil }

func (l *webSocketLink) Write(_ time.Duration, datagram []byte) {
	// The first datagram waits for the socket to open. Dropping it would delay each join until the session repeats it.
	if l.isOpen() || !l.socket.Pending() {
		l.socket.Queue(datagram)
	}
}

func (l *webSocketLink) Flush(time.Duration) {
	if l.socket.Pending() {
		l.pump.Wake()
	}
}

func (l *webSocketLink) Close() {
	defer l.cancel()
	if !l.isOpen() {
		return
	}
	l.socket.QueueClose()
	l.pump.Wake()
	select {
	case <-l.pump.Written():
	case <-time.After(goodbyeWait):
	}
}

// handshakeConn limits the server's HTTP response, which the dialer would read without end.
type handshakeConn struct {
	net.Conn
	read int
}

func limitHandshake(conn net.Conn) net.Conn { return &handshakeConn{Conn: conn} }

func (c *handshakeConn) Read(buffer []byte) (int, error) {
	if c.read > maxHTTPResponse {
		return 0, errors.New("the server's HTTP response is too long")
	}
	n, err := c.Conn.Read(buffer)
	c.read += n
	return n, err
}
