//go:build !js

package peer

import (
	"cmp"
	"crypto/subtle"

	"github.com/gamehost/gamehost/host/internal/identity"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// Arrival is a connection on its way into a server.
type Arrival struct {
	Conn    *session.Conn
	Request replication.Request
	// Seat is set if the request's token takes a seat that was held for a transfer.
	Seat *Seat
}

// Seat is a place that is held for a player who comes from another room.
type Seat struct {
	Player   Identity
	Transfer rooms.Transfer
	// IsApproved spares the player PreLogin, which has admitted it already.
	IsApproved bool
	// Refused is called if the GameMode does not let the player in.
	Refused func()
}

// remoteClient is what the host knows of a player's client. It is zero in a replay, and the game never depends on it.
type remoteClient struct {
	token            string
	conn             *session.Conn
	followsTransfers bool
	// language is what a reason for a refusal or a kick is translated to, since the client may have no sheets then.
	language string
}

// Add is Admit for a client that no seat is held for.
func (s *Server) Add(conn *session.Conn, request replication.Request) {
	s.Admit(Arrival{Conn: conn, Request: request})
}

// Admit hands a new connection to the game, which logs it in, or resumes it, during the next frame.
func (s *Server) Admit(a Arrival) {
	switch {
	case s.stopped || s.failure != nil:
		a.Conn.Close("The match has ended")
		return
	case s.driver == nil:
		a.Conn.Close("The game is standalone, and takes no players")
		return
	}
	request := a.Request
	if request.Token == "" {
		request.Token = s.KeptPlaces()[PlayerID(request, s.settings.Verified)]
	}
	if a.Seat != nil || request.Token == "" {
		request.NewToken, request.Token = cmp.Or(request.Token, rooms.NewToken(s.settings.Code)), ""
		s.players.arriving[request.NewToken] = a
	} else if p := s.players.withToken(request.Token); p != nil {
		p.client.conn, p.client.followsTransfers = a.Conn, request.FollowsTransfers
		p.client.language = request.Language
	} else if first, found := s.players.arriving[request.Token]; found { // a client that has dialled twice for one seat
		first.Conn = a.Conn
		s.players.arriving[request.Token] = first
	}
	s.driver.Add(a.Conn, request)
}

// PlayerID returns the id behind a request to join. Verified says that the host has put it in the credential's place.
func PlayerID(request replication.Request, verified bool) string {
	if verified {
		return request.Credential
	}
	return identity.Anonymous(request.Credential)
}

func (r *remotePlayers) withToken(token string) *remotePlayer {
	for _, p := range r.all {
		if subtle.ConstantTimeCompare([]byte(p.client.token), []byte(token)) == 1 {
			return p
		}
	}
	return nil
}

// PlayerWithToken returns the player that a resume token belongs to, or nil.
func (s *Server) PlayerWithToken(token string) *gameplay.Player {
	if p := s.players.withToken(token); p != nil {
		return p.player
	}
	return nil
}

// RemotePlayerCount counts those who may yet resume too.
func (s *Server) RemotePlayerCount() int { return len(s.players.all) - s.players.transferred }

// KeptPlaces returns the resume token of each player by its id, or nil unless the GameMode has RejoinById.
// A map that it has returned is never changed.
func (s *Server) KeptPlaces() map[string]string {
	r, game := &s.players, s.director.Game()
	if game.Mode() == nil || !game.Mode().RejoinsByID() {
		return nil
	}
	// Each join raises lastPlayer, and each departure lowers the count, so the two show any change.
	if now := [2]int{r.lastPlayer, game.PlayerCount()}; r.keptPlaces == nil || now != r.keptPlacesAsOf {
		r.keptPlaces, r.keptPlacesAsOf = map[string]string{}, now
		for _, p := range r.all {
			if id := p.player.Login().ID; id != "" && !p.player.HasLeft() {
				r.keptPlaces[id] = p.client.token
			}
		}
	}
	return r.keptPlaces
}

// Join keeps the request's credential and tokens from the game, and so from recordings.
func (g serverGame) Join(conn engine.Connection, request replication.Request) (replication.Player, string) {
	arrival := g.s.players.arriving[request.NewToken]
	delete(g.s.players.arriving, request.NewToken)
	in := &join{
		Name: request.Name, Options: request.Options, ID: PlayerID(request, g.s.settings.Verified), Address: conn.Address(),
		conn: conn, client: remoteClient{token: request.NewToken, conn: arrival.Conn, followsTransfers: request.FollowsTransfers, language: request.Language},
	}
	seat := arrival.Seat
	if seat != nil {
		in.Name, in.Options, in.ID = seat.Player.Name, seat.Player.Options, seat.Player.ID
		in.Transfer, in.IsApproved = seat.Transfer, seat.IsApproved
	}
	g.s.take(in)
	if in.joined != nil {
		return in.joined, ""
	}
	if seat != nil {
		seat.Refused()
	}
	return nil, g.s.engine.Translations().TranslateFor(request.Language, in.refusal)
}
