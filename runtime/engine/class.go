package engine

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/schema"
)

// ClassSpec declares a class.
type ClassSpec struct {
	Name string
	// Module is the script module that declares the class, and empty for a Go class.
	Module string
	Parent *Class
	// New makes the Go value of an instance, which embeds the parent's as its first field.
	// Nil takes the parent's.
	New func() Instance

	Properties []schema.Property
	RPCs       []schema.RPC
	Events     []string
	// Components are made for every instance. One with an inherited name replaces the inherited one.
	Components []ComponentSpec
	// FollowsActor makes a component replicate when its actor does, without being a reason for the actor to.
	FollowsActor bool
	// Settings are new settings that this class understands.
	Settings []Setting
	// Values holds settings, and new defaults for inherited properties, by name.
	Values Values

	// Methods may be overridden by a subclass.
	Methods map[string]Method
	// Always run before the method of the same name whenever the engine calls it, whatever overrides it.
	Always map[string]Method
}

// Values sets properties and settings by name. A property takes anything that ValueOf does.
type Values map[string]any

// ComponentSpec describes a component to add to an actor.
type ComponentSpec struct {
	Name   string
	Class  *Class
	Values Values
	// AttachTo names the component that this one is attached to.
	AttachTo string
}

// Class describes a kind of object. A Go class may be shared by every room of a process.
// A class that is redefined belongs to one engine, and keeps its identity.
type Class struct {
	name, module string
	removed      bool
	*shape
}

// shape is one definition of a class. An instance keeps its own until the engine migrates it.
type shape struct {
	spec       ClassSpec
	parent     *Class
	ancestors  []*Class // from the root down to the class itself
	native     *Class   // the nearest ancestor with a Go type of its own
	layout     *schema.Layout
	events     []string
	components []ComponentSpec
	settings   Settings
	known      map[string]Setting
	// followsActor is inherited by a subclass that declares nothing more to replicate.
	followsActor bool
	newer        newerMembers

	methods          map[string]Method
	chains           map[string][]Method
	hooks            [hookCount][]Method
	onRep, onChanged schema.Mask
}

const maxClassDepth = 64

// NewClass checks spec and makes a class of it.
func NewClass(spec ClassSpec) (*Class, error) {
	c := &Class{name: spec.Name, module: spec.Module}
	if _, err := c.Redefine(spec); err != nil {
		return nil, err
	}
	return c, nil
}

// MustClass is NewClass for a package-level variable. It panics if spec is wrong.
func MustClass(spec ClassSpec) *Class {
	c, err := NewClass(spec)
	if err != nil {
		panic(err)
	}
	return c
}

// baseClass declares Object, Actor or Component, which NewClass needs in order to check a class's components.
func baseClass(spec ClassSpec) *Class {
	c := &Class{name: spec.Name}
	s, err := c.define(spec)
	if err != nil {
		panic(err)
	}
	c.shape = s
	c.SetMethods(nil)
	return c
}

// Redefine gives the class a new definition under the same name, and returns what puts the old one
// back. Subclasses must be redefined after it. Live instances change at Engine.Migrate.
func (c *Class) Redefine(spec ClassSpec) (undo func(), err error) {
	if spec.Parent == nil {
		return nil, fmt.Errorf("class %s needs a parent, such as Actor", c.name)
	}
	s, err := c.define(spec)
	if err == nil {
		err = s.defineComponents(spec.Parent.shape)
	}
	if err != nil {
		return nil, fmt.Errorf("class %s: %w", c.name, err)
	}
	old := c.shape
	c.shape = s
	c.SetMethods(spec.Methods)
	return func() { c.shape = old }, nil
}

