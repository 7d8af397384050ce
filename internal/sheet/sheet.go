// Package sheet reads the cells of a spreadsheet, however a designer's program has saved it.
// What the cells mean is for the caller, who also says what a header looks like.
package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The limits on a sheet. MaxBytes is for a text file, and for the text in a worksheet's cells.
const (
	MaxBytes   = 4 << 20
	MaxRows    = 20_000
	MaxColumns = 256
	MaxCells   = 250_000
	// The header is among this many rows from the top.
	headerRows = 50
)

// Cell is one cell. Recordings store those of a workbook under the JSON names.
type Cell struct {
	Text string `json:"t,omitempty"`
	// IsNumber marks a workbook's number. Its Text has a decimal point and no format.
	IsNumber bool `json:"n,omitempty"`
	// Problem says why a workbook's cell has no value that can be used.
	Problem string `json:"p,omitempty"`
}

// IsEmpty reports whether nothing was entered.
func (c Cell) IsEmpty() bool { return c.Text == "" && c.Problem == "" }

// Row is a row that is not empty.
type Row struct {
	// Number is the one that a spreadsheet shows. Line is later in a text file whose cells hold line breaks.
	Number int    `json:"row"`
	Line   int    `json:"-"`
	Cells  []Cell `json:"cells"`
}

// At returns the cell of a column, counted from 0.
func (r Row) At(column int) Cell {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return Cell{}
}

// Table is a sheet from its header down.
type Table struct {
	File, Worksheet string
	Header          Row
	Rows            []Row
	// Separator is 0 for a worksheet.
	Separator rune
}

// Header describes the header that a caller expects.
type Header struct {
	// Score counts the headings that the caller knows in a row. The first row with the best score is the header.
	Score func(Row) int
	// Example is a few headings, for the error that no row has any.
	Example string
}

// Read finds the table in what Import returned. Rows and columns whose first cell starts with # are notes.
func Read(file string, imported []byte, header Header) (*Table, error) {
	t := &Table{File: file}
	rows, err := t.readRows(imported, header)
	if err != nil {
		return nil, err
	}
	at, _ := findHeader(rows, header)
	if at >= 0 {
		t.Header, rows = rows[at], rows[at+1:]
	}
	if err := t.checkEncoding(slices.Concat([]Row{t.Header}, rows)); err != nil {
		return nil, err
	}
	if at < 0 {
		return nil, t.errNoHeader(header)
	}
	for _, row := range rows {
		// A long table may repeat its header for each page.
		if !slices.Equal(row.Cells, t.Header.Cells) {
			t.Rows = append(t.Rows, row)
		}
	}
	return t, nil
}

func (t *Table) errNoHeader(header Header) error {
	message := fmt.Sprintf("none of the first %d rows is a header; add a row that names the columns, such as: %s", headerRows, header.Example)
	if t.Worksheet != "" {
		message = fmt.Sprintf(`worksheet %q: %s; or name another worksheet with Sheet = "…"`, t.Worksheet, message)
	}
	return fmt.Errorf("%s: %s", t.File, message)
}

// findHeader returns -1 if no row is one.
func findHeader(rows []Row, header Header) (at, best int) {
	at = -1
	for i, row := range rows[:min(len(rows), headerRows)] {
		score := 2 * header.Score(row)
		// A title may be the name of a column too, but it stands alone.
		if score > 0 && slices.ContainsFunc(row.Cells[:len(row.Cells)-1], func(c Cell) bool { return !c.IsEmpty() }) {
			score++
		}
		if score > best {
			at, best = i, score
		}
	}
	return at, best
}

func (t *Table) checkEncoding(rows []Row) error {
	for _, row := range rows {
		for column, cell := range row.Cells {
			if !utf8.ValidString(cell.Text) || strings.Contains(cell.Text, "\x00") {
				return t.Wrap(row, column, errors.New(`the text is not UTF-8, so its letters cannot be told; save the sheet as "CSV UTF-8", or as .xlsx`))
			}
		}
	}
	return nil
}

// Wrap gives err the place of a cell: "items.csv:4: row 4, column C (Damage): …".
func (t *Table) Wrap(row Row, column int, err error) error {
	place := fmt.Sprintf("row %d, column %s", row.Number, ColumnName(column))
	if heading := t.Header.At(column).Text; heading != "" && row.Number != t.Header.Number {
		place += fmt.Sprintf(" (%.40s)", strings.Join(strings.Fields(heading), " "))
	}
	if t.Worksheet != "" {
		place = fmt.Sprintf("worksheet %q, %s", t.Worksheet, place)
	}
	return fmt.Errorf("%s:%d: %s: %w", t.File, cmp.Or(row.Line, row.Number), place, err)
}

