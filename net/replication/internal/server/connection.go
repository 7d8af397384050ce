package server

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

// connection is the server's side of one client. Game code sees it as an engine.Connection.
type connection struct {
	server  *Server
	conn    *session.Conn
	request endpoint.Request
	// seat is nil until the login has succeeded, and again once the connection is removed.
	seat *seat
	// number rises with each connection. An entity's watchers are sorted by it.
	number uint32

	// closing is set by Close. The session stays open until this frame's calls have been sent.
	closing     bool
	closeReason string
	// faulted says that the connection ends with an error, which the log gives as a warning.
	faulted bool

	// epoch counts the Scripts and Level messages that were sent. Each unreliable message carries it. One that
	// overtakes those messages is held by the client until it has handled as many.
	epoch uint64
	// runningGeneration is the generation of scripts that the client says it runs.
	runningGeneration int
	// Until reloadGraceUntil, calls that the client's code made before its last reload may still arrive.
	reloadGraceUntil float64

	// byteCredit is what is left of Config.BytesPerSecond. It is negative after a frame that overdrew it.
	byteCredit float64
	lastSentAt float64
	inbox      inbox
	batches    sentBatches
	levelState
}

// levelState is the part of a connection that starts afresh with each level.
type levelState struct {
	// The client has been told to open the level, and has answered that it is open.
	levelSent, loaded bool

	// viewer is the player's controller. It is nil until the client has loaded, and whenever the player has none.
	viewer engine.Viewer
	team   int
	// Where the view target stands and faces, or last did.
	targetLocation geom.Vector
	targetRotation geom.Rotator
	// viewpoint is where relevancy is measured from. It follows targetLocation in hops: see moveViewpoint.
	viewpoint        geom.Vector
	viewpointMovedAt float64

	slotTable
	backlog backlog
	// sentClasses has the description that the client holds of each class, by the class's number.
	sentClasses map[int]string
	packets     sentPackets
	// calls wait to be sent. They are those of this frame, unless the client is still loading.
	calls []*outgoingCall
	// dying are the views of Server.dying.
	dying []*view

	// allSpawnedAt is the last frame that ended with no spawn pending. It is 0 while the client is first being sent its actors.
	allSpawnedAt frame
	// lastSpawnAt is the last frame that sent a spawn.
	lastSpawnAt      frame
	needsFirstActors bool
	wantsResync      bool
	resyncedAt       float64
}

func (c *connection) Address() string { return c.conn.RemoteAddr().String() }

func (c *connection) RoundTrip() float64 { return c.conn.Stats().RTT.Seconds() }

func (c *connection) Close(reason string) {
	if !c.closing {
		c.closing = true
		c.closeReason = reason
	}
}

// kick closes the connection of a client that has broken the protocol or a limit.
func (c *connection) kick(format string, args ...any) {
	c.faulted = true
	c.Close(fmt.Sprintf(format, args...))
}

func (c *connection) isOpen() bool { return !c.closing && c.conn.Closed() == nil }

// isReady reports whether the client has loaded the level, has a controller, and runs the current scripts.
func (c *connection) isReady() bool {
	return c.isOpen() && c.viewer != nil && c.runningGeneration == c.server.generation
}

func (c *connection) hasViewer() bool { return c.viewer != nil && c.viewer.Base().IsValid() }

func (c *connection) owns(a *engine.Actor) bool {
	owner := a.OwningViewer()
	return owner != nil && c.viewer != nil && owner.Base() == c.viewer.Base()
}

func (c *connection) sendWelcome() {
	if c.closing {
		return
	}
	var w bitio.Writer
	w.Uint(codec.MessageWelcome)
	w.Text(c.seat.token)
	c.checkSent(c.conn.SendReliable(w.Bytes(nil)))
	c.sendAllScripts()
}

