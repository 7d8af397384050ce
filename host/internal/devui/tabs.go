package devui

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/viewport"
	"github.com/gamehost/gamehost/net/replication"
)

const maxTabs = 32

// findTab returns the tab whose key is the request's Token, or with no Token a new one.
// Unless it fails, the caller must call d.playing.Done.
func (d *Server) findTab(ctx context.Context, request replication.Request, secret string) (*tab, error) {
	if request.Token == "" {
		return d.openTab(ctx, request, secret)
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	at := slices.IndexFunc(d.tabs, func(t *tab) bool { return t.key == request.Token })
	if at < 0 {
		return nil, &refusal{viewport.Ending{Kind: viewport.PlaceLost}}
	}
	d.playing.Add(1)
	return d.tabs[at], nil
}

func (d *Server) openTab(ctx context.Context, request replication.Request, secret string) (*tab, error) {
	open := d.config.Rooms()
	if len(open) == 0 {
		return nil, &refusal{viewport.Ending{Kind: viewport.Unreachable}}
	}
	r, unknown := d.room(request.Room)
	if unknown != nil { // it may be a playlist's name
		r, unknown = open[0], &refusal{viewport.Ending{Kind: viewport.NoRoom, Reason: unknown.Error()}}
	}
	seats, err := ask(ctx, serverOf{r.Room}, func(m *peer.Machine) (int, error) { return len(m.Director().Game().LocalControllers()), nil })
	if err != nil {
		return nil, &refusal{viewport.Ending{Kind: viewport.Unreachable, Reason: err.Error()}}
	}
	if unknown != nil && seats > 0 { // a host with local players has no other room
		return nil, unknown
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closing.Err() != nil {
		return nil, &refusal{viewport.Ending{Kind: viewport.ShutDown}}
	}
	if len(d.tabs) == maxTabs {
		return nil, fmt.Errorf("%d tabs are playing already; for more players, use gamehost join --count", maxTabs)
	}
	request.Name = d.freeName(request.Name)
	if request.Credential == "" && secret != "" {
		request.Credential = secret + "/" + request.Name // the same browser and name are the same player, with the same saves
	}
	d.lastTab++
	playing, leave := context.WithCancel(d.closing)
	t := &tab{
		id: d.lastTab, name: request.Name, key: rand.Text(), request: request, seat: d.freeSeat(r, seats),
		inputs: make(chan viewport.Input), pictures: make(chan viewport.Picture, 1), commands: make(chan func(*peer.Machine)),
		refusals: make(chan error), leave: leave, done: make(chan struct{}),
	}
	t.current.Store(&r)
	d.tabs = append(d.tabs, t)
	d.playing.Add(1)
	d.playing.Go(func() {
		defer leave()
		t.ending = cmp.Or(t.play(playing, d.config), &viewport.Ending{Kind: viewport.ShutDown})
		d.forgetTab(t)
		close(t.done)
	})
	return t, nil
}

// freeName returns a name that no other tab has. It needs the mutex.
func (d *Server) freeName(wanted string) string {
	name := cmp.Or(wanted, "Player 1")
	for n := 2; slices.ContainsFunc(d.tabs, func(t *tab) bool { return t.name == name }); n++ {
		name = cmp.Or(wanted, "Player") + " " + strconv.Itoa(n)
	}
	return name
}

// freeSeat returns the first of a room's local players that no tab shows, or noSeat. It needs the mutex.
func (d *Server) freeSeat(r Room, seats int) int {
	for seat := range seats {
		if !slices.ContainsFunc(d.tabs, func(t *tab) bool { return t.room() == r && t.seat == seat }) {
			return seat
		}
	}
	return noSeat
}

func (d *Server) forgetTab(t *tab) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.tabs = slices.DeleteFunc(d.tabs, func(other *tab) bool { return other == t })
}
