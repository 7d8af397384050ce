package directory

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/session"
)

// departure remembers where a player was sent, for a client that comes back with its old token: one that missed
// its redirect, or was reloaded on the way, or could not get into the other room.
type departure struct {
	player peer.Identity
	// These are of the room that the player left. A private one has no playlist to go back to.
	fromCode, fromPlaylist string
	// target is the address of the room that the player was sent to.
	target   string
	redirect rooms.Redirect
	// seat is nil if it is on another host.
	seat *seat
	// isSentBack is set once seat is the one that was found after the transfer had failed.
	isSentBack bool
	expiresAt  time.Duration
}

func (d *Directory) depart(from *Room, token string, player peer.Identity) *departure {
	// It outlasts the seat, so that a client which comes too late for that is still sent back.
	gone := &departure{player: player, fromCode: from.Code, expiresAt: d.config.Now() + 2*d.holdTime()}
	if !from.private {
		gone.fromPlaylist = from.Playlist.Name
	}
	d.departures[token] = gone
	return gone
}

func (gone *departure) encodeRedirect() string {
	text, _ := json.Marshal(gone.redirect) // it holds only strings
	return string(text)
}

// forward redirects a client that has come with the token of a departure.
func (d *Directory) forward(a arrival, gone *departure) error {
	if !a.Request.FollowsTransfers {
		return refusal("cannot resume: the player has gone to another room, and this client is too old to follow")
	}
	// Of a seat on this host the directory knows the truth. Of one on another host it has only the client's word.
	hasFailed := a.Request.TransferFailed
	if s := gone.seat; s != nil {
		if s.state == seatHeld && (s.room.closing || s.room.runner.IsStuck()) {
			s.release()
		}
		hasFailed = s.state == seatLost
	}
	if hasFailed {
		if err := d.sendBack(gone); err != nil {
			return err
		}
	}
	a.Conn.SetRedirect(gone.encodeRedirect())
	a.Conn.Close(session.RedirectedReason)
	return nil
}

// sendBack holds a seat in the room that the player left. If that is full or gone, it takes another
// of the same playlist; for a private room, one of the usual playlist.
func (d *Directory) sendBack(gone *departure) (err error) {
	if gone.isSentBack {
		return refusal("cannot resume: neither the room that the player was sent to nor the one that it came from took it")
	}
	r := d.byCode(gone.fromCode)
	isSameRoom := r != nil && !r.runner.IsStuck() && r.hasSpaceFor(1)
	if !isSameRoom {
		if d.draining {
			return refusal(ShutdownReason)
		}
		playlist, found := d.playlist(gone.fromPlaylist)
		if !found {
			playlist = d.usual
		}
		if r, err = d.place(playlist, false); err != nil {
			return err
		}
	}
	gone.seat = d.hold(r, gone.player, rooms.Transfer{FailedTo: gone.target})
	gone.seat.isApproved = isSameRoom
	gone.redirect, gone.isSentBack = rooms.Redirect{Token: gone.seat.token}, true
	gone.expiresAt = max(gone.expiresAt, gone.seat.expiresAt)
	return nil
}

// forwardWaiting redirects the clients that were about to resume in a room which their players have just left.
func (d *Directory) forwardWaiting(r *Room) {
	r.waiting = slices.DeleteFunc(r.waiting, func(a arrival) bool {
		gone := d.departures[a.Request.Token]
		if gone == nil {
			return false
		}
		if err := d.forward(a, gone); err != nil {
			a.Conn.Close(err.Error())
		}
		return true
	})
}
