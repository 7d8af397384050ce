package engine

import (
	"fmt"
	"path"
	"reflect"

	"github.com/gamehost/gamehost/runtime/schema"
)

// Pool keeps the memory of ended actors of one class, and of their default components, for reuse.
//
// An actor from a pool lives a whole life, from Construct to Destroyed, so nothing of one use
// can leak into the next, and a reference from an earlier use reads as destroyed.
// An idle one is out of the world: it is not found, shown, sent, ticked or hit.
type Pool struct {
	// Script is kept for the scripting layer's handle to this pool.
	Script any

	world *World
	class *Class
	// cooling ended in this frame, so code further up the stack may still look at them.
	idle, cooling []pooled
	active        int
}

type pooled struct {
	shape      *shape
	actor      Instance
	components []Instance
	used       bool
}

// NewPool makes a pool with room for prewarm actors. It ends with the world.
func (w *World) NewPool(class *Class, prewarm int) (*Pool, error) {
	if err := class.Require(ActorClass); err != nil {
		return nil, err
	}
	if limit := w.engine.config.MaxActors; prewarm < 0 || prewarm > limit {
		return nil, fmt.Errorf("a pool holds from 0 to %d actors, got %d", limit, prewarm)
	}
	p := &Pool{world: w, class: class}
	for range prewarm {
		entry := pooled{shape: class.shape, actor: allocate(class)}
		for _, spec := range class.components {
			entry.components = append(entry.components, allocate(spec.Class))
		}
		p.idle = append(p.idle, entry)
	}
	return p, nil
}

func allocate(class *Class) Instance {
	instance := class.native.spec.New()
	instance.Base().record.Reset(class.layout, nil)
	return instance
}

// Acquire spawns an actor from the pool, which grows if it is empty.
func (p *Pool) Acquire(values Values) (*Actor, error) {
	spec := ActorSpec{Class: p.class, Values: values}
	if err := p.world.checkSpawn(spec); err != nil {
		return nil, err
	}
	entry := p.take()
	a := p.world.makeActor(entry.actor, spec, Authority)
	a.related().pool = p
	p.active++
	a.construct(values, entry.components)
	if !a.IsValid() {
		return a, nil
	}
	return a, a.FinishSpawning()
}

func (p *Pool) take() pooled {
	for len(p.idle) > 0 {
		last := len(p.idle) - 1
		entry := p.idle[last]
		p.idle[last], p.idle = pooled{}, p.idle[:last]
		if entry.shape != p.class.shape { // a reload may have changed the components
			continue
		}
		if entry.used {
			entry.actor = renew(entry.actor, p.class)
			for i, c := range entry.components {
				entry.components[i] = renew(c, entry.shape.components[i].Class)
			}
		}
		return entry
	}
	return pooled{actor: p.class.native.spec.New()}
}

// renew returns an instance that is as the class's New makes it.
//
// An embedder's New may set fields, to other values each time or to pointers into the instance itself, so it
// is called again. The framework's own classes start as zero values, so their memory is reused.
func renew(used Instance, class *Class) Instance {
	if !startsAsZero[reflect.TypeOf(used).Elem().PkgPath()] {
		return class.native.spec.New()
	}
	wipe(used)
	return used
}

// startsAsZero holds the packages in which every class's New returns a zero value. Leaving one out costs only speed.
var startsAsZero = func() map[string]bool {
	runtimeFolder := path.Dir(reflect.TypeFor[Pool]().PkgPath())
	packages := map[string]bool{}
	for _, name := range []string{"ability", "destruction", "display", "engine", "gameplay", "physics"} {
		packages[path.Join(runtimeFolder, name)] = true
	}
	return packages
}()

// wipe zeroes an instance, but for what makes old references stale.
func wipe(instance Instance) {
	o := instance.Base()
	kept := struct {
		record     schema.Record
		generation uint32
	}{o.record, o.generation}
	reflect.ValueOf(instance).Elem().SetZero()
	o.record, o.generation = kept.record, kept.generation
}

// Release ends an actor of this pool with the reason RemovedFromWorld. Destroying it gives it back too.
func (p *Pool) Release(a *Actor) error {
	if a.relations == nil || a.relations.pool != p {
		return errorAbout(a, "did not come from this pool")
	}
	a.End(RemovedFromWorld)
	return nil
}

func (p *Pool) takeBack(a *Actor) {
	p.active--
	if p.world.ending {
		return
	}
	entry := pooled{shape: a.shape, actor: a.self, used: true}
	for i, spec := range a.shape.components {
		if i == len(a.components) || a.components[i].class != spec.Class {
			break
		}
		entry.components = append(entry.components, a.components[i].self)
	}
	if len(p.cooling) == 0 {
		p.world.engine.cooling = append(p.world.engine.cooling, p)
	}
	p.cooling = append(p.cooling, entry)
}

func (e *Engine) recyclePooled() {
	for _, p := range e.cooling {
		p.idle = append(p.idle, p.cooling...)
		clear(p.cooling)
		p.cooling = p.cooling[:0]
	}
	clear(e.cooling)
	e.cooling = e.cooling[:0]
}

// Active returns how many of the pool's actors are in the world.
func (p *Pool) Active() int { return p.active }

// Idle returns how many actors the pool holds. One released in this frame is handed out from the next.
func (p *Pool) Idle() int {
	if p.world.ending {
		return 0
	}
	return len(p.idle) + len(p.cooling)
}
