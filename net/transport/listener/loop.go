package listener

import (
	"context"
	"errors"

	"github.com/panjf2000/gnet/v2"
)

// eventLoop reads the UDP socket. It closes the Listener's stopped when it ends.
type eventLoop interface{ stop() }

// gnetLoop leaves the UDP socket to gnet.
type gnetLoop struct{ engine gnet.Engine }

// startGnetLoop runs one event loop. More would each bind the port, which only
// Linux shares out well, and the loop does no more than copy datagrams.
func startGnetLoop(l *Listener) (eventLoop, error) {
	handler := &udpEvents{listener: l, running: make(chan struct{})}
	go func() {
		defer close(l.stopped)
		err := gnet.Run(handler, engineAddress(l.addr),
			gnet.WithNumEventLoop(1),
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
		return &gnetLoop{handler.engine}, nil
	case <-l.stopped:
		l.udp.close()
		return nil, l.engineErr
	}
}

var errStopped = errors.New("the network has stopped")

func (g *gnetLoop) stop() {
	// With a live context, Stop would poll twice a second.
	done, cancel := context.WithCancel(context.Background())
	cancel()
	_ = g.engine.Stop(done)
}
