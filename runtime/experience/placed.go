package experience

import (
	"maps"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// placedActors are those that the map and the experience's own list have put in the world.
type placedActors struct {
	list []placedActor
	// indexByID finds one in list by its PlacementID.
	indexByID map[string]int
}

type placedActor struct {
	spec engine.ActorSpec
	// id is its PlacementID.
	id string
	// ref is nil once the game has destroyed the actor, and on a client for one that the server sends.
	ref schema.Value
	// sent says whether it replicated when it was placed, which a reload of its class can change.
	sent bool
}

func (p placedActor) actor() *engine.Actor {
	a, _ := engine.As[*engine.Actor](p.ref.Ref())
	return a
}

// actorOrProxy also finds, on a client, the actor that the server has sent.
func (p placedActor) actorOrProxy(w *engine.World) *engine.Actor {
	if a := p.actor(); a != nil {
		return a
	}
	if a := w.LevelActor(p.id); a != nil && a.IsProxy() && a.Class() == p.spec.Class {
		return a
	}
	return nil
}

// place makes the world's placed actors match those of l, and keeps each that is the same in both.
// After an edit, one whose values changed takes them, and one that the game destroyed stays so.
func (placed *placedActors) place(world *engine.World, l *level, edited bool) error {
	old, specs := placed.list, l.actors
	if !edited {
		old = slices.DeleteFunc(slices.Clone(old), func(p placedActor) bool { return p.actorOrProxy(world) == nil })
	}
	if world.Engine().NetMode() == engine.Client {
		old = slices.DeleteFunc(slices.Clone(old), placedActor.endIfSideChanged)
	}
	m := newMatching(old, specs)
	m.pair(func(spec engine.ActorSpec) string {
		if edited && spec.LevelID != "" {
			return identityOf(spec) // spelling out the values of a large map is slow
		}
		return keyOfActor(spec)
	})
	if edited {
		m.pair(identityOf)
	}
	oldLinks, oldActors := make([]engine.Values, len(old)), make([]*engine.Actor, len(old))
	for i, p := range old {
		oldActors[i] = p.actorOrProxy(world)
		if m.kept[i] && p.spec.Links != nil {
			oldLinks[i] = p.spec.Links(world)
		}
	}
	for i, p := range slices.Backward(old) {
		if a := p.actor(); !m.kept[i] && a != nil {
			a.End(engine.RemovedFromWorld)
		}
	}
	placed.list, placed.indexByID = make([]placedActor, len(specs)), make(map[string]int, len(specs))
	var fresh []engine.ActorSpec
	var freshAt []int
	for i, spec := range specs {
		placed.list[i] = placedActor{spec: spec, id: l.actorIDs[i], sent: spec.Replicates()}
		placed.indexByID[l.actorIDs[i]] = i
		if m.from[i] < 0 {
			fresh, freshAt = append(fresh, spec), append(freshAt, i)
			continue
		}
		was := old[m.from[i]]
		placed.list[i].ref = was.ref
		if a := oldActors[m.from[i]]; a != nil && !a.IsEnding() {
			a.SetPlacementID(l.actorIDs[i])
			if changes := editedValues(was.spec, spec); len(changes) > 0 {
				a.Reconstruct(changes)
			}
		}
	}
	actors, err := world.Place(fresh)
	for i, a := range actors {
		placed.list[freshAt[i]].ref = engine.ValueOf(a)
		if a != nil && !a.IsEnding() {
			a.SetPlacementID(l.actorIDs[freshAt[i]])
		}
	}
	for i, from := range m.from {
		if from >= 0 {
			placed.list[i].relink(oldLinks[from])
		}
	}
	return err
}

// endIfSideChanged makes way, on a client, for an actor that the server now sends, or no longer does.
func (p placedActor) endIfSideChanged() (changed bool) {
	changed = p.sent != p.spec.Replicates()
	if a := p.actor(); changed && a != nil {
		a.End(engine.RemovedFromWorld)
	}
	return changed
}

// identityOf is what must stay the same for an actor to take an edit.
func identityOf(spec engine.ActorSpec) string {
	side := " built "
	if spec.Replicates() {
		side = " sent "
	}
	return spec.Class.ID() + side + spec.LevelID + " " + spec.Name
}

func isSameValue(a, b any) bool {
	if value := engine.ValueOf(a); !value.IsNil() && value.Equal(engine.ValueOf(b)) {
		return true
	}
	return KeyOf(engine.Values{"": a}) == KeyOf(engine.Values{"": b})
}

// relink sets the references that an edit has pointed elsewhere, and leaves the rest as the game has them.
func (p placedActor) relink(old engine.Values) {
	a := p.actor()
	if a == nil || p.spec.Links == nil {
		return
	}
	changes := p.spec.Links(a.World())
	maps.DeleteFunc(changes, func(name string, value any) bool { return engine.ValueOf(value).Equal(engine.ValueOf(old[name])) })
	if len(changes) > 0 {
		a.Reconstruct(changes)
	}
}

// matching pairs each new spec with an old actor, or with -1.
type matching struct {
	old   []placedActor
	specs []engine.ActorSpec
	from  []int
	kept  []bool
}

func newMatching(old []placedActor, specs []engine.ActorSpec) *matching {
	return &matching{old, specs, slices.Repeat([]int{-1}, len(specs)), make([]bool, len(old))}
}

// pair matches, in order, those of the rest whose keys are equal.
func (m *matching) pair(key func(engine.ActorSpec) string) {
	free := map[string][]int{}
	for i, p := range m.old {
		if !m.kept[i] {
			k := key(p.spec)
			free[k] = append(free[k], i)
		}
	}
	for i := 0; i < len(m.specs) && len(free) > 0; i++ {
		if m.from[i] >= 0 {
			continue
		}
		if k := key(m.specs[i]); len(free[k]) > 0 {
			m.from[i], free[k] = free[k][0], free[k][1:]
			m.kept[m.from[i]] = true
		}
	}
}

// editedValues returns the values that differ, with the class's default for one that was taken out.
func editedValues(was, now engine.ActorSpec) engine.Values {
	changes := engine.Values{}
	for name, value := range now.Values {
		if old, had := was.Values[name]; !had || !isSameValue(old, value) {
			changes[name] = value
		}
	}
	for name := range was.Values {
		if _, has := now.Values[name]; has {
			continue
		}
		if p := now.Class.Layout().Property(name); p != nil {
			changes[name] = p.Default()
		} else if _, isSetting := now.Class.Setting(name); isSetting {
			changes[name] = now.Class.SettingValue(name)
		}
	}
	return changes
}
