package devui

import (
	"crypto/rand"
	"crypto/subtle"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/gamehost/gamehost/internal/textfile"
)

// The token is in the log and in links, so it lasts for one run. An open Play tab must outlast a restart.
// It is given the pass, a secret in a file that only this user can read, and trades that for the next token.
// The page keeps the pass in memory alone.

// loadPass makes the file if it is missing. Where it cannot, the pass lasts for this run, as the token does.
func loadPass() string {
	fresh := rand.Text()
	cache, err := os.UserCacheDir()
	if err != nil {
		return fresh
	}
	path := filepath.Join(cache, "gamehost", "play-pass")
	if os.MkdirAll(filepath.Dir(path), 0o700) == nil {
		_ = textfile.WriteSecret(path, fresh) // it leaves a file that exists alone
	}
	if stored, err := os.ReadFile(path); err == nil && len(stored) >= len(fresh) {
		return strings.TrimSpace(string(stored))
	}
	return fresh
}

// serveToken answers the pass with the token.
func (d *Server) serveToken(w http.ResponseWriter, r *http.Request) {
	given, _ := io.ReadAll(io.LimitReader(r.Body, 256)) // what is cut short does not match
	if subtle.ConstantTimeCompare(given, []byte(d.pass())) != 1 {
		http.Error(w, wrongToken, http.StatusForbidden)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, d.token) // the page has gone
}
