package workbook

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/gamehost/gamehost/internal/sheet"
)

// The library streams a worksheet's values, but not their types, their styles or the merged cells. For those it
// builds the whole grid, with every empty cell up to the last that has a format, and that can take gigabytes.
// So this file reads them in one pass over the worksheet's XML.

// position counts rows from 1 and columns from 0, as package sheet does.
type position struct{ row, column int }

type block struct{ first, last position }

type cellMark struct {
	// kind is the t of a <c>: b for a boolean, d for a date, e for an error, n or nothing for a number, and else text.
	kind  string
	style int
	// lacksResult marks a formula that a program wrote without calculating it.
	lacksResult bool
}

// markup has a mark for each cell with a value or a formula.
type markup struct {
	cells   map[position]cellMark
	merged  []block
	lastRow int
}

func part(book *excelize.File, name string) []byte {
	content, _ := book.Pkg.Load(name)
	data, _ := content.([]byte)
	return data
}

// worksheetXML returns nil if the workbook does not say where it is.
func worksheetXML(book *excelize.File, name string) []byte {
	var links struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:",attr"`
		}
	}
	_ = xml.Unmarshal(part(book, "xl/_rels/workbook.xml.rels"), &links) // with no links, nothing is found
	for _, worksheet := range book.WorkBook.Sheets.Sheet {
		for i := 0; worksheet.Name == name && i < len(links.Relationship); i++ {
			if link := links.Relationship[i]; link.ID == worksheet.ID {
				target, isAbsolute := strings.CutPrefix(link.Target, "/")
				if !isAbsolute {
					target = path.Join("xl", target)
				}
				return part(book, target)
			}
		}
	}
	return nil
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func positionOf(reference string) (position, error) {
	column, row, err := excelize.CellNameToCoordinates(reference)
	if err != nil {
		return position{}, errDamaged
	}
	return position{row, column - 1}, nil
}

func scanMarkup(book *excelize.File, name string) (*markup, error) {
	content := worksheetXML(book, name)
	if len(content) == 0 {
		return nil, errDamaged
	}
	m := &markup{cells: map[position]cellMark{}}
	decoder := xml.NewDecoder(bytes.NewReader(content))
	decoder.CharsetReader = book.CharsetReader
	// A row or a cell that gives no position follows the one before it.
	var at position
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return m, nil
		} else if err != nil {
			return nil, errDamaged
		}
		switch element, _ := token.(xml.StartElement); element.Name.Local {
		case "row":
			at = position{at.row + 1, -1}
			if number, err := strconv.Atoi(attribute(element, "r")); err == nil {
				at.row = number
			}
		case "c":
			at.column++
			err = m.addCell(decoder, element, &at)
		case "mergeCell":
			err = m.addBlock(attribute(element, "ref"))
		}
		if err != nil {
			return nil, err
		}
	}
}

func (m *markup) addCell(decoder *xml.Decoder, element xml.StartElement, at *position) (err error) {
	if reference := attribute(element, "r"); reference != "" {
		if *at, err = positionOf(reference); err != nil {
			return err
		}
	}
	var content struct {
		Value   *string   `xml:"v"`
		Formula *struct{} `xml:"f"`
		Inline  *struct{} `xml:"is"`
	}
	if decoder.DecodeElement(&content, &element) != nil {
		return errDamaged
	}
	if content.Value == nil && content.Formula == nil && content.Inline == nil {
		return nil
	}
	mark := cellMark{kind: attribute(element, "t")}
	mark.style, _ = strconv.Atoi(attribute(element, "s")) // none is the plain style, 0
	// A formula whose result is "" has the kind str and an empty value.
	mark.lacksResult = content.Formula != nil && content.Inline == nil && (content.Value == nil || *content.Value == "" && mark.kind != "str")
	m.cells[*at] = mark
	m.lastRow = max(m.lastRow, at.row)
	switch {
	case at.column >= sheet.MaxColumns:
		return fmt.Errorf("row %d has more than the limit of %d columns", at.row, sheet.MaxColumns)
	case len(m.cells) > sheet.MaxCells:
		return sheet.ErrTooManyCells
	}
	return nil
}

func (m *markup) addBlock(reference string) (err error) {
	var b block
	first, last, isBlock := strings.Cut(reference, ":")
	if !isBlock {
		return nil
	}
	if b.first, err = positionOf(first); err == nil {
		b.last, err = positionOf(last)
	}
	if b.last.column >= b.first.column {
		m.merged = append(m.merged, b)
	}
	return err
}

// dateFormats tells which styles show a number as a date or a time. A spreadsheet turns 1.5 or 3-4 into one unasked.
type dateFormats struct {
	book  *excelize.File
	known map[int]bool
}

// literals are the parts of a number format that are shown as they are, or that give a colour or a condition.
var literals = regexp.MustCompile(`(?i)"[^"]*"|[\\_*].|\[[^\]]*\]|general`)

func (d dateFormats) isDate(style int) bool {
	isDate, known := d.known[style]
	if known {
		return isDate
	}
	if found, err := d.book.GetStyle(style); err == nil && found.CustomNumFmt != nil {
		isDate = strings.ContainsAny(literals.ReplaceAllString(*found.CustomNumFmt, ""), "ymdhsYMDHS")
	} else if err == nil {
		// These are the built-in formats of dates and times, with those of East Asia.
		id := found.NumFmt
		isDate = id >= 14 && id <= 22 || id >= 27 && id <= 36 || id >= 45 && id <= 47 || id >= 50 && id <= 58
	}
	d.known[style] = isDate
	return isDate
}
