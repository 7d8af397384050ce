package save

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/gamehost/gamehost/internal/storage"
	"github.com/gamehost/gamehost/internal/tape"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// This file is a room's side of leaderboards. The Queue's is in boardqueue.go.

const maxScoreDataBytes = 4096

// Standings is a part of a leaderboard.
type Standings struct {
	// Entries are tables of Id, Score, Rank and Data, in the order of their ranks.
	Entries []schema.Value
	// Total counts all the entries of the board. A query for an ID leaves it out.
	Total int
}

// awaitedScores is a request whose answer somebody waits for.
type awaitedScores struct {
	request  *boardRequest
	done     func(Standings, error)
	deadline *engine.Handle
}

// SubmitScore starts to change an entry of a leaderboard. Data is nil or a table. Done may be nil. It gets the
// id's entry, or an error after the queue's LoadTimeout, when the score still stays in the queue.
// SubmitScore's own error says what is wrong with an argument.
func (s *Subsystem) SubmitScore(board storage.Board, score storage.Submission, data schema.Value, done func(Standings, error)) error {
	if err := checkKeyPart(score.ID); err != nil {
		return fmt.Errorf("the id: %w", err)
	}
	if !(math.Abs(score.Score) <= schema.MaxInt) {
		return fmt.Errorf("the score: expected a number from -2^53 to 2^53, got %v", score.Score)
	}
	if !data.IsNil() {
		var err error
		// The wrapping makes a JSON object of any table.
		score.Data, err = encode(schema.Map(schema.Entry{Key: schema.String("Data"), Value: data}))
		if errors.Is(err, errTooLarge) || len(score.Data) > maxScoreDataBytes {
			err = fmt.Errorf("it is larger than %d KiB as JSON; keep the rest in a save", maxScoreDataBytes>>10)
		}
		if err != nil {
			return fmt.Errorf("the data: %w", err)
		}
	}
	// Keeping the best of a score twice does no harm.
	if score.Keep != storage.KeepBest {
		score.Receipt = storage.NewID()
	}
	score.WantsRank = done != nil
	s.askBoard(&boardRequest{board: board, submission: &score}, done)
	return nil
}

// ReadScores starts to read a part of a leaderboard. Its own error says what is wrong with an argument.
func (s *Subsystem) ReadScores(board storage.Board, query storage.Query, done func(Standings, error)) error {
	if query.First == 0 {
		if err := checkKeyPart(query.ID); err != nil {
			return fmt.Errorf("the id: %w", err)
		}
	}
	s.askBoard(&boardRequest{board: board, query: query}, done)
	return nil
}

func (s *Subsystem) askBoard(r *boardRequest, done func(Standings, error)) {
	if err := s.requireExtended("leaderboards"); err != nil {
		if done == nil {
			s.Engine().Report(&s.Object, "Submit", err)
		} else {
			s.later(func(err error) { done(Standings{}, err) }, err)
		}
		return
	}
	if done != nil {
		s.boardRequests++
		r.number, r.inbox = s.boardRequests, s.inbox
		deadline := s.After(s.queue.config.LoadTimeout.Seconds(), engine.Notify(func(s *Subsystem) { s.giveUpOnScores(r) }))
		s.awaitedScores[r.number] = awaitedScores{r, done, deadline}
		s.keepPolling()
	}
	if !s.Engine().Tape().IsPlaying() {
		s.queue.addBoardRequest(r)
	}
}

func (s *Subsystem) giveUpOnScores(r *boardRequest) {
	why := s.whyStuck()
	if r.submission == nil {
		s.queue.withdrawQuery(r)
	} else {
		why = fmt.Errorf("%w; the change is kept, and is stored when the store answers, so do not repeat it", why)
	}
	s.finishScores(r.number, Standings{}, why)
}

func (s *Subsystem) finishScores(number int, standings Standings, err error) {
	awaited := s.awaitedScores[number]
	delete(s.awaitedScores, number)
	awaited.deadline.Cancel()
	if err != nil {
		err = fmt.Errorf("the leaderboard %q: %w", awaited.request.board.Name, err)
	}
	awaited.done(standings, err)
}

// hearOfScores hands out the answers that have come.
func (s *Subsystem) hearOfScores() {
	if len(s.awaitedScores) == 0 {
		return
	}
	t := s.Engine().Tape()
	take := s.inbox.takeBoardAnswers
	if t.IsPlaying() {
		take = s.makeUpScores
	}
	for _, a := range tape.Ask(t, "scores", take) {
		// A request may have timed out, and edited code may have made other requests than the match did.
		if awaited, found := s.awaitedScores[a.Number]; !found || awaited.request.board.Name != a.Board {
			continue
		}
		if a.Error != "" {
			s.finishScores(a.Number, Standings{}, errors.New(a.Error))
		} else {
			s.finishScores(a.Number, standingsOf(a.Ranking), nil)
		}
	}
}

// makeUpScores answers edited code in a replay as an empty board would.
func (s *Subsystem) makeUpScores() (answers []boardAnswer) {
	for _, number := range slices.Sorted(maps.Keys(s.awaitedScores)) {
		r := s.awaitedScores[number].request
		a := boardAnswer{Number: number, Board: r.board.Name}
		if r.submission != nil && r.submission.Keep != storage.KeepNothing {
			entry := r.submission.Apply(nil)
			entry.Rank = 1
			a.Ranking = storage.Ranking{Entries: []storage.Entry{entry}, Total: 1}
		}
		answers = append(answers, a)
	}
	return answers
}

func standingsOf(ranking storage.Ranking) Standings {
	standings := Standings{Total: ranking.Total}
	for _, entry := range ranking.Entries {
		fields := map[string]any{"Id": entry.ID, "Score": entry.Score, "Rank": entry.Rank, "Data": schema.Map()}
		// An entry whose data was damaged by hand still ranks.
		if wrapped, err := decode(entry.Data); err == nil {
			if data, _ := wrapped.Collection().Get(schema.String("Data")); !data.IsNil() { // only a Struct refuses a key
				fields["Data"] = data
			}
		}
		standings.Entries = append(standings.Entries, engine.ValueOf(fields))
	}
	return standings
}
