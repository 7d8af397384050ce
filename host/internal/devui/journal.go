package devui

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gamehost/gamehost/host/internal/logging"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/internal/gamelog"
)

const (
	// maxEntries is for warnings and errors, and again for the rest.
	maxEntries    = 1000
	maxProblems   = 50
	maxEntryBytes = 8 << 10
)

// Journal keeps the latest of what was logged and printed, for the pages. Its zero value is ready.
type Journal struct {
	mutex sync.Mutex
	// Warnings and errors are kept apart from the chatter, so that a print in every frame cannot push one out.
	chatter, troubles []entry
	last              uint64
	// problems are what is still wrong, as far as the log can tell.
	problems []entry
	// moved has the rooms of the tabs that have left their first, by the tabs' names.
	moved map[string]string
	// frame is set in the journal of a replay, whose entries have no time of day.
	frame func() int
}

type entry struct {
	ID    uint64
	Time  time.Time
	Frame int `json:",omitempty"`
	// Level is one of slog's, or PRINT. Source is a tab's name, or empty for the host. Room is empty for the host as a whole.
	Level, Source, Room, Category string
	Message, Details, Traceback   string
	// Place and GameTime are set for a line of Log.Info and the like.
	Place    string  `json:",omitempty"`
	GameTime float64 `json:",omitempty"`
	// Repeats is set in a warning that says how often an earlier error has happened by now.
	Repeats int64 `json:",omitempty"`
}

// Log returns a logger that writes to the journal, and to next.
func (j *Journal) Log(next *slog.Logger) *slog.Logger {
	return slog.New(tap{journal: j, next: next.Handler()})
}

// Tap returns config with its log and its printing copied to the journal, as those of a room's server or of a tab in it.
// A log that comes from Log is not copied twice.
func (j *Journal) Tap(config peer.Config, room, source string) peer.Config {
	handler, isTapped := config.Log.Handler().(tap)
	if !isTapped {
		handler = tap{journal: j, next: config.Log.Handler()}
	}
	handler.origin.Room, handler.origin.Source = room, source
	config.Log = slog.New(handler)
	printLine := config.Print
	config.Print = func(line string) {
		j.add(entry{Time: time.Now(), Level: "PRINT", Room: room, Source: source, Message: line})
		printLine(line)
	}
	return config
}

// Move files a tab's later entries under another room than the one that it was tapped in. An empty room undoes that.
func (j *Journal) Move(source, room string) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.moved == nil {
		j.moved = map[string]string{}
	}
	j.moved[source] = room
	if room == "" {
		delete(j.moved, source)
	}
}

func (j *Journal) add(e entry) {
	e.Message, e.Details, e.Traceback = clip(e.Message), clip(e.Details), clip(e.Traceback)
	if j.frame != nil {
		e.Frame = j.frame()
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.last++
	e.ID, e.Room = j.last, cmp.Or(j.moved[e.Source], e.Room)
	j.noteProblem(e)
	entries := &j.chatter
	if e.Level == "WARN" || e.Level == "ERROR" {
		entries = &j.troubles
	}
	*entries = append(*entries, e)
	if len(*entries) > maxEntries {
		*entries = (*entries)[1:]
	}
}

// noteProblem needs the mutex. An error is logged only once, so it stands until a reload lets it be logged again.
func (j *Journal) noteProblem(e entry) {
	isReport := e.Category == "reload" && e.Source == ""
	j.problems = slices.DeleteFunc(j.problems, func(old entry) bool {
		switch {
		case isReport && e.Level == "INFO":
			return old.Category != "settings"
		case e.Category == gamelog.Category: // Log.Error logs every time, and is one problem for each place
			return e.Level == "ERROR" && old.Place == e.Place && old.Room == e.Room && old.Source == e.Source
		}
		return old.Category == e.Category && (isReport || e.Category == "settings")
	})
	if e.Level == "ERROR" || e.Level == "WARN" && e.Category == "settings" {
		j.problems = append(j.problems, e)
	}
	if len(j.problems) > maxProblems {
		j.problems = j.problems[1:]
	}
}

func clip(text string) string {
	if len(text) > maxEntryBytes {
		return text[:maxEntryBytes] + "…"
	}
	return text
}

// after returns the entries that follow an ID, and the ID to ask with next.
func (j *Journal) after(id uint64) ([]entry, uint64) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	found := []entry{}
	for _, entries := range [][]entry{j.chatter, j.troubles} {
		first, _ := slices.BinarySearchFunc(entries, id+1, func(e entry, id uint64) int { return cmp.Compare(e.ID, id) })
		found = append(found, entries[first:]...)
	}
	slices.SortFunc(found, func(a, b entry) int { return cmp.Compare(a.ID, b.ID) })
	return found, j.last
}

// standing returns the problems that have not been mended, and the ID to ask for later entries with.
func (j *Journal) standing() ([]entry, uint64) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return append([]entry{}, j.problems...), j.last
}

type tap struct {
	journal *Journal
	// origin has what every entry of this handler starts with.
	origin entry
	next   slog.Handler
}

// Enabled takes a game's own debug lines, whatever the terminal shows.
func (t tap) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelInfo || t.origin.Category == gamelog.Category || t.next.Enabled(ctx, level)
}

func (t tap) Handle(ctx context.Context, record slog.Record) error {
	e := t.origin
	e.Time, e.Level, e.Message = record.Time, record.Level.String(), record.Message
	for attr := range record.Attrs {
		if attr.Key != "frame" || t.journal.frame == nil { // a replay's entries have it as their Frame
			e.take(attr)
		}
	}
	t.journal.add(e)
	if !t.next.Enabled(ctx, record.Level) {
		return nil
	}
	return t.next.Handle(ctx, record)
}

func (e *entry) take(attr slog.Attr) {
	switch key, value := attr.Key, attr.Value; {
	case key == logging.CategoryKey:
		e.Category = value.String()
	case key == "traceback":
		e.Traceback = value.String()
	case key == gamelog.Room:
		e.Room = value.String()
	case key == gamelog.Place:
		e.Place = value.String()
	case key == gamelog.Time && value.Kind() == slog.KindFloat64:
		e.GameTime = value.Float64()
	case key == "repeats" && value.Kind() == slog.KindInt64:
		e.Repeats = value.Int64()
	case key == gamelog.Fields && value.Kind() == slog.KindGroup:
		for _, field := range value.Group() {
			e.addDetail(field)
		}
	case key == gamelog.Machine || key == "client": // Source says it
	default:
		e.addDetail(attr)
	}
}

func (e *entry) addDetail(attr slog.Attr) {
	e.Details = strings.TrimPrefix(e.Details+" "+attr.String(), " ")
}

func (t tap) WithAttrs(attrs []slog.Attr) slog.Handler {
	for _, attr := range attrs {
		t.origin.take(attr)
	}
	t.next = t.next.WithAttrs(attrs)
	return t
}

func (t tap) WithGroup(name string) slog.Handler {
	t.next = t.next.WithGroup(name)
	return t
}
