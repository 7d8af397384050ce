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

// udpEvents is what gnet calls for the UDP socket, on its loop.
type udpEvents struct {
	gnet.BuiltinEventEngine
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
