package logging

import (
	"context"
	"log/slog"
	"sync"
)

// ErrorTap keeps the messages of the errors that are logged through it, from any goroutine. Its zero value is ready.
type ErrorTap struct {
	mutex    sync.Mutex
	messages []string
}

// Handler returns a handler that passes every record on to next.
func (t *ErrorTap) Handler(next slog.Handler) slog.Handler { return tapped{t, next} }

// Take returns the messages since the last call.
func (t *ErrorTap) Take() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	messages := t.messages
	t.messages = nil
	return messages
}

func (t *ErrorTap) add(message string) {
	const most = 100
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if len(t.messages) < most {
		t.messages = append(t.messages, message)
	}
}

type tapped struct {
	tap  *ErrorTap
	next slog.Handler
}

func (h tapped) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelError || h.next.Enabled(ctx, level)
}

func (h tapped) Handle(ctx context.Context, record slog.Record) error {
	if record.Level >= slog.LevelError {
		h.tap.add(record.Message)
	}
	if !h.next.Enabled(ctx, record.Level) {
		return nil
	}
	return h.next.Handle(ctx, record)
}

func (h tapped) WithAttrs(attrs []slog.Attr) slog.Handler {
	return tapped{h.tap, h.next.WithAttrs(attrs)}
}
func (h tapped) WithGroup(name string) slog.Handler { return tapped{h.tap, h.next.WithGroup(name)} }
