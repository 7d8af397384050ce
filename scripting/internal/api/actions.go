package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// sided is the table of an action of type A.
type sided[A any] struct {
	action         A
	server, client bool
}

// declareAction declares a function of Action. It adds the fields Server and Client to the given ones.
func declareAction[A any](t *bind.Topic, name, doc string, build func(bind.Call, A) experience.Action, parts ...bind.Part[sided[A]]) *bind.Entry {
	table := bind.Struct(name+"Table", append(parts,
		bind.Field("Server", bind.Bool.Or(true), "False leaves out a dedicated server.", func(s *sided[A]) *bool { return &s.server }),
		bind.Field("Client", bind.Bool.Or(true), "False leaves out clients.", func(s *sided[A]) *bool { return &s.client }))...)
	return t.Namespace("Action", "").Function(name, doc, bind.Fn1(table.Named("fields"), actionKind.Type, func(c bind.Call, s sided[A]) experience.Action {
		return experience.Sided{Action: build(c, s.action), Server: s.server, Client: s.client}
	}))
}

// asWritten is the build of an action whose table holds all of it.
func asWritten[A experience.Action](_ bind.Call, action A) experience.Action { return action }

var addedComponentType = bind.NewType(bind.ComponentSpec.Type, func(c bind.Call, value lua.LValue) (experience.Component, error) {
	if value.Type() == lua.LTString {
		class, err := refTo("Component").Read(c, value)
		return experience.Component{Class: class}, err
	}
	spec, err := bind.ComponentSpec.Read(c, value)
	return experience.Component{Class: experience.Ref{Value: spec.Class, Where: c.Place().String()}, Values: spec.Values, AttachTo: spec.AttachTo}, err
}, nil)

var addedComponentsType = bind.Convert(bind.Pairs(addedComponentType), func(_ bind.Call, pairs []bind.Pair[experience.Component]) ([]experience.Component, error) {
	components := make([]experience.Component, len(pairs))
	for i, pair := range pairs {
		components[i] = pair.Value
		components[i].Name = pair.Name
	}
	return components, nil
})

func declareActions(t *bind.Topic) {
	t.Namespace("Action", "What an experience or a feature does. Each action runs on every machine, and is undone whole when its feature or experience ends.")
	actionKind.In(t, "What a function of `Action` returns.")

	type components = sided[experience.AddComponents]
	declareAction(t, "AddComponents", "Adds components to every actor of a class or of a subclass, existing and future. Only the server adds one that replicates.", asWritten,
		bind.Required("To", refTo("Actor"), "The class of the actors.", func(s *components) *experience.Ref { return &s.action.To }),
		bind.Required("Components", addedComponentsType, "By the names that they get.", func(s *components) *[]experience.Component { return &s.action.Components })).
		Example(`local armour = Action.AddComponents{ To = "arena.hero", Components = { Vitals = "std.health" } }`)
	declareAction(t, "SpawnActors", "Spawns actors. Only the server spawns one that replicates.", asWritten,
		bind.Required("Actors", bind.List(placementType), "As an experience's `Actors`.",
			func(s *sided[experience.SpawnActors]) *[]experience.Placement { return &s.action.Actors }))
	declareAction(t, "AddSubsystems", "Runs subsystems. One whose scope outlives a world is left running across travel.", asWritten,
		bind.Required("Subsystems", subsystemsType, "Their classes.", func(s *sided[experience.AddSubsystems]) *[]experience.Ref { return &s.action.Subsystems }))
	declareAction(t, "AddInput", "Adds input configs for every controller.", asWritten,
		bind.Required("Configs", bind.List(refTo("InputConfig")), "The configs.",
			func(s *sided[experience.AddInput]) *[]experience.Ref { return &s.action.Configs }))
	declareAction(t, "AddData", "Adds the rows of a data table to those that `GetData` returns.", asWritten,
		bind.Required("Name", bind.String, "What `GetData` is asked for.", func(s *sided[experience.AddData]) *string { return &s.action.Name }),
		bind.Required("Table", refTo("DataTable").As("table|string"), "A `DataTable`.", func(s *sided[experience.AddData]) *experience.Ref { return &s.action.Table }))

	function := bind.Function.As("fun(self: any)")
	declareAction(t, "Custom", "A game's own action. `self` lives while the action is active, and so do the timers, tasks and bindings that it owns.", buildCustom,
		bind.Field("Activate", function, "Runs as a task, and the load waits for it.", func(s *sided[customAction]) *machine.Function { return &s.action.activate }),
		bind.Field("Deactivate", function, "Runs when the action is undone, unless `Activate` failed.",
			func(s *sided[customAction]) *machine.Function { return &s.action.deactivate })).
		Example(`local rain = Action.Custom{ Activate = function(self) self:Every(1, function() print("drip") end) end }`)
}

type customAction struct {
	m                    *machine.Machine
	activate, deactivate machine.Function
}

func buildCustom(c bind.Call, action customAction) experience.Action {
	action.m = c.Machine
	return action
}

// Resolve waits to fingerprint the functions until their module has finished, so that its locals have their values.
func (a customAction) Resolve(r *experience.Resolver) (experience.Step, error) {
	var custom experience.Custom
	if a.activate.Lua() != nil {
		custom.Key = "activate " + a.m.Fingerprint(a.activate.Lua())
		custom.Activate = func(self engine.Instance, done func(error)) { a.m.StartTask(self.Base(), a.activate, done) }
	}
	if a.deactivate.Lua() != nil {
		custom.Key += " deactivate " + a.m.Fingerprint(a.deactivate.Lua())
		custom.Deactivate = a.deactivate
	}
	return custom.Resolve(r)
}
