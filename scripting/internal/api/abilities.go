package api

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/ability"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(145, "Abilities", "Attributes, tags, effects and abilities. The server decides everything, and clients see the results.", func(t *bind.Topic) {
		system := bind.Class[*ability.System](t, ability.SystemClass, "Holds an actor's attributes, tags, effects and abilities. "+
			"Each of its events is called as a method of the actor too. What changes it works on the server, and in a predicted ability of its actor.")
		declareSystemAttributes(system)
		declareSystemTags(system)
		declareSystemEffects(system)
		declareSystemAbilities(system)
		declareAbilitySets(t, system)
		declareAbility(t)
		declareEffect(t)
	})
}

var (
	attributeName    = bind.String.Named("name")
	attributeAmounts = bind.Dict(bind.Number)
	failureReason    = bind.Choice("NotGranted", "Active", "Blocked", "MissingTag", "Cooldown", "Cost", "Refused")
)

func declareSystemAttributes(system *bind.Base[*ability.System]) {
	system.Property("Attributes", "The current value of each attribute.")
	system.Method("GetAttribute", "Returns an attribute's current value: its base, with the effects that last.",
		bind.TryFn1(attributeName, bind.Number, (*ability.System).Attribute)).Example(`local health = hero.AbilitySystem:GetAttribute("Health")`)
	system.Method("HasAttribute", "Tells whether a set has given it an attribute.", bind.Fn1(attributeName, bind.Bool, (*ability.System).HasAttribute))
	system.Method("GetBaseAttribute", "Returns an attribute's value without the effects that last.",
		bind.TryFn1(attributeName, bind.Number, (*ability.System).BaseAttribute))
	system.Method("SetBaseAttribute", "Sets an attribute's base, within its bounds.",
		bind.Try2(attributeName, bind.Number.Named("value"), (*ability.System).SetBaseAttribute))
	system.Event("OnAttributeChanged", "A current value changed. It runs on every machine; only the server knows the source.",
		attributeName, bind.Number.Named("value"), bind.Number.Named("old"), bind.Actor.Optional().Named("source"))
}

func declareSystemTags(system *bind.Base[*ability.System]) {
	tag := tagType.Named("tag")
	system.Property("Tags", "The tags that it holds, in alphabetical order.")
	system.Method("HasTag", "Tells whether it holds a tag, or one below that.", bind.Fn1(tag, bind.Bool, (*ability.System).HasTag))
	system.Method("AddTag", "Gives it a tag, until `RemoveTag` has been called as often.", bind.Try1(tag, (*ability.System).AddTag))
	system.Method("RemoveTag", "Undoes one `AddTag`.", bind.Try1(tag, (*ability.System).RemoveTag))
	system.Event("OnTagChanged", "A tag came or went. It runs on every machine.", tag, bind.Bool.Named("present"))
}

// classMatcher reads a class as a test of class IDs, which works for a server/ module on a client too.
func classMatcher(base *engine.Class) bind.Param[func(id string) bool] {
	here := bind.SubclassIfHere(base)
	return bind.NewType(here.Type, func(c bind.Call, value lua.LValue) (func(string) bool, error) {
		class, err := here.Read(c, value)
		if class == nil {
			return func(id string) bool { return strings.HasPrefix(id, gamefiles.DottedName(value.String())+":") }, err
		}
		return func(id string) bool { return id == class.ID() }, err
	}, nil).Named("class")
}

// stateTable gives a script an effect's or an ability's state, without the class's ID.
func stateTable[T any](name string, fields ...bind.Slot) bind.Type[T] {
	t := bind.NewType(name, nil, func(c bind.Call, state T) lua.LValue {
		table := structsToTables(reflect.ValueOf(state)).(map[string]any)
		delete(table, "ClassID")
		return c.ToLua(table)
	})
	t.Tables = []*bind.Table{{Name: name, Fields: fields}}
	return t
}

