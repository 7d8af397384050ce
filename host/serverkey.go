package host

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/gamehost/gamehost/internal/textfile"
	"github.com/gamehost/gamehost/net/session"
)

// loadServerKey reads the key that clients may pin, and makes the file if it is missing.
// With no path the key lasts for this run.
func loadServerKey(path string) (session.Key, error) {
	key := session.NewKey()
	if path == "" {
		return key, nil
	}
	raw, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = textfile.WriteSecret(path, key.Secret()+"\n")
	} else if err == nil {
		var text string
		if text, err = textfile.DecodeSecret(raw); err == nil {
			key, err = session.ParseKey(strings.TrimSpace(text))
		}
	}
	if err != nil {
		return key, fmt.Errorf("server_key %s: %w", path, err)
	}
	return key, nil
}