func (c *Class) define(spec ClassSpec) (*shape, error) {
	parent := &shape{settings: Settings{}, known: map[string]Setting{}}
	if spec.Parent != nil {
		parent = spec.Parent.shape
	}
	if slices.Contains(parent.ancestors, c) {
		return nil, errors.New("it cannot be its own ancestor")
	}
	if len(parent.ancestors) == maxClassDepth {
		return nil, fmt.Errorf("it has more than %d ancestors", maxClassDepth)
	}
	s := &shape{
		spec: spec, parent: spec.Parent, native: parent.native,
		ancestors: append(slices.Clone(parent.ancestors), c),
		events:    slices.Compact(slices.Sorted(slices.Values(slices.Concat(parent.events, spec.Events)))),
		newer:     parent.newer.extend(c, spec),
	}
	if spec.New != nil {
		s.native = c
	}
	if err := checkMemberNames(spec); err != nil {
		return nil, err
	}
	defaults, err := s.defineSettings(parent)
	if err != nil {
		return nil, err
	}
	s.layout, err = schema.NewLayout(parent.layout,
		schema.Declaration{Class: c.ID(), Properties: spec.Properties, RPCs: spec.RPCs, Defaults: defaults})
	return s, err
}

// declaredNames returns the names of the spec's events, properties, RPCs and components.
func declaredNames(spec ClassSpec) []string {
	names := slices.Clone(spec.Events)
	for _, p := range spec.Properties {
		names = append(names, p.Name)
	}
	for _, r := range spec.RPCs {
		names = append(names, r.Name)
	}
	for _, c := range spec.Components {
		names = append(names, c.Name)
	}
	return names
}

func checkMemberNames(spec ClassSpec) error {
	names := declaredNames(spec)
	slices.Sort(names)
	for i := 1; i < len(names); i++ {
		if names[i] == names[i-1] {
			return fmt.Errorf("%q is declared twice; properties, RPCs, events and components share one set of names", names[i])
		}
	}
	return nil
}

func (s *shape) defineComponents(parent *shape) error {
	s.components = slices.Clone(parent.components)
	if len(s.spec.Components) > 0 && !slices.Contains(s.ancestors, ActorClass) {
		return errors.New("only an actor has Components")
	}
	for _, spec := range s.spec.Components {
		if err := spec.Validate(); err != nil {
			return err
		}
		if at := componentIndex(s.components, spec.Name); at >= 0 {
			s.components[at] = spec
		} else {
			s.components = append(s.components, spec)
		}
	}
	for _, spec := range s.components {
		for link, steps := spec, 0; link.AttachTo != ""; steps++ {
			at := componentIndex(s.components, link.AttachTo)
			if at < 0 {
				return fmt.Errorf("component %s is attached to %q, which the class does not have", link.Name, link.AttachTo)
			}
			if steps == len(s.components) {
				return fmt.Errorf("component %s is attached in a circle", spec.Name)
			}
			link = s.components[at]
		}
	}
	return nil
}

func componentIndex(specs []ComponentSpec, name string) int {
	return slices.IndexFunc(specs, func(c ComponentSpec) bool { return c.Name == name })
}

// Validate reports what is wrong with the spec.
func (spec ComponentSpec) Validate() error {
	err := spec.Class.Require(ComponentClass)
	if err == nil {
		err = spec.Class.CheckValues(spec.Values)
	}
	if err != nil {
		return fmt.Errorf("component %s: %w", spec.Name, err)
	}
	return nil
}

// SetMethods replaces the class's own methods and takes the inherited ones afresh,
// so call it for a parent before its subclasses.
func (c *Class) SetMethods(own map[string]Method) {
	s := c.shape
	s.spec.Methods, s.methods, s.chains = own, map[string]Method{}, map[string][]Method{}
	if s.parent != nil {
		maps.Copy(s.methods, s.parent.methods)
	}
	maps.Copy(s.methods, own)
	for _, ancestor := range s.ancestors {
		for name, m := range ancestor.spec.Always {
			s.chains[name] = append(s.chains[name], m)
		}
	}
	for name, m := range s.methods {
		s.chains[name] = append(s.chains[name], m)
	}
	for h, name := range hookNames {
		s.hooks[h] = s.chains[name]
	}
	s.onRep, s.onChanged = schema.Mask{}, schema.Mask{}
	for name := range s.chains {
		s.markNoticed(&s.onRep, name, "OnRep_")
		s.markNoticed(&s.onChanged, name, "OnChanged_")
	}
	if s.chains["OnChanged_Location"] != nil {
		moveHandlersSet.Add(1)
	}
}

