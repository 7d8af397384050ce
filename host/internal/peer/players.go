//go:build !js

package peer

import (
	"slices"
	"strconv"

	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// remotePlayers are those who play over the network. Players and connections are numbered from 1, in the order
// in which they arrive, and a recording knows them by those numbers.
type remotePlayers struct {
	lastPlayer, lastConnection int
	// all has those who have joined and not left, in order.
	all []*remotePlayer
	// transferred counts those of them who have gone to another room, and whom the net driver has not let go yet.
	transferred int
	// arriving has those who join in the next frame, by the tokens that they will get.
	arriving map[string]Arrival
	// keptPlaces is what KeptPlaces returned last.
	keptPlaces     map[string]string
	keptPlacesAsOf [2]int
}

func (r *remotePlayers) numbered(number int) *remotePlayer {
	at, found := slices.BinarySearchFunc(r.all, number, func(p *remotePlayer, number int) int { return p.number - number })
	if !found {
		return nil
	}
	return r.all[at]
}

func (r *remotePlayers) forget(p *remotePlayer) {
	if p.hasTransferred {
		r.transferred--
	}
	r.all = slices.DeleteFunc(slices.Clone(r.all), func(other *remotePlayer) bool { return other == p })
}

// remotePlayer is a player as the net driver sees it. What the driver tells it becomes an input.
type remotePlayer struct {
	server *Server
	number int
	// player is nil while it logs in, and connection while it has dropped.
	player     *gameplay.Player
	connection *connection
	client     remoteClient
	// isTransferring is set from Rooms.Transfer until that fails, and hasTransferred when the player has gone.
	isTransferring, hasTransferred bool
}

func (p *remotePlayer) Name() string          { return p.player.Name() }
func (p *remotePlayer) Viewer() engine.Viewer { return p.player.Viewer() }
func (p *remotePlayer) Leave()                { p.server.take(&leave{Player: p.number}) }

func (p *remotePlayer) SetConnection(conn engine.Connection) {
	if conn == nil {
		p.server.take(&drop{Player: p.number})
	} else {
		p.server.take(&resume{Player: p.number, Address: conn.Address(), conn: conn})
	}
}

// logInReplay stands in for the net driver, which logs who comes and goes in a match.
func (p *remotePlayer) logInReplay(message string) {
	if p.server.tape.IsPlaying() {
		p.server.config.Log.Info(message, "category", "net", "player", p.Name())
	}
}

func (p *remotePlayer) connect(address string, conn engine.Connection) {
	players := &p.server.players
	players.lastConnection++
	p.connection = &connection{
		player: p, tape: p.server.tape, number: players.lastConnection, address: address, live: conn,
		roundTripPlace: "round trip " + strconv.Itoa(players.lastConnection),
	}
}

// connection is a client's connection as the game sees it.
type connection struct {
	player  *remotePlayer
	tape    *tape.Tape
	number  int
	address string
	// live is the net driver's own, and nil in a replay.
	live           engine.Connection
	roundTripPlace string
	roundTrip      float64
}

func (c *connection) Address() string { return c.address }

func (c *connection) RoundTrip() float64 {
	return tape.Sample(c.tape, c.roundTripPlace, &c.roundTrip, func() float64 { return c.live.RoundTrip() })
}

// Close does nothing in a replay, where the player leaves when it did in the match.
func (c *connection) Close(reason string) {
	if c.live != nil {
		c.live.Close(c.player.server.engine.Translations().TranslateFor(c.player.client.language, reason))
	}
}

// Unwrap is how the net driver finds its own connection.
func (c *connection) Unwrap() engine.Connection { return c.live }

// serverGame is the game as the net driver sees it.
type serverGame struct{ s *Server }

func (g serverGame) Level() string { return g.s.director.Current().Name }

// join takes the next number of a player, even if it is refused.
type join struct {
	Name, ID, Address string
	Options           map[string]string
	Transfer          rooms.Transfer
	IsApproved        bool

	client  remoteClient
	conn    engine.Connection
	joined  *remotePlayer
	refusal string
}

func (*join) Kind() string { return "join" }

func (in *join) Apply(s *Server) {
	s.players.lastPlayer++
	p := &remotePlayer{server: s, number: s.players.lastPlayer, client: in.client}
	p.connect(in.Address, in.conn)
	s.players.all = append(slices.Clip(s.players.all), p)
	p.player, in.refusal = s.director.Game().Join(gameplay.Login{
		Name: in.Name, Options: in.Options, ID: in.ID, Connection: p.connection, Transfer: in.Transfer, IsApproved: in.IsApproved,
	})
	if p.player == nil {
		s.players.forget(p)
	} else {
		in.joined = p
		p.logInReplay("a player joined")
		if room := in.Transfer.FailedTo; room != "" {
			s.config.Log.Warn("a player could not get into the room that it was transferred to, and has come back",
				"category", "host", "player", p.Name(), "target", room)
		}
	}
}

// joined returns nil for a player who is not in the game, as when edited code has refused it.
func (s *Server) joined(number int) *remotePlayer {
	if p := s.players.numbered(number); p != nil && p.player != nil {
		return p
	}
	return nil
}

type drop struct{ Player int }

func (*drop) Kind() string { return "drop" }

func (in *drop) Apply(s *Server) {
	if p := s.joined(in.Player); p != nil {
		p.logInReplay("a player dropped")
		p.connection = nil
		p.player.SetConnection(nil)
	}
}

type resume struct {
	Player  int
	Address string

	conn engine.Connection
}

func (*resume) Kind() string { return "resume" }

func (in *resume) Apply(s *Server) {
	p := s.joined(in.Player)
	if p == nil {
		s.players.lastConnection++ // so that the later ones keep their numbers
		return
	}
	p.logInReplay("a player resumed")
	p.connect(in.Address, in.conn)
	p.player.SetConnection(p.connection)
}

type leave struct{ Player int }

func (*leave) Kind() string { return "leave" }

func (in *leave) Apply(s *Server) {
	if p := s.joined(in.Player); p != nil {
		p.logInReplay("a player left")
		s.players.forget(p)
		p.player.Leave()
	}
}
