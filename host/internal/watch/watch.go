// Package watch turns saves in a game folder into new snapshots.
package watch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/gamehost/gamehost/internal/gamefiles"
)

// Update is a snapshot that differs from the last one delivered, or the reason why none could be read.
// The first snapshot after an error is delivered even if it is the same as the last.
type Update struct {
	Files *gamefiles.Files
	Err   error
}

// Options configures Start. Every field is optional.
type Options struct {
	// Quiet is how long the folder must be still before it is read: 60 ms.
	Quiet time.Duration
	// Patience is the further wait when a change looks unfinished: 500 ms.
	Patience time.Duration
	// Poll is the time between reads on Windows, and when the system cannot watch: 250 ms. Otherwise the folder is
	// still read at eight times that, since network drives and containers' mounts may send no events.
	Poll   time.Duration
	Logger *slog.Logger
}

type watcher struct {
	Options
	folder  gamefiles.Folder
	updates chan Update
	system  *fsnotify.Watcher // nil when polling

	delivered *gamefiles.Files
	failure   string // the error last delivered, if no snapshot has followed
	latest    Update // what the last read gave
	since     time.Time
}

// Start watches folder, whose last snapshot is current, until ctx ends; then it closes the channel.
// A reader that falls behind gets only the newest update.
func Start(ctx context.Context, folder gamefiles.Folder, current *gamefiles.Files, options Options) <-chan Update {
	return start(ctx, folder, current, options, eventsOn(runtime.GOOS))
}

// eventsOn returns what opens an operating system's file events. Where they are not used, it gives nil and the folder is polled.
//
// Windows is polled for two reasons. A folder cannot be renamed there while one inside it is watched. And fsnotify's
// Add waits there for the goroutine that sends events, which waits for us to read them, so the two can deadlock.
func eventsOn(goos string) func() (*fsnotify.Watcher, error) {
	if goos == "windows" {
		return func() (*fsnotify.Watcher, error) { return nil, nil }
	}
	return fsnotify.NewWatcher
}

func start(ctx context.Context, folder gamefiles.Folder, current *gamefiles.Files, options Options, open func() (*fsnotify.Watcher, error)) <-chan Update {
	w := &watcher{folder: folder, updates: make(chan Update, 1), delivered: current, latest: Update{Files: current}}
	w.Options = Options{
		Quiet:    cmp.Or(options.Quiet, 60*time.Millisecond),
		Patience: cmp.Or(options.Patience, 500*time.Millisecond),
		Poll:     cmp.Or(options.Poll, 250*time.Millisecond),
		Logger:   cmp.Or(options.Logger, slog.New(slog.DiscardHandler)),
	}
	var err error
	if w.system, err = open(); err != nil {
		w.fallBack(err)
	}
	w.watchDirs()
	go w.run(ctx)
	return w.updates
}

func (w *watcher) run(ctx context.Context) {
	defer close(w.updates)
	defer w.closeSystem()
	timer := time.NewTimer(w.Quiet)
	defer timer.Stop()
	var firstEvent time.Time // since the last read
	for {
		var events <-chan fsnotify.Event
		var faults <-chan error
		if w.system != nil {
			events, faults = w.system.Events, w.system.Errors
		}
		select {
		case <-ctx.Done():
			return
		case <-faults: // events were lost, and a read makes up for them
			timer.Reset(w.Quiet)
		case event := <-events:
			if !matters(event) {
				continue
			}
			firstEvent = cmp.Or(firstEvent, time.Now())
			// A folder that is never still must not hold back a save for ever.
			if time.Since(firstEvent) < 4*w.Patience {
				timer.Reset(w.Quiet)
			}
		case <-timer.C:
			timer.Reset(w.look(!firstEvent.IsZero()))
			firstEvent = time.Time{}
		}
	}
}

// matters leaves out writes to logs and swap files. Anything else may be a folder coming or going.
func matters(event fsnotify.Event) bool {
	return gamefiles.IsGameFile(filepath.Base(event.Name)) || event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename)
}

// look reads the folder, delivers what has settled, and returns the time until the next look.
// wasQuiet tells that events have shown the folder to be still for the quiet time.
func (w *watcher) look(wasQuiet bool) time.Duration {
	wasQuiet = !w.watchDirs() && wasQuiet
	files, err := w.folder.Read(cmp.Or(w.latest.Files, w.delivered))
	now := Update{files, err}
	if errorText(err) != errorText(w.latest.Err) || len(gamefiles.Diff(w.latest.Files, files)) > 0 {
		if w.since = time.Now(); wasQuiet {
			w.since = w.since.Add(-w.Quiet)
		}
	}
	w.latest = now
	if errorText(err) != w.failure || err == nil && len(gamefiles.Diff(w.delivered, files)) > 0 {
		needed := w.Quiet
		if err != nil || looksUnfinished(w.delivered, files) {
			needed += w.Patience
		}
		if wait := needed - time.Since(w.since); wait > 0 {
			// Without events, only another read shows that an unfinished save has been finished.
			return min(wait, w.pollTime())
		}
		w.deliver(now)
	}
	return w.pollTime()
}

func (w *watcher) pollTime() time.Duration {
	if w.system == nil {
		return w.Poll
	}
	return 8 * w.Poll
}

func (w *watcher) deliver(update Update) {
	if w.failure = errorText(update.Err); update.Err == nil {
		w.delivered = update.Files
	}
	select {
	case <-w.updates:
	default:
	}
	w.updates <- update
}

// watchDirs brings the watches up to date, and reports whether it added any.
func (w *watcher) watchDirs() (added bool) {
	if w.system == nil {
		return false
	}
	wanted := slices.Compact(slices.Sorted(slices.Values(append(w.folder.Dirs(), w.latest.Files.ImageDirs()...))))
	watched := map[string]bool{}
	for _, dir := range w.system.WatchList() {
		if _, watched[dir] = slices.BinarySearch(wanted, dir); !watched[dir] {
			_ = w.system.Remove(dir) // it may have gone already
		}
	}
	for _, dir := range wanted {
		// Also those that are watched, since the name may now belong to another folder.
		switch err := w.system.Add(dir); {
		case err == nil:
			added = added || !watched[dir]
		case !errors.Is(err, fs.ErrNotExist):
			w.fallBack(err)
			return true
		}
	}
	return added
}

func (w *watcher) fallBack(err error) {
	w.Logger.Warn("cannot watch the game folder, so saves are found by polling", "error", err)
	w.closeSystem()
}

func (w *watcher) closeSystem() {
	if w.system != nil {
		_ = w.system.Close()
		w.system = nil
	}
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