func declareSystemEffects(system *bind.Base[*ability.System]) {
	class := bind.Subclass(ability.EffectClass).Named("class")
	results := bind.Results(bind.Bool.Named("applied"), bind.Object[*ability.Effect](ability.EffectClass).Optional().Named("effect"))
	system.Method("ApplyEffect", "Applies an effect, with values such as `Source`, `Magnitude` and `Duration`. "+
		"Returns whether tags let it apply, and the effect if it lasts.",
		bind.TryFn2(class, bind.Values.Optional().Named("values"), results, func(s *ability.System, class *engine.Class, values engine.Values) ([]any, error) {
			effect, applied, err := s.ApplyEffect(class, values)
			return []any{applied, effect}, err
		})).Example(`target.AbilitySystem:ApplyEffect("arena.burning", { Source = self.Owner, Magnitude = 2 })`)
	system.Method("RemoveEffect", "Removes the effects of a class and of its subclasses, and tells whether there were any.",
		bind.TryFn1(class, bind.Bool, (*ability.System).RemoveEffect))
	system.Method("RemoveEffectsWithTag", "Removes the effects that grant a tag or one below that, and tells whether there were any.",
		bind.TryFn1(tagType.Named("tag"), bind.Bool, (*ability.System).RemoveEffectsWithTag))

	state := stateTable[ability.EffectState]("EffectState",
		bind.Slot{Name: "Name", Type: "string", Doc: "The name of its class."},
		bind.Slot{Name: "Stacks", Type: "integer", Doc: "How many times it counts."},
		bind.Slot{Name: "Remaining", Type: "number", Doc: "The seconds until it ends, or `math.huge`."})
	system.Method("GetEffects", "Returns the effects that last, oldest first. Only the server and the owner see any.",
		bind.Fn0(bind.List(state), (*ability.System).Effects))
	system.Method("GetEffect", "Returns the one of `GetEffects` that is of a class.",
		bind.Fn2(bind.Context, classMatcher(ability.EffectClass), bind.Lua.As(state.Type).Optional(),
			func(s *ability.System, c bind.Call, matches func(string) bool) lua.LValue {
				effects := s.Effects()
				if at := slices.IndexFunc(effects, func(e ability.EffectState) bool { return matches(e.ClassID) }); at >= 0 {
					return state.Push(c, effects[at])
				}
				return lua.LNil
			}))
}

func declareSystemAbilities(system *bind.Base[*ability.System]) {
	class := bind.Subclass(ability.AbilityClass)
	results := bind.Results(bind.Bool.Named("activated"), failureReason.Optional().Named("reason"), bind.String.Optional().Named("detail"))
	system.Method("TryActivate", "Starts a granted ability, whose `Activate` gets the further arguments, or returns `false` and why not. "+
		"The owning client may ask for one with `ClientCanActivate`, and pass its `Arguments`; the server's refusal comes as `OnAbilityFailed`.",
		bind.TryFn3(bind.Context, class.Named("class"), bind.Rest(bind.Passed), results, tryActivate)).
		Example(`local activated, reason = boss.AbilitySystem:TryActivate("arena.slam", target)`)
	system.Method("IsPredicting", "Tells whether this is a client, in the middle of a predicted ability's or effect's code.",
		bind.Fn0(bind.Bool, (*ability.System).IsPredicting))
	orAll := class.Or(ability.AbilityClass).Named("class")
	system.Method("CancelAbility", "Ends the running abilities of a class and of its subclasses; with no class, all.", bind.Try1(orAll, (*ability.System).CancelAbility))
	system.Method("ResetCooldown", "Makes the abilities of a class and of its subclasses ready now; with no class, all.", bind.Try1(orAll, (*ability.System).ResetCooldown))

	find := func(s *ability.System, matches func(string) bool) ability.State {
		for _, state := range s.Abilities() {
			if matches(state.ClassID) {
				return state
			}
		}
		return ability.State{}
	}
	sought := classMatcher(ability.AbilityClass)
	system.Method("GetCooldown", "Returns the seconds until an ability is ready. Only the server and the owner know.",
		bind.Fn1(sought, bind.Number, func(s *ability.System, matches func(string) bool) float64 { return find(s, matches).Cooldown }))
	system.Method("IsAbilityActive", "Tells whether an ability is running. Only the server and the owner know.",
		bind.Fn1(sought, bind.Bool, func(s *ability.System, matches func(string) bool) bool { return find(s, matches).IsActive }))
	system.Method("GetAbilities", "Returns the granted abilities. Only the server and the owner see any.",
		bind.Fn0(bind.List(stateTable[ability.State]("AbilityState",
			bind.Slot{Name: "Name", Type: "string", Doc: "The name of its class."},
			bind.Slot{Name: "Input", Type: "string", Doc: "The action that it is bound to, or empty."},
			bind.Slot{Name: "IsActive", Type: "boolean", Doc: "Whether it is running."},
			bind.Slot{Name: "Cooldown", Type: "number", Doc: "The seconds until it is ready."},
			bind.Slot{Name: "Lacks", Type: "string", MayBeNil: true, Doc: "An attribute that cannot pay its `Cost` now."})), (*ability.System).Abilities))
	system.Event("OnAbilityFailed", "An ability did not activate. It runs on the server and on the owning client. "+
		"The detail is the tag, the attribute, the text from `CanActivate`, or empty.",
		bind.String.Named("name"), failureReason.Named("reason"), bind.String.Named("detail"))
}

