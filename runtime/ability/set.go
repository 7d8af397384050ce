package ability

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/tags"
)

// Set is attributes, tags, effects and abilities that are given and taken back together, as a file declares them.
type Set struct {
	Attributes []Attribute
	Tags       []string
	// Effects must last; an instant one could not be taken back.
	Effects   []experience.Ref
	Abilities []Binding
}

// Binding is an ability of a set, with the input action that activates it, if any.
type Binding struct {
	Class experience.Ref
	Input string
}

const maxSetEntries = 256

// Validate reports the first thing wrong with what the set says by itself.
func (set *Set) Validate() error {
	if max(len(set.Attributes), len(set.Tags), len(set.Effects), len(set.Abilities)) > maxSetEntries {
		return fmt.Errorf("an AbilitySet may have %d each of Attributes, Tags, Effects and Abilities", maxSetEntries)
	}
	for _, tag := range set.Tags {
		if err := tags.Check(tag); err != nil {
			return fmt.Errorf("in Tags: %w", err)
		}
	}
	checked := map[string]bool{}
	for _, a := range set.Attributes {
		if err := set.checkAttribute(a, nil, checked); err != nil {
			return fmt.Errorf("attribute %.80s: %w", a.Name, err)
		}
	}
	return nil
}

func (set *Set) checkAttribute(a Attribute, path []string, checked map[string]bool) error {
	isNumber := func(b Bound) bool { return b.IsSet && b.Attribute == "" }
	switch {
	case slices.Contains(path, a.Name):
		return fmt.Errorf("bounds go in a circle: %s -> %s", strings.Join(path, " -> "), a.Name)
	case checked[a.Name]:
		return nil
	case a.Name == "" || len(a.Name) > tags.MaxLength:
		return fmt.Errorf("a name has from 1 to %d characters", tags.MaxLength)
	case math.IsNaN(a.Min.Value) || math.IsNaN(a.Max.Value) || a.Min.Value > largest || a.Max.Value < -largest || a.Default != bounded(a.Default):
		return errors.New("its Default and its bounds must be ordinary numbers")
	case isNumber(a.Min) && isNumber(a.Max) && a.Min.Value > a.Max.Value:
		return fmt.Errorf("its Min of %g is above its Max of %g", a.Min.Value, a.Max.Value)
	}
	for _, bound := range [...]string{a.Min.Attribute, a.Max.Attribute} {
		if bound == "" {
			continue
		}
		var names []string
		for _, other := range set.Attributes {
			names = append(names, other.Name)
		}
		at := slices.Index(names, bound)
		if at < 0 {
			return fmt.Errorf("its bound %.80q is not an attribute of this set%s", bound, suggest.Hint(bound, names))
		}
		if err := set.checkAttribute(set.Attributes[at], append(path, a.Name), checked); err != nil {
			return err
		}
	}
	checked[a.Name] = true
	return nil
}

// resolvedSet is a Set with its classes found. It is a gameplay.Grant.
type resolvedSet struct {
	key        string
	attributes []Attribute
	tags       []string
	effects    []*engine.Class
	abilities  []resolvedBinding
}

type resolvedBinding struct {
	class *engine.Class
	input string
}

// ResolveGrant implements experience.GrantSource.
func (set *Set) ResolveGrant(r *experience.Resolver) (gameplay.Grant, error) {
	resolved, err := set.resolve(r)
	if err != nil {
		return nil, err
	}
	return resolved, nil
}

func (set *Set) resolve(r *experience.Resolver) (*resolvedSet, error) {
	if err := set.Validate(); err != nil {
		return nil, err
	}
	resolved := &resolvedSet{attributes: set.Attributes, tags: set.Tags, key: fmt.Sprintf("%v %q", set.Attributes, set.Tags)}
	for _, ref := range set.Effects {
		class, err := r.Class(ref, EffectClass)
		if class != nil {
			resolved.effects, resolved.key = append(resolved.effects, class), resolved.key+" "+class.ID()
			if class.SettingValue("Duration") == 0.0 {
				err = fmt.Errorf("%s is instant, so a set could not take it back; give it a Duration, or math.huge for no end", class.Name())
			}
		}
		if err != nil {
			return nil, experience.At(ref.Where, err)
		}
	}
	for _, binding := range set.Abilities {
		class, err := r.Class(binding.Class, AbilityClass)
		if err != nil {
			return nil, err
		}
		if class != nil {
			resolved.abilities = append(resolved.abilities, resolvedBinding{class, binding.Input})
			resolved.key += fmt.Sprintf(" %s %q %v %v", class.ID(), binding.Input, class.SettingValue("ActivateOnGrant"), isPredicted(class))
		}
	}
	return resolved, nil
}

func (set *resolvedSet) Key() string { return set.key }

func (set *resolvedSet) Give(pawn *gameplay.Pawn) (takeBack func(), err error) {
	return giveAll(&pawn.Actor, set)
}

// AddAbilities is the action that gives sets to every actor of a class, existing and future.
// One that has no ability system gets one, for as long as it holds a set.
type AddAbilities struct {
	To          experience.Ref
	AbilitySets []experience.Ref
}

// Resolve implements experience.Action.
func (action AddAbilities) Resolve(r *experience.Resolver) (experience.Step, error) {
	target, err := r.Class(action.To, engine.ActorClass)
	if target == nil {
		return experience.Step{}, err
	}
	key := "AddAbilities " + target.ID()
	var sets []*resolvedSet
	for _, ref := range action.AbilitySets {
		set, err := resolveRef(r, ref)
		if err != nil {
			return experience.Step{}, err
		}
		if set != nil {
			sets, key = append(sets, set), key+" {"+set.key+"}"
		}
	}
	return experience.Step{Key: key, Run: func(a *experience.Activation) error {
		a.ForEachActor(target, func(actor *engine.Actor) (func(), error) { return giveAll(actor, sets...) })
		return nil
	}}, nil
}

// resolveRef returns nil where experience.Resolve finds nothing.
func resolveRef(r *experience.Resolver, ref experience.Ref) (*resolvedSet, error) {
	set, found, err := experience.Resolve[*Set](r, ref, "an AbilitySet")
	if !found {
		return nil, err
	}
	resolved, err := set.resolve(r)
	return resolved, experience.At(ref.Where, err)
}
