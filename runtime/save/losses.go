package save

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// mostNamed bounds the saves that one error names.
const mostNamed = 20

// losses is what a Queue remembers for the error of its Close. Queue.mu guards it.
type losses struct {
	// first holds the earliest losses, up to mostNamed.
	first []error
	// open has an entry for each save that a room has loaded. One that is left at the Close
	// belongs to a room that is stuck, or that failed before it could write.
	open map[*Key]struct{}
}

// noteOpen counts a save as open until the returned function is called.
func (q *Queue) noteOpen(key Key) (closed func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.losses.open[&key] = struct{}{}
	return func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		delete(q.losses.open, &key)
	}
}

// noteRefusal counts a write that could not start. A later one may yet store the changes.
func (q *Queue) noteRefusal() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.stats.Failures++
}

// noteLoss records that changes to a save will never be stored.
func (q *Queue) noteLoss(key Key, why error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.recordLoss(key, why)
}

// recordLoss needs the mutex.
func (q *Queue) recordLoss(key Key, why error) {
	q.stats.Lost++
	if len(q.losses.first) < mostNamed {
		q.losses.first = append(q.losses.first, fmt.Errorf("changes to %s were lost: %w", key, why))
	}
}

func (q *Queue) errUnstored() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	errs := slices.Clone(q.losses.first)
	if more := q.stats.Lost - uint64(len(errs)); more > 0 {
		errs = append(errs, fmt.Errorf("changes to saves were lost %d more times", more))
	}
	var waiting, open []string
	for key, line := range q.lines {
		if slices.ContainsFunc(line, func(r *request) bool { return r.isWrite }) {
			waiting = append(waiting, key.String())
		}
	}
	if len(waiting) > 0 {
		errs = append(errs, fmt.Errorf("the last changes to %s were not stored: %w", listNames(waiting), cmp.Or(q.failure, errNoAnswer)))
	}
	if q.scoresWaiting > 0 {
		errs = append(errs, fmt.Errorf("%d changes to leaderboards were not stored: %w", q.scoresWaiting, cmp.Or(q.failure, errNoAnswer)))
	}
	for key := range q.losses.open {
		open = append(open, key.String())
	}
	if len(open) > 0 {
		errs = append(errs, fmt.Errorf("any last changes to %s were not stored: the room did not shut down", listNames(open)))
	}
	return errors.Join(errs...)
}

func listNames(names []string) string {
	slices.Sort(names)
	if more := len(names) - mostNamed; more > 0 {
		names = append(names[:mostNamed], fmt.Sprint("and ", more, " more"))
	}
	return strings.Join(names, ", ")
}

// refuse notes that the save has changes which cannot be written.
func (g *Game) refuse(why error) {
	g.unstored = why
	g.saves.queue.noteRefusal()
}

// refuseSuspendedChanges notices what scripts have changed in a save that takes no more changes.
func (g *Game) refuseSuspendedChanges() {
	if !g.IsTemporary() && !g.current(0).hasSameContent(g.whenSuspended) {
		g.refuse(g.misfit)
	}
}

// loseUnstored gives up on the changes that could not be written, if there are any.
func (g *Game) loseUnstored() {
	if g.unstored == nil {
		return
	}
	queue := g.saves.queue
	queue.noteLoss(g.key, g.unstored)
	queue.config.Log.Error(fmt.Sprintf("changes to %s were lost: %v", g.key, g.unstored))
	g.unstored = nil
}
