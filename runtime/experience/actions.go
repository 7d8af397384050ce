package experience

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/schema"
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
					actor.End(a.director.endReason)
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
		a.OnUndo(func() { release(a.director.endReason != engine.RemovedFromWorld) })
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

// AddData adds the rows of a data table to those that Director.Data returns for a name.
type AddData struct {
	Name  string
	Table Ref
}

type addedData struct {
	name string
	rows *schema.Collection
}

// Resolve implements Action.
func (action AddData) Resolve(r *Resolver) (Step, error) {
	table, found, err := Resolve[schema.Value](r, action.Table, "a DataTable")
	if !found {
		return Step{}, err
	}
	if table.Kind() != schema.KindMap {
		return Step{}, At(action.Table.Where, fmt.Errorf("expected a DataTable, got %s", table))
	}
	return Step{Key: "AddData " + KeyOf(engine.Values{action.Name: table}), Run: func(a *Activation) error {
		d, entry := a.director, &addedData{action.Name, table.Collection()}
		d.data = append(d.data, entry)
		delete(d.mergedData, action.Name)
		a.OnUndo(func() {
			d.data = slices.DeleteFunc(d.data, func(other *addedData) bool { return other == entry })
			delete(d.mergedData, action.Name)
		})
		return nil
	}}, nil
}

// Data returns the rows that active AddData actions have added under a name, read-only.
// Of two rows with one key, the one added later counts.
func (d *Director) Data(name string) schema.Value {
	if merged, found := d.mergedData[name]; found {
		return merged
	}
	var rows []schema.Entry
	for _, entry := range d.data {
		for i := 0; entry.name == name && i < entry.rows.Len(); i++ {
			rows = append(rows, schema.Entry{Key: entry.rows.KeyAt(i), Value: entry.rows.At(i)})
		}
	}
	merged := schema.Map(rows...).Freeze()
	if len(rows) > 0 {
		d.mergedData[name] = merged
	}
	return merged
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
