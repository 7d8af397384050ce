package translation

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/internal/sheet"
)

// Sheet has a row for each key and a column for each language. It never changes, so machines may share it.
type Sheet struct {
	// Languages are in the sheet's order. The first is the one that the game is written in.
	Languages []string

	cells   *sheet.Table
	columns []int
	rows    map[string]row
}

type row struct {
	sheet.Row
	// patterns has one for each language, which is nil where the cell is empty.
	patterns []Pattern
}

func keyColumn(header sheet.Row) int {
	// The order matters, since "id" is also the code of Indonesian.
	for _, heading := range []string{"key", "name", "id"} {
		if at := slices.IndexFunc(header.Cells, func(c sheet.Cell) bool { return sheet.Fold(c.Text) == heading }); at >= 0 {
			return at
		}
	}
	return -1
}

// scoreHeader gives every possible header the same score, since a later row may look like one: key, Key, Clé.
func scoreHeader(header sheet.Row) int {
	keys := keyColumn(header)
	for column, cell := range header.Cells {
		if keys >= 0 && column != keys && languageOf(cell.Text) != "" {
			return 1
		}
	}
	return 0
}

// Read parses a sheet as a snapshot holds it.
func Read(file string, imported []byte) (*Sheet, error) {
	cells, err := sheet.Read(file, imported, sheet.Header{Score: scoreHeader, Example: "Key, en, ko, pt-BR"})
	if err != nil {
		return nil, err
	}
	s := &Sheet{cells: cells, rows: map[string]row{}}
	keys := keyColumn(cells.Header)
	if err := s.findLanguages(keys); err != nil {
		return nil, err
	}
	named, err := cells.Named(keys, s.columns)
	if err != nil {
		return nil, err
	}
	for _, given := range named {
		if err := CheckKey(given.Name); err != nil {
			return nil, cells.Wrap(given.Row, keys, err)
		}
		if s.rows[given.Name], err = s.readRow(given.Row); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Sheet) findLanguages(keys int) error {
	header := s.cells.Header
	for column, heading := range header.Cells {
		if column == keys || heading.IsEmpty() || heading.IsNote() || slices.Contains(noteHeadings, sheet.Fold(heading.Text)) {
			continue
		}
		lang := languageOf(heading.Text)
		if lang == "" {
			return s.cells.Wrap(header, column,
				fmt.Errorf("expected the code of a language, such as en or pt-BR, got %.40q; start the heading of a column of notes with #", heading.Text))
		}
		if slices.Contains(s.Languages, lang) {
			return s.cells.Wrap(header, column, errors.New("an earlier column is "+lang+" too; delete one of them, or start its heading with #"))
		}
		s.Languages, s.columns = append(s.Languages, lang), append(s.columns, column)
	}
	return nil
}

var noteHeadings = []string{"note", "notes", "comment", "comments", "context", "description"}

func (s *Sheet) readRow(given sheet.Row) (row, error) {
	read := row{given, make([]Pattern, len(s.columns))}
	for i, column := range s.columns {
		cell := given.At(column)
		err := cell.Check()
		if err == nil && !cell.IsEmpty() {
			read.patterns[i], err = parsePattern(cell.Text)
		}
		if err != nil {
			return read, s.cells.Wrap(given, column, err)
		}
	}
	return read, nil
}

func (s *Sheet) name() string { return s.cells.File + "/" + s.cells.Worksheet }

// find returns nil if the sheet has no words for the key in exactly that language.
func (s *Sheet) find(key, lang string) Pattern {
	if at := slices.Index(s.Languages, lang); at >= 0 && s.rows[key].patterns != nil {
		return s.rows[key].patterns[at]
	}
	return nil
}
