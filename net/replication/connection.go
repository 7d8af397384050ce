package replication

import (
	"fmt"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

// connection is the server's side of one client.
type connection struct {
	server  *Server
	conn    *session.Conn
	request Request
	seat    *seat
	// number rises with each connection, and orders an entity's watchers.
	number uint32

	// closing holds back a close until the frame's calls have gone.
	closing, misbehaved bool
	closeReason         string

	// epoch counts the scripts and levels sent. A client holds back unreliable messages of an epoch that it has not reached.
	epoch uint64
	// reloadGraceUntil is when the last calls of the client's earlier code are taken to have arrived.
	reloadGraceUntil float64
	// running is the generation of scripts that the client says it runs.
	running int
	// credit is what is left of the byte budget.
	credit     float64
	lastSentAt float64
	inbox      inbox
	stream     stream
	scene
}

// scene is what a connection knows of one world.
type scene struct {
	offered, loaded bool
	// viewer is nil until the client has loaded, and then whenever the player has no controller.
	viewer engine.Viewer
	team   int
	// eye is where relevancy is judged from; target is where the view target stands, or last stood.
	eye, target geom.Vector
	facing      geom.Rotator
	eyeMovedAt  float64

	slots
	// described has the description that the client holds of each class, by its number.
	described  map[int]string
	deliveries deliveries
	calls      []*outgoingCall
	// dying are the views whose actor has left in this frame.
	dying []*view
	// completeAt is the last frame that left no actor waiting to be sent, and spawnedAt the last that sent one.
	completeAt, spawnedAt frame
	wantsFirstBatch       bool
	wantsResync           bool
	resyncedAt            float64
}

func (c *connection) Address() string { return c.conn.RemoteAddr().String() }

func (c *connection) RoundTrip() float64 { return c.conn.Stats().RTT.Seconds() }

func (c *connection) Close(reason string) {
	if !c.closing {
		c.closing, c.closeReason = true, reason
	}
}

func (c *connection) expel(format string, args ...any) {
	c.misbehaved = true
	c.Close(fmt.Sprintf(format, args...))
}

func (c *connection) isOpen() bool { return !c.closing && c.conn.Closed() == nil }

func (c *connection) isCurrent() bool {
	return c.isOpen() && c.viewer != nil && c.running == c.server.generation
}

func (c *connection) welcome() {
	s := c.server
	if c.closing {
		return
	}
	var w bitio.Writer
	w.Uint(codec.MessageWelcome)
	w.Text(c.seat.token)
	c.checkSent(c.conn.SendReliable(w.Bytes(nil)))
	if s.generation == 0 {
		return
	}
	if s.wholeScripts == nil && !c.request.DeclinesScripts {
		s.wholeScripts = s.scriptsMessage(s.files.Pack(nil))
	}
	c.sendScripts(s.wholeScripts)
}

func (c *connection) sendScripts(message []byte) {
	if c.seat == nil { // it is still logging in, and will be welcomed with these
		return
	}
	if c.request.DeclinesScripts {
		message = c.server.scriptsMessage(nil)
	}
	c.epoch++
	c.checkSent(c.conn.SendReliableShared(message))
}

func (c *connection) offerLevel() {
	s := c.server
	if c.offered || !c.isOpen() || s.engine.World() == nil {
		return
	}
	var w bitio.Writer
	w.Uint(codec.MessageLevel)
	s.stamp().Write(&w)
	w.Uint(uint64(s.level))
	w.Text(s.game.Level())
	c.offered, c.described = true, map[int]string{}
	c.epoch++
	c.checkSent(c.conn.SendReliable(w.Bytes(nil)))
}

func (c *connection) checkSent(err error) {
	if err != nil && c.conn.Closed() == nil {
		c.misbehaved = true
		c.conn.Close("the server cannot send: " + err.Error())
	}
}

func (c *connection) receive() {
	c.conn.Receive(duration(c.server.now), (*connectionHandler)(c))
	c.stream.update(c.conn)
	c.reclaimSlots()
	c.settleDeliveries()
	c.resync()
	c.runCalls()
}

// connectionHandler keeps the methods of session.Handler from game code. It runs none itself.
type connectionHandler connection

func (h *connectionHandler) OnReliable(message []byte) { (*connection)(h).read(message, true) }

func (h *connectionHandler) OnUnreliable(_ uint64, message []byte) {
	(*connection)(h).read(message, false)
}

func (h *connectionHandler) OnDelivered(sequence uint64) { h.deliveries.note(sequence, delivered) }

func (h *connectionHandler) OnLost(sequence uint64) { h.deliveries.note(sequence, lost) }

func (c *connection) read(message []byte, reliable bool) {
	if c.closing {
		return
	}
	r := bitio.NewReader(message)
	switch kind := r.Uint(); {
	case kind == codec.MessageCalls:
		c.inbox.read(&r, reliable)
	case !reliable:
		r.Failf("only calls may be unreliable")
	case kind == codec.MessageLoaded:
		if level := r.Count(c.server.level); level == c.server.level && c.offered {
			c.loaded = true
		}
	case kind == codec.MessageRunning:
		if c.running != 0 {
			c.reloadGraceUntil = c.server.now + reloadGrace
		}
		c.running = r.Count(c.server.generation)
	case kind == codec.MessageResync:
		c.wantsResync = true
	default:
		r.Failf("a message is of the unknown kind %d", kind)
	}
	if r.Err() != nil {
		c.expel("the client broke the protocol: %v", r.Err())
	}
}

// resync sends everything again, at most once a second, to a client that had to throw records away.
func (c *connection) resync() {
	if !c.wantsResync || c.server.now < c.resyncedAt+1 {
		return
	}
	c.wantsResync, c.resyncedAt = false, c.server.now
	for _, v := range c.views {
		if v != nil && v.entity != nil && v.spawned {
			c.miss(v, c.server.frame)
			v.known, v.mustBeReliable = 0, true
		}
	}
}
