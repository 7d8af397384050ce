package directory

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/rooms"
)

// A transfer goes like this:
//
//  1. HoldSeats holds a seat for each player in the target room, or fails.
//  2. The target room, once it has loaded, asks its PreLogin about each player.
//  3. The source room gets a peer.TransferAnswer. If its players are all still there it calls Commit, and else Cancel.
//  4. The source room logs the players out, and ends each session with a redirect that holds the token of a seat.
//  5. Each client connects again with that token, and takes its seat.
//
// Until step 3 nothing has changed for the players. After it, departure.go looks after those who lose their way.

// A target that has not answered after this long fails the transfer.
const answerTime = 20 * time.Second

// transfers is the part of a Directory that moves players.
type transfers struct {
	lastTransfer int
	// pending has the transfers from this host's rooms that are neither committed nor cancelled, by number.
	pending map[int]*transfer
	// departures has the players who were transferred lately, by the resume tokens that they had before.
	departures map[string]*departure
	// remoteParties has the transfers from other hosts, by their ids.
	remoteParties map[string]*remoteParty
}

func newTransfers() transfers {
	return transfers{pending: map[int]*transfer{}, departures: map[string]*departure{}, remoteParties: map[string]*remoteParty{}}
}

type transfer struct {
	number  int
	from    *Room
	request peer.TransferRequest
	// seats are held in a room of this host. For another host there is remote instead.
	seats      []*seat
	remote     *remoteSeats
	isAnswered bool
	startedAt  time.Duration
}

// HoldSeats is part of peer.Directory.
func (r *Room) HoldSeats(request peer.TransferRequest) (number int, err error) {
	d := r.directory
	d.Mutex.Lock()
	defer d.Mutex.Unlock()
	d.lastTransfer++
	t := &transfer{number: d.lastTransfer, from: r, request: request, startedAt: d.config.Now()}
	target, host, _ := strings.Cut(strings.TrimSpace(request.Target), "@")
	if host == "" || host == d.config.HostName {
		t.seats, err = d.holdParty(r, target, request.Party, request.Transfer, func(err error) { d.answer(t, err) })
	} else {
		err = d.askHost(t, host, target)
	}
	if err != nil {
		return 0, err
	}
	d.pending[t.number] = t
	return t.number, nil
}

// answer tells the source room how a transfer stands, once.
func (d *Directory) answer(t *transfer, err error) {
	if t.isAnswered {
		return
	}
	t.isAnswered = true
	answer := &peer.TransferAnswer{Number: t.number}
	if err != nil {
		answer.Problem = err.Error()
		d.cancel(t)
	}
	t.from.post(func(server *peer.Server) { server.Apply(answer) })
}

// Cancel is part of peer.Directory.
func (r *Room) Cancel(number int) {
	d := r.directory
	d.Mutex.Lock()
	defer d.Mutex.Unlock()
	if t := d.pending[number]; t != nil {
		d.cancel(t)
	}
}

func (d *Directory) cancel(t *transfer) {
	delete(d.pending, t.number)
	releaseAll(t.seats)
	if t.remote != nil {
		_ = d.send(t.remote.host, message{Kind: "release", ID: t.remote.id}) // or else the seats run out
	}
}

// Commit is part of peer.Directory.
func (r *Room) Commit(number int) (redirects []string, err error) {
	d := r.directory
	d.Mutex.Lock()
	defer d.Mutex.Unlock()
	t := d.pending[number]
	if t == nil {
		return nil, errors.New("the seats are no longer held")
	}
	for _, s := range t.seats {
		if s.room.closing {
			return nil, fmt.Errorf("room %s has closed", s.room.Code)
		}
		if s.state != seatHeld {
			return nil, fmt.Errorf("the seats in room %s are no longer held", s.room.Code)
		}
	}
	delete(d.pending, number)
	for i, token := range t.request.Tokens {
		gone := d.depart(r, token, t.request.Party[i])
		if t.remote != nil {
			answer := t.remote.answer
			gone.target, gone.redirect = answer.Address, rooms.Redirect{Token: answer.Tokens[i], Host: answer.Entrance}
		} else {
			gone.seat = t.seats[i]
			gone.seat.expiresAt = d.config.Now() + d.holdTime()
			gone.target, gone.redirect = gone.seat.room.address(), rooms.Redirect{Token: gone.seat.token}
		}
		redirects = append(redirects, gone.encodeRedirect())
	}
	d.forwardWaiting(r)
	return redirects, nil
}

// inOrder returns the pending transfers, oldest first, so that a spec runs the same way each time.
func (d *Directory) inOrder() (all []*transfer) {
	for _, number := range slices.Sorted(maps.Keys(d.pending)) {
		all = append(all, d.pending[number])
	}
	return all
}

// failTransfersOf ends the transfers from and to a room that has ended.
func (d *Directory) failTransfersOf(r *Room, reason string) {
	closed := fmt.Errorf("room %s has closed: %s", r.Code, reason)
	for _, party := range d.remoteParties {
		if party.seats[0].room == r {
			d.answerHost(party, closed)
		}
	}
	for _, t := range d.inOrder() {
		if t.from == r {
			d.cancel(t)
		} else if len(t.seats) > 0 && t.seats[0].room == r {
			d.answer(t, closed)
		}
	}
	for _, s := range r.seats {
		s.release()
	}
	r.work = nil
}

// Expire ends the transfers, seats and departures whose time is up. Call it about once a second, or more often.
func (d *Directory) Expire() {
	now := d.config.Now()
	for _, t := range d.inOrder() {
		if waited := now - t.startedAt; t.remote != nil && !t.remote.isHeard && waited >= hearingTime {
			d.answer(t, fmt.Errorf("no host named %.64q answered within %s; is it running, with that rooms.host_name and the same store?", t.remote.host, hearingTime))
		} else if waited >= answerTime {
			d.answer(t, fmt.Errorf("%.100q did not answer within %s", t.request.Target, answerTime))
		}
	}
	for _, r := range d.rooms {
		for _, s := range r.seats {
			if now >= s.expiresAt {
				s.release()
			}
		}
	}
	maps.DeleteFunc(d.remoteParties, func(_ string, party *remoteParty) bool { return now >= party.expiresAt })
	maps.DeleteFunc(d.departures, func(_ string, gone *departure) bool { return now >= gone.expiresAt })
}
