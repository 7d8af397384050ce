package api

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(20, "Properties", "A property has a type, and a write of anything else is an error on its own line. "+
		"Lists, maps and structs act as tables do, with `#`, `ipairs`, `pairs`, `unpack` and `table.*`. A write inside one replicates, "+
		"and storing one copies it: a later write to the original, or to an element that was removed, does not reach the copy.", declareProperties)
}

// typeKind holds a property that has no name yet.
var typeKind = bind.NewKind[*schema.Property]("PropertyType")

// bareTypes tells which kind each function of Type stands for when it is not called.
var bareTypes = map[lua.LValue]schema.Kind{}

var propertyType = bind.NewType("PropertyType|function|number|string|boolean|Vector|Rotator", readProperty, nil)

// elementType is the type of an element, a field or an argument.
var elementType = bind.Convert(propertyType, func(_ bind.Call, p schema.Property) (*schema.Type, error) {
	if p.Replicate != schema.NotReplicated || p.RenamedFrom != "" {
		return nil, errors.New("only a whole property takes Replicate and RenamedFrom")
	}
	return p.Type, nil
})

func readProperty(c bind.Call, value lua.LValue) (p schema.Property, err error) {
	if declared, ok := typeKind.Open(value); ok {
		return *declared, nil
	}
	if bare := bareNameTypes[value]; bare != nil {
		return schema.Property{Type: bare}, nil
	}
	p.Type = &schema.Type{Kind: bareTypes[value]}
	if p.Type.Kind == schema.KindNil {
		p.Type.Default, _ = c.ToSchema(value) // what does not convert is refused below
		p.Type.Kind = p.Type.Default.Kind()
		switch {
		case p.Type.Kind.IsCollection():
			return p, errors.New("a table needs a type, such as Type.List{ Of = Type.Int } or Type.Struct{ Fields = { ... } }")
		case p.Type.Kind == schema.KindNil, p.Type.Kind == schema.KindRef:
			return p, bind.Expected("a type, such as Type.Int, or a default value", value)
		}
	}
	return p, p.Type.Validate()
}

// typeOptions is the table of any function of Type. Each takes only the parts that suit it.
type typeOptions struct {
	schema.Type
	min, max    float64
	fields      []bind.Pair[*schema.Type]
	replication replication
	renamedFrom string
}

type replication struct {
	condition schema.Condition
	visibleTo func(self, viewer schema.Referent) bool
}

var conditionType = bind.Enum[schema.Condition]("All", "OwnerOnly", "SkipOwner", "InitialOnly", "InitialOrOwner", "SimulatedOnly", "AutonomousOnly", "Team")

var replicationType = bind.NewType(conditionType.Type+"|fun(self: any, viewer: any): any", func(c bind.Call, value lua.LValue) (replication, error) {
	fn, isFunction := value.(*lua.LFunction)
	if !isFunction {
		condition, err := conditionType.Read(c, value)
		return replication{condition: schema.All + condition}, err
	}
	decide := c.HeldFunction(fn)
	return replication{schema.Custom, func(self, viewer schema.Referent) bool {
		result, _ := self.(engine.Instance).Base().Invoke("Replicate", decide, viewer)
		return machine.IsTrue(result)
	}}, nil
}, nil)

type typeOption = bind.Part[typeOptions]

func defaultOption(typeName, doc string) typeOption {
	read := func(c bind.Call, value lua.LValue) (schema.Value, error) { return c.ToSchema(value) }
	return bind.Field("Default", bind.NewType(typeName, read, nil), doc, func(o *typeOptions) *schema.Value { return &o.Default })
}

func lengthOption(unit string) typeOption {
	return bind.Field("MaxLength", bind.Int, fmt.Sprintf("The most %s; %d if left out.", unit, schema.DefaultMaxLength),
		func(o *typeOptions) *int { return &o.MaxLength })
}

