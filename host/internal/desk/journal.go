package desk

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gamehost/gamehost/host/internal/logging"
	"github.com/gamehost/gamehost/host/internal/machine"
)

const (
	maxEntries    = 1000
	maxProblems   = 50
	maxEntryBytes = 8 << 10
)

// Journal keeps the latest of what was logged and printed, for the pages. Its zero value is ready.
type Journal struct {
	mutex   sync.Mutex
	entries []entry
	last    uint64
	// problems are what is still wrong, as far as the log can tell.
	problems []entry
}

type entry struct {
	ID   uint64
	Time time.Time
	// Level is one of slog's, or PRINT. Source is a tab's name, or empty for the host.
	Level, Source, Category     string
	Message, Details, Traceback string
}

// Tap returns config with its log and its printing copied to the journal.
func (j *Journal) Tap(config machine.Config, source string) machine.Config {
	printLine := config.Print
	config.Log = slog.New(tap{journal: j, source: source, next: config.Log.Handler()})
	config.Print = func(line string) {
		j.add(entry{Time: time.Now(), Level: "PRINT", Source: source, Message: line})
		printLine(line)
	}
	return config
}

func (j *Journal) add(e entry) {
	e.Message, e.Details, e.Traceback = clip(e.Message), clip(e.Details), clip(e.Traceback)
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.last++
	e.ID = j.last
	j.noteProblem(e)
	if j.entries = append(j.entries, e); len(j.entries) > maxEntries {
		j.entries = j.entries[1:]
	}
}

// noteProblem needs the mutex. An error is logged only once, so it stands until a reload lets it be logged again.
func (j *Journal) noteProblem(e entry) {
	isReport := e.Category == "reload" && e.Source == ""
	j.problems = slices.DeleteFunc(j.problems, func(old entry) bool {
		if isReport && e.Level == "INFO" {
			return old.Category != "settings"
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
	count := min(j.last-min(id, j.last), uint64(len(j.entries)))
	return append([]entry{}, j.entries[len(j.entries)-int(count):]...), j.last
}

// standing returns the problems that have not been mended, and the ID to ask for later entries with.
func (j *Journal) standing() ([]entry, uint64) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return slices.Clone(j.problems), j.last
}

type tap struct {
	journal *Journal
	source  string
	attrs   []slog.Attr
	next    slog.Handler
}

func (t tap) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelInfo || t.next.Enabled(ctx, level)
}

func (t tap) Handle(ctx context.Context, record slog.Record) error {
	e := entry{Time: record.Time, Level: record.Level.String(), Source: t.source, Message: record.Message}
	var details []string
	for _, attr := range slices.AppendSeq(slices.Clone(t.attrs), record.Attrs) {
		switch attr.Key {
		case logging.CategoryKey:
			e.Category = attr.Value.String()
		case "traceback":
			e.Traceback = attr.Value.String()
		default:
			details = append(details, attr.String())
		}
	}
	e.Details = strings.Join(details, " ")
	t.journal.add(e)
	if !t.next.Enabled(ctx, record.Level) {
		return nil
	}
	return t.next.Handle(ctx, record)
}

func (t tap) WithAttrs(attrs []slog.Attr) slog.Handler {
	t.attrs, t.next = slices.Concat(t.attrs, attrs), t.next.WithAttrs(attrs)
	return t
}

func (t tap) WithGroup(name string) slog.Handler {
	t.next = t.next.WithGroup(name)
	return t
}