// sendLevel tells the client which level to open, unless it has been told.
func (c *connection) sendLevel() {
	s := c.server
	if c.levelSent || !c.isOpen() || s.engine.World() == nil {
		return
	}
	var w bitio.Writer
	w.Uint(codec.MessageLevel)
	s.stamp().Write(&w)
	w.Uint(uint64(s.levelNumber))
	w.Text(s.game.Level())
	c.levelSent = true
	c.sentClasses = map[int]string{}
	c.epoch++
	c.checkSent(c.conn.SendReliable(w.Bytes(nil)))
}

// A message of more bytes than this is sent as bulk, since two of them could pass the session's limit on its backlog.
const bulkThreshold = 16 << 20

// sendLarge sends a reliable message of any size up to codec.MaxLong. It is not copied, and must never be changed.
func (c *connection) sendLarge(message []byte) {
	switch {
	case len(message) <= bulkThreshold:
		c.checkSent(c.conn.SendReliableShared(message))
	case len(message) <= session.MaxReliable:
		c.checkSent(c.conn.SendReliableBulk(message))
	case len(message) <= codec.MaxLong:
		var w bitio.Writer
		w.Uint(codec.MessageLong)
		w.Uint(uint64(len(message)))
		c.checkSent(c.conn.SendReliable(w.Bytes(nil)))
		for piece := range slices.Chunk(message, bulkThreshold) {
			c.checkSent(c.conn.SendReliableBulk(piece))
		}
	default:
		c.checkSent(fmt.Errorf("one frame has %d MiB for the client, over the limit of %d", len(message)>>20, codec.MaxLong>>20))
	}
}

// checkSent ends a connection whose session refused a reliable message, since the client cannot go on without it.
func (c *connection) checkSent(err error) {
	if err != nil && c.conn.Closed() == nil {
		c.faulted = true
		c.conn.Close("the server cannot send: " + err.Error())
	}
}

func (c *connection) receive() {
	c.conn.Receive(endpoint.Duration(c.server.now), (*sessionHandler)(c))
	c.batches.forgetAcked(c.conn)
	c.reclaimSlots()
	c.handleAcksAndLosses()
	c.resyncIfAsked()
	c.runCalls()
}

// sessionHandler is a connection as its session sees it. It is a type of its own so that game code,
// which holds the connection, cannot reach these methods. They run no game code.
type sessionHandler connection

func (h *sessionHandler) OnReliable(message []byte) { (*connection)(h).readMessage(message, true) }

func (h *sessionHandler) OnUnreliable(_ uint64, message []byte) {
	(*connection)(h).readMessage(message, false)
}

func (h *sessionHandler) OnDelivered(sequence uint64) { h.packets.report(sequence, acked) }

func (h *sessionHandler) OnLost(sequence uint64) { h.packets.report(sequence, lost) }

func (c *connection) readMessage(message []byte, reliable bool) {
	if c.closing {
		return
	}
	s := c.server
	r := bitio.NewReader(message)
	kind := r.Uint()
	switch {
	case kind == codec.MessageCalls:
		c.inbox.read(&r, reliable)
	case !reliable:
		r.Failf("only calls may be unreliable")
	case kind == codec.MessageLoaded:
		// The answer may be about a level that the server has since left.
		level := r.Count(s.levelNumber)
		if level == s.levelNumber && c.levelSent {
			c.loaded = true
		}
	case kind == codec.MessageRunning:
		if c.runningGeneration != 0 {
			c.reloadGraceUntil = s.now + reloadGraceSeconds
		}
		c.runningGeneration = r.Count(s.generation)
	case kind == codec.MessageResync:
		c.wantsResync = true
	default:
		r.Failf("a message is of the unknown kind %d", kind)
	}
	if r.Err() != nil {
		c.kick("the client broke the protocol: %v", r.Err())
	}
}

// resyncIfAsked sends every actor's state again to a client that had to throw records away. It does so at most once a second.
func (c *connection) resyncIfAsked() {
	s := c.server
	if !c.wantsResync || s.now < c.resyncedAt+1 {
		return
	}
	c.wantsResync = false
	c.resyncedAt = s.now
	for _, v := range c.views {
		if v != nil && v.entity != nil && v.spawned {
			c.markStale(v, s.frame)
			v.baseline = 0
			v.mustBeReliable = true
		}
	}
}
