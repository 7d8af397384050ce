package api

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(60, "World", "", func(t *bind.Topic) {
		declareWorld(t)
		declarePools(t)
	})
}

// worldKind is the global World. Other topics add to it with worldKind.In(t, "").
var worldKind = bind.NewSingleton("World", bind.Call.World)

var (
	actorClass = bind.Subclass(engine.ActorClass).Named("class")
	// actorOfClass has an editor complete an Actor's members, and accept it where its real class is wanted.
	actorOfClass = bind.Actor.As("Actor|any")
	spawnValues  = bind.Values.Optional().Named("values")
)

func declareWorld(t *bind.Topic) {
	world := worldKind.In(t, "The world that this machine is in now; after travel it means the new one. A module's top level cannot use it.")
	spawning := func(spawn func(*engine.World, engine.ActorSpec) (*engine.Actor, error)) bind.Body[*engine.World] {
		return bind.TryFn3(bind.Context, actorClass, spawnValues, actorOfClass,
			func(w *engine.World, c bind.Call, class *engine.Class, values engine.Values) (*engine.Actor, error) {
				if err := c.ResolveValues(class, values); err != nil {
					return nil, err
				}
				return spawn(w, engine.ActorSpec{Class: class, Values: values})
			})
	}
	world.Method("SpawnActor", "Makes an actor, with values for its properties and settings. If the world has begun play, so has the actor on return. "+
		"What a client spawns exists only there.", spawning((*engine.World).Spawn)).
		Example(`local coin = World:SpawnActor("arena.coin", { Location = Vector(4, 0, 0), LifeSpan = 10 })`)
	world.Method("SpawnActorDeferred", "Makes an actor that waits after `PostActorCreated`, until its `FinishSpawning`.", spawning((*engine.World).SpawnDeferred))

	sought := bind.SubclassIfHere(engine.ActorClass).Named("class")
	world.Method("GetActorOfClass", "Returns the oldest actor of a class or of a subclass of that.",
		bind.Fn1(sought, actorOfClass.Optional(), func(w *engine.World, class *engine.Class) *engine.Actor {
			if class == nil {
				return nil
			}
			return w.FirstActor(class)
		}))
	world.Method("GetActorsOfClass", "Returns the actors of a class and of its subclasses, in spawn order.",
		bind.Fn1(sought, bind.List(actorOfClass), func(w *engine.World, class *engine.Class) []*engine.Actor {
			if class == nil {
				return nil
			}
			return w.Actors(class)
		}))
	world.Method("GetPlacedActor", "Returns the actor of the level that has a name.",
		bind.Fn1(bind.String.Named("name"), bind.Actor.Optional(), (*engine.World).PlacedActor))
	world.Method("GetTime", "Returns the seconds of game time since this machine made the world.", bind.Fn0(bind.Number, (*engine.World).Time))
	world.Method("HasBegunPlay", "Tells whether the world has begun play.", bind.Fn0(bind.Bool, (*engine.World).HasBegunPlay))
	world.Method("GetNetMode", "Returns the part that this machine plays.",
		bind.Fn0(bind.Enum[engine.NetMode]("Standalone", "DedicatedServer", "ListenServer", "Client"),
			func(w *engine.World) engine.NetMode { return w.Engine().NetMode() }))
	world.Method("Listen", "Turns a standalone game into a listen server. On a server it does nothing.",
		bind.Try0(func(w *engine.World) error { return w.Engine().Listen() }))
}

// pool remembers the class of a pool, to resolve the values of a spawn.
type pool struct {
	*engine.Pool
	class *engine.Class
}

func createPool(w *engine.World, c bind.Call, class *engine.Class, prewarm int) (pool, error) {
	if prewarm > 0 && prewarm <= engine.DefaultMaxActors { // NewPool explains any other number
		_, idle := machine.InstanceBytes(class)
		c.VM.Reserve(prewarm * idle)
	}
	made, err := w.NewPool(class, prewarm)
	return pool{made, class}, err
}

// Measure is part of lua51.Measurable. The world counts the actors that are in use.
func (p pool) Measure(w *lua51.Walk) {
	if _, idle := machine.InstanceBytes(p.class); lua51.IsFirst(w, p.Pool) {
		w.Add(p.Idle() * idle)
	}
}

var poolKind = bind.NewKind[pool]("Pool").InWorld()

func declarePools(t *bind.Topic) {
	worldKind.In(t, "").Method("CreatePool", "Makes a pool of actors of a class, with room for some from the start. It ends with the world.",
		bind.TryFn3(bind.Context, actorClass, bind.Int.Optional().Named("prewarm"), poolKind.Type, createPool)).Example(`self.bullets = World:CreatePool("arena.bullet", 200)
local bullet = self.bullets:Acquire{ Location = self.Location }
self.bullets:Release(bullet)`)

	p := poolKind.In(t, "Reuses the memory of actors. Each use is a whole life, from `Construct` to `Destroyed`, so an actor comes out with its "+
		"defaults and nothing of its last use, and a reference from that use reads as destroyed. An idle one is out of the world.")
	p.Method("Acquire", "Spawns an actor from the pool, which grows if it is empty.",
		bind.TryFn2(bind.Context, spawnValues, actorOfClass, func(p pool, c bind.Call, values engine.Values) (*engine.Actor, error) {
			if err := c.ResolveValues(p.class, values); err != nil {
				return nil, err
			}
			return p.Acquire(values)
		}))
	p.Method("Release", "Ends an actor of this pool with the reason `RemovedFromWorld`. Doing so twice is harmless, and `Destroy` gives one back too.",
		bind.Try1(bind.Actor.OrDestroyed().Named("actor"), func(p pool, a *engine.Actor) error {
			if a == nil {
				return nil
			}
			return p.Release(a)
		}))
	p.Method("GetActiveCount", "Returns how many of its actors are in the world.", bind.Fn0(bind.Int, pool.Active))
	p.Method("GetIdleCount", "Returns how many actors it holds.", bind.Fn0(bind.Int, pool.Idle))
}
