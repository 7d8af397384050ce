package experience

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
)

// AddComponents adds components to every actor of a class or of a subclass, existing and future.
// Only the authority adds one that replicates. Two actions that add one class under one name share it.
type AddComponents struct {
	To         Ref
	Components []Component
}

// Component is an engine.ComponentSpec as a file declares it.
type Component struct {
	Name     string
	Class    Ref
	Values   engine.Values
	AttachTo string
}

// Resolve implements Action.
func (action AddComponents) Resolve(r *Resolver) (Step, error) {
	target, err := r.Class(action.To, engine.ActorClass)
	if target == nil {
		return Step{}, err
	}
	key := "AddComponents " + target.ID()
	var specs []engine.ComponentSpec
	for _, c := range action.Components {
		class, err := r.Class(c.Class, engine.ComponentClass)
		if class != nil {
			spec := engine.ComponentSpec{Name: c.Name, Class: class, Values: c.Values, AttachTo: c.AttachTo}
			key += fmt.Sprintf(" %q %s %t %q {%s}", c.Name, class.ID(), spec.Replicates(), c.AttachTo, KeyOf(c.Values))
			specs, err = append(specs, spec), At(c.Class.Where, checkAddition(target, spec))
		}
		if err != nil {
			return Step{}, err
		}
	}
	// One that is attached to another of this action must come after it.
	slices.SortStableFunc(specs, func(a, b engine.ComponentSpec) int { return attachDepth(specs, a) - attachDepth(specs, b) })
	return Step{Key: key, Run: func(a *Activation) error {
		a.ForEachActor(target, func(actor *engine.Actor) (func(), error) { return a.addComponents(actor, specs) })
		return nil
	}}, nil
}

func attachDepth(specs []engine.ComponentSpec, spec engine.ComponentSpec) (depth int) {
	for ; depth < len(specs); depth++ {
		at := slices.IndexFunc(specs, func(other engine.ComponentSpec) bool { return other.Name == spec.AttachTo })
		if at < 0 {
			break
		}
		spec = specs[at]
	}
	return depth
}

func checkAddition(target *engine.Class, spec engine.ComponentSpec) error {
	taken := target.Layout().Property(spec.Name) != nil ||
		slices.ContainsFunc(target.Components(), func(c engine.ComponentSpec) bool { return c.Name == spec.Name })
	if taken {
		return fmt.Errorf("%s has a member named %s already; add the component under another name", target.Name(), spec.Name)
	}
	return spec.Validate()
}

func (a *Activation) addComponents(actor *engine.Actor, specs []engine.ComponentSpec) (takeBack func(), err error) {
	d, users := a.director, a.director.runner.componentUsers
	fromServer := !d.isServer() && (actor.IsProxy() || actor.IsTornOff())
	var added []*engine.Component
	for _, spec := range specs {
		if fromServer && spec.Replicates() || actor.IsEnding() {
			continue
		}
		c := actor.Component(spec.Name)
		if c != nil && c.Class() == spec.Class && users[c] > 0 {
			users[c]++
			added = append(added, c)
			continue
		}
		if c != nil && c.Class() == spec.Class && c.IsProxy() {
			c.End(engine.RemovedFromWorld) // a reload has stopped it replicating, and the server's word of that is on its way
		}
		c, addErr := actor.NewComponent(spec)
		if err = errors.Join(err, addErr); addErr == nil {
			users[c] = 1
			c.Own(func() { delete(users, c) })
			added = append(added, c)
			c.Register()
		}
	}
	return func() {
		for _, c := range slices.Backward(added) {
			if users[c] > 1 {
				users[c]--
			} else {
				c.End(d.runner.endReason)
			}
		}
	}, err
}
