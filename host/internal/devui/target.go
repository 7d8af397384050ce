package devui

import (
	"context"
	"errors"
	"slices"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/room"
)

// target is a machine that the dashboard can look into: a room's server, a tab's client, or a replay.
type target interface {
	// do runs f between two of the machine's frames, and waits for it. On a server f may only read.
	do(ctx context.Context, f func(*peer.Machine)) error
}

var (
	errTabClosed = errors.New("that player's tab has closed")
	errTabHeld   = errors.New("that player's client is stopped in the debugger")
)

type serverOf struct{ room *room.Room }

func (s serverOf) do(ctx context.Context, f func(*peer.Machine)) error {
	return s.room.Read(ctx, func(server *peer.Server) { f(&server.Machine) })
}

func (t *tab) do(ctx context.Context, f func(*peer.Machine)) error {
	ran := make(chan struct{})
	select {
	case t.commands <- func(m *peer.Machine) {
		defer close(ran)
		f(m)
	}:
		select {
		case <-ran:
			return nil
		case err := <-t.refusals:
			return err
		}
	case err := <-t.refusals:
		return err
	case <-t.done:
		return errTabClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

// ask returns what f makes of a machine that has a world.
func ask[T any](ctx context.Context, t target, f func(*peer.Machine) (T, error)) (T, error) {
	var result, none T
	failure := errors.New("the machine has no world at the moment")
	err := t.do(ctx, func(m *peer.Machine) {
		if m.Director() != nil && m.Engine().World() != nil {
			result, failure = f(m)
		}
	})
	if err != nil {
		return none, err // f may still run, so result is not ours to read
	}
	return result, failure
}

// address is the part of every command that says where it goes.
type address struct {
	Room string
	// Machine is the ID of a tab, or 0 for the server.
	Machine int
	// Replay, if set, names a recording, which takes the place of both.
	Replay string
}

func (d *Server) target(a address) (target, error) {
	if a.Replay != "" {
		return d.viewer(a.Replay)
	}
	r, err := d.room(a.Room)
	if err != nil || a.Machine == 0 {
		return serverOf{r.Room}, err
	}
	for _, t := range d.clients(r) {
		if t.id == a.Machine {
			return t, nil
		}
	}
	return nil, errTabClosed
}

// clients returns the tabs of a room that have a machine of their own.
func (d *Server) clients(r Room) []*tab {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(d.tabs), func(t *tab) bool { return t.room() != r || t.seat != noSeat })
}
