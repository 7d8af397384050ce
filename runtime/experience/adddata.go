package experience

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// AddData adds the rows of a data table to those that Director.Data returns for a name.
type AddData struct {
	Name  string
	Table Ref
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
		a.OnUndo(a.director.tables.add(action.Name, table.Collection()))
		return nil
	}}, nil
}

// Data returns the rows that active AddData actions have added under a name, read-only.
// Of two rows with one key, the one added later counts.
func (d *Director) Data(name string) schema.Value { return d.tables.rows(name) }

// dataTables holds the tables of the active AddData actions.
type dataTables struct {
	added []*addedData
	// merged keeps what rows has returned for a name, until a table of that name comes or goes.
	merged map[string]schema.Value
}

type addedData struct {
	name string
	rows *schema.Collection
}

func (t *dataTables) add(name string, rows *schema.Collection) (remove func()) {
	entry := &addedData{name, rows}
	t.added = append(t.added, entry)
	delete(t.merged, name)
	return func() {
		t.added = slices.DeleteFunc(t.added, func(other *addedData) bool { return other == entry })
		delete(t.merged, name)
	}
}

func (t *dataTables) rows(name string) schema.Value {
	if merged, found := t.merged[name]; found {
		return merged
	}
	var rows []schema.Entry
	for _, entry := range t.added {
		for i := 0; entry.name == name && i < entry.rows.Len(); i++ {
			rows = append(rows, schema.Entry{Key: entry.rows.KeyAt(i), Value: entry.rows.At(i)})
		}
	}
	merged := schema.Map(rows...).Freeze()
	if len(rows) > 0 {
		t.merged[name] = merged
	}
	return merged
}