var (
	minOption = bind.Field("Min", bind.Number.Or(math.Inf(-1)), "A property is clamped to this; an RPC refuses less.",
		func(o *typeOptions) *float64 { return &o.min })
	maxOption = bind.Field("Max", bind.Number.Or(math.Inf(1)), "A property is clamped to this; an RPC refuses more.",
		func(o *typeOptions) *float64 { return &o.max })
	precisionOption = bind.Field("Precision", bind.Number, "The step to which it is rounded for sending, such as 0.01; exact if left out.",
		func(o *typeOptions) *float64 { return &o.Precision })
	ofOption = bind.Required("Of", elementType, "The type of the elements.", func(o *typeOptions) **schema.Type { return &o.Of })

	propertyOptions = []typeOption{
		bind.Field("Replicate", replicationType, "Which clients are sent the property; none if left out.",
			func(o *typeOptions) *replication { return &o.replication }),
		bind.Field("RenamedFrom", bind.String, "The former name, under which a reload finds the live values.",
			func(o *typeOptions) *string { return &o.renamedFrom }),
	}
)

func declareProperties(t *bind.Topic) {
	types := t.Namespace("Type", "The types of properties and of RPC arguments. Each is written bare, as `Type.Int`, or called with options.")
	overrides := map[schema.Kind]func(bind.Call, *typeOptions, lua.LValue) error{}
	declare := func(kind schema.Kind, doc string, options ...typeOption) *bind.Entry {
		overrides[kind] = bind.Overrides(slices.Concat(options, propertyOptions)...)
		table := bind.Struct(kind.String()+"Options", slices.Concat(options, propertyOptions)...)
		entry := types.Function(kind.String(), doc, bind.TryFn1(table.Named("options"), typeKind.Type,
			func(_ bind.Call, o typeOptions) (*schema.Property, error) { return o.property(kind) }))
		bareTypes[entry.Value()] = kind
		return entry
	}
	declare(schema.KindBool, "True or false.", defaultOption("boolean", "False if left out."))
	declare(schema.KindInt, "A whole number.", defaultOption("integer", "0 if left out."), minOption, maxOption).
		Example(`local health = Type.Int{ Default = 100, Min = 0, Max = 100, Replicate = "All" }`)
	declare(schema.KindFloat, "A number. A bare number under `Properties` is one.", defaultOption("number", "0 if left out."), minOption, maxOption, precisionOption)
	declare(schema.KindString, "A text.", defaultOption("string", "Empty if left out."), lengthOption("characters"))
	declare(schema.KindVector, "A Vector.", defaultOption("Vector", "Zero if left out."), precisionOption)
	declare(schema.KindRotator, "A Rotator.", defaultOption("Rotator", "Zero if left out."), precisionOption)
	declare(schema.KindEnum, "One of a few names.",
		bind.Items(bind.String, "The names.", func(o *typeOptions) *[]string { return &o.Values }),
		defaultOption("string", "The first name if left out.")).
		Example(`local stance = Type.Enum{ "Standing", "Crouching", Replicate = "All" }`)
	declare(schema.KindRef, "An actor or a component, or nil. It reads nil once its target is destroyed.",
		bind.Field("Class", targetType, "What it may point at. A module that is named here is loaded later, so two classes may refer to each other.",
			func(o *typeOptions) *schema.Target { return &o.Target })).
		Example(`local carrier = Type.Ref{ Class = "arena.hero", Replicate = "All" }`)
	declare(schema.KindStruct, "A table with fixed fields.",
		bind.Required("Fields", bind.Pairs(elementType), "The type, or just the default, of each field.",
			func(o *typeOptions) *[]bind.Pair[*schema.Type] { return &o.fields }),
		defaultOption("table", "Each field's own default if left out.")).
		Example(`local card = Type.Struct{ Fields = { Rank = Type.Int, FaceUp = false } }`)
	declare(schema.KindList, "A list without gaps.", ofOption, defaultOption("table", "Empty if left out."), lengthOption("elements")).
		Example(`local hand = Type.List{ Of = Type.String, Replicate = "OwnerOnly" }`)
	declare(schema.KindMap, "A table by key. `pairs` walks it in the order of its keys, on every machine.",
		bind.Required("Key", elementType, "`Type.Int`, `Type.String` or a `Type.Enum`.", func(o *typeOptions) **schema.Type { return &o.Key }),
		ofOption, defaultOption("table", "Empty if left out."), lengthOption("entries")).
		Example(`local ammo = Type.Map{ Key = Type.String, Of = Type.Int }`)
	declareNameTypes(types)
	typeKind.In(t, "What a function of `Type` returns. One may be shared by several properties.").
		Operator("call", "A copy with those options changed.", bind.TryFn2(bind.Context, optionsParam, typeKind.Type,
			func(p *schema.Property, c bind.Call, changes lua.LValue) (*schema.Property, error) {
				o := optionsOf(p)
				if err := overrides[p.Type.Kind](c, &o, changes); err != nil {
					return nil, err
				}
				if o.fields == nil {
					o.Fields = slices.Clone(p.Type.Fields)
				}
				if o.Values == nil {
					o.Values = p.Type.Values
				}
				return o.property(p.Type.Kind)
			})).Example(`local Item = Type.Struct{ Fields = { Name = "", Count = Type.Int } }
local held = Item{ Replicate = "All" }`)
}

