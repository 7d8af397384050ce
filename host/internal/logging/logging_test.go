package logging

import (
	"bytes"
	"fmt"
	"log/slog"
	"regexp"
	"testing"
	"time"

	"github.com/gamehost/gamehost/host/config"
)

var timestamp = regexp.MustCompile(`(?m)^\d\d:\d\d:\d\d |"time":"[^"]*",`)

func wantLog(t *testing.T, settings config.Log, write func(*slog.Logger), want string) {
	t.Helper()
	var out bytes.Buffer
	write(New(&out, settings))
	if got := timestamp.ReplaceAllString(out.String(), ""); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestTextIsCompact(t *testing.T) {
	wantLog(t, config.Log{}, func(log *slog.Logger) {
		log.With("room", 1, CategoryKey, "net").WithGroup("peer").Info("joined", "name", "김 영웅", slog.Group("at", "x", 2))
		log.Error("hero.lua:3: boom\nagain", "traceback", "stack traceback:\n\thero.lua:3", "object", "Hero_1")
	}, `INFO  net: joined room=1 peer.name="김 영웅" peer.at.x=2
ERROR hero.lua:3: boom object=Hero_1
    again
    stack traceback:
      hero.lua:3
`)
}

func TestUsersTextStaysText(t *testing.T) {
	wantLog(t, config.Log{}, func(log *slog.Logger) {
		log.Warn("a\x1b[2J\rb", "k\n", "\x1b]0;x\a", "spaced", "a \u202e", "name", "x\n00:00:00 ERROR forged")
	}, `WARN  a\x1b[2J\x0db k\n=\x1b]0;x\x07 spaced="a \u202e"
    name: x
        00:00:00 ERROR forged
`)
}

func TestCategoriesHaveTheirOwnLevels(t *testing.T) {
	settings := config.Log{Level: slog.LevelInfo, Categories: map[string]slog.Level{"net": slog.LevelDebug, "reload": config.LevelOff}}
	wantLog(t, settings, func(log *slog.Logger) {
		log.Debug("hidden")
		log.Debug("one", CategoryKey, "net")
		log.With(CategoryKey, "net").Debug("two")
		log.With(CategoryKey, "reload").Error("hidden")
		log.Error("hidden", CategoryKey, "reload")
		log.With(CategoryKey, "reload").With(CategoryKey, "other").Info("three")
	}, "DEBUG net: one\nDEBUG net: two\nINFO  other: three\n")
}

func TestJSONHasOneCategory(t *testing.T) {
	wantLog(t, config.Log{Format: config.LogJSON}, func(log *slog.Logger) {
		log.With(CategoryKey, "host", "room", 1).Info("a\n\x1b", CategoryKey, "net")
		log.Debug("hidden")
	}, `{"level":"INFO","msg":"a\n\u001b","category":"net","room":1}`+"\n")
}

func TestJSONHasDurationsInNanoseconds(t *testing.T) {
	wantLog(t, config.Log{Format: config.LogJSON}, func(log *slog.Logger) { log.Info("done", "took", time.Millisecond) },
		`{"level":"INFO","msg":"done","took":1000000}`+"\n")
}

func TestPrintIsEscapedOnlyForATerminal(t *testing.T) {
	var out bytes.Buffer
	_, _ = fmt.Fprint(Harmless(&out), "\x1b|")
	if n, _ := fmt.Fprint(escaper{&out}, "\x1b\n"); n != 2 || out.String() != "\x1b|\\x1b\n" {
		t.Errorf("wrote %d bytes as %q", n, out.String())
	}
}
