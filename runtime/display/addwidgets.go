package display

import (
	"errors"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// AddWidgets is the action that adds widgets to every HUD, existing and future.
type AddWidgets struct {
	// To, if given, narrows that to a subclass of HUD.
	To      experience.Ref
	Widgets []DeclaredWidget
}

// DeclaredWidget is a WidgetSpec as a file declares it.
type DeclaredWidget struct {
	Name   string
	Class  experience.Ref
	Values engine.Values
}

// Resolve implements experience.Action.
func (action AddWidgets) Resolve(r *experience.Resolver) (experience.Step, error) {
	target := gameplay.HUDClass
	if !action.To.IsZero() {
		var err error
		if target, err = r.Class(action.To, gameplay.HUDClass); target == nil {
			return experience.Step{}, err
		}
	}
	key := "AddWidgets " + target.ID()
	var specs []WidgetSpec
	for _, declared := range action.Widgets {
		class, err := r.Class(declared.Class, WidgetClass)
		if class != nil {
			spec := WidgetSpec{Name: declared.Name, Class: class, Values: declared.Values}
			key += spec.key()
			specs, err = append(specs, spec), experience.At(declared.Class.Where, spec.validate())
		}
		if err != nil {
			return experience.Step{}, err
		}
	}
	return experience.Step{Key: key, Run: func(a *experience.Activation) error {
		a.ForEachActor(target, func(hud *engine.Actor) (func(), error) { return addAll(hud, specs) })
		return nil
	}}, nil
}

func addAll(hud *engine.Actor, specs []WidgetSpec) (takeBack func(), err error) {
	var added []*Widget
	for _, spec := range specs {
		w, addErr := AddWidget(hud, spec)
		if err = errors.Join(err, addErr); addErr == nil {
			added = append(added, w)
		}
	}
	return func() { removeAll(added) }, err
}
