package directory

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/rooms"
)

// seat is a place in a room that is held for one player. It counts as a player until it is taken or lost.
type seat struct {
	room     *Room
	token    string
	player   peer.Identity
	transfer rooms.Transfer
	state    seatState
	// isApproved is set once the room's PreLogin has admitted the player.
	isApproved bool
	expiresAt  time.Duration
}

type seatState uint8

const (
	seatHeld seatState = iota
	seatTaken
	// seatLost means that the seat was given back or ran out, that its room closed, or that the GameMode refused the player.
	seatLost
)

// holdTime lets a client that missed its redirect notice the silence and resume, as after any drop.
func (d *Directory) holdTime() time.Duration {
	return max(d.config.Net.Timeout+d.config.Net.ReconnectGrace, 30*time.Second)
}

func (d *Directory) hold(r *Room, player peer.Identity, transfer rooms.Transfer) *seat {
	s := &seat{room: r, token: rooms.NewToken(r.Code), player: player, transfer: transfer, expiresAt: d.config.Now() + d.holdTime()}
	r.seats[s.token] = s
	return s
}

func (s *seat) release() {
	if s.state == seatHeld {
		s.state = seatLost
		delete(s.room.seats, s.token)
	}
}

func releaseAll(seats []*seat) {
	for _, s := range seats {
		s.release()
	}
}

// take gives a seat to the client that has come for it.
func (d *Directory) take(s *seat) *peer.Seat {
	s.state = seatTaken
	delete(s.room.seats, s.token)
	return &peer.Seat{Player: s.player, Transfer: s.transfer, IsApproved: s.isApproved, Refused: func() {
		d.Mutex.Lock()
		defer d.Mutex.Unlock()
		s.state = seatLost
	}}
}

// holdParty holds a seat for each of a party, in the room that a target leads to. From is nil for a party on another host.
// Once that room has loaded and its PreLogin has seen them all, decided is called, with the mutex.
func (d *Directory) holdParty(from *Room, target string, party []peer.Identity, transfer rooms.Transfer, decided func(error)) ([]*seat, error) {
	r, err := d.findTarget(from, target, len(party))
	if err != nil {
		return nil, err
	}
	seats := make([]*seat, len(party))
	for i, player := range party {
		seats[i] = d.hold(r, player, transfer)
	}
	r.post(func(server *peer.Server) {
		approval := &peer.Approval{Party: party, From: transfer.From}
		if !server.Apply(approval) || server.Err() != nil {
			return // Remove says why
		}
		d.Mutex.Lock()
		defer d.Mutex.Unlock()
		if approval.Refusal != "" {
			decided(fmt.Errorf("room %s refused %s", r.Code, approval.Refusal))
			return
		}
		for _, s := range seats {
			s.isApproved, s.expiresAt = true, d.config.Now()+d.holdTime()
		}
		decided(nil)
	})
	return seats, nil
}

func (d *Directory) findTarget(from *Room, target string, players int) (*Room, error) {
	if d.draining {
		return nil, errDraining
	}
	name, private := strings.CutPrefix(target, privatePrefix)
	if playlist, found := d.playlist(name); found {
		if r := d.publicRoom(playlist, players, from); r != nil && !private {
			return r, nil
		}
		if playlist.MaxPlayers > 0 && players > playlist.MaxPlayers {
			return nil, fmt.Errorf("a room of the playlist %q holds %d players, and the party has %d", playlist.Name, playlist.MaxPlayers, players)
		}
		return d.openForScript(playlist, private)
	}
	switch r := d.byCode(name); {
	case r == nil || private:
		return nil, fmt.Errorf("there is no room or playlist %.64q%s", name, d.playlistHint(name))
	case r == from:
		return nil, errors.New("the players are in that room already")
	case r.runner.IsStuck():
		return nil, fmt.Errorf("room %s is not responding", r.Code)
	case !r.hasSpaceFor(players):
		return nil, fmt.Errorf("room %s is full: %d of its %d seats are free, and the party needs %d",
			r.Code, max(r.Playlist.MaxPlayers-r.occupancy(), 0), r.Playlist.MaxPlayers, players)
	default:
		return r, nil
	}
}
