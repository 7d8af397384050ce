// Package replay runs a recording again, a frame at a time, and checks that it stays true to the match.
package replay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
)

// Options set up a Player. Every field is optional.
type Options struct {
	// Classes are the embedder's Go classes.
	Classes []*engine.Class
	// Game is edited code to run in place of the recorded. Each file in which it differs from the code that
	// the match ended with takes that file's place in every generation.
	Game *gamefiles.Files
	// Print and Log get what the game puts out.
	Print     func(line string)
	Log       *slog.Logger
	Debugging peer.Debugging
}

// Player plays one recording. It belongs to one goroutine at a time.
// Frame 0 is the server as it was made, and frame n is the server after n steps.
type Player struct {
	file    *file
	options Options
	// edit is nil for the recorded code.
	edit *gamefiles.Patch

	reader *recording.Reader
	// shown is the run that callers see. With an edit, original runs the recorded code beside it until the two differ.
	shown, original *run
	frame           int
	time            float64
	difference      *Difference
	err             error
}

// Open reads a recording through, and returns it at frame 0. Its errors start with the path.
func Open(path string, options Options) (*Player, error) {
	file, err := openFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	options.Log = cmp.Or(options.Log, slog.New(slog.DiscardHandler))
	p := &Player{file: file, options: options}
	if options.Game != nil {
		p.edit = new(options.Game.PatchFrom(file.lastCode))
	}
	if err = file.checkClasses(options.Classes); err == nil {
		err = p.Restart()
	}
	if err != nil {
		p.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

// Restart goes back to frame 0, on a new server. To seek backwards, restart and step.
// After an error there is no server, and the player can only be closed.
func (p *Player) Restart() error {
	p.discardRuns()
	p.frame, p.time, p.difference = 0, 0, nil
	p.err = p.start()
	return p.err
}

func (p *Player) start() (err error) {
	if p.reader, err = p.file.newReader(); err != nil {
		return err
	}
	first, err := p.reader.Next()
	if err != nil {
		return err
	}
	if p.edit != nil {
		if p.original, err = startRun(p.file, first, nil, Options{Classes: p.options.Classes}); err != nil {
			return fmt.Errorf("the recorded code does not start: %w", err)
		}
	}
	if p.shown, err = startRun(p.file, first, p.edit, p.options); err != nil {
		return fmt.Errorf("the game does not start: %w", err)
	}
	p.check(first)
	return nil
}

// Step plays one frame. It reports false, and does nothing, at the last frame or after an error.
func (p *Player) Step() bool {
	if p.frame >= p.Length() || p.err != nil {
		return false
	}
	p.frame++
	p.playNext()
	return p.err == nil
}

// Finish plays what is left, and then the shutdown if the recording has one. The game cannot be inspected afterwards.
func (p *Player) Finish() {
	for p.Step() {
	}
	if p.err == nil && p.file.hasShutdown {
		p.playNext()
	}
}

func (p *Player) playNext() {
	frame, err := p.reader.Next()
	if errors.Is(err, io.EOF) {
		return
	}
	if !frame.Step.Paused {
		p.time += frame.Step.Seconds
	}
	for _, r := range []*run{p.original, p.shown} {
		if r != nil && err == nil {
			err = r.play(frame)
		}
	}
	if err != nil {
		p.err = fmt.Errorf("the recording cannot be played past frame %d: %w", p.frame-1, err)
		return
	}
	p.check(frame)
}

// check looks for the first difference, in the frame that has just been played.
func (p *Player) check(frame recording.Frame) {
	if p.difference != nil {
		return
	}
	found := Difference{Frame: p.frame, Time: p.time, What: cmp.Or(p.original, p.shown).departures(frame)}
	if len(found.What) == 0 && p.original != nil {
		found.What, found.IsOfEdit = compare(p.original, p.shown, "in the match", "with the edit"), true
	}
	if len(found.What) > 0 {
		p.difference = &found
		p.original.discard()
		p.original = nil
	}
}

// Frame returns the number of the frame that was played last.
func (p *Player) Frame() int { return p.frame }

// Time returns the seconds of game time up to that frame.
func (p *Player) Time() float64 { return p.time }

// Length returns the number of the last frame.
func (p *Player) Length() int { return p.file.length }

// Duration returns the seconds of game time up to the last frame.
func (p *Player) Duration() float64 { return p.file.duration }

// FrameSeconds returns the length of one frame.
func (p *Player) FrameSeconds() float64 { return p.file.frameSeconds }

// Header returns what the match started from.
func (p *Player) Header() recording.Header { return p.file.header }

// HasShutdown reports whether the recording reaches the end of its match. That of a host that was killed does not.
func (p *Player) HasShutdown() bool { return p.file.hasShutdown }

// Server returns the game, to look at. Restart replaces it. Whoever changes it makes the replay depart.
func (p *Player) Server() *peer.Server { return p.shown.server }

// Errors returns the errors that the match logged, from its start to its end.
func (p *Player) Errors() []LoggedError { return p.file.errors }

// Difference returns the first in the frames played so far, or nil.
func (p *Player) Difference() *Difference { return p.difference }

// Err returns what is wrong with the file, or nil. A damaged one plays up to the damage.
func (p *Player) Err() error { return cmp.Or(p.err, p.file.damage) }

// Close ends the game, which prints and logs no more, and closes the file.
func (p *Player) Close() {
	p.discardRuns()
	p.file.close()
}

func (p *Player) discardRuns() {
	p.shown.discard()
	p.original.discard()
	p.shown, p.original = nil, nil
}
