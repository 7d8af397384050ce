package engine

import "errors"

// EndReason says why EndPlay runs.
type EndReason string

// The reasons.
const (
	Destroyed        EndReason = "Destroyed"
	LevelTransition  EndReason = "LevelTransition"
	RemovedFromWorld EndReason = "RemovedFromWorld"
	Quit             EndReason = "Quit"
)

// ActorSpec describes an actor to spawn or to place.
type ActorSpec struct {
	Class *Class
	// Name is optional. A placed actor can be found by it.
	Name   string
	Values Values
	// LevelID is optional. It identifies a placed actor on every machine, and from one edit of its level to the next.
	LevelID string
	// Links is optional. It returns a placed actor's values that refer to others, which are set before any begins play.
	Links func(*World) Values
}

// Validate reports what is wrong with the spec.
func (spec ActorSpec) Validate() error {
	if err := spec.Class.Require(ActorClass); err != nil {
		return err
	}
	return spec.Class.CheckValues(spec.Values)
}

// Spawn makes an actor. If the world has begun play, so has the actor when Spawn returns.
// A hook may have destroyed it by then.
func (w *World) Spawn(spec ActorSpec) (*Actor, error) {
	a, err := w.SpawnDeferred(spec)
	if err != nil || !a.IsValid() {
		return a, err
	}
	return a, a.FinishSpawning()
}

// SpawnDeferred stops after PostActorCreated, until FinishSpawning.
func (w *World) SpawnDeferred(spec ActorSpec) (*Actor, error) {
	if err := w.checkSpawn(spec); err != nil {
		return nil, err
	}
	a := w.makeActor(spec.Class.native.spec.New(), spec, Authority)
	a.construct(spec.Values, nil)
	return a, nil
}

// FinishSpawning completes a deferred spawn.
func (a *Actor) FinishSpawning() error {
	if a.state != stateDeferred {
		return errorAbout(a, "is not waiting for FinishSpawning")
	}
	a.initialize()
	a.beginPlay()
	return nil
}

// Place adds actors of the level. All of them are initialised before any begins play.
// A client builds only those that do not replicate, and gets the others from the server.
// The result has one actor for each spec, or nil where it was left to the server.
func (w *World) Place(specs []ActorSpec) ([]*Actor, error) {
	for _, spec := range specs {
		if err := w.checkSpawn(spec); err != nil {
			return nil, err
		}
	}
	role := Authority
	if w.engine.netMode == Client {
		role = NoRole
	}
	actors := make([]*Actor, len(specs))
	for i, spec := range specs {
		if role == NoRole && spec.Replicates() {
			w.expectReplica(spec)
			continue
		}
		a := w.makeActor(spec.Class.native.spec.New(), spec, role)
		actors[i], a.placed = a, true
		if spec.Name != "" {
			w.placed[spec.Name] = a.weak()
		}
		a.construct(spec.Values, nil)
		if a.state == stateDeferred {
			a.initialize()
		}
	}
	for i, a := range actors {
		if a != nil && specs[i].Links != nil {
			a.applyValues(specs[i].Links(w))
		}
	}
	for _, a := range actors {
		if a != nil {
			a.beginPlay()
		}
	}
	return actors, nil
}

// Replicates reports whether an actor made from the spec starts out replicating.
func (spec ActorSpec) Replicates() bool { return spec.Class.replicatesWith(spec.Values) }

// Replicates reports whether a component made from the spec starts out replicating.
func (spec ComponentSpec) Replicates() bool { return spec.Class.replicatesWith(spec.Values) }

func (c *Class) replicatesWith(values Values) bool {
	if chosen, found := values["Replicates"]; found {
		return ValueOf(chosen).Bool()
	}
	return c.settings.Replicates
}

// Reconstruct gives a placed actor edited values, and runs its OnConstruction again.
func (a *Actor) Reconstruct(values Values) {
	if a.proxy {
		a.reconstructProxy(values)
		return
	}
	a.applyValues(values)
	a.notify(hookOnConstruction, nil)
}

func (w *World) checkSpawn(spec ActorSpec) error {
	if w.ending {
		return errors.New("the world is ending, so nothing can be spawned in it")
	}
	if limit := w.engine.config.MaxActors; w.engine.counts.Actors >= limit {
		return TooManyError{"actors", limit}
	}
	return spec.Validate()
}

