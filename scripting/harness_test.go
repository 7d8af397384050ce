package scripting

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// modules maps the names of modules to their sources. In an edit, "" deletes one.
type modules map[string]string

// bareGame is a runtime on an engine whose world has begun play, with no gameplay and no network.
type bareGame struct {
	t       testing.TB
	engine  *engine.Engine
	runtime *Runtime
	// printed, errors and warnings are emptied by the methods that check them.
	printed, errors, warnings []string
}

var bareLimits = Limits{Instructions: 200_000, Time: Unlimited}

func startBare(t testing.TB, sources modules, natives ...*engine.Class) *bareGame {
	return startBareAs(t, engine.Standalone, sources, natives...)
}

func startBareAs(t testing.TB, mode engine.NetMode, sources modules, natives ...*engine.Class) *bareGame {
	t.Helper()
	g := &bareGame{t: t}
	files := g.edited(nil, sources)
	if mode == engine.Client {
		files = files.Public()
	}
	g.engine = engine.New(engine.Config{NetMode: mode, Log: slog.New(bareLog{g})})
	g.runtime = New(Config{
		Engine: g.engine, Program: Compile(files, bareLimits), Limits: bareLimits, Classes: natives,
		Print: func(line string) { g.printed = append(g.printed, line) },
	})
	g.engine.NewWorld().BeginPlay()
	t.Cleanup(func() {
		g.engine.Shutdown()
		g.runtime.Close()
		if len(g.errors) > 0 {
			t.Errorf("unread script errors: %q", g.errors)
		}
	})
	return g
}

func (g *bareGame) edited(files *gamefiles.Files, sources modules) *gamefiles.Files {
	g.t.Helper()
	changes := map[string][]byte{}
	for name, source := range sources {
		path := "scripts/" + strings.ReplaceAll(name, ".", "/") + ".lua"
		if changes[path] = nil; source != "" {
			changes[path] = []byte(source)
		}
	}
	files, err := files.With(changes)
	if err != nil {
		g.t.Fatal(err)
	}
	return files
}

type bareLog struct{ g *bareGame }

func (bareLog) Enabled(context.Context, slog.Level) bool { return true }
func (l bareLog) WithAttrs([]slog.Attr) slog.Handler     { return l }
func (l bareLog) WithGroup(string) slog.Handler          { return l }

func (l bareLog) Handle(_ context.Context, record slog.Record) error {
	line := record.Message
	record.Attrs(func(a slog.Attr) bool {
		line += " " + a.String()
		return true
	})
	if record.Level == slog.LevelError {
		l.g.errors = append(l.g.errors, line)
	} else {
		l.g.warnings = append(l.g.warnings, line)
	}
	return nil
}

func (g *bareGame) try(code string) error {
	chunk, err := lua51.Compile("test.lua", []byte(code), bareLimits)
	if err != nil {
		return err
	}
	return g.runtime.machine.VM.Run(g.runtime.machine.VM.Load(chunk))
}

// run runs code between two frames, and checks all that has been printed since the last check.
func (g *bareGame) run(code string, printed ...string) {
	g.t.Helper()
	if err := g.try(code); err != nil {
		g.t.Fatalf("%s\n%v", code, err)
	}
	g.expectPrinted(printed...)
}

func (g *bareGame) expectPrinted(want ...string) {
	g.t.Helper()
	for i, line := range g.printed {
		g.printed[i] = strings.ReplaceAll(line, "\t", " ")
	}
	if !slices.Equal(g.printed, want) {
		g.t.Errorf("printed %q, want %q", g.printed, want)
	}
	g.printed = nil
}

// fails checks that code raises an error that has each of the parts.
func (g *bareGame) fails(code string, parts ...string) {
	g.t.Helper()
	err := g.try(code)
	if err == nil {
		g.t.Errorf("%s\nsucceeded, want an error with %q", code, parts)
		return
	}
	expectParts(g.t, err.Error(), parts...)
}

func expectParts(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

// expectLogged checks that the log has one line for each of want, which has it as a part, and empties the log.
func (g *bareGame) expectLogged(log *[]string, want ...string) {
	g.t.Helper()
	if len(*log) != len(want) {
		g.t.Errorf("logged %q, want %q", *log, want)
	} else {
		for i, line := range *log {
			expectParts(g.t, line, want[i])
		}
	}
	*log = nil
}

// step runs frames of a tenth of a second, and checks what they print.
func (g *bareGame) step(frames int, printed ...string) {
	g.t.Helper()
	for range frames {
		g.engine.Step(0.1)
	}
	g.expectPrinted(printed...)
}
