// Package logging writes the host's logs, for people at a terminal or as JSON.
package logging

import (
	"context"
	"io"
	"log/slog"
	"os"
	"runtime"

	"golang.org/x/term"

	"github.com/gamehost/gamehost/host/config"
	"github.com/gamehost/gamehost/internal/termtext"
)

// CategoryKey names the attribute that says which part of the host is speaking, as in
// logger.With(CategoryKey, "net"). Each category can have a level of its own.
const CategoryKey = "category"

// New returns a logger that is safe for any number of goroutines.
func New(w io.Writer, settings config.Log) *slog.Logger {
	var inner slog.Handler
	if settings.Format == config.LogJSON {
		inner = slog.NewJSONHandler(Harmless(w), &slog.HandlerOptions{Level: slog.LevelDebug})
	} else {
		inner = newTextHandler(w, wantsColour(w))
	}
	lowest := settings.Level
	for _, level := range settings.Categories {
		lowest = min(lowest, level)
	}
	return slog.New(&filter{root: inner, inner: inner, settings: settings, lowest: lowest})
}

// Harmless returns w, or if that is a terminal, a writer that spells out control characters.
// Each write must hold whole characters.
func Harmless(w io.Writer) io.Writer {
	if isTerminal(w) {
		return escaper{w}
	}
	return w
}

type escaper struct{ io.Writer }

func (e escaper) Write(text []byte) (int, error) {
	if _, err := io.WriteString(e.Writer, termtext.Escape(string(text))); err != nil {
		return 0, err
	}
	return len(text), nil
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(interface{ Fd() uintptr })
	return ok && term.IsTerminal(int(file.Fd()))
}

func wantsColour(w io.Writer) bool {
	// Windows's old console prints the escape codes; Windows Terminal sets WT_SESSION.
	understood := runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != ""
	return understood && isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// filter gives each record one category, the last that was named, and drops those below its level.
type filter struct {
	root     slog.Handler
	steps    []func(slog.Handler) slog.Handler // the With calls that lead from root to inner
	inner    slog.Handler
	category string
	settings config.Log
	lowest   slog.Level
}

func (f *filter) threshold() slog.Level {
	if level, ok := f.settings.Categories[f.category]; ok {
		return level
	}
	return f.settings.Level
}

// Enabled is exact for a logger with a category. For another, the record may still name one.
func (f *filter) Enabled(_ context.Context, level slog.Level) bool {
	if f.category == "" {
		return level >= f.lowest
	}
	return level >= f.threshold()
}

func (f *filter) Handle(ctx context.Context, record slog.Record) error {
	plain := slog.NewRecord(record.Time, record.Level, record.Message, record.PC)
	for attr := range record.Attrs {
		if attr.Key == CategoryKey {
			f = f.inCategory(attr.Value.String())
		} else {
			plain.AddAttrs(attr)
		}
	}
	if record.Level < f.threshold() {
		return nil
	}
	return f.inner.Handle(ctx, plain)
}

func (f *filter) WithAttrs(attrs []slog.Attr) slog.Handler {
	var others []slog.Attr
	for _, attr := range attrs {
		if attr.Key == CategoryKey {
			f = f.inCategory(attr.Value.String())
		} else {
			others = append(others, attr)
		}
	}
	return f.then(func(h slog.Handler) slog.Handler { return h.WithAttrs(others) })
}

func (f *filter) WithGroup(name string) slog.Handler {
	return f.then(func(h slog.Handler) slog.Handler { return h.WithGroup(name) })
}

func (f *filter) then(step func(slog.Handler) slog.Handler) *filter {
	next := *f
	next.steps = append(f.steps[:len(f.steps):len(f.steps)], step)
	next.inner = step(f.inner)
	return &next
}

// inCategory starts again from the root, since a handler cannot take an attribute back.
func (f *filter) inCategory(category string) *filter {
	next := *f
	next.category, next.inner = category, f.root.WithAttrs([]slog.Attr{slog.String(CategoryKey, category)})
	for _, step := range f.steps {
		next.inner = step(next.inner)
	}
	return &next
}
