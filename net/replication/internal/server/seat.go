package server

import (
	"cmp"
	"crypto/rand"
	"crypto/subtle"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/session"
)

// seat is a player's place in the game. It outlasts a dropped connection, so that the player can resume.
type seat struct {
	player Player
	name   string
	token  string
	// connection is nil while the player is dropped. The seat is then kept until expiresAt.
	connection *connection
	expiresAt  float64
}

// arrival is a client that waits for the next Receive.
type arrival struct {
	conn    *session.Conn
	request endpoint.Request
}

// Add takes a connection whose hello was request. The next Receive joins, resumes or refuses it.
func (s *Server) Add(conn *session.Conn, request endpoint.Request) {
	if s.closed {
		conn.Close(s.closeReason)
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
	// One at a time, since a login may close the server, which takes the rest.
	for len(s.arrivals) > 0 {
		a := s.arrivals[0]
		s.arrivals = slices.Delete(s.arrivals, 0, 1)
		s.lastConnectionNumber++
		c := &connection{server: s, conn: a.conn, request: a.request, number: s.lastConnectionNumber}
		if a.request.Token == "" {
			s.join(c)
		} else {
			s.resume(c)
		}
	}
}

func (s *Server) join(c *connection) {
	s.addConnection(c)
	player, refusal := s.game.Join(c, c.request)
	if player == nil || refusal != "" {
		s.refuse(c, refusal)
		return
	}
	token := cmp.Or(c.request.NewToken, s.config.TokenPrefix+rand.Text())
	c.seat = &seat{player: player, name: nameForLog(player, c.request), token: token, connection: c}
	s.seats = append(s.seats, c.seat)
	if s.closed { // The login itself has closed the server.
		s.vacate(c.seat)
		return
	}
	s.log.Info("a player joined", "player", c.seat.name, "address", c.Address())
	c.sendWelcome()
}

// maxLoggedText bounds, in characters, what a line of the log quotes of text that a client may have chosen.
const maxLoggedText = 300

// nameForLog prefers the name that the game gave the player to the one that its client asked for.
func nameForLog(player Player, request endpoint.Request) string {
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
		s.removeConnection(old)
		st.player.SetConnection(nil)
	}
	s.addConnection(c)
	c.seat = st
	st.connection = c
	s.log.Info("a player resumed", "player", st.name, "address", c.Address())
	c.sendWelcome()
	st.player.SetConnection(c)
}

func (s *Server) refuse(c *connection, reason string) {
	if reason == "" {
		reason = "the server refused the login"
	}
	s.log.Info("a client was refused", "address", c.Address(), "reason", termtext.Shorten(reason, maxLoggedText))
	c.conn.Close(reason)
	s.removeConnection(c)
}

func (s *Server) addConnection(c *connection) { s.connections = append(slices.Clip(s.connections), c) }

// removeConnection forgets a closed connection. Its seat stays.
func (s *Server) removeConnection(c *connection) {
	s.connections = slices.DeleteFunc(slices.Clone(s.connections), func(other *connection) bool { return other == c })
	s.traffic.CountClosed(c.conn)
	for _, v := range c.views {
		if v != nil && v.entity != nil {
			c.unwatch(v)
		}
	}
	if c.seat != nil {
		c.seat.connection = nil
	}
	c.seat = nil
	c.levelState = levelState{}
	c.inbox = inbox{}
}

func (s *Server) removeClosedConnections() {
	for _, c := range s.connections {
		st, why := c.seat, c.conn.Closed()
		if st == nil || why == nil {
			continue
		}
		s.removeConnection(c)
		s.logDeparture(c, st, why)
		mayResume := why.Cause == session.Dropped && !c.closing && s.config.ReconnectGrace > 0
		if mayResume {
			st.expiresAt = s.now + s.config.ReconnectGrace.Seconds()
			st.player.SetConnection(nil)
		} else {
			s.vacate(st)
		}
	}
}

func (s *Server) logDeparture(c *connection, st *seat, why *session.CloseError) {
	who := []any{"player", st.name, "address", c.Address(), "reason", termtext.Shorten(why.Reason, maxLoggedText)}
	scriptError, hasPrefix := strings.CutPrefix(why.Reason, endpoint.ScriptFailure)
	scriptsFailed := hasPrefix && why.Cause == session.ClosedByPeer
	switch {
	case scriptsFailed && c.runningGeneration > 0:
		s.engine.Log().Error("the reload failed on a client, which was disconnected: "+scriptError,
			"category", "reload", "generation", s.generation, "player", st.name, "address", c.Address())
	case scriptsFailed || c.faulted || why.Cause == session.Violation:
		s.log.Warn("a player was disconnected", who...)
	case why.Cause == session.Dropped:
		s.log.Info("a player dropped", who...)
	default:
		s.log.Info("a player left", who...)
	}
}

func (s *Server) expireSeats() {
	for i := 0; i < len(s.seats); {
		st := s.seats[i]
		if st.connection != nil || s.now < st.expiresAt {
			i++
			continue
		}
		s.log.Info("a dropped player did not resume in time", "player", st.name)
		s.vacate(st)
	}
}

// vacate removes a seat, and tells the game that its player has left.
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
	s.closed = true
	s.closeReason = reason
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
	s.sendFrame(worldEnds)
	for _, c := range s.connections {
		s.removeConnection(c)
	}
}
