//go:build !js

package peer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// This file has a server's part in a transfer. Package directory describes the whole of one.

// TransferRequest asks for seats.
type TransferRequest struct {
	// Target is a code, a playlist or "new:" and a playlist, with "@" and a name after it for another host.
	Target string
	Party  []Identity
	// Tokens are the party's resume tokens in the room that asks.
	Tokens   []string
	Transfer rooms.Transfer
}

// Identity is who a player is. It goes with the player from room to room.
type Identity struct {
	Name, ID, Address string
	Options           map[string]string
}

type transfer struct {
	party []*remotePlayer
	done  func(error)
}

func (r *roomService) Transfer(players []rooms.Player, target, payload string, done func(error)) error {
	party, err := r.s.partyOf(players)
	if err != nil {
		return err
	}
	number, err := askOrFail(r.s.tape, "seats", func() (int, error) { return r.holdSeats(party, target, payload) })
	if err != nil {
		return err
	}
	for _, p := range party {
		p.isTransferring = true
	}
	r.transfers[number] = &transfer{party, done}
	return nil
}

func (s *Server) partyOf(players []rooms.Player) (party []*remotePlayer, err error) {
	for _, given := range players {
		player := given.(*gameplay.Player)
		// One who is still logging in is known only by its connection.
		at := slices.IndexFunc(s.players.all, func(p *remotePlayer) bool {
			return p.player == player || p.player == nil && p.connection == player.Login().Connection
		})
		switch {
		case player.HasLeft():
			return nil, fmt.Errorf("%s has left", player.Name())
		case at < 0:
			return nil, fmt.Errorf("%s plays at the server, and only a remote player can be transferred", player.Name())
		case s.players.all[at].isTransferring:
			return nil, fmt.Errorf("%s is being transferred already", player.Name())
		}
		s.players.all[at].player = player
		party = append(party, s.players.all[at])
	}
	return party, nil
}

// holdSeats is outside the game: what it reads of the players is not in a recording.
func (r *roomService) holdSeats(party []*remotePlayer, target, payload string) (int, error) {
	request := TransferRequest{Target: target, Transfer: rooms.Transfer{From: r.Address(), Payload: payload}}
	for _, p := range party {
		if err := p.checkCanLeave(); err != nil {
			return 0, err
		}
		login := p.player.Login()
		request.Party = append(request.Party, Identity{Name: login.Name, ID: login.ID, Address: login.Address, Options: login.Options})
		request.Tokens = append(request.Tokens, p.client.token)
	}
	return r.s.settings.Directory.HoldSeats(request)
}

// checkCanLeave returns why a player would not get to play in another room.
func (p *remotePlayer) checkCanLeave() error {
	if p.client.conn != nil && !p.client.followsTransfers {
		return fmt.Errorf("the client of %s is too old to follow a transfer", p.Name())
	}
	// The new room would fail to load the save, and kick a player who can stay here. The renewals of an exclusive
	// save's lease keep this news fresh. Without them, a failure may be long over.
	if err := p.server.settings.Saves.Failure(); err != nil && p.hasExclusiveSave() {
		return fmt.Errorf("the save of %s cannot be handed over now: %w", p.Name(), err)
	}
	return nil
}

func (p *remotePlayer) hasExclusiveSave() bool {
	pc, hasController := engine.As[*gameplay.PlayerController](p.player.Viewer())
	return hasController && pc.SaveGame() != nil && pc.SaveGame().IsExclusive()
}

// TransferAnswer tells a server that the seats of one of its transfers are held, or why they are not.
type TransferAnswer struct {
	Number  int
	Problem string
}

// Kind is part of Input.
func (*TransferAnswer) Kind() string { return "transfer" }

// Apply is part of Input.
func (in *TransferAnswer) Apply(s *Server) {
	t := s.rooms.transfers[in.Number]
	if t == nil {
		return
	}
	delete(s.rooms.transfers, in.Number)
	redirects, err := in.commit(s, t.party)
	if err != nil {
		s.settings.Directory.Cancel(in.Number)
		for _, p := range t.party {
			p.isTransferring = false
		}
		t.done(err)
		return
	}
	for i, redirect := range redirects {
		t.party[i].client.conn.SetRedirect(redirect)
	}
	t.done(nil)
	for _, p := range t.party {
		s.players.transferred++
		p.hasTransferred = true
		p.player.Kick(session.RedirectedReason)
	}
}

// commit returns no redirects in a replay. They hold tokens, and so are never recorded.
func (in *TransferAnswer) commit(s *Server, party []*remotePlayer) (redirects []string, err error) {
	if in.Problem != "" {
		return nil, errors.New(in.Problem)
	}
	for _, p := range party {
		if p.player == nil {
			return nil, errors.New("the login of one of the players was refused")
		}
		if p.player.HasLeft() {
			return nil, fmt.Errorf("%s has left", p.Name())
		}
	}
	_, err = askOrFail(s.tape, "departure", func() (_ bool, err error) {
		for _, p := range party { // meanwhile the store may have failed, or a player resumed on another client
			if err := p.checkCanLeave(); err != nil {
				return false, err
			}
		}
		redirects, err = s.settings.Directory.Commit(in.Number)
		return true, err
	})
	return redirects, err
}

// Approval asks a server's PreLogin about each player of a party that another room wants to send.
type Approval struct {
	Party []Identity
	From  string
	// Refusal is empty if all of them may come.
	Refusal string `cbor:"-"`
}

// Kind is part of Input.
func (*Approval) Kind() string { return "party" }

// Apply is part of Input.
func (in *Approval) Apply(s *Server) {
	for _, who := range in.Party {
		login := gameplay.Login{Name: who.Name, ID: who.ID, Address: who.Address, Options: who.Options, Transfer: rooms.Transfer{From: in.From}}
		if refusal := s.director.Game().Approve(login); refusal != "" {
			in.Refusal = who.Name + ": " + refusal
			return
		}
	}
}