// ColumnName returns "A" for 0, and "AA" for 26.
func ColumnName(column int) string {
	letter := string(rune('A' + column%26))
	if column < 26 {
		return letter
	}
	return ColumnName(column/26-1) + letter
}

// errorValues are what a spreadsheet saves for a formula that failed.
var errorValues = []string{"#N/A", "#REF!", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!"}

// Check returns why a cell has no value that can be used, or nil.
func (c Cell) Check() error {
	if c.Problem != "" {
		return errors.New(c.Problem)
	}
	if strings.HasPrefix(c.Text, "#") && slices.Contains(errorValues, c.Text) {
		return fmt.Errorf("its formula gives %s; mend the formula", c.Text)
	}
	return nil
}

// IsNote reports whether a heading or a row's name marks its column or row as one to pass over.
func (c Cell) IsNote() bool { return strings.HasPrefix(c.Text, "#") && c.Check() == nil }

// NamedRow is a row with the name that one of its cells gives it.
type NamedRow struct {
	Row
	Name string
}

// Named returns the rows that are not notes. It refuses a name that is repeated, and a row with no name that has a
// value in one of the used columns.
func (t *Table) Named(nameColumn int, used []int) ([]NamedRow, error) {
	named := make([]NamedRow, 0, len(t.Rows))
	rowOf := make(map[string]int, len(t.Rows))
	for _, row := range t.Rows {
		cell := row.At(nameColumn)
		name := norm.NFC.String(cell.Text)
		hasValues := slices.ContainsFunc(used, func(column int) bool { return !row.At(column).IsEmpty() })
		if cell.IsNote() || !hasValues && (cell.IsEmpty() || row.At(0).IsNote()) {
			continue
		}
		err := cell.Check()
		switch {
		case err != nil:
		case name == "":
			err = errors.New("the row has no name; give it one, or type # there to leave the row out")
		case rowOf[name] != 0:
			err = fmt.Errorf("%.60q is the name of row %d too; rename or delete one of them", name, rowOf[name])
		}
		if err != nil {
			return nil, t.Wrap(row, nameColumn, err)
		}
		// A separator in a cell that has no quotes moves the later cells to the right.
		if last := len(row.Cells) - 1; t.Separator != 0 && last >= len(t.Header.Cells) {
			return nil, t.Wrap(row, last, fmt.Errorf("%.40q is under no heading; put quotes around a cell that holds %q, or head a column of notes with #",
				row.Cells[last].Text, string(t.Separator)))
		}
		rowOf[name] = row.Number
		named = append(named, NamedRow{row, name})
	}
	return named, nil
}

// Fold returns what a heading is compared by, so that "Max health" and "max_health" both mean MaxHealth.
func Fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if isBlank(r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(heading))
}

// isBlank counts the invisible characters that come with text pasted from a web page.
func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

const advice = "; split it into several sheets"

// ErrTooManyCells is the error for a sheet past MaxCells.
var ErrTooManyCells = fmt.Errorf("the sheet has more than the limit of %d cells"+advice, MaxCells)

// Grid collects rows within the limits.
type Grid struct {
	Worksheet string `json:"worksheet"`
	Rows      []Row  `json:"rows"`

	cells, bytes int
}

// Add trims the cells of a row, and keeps it unless it is empty.
func (g *Grid) Add(row Row) error {
	width := 0
	for i := range row.Cells {
		cell := &row.Cells[i]
		cell.Text = strings.TrimFunc(cell.Text, isBlank)
		if !cell.IsEmpty() {
			width = i + 1
		}
		g.bytes += len(cell.Text)
	}
	if width == 0 {
		return nil
	}
	row.Cells = row.Cells[:width]
	g.cells += width
	g.Rows = append(g.Rows, row)
	switch {
	case width > MaxColumns:
		return fmt.Errorf("row %d has more than the limit of %d columns", row.Number, MaxColumns)
	case len(g.Rows) > MaxRows:
		return fmt.Errorf("the sheet has more than the limit of %d rows"+advice, MaxRows)
	case g.cells > MaxCells:
		return ErrTooManyCells
	case g.bytes > MaxBytes:
		return fmt.Errorf("the sheet has more than the limit of %d MiB of text"+advice, MaxBytes>>20)
	}
	return nil
}
