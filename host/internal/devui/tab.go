package devui

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/host/internal/viewport"
	"github.com/gamehost/gamehost/internal/rooms"
	"github.com/gamehost/gamehost/internal/termtext"
	"github.com/gamehost/gamehost/net/replication"
)

const (
	noSeat = -1
	// A page that is reloaded looks like one that is closed, so its player stays this long for it to come back.
	reloadGrace = 5 * time.Second
)

// tab is the player behind one page: a client of its own, or one of the server's local players.
type tab struct {
	id   int
	name string
	// key is what a page that was reloaded finds its tab by.
	key     string
	request replication.Request
	// current is the room that the player is in, or was last in on this host.
	current atomic.Pointer[Room]
	// seat is an index into the server's local controllers, or noSeat for a client.
	seat       int
	frameTimes room.FrameTimes

	inputs chan viewport.Input
	// pictures holds only the newest, so a slow page does not hold the game up.
	pictures chan viewport.Picture
	commands chan func(*peer.Machine)
	// refusals answers in place of commands while a debugger holds the client.
	refusals chan error
	// heldInputs and lastPicture belong to the goroutine that plays.
	heldInputs  []viewport.Input
	lastPicture viewport.Picture
	leave       context.CancelFunc
	// ending may be read once done is closed.
	ending *viewport.Ending
	done   chan struct{}

	mutex sync.Mutex
	// pages counts those that have attached, and dismissPage ends the newest.
	pages       int
	dismissPage context.CancelFunc
}

func (t *tab) room() Room { return *t.current.Load() }

// followPlayer has the tab belong to the room that has admitted its player. It reports whether that is another.
func (t *tab) followPlayer(player *viewport.Player, config Config) bool {
	code := player.Room()
	if code == "" || code == t.room().Name {
		return false
	}
	for _, r := range config.Rooms() {
		if r.Name == code {
			t.current.Store(&r)
			config.Journal.Move(t.name, code)
			return true
		}
	}
	return false
}

// attach gives the tab to a page, until ctx ends. A page that had it before is dismissed.
func (t *tab) attach() (ctx context.Context, detach func()) {
	ctx, dismiss := context.WithCancel(context.Background())
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.dismissPage != nil {
		t.dismissPage()
	}
	t.pages++
	t.dismissPage = dismiss
	page := t.pages
	isNewest := func() bool {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		return t.pages == page
	}
	return ctx, sync.OnceFunc(func() {
		dismiss()
		select {
		case t.inputs <- viewport.Input{ReleaseAll: true}:
		case <-t.done:
		}
		time.AfterFunc(reloadGrace, func() {
			if isNewest() {
				t.leave()
			}
		})
	})
}

func (t *tab) show(picture viewport.Picture) {
	status := &picture.Status
	status.Token, status.Room = t.key, cmp.Or(status.Room, t.room().Name)
	status.Paused = status.Paused || t.room().IsPaused()
	t.lastPicture = picture
	select {
	case <-t.pictures:
	default:
	}
	t.pictures <- picture
}

// play returns why the player is out, or nil when ctx ends.
func (t *tab) play(ctx context.Context, config Config) *viewport.Ending {
	if t.seat != noSeat {
		return t.playAtServer(ctx, config.TickRate)
	}
	settings := config.Client
	settings.Seed += int64(t.id)
	settings.Debugging.Name, settings.Debugging.Hold = "Client of "+t.name, t.hold
	settings.Log = settings.Log.With("client", t.name)
	settings.Print = func(line string) { config.Client.Print("[" + termtext.Line(t.name) + "] " + line) }
	player, err := viewport.Join(config.Journal.Tap(settings, t.room().Name, t.name), rooms.Host{}, t.request, config.Dial)
	if err != nil {
		return endingOf(err)
	}
	defer player.Leave()
	defer config.Journal.Move(t.name, "")
	return t.playAsClient(ctx, player, config)
}

func (t *tab) playAsClient(ctx context.Context, player *viewport.Player, config Config) *viewport.Ending {
	clock := room.NewClock(config.TickRate)
	defer clock.Stop()
	steps := t.room().SingleSteps()
	for {
		t.applyHeldInputs(player)
		select {
		case <-ctx.Done():
			return nil
		case in := <-t.inputs:
			player.Apply(in)
		case f := <-t.commands:
			player.Guard(func() { f(&player.Machine) })
		case <-clock.Due():
			started := time.Now()
			switch dt := clock.Advance(started); {
			case steps < t.room().SingleSteps():
				steps++
				player.Step(dt)
			case t.room().IsPaused() && player.IsLoaded():
				player.StepPaused(dt)
			default:
				player.Step(dt)
			}
			if t.followPlayer(player, config) {
				steps = t.room().SingleSteps()
			}
			picture := player.Picture()
			if !t.room().IsPaused() {
				t.frameTimes.Add(time.Since(started))
			}
			if picture.Status.Ended != nil {
				return picture.Status.Ended
			}
			t.show(picture)
		}
	}
}

func (t *tab) playAtServer(ctx context.Context, tickRate int) *viewport.Ending {
	// The room has a clock of its own, so looking twice a frame misses none.
	clock := room.NewClock(2 * tickRate)
	defer clock.Stop()
	seat := command.Seat(t.seat)
	defer t.room().Post(&command.LocalInput{Seat: seat, Input: viewport.Input{ReleaseAll: true}}) // this player stays, and must not walk on
	t.room().Post(&command.LocalName{Seat: seat, Name: t.name})
	for shown := ^uint64(0); ; {
		select {
		case <-ctx.Done():
			return nil
		case in := <-t.inputs:
			local := &command.LocalInput{Seat: seat, Input: in}
			if len(in.WidgetIDs()) == 0 || t.room().Read(ctx, local.AddressWidgets) == nil {
				t.room().Post(local)
			}
		case <-clock.Due():
			clock.Advance(time.Now())
			frame, err := ask(ctx, serverOf{t.room().Room}, func(m *peer.Machine) (uint64, error) { return m.Engine().Frame(), nil })
			screen := &command.LocalScreen{Seat: seat}
			if err == nil && (frame != shown || t.room().IsPaused()) {
				shown = frame
				err = t.room().Apply(ctx, screen)
			}
			if isHeld(err) {
				t.showHeld()
				continue
			}
			if err != nil {
				return nil // the room has ended, and a host that has local players has no other
			}
			if screen.Picture != nil {
				t.show(*screen.Picture)
			}
		}
	}
}
