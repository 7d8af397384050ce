package host

import (
	"context"
	"log/slog"

	"github.com/gamehost/gamehost/host/internal/watch"
)

// Watch calls run now, and again after each change to the game's scripts, specs or maps, until ctx ends.
func (g Game) Watch(ctx context.Context, run func()) {
	files, _ := g.read(nil) // run meets the same error, and tells of it
	changes := watch.Start(ctx, g.folder, files, watch.Options{Logger: slog.New(slog.DiscardHandler)})
	run()
	for range changes {
		run()
	}
}
