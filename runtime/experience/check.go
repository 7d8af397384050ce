package experience

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/gameplay"
)

// CheckAll is Check that goes on after a mistake: it reports the first thing wrong with each part of an experience.
func (d *Director) CheckAll(name string) []error {
	def, err := d.resolver.source.Experience(name)
	if err != nil {
		return []error{err}
	}
	r, placements := &d.resolver, def.Actors
	_, err = r.Class(def.GameMode, gameplay.GameModeClass)
	problems := []error{err}
	if def.Map.Module != "" {
		_, placed, err := r.source.Map(name, def.Map.Module)
		placements, problems = slices.Concat(placed, placements), append(problems, At(def.Map.Where, err))
	}
	for _, placement := range placements {
		_, err := r.actors([]Placement{placement})
		problems = append(problems, err)
	}
	for _, subsystem := range def.Subsystems {
		_, err := r.subsystems([]Ref{subsystem})
		problems = append(problems, err)
	}
	problems = append(problems, r.checkParts(def)...)
	return slices.DeleteFunc(append(problems, d.Check(name)), func(err error) bool { return err == nil })
}

// CheckModule reports what is wrong with the feature, the action set or the pawn data that a module returns, if it does.
func (d *Director) CheckModule(name string) []error {
	value, err := d.resolver.source.Module(name)
	if err != nil {
		return []error{err}
	}
	var def Definition
	switch value := value.(type) {
	case *Feature:
		def = Definition{Features: append(slices.Clone(value.Requires), Ref{Module: name}), Actions: value.Actions}
	case *ActionSet:
		def = Definition{Features: value.Features, Actions: value.Actions}
	case *PawnData:
		def = Definition{PawnData: Ref{Value: value}}
	}
	return d.resolver.checkParts(&def)
}

func (r *Resolver) checkParts(def *Definition) (problems []error) {
	parts := []Definition{{PawnData: def.PawnData}}
	if data, found, _ := Resolve[*PawnData](r, def.PawnData, ""); found {
		for _, field := range []PawnData{{CameraMode: data.CameraMode}, {InputConfig: data.InputConfig}, {AbilitySets: data.AbilitySets}} {
			parts = append(parts, Definition{PawnData: Ref{Value: &field}})
		}
	}
	for _, feature := range def.Features {
		parts = append(parts, Definition{Features: []Ref{feature}})
	}
	for _, set := range def.ActionSets {
		parts = append(parts, Definition{ActionSets: []Ref{set}})
	}
	for _, action := range def.Actions {
		parts = append(parts, Definition{Actions: []Action{action}})
	}
	for _, part := range parts {
		if _, err := r.plan(&part, nil); err != nil {
			problems = append(problems, err)
		}
	}
	return problems
}
