package save

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// snapshot is a save's values, as a Map by name, in the shape of one version. With no values it is a new save's.
type snapshot struct {
	version int
	values  schema.Value
}

func snapshotOf(record Record) (snapshot, error) {
	if record.Data == nil {
		return snapshot{}, nil
	}
	values, err := decode(record.Data)
	return snapshot{record.Version, values}, err
}

// savedProperties leaves out those that a subclass has hidden.
func savedProperties(layout *schema.Layout) []*schema.Property {
	return slices.DeleteFunc(slices.Clone(layout.Properties), func(p *schema.Property) bool { return layout.Property(p.Name) != p })
}

// CheckClass reports why a class cannot be saved.
func CheckClass(class *engine.Class) error {
	if err := class.Require(GameClass); err != nil {
		return err
	}
	if class == GameClass {
		return errors.New(`SaveGame itself holds nothing; extend it, as in Class("Progress", SaveGame, { Properties = { Coins = 0 } })`)
	}
	for _, p := range savedProperties(class.Layout()) {
		if holdsRef(p.Type) {
			return fmt.Errorf("%s.%s holds a Ref, and an actor does not outlive its world; save a name or a number", class.Name(), p.Name)
		}
	}
	return nil
}

func holdsRef(t *schema.Type) bool {
	return t != nil && (t.Kind == schema.KindRef || holdsRef(t.Of) ||
		slices.ContainsFunc(t.Fields, func(f schema.Field) bool { return holdsRef(f.Type) }))
}

// values shares its collections with the properties.
func (g *Game) values() schema.Value {
	entries := slices.Clone(g.undeclared)
	for _, p := range savedProperties(g.Layout()) {
		entries = append(entries, schema.Entry{Key: schema.String(p.Name), Value: g.Read(p)})
	}
	return schema.Map(entries...)
}

func (g *Game) classVersion() int { return g.Class().SettingValue(versionSetting).(int) }

// upgrade runs the class's Migrate once for each version that the snapshot is behind.
func (g *Game) upgrade(from snapshot) (schema.Value, error) {
	name, to, values := g.Class().Name(), g.classVersion(), from.values
	switch {
	case values.IsNil():
		return schema.Map(), nil
	case from.version > to:
		return values, fmt.Errorf("it has version %d, from a newer game than this one, whose %s has Version = %d", from.version, name, to)
	case from.version < 1:
		return values, fmt.Errorf("the stored data is damaged: it has version %d", from.version)
	case from.version < to && !g.HasMethod("Migrate"):
		return values, fmt.Errorf("it has version %d and %s has Version = %d; write %[2]s:Migrate(data, version)", from.version, name, to)
	}
	for version := from.version; version < to; version++ {
		result, ok := g.Call("Migrate", values, version)
		if !ok {
			return values, fmt.Errorf("%s:Migrate failed for version %d", name, version)
		}
		values = engine.ValueOf(result)
		if c := values.Collection(); c == nil || c.Kind() == schema.KindList && c.Len() > 0 {
			return values, fmt.Errorf("%s:Migrate must end with `return data`, a table of plain values by name, and for version %d it returned %s", name, version, values)
		}
	}
	return values, nil
}

// apply gives the properties a snapshot's values: all of them or, with an error, none.
func (g *Game) apply(from snapshot) error {
	if err := CheckClass(g.Class()); err != nil {
		return err
	}
	values, err := g.upgrade(from)
	if err != nil {
		return err
	}
	found, undeclared, err := g.sortOut(values.Collection())
	if err != nil {
		return err
	}
	for _, p := range savedProperties(g.Layout()) {
		value, stored := found[p]
		if !stored {
			value = p.Default()
		}
		// An equal collection is left in place, since a script may hold it.
		if !g.Read(p).Equal(value) {
			g.Store(p, value)
		}
	}
	g.undeclared, g.version = undeclared, g.classVersion()
	return nil
}

func (g *Game) sortOut(values *schema.Collection) (found map[*schema.Property]schema.Value, undeclared []schema.Entry, err error) {
	found = map[*schema.Property]schema.Value{}
	for i := range values.Len() {
		key, value := values.KeyAt(i), values.At(i)
		p := g.propertyFor(key.Text(), values)
		if p == nil {
			if _, err := encode(value); err != nil {
				return nil, nil, fmt.Errorf("in %s: %w", key, err)
			}
			undeclared = append(undeclared, schema.Entry{Key: key, Value: value})
		} else if found[p], err = p.Type.Coerce(value); err != nil {
			return nil, nil, fmt.Errorf("%s.%s does not take the saved value (%w); raise Version, and convert it in Migrate", g.Class().Name(), p.Name, err)
		}
	}
	return found, undeclared, nil
}

func (g *Game) propertyFor(name string, values *schema.Collection) *schema.Property {
	if p := g.Layout().Property(name); p != nil || name == "" {
		return p
	}
	for _, p := range savedProperties(g.Layout()) {
		if p.RenamedFrom != name {
			continue
		}
		if _, hasNewName := values.Find(schema.String(p.Name)); !hasNewName {
			return p
		}
	}
	return nil
}

// BeforeMigrate implements engine.Migrating: it stores the values while they have the old class's shape.
func (g *Game) BeforeMigrate() {
	g.autosave()
	if g.isLoaded && g.misfit == nil {
		g.unapplied = snapshot{g.version, g.values().Clone()}
	}
}

// AfterMigrate implements engine.Migrating: the values enter the edited class as stored ones would.
// If they do not fit, nothing is written until a later edit makes them.
func (g *Game) AfterMigrate() {
	defer g.followExclusive()
	if !g.isLoaded || g.unapplied.values.IsNil() {
		return
	}
	if err := g.apply(g.unapplied); err != nil {
		g.suspend(err)
		return
	}
	if errors.Is(g.unstored, errSuspended) {
		g.loseUnstored()
	}
	g.unapplied, g.misfit = snapshot{}, nil
	g.startAutosave()
}

// declaredValuesOf returns a record's values in the shape of the class, with defaults for those that it lacks.
func (g *Game) declaredValuesOf(record Record) (schema.Value, error) {
	from, err := snapshotOf(record)
	if err == nil {
		from.values, err = g.upgrade(from)
	}
	if err != nil {
		return schema.Value{}, err
	}
	found, entries, err := g.sortOut(from.values.Collection())
	for _, p := range savedProperties(g.Layout()) {
		value, stored := found[p]
		if !stored {
			value = p.Default()
		}
		entries = append(entries, schema.Entry{Key: schema.String(p.Name), Value: value})
	}
	return schema.Map(entries...), err
}
