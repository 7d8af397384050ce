package experience

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/gameplay"
)

// Edit is the current experience as reloaded code defines it, checked and not yet applied.
type Edit struct {
	director *Director
	level    *level
	plan     *plan
	pawnData map[string]*gameplay.PawnData
}

// ReadEdit reads the current experience again, in the middle of a reload. It changes nothing.
func (d *Director) ReadEdit() (*Edit, error) {
	edit := &Edit{director: d, pawnData: map[string]*gameplay.PawnData{}}
	if d.level == nil {
		return edit, nil
	}
	var err error
	if edit.level, err = d.readLevel(d.Current().Name, d.travel.options); err != nil {
		return nil, err
	}
	if edit.plan, err = d.resolver.plan(edit.level.definition, d.extraFeatures); err != nil {
		return nil, err
	}
	if edit.pawnData, err = d.assets.reread(d.game, d.isServer()); err != nil {
		return nil, err
	}
	return edit, nil
}

// ApplyOptions is the part of Apply that runs no game code. It can come first, so that no new code sees the old options.
func (edit *Edit) ApplyOptions() {
	if edit.level != nil {
		edit.director.game.SetOptions(edit.level.options)
	}
}

// Apply undoes and runs the actions that changed, and updates the placed actors and the pawns' data.
// A different map or GameMode travels. It returns lines for the reload's report.
func (edit *Edit) Apply() (notes []string) {
	d := edit.director
	d.assets.pawnData = edit.pawnData
	if edit.level == nil {
		return nil
	}
	name := d.Current().Name
	d.edited = name
	if d.level.needsTravel(edit.level) {
		if !d.isServer() {
			return nil // the server is about to name the new level
		}
		_ = d.ask(destination{name: name, Travel: Travel{Options: d.travel.options}, mustTravel: true, isEdit: true}) // only a client is refused
		return []string{"the map or the GameMode is another, so the match travels"}
	}
	failed := func(err error) {
		d.reportFailure(name, err)
		// An action that waits first fails after the report is out, and is only logged.
		notes = append(notes, "warning: the edit of "+name+" was applied only up to this error: "+err.Error())
	}
	if err := d.adopt(edit.level, true); err != nil {
		failed(err)
	}
	if d.load.plan != nil {
		if undone, run := countChanges(d.load.plan, edit.plan), countChanges(edit.plan, d.load.plan); undone+run > 0 {
			notes = append(notes, fmt.Sprintf("actions of %s: %d undone, %d applied", name, undone, run))
		}
	}
	d.usePlan(edit.plan, failed)
	if d.load.state == Loaded {
		d.game.SetPawnData(edit.plan.pawnData)
	}
	d.game.ReplaceRemovedHUDs()
	d.OnEdited.Broadcast()
	for _, setting := range d.game.OutdatedClasses() {
		notes = append(notes, "still old: the GameMode has another "+setting+", but live actors keep their class until the match travels")
	}
	return notes
}

// outlivesFailedAction reports whether a load goes on after one of its actions has failed. It does if the experience
// has been edited and there is no other to go back to, since an edit must not end the match or lose a client.
func (d *Director) outlivesFailedAction() bool {
	return d.travel.lastGood == nil && d.edited == d.Current().Name
}

// countChanges counts the steps of one plan that the other lacks.
func countChanges(of, other *plan) (count int) {
	for _, step := range of.steps {
		if !slices.ContainsFunc(other.steps, func(s plannedStep) bool { return s.identity == step.identity }) {
			count++
		}
	}
	return count
}
