package experience

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
)

// A client builds a replicated actor with its placed values, which it reads from its own copy of the
// files. The server sends only an ID that says where to look, so no value travels that does not replicate.
//
// An object of a map has its LevelID. An entry of a list in a script has the file and a count of
// the entries before it: "@2 experience arena" is the third that the experience arena places, and
// "@0 module arena.doors" is the first of that feature or action set.

// listing is a position among the actors that one file places. The file is "" if clients lack it.
type listing struct {
	file  string
	index int
}

func experienceListing(def *Definition) listing { return listing{file: "experience " + def.Name} }

func (r *Resolver) moduleListing(name string) listing {
	if source, ok := r.source.(interface{ IsPrivate(module string) bool }); ok && source.IsPrivate(name) {
		return listing{}
	}
	return listing{file: "module " + name}
}

// id returns the ID of the entry that is offset after this one.
func (l listing) id(offset int) string {
	if l.file == "" {
		return ""
	}
	return engine.ListedPrefix + strconv.Itoa(l.index+offset) + " " + l.file
}

// placementsOf returns nil for any action but SpawnActors.
func placementsOf(action Action) []Placement {
	switch action := action.(type) {
	case Sided:
		return placementsOf(action.Action)
	case SpawnActors:
		return action.Actors
	}
	return nil
}

// listsIn returns the lists of actors in a file, in the order in which the planner counts them.
func (r *Resolver) listsIn(file string) (lists [][]Placement) {
	var actions []Action
	if name, isModule := strings.CutPrefix(file, "module "); isModule {
		switch value, _ := r.source.Module(name); value := value.(type) {
		case *Feature:
			actions = value.Actions
		case *ActionSet:
			actions = value.Actions
		}
	} else if def, err := r.source.Experience(strings.TrimPrefix(file, "experience ")); err == nil {
		lists, actions = append(lists, def.Actors), def.Actions
		for _, ref := range def.ActionSets {
			if set, isInline := ref.Value.(*ActionSet); isInline {
				actions = slices.Concat(actions, set.Actions)
			}
		}
	}
	for _, action := range actions {
		lists = append(lists, placementsOf(action))
	}
	return lists
}

// findPlacement returns the spec with an ID. It works before this client has loaded the feature or the experience.
func (d *Director) findPlacement(id string) (engine.ActorSpec, bool) {
	if at, found := d.placed.indexByID[id]; found {
		return d.placed.list[at].spec, true
	}
	position, isListed := strings.CutPrefix(id, engine.ListedPrefix)
	number, file, _ := strings.Cut(position, " ")
	index, err := strconv.Atoi(number)
	if !isListed || err != nil || index < 0 {
		return engine.ActorSpec{}, false
	}
	for _, list := range d.resolver.listsIn(file) {
		if index >= len(list) {
			index -= len(list)
			continue
		}
		// A mistake in the entry is reported by the load.
		if specs, _ := d.resolver.actors(list[index : index+1]); len(specs) == 1 {
			return specs[0], true
		}
		break
	}
	return engine.ActorSpec{}, false
}

// identifySpawned gives the actors of a SpawnActors step the IDs that they have in the plan.
// An edit of an earlier action moves them without running the step again.
func (a *Activation) identifySpawned() {
	d := a.director
	if len(a.spawned) == 0 || !d.isServer() || d.load.plan == nil {
		return
	}
	at := slices.IndexFunc(d.load.plan.steps, func(step plannedStep) bool { return step.identity == a.identity })
	for i, ref := range a.spawned {
		if actor, _ := engine.As[*engine.Actor](ref.Ref()); actor != nil && at >= 0 && actor.LevelID() == "" {
			actor.SetPlacementID(d.load.plan.steps[at].listing.id(i))
		}
	}
}
