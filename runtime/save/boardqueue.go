package save

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/storage"
)

// This file is the Queue's side of leaderboards. The room's is in leaderboard.go.
// Each board has a line, so a read sees the scores that this process submitted before it.

const (
	// maxScoresWaiting bounds what an outage can pile up in a process.
	maxScoresWaiting = 100_000
	maxScoresAtOnce  = 100
)

var errTooManyScores = fmt.Errorf("%d scores already wait for the store", maxScoresWaiting)

// boardRequest is a submission, or else a query.
type boardRequest struct {
	board      storage.Board
	submission *storage.Submission
	query      storage.Query
	// number counts the requests of one room.
	number int
	inbox  *inbox
	// withdrawn is for a query that nobody waits for. Queue.mu guards it.
	withdrawn bool
}

// boardAnswer is stored in recordings.
type boardAnswer struct {
	Number  int
	Board   string
	Ranking storage.Ranking
	Error   string
}

func (r *boardRequest) answer(ranking storage.Ranking, err error) {
	a := boardAnswer{Number: r.number, Board: r.board.Name, Ranking: ranking}
	if err != nil {
		a.Error = err.Error()
	}
	r.inbox.putBoardAnswer(a)
}

func (q *Queue) addBoardRequest(r *boardRequest) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if r.submission != nil && q.scoresWaiting >= maxScoresWaiting {
		q.refuseScore(r, errTooManyScores)
		return
	}
	if r.submission != nil {
		q.scoresWaiting++
	}
	line, busy := q.boards[r.board]
	q.boards[r.board] = append(line, r)
	q.stats.Pending++
	if !busy {
		q.startWork(func() (answered, more bool) { return q.advanceBoard(r.board) })
	}
}

// refuseScore logs too, since a Submit outside a task has nobody to tell. It needs the mutex.
func (q *Queue) refuseScore(r *boardRequest, why error) {
	q.stats.Failures++
	q.config.Log.Error(fmt.Sprintf("the leaderboard %q did not take the score of %q: %v", r.board.Name, r.submission.ID, why))
	r.answer(storage.Ranking{}, why)
}

// withdrawQuery gives up on a read, which may then have no answer.
func (q *Queue) withdrawQuery(r *boardRequest) {
	q.mu.Lock()
	defer q.mu.Unlock()
	r.withdrawn = true
	line := q.boards[r.board]
	if at := slices.Index(line, r); at > 0 {
		q.boards[r.board] = slices.Delete(line, at, at+1)
		q.stats.Pending--
	}
}

// nextBatch returns the submissions at the start of a line that one transaction takes.
func nextBatch(line []*boardRequest) (submissions []storage.Submission) {
	for _, r := range line[:min(len(line), maxScoresAtOnce)] {
		// One with another order may be refused, which must not befall the rest.
		if r.submission == nil || r.submission.LowestFirst != line[0].submission.LowestFirst {
			break
		}
		submissions = append(submissions, *r.submission)
	}
	return submissions
}

// advanceBoard is advance for a leaderboard.
func (q *Queue) advanceBoard(board storage.Board) (answered, more bool) {
	q.mu.Lock()
	first, submissions := q.boards[board][0], nextBatch(q.boards[board])
	withdrawn := first.withdrawn
	q.mu.Unlock()

	isWrite := len(submissions) > 0
	rankings := make([]storage.Ranking, 1)
	var err error
	ctx, cancel := context.WithTimeout(q.ctx, callTimeout)
	if isWrite {
		rankings, err = q.extended.Submit(ctx, board, submissions)
	} else if !withdrawn {
		rankings[0], err = q.extended.Rank(ctx, board, first.query)
	}
	cancel()

	q.mu.Lock()
	defer q.mu.Unlock()
	isRefused := errors.Is(err, storage.ErrOtherOrder)
	if !withdrawn && !isRefused {
		q.noteCall(err, isWrite)
		if err != nil && (isWrite || !errors.Is(err, ErrUnusable)) {
			return false, true
		}
	}
	count := max(len(submissions), 1)
	for i, r := range q.boards[board][:count] {
		if isRefused {
			q.refuseScore(r, err)
		} else if !withdrawn {
			r.answer(rankings[i], err)
		}
	}
	q.scoresWaiting -= len(submissions)
	q.countDone(count)
	clear(q.boards[board][:count])
	if q.boards[board] = q.boards[board][count:]; len(q.boards[board]) == 0 {
		delete(q.boards, board)
		return true, false
	}
	return true, true
}
