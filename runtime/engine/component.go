package engine

import (
	"slices"
	"strconv"

	"github.com/gamehost/gamehost/runtime/schema"
)

// Component is a part of an actor.
type Component struct {
	Object
	owner  *Actor
	name   string
	placed Placed
	watch  Watchful
	// values stand in for the defaults of the class.
	values      Values
	isDefault   bool
	registered  bool
	initialized bool
}

// Watchful is implemented by a Go component that must know at once when one of its own properties may have
// changed, by a reload too. It is called only while the component is registered, and must run no game code.
type Watchful interface{ PropertyChanged(p *schema.Property) }

func (c *Component) propertyChanged(p *schema.Property) {
	if c.watch != nil && c.registered {
		c.watch.PropertyChanged(p)
	}
}

// ComponentClass is the base of every component.
var ComponentClass = baseClass(ClassSpec{
	Name: "Component", Parent: ObjectClass, Values: Values{"Replicates": false}, New: func() Instance { return new(Component) },
	Properties: []schema.Property{
		{Name: "RelativeLocation", Type: locationType, Replicate: schema.All},
		{Name: "RelativeRotation", Type: rotationType, Replicate: schema.All},
		{Name: "AttachParent", Type: refType, Replicate: schema.All, ReadOnly: "call AttachTo"},
	},
	Settings: []Setting{replicatesSetting, NamesSetting("KeepOnTravel")},
})

var (
	componentRelativeLocation = ComponentClass.layout.Property("RelativeLocation")
	componentRelativeRotation = ComponentClass.layout.Property("RelativeRotation")
	componentAttachParent     = ComponentClass.layout.Property("AttachParent")

	componentPropertyCount = len(ComponentClass.layout.Properties)
)

// MaxComponents bounds the components of one actor.
const MaxComponents = 1024

func (c *Component) componentPart() *Component { return c }

// Owner returns the actor that the component is a part of.
func (c *Component) Owner() *Actor { return c.owner }

// IsDefault reports whether the component comes with its actor's class, so that every machine makes it by itself.
func (c *Component) IsDefault() bool { return c.isDefault }

// IsRegistered reports whether the component takes part in the world.
func (c *Component) IsRegistered() bool { return c.registered }

// NewComponent adds a component that is not registered. With no name it takes its class's, and a number if need be.
func (a *Actor) NewComponent(spec ComponentSpec) (*Component, error) {
	if err := spec.Validate(); err != nil {
		return nil, err
	}
	switch {
	case a.IsEnding():
		return nil, errorAbout(a, "is being destroyed, and takes no new component")
	case len(a.components) == MaxComponents:
		return nil, errorAbout(a, "has %d components, which is the most an actor may have", MaxComponents)
	case spec.Name != "" && a.Component(spec.Name) != nil:
		return nil, errorAbout(a, "has a component named %q already", spec.Name)
	case spec.AttachTo != "" && a.Component(spec.AttachTo) == nil:
		return nil, errorAbout(a, "has no component %q to attach to", spec.AttachTo)
	}
	if spec.Name == "" {
		spec.Name = spec.Class.name
		if a.Component(spec.Name) != nil {
			spec.Name += "_" + strconv.FormatUint(a.engine.serial+1, 10)
		}
	}
	c := a.makeComponent(spec.Class.native.spec.New(), spec)
	c.construct(spec)
	return c, nil
}

// AddComponent is NewComponent, then Register.
func (a *Actor) AddComponent(spec ComponentSpec) (*Component, error) {
	c, err := a.NewComponent(spec)
	if err == nil {
		c.Register()
	}
	return c, err
}

func (a *Actor) makeComponent(instance Instance, spec ComponentSpec) *Component {
	c := instance.(interface{ componentPart() *Component }).componentPart()
	a.engine.initObject(instance, spec.Class, a.world)
	c.component, c.owner, c.name = c, a, spec.Name
	c.placed, _ = instance.(Placed)
	c.watch, _ = instance.(Watchful)
	a.unmarkQuietRow()
	// A copy on each change lets a hook add or remove components while the engine walks the old slice.
	a.components = append(slices.Clip(a.components), c)
	a.engine.counts.Components++
	return c
}

