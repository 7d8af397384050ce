package api

import (
	"errors"
	"slices"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(90, "Experiences", "An experience says what a match is made of. A module that it names is loaded with it, and a client skips those under `server/`.",
		func(t *bind.Topic) {
			declareDefinitions(t)
			declareActions(t)
			declareManager(t)
		})
}

var (
	experienceKind = bind.NewKind[*experience.Definition]("Experience")
	featureKind    = bind.NewKind[*experience.Feature]("Feature")
	actionSetKind  = bind.NewKind[*experience.ActionSet]("ActionSet")
	pawnDataKind   = bind.NewKind[*experience.PawnData]("PawnData")
)

var (
	placementType = bind.Struct("PlacedActor",
		bind.Required("Class", refTo("Actor"), "Its class.", func(p *experience.Placement) *experience.Ref { return &p.Class }),
		bind.Field("Name", bind.String, "For `World:GetPlacedActor`, and for a reload to recognise it by.", func(p *experience.Placement) *string { return &p.Name }),
		bind.Others("Its properties and settings.", func(p *experience.Placement) *engine.Values { return &p.Values }))
	featuresType   = bind.List(refTo("Feature").As("string"))
	subsystemsType = bind.List(refTo("Subsystem"))
	actionsType    = bind.List(actionKind.Type)
	optionsType    = bind.Dict(bind.Data)
)

type definition struct {
	experience.Definition
	place bind.Place
}

var definitionType = bind.Struct("ExperienceTable",
	bind.At(func(d *definition) *bind.Place { return &d.place }),
	bind.Field("GameMode", refTo("GameMode"), "The rules.", func(d *definition) *experience.Ref { return &d.GameMode }),
	bind.Field("Map", bind.Convert(bind.String, func(c bind.Call, path string) (experience.Ref, error) {
		return experience.Ref{Module: path, Where: c.Place().String()}, nil
	}), "A Tiled map, by its path from this file.", func(d *definition) *experience.Ref { return &d.Map }),
	bind.Field("Actors", bind.List(placementType), "Actors of the level, after the map's.", func(d *definition) *[]experience.Placement { return &d.Actors }),
	bind.Field("PawnData", refTo("PawnData"), "What the players' pawns are made of.", func(d *definition) *experience.Ref { return &d.PawnData }),
	bind.Field("Subsystems", subsystemsType, "They start before the GameMode.", func(d *definition) *[]experience.Ref { return &d.Subsystems }),
	bind.Field("Features", featuresType, "Modules that return a `Feature`.", func(d *definition) *[]experience.Ref { return &d.Features }),
	bind.Field("ActionSets", bind.List(refTo("ActionSet")), "Their features load with the experience's, and their actions run after its.",
		func(d *definition) *[]experience.Ref { return &d.ActionSets }),
	bind.Field("Actions", actionsType, "They run in order, after the features'.", func(d *definition) *[]experience.Action { return &d.Actions }),
	bind.Field("Options", optionsType, "Defaults for `World.Options`. An override takes the type of its default. `Bots` is the count of bots.",
		func(d *definition) *map[string]any { return &d.Options }))

// declareMaker declares a global function that turns a table into a value of a kind.
func declareMaker[T any](t *bind.Topic, name, doc string, kind *bind.Kind[*T], table bind.Type[T]) *bind.Entry {
	kind.In(t, "What `"+name+"` returns.")
	return t.Function(name, doc, bind.Fn1(table.Named("fields"), kind.Type, func(_ bind.Call, fields T) *T { return &fields }))
}

func declareDefinitions(t *bind.Topic) {
	t.Function("Experience", "What a file in `experiences/` returns. Every field is optional.",
		bind.Fn1(definitionType.Named("fields"), experienceKind.Type, func(_ bind.Call, d definition) *experience.Definition {
			d.Where = d.place.String()
			return &d.Definition
		})).Example(`return Experience{
  GameMode = "arena.server.mode",
  PawnData = PawnData{ PawnClass = "arena.hero", InputConfig = "arena.input" },
  Features = { "arena.pickups" },
  Options = { ScoreLimit = 10 },
}`)
	experienceKind.In(t, "What `Experience` returns.").
		Field("Name", "The name of its file, once it is loading.", bind.Fn0(bind.String, func(d *experience.Definition) string { return d.Name }))

	declareMaker(t, "Feature", "A part of a game that can be switched on and off. It is known by the name of the module that returns it.", featureKind,
		bind.Struct("FeatureTable",
			bind.Field("Requires", featuresType, "Features that come on before it, and go off after.", func(f *experience.Feature) *[]experience.Ref { return &f.Requires }),
			bind.Field("Actions", actionsType, "What it does.", func(f *experience.Feature) *[]experience.Action { return &f.Actions })))
	declareMaker(t, "ActionSet", "Features and actions that several experiences share.", actionSetKind,
		bind.Struct("ActionSetTable",
			bind.Field("Features", featuresType, "Modules that return a `Feature`.", func(s *experience.ActionSet) *[]experience.Ref { return &s.Features }),
			bind.Field("Actions", actionsType, "What it does.", func(s *experience.ActionSet) *[]experience.Action { return &s.Actions })))
	declareMaker(t, "PawnData", "What a pawn is made of.", pawnDataKind,
		bind.Struct("PawnDataTable",
			bind.Field("PawnClass", refTo("Pawn"), "The GameMode's `DefaultPawnClass` if left out.", func(d *experience.PawnData) *experience.Ref { return &d.PawnClass }),
			bind.Field("InputConfig", refTo("InputConfig"), "Its actions and keys.", func(d *experience.PawnData) *experience.Ref { return &d.InputConfig }),
			bind.Field("CameraMode", refTo("CameraMode"), "How it is looked at.", func(d *experience.PawnData) *experience.Ref { return &d.CameraMode }),
			bind.Field("AbilitySets", bind.List(refTo("AbilitySet")), "What it is granted.", func(d *experience.PawnData) *[]experience.Ref { return &d.AbilitySets })))
}

