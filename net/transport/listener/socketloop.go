package listener

import (
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/panjf2000/gnet/v2"
)

// The socket loop wakes if no room has polled for this long.
const socketLoopPatience = 500 * time.Millisecond

// socketLoop is the event loop of the plain WebSockets.
//
// Waking it for each small message costs more than the message does, and a room uses its messages only at the start of
// a frame. So while rooms run and every socket is in ordinary play, the loop sleeps, and each room reads its own sockets.
// It is woken for everything else: a socket that opens, has no session yet, cannot take what is written, or closes.
type socketLoop struct {
	listener *Listener
	client   *gnet.Client

	// duties counts the reasons for which the loop must stay awake.
	duties atomic.Int32
	wakeUp chan struct{}
	// polledUntil is when the rooms' last poll stops counting.
	polledUntil atomic.Int64

	// A room holds mu for reading while it reads a socket, so the loop cannot wake and read or close that socket meanwhile.
	mu     sync.RWMutex
	asleep bool
}

func (s *socketLoop) start(l *Listener) (err error) {
	s.listener = l
	s.wakeUp = make(chan struct{}, 1)
	if !gnetCarriesTCP {
		return nil
	}
	s.client, err = gnet.NewClient(&socketEvents{loop: s}, gnet.WithNumEventLoop(1), gnet.WithLogger(engineLogger{l.config.Logger}))
	if err != nil {
		return err
	}
	return s.client.Start()
}

// stop is for when every WebSocket has ended.
func (s *socketLoop) stop() {
	s.addDuty()
	if s.client != nil {
		_ = s.client.Stop()
	}
}

// enroll takes over a WebSocket's connection.
func (s *socketLoop) enroll(conn net.Conn, carrier *gnetCarrier) error {
	_, err := s.client.EnrollContext(conn, carrier)
	return err
}

func (s *socketLoop) addDuty() {
	s.duties.Add(1)
	signal(s.wakeUp)
}

func (s *socketLoop) endDuty() { s.duties.Add(-1) }

// endTask is the callback of a task that was given to gnet after addDuty.
func (s *socketLoop) endTask(gnet.Conn, error) error {
	s.endDuty()
	return nil
}

func (s *socketLoop) notePoll() { s.polledUntil.Store(int64(s.listener.now() + socketLoopPatience)) }

func (s *socketLoop) maySleep() bool {
	return s.duties.Load() == 0 && s.listener.now() < time.Duration(s.polledUntil.Load())
}

// sleep holds up the loop, on which it runs, for as long as it has nothing to do.
func (s *socketLoop) sleep() {
	if !s.maySleep() {
		return
	}
	s.setAsleep(true)
	defer s.setAsleep(false)
	check := time.NewTicker(socketLoopPatience)
	defer check.Stop()
	for s.maySleep() {
		select {
		case <-s.wakeUp:
		case <-check.C:
		}
	}
}

func (s *socketLoop) setAsleep(asleep bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asleep = asleep
}

// socketEvents is what gnet calls on the socket loop.
type socketEvents struct {
	gnet.BuiltinEventEngine
	loop *socketLoop
}

func (*socketEvents) OnOpen(c gnet.Conn) ([]byte, gnet.Action) {
	return nil, c.Context().(*gnetCarrier).opened(c)
}

func (e *socketEvents) OnTraffic(c gnet.Conn) gnet.Action {
	data, _ := c.Next(-1) // all that is buffered, so never short
	action := c.Context().(*gnetCarrier).traffic(c, data)
	if action == gnet.None {
		e.loop.sleep()
	}
	return action
}

func (*socketEvents) OnClose(c gnet.Conn, _ error) gnet.Action {
	if carrier, ok := c.Context().(*gnetCarrier); ok {
		carrier.closed()
	}
	return gnet.None
}
