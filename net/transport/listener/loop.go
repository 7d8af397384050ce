package listener

import (
	"context"
	"errors"
	"net"

	"github.com/panjf2000/gnet/v2"
)

// eventLoop reads the UDP socket and the plain WebSockets. It closes the Listener's stopped when it ends.
type eventLoop interface {
	// enroll takes over a WebSocket's connection.
	enroll(conn net.Conn, carrier *gnetCarrier) error
	stop()
}

// gnetLoop leaves the UDP socket to gnet.
type gnetLoop struct {
	engine  gnet.Engine
	stopped <-chan struct{}
}

// startGnetLoop runs one event loop. More would each bind the port, which only
// Linux shares out well, and the loop does no more than copy datagrams.
func startGnetLoop(l *Listener) (eventLoop, error) {
	handler := &udpEvents{listener: l, running: make(chan struct{})}
	go func() {
		defer close(l.stopped)
		err := gnet.Run(handler, engineAddress(l.addr),
			gnet.WithNumEventLoop(1),
			gnet.WithLoadBalancing(gnet.LeastConnections),
			gnet.WithTicker(true),
			gnet.WithSocketRecvBuffer(socketBuffer),
			gnet.WithSocketSendBuffer(socketBuffer),
			gnet.WithLogger(engineLogger{l.config.Logger}))
		l.engineErr = errors.Join(l.engineErr, err)
		if l.engineErr == nil {
			l.engineErr = errStopped
		}
	}()
	select {
	case <-handler.running:
		return &gnetLoop{handler.engine, l.stopped}, nil
	case <-l.stopped:
		l.udp.close()
		return nil, l.engineErr
	}
}

var errStopped = errors.New("the network has stopped")

func (g *gnetLoop) enroll(conn net.Conn, carrier *gnetCarrier) error {
	results, err := g.engine.Register(gnet.NewNetConnContext(gnet.NewContext(context.Background(), carrier), conn))
	if err != nil {
		return err
	}
	select {
	case result := <-results:
		return result.Err
	case <-g.stopped:
		return errStopped
	}
}

func (g *gnetLoop) stop() {
	// With a live context, Stop would poll twice a second.
	done, cancel := context.WithCancel(context.Background())
	cancel()
	_ = g.engine.Stop(done)
}
