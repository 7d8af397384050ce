package listener

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/panjf2000/gnet/v2"
)

// events is what gnet calls, on its loop.
type events struct {
	gnet.BuiltinEventEngine
	listener *Listener
	running  chan struct{}
	once     sync.Once
}

func (e *events) OnBoot(engine gnet.Engine) gnet.Action {
	l := e.listener
	l.engine = engine
	if l.engineErr = l.udp.open(engine); l.engineErr != nil {
		return gnet.Shutdown
	}
	l.udp.poller.start(l)
	return gnet.None
}

// OnTick is the first call that comes after the loop has started; OnBoot comes before.
func (e *events) OnTick() (time.Duration, gnet.Action) {
	e.once.Do(func() { close(e.running) })
	return time.Hour, gnet.None
}

func (e *events) OnOpen(c gnet.Conn) ([]byte, gnet.Action) {
	return nil, c.Context().(*gnetCarrier).opened(c)
}

func (e *events) OnTraffic(c gnet.Conn) gnet.Action {
	data, _ := c.Next(-1) // all that is buffered, so never short
	if carrier, ok := c.Context().(*gnetCarrier); ok {
		return carrier.traffic(c, data)
	}
	if from, ok := c.RemoteAddr().(*net.UDPAddr); ok {
		udp := &e.listener.udp
		udp.socket.noteConn(c)
		e.listener.readUDP(udp.sourceOf(from), data)
		udp.poller.takeOver()
	}
	return gnet.None
}

func (e *events) OnClose(c gnet.Conn, _ error) gnet.Action {
	if carrier, ok := c.Context().(*gnetCarrier); ok {
		carrier.closed()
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
