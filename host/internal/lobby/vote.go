package lobby

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/host/internal/room"
	"github.com/gamehost/gamehost/scripting"
)

// election is one reload, put to the open rooms.
type election struct {
	program *scripting.Program
	// decided is closed once adopted is final.
	decided chan struct{}
	adopted bool
}

// ballot is one room's part in an election.
type ballot struct {
	match *Match
	// ready is closed when the room can take the program, and waits for the decision.
	ready chan struct{}
	// done is closed when the room has finished, or has failed to answer. Then err and report may be read.
	done chan struct{}
	// err is room.ErrStuck, room.ErrHeld or room.ErrClosed for a room that gave no report.
	err    error
	report scripting.Report
}

var errOutvoted = errors.New("another room refused the reload")

// vote returns when every room that runs has adopted the program or, with an error, has undone it.
func (l *Lobby) vote(program *scripting.Program) ([]*ballot, error) {
	e := &election{program: program, decided: make(chan struct{})}
	l.mutex.Lock()
	l.decided = e.decided
	matches := slices.Clone(l.matches)
	l.mutex.Unlock()

	var voting sync.WaitGroup
	ballots := make([]*ballot, len(matches))
	for i, m := range matches {
		ballots[i] = &ballot{match: m, ready: make(chan struct{}), done: make(chan struct{})}
		voting.Go(func() { ballots[i].cast(e) })
	}
	err := count(ballots)
	e.adopted = err == nil
	if e.adopted {
		l.program.Store(program)
	}
	close(e.decided)
	voting.Wait()
	return ballots, err
}

// count waits for each room's answer, and returns the first refusal.
func count(ballots []*ballot) error {
	open := 0
	for _, b := range ballots {
		select {
		case <-b.ready:
		case <-b.done:
			// A room that already keeps old code has no say, or it would block every edit for as long as it is open.
			if b.err == nil && !b.match.outdated.Load() {
				return b.refusal(len(ballots))
			}
			if errors.Is(b.err, room.ErrClosed) {
				continue
			}
		}
		open++
	}
	if open == 0 {
		return room.ErrClosed
	}
	return nil
}

func (b *ballot) refusal(rooms int) error {
	report := b.report
	if rooms > 1 {
		report.Err = fmt.Errorf("%s refuses it: %w", b.match, report.Err)
	}
	return refusedBy{report}
}

func (b *ballot) cast(e *election) {
	defer close(b.done)
	// A stuck room may run the command long after Reload has returned, so it must not write to the ballot.
	reports := make(chan scripting.Report, 1)
	b.err = b.match.Reload(e.program, room.ReloadSteps{
		Begin: e.checkOpen, Approve: func() error { return b.awaitDecision(e) },
		Finish: func(report scripting.Report) {
			if report.Err == nil {
				b.match.noteOutcome(e.program, nil)
			}
			reports <- report
		},
	})
	select {
	case b.report = <-reports:
		b.err = nil
		if errors.Is(b.report.Err, peer.ErrStopped) {
			b.err = room.ErrClosed
		}
	default:
		if b.err == nil { // the command panicked, which ends the room
			b.err = room.ErrClosed
		}
	}
}

// checkOpen refuses a room that comes too late. If it was stuck, its next frame catches up.
func (e *election) checkOpen() error {
	select {
	case <-e.decided:
		return errOutvoted
	default:
		return nil
	}
}

// awaitDecision runs on the room's goroutine.
func (b *ballot) awaitDecision(e *election) error {
	close(b.ready)
	b.match.Idle(func() { <-e.decided })
	if !e.adopted {
		return errOutvoted
	}
	return nil
}
