// Package server is the net driver of a server. In each frame it sends a client:
//
//	a batch, reliably:     spawns, removals, changes of components and collections, reliable calls
//	packets, unreliably:   unreliable calls, then a shared delta or a record for each actor that changed
//
// A shared delta holds one frame's changes of an actor. It is encoded once, and copied to every client that is
// up to date. A client that has missed one is sent a record of its own, which brings it to the latest state.
//
// Start reading at Server.Send. docs/replication-internals.md has a glossary and a map of the files, and
// docs/protocol-game.md has the format.
package server

import (
	"log/slog"
	"slices"
	"time"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/runtime/engine"
)

type frame = codec.Frame

// Config tunes a Server. Its zero value is the graph, with no limits and no resuming.
type Config struct {
	// Generic asks every actor for every connection in each frame, where the graph asks only when something changed.
	Generic bool
	// ReconnectGrace is how long a dropped player may take to resume.
	ReconnectGrace time.Duration
	// BytesPerSecond is each connection's budget, under what congestion control allows.
	BytesPerSecond int
	// ConnectionsPerFrame caps how many connections are sent state in one frame. They take turns.
	ConnectionsPerFrame int
	// TokenPrefix starts each resume token, so that a host with many servers can tell whose it is.
	TokenPrefix string
}

// Server is the NetDriver of a server's engine. Its exported methods are public, through replication.Server.
type Server struct {
	engine *engine.Engine
	log    *slog.Logger
	game   Game
	code   GameCode
	config Config

	// frame is the current one, which the next Send ends.
	frame frame
	// now is the sum of the times that Receive was given, and dt is the last of them.
	now, dt float64

	arrivals []arrival
	// connections is replaced on each change, since game code may close one while a loop is going through them.
	connections          []*connection
	lastConnectionNumber uint32
	seats                []*seat
	// nextTurn is the index of the first connection to get state in the next frame. See Config.ConnectionsPerFrame.
	nextTurn    int
	closed      bool
	closeReason string

	files      *gamefiles.Files
	generation int
	// fullScripts is the message that gives a new client all the files. It is kept only while a client is loading.
	fullScripts []byte
	// levelNumber rises with each travel.
	levelNumber int

	classes classTable
	rpcs    endpoint.RPCTable
	// parts has every replicated actor and component, by its ID.
	parts map[uint64]*part
	rules map[*engine.Actor]*rules
	graph graph

	changes changeQueue
	movers  moverTable
	deltas  frameDeltas
	// calls are those that game code has made in this frame.
	calls []*outgoingCall
	// dying are the entities that ended in this frame, and have a final update or a call still to send.
	dying []*entity
	// retiring are the entities whose hooks are being run for the last time.
	retiring map[*entity]bool

	encoder codec.Encoder
	// out is borrowed for the length of sendFrame.
	out     *outbox
	traffic endpoint.Traffic
}

var _ interface {
	engine.NetDriver
	engine.NetControl
	engine.NetCounters
} = (*Server)(nil)

// New returns a server with no clients.
func New(e *engine.Engine, game Game, config Config) *Server {
	log := e.Log().With("category", "net")
	return &Server{
		engine: e, log: log, game: game, code: codeOf(game), config: config,
		frame: 1, levelNumber: 1,
		classes:  newClassTable(),
		parts:    map[uint64]*part{},
		rules:    map[*engine.Actor]*rules{},
		retiring: map[*entity]bool{},
		encoder:  codec.Encoder{Locate: addressOf},
		traffic:  endpoint.NewTraffic(log),
	}
}

// Receive admits new clients, runs their calls, and lets go of those who have left.
func (s *Server) Receive(dt float64) {
	s.now += dt
	s.dt = dt
	s.admitArrivals()
	for _, c := range s.connections {
		c.receive()
	}
	s.removeClosedConnections()
	s.expireSeats()
}

// Send decides who sees what, and sends the frame.
func (s *Server) Send() {
	allLoaded := true
	for _, c := range s.connections {
		c.sendLevel()
		s.followViewer(c)
		allLoaded = allLoaded && c.loaded
	}
	if allLoaded {
		s.fullScripts = nil
	}
	s.collectChanges()
	s.updateRelevancy()
	s.routeCalls()
	s.sendFrame(worldContinues)
	s.removeClosedConnections()
}

// frameKind says whether the world outlives a frame. If it does not, only calls and what they need are sent.
type frameKind bool

const (
	worldContinues frameKind = true
	worldEnds      frameKind = false
)

// sendFrame writes every connection's messages, and ends the frame. It runs no game code.
func (s *Server) sendFrame(kind frameKind) {
	s.out = outboxes.Get().(*outbox)
	s.buildDeltas()
	for _, e := range s.dying {
		for _, w := range e.watchers {
			w.connection.dying = append(w.connection.dying, w.view())
		}
	}
	s.dying = emptied(s.dying)

	count := len(s.connections)
	turns := count
	if s.config.ConnectionsPerFrame > 0 {
		turns = min(turns, s.config.ConnectionsPerFrame)
	}
	for i, c := range s.connections {
		placeInLine := (i - s.nextTurn%count + count) % count
		c.sendFrame(kind, placeInLine < turns)
		c.conn.Flush(endpoint.Duration(s.now))
	}
	s.nextTurn = (s.nextTurn + turns) % max(count, 1)

	s.out.endFrame()
	outboxes.Put(s.out)
	s.out = nil
	s.deltas.endFrame()
	s.frame++
}

// WorldChanged sends the last calls of the old world, and has every client open the new level.
func (s *Server) WorldChanged(*engine.World) {
	s.routeCalls()
	s.sendFrame(worldEnds)
	s.levelNumber++
	for _, c := range s.connections {
		c.levelState = levelState{}
	}
}

// KeepAlive keeps the clients connected for dt seconds while game code is held up in the middle of a frame, and
// tells them that the game is paused. It runs no game code. Their reliable calls run when the game goes on.
func (s *Server) KeepAlive(dt float64) {
	for _, c := range s.connections {
		c.conn.KeepAlive(endpoint.Duration(dt), nil)
	}
	for _, a := range s.arrivals {
		a.conn.KeepAlive(endpoint.Duration(dt), nil)
	}
}

// ServerTime returns the world's time.
func (s *Server) ServerTime() float64 {
	if world := s.engine.World(); world != nil {
		return world.Time()
	}
	return 0
}

// InterpolationDelay is how many seconds behind the latest news a client shows simulated proxies.
func (s *Server) InterpolationDelay() float64 { return endpoint.InterpolationDelay }

func (s *Server) stamp() codec.Stamp { return codec.Stamp{Frame: s.frame, Time: s.ServerTime()} }

// Connections returns the clients in the order in which they joined or resumed.
func (s *Server) Connections() []engine.Connection {
	var open []engine.Connection
	for _, c := range s.connections {
		if c.isOpen() {
			open = append(open, c)
		}
	}
	return open
}

// findConnection returns nil unless other is one of this server's current connections.
func (s *Server) findConnection(other engine.Connection) *connection {
	if c := unwrap(other); slices.Contains(s.connections, c) {
		return c
	}
	return nil
}

// unwrap returns nil unless other is a server's connection, or a wrapper that the host has put around one.
func unwrap(other engine.Connection) *connection {
	if wrapper, ok := other.(interface{ Unwrap() engine.Connection }); ok {
		other = wrapper.Unwrap()
	}
	c, _ := other.(*connection)
	return c
}

// emptied returns a slice of no length that reuses the memory of items, and keeps none of them alive.
func emptied[T any](items []T) []T {
	clear(items)
	return items[:0]
}
