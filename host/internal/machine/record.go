//go:build !js

package machine

import (
	"context"
	"log/slog"
	"time"

	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/internal/termtext"
)

// The places at which a recording notes what the game put out. A replay checks itself against the first two.
const (
	ChecksumPlace = "checksum"
	PrintPlace    = "print"
	ErrorPlace    = "error"
)

// NotedLine returns as much of a printed line, or of an error, as a recording keeps.
func NotedLine(line string) string { return termtext.Shorten(line, 4000) }

func (s *Server) startRecording() {
	settings := &s.settings
	header := recording.Header{
		Build: recording.Build(), Started: time.Now().Unix(), Zone: recording.LocalZone(),
		Mode: string(settings.Mode), Experience: settings.Experience, Options: settings.Options, Seed: settings.Seed,
		MaxPlayers: settings.MaxPlayers, Production: settings.Production, Simulated: settings.Simulated,
		Limits: settings.Limits, SaveTimeout: settings.Saves.LoadTimeout().Seconds(),
	}
	for _, class := range settings.Classes {
		header.Classes = append(header.Classes, class.Name())
	}
	settings.Recording.WriteHeader(header)
	settings.Recording.WriteCode(settings.Program.Files())

	printLine := settings.Print
	settings.Print = func(line string) {
		s.tape.Note(PrintPlace, NotedLine(line))
		if printLine != nil {
			printLine(line)
		}
	}
	settings.Log = slog.New(errorNotes{settings.Log.Handler(), s.tape})
}

func (s *Server) closeRecording() {
	if s.settings.Recording != nil {
		s.settings.Recording.Close()
	}
}

// errorNotes notes each error that is logged, so that a viewer can list them without running the match.
type errorNotes struct {
	slog.Handler
	tape *tape.Tape
}

func (h errorNotes) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelError || h.Handler.Enabled(ctx, level)
}

func (h errorNotes) Handle(ctx context.Context, record slog.Record) error {
	if record.Level >= slog.LevelError {
		h.tape.Note(ErrorPlace, NotedLine(record.Message))
	}
	if !h.Handler.Enabled(ctx, record.Level) {
		return nil
	}
	return h.Handler.Handle(ctx, record)
}

func (h errorNotes) WithAttrs(attrs []slog.Attr) slog.Handler {
	return errorNotes{h.Handler.WithAttrs(attrs), h.tape}
}

func (h errorNotes) WithGroup(name string) slog.Handler {
	return errorNotes{h.Handler.WithGroup(name), h.tape}
}
