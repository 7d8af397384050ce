//go:build !js

package peer

import (
	"log/slog"
	"time"

	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/termtext"
)

// The places at which a recording notes what the game put out. A replay checks itself against the first.
const (
	PrintPlace = "print"
	ErrorPlace = "error"
)

// NotedLine returns as much of a printed line, or of an error, as a recording keeps.
func NotedLine(line string) string { return termtext.Shorten(line, 4000) }

func (s *Server) startRecording() {
	settings := &s.settings
	header := recording.Header{
		Build: recording.Build(), Started: time.Now().Unix(), Zone: recording.LocalZone(),
		Mode: string(settings.Mode), Experience: settings.Experience, Options: settings.Options, Seed: settings.Seed,
		MaxPlayers: settings.MaxPlayers, Production: settings.Production, Simulated: settings.Simulated,
		Code: settings.Code, HostName: settings.HostName, Limits: settings.Limits, SaveTimeout: settings.Saves.LoadTimeout().Seconds(),
	}
	if !settings.Epoch.IsZero() {
		header.Epoch = new(settings.Epoch.UnixNano())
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
	settings.Log = slog.New(s.logged.Handler(settings.Log.Handler()))
}

func (s *Server) closeRecording() {
	if s.settings.Recording != nil {
		s.settings.Recording.Close()
	}
}

// endFrame notes the errors that were logged, so that a viewer can list them without running the match.
func (s *Server) endFrame(step recording.Step) {
	if !s.tape.IsRecording() {
		return
	}
	s.writeHooks()
	for _, message := range s.logged.Take() {
		s.settings.Recording.Write(s.tape.Next(ErrorPlace), "", NotedLine(message))
	}
	s.settings.Recording.EndFrame(step)
	s.tape.StartFrame(nil)
}
