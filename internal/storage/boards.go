package storage

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"
)

// Board names one period of a leaderboard. A board that never starts afresh has no Period.
type Board struct{ Name, Period string }

// Period says how often a leaderboard starts afresh.
type Period int

// The periods. They follow UTC, and a week starts on Monday.
const (
	AllTime Period = iota
	Daily
	Weekly
	Monthly
)

// At returns the name and the end of the period that a moment lies in, or of the one so many periods ago.
func (p Period) At(now time.Time, ago int) (name string, end time.Time) {
	year, month, day := now.UTC().Date()
	today := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	switch p {
	case Daily:
		start := today.AddDate(0, 0, -ago)
		return start.Format(time.DateOnly), start.AddDate(0, 0, 1)
	case Weekly:
		daysSinceMonday := (int(today.Weekday()) + 6) % 7
		start := today.AddDate(0, 0, -daysSinceMonday-7*ago)
		weekYear, week := start.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", weekYear, week), start.AddDate(0, 0, 7)
	case Monthly:
		start := time.Date(year, month-time.Month(ago), 1, 0, 0, 0, 0, time.UTC)
		return start.Format("2006-01"), start.AddDate(0, 1, 0)
	}
	return "", time.Time{}
}

// Keep says what a new score does to an id's entry.
type Keep int

// The first three are a leaderboard's choices. KeepNothing removes the entry.
const (
	KeepBest Keep = iota
	KeepLatest
	KeepSum
	KeepNothing
)

// Submission is one change to one entry.
type Submission struct {
	// Receipt lets the store know a repeat, which must not add to a sum again.
	Receipt     ID
	ID          string
	Score       float64
	Keep        Keep
	LowestFirst bool
	// Data is a JSON object, or nil.
	Data []byte
	// WantsRank asks for the entry afterwards, which costs more than the change itself.
	WantsRank bool
}

// HaveOrder reports whether the submissions suit a board of that order. A removal suits either.
func HaveOrder(submissions []Submission, lowestFirst bool) bool {
	return !slices.ContainsFunc(submissions, func(s Submission) bool { return s.Keep != KeepNothing && s.LowestFirst != lowestFirst })
}

// Entry is one id's place on a leaderboard.
type Entry struct {
	ID    string
	Score float64
	Rank  int
	Data  []byte
}

// Apply returns the entry after a submission that does not remove it. Old is nil for an id that has none.
func (s Submission) Apply(old *Entry) Entry {
	entry := Entry{ID: s.ID, Score: s.Score, Data: s.Data}
	if old == nil {
		return entry
	}
	isBetter := s.Score != old.Score && (s.Score < old.Score) == s.LowestFirst
	if s.Keep == KeepBest && !isBetter {
		return *old
	}
	if s.Keep == KeepSum {
		entry.Score += old.Score
	}
	if s.Data == nil {
		entry.Data = old.Data
	}
	return entry
}

// SortKey returns 16 bytes that sort as entries rank: by score, and then by turn, which counts the changes to a board.
func SortKey(score float64, lowestFirst bool, turn int64) []byte {
	if !lowestFirst {
		score = -score
	}
	// The bits of a positive float sort as it does, and those of a negative one in reverse.
	bits := math.Float64bits(score) | 1<<63
	if score < 0 {
		bits = ^bits
	}
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, bits), uint64(turn))
}

// Query asks for Count entries from the rank First on or, if it has an ID, for that entry and Count on each side of it.
type Query struct {
	ID           string
	First, Count int
}

// Ranking is the answer to a Query.
type Ranking struct {
	Entries []Entry
	// Total counts all the entries of the board. A query for an ID leaves it out.
	Total int
}