// optionsParam is the table that a shared declaration is called with.
var optionsParam = bind.Lua.As("table").Named("options")

// optionsOf undoes property, but leaves out the Fields and the names of an Enum, which new ones would be added to.
func optionsOf(p *schema.Property) typeOptions {
	o := typeOptions{Type: *p.Type, min: math.Inf(-1), max: math.Inf(1), replication: replication{p.Replicate, p.VisibleTo}, renamedFrom: p.RenamedFrom}
	if o.Range != nil {
		o.min, o.max = o.Range.Min, o.Range.Max
	}
	o.Range, o.Fields, o.Values = nil, nil, nil
	return o
}

func (o typeOptions) property(kind schema.Kind) (*schema.Property, error) {
	t := o.Type
	t.Kind = kind
	if (kind == schema.KindInt || kind == schema.KindFloat) && (!math.IsInf(o.min, -1) || !math.IsInf(o.max, 1)) {
		t.Range = &schema.Range{Min: o.min, Max: o.max}
	}
	for _, field := range o.fields {
		t.Fields = append(t.Fields, schema.Field{Name: field.Name, Type: field.Value})
	}
	slices.SortFunc(t.Fields, func(a, b schema.Field) int { return strings.Compare(a.Name, b.Name) })
	if err := t.Validate(); err != nil {
		return nil, fmt.Errorf("Type.%s: %w", kind, err)
	}
	return &schema.Property{Type: &t, Replicate: o.replication.condition, VisibleTo: o.replication.visibleTo, RenamedFrom: o.renamedFrom}, nil
}

var targetType = bind.NewType("Object|string", func(c bind.Call, value lua.LValue) (schema.Target, error) {
	name, isName := value.(lua.LString)
	if !isName {
		return c.ToClass(value, engine.ObjectClass)
	}
	_, err := c.ModulePath(string(name))
	if errors.Is(err, machine.ErrPrivate) {
		return nil, nil
	}
	return moduleTarget{c.Machine, string(name)}, err
}, nil)

// moduleTarget is the class of a Ref by the name of its module, which it loads at the first write.
type moduleTarget struct {
	m    *machine.Machine
	name string
}

func (t moduleTarget) Admits(r schema.Referent) bool {
	class, err := t.m.ClassNamed(t.name, nil)
	if err != nil {
		t.m.Engine.Report(nil, "Type.Ref", err)
	}
	return err == nil && class.Admits(r)
}

func (t moduleTarget) Name() string { return t.name }