func (w *World) makeActor(instance Instance, spec ActorSpec, role Role) *Actor {
	a := instance.(interface{ actorPart() *Actor }).actorPart()
	w.engine.initObject(instance, spec.Class, w)
	a.actor, a.role = a, role
	a.proxy = role == SimulatedProxy || role == AutonomousProxy
	if spec.Name != "" {
		a.extra().name = spec.Name
	}
	if spec.LevelID != "" {
		a.extra().levelID = spec.LevelID
		w.level().actors[spec.LevelID] = a.weak()
	}
	w.add(a)
	return a
}

// construct runs the spawn up to where a deferred one pauses. Spare holds components from a pool.
func (a *Actor) construct(values Values, spare []Instance) {
	specs := a.shape.components
	for i, spec := range specs {
		var instance Instance
		if i < len(spare) {
			instance = spare[i]
		} else {
			instance = spec.Class.native.spec.New()
		}
		a.makeDefaultComponent(instance, spec)
	}
	if len(specs) > 0 {
		root := a.Component("Root")
		if root == nil {
			root = a.components[0]
		}
		_ = a.record.SetDefault(actorRootComponent, ValueOf(root)) // a Ref to a component always fits
	}
	for i, c := range a.components[:len(specs)] {
		c.construct(specs[i])
	}
	a.notify(hookConstruct, nil)
	a.applyValues(values)
	a.notify(hookPostInitProperties, nil)
	a.notify(hookPreRegisterAllComponents, nil)
	for _, c := range a.components {
		if c.isDefault {
			c.Register()
		}
	}
	a.notify(hookPostActorCreated, nil)
	if a.state == stateConstructing {
		a.state = stateDeferred
	}
}

func (a *Actor) makeDefaultComponent(instance Instance, spec ComponentSpec) *Component {
	c := a.makeComponent(instance, spec)
	c.isDefault = true
	c.proxy = a.proxy && spec.Replicates()
	return c
}

func (a *Actor) initialize() {
	a.state = stateFinishing
	a.refreshNetworked()
	a.notify(hookOnConstruction, nil)
	for _, observer := range a.world.observers {
		if observer.ActorInitializing != nil && !a.IsEnding() {
			observer.ActorInitializing(a)
		}
	}
	a.notify(hookPreInitializeComponents, nil)
	for _, c := range a.components {
		c.initialize()
	}
	a.notify(hookPostInitializeComponents, nil)
	if a.state == stateFinishing {
		a.state = stateLive
		for _, c := range a.components { // those that the hooks above added
			c.initialize()
		}
	}
}

func (a *Actor) beginPlay() {
	if !a.world.hasBegunPlay || a.state != stateLive || a.hasBegunPlay || a.awaitsReplication {
		return
	}
	for begun := 0; begun < 2; begun++ { // again for the components that another's BeginPlay added
		for _, c := range a.components {
			c.beginPlay()
		}
	}
	if a.state == stateLive && !a.hasBegunPlay {
		a.startLifeSpan()
		a.begin()
	}
}

func (o *Object) begin() {
	o.hasBegunPlay = true
	o.refreshTick()
	o.notify(hookBeginPlay, nil)
	o.world.announceBegun(o)
}

func (o *Object) endPlay(reason EndReason) {
	if o.hasBegunPlay {
		o.hasBegunPlay = false
		if o.shape.hooks[hookEndPlay] != nil {
			o.notify(hookEndPlay, []any{string(reason)})
		}
	}
}

// Destroy ends the actor before it returns. Doing so twice is harmless. A client cannot destroy a proxy.
func (a *Actor) Destroy() error {
	if err := a.checkDestroy(); err != nil {
		return err
	}
	a.End(Destroyed)
	return nil
}

// End is Destroy with a reason, and ends a proxy too.
func (a *Actor) End(reason EndReason) {
	if a.IsEnding() {
		return
	}
	a.state = stateEnding
	a.endPlay(reason)
	for _, c := range a.components {
		c.endPlay(reason)
	}
	for _, c := range a.components {
		c.Unregister()
	}
	a.notify(hookDestroyed, nil)
	a.refreshNetworked()
	a.cutRelations()
	a.world.remove(a)
	for _, c := range a.components {
		c.release()
	}
	a.releaseRow()
	a.end()
	if a.relations != nil && a.relations.pool != nil {
		a.relations.pool.takeBack(a)
	}
}
