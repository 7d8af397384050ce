package engine

import (
	"cmp"
	"maps"
	"strings"

	"github.com/gamehost/gamehost/runtime/schema"
)

// ListedPrefix starts the PlacementID of an actor that is placed by a list in a script, and so has no LevelID.
const ListedPrefix = "@"

// levelIndex knows a world's placed actors by their PlacementID.
type levelIndex struct {
	actors map[string]weak
	// replicas are, on a client, the specs that Place has left to the server.
	replicas map[string]ActorSpec
	// find is asked before replicas. It is nil until SetPlacementFinder.
	find func(id string) (ActorSpec, bool)
	// reconstructing is the proxy whose OnConstruction is running again.
	reconstructing *Actor
}

func (w *World) level() *levelIndex {
	return Service(w, func(*World) *levelIndex {
		return &levelIndex{actors: map[string]weak{}, replicas: map[string]ActorSpec{}}
	})
}

// LevelID returns that of the spec that the actor was placed with, or "".
func (a *Actor) LevelID() string {
	if id := a.PlacementID(); !strings.HasPrefix(id, ListedPrefix) {
		return id
	}
	return ""
}

// PlacementID says where in the game's files the actor is placed: its LevelID, or else what SetPlacementID gave it.
// A server sends it with a new actor, and a client passes it to SpawnReplica as the LevelID.
func (a *Actor) PlacementID() string {
	if a.extras == nil {
		return ""
	}
	return a.extras.levelID
}

// SetPlacementID is for the code that places actors. An edit can move an actor within its list, so the ID may change.
func (a *Actor) SetPlacementID(id string) {
	index := a.world.level()
	if old := a.PlacementID(); a.world.LevelActor(old) == a {
		delete(index.actors, old)
	}
	a.extra().levelID = id
	if id != "" {
		index.actors[id] = a.weak()
	}
}

// SetPlacementFinder tells a client how to read the spec with a PlacementID from its own copy of the game's files.
// It is asked as an actor arrives, which may be before this machine has come to place it.
func (w *World) SetPlacementFinder(find func(id string) (ActorSpec, bool)) { w.level().find = find }

// LevelActor returns the actor that has that LevelID or PlacementID, or nil.
func (w *World) LevelActor(id string) *Actor {
	if o := w.level().actors[id].get(); o != nil {
		return o.actor
	}
	return nil
}

// expectReplica keeps the spec of an actor that the server will send, or has sent.
func (w *World) expectReplica(spec ActorSpec) {
	if spec.LevelID == "" {
		return
	}
	w.level().replicas[spec.LevelID] = spec
	if a := w.LevelActor(spec.LevelID); a != nil && a.class == spec.Class {
		a.Reconstruct(spec.Values)
	}
}

// placedSpec returns the spec that the server placed an actor with. It is empty if this client does not have it.
func (w *World) placedSpec(id string, class *Class) ActorSpec {
	if id == "" {
		return ActorSpec{}
	}
	index := w.level()
	spec := index.replicas[id]
	if index.find != nil {
		if found, ok := index.find(id); ok {
			spec = found
		}
	}
	if spec.Class != class {
		return ActorSpec{}
	}
	if !spec.Replicates() { // the server has switched that on since
		spec.Values = maps.Clone(spec.Values)
		delete(spec.Values, "Replicates")
	}
	return spec
}

// valuesForProxy returns the placed values that a proxy is built with. It leaves out what the server
// sends to some clients only, and what it sends of every actor, such as the team.
// The callers put the server's place over the placed one.
func valuesForProxy(class *Class, placed Values) Values {
	values := Values{}
	for name, value := range placed {
		p := class.layout.Property(name)
		if p == nil || name == "Location" || name == "Rotation" || p.Replicate == schema.NotReplicated || isSentToAll(p) {
			values[name] = value
		}
	}
	return values
}

// isSentToAll reports whether p is a property of a subclass of Actor that every client gets.
func isSentToAll(p *schema.Property) bool {
	return p.Index >= actorPropertyCount && (p.Replicate == schema.All || p.Replicate == schema.InitialOnly)
}

func (w *World) completeFromLevel(spec ActorSpec) ActorSpec {
	if placed := w.placedSpec(spec.LevelID, spec.Class); placed.Class != nil {
		values := valuesForProxy(spec.Class, placed.Values)
		maps.Copy(values, spec.Values)
		spec.Name, spec.Values = cmp.Or(spec.Name, placed.Name), values
	}
	return spec
}

// notifyPlacedValues runs OnRep_X for each replicated value that the server still has as it was placed.
// The proxy was built with it, so the net driver saw no change, but a script expects to hear of any value but the default.
func (a *Actor) notifyPlacedValues() {
	placed := a.world.placedSpec(a.PlacementID(), a.class).Values
	for _, name := range sortedNames(placed) {
		p := a.Layout().Property(name)
		if p == nil || !isSentToAll(p) || a.IsEnding() || !a.WantsNotice(p) {
			continue
		}
		if v, err := p.Type.Coerce(ValueOf(placed[name])); err == nil && v.Equal(a.Read(p)) && !v.Equal(p.Default()) {
			a.NotifyReplicated(p, p.Default().Clone())
		}
	}
}

// reconstructProxy lets OnConstruction write replicated properties, as it could the first time,
// and then puts back the server's values. The server sends its own result of the edit.
func (a *Actor) reconstructProxy(values Values) {
	type serverValue struct {
		object   *Object
		property *schema.Property
		value    schema.Value
	}
	objects := []*Object{&a.Object}
	for _, c := range a.components {
		objects = append(objects, &c.Object)
	}
	var kept []serverValue
	for _, o := range objects {
		for _, p := range o.Layout().Properties {
			if o.proxy && o.isSent(p) {
				kept = append(kept, serverValue{o, p, o.Read(p).Clone()})
			}
		}
	}
	index := a.world.level()
	index.reconstructing = a
	a.applyValues(valuesForProxy(a.class, values))
	a.notify(hookOnConstruction, nil)
	index.reconstructing = nil
	for _, k := range kept {
		if !k.object.IsEnding() && !k.object.Read(k.property).Equal(k.value) {
			_ = k.object.WriteReplicated(k.property, k.value) // it held this value a moment ago
		}
	}
}

func (a *Actor) isReconstructing() bool { return a.world.level().reconstructing == a }
