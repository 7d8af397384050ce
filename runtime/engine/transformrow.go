package engine

import "github.com/gamehost/gamehost/internal/transforms"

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

// followedRow returns the object's row if the net driver hears of its moves there, and otherwise nil.
// The driver reads the rows without asking what is switched off, so an actor with such a property does without.
func (o *Object) followedRow() *transforms.Row {
	if row := o.record.Row(); row != nil && row.IsFollowed && o.InactiveProperties().IsEmpty() {
		return row
	}
	return nil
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

// markRowIfQuiet runs after a move. If the next would do nothing but set a dirty bit, it may skip the actor.
func (a *Actor) markRowIfQuiet() {
	row := a.record.Row()
	if row == nil || row.IsQuiet || a.AttachParent() != nil || a.relations != nil && a.relations.attached.first != nil {
		return
	}
	for _, c := range a.components {
		if c.placed != nil {
			return
		}
	}
	driverReadsRow := a.settings.ReplicateMovement && a.followedRow() != nil
	row.IsQuiet = (!a.networked || driverReadsRow) && !a.shape.onChanged.Has(ActorLocation.Index) && a.Written().Has(ActorLocation.Index)
}

// unmarkQuietRow must be called whenever something that markRowIfQuiet tests may have stopped being true.
func (o *Object) unmarkQuietRow() {
	if row := o.record.Row(); row != nil {
		row.IsQuiet = false
	}
}
