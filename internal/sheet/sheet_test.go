package sheet

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var damageHeader = Header{Example: "Name, Damage", Score: func(row Row) int {
	return len(slices.DeleteFunc(slices.Clone(row.Cells), func(c Cell) bool { return c.Text != "Damage" }))
}}

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		separator         rune
		other, text, want string
	}{
		{',', "", "1.234", "1.234"}, {',', "", "1,234", "ambiguous"}, {',', "2,5", "1.234", "ambiguous"}, {',', "2,5", "1,234", "1.234"},
		{';', "", "1,234", "1.234"}, {';', "2,5", "1.234", "ambiguous"}, {';', "2.5", "1,234", "ambiguous"}, {';', "2.5", "1.234", "1.234"},
		{'\t', "", "1.234", "ambiguous"}, {'\t', "", "0,125", "0.125"}, {'\t', "", "1234.567", "1234.567"},
		{',', "", "1.234,5", "1234.5"}, {',', "", "1,234,567", "1.234567e+06"}, {',', "", "1\u202f234", "1234"}, {',', "", "1'234.5", "1234.5"},
		{',', "", "\u22127 %", "-0.07"}, {';', "", "1,5E+03", "1500"}, {',', "", ".5", "0.5"}, {',', "", "２．５", "2.5"},
		{',', "", "1,2,3", "expected"}, {',', "", "12 kg", "expected"}, {',', "", "NaN", "expected"}, {',', "", "1e999", "expected"},
		{',', "", "-", "expected"}, {',', "", "0x10", "expected"}, {',', "", "1.5.2024", "expected"}, {',', "", "1_000", "expected"},
	} {
		numbers := (&Table{Separator: c.separator}).Numbers("")
		numbers.Observe(Cell{Text: c.other})
		n, err := numbers.Parse(Cell{Text: c.text}, false)
		if err == nil && fmt.Sprint(n) != c.want || err != nil && !strings.Contains(err.Error(), c.want+" ") && !strings.Contains(err.Error(), c.want+":") {
			t.Errorf("%q beside %q, between %q, gives %v, %v; want %s", c.text, c.other, c.separator, n, err, c.want)
		}
	}
}

func TestUTF16(t *testing.T) {
	for _, order := range []unicode.Endianness{unicode.LittleEndian, unicode.BigEndian} {
		saved, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte("Name\tDamage\r\n검\t3\r\n"))
		table, err := Read("a.csv", saved, damageHeader)
		if err != nil || !slices.Equal(table.Rows[0].Cells, []Cell{{Text: "검"}, {Text: "3"}}) {
			t.Errorf("got %+v, %v", table, err)
		}
		if _, err := Read("a.csv", saved[2:], damageHeader); err == nil || !strings.Contains(err.Error(), `save the sheet as "CSV UTF-8"`) {
			t.Errorf("without its mark it gives %v", err)
		}
	}
}

func TestLimits(t *testing.T) {
	for rows, want := range map[string]string{
		strings.Repeat("\n", MaxBytes):                       "limit of 4 MiB",
		strings.Repeat("a,1\n", MaxRows):                     "limit of 20000 rows",
		strings.Repeat("a,", MaxColumns+1):                   "limit of 256 columns",
		strings.Repeat(strings.Repeat("a,", 200)+"\n", 1300): "limit of 250000 cells",
	} {
		if _, err := Read("a.csv", Import("a.csv", "", []byte("Name,Damage\n"+rows)), damageHeader); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
