// Package tape is the one way in which the outside world reaches a server's game. In a match it writes down
// all that comes in during each frame. In a replay it gives that back, so the game runs the same way again.
// docs/architecture.md lists what comes in, and says how to add to it.
//
// A nil *Tape neither records nor plays. A Tape belongs to the goroutine of its game.
package tape

import (
	"fmt"
	"iter"
)

// Spot is a moment in a frame. For example {"clock", 2} is the third time that the frame read the clock.
// Each place is counted by itself, so edited code that reads the clock more often still gets its other inputs.
type Spot struct {
	Place string
	Turn  int
}

// Entry is one thing that came in.
type Entry struct {
	Spot
	// Kind names an input. It is empty for the answer to a question.
	Kind  string
	Value interface{ Decode(into any) error }
}

// Writer stores entries. It must not keep the value.
type Writer interface {
	Write(at Spot, kind string, value any)
}

// Tape records or plays one game.
type Tape struct {
	writer Writer
	// whole gives every entry of a recording that is being played, and frame has those of the current frame.
	whole iter.Seq[Entry]
	frame map[Spot][]Entry
	err   error

	turns turns
	// current has no Place while the game is at rest.
	current   Spot
	eachFrame []func()
}

// Recording returns a tape that writes to w.
func Recording(w Writer) *Tape { return &Tape{writer: w} }

// Playing returns a tape that gives back what StartFrame is given. Whole goes through all of the recording.
func Playing(whole iter.Seq[Entry]) *Tape {
	return &Tape{whole: whole, frame: map[Spot][]Entry{}}
}

// IsRecording reports whether what comes in is written down.
func (t *Tape) IsRecording() bool { return t != nil && t.writer != nil }

// IsPlaying reports whether this is a replay.
func (t *Tape) IsPlaying() bool { return t != nil && t.writer == nil }

// IsRunning reports whether the game is taking an input. Whoever asks something at another time is only
// looking at the game, as the dashboard does, and is neither recorded nor given what was recorded.
func (t *Tape) IsRunning() bool { return t != nil && t.current.Place != "" }

// StartFrame begins to count the turns afresh. Only a replay has entries to give it.
func (t *Tape) StartFrame(entries []Entry) {
	t.turns.reset()
	clear(t.frame)
	for _, e := range entries {
		t.frame[e.Spot] = append(t.frame[e.Spot], e)
	}
	for _, f := range t.eachFrame {
		f()
	}
}

// EachFrame calls f now, and at the start of every later frame.
func (t *Tape) EachFrame(f func()) {
	t.eachFrame = append(t.eachFrame, f)
	f()
}

// Next returns the spot of the next turn at a place.
func (t *Tape) Next(place string) Spot { return t.turns.next(place) }

// Enter makes a spot the one at which inputs come in. It returns the one before, for the caller to enter again.
func (t *Tape) Enter(at Spot) (outer Spot) {
	outer, t.current = t.current, at
	return outer
}

// Current returns the spot at which inputs come in now.
func (t *Tape) Current() Spot { return t.current }

// Due returns the inputs that were recorded at the current spot.
func (t *Tape) Due() []Entry { return t.frame[t.current] }

// Decode reads an entry's value. If it cannot, Err says why.
func (t *Tape) Decode(e Entry, into any) bool {
	err := e.Value.Decode(into)
	if err != nil {
		t.Fail(fmt.Errorf("an entry %.40q cannot be read: %w", e.Place+" "+e.Kind, err))
	}
	return err == nil
}

// Fail notes that the recording cannot be played any further.
func (t *Tape) Fail(err error) {
	if t.err == nil {
		t.err = err
	}
}

// Err returns why the recording cannot be played any further, or nil.
func (t *Tape) Err() error { return t.err }

// Note records something that happened in the game, such as a printed line.
func (t *Tape) Note(place string, value any) {
	if t.IsRecording() && t.IsRunning() {
		t.writer.Write(t.Next(place), "", value)
	}
}

// Notes returns what was noted at a place in the frame that is being played.
func Notes[T any](t *Tape, place string) (notes []T) {
	for {
		note, found := answerAt[T](t, Spot{place, len(notes)})
		if !found {
			return notes
		}
		notes = append(notes, note)
	}
}

// Ask gives the game an answer from outside. In a match it calls ask, and records the result. In a replay it
// returns the recorded answer. Edited code may ask what the match never did. Then a replay calls ask too,
// which must make up an answer and touch nothing real.
func Ask[T any](t *Tape, place string, ask func() T) T {
	if !t.IsRunning() {
		return ask()
	}
	at := t.Next(place)
	if recorded, found := answerAt[T](t, at); found {
		return recorded
	}
	answer := ask()
	if t.IsRecording() {
		t.writer.Write(at, "", answer)
	}
	return answer
}

// Sample is Ask for a value that is read more often than it changes. It records only the changes, and keeps
// the latest in *last. A replay never calls read.
func Sample[T comparable](t *Tape, place string, last *T, read func() T) T {
	switch {
	case t.IsPlaying() && t.IsRunning():
		if recorded, found := answerAt[T](t, t.Next(place)); found {
			*last = recorded
		}
	case t.IsPlaying():
	case !t.IsRunning():
		return read()
	default:
		at := t.Next(place)
		if now := read(); now != *last {
			*last = now
			t.writer.Write(at, "", now)
		}
	}
	return *last
}

// Answers goes through every answer that a whole recording has at a place, for a replay that must make one up.
func Answers[T any](t *Tape, place string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for e := range t.whole {
			var answer T
			if e.Place == place && t.Decode(e, &answer) && !yield(answer) {
				return
			}
		}
	}
}

func answerAt[T any](t *Tape, at Spot) (T, bool) {
	if entries := t.frame[at]; len(entries) > 0 {
		var answer T
		found := t.Decode(entries[0], &answer)
		return answer, found
	}
	return *new(T), false
}
