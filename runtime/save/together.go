package save

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/storage"
)

// This file is a room's side of SaveTogether. The Queue's is in group.go.

const (
	maxSavedTogether = 32
	// maxGroupsWaiting bounds what an outage can pile up for one save.
	maxGroupsWaiting = 64
)

var errInsideChange = errors.New("SaveTogether's function is changing it, and stores it when the function returns")

// SaveTogether starts to store several saves in one transaction. Done gets nil once all are safe, however long
// the store is away. If it gets an error, none was stored, and each has gone back to its stored values.
//
// Change, if it is not nil, makes the changes that belong together. Earlier ones are stored by themselves first,
// so a failure does not undo them. Its error calls the whole thing off.
//
// SaveTogether's own error is for a mistake in the list. Done is not called then.
func (s *Subsystem) SaveTogether(games []*Game, change func() error, done func(error)) error {
	games, err := s.distinct(games)
	if err != nil {
		return err
	}
	for _, g := range games {
		g.users++ // change may close one
		defer g.release()
	}
	err = s.checkTogether(games)
	if change != nil && err == nil {
		err = writeEach(games)
	}
	// With a function that has not run, there is nothing to undo.
	if change != nil && err != nil {
		s.later(done, err)
		return nil
	}
	if change != nil {
		err = runChange(games, change)
	}
	if err == nil {
		err = s.sendTogether(games, done)
	}
	if err != nil {
		for _, g := range games {
			g.undoUnsent()
		}
		s.later(done, err)
	}
	return nil
}

// distinct leaves out repeats, as when two controllers share a save.
func (s *Subsystem) distinct(listed []*Game) (games []*Game, err error) {
	if len(listed) == 0 || len(listed) > maxSavedTogether {
		return nil, fmt.Errorf("expected 1 to %d saves, as in SaveTogether{ ann.SaveGame, bob.SaveGame }, got %d", maxSavedTogether, len(listed))
	}
	for _, g := range listed {
		switch {
		case !g.isLoaded:
			return nil, g.checkUsable()
		case g.isBeingChanged:
			return nil, fmt.Errorf("the save %s: %w", g.key, errInsideChange)
		case !slices.Contains(games, g):
			games = append(games, g)
		}
	}
	return games, nil
}

// checkTogether returns why the saves cannot be stored together now.
func (s *Subsystem) checkTogether(games []*Game) error {
	if err := s.requireExtended("SaveTogether"); err != nil {
		return err
	}
	for i, g := range games {
		switch {
		case g.IsTemporary():
			return fmt.Errorf("%s: %w", g.Class().Name(), errTemporary)
		case g.isSealed || g.misfit != nil:
			return g.checkUsable()
		case g.isInDoubt():
			return g.errInDoubt()
		case g.groupsWaiting >= maxGroupsWaiting:
			return fmt.Errorf("%d calls of SaveTogether wait for the save %s: %w", maxGroupsWaiting, g.key, s.whyStuck())
		case slices.ContainsFunc(games[:i], func(other *Game) bool { return other.key == g.key }):
			return fmt.Errorf("two of the saves are both stored as %s", g.key)
		}
	}
	return nil
}

func writeEach(games []*Game) error {
	for _, g := range games {
		if err := g.write(false); err != nil {
			return err
		}
	}
	return nil
}

// runChange keeps the function from storing one of the saves by itself.
func runChange(games []*Game, change func() error) error {
	for _, g := range games {
		g.isBeingChanged = true
		defer func() { g.isBeingChanged = false }()
	}
	return change()
}

func (s *Subsystem) sendTogether(games []*Game, done func(error)) error {
	together := &group{receipt: storage.NewID(), unanswered: len(games), done: done}
	for _, g := range games {
		data, err := encode(g.values())
		if err != nil {
			return fmt.Errorf("the save %s cannot be stored: %w", g.key, err)
		}
		together.members = append(together.members, &request{isWrite: true, record: Record{newRevision(), g.version, data}, game: g, group: together})
	}
	for _, r := range together.members {
		g := r.game
		g.written++
		g.groupsWaiting++
		g.sent, g.lastInGroup, g.unstored = r.record, g.written, nil
		r.cursor, r.serial, r.lease = g.cursor, g.written, g.heldLease()
		s.await(r)
	}
	if !s.Engine().Tape().IsPlaying() {
		s.queue.addGroup(together)
	}
	return nil
}

// undoUnsent goes back to the values that were last sent to the store.
func (g *Game) undoUnsent() {
	if g.misfit != nil {
		return // it goes back by itself, once its class is fixed
	}
	from, err := snapshotOf(g.sent)
	if err == nil {
		err = g.apply(from)
	}
	if err != nil {
		g.unapplied = from
		g.suspend(err)
	}
	g.unstored = nil
}

// answerMember takes the outcome of one write of a group. They all come at once.
func (together *group) answerMember(result outcome) {
	result.game.groupsWaiting--
	if together.unanswered--; together.unanswered > 0 || together.done == nil {
		return
	}
	if result.theirs == nil {
		together.done(nil)
		return
	}
	together.done(errUndone(result))
}

func errUndone(result outcome) error {
	return fmt.Errorf("none of the saves was stored, and each is back to its stored values: %w", result.whyRefused())
}

// undoGroup goes back to the stored record when a group has failed, or must fail because a write before it has.
// OnConflict is not asked, since it would store one save's half of the changes.
func (g *Game) undoGroup(result outcome) {
	why := errUndone(result)
	isOnlyTheGroup := result.group != nil && g.current(0).hasSameContent(result.record)
	waiters := g.writeWaiters
	g.writeWaiters, g.answered, g.unstored = nil, g.written, nil
	if !isOnlyTheGroup {
		g.Engine().Log().Warn(fmt.Sprintf("the changes to %s around a SaveTogether that failed were dropped with it", g.key), "category", "save")
		g.saves.queue.noteLoss(g.key, why)
	}
	misfit := g.adopt(*result.theirs)
	if misfit != nil {
		g.suspend(misfit)
	}
	for _, w := range waiters {
		w.done(cmp.Or(misfit, why))
	}
	g.finishLook(misfit)
}
