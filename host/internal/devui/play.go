package devui

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"

	"github.com/gobwas/ws"

	"github.com/gamehost/gamehost/host/internal/viewport"
	"github.com/gamehost/gamehost/net/replication"
	"github.com/gamehost/gamehost/runtime/debugdraw"
)

// Play's WebSocket carries the frames of package viewport as binary messages, and news as JSON. The page sends
// pageMessages. Its query has the token, the browser's secret, and a replication.Request as JSON.

// maxUnseenFrames keeps a slow page on the present, where the socket's buffers would hold it seconds behind.
const maxUnseenFrames = 8

// news is what the development bar shows. Only the first has more than the log and the shapes.
type news struct {
	// Name is the one that the tab was given.
	Name string `json:",omitempty"`
	// Pass gets the page a new token after a restart.
	Pass        string  `json:",omitempty"`
	PlayersLink string  `json:",omitempty"`
	Log         []entry `json:",omitempty"`
	// Shapes is nil unless they have changed.
	Shapes *[]debugdraw.Shape `json:",omitempty"`
}

// pageMessage is the player's input, or says that the page has seen one more frame, or which overlays it wants,
// or that the player leaves.
type pageMessage struct {
	viewport.Input
	Seen, Leave bool
	Overlays    *overlays
}

// servePlay shows a tab's player to a page, for as long as its WebSocket is open.
func (d *Server) servePlay(w http.ResponseWriter, r *http.Request) {
	var request replication.Request
	if err := json.Unmarshal([]byte(r.URL.Query().Get("request")), &request); err != nil {
		http.Error(w, "cannot read the request: "+err.Error(), http.StatusBadRequest)
		return
	}
	conn, buffered, _, err := ws.UpgradeHTTP(r, w)
	if conn != nil {
		defer func() { _ = conn.Close() }()
	}
	if err != nil {
		return // the upgrader has answered
	}
	page := newSocket(conn, buffered)
	t, err := d.findTab(r.Context(), request, r.URL.Query().Get("secret"))
	if err != nil {
		_ = page.writePicture(viewport.Picture{Status: viewport.Status{Ended: endingOf(err)}})
		return
	}
	defer d.playing.Done()
	ctx, detach := t.attach()
	defer detach()
	unseen := make(chan struct{}, maxUnseenFrames)
	shapes := &drawing{}
	go shapes.follow(ctx, t, d.config.TickRate)
	go func() {
		defer detach()
		t.takeMessages(ctx, page, unseen, shapes)
	}()
	d.sendPictures(ctx, page, t, unseen, shapes)
}

// refusal is an error that the page has plain words for.
type refusal struct{ viewport.Ending }

func (r *refusal) Error() string { return r.Reason }

func endingOf(err error) *viewport.Ending {
	if known, ok := errors.AsType[*refusal](err); ok {
		return &known.Ending
	}
	return &viewport.Ending{Kind: viewport.Dismissed, Reason: err.Error()}
}

func (t *tab) takeMessages(ctx context.Context, page *socket, unseen <-chan struct{}, shapes *drawing) {
	for {
		var message pageMessage
		if page.read(&message) != nil {
			return
		}
		switch {
		case message.Leave:
			t.leave()
			return
		case message.Overlays != nil:
			shapes.wanted.Store(message.Overlays)
		case message.Seen:
			if len(unseen) > 0 {
				<-unseen
			}
		default:
			select {
			case t.inputs <- message.Input:
			case <-t.done:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (d *Server) sendPictures(ctx context.Context, page *socket, t *tab, unseen chan<- struct{}, shapes *drawing) {
	// A page that opens late is told what still stands, or it would play old scripts with no word of why.
	log, seen := d.config.Journal.standing()
	if page.write(news{Name: t.name, Pass: d.pass(), PlayersLink: d.config.PlayersLink(), Log: t.ownEntries(log)}) != nil {
		return
	}
	for {
		picture := t.nextPicture(ctx, unseen)
		log, seen = d.config.Journal.after(seen)
		latest := news{Log: t.ownEntries(log), Shapes: shapes.changed.Swap(nil)}
		if (len(latest.Log) > 0 || latest.Shapes != nil) && page.write(latest) != nil {
			return
		}
		if page.writePicture(picture) != nil || picture.Status.Ended != nil {
			return
		}
	}
}

// nextPicture waits until the page has room for a picture, and there is one. The last one has an ending.
func (t *tab) nextPicture(ctx context.Context, unseen chan<- struct{}) viewport.Picture {
	var pictures <-chan viewport.Picture
	for {
		select {
		case unseen <- struct{}{}:
			unseen, pictures = nil, t.pictures
		case picture := <-pictures:
			return picture
		case <-t.done:
			return viewport.Picture{Status: viewport.Status{Ended: t.ending}}
		case <-ctx.Done():
			return viewport.Picture{Status: viewport.Status{Ended: &viewport.Ending{Kind: viewport.Elsewhere}}}
		}
	}
}

// ownEntries leaves out what other tabs and other rooms logged.
func (t *tab) ownEntries(log []entry) []entry {
	return slices.DeleteFunc(log, func(e entry) bool {
		return e.Source != "" && e.Source != t.name || e.Room != "" && e.Room != t.room().Name
	})
}
