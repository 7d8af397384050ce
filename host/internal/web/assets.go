package web

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/internal/gamefiles"
)

// An asset's address is assets/HASH.bin, whatever its kind. A static host then sends an SVG as plain
// bytes, so no browser runs its scripts. The page gives the bytes their type.
const (
	assetsPrefix = "assets/"
	assetSuffix  = ".bin"
)

// cacheForever is for an address that holds the hash of its content.
const cacheForever = "public, max-age=31536000, immutable"

// Snapshots returns the generations of a game's files that its rooms may be running, the newest first.
type Snapshots func() []*gamefiles.Files

// ServeAsset answers a request for /assets/HASH.bin. The hash is only ever looked up in a manifest.
func (snapshots Snapshots) ServeAsset(w http.ResponseWriter, r *http.Request) {
	hash, named := strings.CutSuffix(strings.TrimPrefix(r.URL.Path, "/"+assetsPrefix), assetSuffix)
	// An exported site gets the assets that are newer than itself from here. They are public, and need no cookie.
	w.Header().Set("Access-Control-Allow-Origin", "*")
	for _, files := range snapshots() {
		if path, found := files.AssetWithHash(hash); found && named {
			sendAsset(w, r, files, path)
			return
		}
	}
	notFound(w, "This game has no such asset.")
}

func sendAsset(w http.ResponseWriter, r *http.Request, files *gamefiles.Files, path string) {
	asset, header := files.Assets()[path], w.Header()
	header.Set("Cache-Control", cacheForever)
	header.Set("ETag", strconv.Quote(asset.Hash))
	if r.Header.Get("If-None-Match") == header.Get("ETag") {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	header.Set("Content-Type", "application/octet-stream")
	header.Set("Content-Length", strconv.FormatInt(asset.Size, 10))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Content-Security-Policy", "sandbox; default-src 'none'")
	if r.Method == http.MethodHead {
		return
	}
	body := &download{ResponseWriter: w}
	if err := files.CopyAsset(body, path); err != nil && body.started {
		// The browser must see a broken download, or it would keep these bytes for ever.
		panic(http.ErrAbortHandler)
	} else if err != nil {
		notFound(w, "This asset has changed on the server's disk.")
	}
}

func notFound(w http.ResponseWriter, why string) {
	w.Header().Del("ETag")
	w.Header().Set("Cache-Control", "no-store")
	http.Error(w, why, http.StatusNotFound)
}
