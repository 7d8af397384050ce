package logging

import (
	"context"
	"log/slog"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/gamelog"
)

// Recorder keeps the warnings and errors that one goroutine logs, as text, and the lines that its scripts log at any level.
type Recorder struct {
	// Next, if set, gets every record too.
	Next      slog.Handler
	kept      map[slog.Level][]string
	gameLines []gamelog.Line
}

// Lines past this many of one level are dropped.
const maxRecorded = 10_000

// Handler returns the handler to log through.
func (r *Recorder) Handler() slog.Handler { return recording{recorder: r, next: r.Next} }

// Take returns what was logged at a level since the last call.
func (r *Recorder) Take(level slog.Level) []string {
	lines := r.kept[level]
	delete(r.kept, level)
	return lines
}

// TakeGameLines returns what scripts have logged since the last call.
func (r *Recorder) TakeGameLines() []gamelog.Line {
	lines := r.gameLines
	r.gameLines = nil
	return lines
}

type recording struct {
	recorder *Recorder
	next     slog.Handler
	isOfGame bool
}

func (h recording) Enabled(ctx context.Context, level slog.Level) bool {
	return h.isOfGame || level >= slog.LevelWarn || h.next != nil && h.next.Enabled(ctx, level)
}

func (h recording) Handle(ctx context.Context, record slog.Record) error {
	if line, found := gamelog.Read(record); found && len(h.recorder.gameLines) < maxRecorded {
		h.recorder.gameLines = append(h.recorder.gameLines, line)
	}
	if r := h.recorder; record.Level >= slog.LevelWarn && len(r.kept[record.Level]) < maxRecorded {
		if r.kept == nil {
			r.kept = map[slog.Level][]string{}
		}
		r.kept[record.Level] = append(r.kept[record.Level], describe(record))
	}
	if h.next != nil && h.next.Enabled(ctx, record.Level) {
		return h.next.Handle(ctx, record)
	}
	return nil
}

func describe(record slog.Record) string {
	var details []string
	traceback := ""
	record.Attrs(func(a slog.Attr) bool {
		if a.Key == "traceback" {
			traceback = "\n" + a.Value.String()
		} else if a.Key != CategoryKey {
			details = append(details, a.String())
		}
		return true
	})
	return strings.Join(slices.Insert(details, 0, record.Message), " ") + traceback
}

func (h recording) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.isOfGame = h.isOfGame || slices.ContainsFunc(attrs, slog.String(CategoryKey, gamelog.Category).Equal)
	if h.next != nil {
		h.next = h.next.WithAttrs(attrs)
	}
	return h
}

func (h recording) WithGroup(name string) slog.Handler {
	if h.next != nil {
		h.next = h.next.WithGroup(name)
	}
	return h
}
