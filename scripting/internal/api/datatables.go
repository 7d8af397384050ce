package api

import (
	"errors"
	"fmt"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/datatable"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// sheetName is a spreadsheet as a script names it.
type sheetName struct{ file, worksheet string }

type dataTable struct {
	fields []bind.Pair[*schema.Type]
	rows   *[]bind.Pair[schema.Value]
	sheetName
	datatable.Options
}

const (
	fileDoc      = "A `.csv`, `.tsv` or `.xlsx` file, relative to this script. Write the name out here: a sheet is found by reading the source."
	worksheetDoc = "The worksheet of a workbook, written out too; the first if left out."
)

func declareDataTables(t *bind.Topic) {
	rows := bind.Convert(bind.Pairs(storedType), func(_ bind.Call, rows []bind.Pair[schema.Value]) (*[]bind.Pair[schema.Value], error) {
		return &rows, nil
	})
	table := bind.Struct("DataTableTable",
		bind.Required("Fields", bind.Pairs(elementType), "The type, or just the default, of each column.", func(d *dataTable) *[]bind.Pair[*schema.Type] { return &d.fields }),
		bind.Field("Rows", rows, "The rows by name, for a table that has no `File`.", func(d *dataTable) **[]bind.Pair[schema.Value] { return &d.rows }),
		bind.Field("File", bind.String, fileDoc, func(d *dataTable) *string { return &d.file }),
		bind.Field("Sheet", bind.String, worksheetDoc, func(d *dataTable) *string { return &d.worksheet }),
		bind.Field("Key", bind.String, "The heading of the column that names the rows; the first column if left out.", func(d *dataTable) *string { return &d.Key }),
		bind.Field("Decimal", bind.Choice(".", ","), "The sheet's decimal mark, for a number such as `1,250` that does not show it.",
			func(d *dataTable) *string { return &d.Decimal }))
	t.Function("DataTable", "Checks rows, from the script or from [a sheet](sheets.md), against their columns, fills in the defaults, and returns them read-only. "+
		"After a reload a module that requires the table sees the new rows; a row that an actor kept is the old one.",
		bind.TryFn1(table.Named("fields"), storedType.As("table<string, any>"), makeDataTable)).Example(`return DataTable{
  Fields = { Damage = Type.Int{ Min = 0 }, Range = 10 },
  Rows = { Rifle = { Damage = 7, Range = 80 }, Stick = { Damage = 1 } },
}`)
}

func makeDataTable(c bind.Call, table dataTable) (schema.Value, error) {
	row, err := typeOptions{fields: table.fields}.property(schema.KindStruct)
	if err != nil {
		return schema.Value{}, err
	}
	var rows tableRows
	switch {
	case table.rows == nil && table.file == "":
		err = errors.New(`the field Rows is missing; give the rows, or a sheet as File = "items.csv"`)
	case table.rows == nil:
		rows, err = rowsOfSheet(c, table, row.Type)
	case table.sheetName != sheetName{} || table.Options != datatable.Options{}:
		err = errors.New("a table with Rows takes no File, Sheet, Key or Decimal")
	default:
		rows, err = rowsOfScript(c, *table.rows, row.Type)
	}
	if err != nil {
		return schema.Value{}, err
	}
	// Map sorts its entries, and rows must keep the order of the source for its errors.
	rows.table = schema.Map(append([]schema.Entry{}, rows.entries...)...).Freeze()
	return rows.table, rows.followNames(c.Machine)
}

// tableRows are rows that remember where they were written.
type tableRows struct {
	entries []schema.Entry
	table   schema.Value
	// wrap gives an error the place of a field of one of the entries.
	wrap func(position int, field []string, err error) error
}

func rowsOfScript(c bind.Call, given []bind.Pair[schema.Value], row *schema.Type) (rows tableRows, err error) {
	place := c.Place()
	rows.wrap = func(position int, field []string, err error) error {
		name := given[position].Name
		return place.In("Rows", name, field[0]).Errorf("row %s: in field %s: %s", name, field[0], err)
	}
	rows.entries = make([]schema.Entry, len(given))
	for i, pair := range given {
		rows.entries[i].Key = schema.String(pair.Name)
		if rows.entries[i].Value, err = row.Check(pair.Value); err != nil {
			return rows, place.In("Rows", pair.Name).Wrap(fmt.Errorf("row %s: %w", pair.Name, err))
		}
	}
	return rows, nil
}

func rowsOfSheet(c bind.Call, table dataTable, row *schema.Type) (tableRows, error) {
	file, path, err := table.find(c)
	imported, found := c.Program().Files().Read(path)
	if err != nil || !found {
		return tableRows{}, err
	}
	// A sheet within the limits must load on a slow phone too, so reading it counts as instructions and not as time.
	lua51.Charge(c.L, len(imported))
	var read *datatable.Table
	c.VM.Untimed(func() { read, err = datatable.Read(file, imported, row, table.Options) })
	if err != nil {
		return tableRows{}, err
	}
	const bytesPerValue = 48
	c.VM.Allocate(len(imported) + len(read.Rows)*len(row.Fields)*bytesPerValue)
	for _, warning := range read.Warnings {
		if c.Engine.NetMode() != engine.Client {
			c.Warn(warning.Error())
		}
	}
	place := c.Place()
	return tableRows{entries: read.Rows, wrap: func(position int, field []string, err error) error {
		if inCell := read.Wrap(position, field, err); inCell != nil {
			return inCell
		}
		return place.In("Fields", field[0]).Errorf("the default of %s: %s", field[0], err)
	}}, nil
}

// find returns a sheet's file, and where the snapshot has it. It makes the calling module run again when the sheet is saved.
// A client lacks a sheet that stays on the server, and that is no error.
func (name sheetName) find(c bind.Call) (file, path string, err error) {
	file, path, err = gamefiles.TablePath(c.Place().File(), name.file, name.worksheet)
	if err != nil {
		return "", "", c.Place().In("File").Wrap(err)
	}
	c.Needs(path)
	if files := c.Program().Files(); !files.Has(path) && (c.Engine.NetMode() != engine.Client || !files.IsPrivate(path)) {
		return "", "", c.Place().In("File").Errorf("the game has no sheet %.200q; if the file is there, write its File and Sheet out in the call, "+
			"each as one quoted string, since sheets are found by reading the source", path)
	}
	return file, path, nil
}
