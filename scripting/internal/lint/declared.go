package lint

import (
	"slices"
	"strings"

	"github.com/gamehost/gamehost/runtime/ability"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// declared is what a game's experiences and modules hold, gathered from all of them.
type declared struct {
	source     experience.Source
	seen       map[any]bool
	modes      []*engine.Class
	placements []experience.Placement
	actions    []gameplay.InputAction
	bindings   []ability.Binding
}

func (s *Linter) gatherDeclared(source experience.Source) *declared {
	d, files := &declared{source: source, seen: map[any]bool{}}, s.m.Program().Files()
	for _, name := range files.Experiences() {
		if def, err := source.Experience(name); err == nil {
			d.addExperience(def)
		}
	}
	for _, name := range files.Modules() {
		// What std offers counts only where the game names it.
		if !strings.HasPrefix(name, "std.") {
			d.add(experience.Ref{Module: name})
		}
	}
	return d
}

// valueOf returns nil for a module that fails, which the load has reported.
func (d *declared) valueOf(ref experience.Ref) any {
	if ref.Module == "" {
		return ref.Value
	}
	value, _ := d.source.Module(ref.Module)
	return value
}

func (d *declared) addExperience(def *experience.Definition) {
	if mode, isClass := d.valueOf(def.GameMode).(*engine.Class); isClass {
		d.modes = append(d.modes, mode)
	}
	if def.Map.Module != "" {
		_, objects, _ := d.source.Map(def.Name, def.Map.Module)
		d.placements = append(d.placements, objects...)
	}
	d.placements = append(d.placements, def.Actors...)
	d.add(slices.Concat(def.Features, def.ActionSets, []experience.Ref{def.PawnData})...)
	d.addActions(def.Actions...)
}

func (d *declared) isNew(pointer any) bool {
	seen := d.seen[pointer]
	d.seen[pointer] = true
	return !seen
}

func (d *declared) add(refs ...experience.Ref) {
	for _, ref := range refs {
		switch value := d.valueOf(ref).(type) {
		case *experience.Feature:
			if d.isNew(value) { // features may require each other
				d.add(value.Requires...)
				d.addActions(value.Actions...)
			}
		case *experience.ActionSet:
			if d.isNew(value) {
				d.add(value.Features...)
				d.addActions(value.Actions...)
			}
		case *experience.PawnData:
			if d.isNew(value) {
				d.add(value.InputConfig)
				d.add(value.AbilitySets...)
			}
		case *gameplay.InputConfig:
			d.actions = append(d.actions, value.Actions...)
		case *ability.Set:
			d.bindings = append(d.bindings, value.Abilities...)
		}
	}
}

func (d *declared) addActions(actions ...experience.Action) {
	for _, action := range actions {
		switch action := action.(type) {
		case experience.Sided:
			d.addActions(action.Action)
		case experience.SpawnActors:
			d.placements = append(d.placements, action.Actors...)
		case experience.AddInput:
			d.add(action.Configs...)
		case ability.AddAbilities:
			d.add(action.AbilitySets...)
		}
	}
}
