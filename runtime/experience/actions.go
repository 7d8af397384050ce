package experience

import (
	"fmt"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// SpawnActors spawns actors, and destroys those that are left when it is undone.
// A client spawns only those that do not replicate.
type SpawnActors struct{ Actors []Placement }

// Resolve implements Action.
func (action SpawnActors) Resolve(r *Resolver) (Step, error) {
	specs, err := r.actors(action.Actors)
	key := "SpawnActors"
	for _, spec := range specs {
		key += " " + keyOfActor(spec)
	}
	return Step{Key: key, Run: func(a *Activation) error {
		actors, err := a.World().Place(specs)
		for _, actor := range actors {
			ref := engine.ValueOf(actor)
			a.spawned = append(a.spawned, ref)
			a.OnUndo(func() {
				if !ref.IsNil() {
					actor.End(a.director.runner.endReason)
				}
			})
		}
		a.identifySpawned()
		return err
	}}, err
}

// AddSubsystems runs subsystems. One whose scope outlives a world is left running across travel.
type AddSubsystems struct{ Subsystems []Ref }

// Resolve implements Action.
func (action AddSubsystems) Resolve(r *Resolver) (Step, error) {
	classes, err := r.subsystems(action.Subsystems)
	key := "AddSubsystems"
	for _, class := range classes {
		key += " " + class.ID()
	}
	return Step{Key: key, Run: func(a *Activation) error {
		release := a.World().Engine().AddSubsystems(classes)
		a.OnUndo(func() { release(a.director.runner.endReason != engine.RemovedFromWorld) })
		return nil
	}}, err
}

// AddInput adds input configs for every controller.
type AddInput struct{ Configs []Ref }

// Resolve implements Action.
func (action AddInput) Resolve(r *Resolver) (Step, error) {
	key := "AddInput"
	var configs []*gameplay.InputConfig
	for _, ref := range action.Configs {
		config, found, err := Resolve[*gameplay.InputConfig](r, ref, "an InputConfig")
		if err != nil {
			return Step{}, err
		}
		if found {
			configs, key = append(configs, config), fmt.Sprintf("%s %v", key, *config)
		}
	}
	return Step{Key: key, Run: func(a *Activation) error {
		for _, config := range configs {
			a.OnUndo(a.Game().AddInputConfig(config))
		}
		return nil
	}}, nil
}

// Custom is a game's own action. Its functions get an object that lives while the action is active,
// so the timers and bindings that it owns end with the action.
type Custom struct {
	// Key stands for the code of the two functions.
	Key string
	// Activate calls done once, at once or in a later frame. It may be nil.
	Activate func(self engine.Instance, done func(error))
	// Deactivate runs unless Activate failed. It may be nil.
	Deactivate engine.Method
}

// CustomActionClass is the class of the object that a Custom action's functions get.
var CustomActionClass = engine.MustClass(engine.ClassSpec{Name: "CustomAction", Parent: engine.ObjectClass})

// Resolve implements Action.
func (action Custom) Resolve(*Resolver) (Step, error) {
	return Step{Key: "Custom " + action.Key, Run: func(a *Activation) error {
		w := a.World()
		self, life, err := w.Engine().NewObject(CustomActionClass, w.Root(), nil)
		if err != nil {
			return err
		}
		failed := false
		a.OnUndo(func() {
			if action.Deactivate != nil && !failed {
				self.Base().Invoke("Deactivate", action.Deactivate)
			}
			life.Cancel()
		})
		if action.Activate != nil {
			finish := a.Wait()
			action.Activate(self, func(err error) {
				failed = err != nil
				finish(err)
			})
		}
		return nil
	}}, nil
}
