package save

import (
	"errors"
	"fmt"

	"github.com/gamehost/gamehost/runtime/schema"
)

// receive takes the outcome of one of the save's requests.
func (g *Game) receive(result outcome) {
	if !g.IsValid() || result.cursor != g.cursor {
		return
	}
	if result.request == g.look && result.lease != nil && result.err == nil {
		g.takeLease()
	}
	switch {
	case !result.isWrite && result.theirs == nil && result.request != g.look:
		return
	case result.err != nil:
		g.failLook(result.err)
	case !g.isLoaded:
		g.finishLook(g.finishLoad(result.theirs))
	case result.theirs != nil && result.isLeaseLost && result.group == nil:
		g.loseWrites()
	case result.theirs != nil && (result.group != nil || g.answered < g.lastInGroup):
		g.undoGroup(result)
	case result.theirs != nil:
		g.takeTheirs(*result.theirs)
	case result.isWrite:
		if g.stored = result.record; result.serial == g.written {
			g.stored = g.sent
		}
		g.finishWrites(result.serial, nil)
	default:
		g.finishLook(nil)
	}
	g.followExclusive()
	g.endIfUnused()
}

func (g *Game) finishLoad(record *Record) error {
	if record == nil {
		record = new(Record)
	}
	if err := g.adopt(*record); err != nil {
		return err
	}
	g.isLoaded = true
	if !g.IsTemporary() {
		g.Own(g.saves.queue.noteOpen(g.key))
		g.Own(g.loseUnstored)
	}
	g.startAutosave()
	g.Call("OnLoaded")
	return nil
}

// adopt makes a stored record the save's starting point.
func (g *Game) adopt(record Record) error {
	if !g.IsTemporary() {
		g.cursor = &cursor{key: g.key, revision: record.Revision}
	}
	from, err := snapshotOf(record)
	if err == nil {
		err = g.apply(from)
	}
	if err != nil {
		g.stored, g.sent, g.unapplied = record, record, from
		return err
	}
	g.stored, g.misfit, g.unapplied = g.current(record.Revision), nil, snapshot{}
	g.sent = g.stored
	return nil
}

// takeTheirs lets another writer's record win, and has OnConflict put back what this room had changed.
func (g *Game) takeTheirs(theirs Record) {
	mine, base, now := g.values().Clone(), g.stored, g.current(0)
	hadChanges := g.misfit == nil && !now.hasSameContent(base)
	wasDeleting := g.answered < g.written && g.sent.Revision == 0 && now.hasSameContent(g.sent)
	wasSuspended, waiters := g.misfit != nil, g.writeWaiters
	if wasSuspended {
		g.refuseSuspendedChanges()
	}
	hadUnstored := g.answered < g.written || g.unstored != nil
	g.writeWaiters, g.answered, g.unstored = nil, g.written, nil

	misfit := g.adopt(theirs)
	var err error
	switch {
	case misfit != nil:
		g.suspend(misfit)
		err = g.misfit
	case wasSuspended:
		err = ErrConflict
	case wasDeleting:
		err = g.Delete(nil)
	case hadChanges:
		if err = g.merge(mine, base, theirs); err != nil {
			g.Engine().Log().Warn(err.Error(), "category", "save")
		}
	}
	if (hadChanges || hadUnstored) && (misfit != nil || errors.Is(err, ErrConflict)) {
		g.saves.queue.noteLoss(g.key, err)
	}
	for _, w := range waiters {
		if err != nil {
			w.done(err)
		} else {
			g.awaitWrites(w.done)
		}
	}
	g.finishLook(misfit)
}

func (g *Game) merge(mine schema.Value, base, theirs Record) error {
	lost := fmt.Errorf("%w %s first, so this room's changes were dropped", ErrConflict, g.key)
	if g.isSealed {
		return lost
	}
	if !g.HasMethod("OnConflict") {
		return fmt.Errorf("%w; write %s:OnConflict(mine, base) to merge them", lost, g.Class().Name())
	}
	before, err := g.declaredValuesOf(base)
	if err != nil {
		return errors.Join(lost, err)
	}
	if _, ok := g.Call("OnConflict", mine, before); !ok {
		return errors.Join(fmt.Errorf("%w: OnConflict failed", lost), g.adopt(theirs))
	}
	return g.write(false)
}

var errSuspended = errors.New("takes no more changes")

func (g *Game) suspend(why error) {
	g.misfit = fmt.Errorf("the save %s is left as it is stored, and %w: %w", g.key, errSuspended, why)
	g.whenSuspended = g.current(0)
	g.Engine().Report(&g.Object, "Save", g.misfit)
}
