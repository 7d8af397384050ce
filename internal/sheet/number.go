package sheet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Numbers reads the numbers of one sheet. Most can mean only one thing, such as 1.5, 1,5 and 1.234,5.
// But 1.234 and 1,234 are each a fraction in some countries and a thousand in others. Such a number is a fraction if
// all that is known of the sheet says that its mark is the decimal one. It is a thousand if its column takes only
// whole numbers, and the sheet's fractions have the other mark. Otherwise it is an error, unless Decimal is set.
type Numbers struct {
	// Decimal is "." or ",", if the script says which.
	Decimal string

	separator rune
	// seen holds the marks that numbers have shown to be decimal ones.
	seen map[string]bool
}

// Numbers returns a reader for the table's numbers. Show it all of them with Observe before the first Parse.
func (t *Table) Numbers(decimal string) *Numbers {
	return &Numbers{Decimal: decimal, separator: t.Separator, seen: map[string]bool{}}
}

// Observe learns from a number how the sheet writes fractions.
func (n *Numbers) Observe(cell Cell) {
	if cell.IsNumber {
		return
	}
	point, comma := readBothWays(cell.Text)
	switch {
	case point.ok && !comma.ok:
		n.seen["."] = true
	case comma.ok && !point.ok:
		n.seen[","] = true
	}
}

// likelyDecimal returns "" if the sheet does not tell. Programs separate by semicolons where the comma is decimal.
func (n *Numbers) likelyDecimal() string {
	switch {
	case n.seen["."] && n.seen[","]:
		return ""
	case n.seen["."], !n.seen[","] && n.separator == ',':
		return "."
	case n.seen[","], n.separator == ';':
		return ","
	}
	return ""
}

// Parse reads a number. Whole says that the column takes no fractions, so that 1.000 is not taken for 1 there.
func (n *Numbers) Parse(cell Cell, whole bool) (float64, error) {
	point, comma := readBothWays(cell.Text)
	switch {
	case !point.ok && !comma.ok:
		return 0, fmt.Errorf("expected a number, got %.40q; type digits alone, with no unit", cell.Text)
	case !comma.ok, point == comma, point.ok && (cell.IsNumber || n.Decimal == "."):
		return point.value, nil
	case !point.ok, n.Decimal == ",":
		return comma.value, nil
	}
	mark, fraction, thousands := ".", point.value, comma.value
	if math.Abs(point.value) > math.Abs(comma.value) {
		mark, fraction, thousands = ",", comma.value, point.value
	}
	if !whole && mark == n.likelyDecimal() {
		return fraction, nil
	}
	if whole && len(n.seen) == 1 && !n.seen[mark] {
		return thousands, nil
	}
	return 0, fmt.Errorf(`%s is ambiguous: it may be %v or %v; type it with no thousands separator, `+
		`or give the table the sheet's decimal mark, as Decimal = "." or Decimal = ","`, cell.Text, fraction, thousands)
}

type reading struct {
	value float64
	ok    bool
}

// plainSign gives every space and apostrophe that separates thousands as a space, and what East Asian keyboards type as ASCII.
func plainSign(r rune) rune {
	switch {
	case r == '\u2212':
		return '-'
	case r == 'E':
		return 'e'
	case unicode.IsSpace(r) && r != '\n', r == '\'', r == '’':
		return ' '
	case r >= '％' && r <= '９':
		return r - '０' + '0'
	}
	return r
}

// readBothWays reads text with a decimal point, and with a decimal comma.
func readBothWays(text string) (point, comma reading) {
	// Nearly every number is as plain as 12 or 2.5, and a large sheet is read by each room and each client.
	whole, fraction, hasPoint := strings.Cut(text, ".")
	if isDigits(whole) && isDigits(fraction) && len(fraction) != 3 {
		value, err := strconv.ParseFloat(text, 64)
		point = reading{value, err == nil}
		return point, reading{value, point.ok && !hasPoint}
	}
	return readNumber(text, "."), readNumber(text, ",")
}

func isDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// readNumber reads text as a number with this decimal mark. 50% is 0.5, as it is in a workbook.
func readNumber(text, decimal string) reading {
	text, isPercent := strings.CutSuffix(strings.Map(plainSign, text), "%")
	mantissa, exponent, hasExponent := strings.Cut(strings.TrimSpace(text), "e")
	power := 0
	if hasExponent {
		var err error
		if power, err = strconv.Atoi(exponent); err != nil {
			return reading{}
		}
	}
	if isPercent {
		power -= 2
	}
	sign := ""
	if strings.IndexAny(mantissa, "+-") == 0 {
		sign, mantissa = mantissa[:1], mantissa[1:]
	}
	whole, fraction, _ := strings.Cut(mantissa, decimal)
	if at := strings.IndexAny(whole, " .,"); at >= 0 {
		groups := strings.Split(whole, whole[at:at+1])
		if hasExponent || at < 1 || at > 3 || whole[0] == '0' || slices.ContainsFunc(groups[1:], func(g string) bool { return len(g) != 3 }) {
			return reading{}
		}
		whole = strings.Join(groups, "")
	}
	if !isDigits(whole + fraction) {
		return reading{}
	}
	value, err := strconv.ParseFloat(sign+whole+"."+fraction+"e"+strconv.Itoa(power), 64)
	return reading{value, err == nil && !math.IsInf(value, 0)}
}
