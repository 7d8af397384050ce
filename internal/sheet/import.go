package sheet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path"
	"strings"
)

// A snapshot holds a text file as it was saved. For a worksheet it holds worksheetMark and a Grid as JSON, so that
// clients and replays never open a workbook. For what cannot be read it holds unreadableMark and the reason.
const (
	worksheetMark  = "\x00worksheet\x00"
	unreadableMark = "\x00unreadable\x00"
)

// IsWorkbook goes by a name's extension, in any letter case.
func IsWorkbook(name string) bool { return strings.EqualFold(path.Ext(name), ".xlsx") }

// IsFile reports whether a name is that of a spreadsheet which can be read.
func IsFile(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".csv" || ext == ".tsv" || IsWorkbook(name)
}

var readWorksheet func(workbook []byte, name string) (*Grid, error)

// RegisterWorkbooks gives Import a way to open workbooks. The host does so as it starts, which keeps the
// library out of the browser client. An empty name asks for the first worksheet.
func RegisterWorkbooks(read func(workbook []byte, name string) (*Grid, error)) { readWorksheet = read }

// Import returns what a snapshot holds for a saved file.
func Import(file, worksheet string, saved []byte) []byte {
	switch {
	case bytes.HasPrefix(saved, []byte("version https://git-lfs")):
		return Unreadable("the file is only a pointer of Git LFS; run: git lfs pull")
	case IsWorkbook(file):
		return importWorksheet(saved, worksheet)
	case bytes.HasPrefix(saved, []byte("PK\x03\x04")):
		return Unreadable(`the file is a workbook, and not text; name it .xlsx, or save it as "CSV UTF-8"`)
	case len(saved) > MaxBytes:
		return Unreadable(fmt.Sprintf("the file is larger than the limit of %d MiB; split it into several sheets", MaxBytes>>20))
	}
	return saved
}

func importWorksheet(workbook []byte, name string) []byte {
	if readWorksheet == nil {
		return Unreadable("only a host reads workbooks")
	}
	grid, err := readWorksheet(workbook, name)
	if err != nil {
		return Unreadable(err.Error())
	}
	encoded := bytes.NewBufferString(worksheetMark)
	encoder := json.NewEncoder(encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(grid) // it holds only text and numbers
	return encoded.Bytes()
}

// Unreadable returns what a snapshot holds in place of a sheet that cannot be read.
func Unreadable(why string) []byte { return []byte(unreadableMark + why) }

// IsUnreadable reports whether Unreadable made what a snapshot holds.
func IsUnreadable(imported []byte) bool { return bytes.HasPrefix(imported, []byte(unreadableMark)) }

func (t *Table) readRows(imported []byte, header Header) ([]Row, error) {
	if why, found := bytes.CutPrefix(imported, []byte(unreadableMark)); found {
		return nil, fmt.Errorf("%s: %s", t.File, why)
	}
	encoded, isWorksheet := bytes.CutPrefix(imported, []byte(worksheetMark))
	if !isWorksheet {
		return t.readText(imported, header)
	}
	// It may come from a server or a recording, so it is held to the limits again.
	var given, checked Grid
	err := json.Unmarshal(encoded, &given)
	for i := 0; i < len(given.Rows) && err == nil; i++ {
		err = checked.Add(given.Rows[i])
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", t.File, err)
	}
	t.Worksheet = given.Worksheet
	return checked.Rows, nil
}
