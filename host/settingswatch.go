package host

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/gamefiles"
)

const settingsPollInterval = 400 * time.Millisecond

// watchSettings tells a designer who saves gamehost.toml that it is not hot reloaded, and what is wrong in it.
func (h *Host) watchSettings(ctx context.Context) {
	read := func() []byte {
		text, _ := os.ReadFile(filepath.Join(h.game.Root(), gamefiles.ConfigName)) // a missing file is an empty one
		return text
	}
	ticker := time.NewTicker(settingsPollInterval)
	defer ticker.Stop()
	running := read()
	for previous, reported := running, running; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		// A file that reads the same twice in a row is not in the middle of being saved.
		current := read()
		if bytes.Equal(current, previous) && !bytes.Equal(current, reported) {
			h.reportSettings(bytes.Equal(current, running))
			reported = current
		}
		previous = current
	}
}

func (h *Host) reportSettings(areAsAtStart bool) {
	const advice = "Settings are read at the start, so restart gamehost to use them"
	log := h.log.With("category", "settings")
	switch _, err := config.Load(config.Sources{Root: h.game.Root()}); {
	case areAsAtStart:
		log.Info(gamefiles.ConfigName + " is as it was at the start")
	case err != nil:
		log.Error(err.Error() + "\nMend that. " + advice)
	default:
		log.Warn(gamefiles.ConfigName + " has changed. " + advice)
	}
}
