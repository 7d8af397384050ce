package directory

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/net/session"
)

const (
	// privatePrefix, before a playlist's name or alone, asks for a new room that only its code leads to.
	privatePrefix = "new:"
	// A room that is stuck, or still loading, holds no more clients than this.
	maxWaiting = 4096
)

// arrival is a client that waits for its room's next frame.
type arrival struct {
	Conn    *session.Conn
	Request replication.Request
	// isNew is false for a player whom the room counts already: one who resumes, or has a seat.
	isNew bool
	// rerouted is set once the client has been taken from a room that got stuck.
	rerouted bool
}

// refusal makes an error of a sentence for a player.
func refusal(format string, args ...any) error { return errors.New(fmt.Sprintf(format, args...)) } //nolint:staticcheck // fmt.Errorf is checked for lower case

// Route gives a connection to the room that its request leads to, or redirects it. With an error, which is fit to
// refuse the client with, the connection is still the caller's.
func (d *Directory) Route(conn *session.Conn, request replication.Request) error {
	return d.route(arrival{Conn: conn, Request: request})
}

func (d *Directory) route(a arrival) (err error) {
	if gone := d.departures[a.Request.Token]; gone != nil {
		return d.forward(a, gone)
	}
	var r *Room
	if a.Request.Token == "" {
		r = d.findKeptPlace(&a.Request)
	} else if r = d.byCode(rooms.CodeOf(a.Request.Token)); r == nil {
		return refusal("cannot resume: the match has ended")
	}
	if a.isNew = r == nil; a.isNew {
		if r, err = d.choose(a.Request); err != nil {
			return err
		}
	}
	if len(r.waiting) >= maxWaiting {
		return refusal("The server is busy; try again")
	}
	r.waiting = append(r.waiting, a)
	r.hasWork.Store(true)
	return nil
}

// findKeptPlace returns the room, if any, that lets the request's id take over a place. It gives the request that place's token.
func (d *Directory) findKeptPlace(request *replication.Request) *Room {
	name := strings.TrimSpace(request.Room)
	_, isPlaylist := d.playlist(name)
	id := peer.PlayerID(*request, d.config.Verified)
	for _, r := range d.rooms {
		isAskedFor := isPlaylist || strings.EqualFold(name, r.Code)
		if id == "" || r.keptPlaces == nil || !isAskedFor || r.closing || r.runner.IsStuck() {
			continue
		}
		token := r.keptPlaces[id]
		if d.departures[token] != nil { // the room has not counted its players since
			continue
		}
		for _, s := range r.seats {
			if s.player.ID == id && s.state == seatHeld {
				token = s.token
			}
		}
		if token != "" {
			request.Token = token
			return r
		}
	}
	return nil
}

// choose finds a room for a new player.
func (d *Directory) choose(request replication.Request) (*Room, error) {
	if d.draining {
		return nil, refusal(ShutdownReason)
	}
	name, private := strings.CutPrefix(strings.TrimSpace(request.Room), privatePrefix)
	if playlist, found := d.playlist(name); found {
		return d.place(playlist, private)
	}
	switch r := d.byCode(name); {
	case r == nil || private:
		return nil, refusal("There is no room or playlist %.64q%s", name, d.playlistHint(name))
	case r.runner.IsStuck():
		return nil, refusal(StuckReason)
	case r.locked:
		return nil, refusal(lockedReason)
	case !r.hasSpaceFor(1):
		return nil, refusal("The match is full")
	default:
		return r, nil
	}
}

const lockedReason = "The match is locked"

func (d *Directory) place(playlist config.Playlist, private bool) (*Room, error) {
	if r := d.publicRoom(playlist, 1, nil); r != nil && !private {
		return r, nil
	}
	isOnlyRoom := d.config.Limits.Max == 1
	isUsual := !private && playlist.Name == d.usual.Name
	switch {
	case !d.isAtRoomLimit():
		return d.open(playlist, private), nil
	case isOnlyRoom && d.rooms[0].runner.IsStuck():
		return nil, refusal(StuckReason)
	case isOnlyRoom && isUsual && d.rooms[0].locked:
		return nil, refusal(lockedReason)
	case isOnlyRoom && isUsual:
		return nil, refusal("The match is full")
	}
	return nil, refusal("The server is full, and can open no more rooms")
}

// publicRoom returns the oldest room of a playlist that takes that many players, so that the newer ones can empty.
func (d *Directory) publicRoom(playlist config.Playlist, players int, except *Room) *Room {
	for _, r := range d.rooms {
		if r != except && !r.private && !r.locked && r.Playlist.Name == playlist.Name && r.isInService() && r.hasSpaceFor(players) {
			return r
		}
	}
	return nil
}

func (d *Directory) isAtRoomLimit() bool {
	open := 0
	for _, r := range d.rooms {
		if !r.closing {
			open++
		}
	}
	return d.config.Limits.Max > 0 && open >= d.config.Limits.Max
}

// Reroute finds other rooms for the new players who wait at a stuck one, and returns how many it had to turn away.
// Each is moved only once, or a playlist that sticks while it loads would open rooms without end.
func (d *Directory) Reroute(stuck *Room) (refused int) {
	waiting := stuck.waiting
	stuck.waiting = nil
	for _, a := range waiting {
		err := refusal(StuckReason)
		if !a.isNew || !a.rerouted {
			a.rerouted = true
			err = d.route(a) // a resume leads back to the same room
		}
		if err != nil {
			refused++
			a.Conn.Close(err.Error())
		}
	}
	return refused
}

// VisitWaiting calls visit with each connection that waits for a room, and forgets those that are closed afterwards.
func (d *Directory) VisitWaiting(r *Room, visit func(*session.Conn)) {
	r.waiting = slices.DeleteFunc(r.waiting, func(a arrival) bool {
		visit(a.Conn)
		return a.Conn.Closed() != nil
	})
}