func (c *Component) construct(spec ComponentSpec) {
	c.takeSpec(spec)
	c.notify(hookConstruct, nil)
	if c.state == stateConstructing {
		c.state = stateLive
		c.refreshNetworked()
	}
}

// takeSpec sets the spec's values as defaults, so that a reload can change those that were never written.
func (c *Component) takeSpec(spec ComponentSpec) {
	c.values = spec.Values
	for _, name := range sortedNames(spec.Values) {
		var err error
		if p := c.shape.layout.Property(name); p != nil {
			err = c.record.SetDefault(p, ValueOf(spec.Values[name]))
		} else {
			err = c.SetSetting(name, spec.Values[name])
		}
		if err != nil {
			c.engine.Report(&c.Object, name, err)
		}
	}
	if spec.AttachTo != "" {
		// A Ref to a component always fits.
		_ = c.record.SetDefault(componentAttachParent, ValueOf(c.owner.Component(spec.AttachTo)))
	}
}

// StartingValue returns what p holds on a default component until it is written.
func (c *Component) StartingValue(p *schema.Property) schema.Value {
	if value, given := c.values[p.Name]; given {
		return ValueOf(value)
	}
	specs := c.owner.shape.components
	if at := componentIndex(specs, c.name); at >= 0 && p.Index == componentAttachParent.Index && specs[at].AttachTo != "" {
		return ValueOf(c.owner.Component(specs[at].AttachTo))
	}
	return p.Default()
}

// BeforeComponentRegisters sets the one function that gets each component of the actor before its OnRegister.
func (a *Actor) BeforeComponentRegisters(f func(*Component)) { a.related().beforeRegister = f }

// Register brings the component into the world, and catches it up with its actor at once.
func (c *Component) Register() {
	if c.registered || c.IsEnding() || c.owner.IsEnding() {
		return
	}
	c.registered = true
	if parent := c.AttachParent(); parent != nil {
		parent.Register()
	}
	if r := c.owner.relations; r != nil && r.beforeRegister != nil {
		r.beforeRegister(c)
	}
	c.notify(hookOnRegister, nil)
	if c.owner.state == stateLive {
		c.initialize()
	}
	if c.owner.hasBegunPlay {
		c.beginPlay()
	}
	c.refreshTick()
}

// Unregister takes the component out of the world: it stops ticking and colliding, and keeps its state.
func (c *Component) Unregister() {
	if c.registered {
		c.registered = false
		c.refreshTick()
		c.notify(hookOnUnregister, nil)
	}
}

func (c *Component) initialize() {
	if c.registered && !c.initialized {
		c.initialized = true
		c.notify(hookInitializeComponent, nil)
	}
}

func (c *Component) beginPlay() {
	if c.registered && !c.hasBegunPlay && !c.IsEnding() {
		c.begin()
	}
}

// Destroy ends the component. Doing so twice is harmless. A client cannot destroy a replicated one.
func (c *Component) Destroy() error {
	if err := c.checkDestroy(); err != nil {
		return err
	}
	c.End(Destroyed)
	return nil
}

// End is Destroy with a reason, and ends a proxy too.
func (c *Component) End(reason EndReason) {
	if c.IsEnding() {
		return
	}
	c.state = stateEnding
	if c.isDefault && reason == Destroyed {
		c.owner.related().destroyedDefaults = append(c.owner.related().destroyedDefaults, c.name)
	}
	c.endPlay(reason)
	c.Unregister()
	c.refreshNetworked()
	c.release()
	c.owner.components = slices.DeleteFunc(slices.Clone(c.owner.components), func(other *Component) bool { return other == c })
	c.owner.placementChanged()
}

func (c *Component) release() {
	if c.state != stateEnded {
		c.engine.counts.Components--
		c.end()
	}
}
