// Package devui serves the designer's pages: Play, where each tab is a player, and the dashboard.
// The dashboard runs code, so every request passes the checks in guard.go.
package devui

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"sync"

	"github.com/gamehost/gamehost/host/internal/debugger"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/replay"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/host/internal/web"
	"github.com/gamehost/gamehost/net/transport"
)

//go:embed web
var ownFiles embed.FS

// Room is a running match, under the name by which a client asks for it.
type Room struct {
	Name, Playlist string
	*room.Room
}

// Config is what a Server needs of its host.
type Config struct {
	// Rooms returns the running rooms. The first is the default.
	Rooms func() []Room
	// Dial connects a tab's client to the host, as any player would.
	Dial peer.Dial
	// PlayersLink returns the address of the players' page, or "" if there is none.
	PlayersLink func() string
	// Recordings returns the paths of those that may be watched, and Replay has the Classes and the Game to play them with.
	Recordings func() []string
	Replay     replay.Options
	// Snapshots hold the assets that the pages may ask for.
	Snapshots web.Snapshots
	// Client sets up each tab's machine. Its Log and Print do not go through Journal.
	Client   peer.Config
	TickRate int
	// Conditioner is the one on the host's ports.
	Conditioner *transport.Conditioner
	Journal     *Journal
	Debugger    *debugger.Debugger
}

// Server is the handler of the pages and of all that they ask for.
type Server struct {
	config Config
	token  string
	pass   func() string
	routes *http.ServeMux

	// closing ends the tabs and the replays, and playing waits for them and for their pages.
	closing context.Context
	cancel  context.CancelFunc
	playing sync.WaitGroup

	mutex    sync.Mutex
	tabs     []*tab
	lastTab  int
	viewers  []*viewer
	profiles map[target]*profileLease
}

// New returns a Server with a fresh token.
func New(config Config) *Server {
	d := &Server{config: config, token: rand.Text(), routes: http.NewServeMux(), profiles: map[target]*profileLease{}}
	d.closing, d.cancel = context.WithCancel(context.Background())
	d.pass = sync.OnceValue(loadPass)
	files, _ := fs.Sub(ownFiles, "web") // the name is valid
	page := func(folder fs.FS, name string) http.Handler {
		return d.withToken(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, folder, name) }))
	}
	d.routes.Handle("GET /{$}", page(web.Page, "index.html"))
	d.routes.Handle("GET /client/", http.FileServerFS(web.Page))
	d.routes.HandleFunc("GET /site.json", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, `{"Server": "", "Development": true}`) })
	d.routes.HandleFunc("GET /assets/", config.Snapshots.ServeAsset)
	d.routes.Handle("GET /dashboard", page(files, "dashboard.html"))
	d.routes.Handle("GET /desk/debugger", page(files, "debugger.html"))
	d.routes.Handle("GET /desk/web/", http.StripPrefix("/desk/web", http.FileServerFS(files)))
	d.routes.HandleFunc("POST /desk/token", d.serveToken)
	d.routes.Handle("GET /desk/play", d.withToken(http.HandlerFunc(d.servePlay)))
	d.routes.Handle("GET "+debugger.Path, d.withToken(http.HandlerFunc(d.serveDebugger)))
	for name, handler := range d.commands() {
		d.routes.Handle("POST /desk/"+name, d.withToken(handler))
	}
	return d
}

// Mount adds the Server's paths to the admin address's routes.
func (d *Server) Mount(routes *http.ServeMux) {
	for _, pattern := range []string{"/{$}", "/client/", "/assets/", "/site.json", "/dashboard", "/desk/"} {
		routes.Handle(pattern, localOnly(d.routes))
	}
}

// Link returns the address of Play, with the token, under a base such as http://127.0.0.1:7781.
func (d *Server) Link(base string) string { return base + "/?token=" + d.token }

// Journal returns that of the Config.
func (d *Server) Journal() *Journal { return d.config.Journal }

// Close has every tab's player leave, and waits for that.
func (d *Server) Close() {
	d.mutex.Lock()
	d.cancel()
	d.mutex.Unlock()
	d.playing.Wait()
}

// room finds a room by name, or the default for "".
func (d *Server) room(name string) (Room, error) {
	rooms := d.config.Rooms()
	if len(rooms) == 0 {
		return Room{}, errors.New("no room is running")
	}
	at := slices.IndexFunc(rooms, func(r Room) bool { return name == "" || r.Name == name })
	if at < 0 {
		return Room{}, fmt.Errorf("there is no room %.80q", name)
	}
	return rooms[at], nil
}
