package schema

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gamehost/gamehost/internal/suggest"
)

// MaxRPCs bounds the RPCs of a class, inherited ones included; MaxParams, the arguments of each.
const (
	MaxRPCs   = 256
	MaxParams = 32
)

// Declaration is what one class adds to its parent's Layout.
type Declaration struct {
	// Class identifies the declaring class from one reload to the next.
	Class      string
	Properties []Property
	RPCs       []RPC
	// Defaults are new starting values for inherited properties.
	Defaults map[string]Value
}

// Layout is every property and RPC of a class, the inherited ones first. It never changes.
// A member with an inherited name hides the inherited one, which keeps its place and its value.
type Layout struct {
	Properties []*Property
	RPCs       []*RPC

	properties map[string]*Property
	rpcs       map[string]*RPC
	numbers    []float64
	pointers   []any
}

// NewLayout extends parent, which may be nil.
func NewLayout(parent *Layout, d Declaration) (*Layout, error) {
	l := &Layout{properties: map[string]*Property{}, rpcs: map[string]*RPC{}}
	if parent != nil {
		l.Properties, l.RPCs = slices.Clone(parent.Properties), slices.Clone(parent.RPCs)
		l.properties, l.rpcs = maps.Clone(parent.properties), maps.Clone(parent.rpcs)
		l.numbers, l.pointers = slices.Clone(parent.numbers), slices.Clone(parent.pointers)
	}
	for _, p := range d.Properties {
		p.declaredBy = d.Class
		if err := l.addProperty(p); err != nil {
			return nil, fmt.Errorf("property %s: %w", p.Name, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(d.Defaults)) {
		if err := l.setDefault(name, d.Defaults[name]); err != nil {
			return nil, err
		}
	}
	for _, r := range d.RPCs {
		if err := l.addRPC(r); err != nil {
			return nil, fmt.Errorf("RPC %s: %w", r.Name, err)
		}
	}
	return l, nil
}

func (l *Layout) addProperty(p Property) error {
	if err := p.Type.Validate(); err != nil {
		return err
	}
	if len(l.Properties) == MaxProperties {
		return fmt.Errorf("a class may have %d properties, inherited ones included; group some in a Struct or a component", MaxProperties)
	}
	if (p.Replicate == Custom) != (p.VisibleTo != nil) {
		return errors.New("the Custom condition and VisibleTo go together")
	}
	p.Index, p.number, p.pointer = len(l.Properties), len(l.numbers), len(l.pointers)
	numbers, pointers := storageOf(p.Type.Kind)
	l.numbers, l.pointers = append(l.numbers, make([]float64, numbers)...), append(l.pointers, make([]any, pointers)...)
	l.Properties = append(l.Properties, nil)
	l.install(p, p.Type.New())
	return nil
}

func (l *Layout) setDefault(name string, v Value) error {
	p := l.properties[name]
	if p == nil {
		return fmt.Errorf("there is no property %q%s", name, suggest.Hint(name, l.PropertyNames()))
	}
	v, err := p.Type.convert(v, refuseRange)
	if err != nil {
		return fmt.Errorf("the default of %s: %w", name, err)
	}
	l.install(*p, v)
	return nil
}

func (l *Layout) install(p Property, initial Value) {
	p.initial = initial
	l.Properties[p.Index], l.properties[p.Name] = &p, &p
	if !p.Type.Kind.IsCollection() { // a record copies a collection when it is first read
		(&Record{numbers: l.numbers, pointers: l.pointers}).store(&p, initial)
	}
}

func (l *Layout) addRPC(r RPC) error {
	switch {
	case len(l.RPCs) == MaxRPCs:
		return fmt.Errorf("a class may have %d RPCs, inherited ones included", MaxRPCs)
	case len(r.Params) > MaxParams:
		return fmt.Errorf("an RPC may have %d arguments; group some in a Struct", MaxParams)
	case r.Rate < 0 || r.Rate-r.Rate != 0:
		return errors.New("its Rate must be a number of calls a second, above zero")
	case r.Kind != ServerRPC && (r.Rate != 0 || r.Validate != nil):
		return errors.New("only a Server RPC takes Rate and Validate")
	}
	for i, param := range r.Params {
		if err := param.Validate(); err != nil {
			return fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	r.Index = len(l.RPCs)
	l.RPCs, l.rpcs[r.Name] = append(l.RPCs, &r), &r
	return nil
}

// Property returns the property that name means, or nil.
func (l *Layout) Property(name string) *Property { return l.properties[name] }

// RPC returns the RPC that name means, or nil.
func (l *Layout) RPC(name string) *RPC { return l.rpcs[name] }

// PropertyNames returns the names in alphabetical order.
func (l *Layout) PropertyNames() []string { return slices.Sorted(maps.Keys(l.properties)) }

// Predecessor returns the property of l whose value p takes over when a reload replaces l, or nil.
func (l *Layout) Predecessor(p *Property, in *Layout) *Property {
	visible := in.properties[p.Name] == p
	for _, old := range l.Properties {
		if old.Name == p.Name && old.declaredBy == p.declaredBy {
			return old
		}
	}
	if old := l.properties[p.Name]; old != nil && visible {
		return old
	}
	return l.properties[p.RenamedFrom]
}
