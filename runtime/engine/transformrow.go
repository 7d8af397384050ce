package engine

import (
	"sync/atomic"

	"github.com/gamehost/gamehost/internal/transforms"
)

// Transforms returns the table of the actors that have a TransformRow. It is for the net driver.
func (e *Engine) Transforms() *transforms.Table { return &e.transforms }

// TransformRow moves the actor's Location and Rotation to the engine's table, where they stay until it ends.
// It is for the packages of this module that handle many moving actors in each frame. The actor must be valid.
func (a *Actor) TransformRow() *transforms.Row {
	if a.record.Row() == nil {
		a.record.SetRow(a.engine.transforms.Add())
	}
	return a.record.Row()
}

func (a *Actor) releaseRow() {
	if row := a.record.Row(); row != nil {
		a.record.SetRow(nil)
		a.engine.transforms.Remove(row)
	}
}

// reportsMovesInRow tells whether the net driver hears of the object's moves through its row.
// The driver reads rows without asking for inactive properties, so an actor that has one reports its moves through Changed.
func (o *Object) reportsMovesInRow() bool {
	row := o.record.Row()
	return row != nil && row.IsFollowed && o.InactiveProperties().IsEmpty()
}

// takeRowChanges turns the row's changes into those of properties, and reports whether there were any.
func (o *Object) takeRowChanges() (found bool) {
	if row := o.record.Row(); row != nil {
		for index, changed := range row.TakeChanges() {
			if changed {
				o.dirty.Add(index)
				found = true
			}
		}
	}
	return found
}

// markRowIfQuiet runs after a move. It marks the row if the next move would do nothing but set a dirty bit.
func (a *Actor) markRowIfQuiet() {
	row := a.record.Row()
	if row == nil || row.IsQuiet || !a.HasAuthority() {
		return
	}
	if r := a.relations; r != nil && (r.parent != nil || r.attached.first != nil) {
		return
	}
	for _, c := range a.components {
		if c.placed != nil {
			return
		}
	}
	driverReadsRow := a.settings.ReplicateMovement && a.reportsMovesInRow()
	// A quiet move does not mark the Location as written. Unless it is already, a reload would put it back to its default.
	isWritten := a.Written().Has(ActorLocation.Index)
	row.IsQuiet = isWritten && (!a.networked || driverReadsRow) && !a.shape.onChanged.Has(ActorLocation.Index)
}

// unmarkQuietRow must be called whenever something that markRowIfQuiet tests may have stopped being true.
func (o *Object) unmarkQuietRow() {
	if row := o.record.Row(); row != nil {
		row.IsQuiet = false
	}
}

// moveHandlersSet counts the times that any class was given an OnChanged_Location. That can happen while its actors
// are in flight, and a class does not know the engines that use it.
var moveHandlersSet atomic.Uint64

func (e *Engine) noticeNewMoveHandlers() {
	if count := moveHandlersSet.Load(); count != e.moveHandlersSeen {
		e.moveHandlersSeen = count
		e.transforms.UnmarkQuiet()
	}
}