func directorOf(w *engine.World) (*experience.Director, error) {
	if d := experience.DirectorOf(w); d != nil {
		return d, nil
	}
	return nil, errors.New("this world has no experience")
}

func declareManager(t *bind.Topic) {
	type manager = *experience.Manager
	loaded := experienceKind.Named("experience")
	for _, class := range []*engine.Class{engine.ActorClass, engine.ComponentClass, engine.SubsystemClass} {
		bind.Class[*engine.Object](t, class, "").Hook("OnExperienceLoaded", "After each load on this machine, or right after it begins if that is later.", loaded)
	}
	bind.Class[*gameplay.GameState](t, gameplay.GameStateClass, "").Field("ExperienceManager", "Loads and switches the experience.",
		bind.Fn0(bind.Component.As("ExperienceManager"), func(s *gameplay.GameState) *engine.Component { return s.ComponentOfClass(experience.ManagerClass) }))

	state := bind.Enum[experience.LoadState]("Unloaded", "Loading", "LoadingGameFeatures", "ExecutingActions", "Loaded", "Deactivating")
	m := bind.Class[manager](t, experience.ManagerClass, "The GameState's component that loads the experience. Each machine passes through the load states by itself.")
	m.Field("CurrentExperience", "The experience that is loaded or loading.", bind.Fn0(experienceKind.Type, func(m manager) *experience.Definition { return m.Director().Current() }))
	m.Property("ServerExperience", "The name of the server's experience, which a client follows.")
	m.Property("ServerLoad", "The number of the server's load.")
	m.Property("ServerFeatures", "The features that the server has switched on in play.")
	m.Event("OnLoadStateChanged", "On this machine.", state.Named("state"))
	m.Event("OnExperienceFailed", "A load, a switch or a feature's action failed on this machine.", bind.String.Named("message"))
	m.Event("OnFeaturesChanged", "The actions of a change of features, or of a reload, have finished.")
	m.Method("GetLoadState", "Returns how far the load has come.", bind.Fn0(state, func(m manager) experience.LoadState { return m.Director().State() }))
	m.Method("IsExperienceLoaded", "Tells whether the state is `Loaded`.", bind.Fn0(bind.Bool, func(m manager) bool { return m.Director().State() == experience.Loaded }))
	m.Method("CallOrRegister_OnExperienceLoaded", "Calls `f(owner, experience)` once: now if the experience has loaded, or else when it has, by priority.",
		bind.Do3(bind.AnyObject.Named("owner"), bind.Callback.Named("f"), bind.Enum[experience.Priority]("High", "Normal", "Low").Or(experience.Normal).Named("priority"),
			func(m manager, owner *engine.Object, f engine.Method, priority experience.Priority) {
				m.Director().WhenLoaded(owner, f, priority)
			}))
	name := bind.String.Named("name")
	m.Method("SetExperience", "Switches in the next frame, with the players connected; it travels if the map or the GameMode differs. "+
		"If the new one does not validate the old one stays, and if it fails later the old one is activated again.",
		bind.Try1(name, func(m manager, name string) error { return m.Director().SetExperience(name) }))
	m.Method("ActivateFeature", "Switches a feature on, on the server and its clients, until `DeactivateFeature` has been called as often or the experience ends.",
		bind.Try1(name, func(m manager, name string) error { return m.Director().ActivateFeature(name) }))
	m.Method("DeactivateFeature", "Undoes one `ActivateFeature`. A feature stays while another, or the experience, needs it.",
		bind.Try1(name, func(m manager, name string) error { return m.Director().DeactivateFeature(name) }))
	m.Method("GetActiveFeatures", "Returns the names of the features that are on or coming on, dependencies first.",
		bind.Fn0(bind.List(bind.String), func(m manager) []string { return m.Director().ActiveFeatures() }))
	m.Method("IsFeatureActive", "Tells whether a feature is on or coming on.",
		bind.Fn1(name, bind.Bool, func(m manager, name string) bool {
			return slices.Contains(m.Director().ActiveFeatures(), gamefiles.DottedName(name))
		}))

	travel := bind.Struct("TravelChoices",
		bind.Field("Options", optionsType, "Laid over the host's, for the new world.", func(t *experience.Travel) *map[string]any { return &t.Options }),
		bind.Field("Restart", bind.Bool, "Starts the GameInstance and LocalPlayer subsystems afresh.", func(t *experience.Travel) *bool { return &t.Restart }))
	worldKind.In(t, "").Method("ServerTravel", "Ends this world in the next frame and opens a new one for an experience. The players stay connected, and log in to it.",
		bind.Try2(bind.String.Named("experience"), travel.Optional().Named("choices"), func(w *engine.World, name string, choices experience.Travel) error {
			d, err := directorOf(w)
			if err != nil {
				return err
			}
			return d.ServerTravel(name, choices)
		}))
}
