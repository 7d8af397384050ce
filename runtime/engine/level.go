package engine

import (
	"cmp"
	"maps"

	"github.com/gamehost/gamehost/runtime/schema"
)

// levelIndex knows a world's placed actors by their LevelID.
type levelIndex struct {
	actors map[string]weak
	// replicas are, on a client, the specs of those that come from the server.
	replicas map[string]ActorSpec
}

func (w *World) level() *levelIndex {
	return Service(w, func(*World) *levelIndex { return &levelIndex{map[string]weak{}, map[string]ActorSpec{}} })
}

// LevelID returns that of the spec that the actor was placed with, or "". A server sends it with a
// new actor, and a client passes it to SpawnReplica.
func (a *Actor) LevelID() string {
	if a.extras == nil {
		return ""
	}
	return a.extras.levelID
}

// LevelActor returns the actor that has that LevelID, or nil.
func (w *World) LevelActor(id string) *Actor {
	if o := w.level().actors[id].get(); o != nil {
		return o.actor
	}
	return nil
}

// expectReplica keeps what the level says of an actor and the server does not: its name, its
// settings and its properties that do not replicate.
func (w *World) expectReplica(spec ActorSpec) {
	if spec.LevelID == "" {
		return
	}
	spec.Values = maps.Clone(spec.Values)
	maps.DeleteFunc(spec.Values, func(name string, _ any) bool {
		p := spec.Class.layout.Property(name)
		return p != nil && p.Replicate != schema.NotReplicated
	})
	w.level().replicas[spec.LevelID] = spec
	if a := w.LevelActor(spec.LevelID); a != nil && a.class == spec.Class {
		a.Reconstruct(spec.Values)
	}
}

func (w *World) completeFromLevel(spec ActorSpec) ActorSpec {
	if spec.LevelID == "" {
		return spec
	}
	if placed := w.level().replicas[spec.LevelID]; placed.Class == spec.Class {
		values := Values{}
		maps.Copy(values, placed.Values)
		maps.Copy(values, spec.Values)
		spec.Name, spec.Values = cmp.Or(spec.Name, placed.Name), values
	}
	return spec
}
