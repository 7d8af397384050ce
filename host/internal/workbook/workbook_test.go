package workbook

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/internal/sheet"
)

// saved returns a workbook that Gnumeric 1.12.55 wrote. Its worksheet Items has a merged title, formulas, number formats,
// a date and two merged cells, and its worksheet Odds has one row.
func saved(t *testing.T) []byte {
	t.Helper()
	content, err := os.ReadFile("testdata/gnumeric.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// withItems returns that workbook with other XML in its first worksheet.
func withItems(t *testing.T, rows, after string) []byte {
	t.Helper()
	original := saved(t)
	archive, _ := zip.NewReader(bytes.NewReader(original), int64(len(original)))
	var result bytes.Buffer
	writer := zip.NewWriter(&result)
	for _, part := range archive.File {
		if part.Name != "xl/worksheets/sheet1.xml" {
			_ = writer.Copy(part)
			continue
		}
		to, _ := writer.Create(part.Name)
		_, _ = io.WriteString(to, "<worksheet><sheetData>"+rows+"</sheetData>"+after+"</worksheet>")
	}
	_ = writer.Close()
	return result.Bytes()
}

// describe marks a number with #, and gives a problem's first words after a !.
func describe(grid *sheet.Grid, err error) string {
	if err != nil {
		return err.Error()
	}
	var rows []string
	for _, row := range grid.Rows {
		cells := []string{fmt.Sprint(row.Number)}
		for _, cell := range row.Cells {
			switch problem, _, _ := strings.Cut(cell.Problem, ";"); {
			case problem != "":
				cells = append(cells, "!"+problem)
			case cell.IsNumber:
				cells = append(cells, "#"+cell.Text)
			default:
				cells = append(cells, cell.Text)
			}
		}
		rows = append(rows, strings.Join(cells, "|"))
	}
	return strings.Join(rows, "\n")
}

func TestAWorkbookThatGnumericWrote(t *testing.T) {
	for name, want := range map[string]string{
		"": "3|Name|Title|Damage|Weight|Rare|# Edited\n" +
			"4|sword|Épée 검|#12|#0.3|TRUE|!the spreadsheet has taken it for a date or a time\n" +
			"5|axe||#1200|#1.234|TRUE|!its formula gives #DIV/0!",
		"odds": "1|Name|Weight\n2|secret|#100",
		"Loot": `the workbook has no worksheet "Loot"; it has ["Items" "Odds"]`,
	} {
		if got := describe(Read(saved(t), name)); got != want {
			t.Errorf("worksheet %q gives:\n%s\nwant:\n%s", name, got, want)
		}
	}
}

func TestWhatOtherProgramsWrite(t *testing.T) {
	for _, c := range []struct{ name, rows, want string }{
		{"no positions", `<row><c t="inlineStr"><is><t>1.250</t></is></c><c><v>1E-3</v></c></row><row><c/><c t="b"><v>0</v></c></row>`, "1|1.250|#0.001\n2||FALSE"},
		{"no results", `<row r="2"><c r="A2"><f>1+1</f><v/></c><c r="B2" t="str"><f>""</f><v></v></c></row>`, "2|!its formula has never been calculated"},
		{"formats to the last cell", `<row r="1"><c r="A1"><v>1</v></c><c r="XFD1" s="1"/></row><row r="1048576"><c r="XFD1048576" s="1"/></row>`, "1|#1"},
		{"an empty first worksheet", "", "1|Name|Weight\n2|secret|#100"},
	} {
		if got := describe(Read(withItems(t, c.rows, ""), "")); got != c.want {
			t.Errorf("with %s it gives:\n%s\nwant:\n%s", c.name, got, c.want)
		}
	}
}

func TestAWorkbookThatCannotBeUsedIsRefused(t *testing.T) {
	const cell = "<c><v>1</v></c>"
	whole := saved(t)
	for _, c := range []struct {
		content []byte
		want    string
	}{
		{nil, "cut short"},
		{whole[:len(whole)/2], "cut short"},
		{withItems(t, "<row><c><v>1", ""), "cut short"},
		{[]byte("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"), "has a password"},
		{withItems(t, strings.Repeat(" ", MaxUnpacked), ""), "unpacks to more than the limit of 32 MiB"},
		{withItems(t, strings.Repeat("<row>"+cell+"</row>", sheet.MaxRows+1), ""), "limit of 20000 rows"},
		{withItems(t, `<row><c r="XFD1"><v>1</v></c></row>`, ""), "limit of 256 columns"},
		{withItems(t, strings.Repeat("<row>"+cell+cell+"</row>", 2000), `<mergeCell ref="B1:XFD1048576"/>`), "limit of 250000 cells"},
	} {
		if _, err := Read(c.content, ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestClientsGetOnlyTheWorksheetsThatTheirScriptsName(t *testing.T) {
	root := t.TempDir()
	for name, content := range map[string]string{
		"data/game.xlsx":          string(saved(t)),
		"scripts/items.lua":       `return DataTable{ File = "../data/game.xlsx" }`,
		"scripts/server/odds.lua": `return DataTable{ File = "../../data/game.xlsx", Sheet = "Odds" }`,
	} {
		_ = os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755)
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	files, err := gamefiles.Folder{Root: root}.Read(nil)
	if err != nil {
		t.Fatal(err)
	}
	client, err := gamefiles.Unpack(files.Pack(nil), nil)
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"data/game.xlsx", "scripts/items.lua"}; !slices.Equal(client.Paths(), want) {
		t.Errorf("a client has %q", client.Paths())
	}
	items, _ := client.Read("data/game.xlsx")
	odds, _ := files.Read("data/game.xlsx[Odds]")
	if !bytes.Contains(items, []byte("sword")) || bytes.Contains(items, []byte("secret")) || !bytes.Contains(odds, []byte("secret")) {
		t.Errorf("a client has %q, and the server %q", items, odds)
	}
}
