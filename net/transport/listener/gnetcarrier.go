package listener

import (
	"errors"
	"io"
	"net"
	"sync"
	"sync/atomic"

	"github.com/panjf2000/gnet/v2"

	"github.com/gamehost/gamehost/net/internal/inbox"
	"github.com/gamehost/gamehost/net/internal/websocket"
)

// gnetCarrier serves a plain TCP socket, with no goroutine of its own. In ordinary play the room writes to the
// socket itself, and reads it too while the socketLoop sleeps. The loop does the rest.
type gnetCarrier struct {
	socket *webSocket
	loop   *socketLoop
	conn   gnet.Conn
	fd     int
	// keepsLoopAwake says that the carrier has a duty on the loop, because its socket is not in ordinary play.
	keepsLoopAwake atomic.Bool
	once           sync.Once

	// These belong to whoever reads: the loop, or the room while the loop sleeps.
	early []byte
	// err is why the socket is to be closed, or nil.
	err error
	// peerIsGone is set once a room has read the end of the stream. The loop then finds that out by itself.
	peerIsGone bool
	isClosed   bool

	// writing is held by whoever writes: the loop or the room.
	writing sync.Mutex
	// backedUp is set while earlier bytes wait in unwritten or in gnet's buffer. Only the loop may write then.
	backedUp  bool
	unwritten []byte
}

func carryOnEngine(socket *webSocket, conn net.Conn, early []byte) {
	g := &gnetCarrier{socket: socket, loop: &socket.listener.socketLoop, early: early}
	g.keepLoopAwake(true)
	if err := g.loop.enroll(conn, g); err != nil || g.conn == nil {
		_ = conn.Close()
		g.closed()
	}
}

func (g *gnetCarrier) keepLoopAwake(keep bool) {
	switch was := g.keepsLoopAwake.Swap(keep); {
	case keep && !was:
		g.loop.addDuty()
	case was && !keep:
		g.loop.endDuty()
	}
}

func (g *gnetCarrier) opened(c gnet.Conn) gnet.Action {
	g.conn = c
	g.fd = c.Fd()
	g.socket.attach(g)
	g.socket.readable.Store(g)
	early := g.early
	g.early = nil
	return g.traffic(c, early)
}

// traffic runs on the loop, with what it has read. After askLoop it runs with no data.
func (g *gnetCarrier) traffic(c gnet.Conn, data []byte) gnet.Action {
	g.feed(data)
	isOrdinary, err := g.writeOnLoop(c)
	if err != nil || g.isClosed || g.err != nil && !errors.Is(g.err, websocket.ErrBadFrame) {
		return gnet.Close
	}
	g.keepLoopAwake(!isOrdinary || !g.socket.admitted.Load() || g.err != nil || g.peerIsGone)
	return gnet.None
}

// feed delivers the datagrams in what was read. After an error it ignores all that follows.
func (g *gnetCarrier) feed(data []byte) {
	if g.err != nil {
		return
	}
	g.err = g.socket.framing.Feed(data, g.socket.deliver)
	if errors.Is(g.err, websocket.ErrBadFrame) {
		// The rest of that frame may be on its way, so the socket lingers. Fail ends the session now.
		g.socket.Fail(g.err)
		g.socket.Close()
	} else if g.err != nil {
		g.socket.framing.QueueClose()
	}
}

// writeOnLoop gives gnet all that waits. It reports whether that has gone, and the socket is not closing.
func (g *gnetCarrier) writeOnLoop(c gnet.Conn) (isOrdinary bool, err error) {
	g.writing.Lock()
	defer g.writing.Unlock()
	if len(g.unwritten) > 0 {
		if _, err := c.Write(g.unwritten); err != nil {
			return false, err
		}
		g.unwritten = nil
	}
	var out io.Writer = c
	if c.OutboundBuffered() > websocket.MaxUnsent { // gnet would buffer without end for a peer that does not read.
		out = io.Discard
	}
	isClosing, err := g.socket.framing.Drain(out)
	if err != nil {
		return false, err
	}
	g.backedUp = c.OutboundBuffered() > 0
	return !g.backedUp && !isClosing, nil
}

// send writes what is queued, at once if it can. The caller holds the webSocket's lock. gnet closes the descriptor
// only after closed has had that lock, so it cannot yet be another socket's.
func (g *gnetCarrier) send() {
	// The loop may hold the lock while it waits for the caller's.
	if !g.writing.TryLock() {
		g.askLoop()
		return
	}
	defer g.writing.Unlock()
	if g.backedUp {
		g.askLoop()
		return
	}
	isClosing, _ := g.socket.framing.Drain((*directWriter)(g))
	if isClosing || g.backedUp {
		g.askLoop()
	}
}

// directWriter writes to the socket without gnet. What the socket does not take is left to the loop, as is any error.
type directWriter gnetCarrier

func (w *directWriter) Write(data []byte) (int, error) {
	if written := writeSocket(w.fd, data); written < len(data) {
		w.unwritten = append(w.unwritten, data[written:]...)
		w.backedUp = true
	}
	return len(data), nil
}

var readBuffers = sync.Pool{New: func() any { return new([inbox.ServerLimit]byte) }}

// readIfLoopSleeps is for the room. It delivers what waits in the socket, unless the loop is awake to do that.
func (g *gnetCarrier) readIfLoopSleeps() {
	g.loop.mu.RLock()
	defer g.loop.mu.RUnlock()
	if !g.loop.asleep || g.isClosed || g.peerIsGone || g.err != nil {
		return
	}
	buffer := readBuffers.Get().(*[inbox.ServerLimit]byte)
	defer readBuffers.Put(buffer)
	size, hasEnded := readSocket(g.fd, buffer[:])
	g.peerIsGone = hasEnded
	g.feed(buffer[:size])
	if g.peerIsGone || g.err != nil {
		g.askLoop()
	}
}

func (g *gnetCarrier) closed() {
	g.once.Do(func() {
		g.isClosed = true
		if g.err == nil {
			g.err = websocket.ErrClosed
		}
		g.socket.ended(g.err)
		g.keepLoopAwake(false)
	})
}

// askLoop has the loop call traffic. Like abort, it fails only when the loop has stopped, and that closes every socket.
func (g *gnetCarrier) askLoop() {
	g.loop.addDuty()
	_ = g.conn.Wake(g.loop.endTask)
}

func (g *gnetCarrier) abort() {
	g.loop.addDuty()
	_ = g.conn.CloseWithCallback(g.loop.endTask)
}
