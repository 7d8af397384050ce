package savestore

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"time"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/runtime/save"
)

const checkTimeout = 3 * time.Second

// Open returns the queue that a process's rooms share, and what flushes and closes it once they have ended.
// A relative path is under root. A store that can never work is an error; one that is away is only logged.
// One that only takes no writes is an error if the game has a save class, which findSaveClass names.
func Open(settings config.Saves, root string, log *slog.Logger, findSaveClass func() string) (queue *save.Queue, flush func(context.Context) error, err error) {
	queueConfig := save.QueueConfig{LoadTimeout: settings.LoadTimeout, LeaseTime: settings.LeaseTime, Log: log.With("category", "save")}
	closeStore := func() error { return nil }
	if settings.Store != config.SavesInMemory {
		store, err := openChecked(settings.Store, root, queueConfig.Log, findSaveClass)
		if err != nil {
			return nil, nil, err
		}
		queueConfig.Store, closeStore = store, store.Close
	}
	queue = save.NewQueue(queueConfig)
	return queue, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, settings.FlushTimeout)
		defer cancel()
		return errors.Join(queue.Close(ctx), closeStore())
	}, nil
}

func openChecked(at config.SaveStore, root string, log *slog.Logger, findSaveClass func() string) (store *Store, err error) {
	switch {
	case at.IsPostgres():
		store, err = Postgres(at)
	case filepath.IsAbs(string(at)):
		store, err = SQLite(string(at))
	default:
		store, err = SQLite(filepath.Join(root, string(at)))
	}
	if err != nil {
		return nil, err
	}
	store.log = log
	ctx, cancel := context.WithTimeout(context.Background(), checkTimeout)
	defer cancel()
	if err = store.Check(ctx); errors.Is(err, save.ErrUnusable) {
		return nil, errors.Join(err, store.Close())
	}
	if err = store.CheckWritable(ctx); errors.Is(err, save.ErrUnusable) {
		if class := findSaveClass(); class != "" {
			return nil, errors.Join(fmt.Errorf("%w; the game needs it for its save class %s, so mend it or set saves.store", err, class), store.Close())
		}
		log.Debug("the save store takes no writes, and the game has no save class", "error", err)
	} else if err != nil {
		log.Warn("the save store does not answer; it is tried again when a game needs it", "error", err)
	}
	return store, nil
}