func tryActivate(s *ability.System, c bind.Call, class *engine.Class, args []any) ([]any, error) {
	if types, _ := class.SettingValue("Arguments").([]*schema.Type); len(types) > 0 {
		for i, arg := range args {
			value, err := c.ToSchema(c.ToLua(arg))
			if err != nil {
				return nil, fmt.Errorf("argument %d of %s: %w", i+1, class.Name(), err)
			}
			args[i] = value
		}
	}
	failure, err := s.TryActivate(class, args...)
	if failure != nil {
		return []any{false, string(failure.Reason), failure.Detail}, err
	}
	return []any{true}, err
}

func declareSharedByAbilityAndEffect[S any](class *bind.Base[S]) {
	class.Property("Owner", "The actor that has it.", bind.Actor)
	class.Property("AbilitySystem", "That actor's system.", bind.Object[*ability.System](ability.SystemClass))
	class.Setting("GrantedTags", "The tags that its system holds while it lasts.")
	class.Setting("RequiredTags", "It starts only with all of these.")
	class.Setting("BlockedByTags", "It starts only with none of these.")
	class.Setting("CancelledByTags", "It starts only with none of these, and gaining one ends it.")
}

func declareAbility(t *bind.Topic) {
	a := bind.Class[*ability.Ability](t, ability.AbilityClass, "Something that an actor can do. Each activation is a new object, "+
		"whose timers and bindings end with it.")
	declareSharedByAbilityAndEffect(a)
	a.Property("IsInputHeld", "Whether an input that it is bound to is down.")
	a.Setting("Cost", "What it takes from the bases of attributes, which may not go below their `Min`, or 0.", attributeAmounts)
	a.Setting("Cooldown", "The seconds from one activation to the next.")
	a.Setting("Cue", "The tag of a cue to send when it activates.")
	a.Setting("RepeatWhileHeld", "Whether it activates again as soon as it can, while its input is down.")
	a.Setting("ActivateOnGrant", "Whether it activates by itself in the frame after it is given.")
	a.Setting("ClientCanActivate", "Whether the owning client may call `TryActivate`. Input needs no such leave.")
	a.Setting("Predicted", "Whether it also runs on its player's machine, at once, and is taken back there if the server refuses.")
	bind.TableSetting(a, "Arguments", "The types of what `TryActivate` passes to `CanActivate` and `Activate`, as for an RPC.", bind.List(elementType)).
		Example(`local Blink = Class("Blink", Ability, { Predicted = true, ClientCanActivate = true, Arguments = { Type.Vector } })`)
	a.Method("Cancel", "Ends it early. Its cost and its cooldown stand.", bind.Do0((*ability.Ability).Cancel)).IgnoredWhenDestroyed()
	a.Event("OnInputReleased", "Its input was let go.")
	a.Hook("CanActivate", "Runs after the other checks, and before the cost is paid. `false` or a text refuses.", bind.Lua.Named("...")).
		Returns(bind.Lua.As("boolean|string").Optional())
	a.Hook("Activate", "Runs as a task, so it may wait. The ability ends when it returns.", bind.Lua.Named("...")).
		Example(`function Shield:Activate()
  self.Owner.CollisionEnabled = false
  Wait(2)
end

function Shield:OnEnded() self.Owner.CollisionEnabled = true end`)
	a.Hook("OnEnded", "Runs when it ends, in whichever way.", bind.Bool.Named("cancelled"))
}

func declareEffect(t *bind.Topic) {
	e := bind.Class[*ability.Effect](t, ability.EffectClass, "Changes attributes, and grants tags. An instant or a periodic one changes bases; "+
		"any other changes current values while it lasts. Its instances are on the server, and on a client that predicts them.")
	declareSharedByAbilityAndEffect(e)
	e.Property("Source", "Who caused it.")
	e.Property("Magnitude", "What `Add` is multiplied by.")
	e.Property("Stacks", "How many times it counts.")
	e.Setting("Add", "What it adds to attributes.", attributeAmounts)
	e.Setting("Multiply", "What it multiplies attributes by, after every `Add`.", attributeAmounts)
	e.Setting("Override", "What it sets attributes to, whatever else adds or multiplies.", attributeAmounts)
	e.Setting("Duration", "The seconds that it lasts: 0 is instant, and `math.huge` has no end.")
	e.Setting("Period", "The seconds between two changes of the base; 0 is none.")
	e.Setting("MaxStacks", "Applying it again adds a stack up to this, and starts its `Duration` anew.")
	e.Setting("Cue", "The tag of a cue to send when it is applied, and in each period.")
	e.Method("Remove", "Ends it, with all its stacks. Doing so twice is harmless.", bind.Do0((*ability.Effect).Remove)).IgnoredWhenDestroyed()
	e.Hook("OnApplied", "Runs at each application, once the attributes have changed.")
	e.Hook("OnPeriod", "Runs in each period, once the attributes have changed.")
	e.Hook("OnRemoved", "Runs when one that lasts ends, in whichever way.")
}
