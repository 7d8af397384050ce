package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/ability"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

var abilitySetKind = bind.NewKind[*ability.Set]("AbilitySet")

// tableOr reads a table as long does, and anything else as short does.
func tableOr[T any](long bind.Type[T], short bind.Type[T]) bind.Type[T] {
	either := long.As(short.Type + "|" + long.Type)
	either.Read = func(c bind.Call, value lua.LValue) (T, error) {
		if value.Type() == lua.LTTable {
			return long.Read(c, value)
		}
		return short.Read(c, value)
	}
	return either
}

func attributesType() bind.Type[[]ability.Attribute] {
	bound := bind.NewType("number|string", func(c bind.Call, value lua.LValue) (ability.Bound, error) {
		if name, isName := value.(lua.LString); isName && name != "" {
			return ability.Bound{IsSet: true, Attribute: string(name)}, nil
		}
		limit, err := bind.Number.Read(c, value)
		if err != nil {
			err = bind.Expected("a number, or the name of another attribute", value)
		}
		return ability.Bound{IsSet: true, Value: limit}, err
	}, nil)
	const boundDoc = "A number, or the name of another attribute of the set."
	attribute := tableOr(bind.Struct("AttributeTable",
		bind.Field("Default", bind.Number, "What it starts with; 0 if left out.", func(a *ability.Attribute) *float64 { return &a.Default }),
		bind.Field("Min", bound, boundDoc, func(a *ability.Attribute) *ability.Bound { return &a.Min }),
		bind.Field("Max", bound, boundDoc, func(a *ability.Attribute) *ability.Bound { return &a.Max }),
	), bind.Convert(bind.Number, func(_ bind.Call, initial float64) (ability.Attribute, error) {
		return ability.Attribute{Default: initial}, nil
	}))
	return bind.Convert(bind.Pairs(attribute), func(_ bind.Call, pairs []bind.Pair[ability.Attribute]) (named []ability.Attribute, _ error) {
		for _, pair := range pairs {
			pair.Value.Name = pair.Name
			named = append(named, pair.Value)
		}
		return named, nil
	})
}

func declareAbilitySets(t *bind.Topic, system *bind.Base[*ability.System]) {
	binding := tableOr(bind.Struct("AbilityBinding",
		bind.Required("Class", refTo("Ability"), "The ability.", func(b *ability.Binding) *experience.Ref { return &b.Class }),
		bind.Field("Input", bind.String, "The input action that activates it.", func(b *ability.Binding) *string { return &b.Input }),
	), bind.Convert(refTo("Ability"), func(_ bind.Call, class experience.Ref) (ability.Binding, error) {
		return ability.Binding{Class: class}, nil
	}))
	set := bind.Struct("AbilitySetTable",
		bind.Field("Attributes", attributesType(), "Each is its default, or a table with bounds.", func(s *ability.Set) *[]ability.Attribute { return &s.Attributes }),
		bind.Field("Tags", bind.List(tagType), "Held for as long as the set is.", func(s *ability.Set) *[]string { return &s.Tags }),
		bind.Field("Effects", bind.List(refTo("Effect")), "Applied when the set is given, whatever the tags. None may be instant.",
			func(s *ability.Set) *[]experience.Ref { return &s.Effects }),
		bind.Field("Abilities", bind.List(binding), "Each is a class, or a table that binds one to an input.", func(s *ability.Set) *[]ability.Binding { return &s.Abilities }))
	abilitySetKind.In(t, "Attributes, tags, effects and abilities that are given and taken back together.")
	t.Function("AbilitySet", "Declares a set, for a PawnData's `AbilitySets`, `Action.AddAbilities` or `GiveAbilitySet`.",
		bind.TryFn1(set.Named("declaration"), abilitySetKind.Type, func(_ bind.Call, s ability.Set) (*ability.Set, error) { return &s, s.Validate() })).
		Example(`return AbilitySet{
  Attributes = { MaxHealth = 100, Health = { Default = 100, Min = 0, Max = "MaxHealth" } },
  Abilities = { { Class = "arena.fireball", Input = "Fire" } },
}`)

	system.Method("GiveAbilitySet", "Gives it a set, until the handle is cancelled.",
		bind.TryFn1(refTo("AbilitySet").Named("set"), handleKind.Type, (*ability.System).GiveSet))

	action := bind.Struct("AddAbilitiesTable",
		bind.Required("To", refTo("Actor"), "The class whose actors get the sets; its subclasses' do too.", func(a *ability.AddAbilities) *experience.Ref { return &a.To }),
		bind.Required("AbilitySets", bind.List(refTo("AbilitySet")), "The sets.", func(a *ability.AddAbilities) *[]experience.Ref { return &a.AbilitySets }))
	t.Namespace("Action", "").Function("AddAbilities", "Gives sets to every actor of a class, existing and future. One that has no `AbilitySystem` gets one.",
		bind.Fn1(action.Named("declaration"), actionKind.Type, func(_ bind.Call, a ability.AddAbilities) experience.Action { return a })).
		Example(`local action = Action.AddAbilities{ To = "arena.hero", AbilitySets = { "arena.magic" } }`)
}
