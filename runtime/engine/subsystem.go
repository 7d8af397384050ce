package engine

import (
	"fmt"
	"slices"
	"strings"
)

// Subsystem is the one instance of its class in a scope. Subsystems do not replicate.
type Subsystem struct {
	Object
	collection *Subsystems
}

// The base of every subsystem, and one class for each scope.
var (
	SubsystemClass             = MustClass(ClassSpec{Name: "Subsystem", Parent: ObjectClass, New: func() Instance { return new(Subsystem) }})
	EngineSubsystemClass       = MustClass(ClassSpec{Name: "EngineSubsystem", Parent: SubsystemClass})
	EditorSubsystemClass       = MustClass(ClassSpec{Name: "EditorSubsystem", Parent: SubsystemClass})
	GameInstanceSubsystemClass = MustClass(ClassSpec{Name: "GameInstanceSubsystem", Parent: SubsystemClass})
	WorldSubsystemClass        = MustClass(ClassSpec{Name: "WorldSubsystem", Parent: SubsystemClass})
	LocalPlayerSubsystemClass  = MustClass(ClassSpec{Name: "LocalPlayerSubsystem", Parent: SubsystemClass})
)

// LocalPlayer returns the player that a LocalPlayerSubsystem belongs to, and otherwise nil.
func (s *Subsystem) LocalPlayer() *LocalPlayer { return s.collection.player }

// Subsystems holds the subsystems of one scope.
type Subsystems struct {
	engine *Engine
	scope  *Class
	world  *World
	player *LocalPlayer
	// wanted is in listing order, live in the order in which Initialize finished.
	wanted       []*wantedSubsystem
	live         []*Subsystem
	initializing []*Class
	worldBegan   bool
}

type wantedSubsystem struct {
	class    *Class
	users    int
	asked    bool
	instance *Subsystem
}

// CheckSubsystem reports why class cannot be listed as a subsystem.
func CheckSubsystem(class *Class) error {
	if err := class.Require(SubsystemClass); err != nil {
		return err
	}
	if len(class.ancestors) < 4 {
		return fmt.Errorf("%s must extend EngineSubsystem, EditorSubsystem, GameInstanceSubsystem, WorldSubsystem or LocalPlayerSubsystem", class.name)
	}
	return nil
}

// AddSubsystems starts the subsystems that are not running yet, the longest lived first, and
// counts one more user of each. Release counts one fewer, and ends those that have none left,
// in reverse order. With keepLasting it spares those whose scope outlives a world.
func (e *Engine) AddSubsystems(classes []*Class) (release func(keepLasting bool)) {
	collections := e.subsystemCollections()
	for _, collection := range collections {
		collection.want(classes)
	}
	for _, collection := range collections {
		collection.startWanted()
	}
	return func(keepLasting bool) {
		for _, collection := range slices.Backward(e.subsystemCollections()) {
			collection.release(classes, keepLasting && collection.world == nil)
		}
	}
}

func (e *Engine) subsystemCollections() []*Subsystems {
	all := []*Subsystems{e.subsystems}
	if !e.config.Production {
		all = append(all, e.editor)
	}
	all = append(all, e.gameInstance.subsystems, e.gameInstance.forPlayers)
	for _, player := range e.gameInstance.players {
		all = append(all, player.subsystems)
	}
	if e.world != nil {
		all = append(all, e.world.subsystems)
	}
	return all
}

// Subsystem returns the running subsystem of a class, or nil. One that is listed but not started yet
// starts now. For the LocalPlayer scope it is the first local player's.
func (e *Engine) Subsystem(class *Class) (*Subsystem, error) {
	for _, collection := range e.subsystemCollections() {
		if class.IsA(collection.scope) && !collection.isTemplate() {
			return collection.Get(class)
		}
	}
	return nil, nil
}

// isTemplate marks the collection that only remembers what each new local player is to get.
func (c *Subsystems) isTemplate() bool {
	return c.scope == LocalPlayerSubsystemClass && c.player == nil
}

// Get returns the subsystem of a class or of a subclass of it, or nil. One that is listed but not started yet starts now.
func (c *Subsystems) Get(class *Class) (*Subsystem, error) {
	for _, w := range c.wanted {
		if !w.class.IsA(class) {
			continue
		}
		if at := slices.Index(c.initializing, w.class); at >= 0 && at < len(c.initializing)-1 {
			var names []string
			for _, step := range append(slices.Clone(c.initializing[at:]), w.class) {
				names = append(names, step.name)
			}
			return nil, fmt.Errorf("subsystems depend on each other in a cycle: %s", strings.Join(names, " -> "))
		}
		if c.start(w); w.instance != nil {
			return w.instance, nil
		}
	}
	return nil, nil
}

func (c *Subsystems) find(class *Class) *wantedSubsystem {
	for _, w := range c.wanted {
		if w.class == class {
			return w
		}
	}
	return nil
}

func (c *Subsystems) want(classes []*Class) {
	for _, class := range classes {
		if !class.IsA(c.scope) {
			continue
		}
		if c.find(class) == nil {
			c.wanted = append(c.wanted, &wantedSubsystem{class: class})
		}
		c.find(class).users++
	}
}

func (c *Subsystems) startWanted() {
	for _, w := range slices.Clone(c.wanted) {
		c.start(w)
	}
}

func (c *Subsystems) start(w *wantedSubsystem) {
	if w.asked || c.isTemplate() {
		return
	}
	w.asked = true
	e := c.engine
	o := e.newLooseObject(w.class, c.world)
	s, _ := As[*Subsystem](o)
	s.collection = c
	if should, _ := s.Call("ShouldCreate"); should == false {
		e.endLooseObject(o)
		return
	}
	w.instance, s.state = s, stateLive
	e.counts.Subsystems++
	c.initializing = append(c.initializing, w.class)
	s.Call("Initialize")
	c.initializing = c.initializing[:len(c.initializing)-1]
	c.live = append(c.live, s)
	s.hasBegunPlay = true
	s.refreshTick()
	if c.worldBegan {
		s.Call("OnWorldBeginPlay")
	}
	if e.world != nil {
		e.world.announceBegun(o)
	}
}

func (c *Subsystems) release(classes []*Class, keep bool) {
	for _, class := range classes {
		if w := c.find(class); w != nil && w.users > 0 {
			w.users--
		}
	}
	if !keep {
		c.endWhere(func(w *wantedSubsystem) bool { return w.users == 0 && slices.Contains(classes, w.class) })
	}
}

func (c *Subsystems) endAll() { c.endWhere(func(*wantedSubsystem) bool { return true }) }

func (c *Subsystems) endWhere(ends func(*wantedSubsystem) bool) {
	for _, s := range slices.Backward(slices.Clone(c.live)) {
		w := c.find(s.class)
		if w == nil || s.IsEnding() || !ends(w) {
			continue
		}
		s.state = stateEnding
		s.Call("Deinitialize")
		w.instance = nil
		c.live = slices.DeleteFunc(c.live, func(other *Subsystem) bool { return other == s })
		c.engine.counts.Subsystems--
		c.engine.endLooseObject(&s.Object)
	}
	c.wanted = slices.DeleteFunc(c.wanted, ends)
}
