package save

import (
	"context"
	"errors"
	"slices"

	"github.com/gamehost/gamehost/internal/storage"
)

// group is the writes of one SaveTogether. Each waits in the line of its own key, so it keeps its place among that
// save's other writes. A line that reaches its member stops there, and the last line to do so commits them all.
// Groups join all their lines at once, so two of them never wait for each other.
type group struct {
	members []*request
	receipt storage.ID
	// arrived holds the members that are first in their lines. Queue.mu guards it.
	arrived []*request
	// refusal is why the group will never be stored. It belongs to whoever commits.
	refusal error

	// These belong to the room.
	unanswered int
	done       func(error)
}

// addGroup queues the writes of a group.
func (q *Queue) addGroup(g *group) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, r := range g.members {
		// A later write holds the group's changes, so it must not take the place of one from before the group.
		r.cursor.waiting = nil
		q.enqueue(r)
	}
}

// advanceGroup is advance for a line whose first request is a member of a group.
func (q *Queue) advanceGroup(r *request) (answered, more bool) {
	g := r.group
	q.mu.Lock()
	if !slices.Contains(g.arrived, r) {
		g.arrived = append(g.arrived, r)
	}
	isLast := len(g.arrived) == len(g.members)
	q.mu.Unlock()
	if !isLast {
		return false, false
	}

	ctx, cancel := context.WithTimeout(q.ctx, callTimeout)
	results, err := q.attemptGroup(ctx, g)
	cancel()

	q.mu.Lock()
	defer q.mu.Unlock()
	if err != nil {
		q.noteCall(err, true)
		return false, true
	}
	for _, result := range results {
		q.count(result)
	}
	q.deliver(results...)
	for _, member := range g.members {
		if goesOn := q.pop(member.cursor.key); member == r {
			more = goesOn
		} else if goesOn {
			q.startLine(member.cursor.key)
		}
	}
	return true, more
}

// attemptGroup commits a group. If that is refused, each outcome has the stored record, for its save to go back to.
func (q *Queue) attemptGroup(ctx context.Context, g *group) ([]outcome, error) {
	if g.refusal == nil {
		err := q.commitGroup(ctx, g)
		if err != nil && !errors.Is(err, ErrConflict) && !errors.Is(err, storage.ErrLeaseLost) {
			return nil, err
		}
		g.refusal = err
	}
	results := make([]outcome, len(g.members))
	for i, r := range g.members {
		results[i].request = r
		if g.refusal == nil {
			r.cursor.revision = r.record.Revision
			continue
		}
		// The writes behind it hold this save's half of the changes.
		r.cursor.stale = true
		stored, err := q.config.Store.Load(ctx, r.cursor.key)
		if err != nil {
			return nil, err
		}
		results[i].theirs, results[i].isLeaseLost = &stored, errors.Is(g.refusal, storage.ErrLeaseLost)
	}
	return results, nil
}

func (q *Queue) commitGroup(ctx context.Context, g *group) error {
	writes := make([]storage.Write, len(g.members))
	for i, r := range g.members {
		// An earlier write of that save has failed, and these values build on it.
		if r.cursor.stale {
			return ErrConflict
		}
		writes[i] = r.asWrite()
	}
	err := q.extended.Commit(ctx, g.receipt, writes)
	if errors.Is(err, storage.ErrLeaseLost) {
		q.renewSoon() // which tells the room whose lease it was
	}
	return err
}
