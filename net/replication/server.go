package replication

import (
	"slices"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

type frame = codec.Frame

// Server is the NetDriver of a server's engine. Give it to Engine.SetNetDriver.
type Server struct {
	endpoint
	game   ServerGame
	code   gameCode
	config ServerConfig
	// frame is the one that the next Send ends.
	frame frame

	arrivals []arrival
	// connections is copied on each change, since game code may close one while it is being walked.
	connections []*connection
	seats       []*seat
	joined      uint32
	nextTurn    int
	closed      bool
	closedFor   string

	files      *gamefiles.Files
	generation int
	// wholeScripts is the message that gives a new client the files, once one has needed it.
	wholeScripts []byte
	level        int

	classes   map[*schema.Layout]*class
	described descriptions
	accounts  map[string]*account
	parts     map[uint64]*part
	rules     map[*engine.Actor]*rules
	graph     graph
	changes   changes
	outgoing  []*outgoingCall
	dying     []*entity
	out       outbox
}

var _ interface {
	engine.NetDriver
	engine.NetControl
	engine.NetCounters
} = (*Server)(nil)

// NewServer returns a server with no clients. It logs to the engine's logger, under the category "net".
func NewServer(e *engine.Engine, game ServerGame, config ServerConfig) *Server {
	return &Server{
		endpoint: newEndpoint(e, locateOnServer), game: game, code: codeOf(game), config: config, frame: 1, level: 1,
		classes: map[*schema.Layout]*class{}, accounts: map[string]*account{},
		parts: map[uint64]*part{}, rules: map[*engine.Actor]*rules{},
	}
}

// Receive admits new clients, runs their calls, and lets go of those who have left.
func (s *Server) Receive(dt float64) {
	s.now, s.dt = s.now+dt, dt
	s.admitArrivals()
	for _, c := range s.connections {
		c.receive()
	}
	s.sweepClosed()
	s.expireSeats()
}

// Send decides who sees what, and sends the frame. Game code runs only in the first half.
func (s *Server) Send() {
	for _, c := range s.connections {
		c.offerLevel()
		s.followViewer(c)
	}
	s.collectChanges()
	s.updateRelevancy()
	s.routeCalls()
	s.serveAll(true)
	s.sweepClosed()
}

// serveAll ends a frame. Unless the world goes on, it sends only calls and what they need.
func (s *Server) serveAll(worldGoesOn bool) {
	s.settleSteps()
	for _, e := range s.dying {
		for _, w := range e.watchers {
			w.connection.dying = append(w.connection.dying, w.view())
		}
	}
	s.dying = emptied(s.dying)
	count, turns := len(s.connections), len(s.connections)
	if s.config.ConnectionsPerFrame > 0 {
		turns = min(turns, s.config.ConnectionsPerFrame)
	}
	for i, c := range s.connections {
		c.serve(worldGoesOn && (i-s.nextTurn%count+count)%count < turns, worldGoesOn)
		c.conn.Flush(duration(s.now))
	}
	s.nextTurn = (s.nextTurn + turns) % max(count, 1)
	s.countSteps()
	s.frame++
}

// WorldChanged sends the last calls of the old world, and has every client open the new level.
func (s *Server) WorldChanged(*engine.World) {
	s.routeCalls()
	s.serveAll(false)
	s.level++
	for _, c := range s.connections {
		c.scene = scene{}
	}
}

// SetScripts sets the files that clients run. Call it before the first frame, and again
// right after each hot reload, once the engine has migrated.
func (s *Server) SetScripts(files *gamefiles.Files) {
	s.generation++
	var message []byte
	for _, c := range s.connections {
		if message == nil && !c.request.DeclinesScripts {
			message = s.scriptsMessage(files.Pack(s.files))
		}
		c.sendScripts(message)
		clear(c.inbox.rates)
	}
	s.files, s.wholeScripts = files, nil
	s.forgetRPCs()
	s.described = descriptions{former: s.classes, keys: map[*schema.Property]string{}}
	s.classes = make(map[*schema.Layout]*class, len(s.classes))
	defer func() { s.described = descriptions{} }()
	if world := s.engine.World(); world != nil {
		for _, a := range world.Actors(engine.ActorClass) {
			if e := entityOf(a); e != nil {
				s.reclassify(e)
			}
		}
	}
}

func (s *Server) scriptsMessage(pack []byte) []byte {
	var w bitio.Writer
	w.Uint(codec.MessageScripts)
	w.Uint(uint64(s.generation))
	return append(w.Bytes(nil), pack...)
}

// Generation counts the calls to SetScripts.
func (s *Server) Generation() int { return s.generation }

// ServerTime returns the world's time.
func (s *Server) ServerTime() float64 {
	if world := s.engine.World(); world != nil {
		return world.Time()
	}
	return 0
}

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

// IsCaughtUp reports whether a client has loaded the level, runs the current scripts, and holds every
// actor that is relevant to it. Where an actor spawns in every frame that is never so: see AwaitActors.
func (s *Server) IsCaughtUp(connection engine.Connection) bool {
	c := s.own(connection)
	return c != nil && c.isCurrent() && c.entering == 0 && c.completeAt > 0 && c.spawnedAt <= c.stream.confirmed(s.frame)
}

// AwaitActors returns a test that passes once a client has loaded the level, runs the current scripts,
// and has been sent every actor that is relevant to it by the next frame. Try it after each frame.
func (s *Server) AwaitActors(connection engine.Connection) (arrived func() bool) {
	c, from, sentAt := s.own(connection), s.frame, frame(0)
	return func() bool {
		if c == nil || !c.isCurrent() {
			sentAt = 0
			return false
		}
		if sentAt == 0 && c.completeAt >= from {
			sentAt = c.completeAt
		}
		return sentAt != 0 && sentAt <= c.stream.confirmed(s.frame)
	}
}

func (s *Server) own(other engine.Connection) *connection {
	if c := unwrap(other); slices.Contains(s.connections, c) {
		return c
	}
	return nil
}
