package sheet

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/gamehost/gamehost/internal/textfile"
)

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")

// readText splits a file by the separator that gives the best header, whatever its extension says.
func (t *Table) readText(saved []byte, header Header) ([]Row, error) {
	text, err := textfile.Decode(saved)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.File, err)
	}
	// Some programs end a file with the end-of-file character of DOS.
	text = strings.TrimSuffix(lineEnds.Replace(text), "\x1a")
	best := -1
	for _, separator := range ",;\t|" {
		top, _ := t.split(text, separator, headerRows) // a limit is reported by the whole reading, below
		if _, score := findHeader(top, header); score > best {
			t.Separator, best = separator, score
		}
	}
	if err := t.checkQuotes(text); err != nil {
		return nil, err
	}
	return t.split(text, t.Separator, math.MaxInt)
}

func newReader(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	// This would take a tab for a space, and so drop empty cells.
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

func (t *Table) split(text string, separator rune, mostRows int) ([]Row, error) {
	reader := newReader(text, separator)
	reader.LazyQuotes = true // for a cell such as: 12" blade
	var grid Grid
	breaksInCells := 0
	for len(grid.Rows) < mostRows {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", t.File, err)
		}
		line, _ := reader.FieldPos(0)
		// A sheet that was formatted to its last column has thousands of empty cells in each row.
		for len(record) > 0 && record[len(record)-1] == "" {
			record = record[:len(record)-1]
		}
		// A table that was copied from a chat or a wiki comes between two lines of Markdown.
		if len(record) == 1 && strings.HasPrefix(record[0], "```") {
			continue
		}
		row := Row{Number: line - breaksInCells, Line: line, Cells: make([]Cell, len(record))}
		for i, field := range record {
			row.Cells[i].Text = field
			breaksInCells += strings.Count(field, "\n")
		}
		if err := grid.Add(row); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", t.File, line, err)
		}
	}
	return grid.Rows, nil
}

// checkQuotes finds a quote that is not closed, which split would let swallow the rows below it.
func (t *Table) checkQuotes(text string) error {
	reader := newReader(text, t.Separator)
	breaksInCells := 0
	for {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if failure, ok := errors.AsType[*csv.ParseError](err); ok && errors.Is(err, csv.ErrQuote) {
			row := Row{Number: failure.StartLine - breaksInCells, Line: failure.StartLine}
			return t.Wrap(row, len(record), errors.New(`the cell starts with a quote, but does not end with one; close it, and write "" for a quote inside it`))
		}
		for _, field := range record {
			breaksInCells += strings.Count(field, "\n")
		}
	}
}
