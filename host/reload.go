package host

import (
	"context"
	"errors"
	"sync"

	"github.com/gamehost/gamehost/host/internal/watch"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/scripting"
)

// Reload reads the game's files again and hot reloads what changed, in production too. It returns
// the report, which it also logs. With an error nothing has changed, in any room.
func (h *Host) Reload(ctx context.Context) (report string, err error) {
	if !h.isReady() {
		return "", errors.New("the game is not running yet")
	}
	files, err := h.game.read(nil)
	return h.reloadWith(ctx, files, err)
}

func (h *Host) reloadWith(ctx context.Context, files *gamefiles.Files, readErr error) (report string, err error) {
	defer func() { h.metrics.CountReload(err) }()
	h.verifier.ReloadKeys()
	if readErr != nil {
		h.log.Error("reload failed, and nothing changed: "+readErr.Error(), "category", "reload")
		return readErr.Error(), readErr
	}
	h.site.offer(files)
	return h.lobby.Reload(ctx, scripting.Compile(files, h.settings.Lua))
}

func (h *Host) watch(ctx context.Context, background *sync.WaitGroup) {
	changes := watch.Start(ctx, h.game.folder, h.server.Program.Files(), watch.Options{Logger: h.log})
	background.Go(func() {
		for change := range changes {
			_, _ = h.reloadWith(ctx, change.Files, change.Err) // it has logged the outcome
		}
	})
}
