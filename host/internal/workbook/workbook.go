// Package workbook reads the worksheets of .xlsx files. Importing it lets a game's snapshot hold them.
// The browser client must never import it: a snapshot has a worksheet's cells, and not the workbook.
package workbook

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/sheet"
)

func init() { sheet.RegisterWorkbooks(Read) }

// MaxUnpacked bounds the bytes of a workbook's parts together, since a small zip can hold a huge file.
const MaxUnpacked = 32 << 20

var errDamaged = errors.New("the workbook is cut short or damaged; save it again as .xlsx")

// Read returns the cells of a worksheet. With no name that is the first visible one that has any.
func Read(saved []byte, name string) (grid *sheet.Grid, err error) {
	// A damaged file must not stop the host, whatever it does to the library.
	defer func() {
		if recover() != nil {
			grid, err = nil, errDamaged
		}
	}()
	if err := checkArchive(saved); err != nil {
		return nil, err
	}
	// With the two limits equal, nothing is unpacked to the disk.
	book, err := excelize.OpenReader(bytes.NewReader(saved), excelize.Options{UnzipSizeLimit: MaxUnpacked, UnzipXMLSizeLimit: MaxUnpacked})
	if err != nil {
		return nil, errDamaged
	}
	defer book.Close()
	names := book.GetSheetList()
	if len(names) == 0 {
		return nil, errDamaged
	}
	if name != "" {
		at := slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
		if at < 0 {
			return nil, fmt.Errorf("the workbook has no worksheet %.60q; it has %.400q", name, names[:min(len(names), 20)])
		}
		return readWorksheet(book, names[at])
	}
	for _, name := range names {
		if visible, _ := book.GetSheetVisible(name); visible {
			if grid, err := readWorksheet(book, name); err != nil || len(grid.Rows) > 0 {
				return grid, err
			}
		}
	}
	return nil, errors.New("the workbook has no visible worksheet with anything in it")
}

// checkArchive unpacks nothing. The zip reader holds each part to the size that it declares.
func checkArchive(saved []byte) error {
	if len(saved) > gamefiles.MaxFileSize {
		return fmt.Errorf("the file is larger than the limit of %d MiB; move its pictures and other worksheets to another workbook", gamefiles.MaxFileSize>>20)
	}
	if bytes.HasPrefix(saved, []byte("\xd0\xcf\x11\xe0")) {
		return errors.New("the workbook has a password, or is an old .xls; save it as .xlsx with no password")
	}
	archive, err := zip.NewReader(bytes.NewReader(saved), int64(len(saved)))
	if err != nil {
		return errDamaged
	}
	var size uint64
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, MaxUnpacked+1); size > MaxUnpacked {
			return fmt.Errorf("the workbook unpacks to more than the limit of %d MiB; split it into several", MaxUnpacked>>20)
		}
	}
	return nil
}

func readWorksheet(book *excelize.File, name string) (*sheet.Grid, error) {
	marks, err := scanMarkup(book, name)
	if err != nil {
		return nil, fmt.Errorf("worksheet %q: %w", name, err)
	}
	rows, err := readRows(book, name, marks)
	if err == nil {
		rows, err = spreadMerged(rows, marks.merged)
	}
	grid := &sheet.Grid{Worksheet: name}
	for i := 0; i < len(rows) && err == nil; i++ {
		err = grid.Add(rows[i])
	}
	if err != nil {
		return nil, fmt.Errorf("worksheet %q: %w", name, err)
	}
	return grid, nil
}

func readRows(book *excelize.File, name string, marks *markup) ([]sheet.Row, error) {
	source, err := book.Rows(name)
	if err != nil {
		return nil, errDamaged
	}
	defer source.Close()
	var grid sheet.Grid
	formats := dateFormats{book: book, known: map[int]bool{}}
	for number := 1; number <= marks.lastRow && source.Next(); number++ {
		values, err := source.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, errDamaged
		}
		row := sheet.Row{Number: number, Cells: make([]sheet.Cell, len(values))}
		for column, value := range values {
			row.Cells[column] = cellOf(value, marks.cells[position{number, column}], formats)
		}
		if err := grid.Add(row); err != nil {
			return nil, err
		}
	}
	return grid.Rows, nil
}

// cellOf takes a formula's result as it was saved, and a number without its format.
func cellOf(value string, mark cellMark, formats dateFormats) sheet.Cell {
	const isDate = "the spreadsheet has taken it for a date or a time; format the column as Number or as Text, and type it again"
	switch {
	case mark.lacksResult:
		return sheet.Cell{Problem: "its formula has never been calculated; open the workbook in a spreadsheet program, and save it"}
	case value == "":
		return sheet.Cell{}
	case mark.kind == "e":
		return sheet.Cell{Problem: fmt.Sprintf("its formula gives %.20s; mend the formula", value)}
	case mark.kind == "b" && value == "0":
		return sheet.Cell{Text: "FALSE"}
	case mark.kind == "b":
		return sheet.Cell{Text: "TRUE"}
	case mark.kind == "d":
		return sheet.Cell{Problem: isDate}
	}
	number, err := strconv.ParseFloat(value, 64)
	if err != nil || mark.kind != "" && mark.kind != "n" {
		return sheet.Cell{Text: strings.ReplaceAll(value, "\r\n", "\n")}
	}
	if formats.isDate(mark.style) {
		return sheet.Cell{Problem: isDate}
	}
	// A spreadsheet shows 15 digits, so what it shows as 0.3 is 0.3 here, and not 0.30000000000000004.
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64)
	return sheet.Cell{Text: strconv.FormatFloat(number, 'f', -1, 64), IsNumber: true}
}

// spreadMerged gives each cell of a merged block the value that the block shows. It leaves out a row that is
// only one block across several columns, since that is a title.
func spreadMerged(rows []sheet.Row, merged []block) ([]sheet.Row, error) {
	spread := 0
	for _, b := range merged {
		top, found := slices.BinarySearchFunc(rows, b.first.row, func(row sheet.Row, number int) int { return row.Number - number })
		if !found || rows[top].At(b.first.column).IsEmpty() {
			continue
		}
		value := rows[top].At(b.first.column)
		isAlone := slices.IndexFunc(rows[top].Cells, func(c sheet.Cell) bool { return !c.IsEmpty() }) == len(rows[top].Cells)-1
		if isAlone && b.last.column > b.first.column {
			rows[top].Cells = nil
			continue
		}
		for i := top; i < len(rows) && rows[i].Number <= b.last.row; i++ {
			for column := b.first.column; column <= min(b.last.column, sheet.MaxColumns-1); column++ {
				for len(rows[i].Cells) <= column {
					rows[i].Cells = append(rows[i].Cells, sheet.Cell{})
					spread++
				}
				rows[i].Cells[column] = value
				spread++
			}
			if spread > 2*sheet.MaxCells {
				return nil, sheet.ErrTooManyCells
			}
		}
	}
	return rows, nil
}
