package replay

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/recording"
	"github.com/gamehost/gamehost/internal/debuggee"
	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/runtime/engine"
)

// LoggedError is an error that a match logged.
type LoggedError struct {
	Frame   int
	Time    float64
	Message string
}

// Errors past this many are not listed.
const maxErrors = 10_000

// file is a recording, and what one pass through it has found.
type file struct {
	// source stays open, so that the file can be played again after a host has deleted it.
	source *os.File
	// size is as it was opened, since a match may still be writing it.
	size int64

	header                 recording.Header
	length                 int
	duration, frameSeconds float64
	hasShutdown            bool
	lastCode               *gamefiles.Files
	errors                 []LoggedError
	damage                 error
	// debugged is the first code that a debugger ran in the match, and that may have changed it.
	debugged *LoggedError
}

func openFile(path string) (*file, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("there is no such file")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a file; give the path of one recording, which ends in .rec")
	}
	f := &file{size: info.Size()}
	if f.source, err = os.Open(path); err != nil {
		return nil, err
	}
	if err := f.scan(); err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *file) close() { _ = f.source.Close() } // it was only read

func (f *file) newReader() (*recording.Reader, error) {
	return recording.NewReader(io.NewSectionReader(f.source, 0, f.size))
}

func (f *file) scan() error {
	reader, err := f.newReader()
	if err != nil {
		return err
	}
	frame, err := reader.Next()
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("the recording was cut short before its first frame")
	case err != nil:
		return fmt.Errorf("the recording is damaged at its start: %w", err)
	}
	f.header, f.lastCode = reader.Header, frame.Code[0]
	f.noteErrors(frame)
	for !f.hasShutdown {
		if frame, err = reader.Next(); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			f.damage = fmt.Errorf("the recording is damaged after frame %d: %w", f.length, err)
			break
		}
		f.count(frame)
		f.noteErrors(frame)
	}
	return nil
}

func (f *file) count(frame recording.Frame) {
	if code := peer.AdoptedCode(frame); code != nil {
		f.lastCode = code
	}
	if frame.Step.Seconds == 0 {
		f.hasShutdown = true
		return
	}
	f.length++
	f.frameSeconds = frame.Step.Seconds
	if !frame.Step.Paused {
		f.duration += frame.Step.Seconds
	}
}

func (f *file) noteErrors(frame recording.Frame) {
	if code := notesAt[string](frame, debuggee.TapePlace); len(code) > 0 && f.debugged == nil {
		f.debugged = &LoggedError{f.length, f.duration, code[0]}
	}
	for _, message := range notesAt[string](frame, peer.ErrorPlace) {
		if len(f.errors) < maxErrors {
			f.errors = append(f.errors, LoggedError{f.length, f.duration, message})
		}
	}
}

// notesAt gives the zero value for a note that cannot be read, which then counts as a difference.
func notesAt[T any](frame recording.Frame, place string) (notes []T) {
	for _, entry := range frame.Entries {
		if entry.Place == place {
			var note T
			_ = entry.Value.Decode(&note)
			notes = append(notes, note)
		}
	}
	return notes
}

// entries goes through the whole recording, as far as it can be read.
func (f *file) entries(yield func(tape.Entry) bool) {
	reader, err := f.newReader()
	for err == nil {
		var frame recording.Frame
		frame, err = reader.Next()
		for _, entry := range frame.Entries {
			if !yield(entry) {
				return
			}
		}
	}
}

func (f *file) checkClasses(given []*engine.Class) error {
	for _, name := range f.header.Classes {
		if !slices.ContainsFunc(given, func(c *engine.Class) bool { return c.Name() == name }) {
			return fmt.Errorf("the match had the native class %.80q, which this program lacks; "+
				"replay it with the program that embeds gamehost, through host.Replay", name)
		}
	}
	return nil
}
