package replication

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/net/session"
)

// seat is a player's place in the game, which outlasts a connection.
type seat struct {
	player Player
	name   string
	token  string
	// connection is nil while the player is dropped, which may last until expiresAt.
	connection *connection
	expiresAt  float64
}

type arrival struct {
	conn    *session.Conn
	request Request
}

// Add takes a connection whose hello was request. The next Receive joins, resumes or refuses it.
func (s *Server) Add(conn *session.Conn, request Request) {
	if s.closed {
		conn.Close(s.closedFor)
		return
	}
	s.arrivals = append(s.arrivals, arrival{conn, request})
}

// PlayerCount returns how many have joined and not left, those who may yet resume included.
func (s *Server) PlayerCount() int { return len(s.seats) }

func (s *Server) seatOf(token string) *seat {
	for _, st := range s.seats {
		if subtle.ConstantTimeCompare([]byte(st.token), []byte(token)) == 1 {
			return st
		}
	}
	return nil
}

func (s *Server) admitArrivals() {
	for len(s.arrivals) > 0 {
		a := s.arrivals[0]
		s.arrivals = slices.Delete(s.arrivals, 0, 1)
		s.joined++
		c := &connection{server: s, conn: a.conn, request: a.request, number: s.joined}
		if a.request.Token == "" {
			s.join(c)
		} else {
			s.resume(c)
		}
	}
}

func (s *Server) join(c *connection) {
	s.connections = append(slices.Clip(s.connections), c)
	player, refusal := s.game.Join(c, c.request)
	if player == nil || refusal != "" {
		s.refuse(c, refusal)
		return
	}
	c.seat = &seat{player: player, name: nameForLog(player, c.request), token: cmp.Or(c.request.NewToken, s.config.TokenPrefix+rand.Text()), connection: c}
	s.seats = append(s.seats, c.seat)
	if s.closed { // by the login itself
		s.vacate(c.seat)
		return
	}
	s.log.Info("a player joined", "player", c.seat.name, "address", c.Address())
	c.welcome()
}

// maxLoggedText bounds, in characters, what a line of the log quotes of text that a client may have chosen.
const maxLoggedText = 300

// nameForLog prefers the name that the game gave the player to the one that its client asked for.
func nameForLog(player Player, request Request) string {
	if named, ok := player.(interface{ Name() string }); ok {
		return named.Name()
	}
	return termtext.Shorten(request.Name, maxLoggedText)
}

func (s *Server) resume(c *connection) {
	st := s.seatOf(c.request.Token)
	if st == nil || st.connection != nil && st.connection.closing {
		s.refuse(c, "cannot resume: the player has left the match, or was away for too long")
		return
	}
	if old := st.connection; old != nil {
		old.conn.Close("the player has resumed on another connection")
		s.release(old)
		st.player.SetConnection(nil)
	}
	s.connections = append(slices.Clip(s.connections), c)
	c.seat, st.connection = st, c
	s.log.Info("a player resumed", "player", st.name, "address", c.Address())
	c.welcome()
	st.player.SetConnection(c)
}

func (s *Server) refuse(c *connection, reason string) {
	if reason == "" {
		reason = "the server refused the login"
	}
	s.log.Info("a client was refused", "address", c.Address(), "reason", termtext.Shorten(reason, maxLoggedText))
	c.conn.Close(reason)
	s.release(c)
}

// release forgets a closed connection, and leaves its seat alone.
func (s *Server) release(c *connection) {
	s.connections = slices.DeleteFunc(slices.Clone(s.connections), func(other *connection) bool { return other == c })
	s.countClosed(c.conn)
	for _, v := range c.views {
		if v != nil && v.entity != nil {
			v.unwatch(c)
		}
	}
	if c.seat != nil {
		c.seat.connection = nil
	}
	c.seat, c.scene, c.inbox = nil, scene{}, inbox{}
}

func (s *Server) sweepClosed() {
	for _, c := range s.connections {
		st, why := c.seat, c.conn.Closed()
		if st == nil || why == nil {
			continue
		}
		s.release(c)
		s.logDeparture(c, st, why)
		if why.Cause == session.Dropped && !c.closing && s.config.ReconnectGrace > 0 {
			st.expiresAt = s.now + s.config.ReconnectGrace.Seconds()
			st.player.SetConnection(nil)
		} else {
			s.vacate(st)
		}
	}
}

func (s *Server) logDeparture(c *connection, st *seat, why *session.CloseError) {
	who := []any{"player", st.name, "address", c.Address(), "reason", termtext.Shorten(why.Reason, maxLoggedText)}
	failed := why.Cause == session.ClosedByPeer && strings.HasPrefix(why.Reason, scriptFailure)
	switch {
	case failed && c.running > 0:
		s.engine.Log().Error("the reload failed on a client, which was disconnected: "+strings.TrimPrefix(why.Reason, scriptFailure),
			"category", "reload", "generation", s.generation, "player", st.name, "address", c.Address())
	case failed || c.misbehaved || why.Cause == session.Violation:
		s.log.Warn("a player was disconnected", who...)
	case why.Cause == session.Dropped:
		s.log.Info("a player dropped", who...)
	default:
		s.log.Info("a player left", who...)
	}
}

func (s *Server) expireSeats() {
	for i := 0; i < len(s.seats); i++ {
		if st := s.seats[i]; st.connection == nil && s.now >= st.expiresAt {
			s.log.Info("a dropped player did not resume in time", "player", st.name)
			s.vacate(st)
			i--
		}
	}
}

func (s *Server) vacate(st *seat) {
	if at := slices.Index(s.seats, st); at >= 0 {
		s.seats = slices.Delete(s.seats, at, at+1)
		st.player.Leave()
	}
}

// Close has every player leave, those who had dropped too, and disconnects every client with the reason.
func (s *Server) Close(reason string) {
	if s.closed {
		return
	}
	s.closed, s.closedFor = true, reason
	for _, a := range s.arrivals {
		a.conn.Close(reason)
	}
	s.arrivals = nil
	for _, c := range s.connections {
		c.Close(reason)
	}
	for len(s.seats) > 0 {
		s.vacate(s.seats[0])
	}
	s.routeCalls()
	s.serveAll(false)
	for _, c := range s.connections {
		s.release(c)
	}
}