func (s *shape) markNoticed(noticed *schema.Mask, method, prefix string) {
	if name, isNotice := strings.CutPrefix(method, prefix); isNotice {
		for _, p := range s.layout.Properties {
			if p.Name == name && !s.isHiddenNewer(p) {
				noticed.Add(p.Index)
			}
		}
	}
}

// Name returns the name that the class was declared with.
func (c *Class) Name() string { return c.name }

// Module returns the script module that declares the class, or "" for a Go class.
func (c *Class) Module() string { return c.module }

// ID identifies the class on every machine: "module:Name", or the bare name of a Go class.
func (c *Class) ID() string {
	if c.module == "" {
		return c.name
	}
	return c.module + ":" + c.name
}

// Parent returns the class that c extends, or nil for ObjectClass.
func (c *Class) Parent() *Class { return c.parent }

// Layout returns the class's properties and RPCs. A redefinition makes a new one.
func (c *Class) Layout() *schema.Layout { return c.layout }

// Events returns the names of the class's events, inherited ones included. Do not change them.
func (c *Class) Events() []string { return c.events }

// Components returns the default components, inherited ones included. Do not change them.
func (c *Class) Components() []ComponentSpec { return c.components }

// Settings returns the class's settings. Do not change them.
func (c *Class) Settings() *Settings { return &c.settings }

// OwnMethods returns the methods that the class itself declares. Do not change them.
func (c *Class) OwnMethods() map[string]Method { return c.spec.Methods }

// Method returns the method of that name, inherited or not, or nil.
func (c *Class) Method(name string) Method { return c.methods[name] }

// IsA reports whether c is base or a subclass of it.
func (c *Class) IsA(base *Class) bool {
	depth := len(base.ancestors) - 1
	return depth < len(c.ancestors) && c.ancestors[depth] == base
}

// Require returns an error for a designer unless c is base or a subclass of it, and no reload has removed it.
func (c *Class) Require(base *Class) error {
	switch {
	case c == nil:
		return fmt.Errorf("expected a subclass of %s, got nothing", base.name)
	case c.removed: // a pool, say, still holds it
		return fmt.Errorf("the class %s was removed by a reload", c.name)
	case !c.IsA(base) && c == c.native:
		return fmt.Errorf("expected a subclass of %s, got %s", base.name, c.name)
	case !c.IsA(base):
		return fmt.Errorf("expected a subclass of %s, but %s extends %s", base.name, c.name, c.native.name)
	}
	return nil
}

// Admits makes a class the Target of a Ref.
func (c *Class) Admits(r schema.Referent) bool {
	instance, ok := r.(Instance)
	return ok && instance.Base().class.IsA(c)
}

// CheckValues reports the first of values that an instance would refuse.
func (c *Class) CheckValues(values Values) error {
	for _, name := range sortedNames(values) {
		var err error
		if p := c.layout.Property(name); p != nil {
			if err = errIfReadOnly(p); err == nil {
				_, err = p.Type.Coerce(ValueOf(values[name]))
			}
		} else if setting, found := c.known[name]; found {
			_, err = setting.Check(values[name])
		} else {
			return c.errNoValue(name)
		}
		if err != nil {
			return fmt.Errorf("%s.%s: %w", c.name, name, err)
		}
	}
	return nil
}

func (c *Class) errNoValue(name string) error {
	return fmt.Errorf("%s has no property %q%s", c.name, name,
		suggest.Hint(name, append(c.layout.PropertyNames(), c.SettingNames()...)))
}

func (c *Class) errNoMethod(name string) error {
	return fmt.Errorf("%s has no method %q%s", c.name, name, suggest.Hint(name, sortedNames(c.methods)))
}

func sortedNames[M ~map[string]V, V any](m M) []string {
	if len(m) == 0 {
		return nil
	}
	names := slices.AppendSeq(make([]string, 0, len(m)), maps.Keys(m))
	slices.Sort(names)
	return names
}
