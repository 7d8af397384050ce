package ability

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Attribute declares a number of an actor, such as its health.
type Attribute struct {
	Name     string
	Default  float64
	Min, Max Bound
}

// Bound limits an attribute by a number, or by the current value of another attribute of the same set.
// The zero Bound sets no limit.
type Bound struct {
	IsSet     bool
	Value     float64
	Attribute string
}

// Values stay within this size, whatever is multiplied, so that none becomes infinite or NaN.
const largest = schema.MaxInt

type attribute struct {
	Attribute
	base, current float64
	// written is set once the base has left its default, so that a reload keeps it.
	written bool
	// settled is set once current has been worked out, and upToDate within one such pass.
	settled, upToDate bool
}

func (s *System) attribute(name string) *attribute {
	if at := slices.IndexFunc(s.attributes, func(a *attribute) bool { return a.Name == name }); at >= 0 {
		return s.attributes[at]
	}
	return nil
}

// Attribute returns an attribute's current value: its base, with the effects that last.
func (s *System) Attribute(name string) (float64, error) {
	values := s.Read(systemAttributes).Collection()
	if at, found := values.Find(schema.String(name)); found {
		return values.At(at).Float(), nil
	}
	hint := s.attributeHint(name)
	if hint == "" {
		hint = "; an AbilitySet gives attributes, and HasAttribute asks for one"
	}
	return 0, fmt.Errorf("%s has no attribute %.80q%s", s.Owner().Name(), name, hint)
}

// HasAttribute reports whether a set has given the attribute.
func (s *System) HasAttribute(name string) bool {
	_, found := s.Read(systemAttributes).Collection().Find(schema.String(name))
	return found
}

func (s *System) attributeHint(name string) string {
	var names []string
	for _, a := range amountsIn(s.Read(systemAttributes)) {
		names = append(names, a.attribute)
	}
	return suggest.Hint(name, names)
}

// warnIfMisspelt speaks only of a near miss, since an effect may well land on an actor that lacks an attribute.
func (s *System) warnIfMisspelt(user *engine.Class, name string) {
	if s.attribute(name) == nil && s.attributeHint(name) != "" {
		s.Engine().Warn(user.ID(), fmt.Sprintf("%s names the attribute %q, which %s does not have%s", user.ID(), name, s.Owner().Name(), s.attributeHint(name)))
	}
}

// BaseAttribute returns an attribute's value without the effects that last.
func (s *System) BaseAttribute(name string) (float64, error) {
	if base, _ := s.Read(systemBases).Collection().Get(schema.String(name)); !base.IsNil() {
		return base.Float(), nil
	}
	return s.Attribute(name)
}

// SetBaseAttribute sets an attribute's base, within its bounds.
func (s *System) SetBaseAttribute(name string, value float64) error {
	if err := s.checkMayChange("set an attribute"); err != nil {
		return err
	}
	if s.attribute(name) == nil {
		_, err := s.Attribute(name)
		return err
	}
	if math.IsNaN(value) {
		return errors.New("expected a number, got NaN (was something divided by zero?)")
	}
	s.changeBase(name, modifier{override: value, overridden: true})
	s.settle(nil)
	return nil
}

func (s *System) changeBase(name string, m modifier) {
	s.change(func() {
		if a := s.attribute(name); a != nil {
			a.setBase(m.apply(a.base))
		}
	})
}

func (a *attribute) setBase(value float64) { a.base, a.written = bounded(value), true }

func bounded(value float64) float64 { return max(-largest, min(largest, value)) }

// matchAttributes makes the attributes those that the grants declare. Of two with one name, the later counts.
func (s *System) matchAttributes() {
	old := s.attributes
	s.attributes = nil
	for _, g := range slices.Backward(s.grants) {
		for _, declared := range g.set.attributes {
			if s.attribute(declared.Name) != nil {
				continue
			}
			a := &attribute{Attribute: declared, base: declared.Default}
			if at := slices.IndexFunc(old, func(a *attribute) bool { return a.Name == declared.Name }); at >= 0 && old[at].written {
				a.setBase(old[at].base)
			}
			s.attributes = append(s.attributes, a)
		}
	}
}

func (s *System) limit(b Bound, otherwise float64) float64 {
	switch {
	case !b.IsSet:
		return otherwise
	case b.Attribute == "":
		return b.Value
	}
	other := s.attribute(b.Attribute)
	s.evaluate(other)
	return other.current
}

// evaluate works out an attribute's bounds first. They cannot lead back to it, since each stays within one checked set or a later one.
func (s *System) evaluate(a *attribute) {
	if a.upToDate {
		return
	}
	low, high := s.limit(a.Min, -largest), s.limit(a.Max, largest)
	if base := max(low, min(high, a.base)); base != a.base {
		a.base, a.written = base, a.written || a.settled
	}
	var total modifier
	if s.client != nil {
		s.client.addServerEffects(&total, a.Name)
	}
	for _, e := range s.effects {
		if e.period == 0 {
			e.addTo(&total, a.Name)
		}
	}
	a.current, a.settled, a.upToDate = max(low, min(high, total.apply(a.base))), true, true
}

func (s *System) evaluateAll() {
	for _, a := range s.attributes {
		a.upToDate = false
	}
	for _, a := range s.attributes {
		s.evaluate(a)
	}
}

func (s *System) publishAttributes(source engine.Instance) {
	s.evaluateAll()
	values, bases := make([]schema.Entry, len(s.attributes)), []schema.Entry(nil)
	for i, a := range s.attributes {
		values[i] = schema.Entry{Key: schema.String(a.Name), Value: schema.Float(a.current)}
		if a.base != a.current {
			bases = append(bases, schema.Entry{Key: values[i].Key, Value: schema.Float(a.base)})
		}
	}
	old := s.Read(systemAttributes)
	s.Store(systemAttributes, schema.Map(values...))
	s.Store(systemBases, schema.Map(bases...))
	s.noteAttributes(old, source)
}

// noteAttributes says nothing of an attribute that comes or goes, so that a listener always gets two numbers.
func (s *System) noteAttributes(old schema.Value, source engine.Instance) {
	values := s.Read(systemAttributes).Collection()
	for i := range values.Len() {
		if was, _ := old.Collection().Get(values.KeyAt(i)); !was.IsNil() && !was.Equal(values.At(i)) {
			s.note("OnAttributeChanged", values.KeyAt(i).Text(), values.At(i).Float(), was.Float(), engine.ValueOf(source))
		}
	}
}

// modifier is the sum of what effects do to one attribute. The zero modifier does nothing.
type modifier struct {
	add, factor, override  float64
	multiplies, overridden bool
}

func (m *modifier) multiply(factor float64) {
	if !m.multiplies {
		m.factor, m.multiplies = 1, true
	}
	m.factor = bounded(m.factor * bounded(factor))
}

func (m modifier) apply(base float64) float64 {
	switch {
	case m.overridden:
		return m.override
	case m.multiplies:
		return (base + m.add) * m.factor
	}
	return base + m.add
}
