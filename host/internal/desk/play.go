package desk

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/gobwas/ws"

	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
)

// maxUnseenFrames keeps a slow page on the present, where the socket's buffers would hold it seconds behind.
const maxUnseenFrames = 8

// frame is what Play is sent. The last one has Ended.
type frame struct {
	Player, Experience string
	Paused             bool
	// RoundTrip is in seconds, and 0 for a player at the server.
	RoundTrip float64
	// Screen is nil until the player is in.
	Screen   *display.Screen
	Controls []control
	// Notices are the reload reports and the errors since the last frame.
	Notices []entry
	Ended   string
}

// control is an input action with the keys that work it now.
type control struct {
	Action string
	Keys   []string
}

// input is what Play sends: the state of a key, a click, a text, or that it has seen one more frame.
type input struct {
	Seen          bool
	Key           string
	Value         geom.Vector
	Click, Submit uint64
	Text          string
}

// apply drops what cannot be used: a widget may have gone since the page drew it.
func (in input) apply(pc *gameplay.PlayerController) {
	switch {
	case pc == nil:
	case in.Click != 0:
		_ = display.Click(pc, in.Click)
	case in.Submit != 0:
		_ = display.Submit(pc, in.Submit, in.Text)
	default:
		_ = pc.InputKey(in.Key, in.Value)
	}
}

func capture(m *machine.Machine, pc *gameplay.PlayerController) (f frame) {
	if pc == nil || pc.PlayerState() == nil {
		return f
	}
	f.Player, f.Experience, f.Screen = pc.PlayerState().PlayerName(), m.Director().Current().Name, new(display.Capture(pc))
	for _, config := range pc.InputConfigs() {
		if config.Mode != pc.InputMode() {
			continue
		}
		for _, action := range config.Actions {
			c := control{Action: action.Name, Keys: []string{}}
			for _, mapping := range action.Keys {
				c.Keys = append(c.Keys, mapping.Key)
			}
			f.Controls = append(f.Controls, c)
		}
	}
	return f
}

// servePlay is a player for as long as its WebSocket is open.
func (d *Desk) servePlay(w http.ResponseWriter, r *http.Request) {
	conn, buffered, _, err := ws.UpgradeHTTP(r, w)
	if conn != nil {
		defer func() { _ = conn.Close() }()
	}
	if err != nil {
		return // the upgrader has answered
	}
	page := newSocket(conn, buffered)
	t, err := d.openTab(r.Context(), r.URL.Query())
	if err != nil {
		_ = page.write(frame{Ended: err.Error()})
		return
	}
	ctx, leave := context.WithCancel(d.closing)
	defer leave()
	unseen := make(chan struct{}, maxUnseenFrames)
	go func() {
		defer leave()
		for in := (input{}); page.read(&in) == nil; in = (input{}) {
			if in.Seen {
				if len(unseen) > 0 {
					<-unseen
				}
				continue
			}
			select {
			case t.inputs <- in:
			case <-ctx.Done():
				return
			}
		}
	}()
	var writing sync.WaitGroup
	writing.Go(func() {
		defer leave()
		d.sendFrames(page, t, unseen)
	})
	reason := "The server has shut down."
	if err := t.play(ctx, d.config); err != nil && ctx.Err() == nil {
		reason = err.Error()
	}
	t.show(frame{Ended: reason})
	d.closeTab(t)
	writing.Wait()
}

func (d *Desk) sendFrames(page *socket, t *tab, unseen chan<- struct{}) {
	journal := d.config.Journal
	standing, seen := journal.standing() // or a new tab would play old scripts with no word of why
	for {
		select {
		case unseen <- struct{}{}:
		case <-t.done:
		}
		f, isOpen := <-t.frames
		if !isOpen {
			return
		}
		f.Player, f.Paused = cmp.Or(f.Player, t.name), t.room.IsPaused()
		f.Notices, seen = journal.after(seen)
		f.Notices, standing = append(standing, f.Notices...), nil
		f.Notices = slices.DeleteFunc(f.Notices, func(e entry) bool {
			return e.Category != "reload" && e.Level != "ERROR" || e.Source != "" && e.Source != t.name
		})
		if page.write(f) != nil {
			return
		}
	}
}
