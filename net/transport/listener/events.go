package listener

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/panjf2000/gnet/v2"
)

// socketEvents is what gnet calls for WebSockets, on its loop.
type socketEvents struct{ gnet.BuiltinEventEngine }

func (*socketEvents) OnOpen(c gnet.Conn) ([]byte, gnet.Action) {
	return nil, c.Context().(*gnetCarrier).opened(c)
}

func (*socketEvents) OnTraffic(c gnet.Conn) gnet.Action {
	data, _ := c.Next(-1) // all that is buffered, so never short
	return c.Context().(*gnetCarrier).traffic(c, data)
}

func (*socketEvents) OnClose(c gnet.Conn, _ error) gnet.Action {
	if carrier, ok := c.Context().(*gnetCarrier); ok {
		carrier.closed()
	}
	return gnet.None
}

// udpEvents is for a loop that has the UDP socket too.
type udpEvents struct {
	socketEvents
	listener *Listener
	engine   gnet.Engine
	running  chan struct{}
	once     sync.Once
}

func (e *udpEvents) OnBoot(engine gnet.Engine) gnet.Action {
	e.engine = engine
	socket, err := openUDPSocket(engine)
	if err != nil {
		e.listener.engineErr = err
		return gnet.Shutdown
	}
	e.listener.udp.open(e.listener, socket)
	return gnet.None
}

// OnTick is the first call that comes after the loop has started; OnBoot comes before.
func (e *udpEvents) OnTick() (time.Duration, gnet.Action) {
	e.once.Do(func() { close(e.running) })
	return time.Hour, gnet.None
}

func (e *udpEvents) OnTraffic(c gnet.Conn) gnet.Action {
	if _, isWebSocket := c.Context().(*gnetCarrier); isWebSocket {
		return e.socketEvents.OnTraffic(c)
	}
	if from, ok := c.RemoteAddr().(*net.UDPAddr); ok {
		udp := &e.listener.udp
		udp.socket.noteConn(c)
		data, _ := c.Next(-1) // the whole datagram
		e.listener.readUDP(udp.sourceOf(from), netip.Addr{}, data)
		udp.poller.takeOver()
	}
	return gnet.None
}

// engineLogger keeps gnet off standard output. Only its errors are of use to an operator.
type engineLogger struct{ logger *slog.Logger }

func (e engineLogger) log(level slog.Level, format string, args []any) {
	e.logger.Log(context.Background(), level, "gnet", "message", fmt.Sprintf(format, args...))
}

func (e engineLogger) Debugf(format string, args ...any) { e.log(slog.LevelDebug, format, args) }
func (e engineLogger) Infof(format string, args ...any)  { e.log(slog.LevelDebug, format, args) }
func (e engineLogger) Warnf(format string, args ...any)  { e.log(slog.LevelDebug, format, args) }
func (e engineLogger) Errorf(format string, args ...any) { e.log(slog.LevelError, format, args) }
func (e engineLogger) Fatalf(format string, args ...any) { e.log(slog.LevelError, format, args) }
