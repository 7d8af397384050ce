package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(10, "Classes", "A module declares a class with `Class`, gives it methods, and returns it. "+
		"Wherever a class is expected, the name of such a module does too.", declareClasses)
}

type classTable struct {
	properties   []bind.Pair[schema.Property]
	rpcs         []bind.Pair[schema.RPC]
	events       []string
	components   []bind.Pair[engine.ComponentSpec]
	serverScript string
	values       engine.Values
}

var classTableType = bind.Struct("ClassTable",
	bind.Field("Properties", bind.Pairs(propertyType), "Each is a `Type`, or just its default: a number, a string, a boolean, a Vector or a Rotator.",
		func(t *classTable) *[]bind.Pair[schema.Property] { return &t.properties }),
	bind.Field("RPCs", bind.Pairs(rpcType), "Methods whose calls cross the network.",
		func(t *classTable) *[]bind.Pair[schema.RPC] { return &t.rpcs }),
	bind.Field("Events", bind.List(bind.String), "The names of the events that each instance has.",
		func(t *classTable) *[]string { return &t.events }),
	bind.Field("Components", bind.Pairs(bind.ComponentSpec), "The components of each actor. One with an inherited name replaces the inherited one. "+
		"The one named `Root`, or else the first, is the `RootComponent`.",
		func(t *classTable) *[]bind.Pair[engine.ComponentSpec] { return &t.components }),
	bind.Field("ServerScript", bind.String, "A module under `server/` that only the server loads, after the class. "+
		"It requires the class and adds methods to it, or returns a table of methods. One that replaces a method of the shared file gets a warning, "+
		"unless it keeps that method in a local, to call it.",
		func(t *classTable) *string { return &t.serverScript }),
	bind.Others("Settings, and new defaults for inherited properties.", func(t *classTable) *engine.Values { return &t.values }),
)

var classWithValues = bind.AdoptKind(machine.ConfiguredKind, bind.NewType("ClassWithValues",
	func(_ bind.Call, value lua.LValue) (*machine.Configured, error) {
		held, ok := machine.ConfiguredKind.Open(value)
		if !ok {
			return nil, bind.Expected("a class with values", value)
		}
		return held.(*machine.Configured), nil
	}, func(_ bind.Call, configured *machine.Configured) lua.LValue {
		return machine.ConfiguredKind.New(configured)
	}))

func declareClasses(t *bind.Topic) {
	t.Function("Class", "Declares a class, at the top level of a module. `Hero.Super` is its parent: `Hero.Super.BeginPlay(self)` "+
		"runs the parent's method, and is safe for any hook. Reading a property or a setting from the class gives its default. "+
		"What a class declares shadows any member of its bases. For an editor to complete `self`, write `---@class Hero: Actor` above it.",
		bind.TryFn3(bind.String.Named("name"), bind.Subclass(engine.ObjectClass).Named("parent"), classTableType.Optional().Named("declaration"),
			bind.Subclass(engine.ObjectClass).As("any"), declareClass)).
		Example(`---@class Hero: Actor
local Hero = Class("Hero", Actor, {
  NetCullDistance = 80,
  Properties = {
    Speed = 6,
    Health = Type.Int{ Default = 100, Min = 0, Max = 100, Replicate = "All" },
  },
  RPCs = { Heal = Rpc.Server{ Type.Int{ Min = 1, Max = 10 }, Rate = 5 } },
  Events = { "OnDied" },
})

function Hero:Heal(amount) self.Health = self.Health + amount end

return Hero`)
	classWithValues.In(t, "A component's class that was called with values, as in `Collider{ Radius = 0.5, AttachTo = \"Body\" }`. "+
		"The values stand in for the class's defaults, and `AttachTo` names another component of the actor.").
		Operator("call", "A copy with more values.", bind.Fn2(bind.Context, bind.Lua.As("table").Named("values"), classWithValues.Type,
			func(base *machine.Configured, c bind.Call, values lua.LValue) *machine.Configured {
				if values.Type() != lua.LTTable {
					c.Check(bind.Expected("more values, in { }", values))
				}
				return c.Configure(c.L, base, values)
			}))
}

func declareClass(c bind.Call, name string, parent *engine.Class, table classTable) (*engine.Class, error) {
	spec := engine.ClassSpec{Name: name, Parent: parent, Events: table.events, Values: table.values}
	if err := c.ReadTableSettings(c.L, parent, c.L.Get(3), spec.Values); err != nil {
		return nil, err
	}
	var problems []error
	checkName := func(section string, key any, name string) string {
		if !machine.IsIdentifier(name) || name == "Super" {
			problems = append(problems, c.Place().In(section, key).Errorf("%.60q cannot name a member: use letters, digits and _", name))
		}
		return name
	}
	for _, p := range table.properties {
		p.Value.Name = checkName("Properties", p.Name, p.Name)
		spec.Properties = append(spec.Properties, p.Value)
	}
	for _, rpc := range table.rpcs {
		rpc.Value.Name = checkName("RPCs", rpc.Name, rpc.Name)
		spec.RPCs = append(spec.RPCs, rpc.Value)
	}
	for _, component := range table.components {
		component.Value.Name = checkName("Components", component.Name, component.Name)
		spec.Components = append(spec.Components, component.Value)
	}
	for i, event := range table.events {
		checkName("Events", i+1, event)
	}
	if len(problems) > 0 {
		return nil, problems[0]
	}
	return c.DeclareClass(machine.Declaration{Spec: spec, ServerScript: table.serverScript, Place: c.Place()})
}
