package gameplay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// A player takes some of its PlayerState's values into the next world. They travel by name: "Coins" is a
// property of the state, and "Bag.Keys" a property of its component Bag.

func keptNames(o *engine.Object) []string { return o.Setting("KeepOnTravel").([]string) }

func (s *PlayerState) checkKeptNames() error {
	for _, name := range keptNames(&s.Object) {
		if s.Layout().Property(name) != nil || s.Component(name) != nil {
			continue
		}
		known := s.Layout().PropertyNames()
		for _, c := range s.Components() {
			known = append(known, c.Name())
		}
		return fmt.Errorf("%s lists %q under KeepOnTravel, but has no such property%s",
			s.Class().Name(), name, cmp.Or(suggest.Hint(name, known), "; a component that is added in play takes a KeepOnTravel of its own"))
	}
	return nil
}

// keptProperties returns those that a component lists itself. If it lists none, and the state lists the
// component, they are all that its class adds.
func (s *PlayerState) keptProperties(c *engine.Component) (kept []*schema.Property) {
	names := keptNames(&c.Object)
	keepsAll := len(names) == 0 && slices.Contains(keptNames(&s.Object), c.Name())
	for _, p := range c.Layout().Properties {
		isAdded := p.Index >= len(engine.ComponentClass.Layout().Properties) && p.ReadOnly == ""
		if keepsAll && isAdded || slices.Contains(names, p.Name) {
			kept = append(kept, p)
		}
	}
	return kept
}

func (s *PlayerState) travellingValues() engine.Values {
	values := engine.Values{}
	for _, name := range slices.Concat(keptNames(&s.Object), []string{"PlayerName", "IsSpectator"}) {
		if s.Layout().Property(name) != nil {
			values[name] = s.Get(name).Clone()
		}
	}
	for _, c := range s.Components() {
		for _, p := range s.keptProperties(c) {
			values[c.Name()+"."+p.Name] = c.Read(p).Clone()
		}
	}
	return values
}

// PrepareForTravel notes the values that each player will take along. Call it before the experience's actions
// are undone, since that destroys the components that they added.
func (g *Game) PrepareForTravel() {
	for _, p := range g.players {
		if p.controller != nil && p.controller.PlayerState() != nil {
			state := p.controller.PlayerState()
			state.valuesBeforeUnload = state.travellingValues()
		}
	}
}

// unpack takes the values that this world's PlayerState class has a property for. The rest wait for their
// components, which the experience may add later.
func (s *PlayerState) unpack(values engine.Values) {
	s.travelValues = values
	s.takeTravelValues(&s.Object, "")
	for _, c := range s.Components() {
		s.takeTravelValues(&c.Object, c.Name()+".")
	}
}

func (s *PlayerState) takeTravelValues(o *engine.Object, prefix string) {
	for _, p := range o.Layout().Properties {
		if value, found := s.travelValues[prefix+p.Name]; found && o.Layout().Property(p.Name) == p {
			delete(s.travelValues, prefix+p.Name)
			o.Store(p, value)
		}
	}
}

func (s *PlayerState) unpackComponent(c *engine.Component) {
	for _, name := range keptNames(&c.Object) {
		if c.Layout().Property(name) == nil {
			s.Engine().Report(&c.Object, "KeepOnTravel", fmt.Errorf("%s lists %q under KeepOnTravel, but has no such property%s",
				c.Class().Name(), name, suggest.Hint(name, c.Layout().PropertyNames())))
		}
	}
	s.takeTravelValues(&c.Object, c.Name()+".")
}
