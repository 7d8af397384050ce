package save

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/gamehost/gamehost/internal/tape"
)

// This file has all that a room hears from its Queue. It goes through the engine's tape, so a replay needs no store.

// awaitedRequest is a look, or all the unanswered writes through one cursor, so that an outage makes nothing grow.
type awaitedRequest struct {
	cursor *cursor
	// look is nil for writes.
	look *request
	// latest is the serial of the newest write. Only a replay keeps the writes themselves, oldest first.
	latest int
	writes []*request
}

// answer is an outcome as a recording stores it.
type answer struct {
	Key     Key
	IsWrite bool
	// Position is that of its request among the awaited ones of the key.
	Position int
	// Newer counts the writes that were made after the one that is answered.
	Newer int
	// Theirs has a Revision of 1 if the record exists. The game sees no more of a revision than that.
	Theirs      *Record
	Error       string
	IsLeaseLost bool
}

const answersPlace = "saves"

func (s *Subsystem) add(r *request) {
	s.await(r)
	if !s.Engine().Tape().IsPlaying() {
		s.queue.add(r)
	}
}

func (s *Subsystem) await(r *request) {
	key := r.cursor.key
	at := s.positionOf(r)
	if at < 0 {
		at = len(s.awaited[key])
		s.awaited[key] = append(s.awaited[key], awaitedRequest{cursor: r.cursor})
	}
	awaited := &s.awaited[key][at]
	awaited.latest = r.serial
	if !r.isWrite {
		awaited.look = r
	}
	r.inbox = s.inbox
	if s.Engine().Tape().IsPlaying() && r.isWrite {
		awaited.writes = append(awaited.writes, r)
	}
	s.keepPolling()
}

func (s *Subsystem) positionOf(r *request) int {
	return slices.IndexFunc(s.awaited[r.cursor.key], func(awaited awaitedRequest) bool {
		return awaited.look == r || r.isWrite && awaited.look == nil && awaited.cursor == r.cursor
	})
}

func (s *Subsystem) stopAwaiting(key Key, position int) {
	s.awaited[key] = slices.Delete(s.awaited[key], position, position+1)
	if len(s.awaited[key]) == 0 {
		delete(s.awaited, key)
	}
}

// takeOutcomes returns what has been answered since the last call.
func (s *Subsystem) takeOutcomes() (outcomes []outcome) {
	t := s.Engine().Tape()
	if len(s.awaited) == 0 {
		return nil
	}
	if t.IsPlaying() {
		return s.replayOutcomes(tape.Ask(t, answersPlace, s.makeUpAnswers))
	}
	tape.Ask(t, answersPlace, func() (answers []answer) {
		outcomes = s.inbox.take()
		for _, result := range outcomes {
			answers = append(answers, s.answerOf(result))
		}
		return answers
	})
	return outcomes
}

func (s *Subsystem) answerOf(result outcome) answer {
	a := answer{Key: result.cursor.key, IsWrite: result.isWrite, IsLeaseLost: result.isLeaseLost, Position: s.positionOf(result.request)}
	a.Newer = s.awaited[a.Key][a.Position].latest - result.serial
	if a.Newer == 0 {
		s.stopAwaiting(a.Key, a.Position)
	}
	if result.theirs != nil {
		a.Theirs = new(*result.theirs)
		if a.Theirs.Revision != 0 {
			a.Theirs.Revision = 1
		}
	}
	if result.err != nil {
		a.Error = result.err.Error()
	}
	return a
}

// takeAnswered returns the request that a recorded answer is for, or nil if edited code has made no such one.
func (s *Subsystem) takeAnswered(a answer) *request {
	line := s.awaited[a.Key]
	if a.Position < 0 || a.Position >= len(line) {
		return nil
	}
	awaited := &line[a.Position]
	answered := awaited.look
	if a.IsWrite != (answered == nil) || a.IsWrite && (a.Newer < 0 || a.Newer >= len(awaited.writes)) {
		return nil
	}
	if a.IsWrite {
		at := len(awaited.writes) - 1 - a.Newer
		answered = awaited.writes[at]
		awaited.writes = awaited.writes[at+1:]
	}
	if len(awaited.writes) == 0 {
		s.stopAwaiting(a.Key, a.Position)
	}
	return answered
}

func (s *Subsystem) replayOutcomes(answers []answer) (outcomes []outcome) {
	for _, a := range answers {
		result := outcome{request: s.takeAnswered(a), theirs: a.Theirs, isLeaseLost: a.IsLeaseLost}
		if result.request == nil {
			continue
		}
		if a.Error != "" {
			result.err = errors.New(a.Error)
		} else if a.Theirs != nil {
			s.replayed[a.Key] = *a.Theirs
		} else if a.IsWrite {
			s.replayed[a.Key] = result.record
		}
		outcomes = append(outcomes, result)
	}
	return outcomes
}

// makeUpAnswers stands in for the store where edited code waits for it and the match did not.
// It answers the oldest request of each key, so that a load sees the write before it.
func (s *Subsystem) makeUpAnswers() (answers []answer) {
	byName := func(a, b Key) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Slot, b.Slot)) }
	for _, key := range slices.SortedFunc(maps.Keys(s.awaited), byName) {
		first := s.awaited[key][0]
		look := first.look
		a := answer{Key: key, IsWrite: look == nil}
		// A write of a group needs an answer of its own.
		if at := slices.IndexFunc(first.writes, func(r *request) bool { return r.group != nil }); at >= 0 {
			a.Newer = len(first.writes) - 1 - at
		}
		if look != nil && !look.game.isLoaded {
			a.Theirs = new(s.replayedRecord(key))
		}
		answers = append(answers, a)
	}
	return answers
}

// replayedRecord falls back on the first record that the match loaded, at any time, and then on none.
func (s *Subsystem) replayedRecord(key Key) Record {
	if record, known := s.replayed[key]; known {
		return record
	}
	for answers := range tape.Answers[[]answer](s.Engine().Tape(), answersPlace) {
		for _, a := range answers {
			if a.Key == key && a.Theirs != nil {
				return *a.Theirs
			}
		}
	}
	return Record{}
}

// awaitOutcome holds up a room that is ending, and reports whether an outcome came before the deadline.
func (s *Subsystem) awaitOutcome(deadline <-chan time.Time) bool {
	t := s.Engine().Tape()
	return tape.Ask(t, "last saves", func() bool {
		s.queue.takeTurn()
		if t.IsPlaying() {
			s.inbox.signal()
		}
		if s.queue.config.Deterministic && len(s.inbox.arrived) == 0 {
			return false
		}
		select {
		case <-s.inbox.arrived:
			return true
		case <-deadline:
			return false
		}
	})
}

// requireExtended returns why a feature cannot be used, if the store is an embedder's own.
func (s *Subsystem) requireExtended(feature string) error {
	var isPlain bool
	if tape.Sample(s.Engine().Tape(), "plain store", &isPlain, func() bool { return s.queue.extended == nil }) {
		return fmt.Errorf("%w for %s: it is this program's own, and can only load and swap single saves", ErrUnusable, feature)
	}
	return nil
}

// whyStuck explains a load that has had no outcome.
func (s *Subsystem) whyStuck() error {
	var cause error
	text := tape.Ask(s.Engine().Tape(), "save trouble", func() string {
		cause = s.queue.whyStuck()
		return cause.Error()
	})
	return cmp.Or(cause, errors.New(text))
}
