package listener

import (
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/panjf2000/gnet/v2"

	"github.com/gamehost/gamehost/net/internal/websocket"
)

// gnetCarrier serves a plain TCP socket from the event loop, with no goroutine of its own.
type gnetCarrier struct {
	socket *webSocket
	conn   gnet.Conn
	early  []byte
	err    error
	once   sync.Once
	// isWaking is set while a wake is in the loop's queue, so that a loop which is behind gets no more of them.
	isWaking  atomic.Bool
	isAborted atomic.Bool
}

func carryOnEngine(socket *webSocket, conn net.Conn, early []byte) {
	carrier := &gnetCarrier{socket: socket, early: early, err: websocket.ErrClosed}
	if err := socket.listener.loop.enroll(conn, carrier); err != nil || carrier.conn == nil {
		_ = conn.Close()
		carrier.closed()
	}
}

func (g *gnetCarrier) opened(c gnet.Conn) gnet.Action {
	g.conn = c
	g.socket.attach(g)
	early := g.early
	g.early = nil
	return g.traffic(c, early)
}

// traffic is also what a wake calls, with no data.
func (g *gnetCarrier) traffic(c gnet.Conn, data []byte) gnet.Action {
	framing, action := g.socket.framing, gnet.None
	g.isWaking.Store(false)
	if g.isAborted.Load() {
		action = gnet.Close
	}
	if errors.Is(g.err, websocket.ErrBadFrame) {
		data = nil
	}
	if err := framing.Feed(data, g.socket.deliver); errors.Is(err, websocket.ErrBadFrame) {
		// The rest of that frame may be on its way, so the socket lingers. Fail ends the session now.
		g.err = err
		g.socket.Fail(err)
		g.socket.Close()
	} else if err != nil {
		g.err, action = err, gnet.Close
		framing.QueueClose()
	}
	// gnet would buffer without end for a peer that does not read.
	var out io.Writer = c
	if c.OutboundBuffered() > websocket.MaxUnsent {
		out = io.Discard
	}
	if _, err := framing.Drain(out); err != nil {
		return gnet.Close
	}
	return action
}

func (g *gnetCarrier) closed() { g.once.Do(func() { g.socket.ended(g.err) }) }

func (g *gnetCarrier) wake() {
	if !g.isWaking.Swap(true) {
		_ = g.conn.Wake(nil) // it fails only when the loop has stopped, and that closes every socket
	}
}

// abort closes through a wake, which writes the goodbye first. Under load gnet runs its tasks out of order,
// so its own Close could overtake the wake that was to write it.
func (g *gnetCarrier) abort() {
	g.isAborted.Store(true)
	g.wake()
}

// pumpCarrier serves what gnet cannot, such as TLS.
type pumpCarrier struct {
	pump *websocket.Pump
	conn net.Conn
}

func carryOnGoroutines(socket *webSocket, conn net.Conn, early []byte) {
	carrier := pumpCarrier{websocket.NewPump(socket.framing), conn}
	socket.attach(carrier)
	go func() { socket.ended(carrier.pump.Run(conn, early, socket.deliver)) }()
}

func (p pumpCarrier) wake() { p.pump.Wake() }

// abort leaves the closing to the pump, since closing TLS writes and so can block.
func (p pumpCarrier) abort() { _ = p.conn.SetDeadline(time.Now()) }
