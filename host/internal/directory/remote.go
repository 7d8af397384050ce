package directory

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/rooms"
)

// A transfer to another host asks for its seats by message:
//
//	source → target   hold      the party and where it wants to go
//	source ← target   heard     at once, so that a wrong name fails sooner than a slow room does
//	source ← target   answer    the seats' tokens and the way to the host, or the problem
//	source → target   release   only if the transfer is called off
//
// Any of them may be lost. The transfer then fails before a player has moved, and the seats run out.

// Peers is how a directory reaches those of other hosts. Its methods are called with the Mutex, and do not wait.
type Peers interface {
	// Send has the host of that name given the message through Receive, if all goes well.
	Send(host string, message []byte) error
	// Entrance says how clients reach this host.
	Entrance() rooms.Host
}

// A host that has not been heard from after this long fails the transfer.
const hearingTime = 5 * time.Second

// message is sent as JSON. Hosts of different releases exchange it, so only add to it.
type message struct {
	Kind string
	// From names the host that sends it, and ID the transfer.
	From, ID string

	Target   string          `json:",omitempty"`
	Party    []peer.Identity `json:",omitempty"`
	Transfer rooms.Transfer  `json:",omitzero"`

	Problem string `json:",omitempty"`
	// Address is that of the room in which the seats are held.
	Address  string     `json:",omitempty"`
	Tokens   []string   `json:",omitempty"`
	Entrance rooms.Host `json:",omitzero"`
}

// remoteSeats is the source's side of a transfer to another host.
type remoteSeats struct {
	host, id string
	isHeard  bool
	answer   message
}

// remoteParty is the target's side.
type remoteParty struct {
	request    message
	seats      []*seat
	isAnswered bool
	expiresAt  time.Duration
}

func (d *Directory) send(host string, m message) error {
	m.From = d.config.HostName
	text, err := json.Marshal(m)
	if err != nil {
		return err
	}
	return d.config.Peers.Send(host, text)
}

func (d *Directory) askHost(t *transfer, host, target string) error {
	err := errors.New("transfers between hosts need a PostgreSQL store, and rooms.host_name on both")
	if d.config.Peers != nil {
		t.remote = &remoteSeats{host: host, id: rand.Text()}
		err = d.send(host, message{Kind: "hold", ID: t.remote.id, Target: target, Party: t.request.Party, Transfer: t.request.Transfer})
	}
	if err != nil {
		return fmt.Errorf("the host %.64q cannot be reached: %w", host, err)
	}
	return nil
}

// Receive takes a message from another host. It ignores one that it cannot read.
func (d *Directory) Receive(text []byte) {
	var m message
	if json.Unmarshal(text, &m) != nil || m.From == d.config.HostName {
		return
	}
	switch m.Kind {
	case "hold":
		d.holdForHost(m)
	case "release":
		if party := d.remoteParties[m.ID]; party != nil {
			party.isAnswered = true
			releaseAll(party.seats)
		}
	case "heard", "answer":
		for _, t := range d.pending {
			if t.remote != nil && t.remote.id == m.ID && !t.isAnswered {
				d.takeReply(t, m)
			}
		}
	}
}

func (d *Directory) takeReply(t *transfer, m message) {
	t.remote.isHeard = true
	switch {
	case m.Kind != "answer":
	case m.Problem != "":
		d.answer(t, fmt.Errorf("on the host %q: %s", m.From, m.Problem))
	case len(m.Tokens) != len(t.request.Party):
		d.answer(t, fmt.Errorf("the host %q has held %d seats for %d players", m.From, len(m.Tokens), len(t.request.Party)))
	default:
		t.remote.answer = m
		d.answer(t, nil)
	}
}

func (d *Directory) holdForHost(m message) {
	if len(m.Party) == 0 || len(m.Party) > rooms.MaxParty || d.remoteParties[m.ID] != nil {
		return
	}
	party := &remoteParty{request: m, expiresAt: d.config.Now() + d.holdTime()}
	seats, err := d.holdParty(nil, m.Target, m.Party, m.Transfer, func(err error) { d.answerHost(party, err) })
	if err != nil {
		d.answerHost(party, err)
		return
	}
	party.seats = seats
	d.remoteParties[m.ID] = party
	_ = d.send(m.From, message{Kind: "heard", ID: m.ID}) // the source gives up by itself
}

// answerHost tells another host how its transfer stands, once.
func (d *Directory) answerHost(party *remoteParty, err error) {
	if party.isAnswered {
		return
	}
	party.isAnswered = true
	answer := message{Kind: "answer", ID: party.request.ID}
	if err != nil {
		answer.Problem = err.Error()
	} else {
		answer.Address, answer.Entrance = party.seats[0].room.address(), d.config.Peers.Entrance()
		for _, s := range party.seats {
			answer.Tokens = append(answer.Tokens, s.token)
		}
	}
	if unsent := d.send(party.request.From, answer); err != nil || unsent != nil {
		releaseAll(party.seats)
	}
}
