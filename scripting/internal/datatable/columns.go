package datatable

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/sheet"
	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/schema"
)

// field is what one column can fill. Each field of a Struct has its own, headed as in "Bonus.Speed".
type field struct {
	path         []string
	name, folded string
	typ          *schema.Type
}

// isAt reports whether a path through a row's fields leads to this one, or into it.
func (f field) isAt(path []string) bool {
	return len(path) >= len(f.path) && slices.Equal(path[:len(f.path)], f.path)
}

type column struct {
	field
	index int
}

func fieldsOf(t *schema.Type, path []string) (fields []field) {
	if t.Kind != schema.KindStruct {
		name := strings.Join(path, ".")
		return []field{{path, name, sheet.Fold(name), t}}
	}
	for _, f := range t.Fields {
		fields = append(fields, fieldsOf(f.Type, slices.Concat(path, []string{f.Name}))...)
	}
	return fields
}

// fieldFor returns the position of the field that a heading means, or -1.
func fieldFor(fields []field, heading string) int {
	if exact := slices.IndexFunc(fields, func(f field) bool { return f.name == heading }); exact >= 0 {
		return exact
	}
	folded := sheet.Fold(heading)
	return slices.IndexFunc(fields, func(f field) bool { return f.folded == folded })
}

func headerOf(fields []field) sheet.Header {
	example := []string{"Name"}
	for _, f := range fields[:min(len(fields), 6)] {
		example = append(example, f.name)
	}
	return sheet.Header{Example: strings.Join(example, ", "), Score: func(row sheet.Row) int {
		found := map[int]bool{}
		for _, cell := range row.Cells {
			found[fieldFor(fields, cell.Text)] = true
		}
		delete(found, -1)
		return len(found)
	}}
}

// matchColumns finds each field's column, and returns the one that names the rows.
func (t *Table) matchColumns(fields []field, key string) (nameColumn int, err error) {
	header := t.cells.Header
	var others []int
	for index, heading := range header.Cells {
		at := fieldFor(fields, heading.Text)
		if at < 0 {
			if !heading.IsNote() && (!heading.IsEmpty() || t.hasValues(index)) {
				others = append(others, index)
			}
			continue
		}
		if first := t.columnOf(fields[at]); first >= 0 {
			return 0, t.cells.Wrap(header, index, fmt.Errorf("column %s is %s too; delete one of them, or start its heading with #",
				sheet.ColumnName(first), fields[at].name))
		}
		t.columns = append(t.columns, column{fields[at], index})
	}
	if nameColumn, err = t.findNameColumn(others, key); err != nil {
		return 0, err
	}
	return nameColumn, t.checkOthers(slices.DeleteFunc(others, func(index int) bool { return index == nameColumn }), fields)
}

func (t *Table) hasValues(column int) bool {
	return slices.ContainsFunc(t.cells.Rows, func(row sheet.Row) bool { return !row.At(column).IsEmpty() })
}

// columnOf returns -1 for a field that has no column.
func (t *Table) columnOf(f field) int {
	if at := slices.IndexFunc(t.columns, func(c column) bool { return c.name == f.name }); at >= 0 {
		return t.columns[at].index
	}
	return -1
}

// usualKeys are the folded headings by which the column of names is known when it has been moved.
var usualKeys = []string{"name", "id", "key", "row", "rowname"}

// findNameColumn takes the first column, unless its heading and another's suggest that they were reordered.
// Others are the columns that fill no field.
func (t *Table) findNameColumn(others []int, key string) (int, error) {
	header := t.cells.Header
	if key != "" {
		at := slices.IndexFunc(header.Cells, func(c sheet.Cell) bool { return sheet.Fold(c.Text) == sheet.Fold(key) })
		if at < 0 {
			return 0, t.cells.Wrap(header, 0, fmt.Errorf("no column is headed %.60q, which is the table's Key", key))
		}
		return at, nil
	}
	isUsual := func(index int) bool { return slices.Contains(usualKeys, sheet.Fold(header.At(index).Text)) }
	usual := slices.IndexFunc(others, isUsual)
	first, firstIsField := t.columns[0].index, true
	if len(others) > 0 && others[0] < first {
		first, firstIsField = others[0], false
	}
	switch {
	case len(others) == 0, isUsual(first) && (!firstIsField || usual < 0), !firstIsField && usual < 0:
		return first, nil
	case usual >= 0 && (firstIsField && !isUsual(first) || header.At(first).IsEmpty()):
		return others[usual], nil
	}
	other := others[max(usual, 0)]
	return 0, t.cells.Wrap(header, first, fmt.Errorf("either this column or column %s may name the rows; say which in the script, as Key = %.60q or Key = %.60q",
		sheet.ColumnName(other), header.At(first).Text, header.At(other).Text))
}

// checkOthers refuses a column that was meant for a field which has none. It warns of the rest, since a designer who
// adds a column and forgets its field would see nothing happen.
func (t *Table) checkOthers(others []int, fields []field) error {
	var missing []string
	for _, f := range fields {
		if t.columnOf(f) < 0 {
			missing = append(missing, f.name)
		}
	}
	const advice = "start the heading of a column of notes with #"
	for _, index := range others {
		heading := t.cells.Header.At(index).Text
		if nearest := suggest.Nearest(heading, missing); nearest != "" {
			return t.cells.Wrap(t.cells.Header, index, fmt.Errorf("the table has no field %.60q; did you mean %q? If not, %s", heading, nearest, advice))
		}
		warning := fmt.Sprintf("%.60q is no field, so it is passed over; add it to the table's Fields, or %s", heading, advice)
		if len(missing) > 0 {
			warning += ". No column gives " + strings.Join(missing, ", ")
		}
		t.Warnings = append(t.Warnings, t.cells.Wrap(t.cells.Header, index, errors.New(warning)))
	}
	return nil
}
