// Package datatable turns the cells of a sheet into rows of declared fields.
package datatable

import (
	"math"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/sheet"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Options are what a script may say where a sheet is ambiguous.
type Options struct {
	// Key is the heading of the column that names the rows.
	Key string
	// Decimal is the decimal mark.
	Decimal string
}

// Table is a sheet, read.
type Table struct {
	// Rows are by name, in the sheet's order.
	Rows []schema.Entry
	// Warnings are about columns that were passed over, and may have been meant for a field.
	Warnings []error

	cells   *sheet.Table
	named   []sheet.NamedRow
	columns []column
}

// Read gives each row of a sheet as a value of the Struct type row. An empty cell takes its field's default.
func Read(file string, imported []byte, row *schema.Type, options Options) (*Table, error) {
	fields := fieldsOf(row, nil)
	cells, err := sheet.Read(file, imported, headerOf(fields))
	if err != nil {
		return nil, err
	}
	t := &Table{cells: cells}
	nameColumn, err := t.matchColumns(fields, options.Key)
	if err != nil {
		return nil, err
	}
	used := make([]int, len(t.columns))
	for i, c := range t.columns {
		used[i] = c.index
	}
	if t.named, err = cells.Named(nameColumn, used); err != nil {
		return nil, err
	}
	reader := cellReader{cells.Numbers(options.Decimal)}
	for _, named := range t.named {
		for _, c := range t.columns {
			reader.observe(named.At(c.index), c.typ)
		}
	}
	if t.endsWithTotal(reader) {
		t.named = t.named[:len(t.named)-1]
	}
	for _, named := range t.named {
		value := row.New()
		for _, c := range t.columns {
			if err := c.fill(value, named.At(c.index), reader); err != nil {
				return nil, cells.Wrap(named.Row, c.index, err)
			}
		}
		t.Rows = append(t.Rows, schema.Entry{Key: schema.String(named.Name), Value: value})
	}
	return t, nil
}

// endsWithTotal reports whether the last row is named Total or Sum, and has nothing but the sums of its columns.
func (t *Table) endsWithTotal(reader cellReader) (hasSums bool) {
	last := len(t.named) - 1
	if last < 1 || !slices.Contains([]string{"total", "totals", "sum"}, strings.TrimSuffix(sheet.Fold(t.named[last].Name), ":")) {
		return false
	}
	for _, c := range t.columns {
		total := t.named[last].At(c.index)
		if total.IsEmpty() || total.Text == t.named[last].Name {
			continue
		}
		rest, err := reader.numbers.Parse(total, c.typ.Kind == schema.KindInt)
		for _, named := range t.named[:last] {
			n, _ := reader.numbers.Parse(named.At(c.index), c.typ.Kind == schema.KindInt) // a bad cell is reported when its row is read
			rest -= n
		}
		if err != nil || math.Abs(rest) > 1e-6 {
			return false
		}
		hasSums = true
	}
	return hasSums
}

func (c column) fill(row schema.Value, cell sheet.Cell, reader cellReader) error {
	if cell.IsEmpty() {
		return nil
	}
	if err := cell.Check(); err != nil {
		return err
	}
	value, err := reader.read(cell, c.typ)
	if err != nil {
		return err
	}
	last := len(c.path) - 1
	for _, name := range c.path[:last] {
		row, _ = row.Collection().Get(schema.String(name)) // the path came from the row's type
	}
	return row.Collection().Set(schema.String(c.path[last]), value)
}

// Wrap gives err the place of the cell that filled a field of the row at a position in Rows.
// It returns nil if the field has no column.
func (t *Table) Wrap(position int, path []string, err error) error {
	for _, c := range t.columns {
		if c.isAt(path) {
			return t.cells.Wrap(t.named[position].Row, c.index, err)
		}
	}
	return nil
}
