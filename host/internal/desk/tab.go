package desk

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
)

const (
	maxTabs = 32
	noSeat  = -1
)

// tab is the player behind one page: a client of its own, or one of the server's local players.
type tab struct {
	id      int
	name    string
	request replication.Request
	room    Room
	// seat is an index into the server's local controllers, or noSeat for a client.
	seat int

	inputs chan input
	// frames holds only the newest, so a slow page does not hold the game up.
	frames   chan frame
	commands chan func(*machine.Machine)
	done     chan struct{}
}

func (d *Desk) openTab(ctx context.Context, link url.Values) (*tab, error) {
	r, err := d.room(link.Get("room"))
	if err != nil {
		return nil, err
	}
	seats, err := ask(ctx, serverOf{r.Room}, func(m *machine.Machine) (int, error) { return len(m.Director().Game().LocalControllers()), nil })
	if err != nil {
		return nil, err
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.closing.Err() != nil {
		return nil, room.ErrClosed
	}
	if len(d.tabs) == maxTabs {
		return nil, fmt.Errorf("%d tabs are playing already; for more players, use gamehost join --count", maxTabs)
	}
	d.lastTab++
	t := &tab{
		id: d.lastTab, name: d.freeName(link.Get("name")), room: r, seat: noSeat,
		inputs: make(chan input), frames: make(chan frame, 1), commands: make(chan func(*machine.Machine)), done: make(chan struct{}),
	}
	for seat := seats - 1; seat >= 0; seat-- {
		if !slices.ContainsFunc(d.tabs, func(other *tab) bool { return other.room == r && other.seat == seat }) {
			t.seat = seat
		}
	}
	t.request = joinRequest(link, t.name, r.Name)
	d.tabs = append(d.tabs, t)
	d.playing.Add(1)
	return t, nil
}

// freeName returns a name that no other tab has. It needs the mutex.
func (d *Desk) freeName(wanted string) string {
	name := cmp.Or(wanted, "Player 1")
	for n := 2; slices.ContainsFunc(d.tabs, func(t *tab) bool { return t.name == name }); n++ {
		name = cmp.Or(wanted, "Player") + " " + strconv.Itoa(n)
	}
	return name
}

func joinRequest(link url.Values, name, roomName string) replication.Request {
	request := replication.Request{Name: name, Room: roomName, Credential: link.Get("credential"), Options: map[string]string{}}
	if secret := link.Get("secret"); request.Credential == "" && secret != "" {
		request.Credential = secret + "/" + name // the same browser and name are the same player, with the same saves
	}
	for _, option := range link["option"] {
		key, value, _ := strings.Cut(option, "=")
		request.Options[key] = value
	}
	return request
}

func (d *Desk) closeTab(t *tab) {
	close(t.done)
	close(t.frames)
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.tabs = slices.DeleteFunc(d.tabs, func(other *tab) bool { return other == t })
	d.playing.Done()
}

func (t *tab) show(f frame) {
	select {
	case <-t.frames:
	default:
	}
	t.frames <- f
}

// play returns when ctx ends, or with why the player is out.
func (t *tab) play(ctx context.Context, config Config) error {
	if t.seat != noSeat {
		return t.playAtServer(ctx, config.TickRate)
	}
	conn, err := config.Dial(t.request)
	if err != nil {
		return err
	}
	settings := config.Client
	settings.Seed += int64(t.id)
	settings.Log = settings.Log.With("client", t.name)
	settings.Print = func(line string) { config.Client.Print("[" + termtext.Line(t.name) + "] " + line) }
	client := machine.NewClient(config.Journal.Tap(settings, t.name), conn, replication.ClientConfig{})
	defer client.Stop("The player left")
	return t.playAsClient(ctx, client, config.TickRate)
}

func (t *tab) playAsClient(ctx context.Context, client *machine.Client, tickRate int) error {
	clock := room.NewClock(tickRate)
	defer clock.Stop()
	steps := t.room.SingleSteps()
	for client.Err() == nil {
		select {
		case <-ctx.Done():
			return nil
		case in := <-t.inputs:
			client.Guard(func() { in.apply(client.Controller()) })
		case command := <-t.commands:
			client.Guard(func() { command(&client.Machine) })
		case <-clock.Due():
			switch dt := clock.Advance(time.Now()); {
			case steps < t.room.SingleSteps():
				steps++
				client.Step(dt)
			case t.room.IsPaused() && client.IsLoaded():
				client.Driver().HoldClock(dt)
				client.StepPaused(dt)
			default:
				client.Step(dt)
			}
			if closed := client.Driver().Closed(); closed != nil && client.Err() == nil {
				return errors.New(closed.Reason)
			}
			client.Guard(func() {
				f := capture(&client.Machine, client.Controller())
				for _, server := range client.Driver().Connections() {
					f.RoundTrip = server.RoundTrip()
				}
				t.show(f)
			})
		}
	}
	return client.Err()
}

func (t *tab) playAtServer(ctx context.Context, tickRate int) error {
	// The room has a clock of its own, so looking twice a frame misses none.
	clock := room.NewClock(2 * tickRate)
	defer clock.Stop()
	give := func(in input) { t.room.Post(func(s *machine.Server) { in.apply(t.seated(&s.Machine)) }) }
	defer func() { // this player stays, and must not walk on
		for _, key := range gameplay.Keys() {
			give(input{Key: key, Value: geom.Vector{}})
		}
	}()
	for shown := ^uint64(0); ; {
		select {
		case <-ctx.Done():
			return nil
		case in := <-t.inputs:
			give(in)
		case <-clock.Due():
			clock.Advance(time.Now())
			f, err := ask(ctx, serverOf{t.room.Room}, func(m *machine.Machine) (*frame, error) {
				if m.Engine().Frame() == shown && !t.room.IsPaused() {
					return nil, nil
				}
				shown = m.Engine().Frame()
				return new(capture(m, t.seated(m))), nil
			})
			if err != nil {
				return err
			}
			if f != nil {
				t.show(*f)
			}
		}
	}
}

func (t *tab) seated(m *machine.Machine) *gameplay.PlayerController {
	if locals := m.Director().Game().LocalControllers(); t.seat < len(locals) {
		return locals[t.seat]
	}
	return nil
}
