package web

import (
	"encoding/json"
	"net/http"
	"path"
	"strings"

	"github.com/gamehost/gamehost/host/internal/web/wasm"
	"github.com/gamehost/gamehost/scripting"
)

// Settings are what a site tells its client, in site.json.
type Settings struct {
	// Server is a ws:// or wss:// URL, or "" for the page's own address.
	Server     string
	Production bool
	Limits     scripting.Limits
	// OtherHosts lets the page open a WebSocket to any host, since a transfer may lead there.
	OtherHosts bool `json:"-"`
}

// index is site.json.
type index struct {
	Settings
	wasm.Files
	Build        *wasm.Status `json:",omitempty"`
	Development  bool
	Translations []pageWords `json:",omitempty"`
}

// contentPolicy lets a page run only its own scripts and the game's renderer, and talk only to its own site and
// to the servers given. Assets reach it as blobs.
func (s Settings) contentPolicy(servers string) string {
	if s.OtherHosts {
		servers = strings.TrimSpace(servers + " ws: wss:")
	}
	return "default-src 'none'; script-src 'self' 'wasm-unsafe-eval' blob:; worker-src 'self'; style-src 'self'; " +
		"img-src 'self' blob: data:; media-src blob:; font-src blob: data:; base-uri 'none'; form-action 'none'; " +
		strings.TrimSpace("connect-src 'self' blob: data: "+servers)
}

// Site serves the page, its client and the game's assets.
type Site struct {
	Settings
	Builder   *wasm.Builder
	Snapshots Snapshots
	// Next gets WebSockets, and whatever else is not the site's.
	Next http.Handler

	words pageWordsCache
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	name := strings.TrimPrefix(r.URL.Path, "/")
	if name == "" {
		name = pageName
	}
	if r.Method != http.MethodGet && r.Method != http.MethodHead || strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		s.Next.ServeHTTP(w, r)
		return
	}
	w.Header().Set("Content-Security-Policy", s.contentPolicy("")+"; frame-ancestors 'self'")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	switch file, isPage := pageFiles()[name]; {
	case isPage:
		file.serve(w, r, "no-cache")
	case name == wasm.IndexName:
		s.serveIndex(w)
	case strings.HasPrefix(name, assetsPrefix):
		s.Snapshots.ServeAsset(w, r)
	case strings.HasPrefix(name, "client/"):
		s.serveClient(w, r, name)
	default:
		s.Next.ServeHTTP(w, r)
	}
}

func (s *Site) serveIndex(w http.ResponseWriter) {
	answer := index{Settings: s.Settings, Translations: s.words.get(s.Snapshots())}
	if client, status := s.Builder.Get(); client != nil {
		answer.Files = client.Files
	} else {
		// The compiler's own words name folders of the server.
		if s.Production && status.Problem != "" {
			status.Problem = "The server cannot build the game's client. Its log tells its owner what to do."
		}
		answer.Build = &status
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(answer) // only a browser that has gone makes this fail
}

func (s *Site) serveClient(w http.ResponseWriter, r *http.Request, name string) {
	switch client, _ := s.Builder.Get(); {
	case client != nil && name == client.Runtime:
		newStaticFile(name, client.RuntimeScript).serve(w, r, cacheForever)
	case client != nil && name == client.Client:
		staticFile{contentType: "application/wasm", tag: path.Base(name), gzipped: client.Gzipped}.serve(w, r, cacheForever)
	default:
		notFound(w, "This server has no such file.")
	}
}
