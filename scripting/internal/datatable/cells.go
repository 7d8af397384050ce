package datatable

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gamehost/gamehost/internal/sheet"
	"github.com/gamehost/gamehost/internal/translation"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// cellReader reads the cells of one sheet as values of a type.
type cellReader struct{ numbers *sheet.Numbers }

func isNumeric(t *schema.Type) bool { return t.Kind == schema.KindInt || t.Kind == schema.KindFloat }

func (r cellReader) observe(cell sheet.Cell, t *schema.Type) {
	if isNumeric(t) {
		r.numbers.Observe(cell)
	}
}

func (r cellReader) read(cell sheet.Cell, t *schema.Type) (schema.Value, error) {
	value, err := r.parse(cell, t)
	if err != nil {
		return value, err
	}
	return t.Check(value)
}

func (r cellReader) parse(cell sheet.Cell, t *schema.Type) (schema.Value, error) {
	switch t.Kind {
	case schema.KindBool:
		return parseBool(cell.Text)
	case schema.KindInt, schema.KindFloat:
		n, err := r.numbers.Parse(cell, t.Kind == schema.KindInt)
		if err == nil && t.Kind == schema.KindInt && n != math.Trunc(n) {
			err = fmt.Errorf("expected a whole number, got %s; round it, or make the field a Type.Float", cell.Text)
		}
		return schema.Float(n), err
	case schema.KindString:
		return parseString(cell.Text, t)
	case schema.KindEnum:
		return schema.String(enumValue(cell.Text, t.Values)), nil
	case schema.KindVector, schema.KindRotator:
		return r.parseTriple(cell, t.Kind)
	case schema.KindList, schema.KindMap:
		if !t.Of.Kind.IsCollection() {
			return r.parseCollection(cell, t)
		}
	}
	return schema.Value{}, fmt.Errorf("a cell cannot hold a %s; put those in a table of their own, and name its rows with Type.Row", t)
}

// TextTarget is the name of the Target of a String whose cells are the keys of translations.
const TextTarget = "Text"

func parseString(text string, t *schema.Type) (value schema.Value, err error) {
	// A Mac may save é as two characters, and a row's name must match wherever it is written.
	text = norm.NFC.String(text)
	if t.Target != nil && t.Target.Name() == TextTarget {
		text, err = translation.Text(text)
	}
	return schema.String(text), err
}

// A spreadsheet saves TRUE and FALSE in the language of its menus.
var (
	trueWords  = strings.Fields("true yes y x 1 on wahr vrai verdadero vero verdadeiro waar sant sand sann tosi prawda pravda igaz истина")
	falseWords = strings.Fields("false no n 0 off falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis ложь")
)

func parseBool(text string) (schema.Value, error) {
	word := strings.ToLower(text)
	if !slices.Contains(trueWords, word) && !slices.Contains(falseWords, word) {
		return schema.Value{}, fmt.Errorf("expected TRUE or FALSE, got %.40q", text)
	}
	return schema.Bool(slices.Contains(trueWords, word)), nil
}

// enumValue undoes the capital letter that a spreadsheet gives to what is typed.
func enumValue(text string, values []string) string {
	at := slices.IndexFunc(values, func(value string) bool { return sheet.Fold(value) == sheet.Fold(text) })
	if at < 0 || slices.Contains(values, text) {
		return text
	}
	return values[at]
}

func (r cellReader) parseTriple(cell sheet.Cell, kind schema.Kind) (schema.Value, error) {
	inner := strings.Trim(strings.TrimPrefix(cell.Text, kind.String()), "() ")
	parts := split(inner, true)
	if len(parts) == 1 {
		parts = strings.Fields(inner)
	}
	if len(parts) == 1 {
		parts = strings.Split(inner, ",")
	}
	if len(parts) != 3 {
		return schema.Value{}, fmt.Errorf("expected the three numbers of a %s, as in: 1, 0, 2.5; got %.40q", kind, cell.Text)
	}
	var n [3]float64
	for i, part := range parts {
		var err error
		if n[i], err = r.numbers.Parse(sheet.Cell{Text: part}, false); err != nil {
			return schema.Value{}, err
		}
	}
	if kind == schema.KindRotator {
		return schema.Rotator(geom.Rotator{Pitch: n[0], Yaw: n[1], Roll: n[2]}), nil
	}
	return schema.Vector(geom.Vector{X: n[0], Y: n[1], Z: n[2]}), nil
}

// split cuts a cell at the first of these that it has: line breaks, |, semicolons, commas.
// Between numbers a comma must have a space after it, since 1,5 is one number.
func split(text string, hasNumbers bool) (parts []string) {
	separator := ","
	if hasNumbers {
		separator = ", "
	}
	for _, stronger := range []string{";", "|", "\n"} {
		if strings.Contains(text, stronger) {
			separator = stronger
		}
	}
	for part := range strings.SplitSeq(text, separator) {
		if part = strings.TrimSpace(part); part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

func (r cellReader) parseCollection(cell sheet.Cell, t *schema.Type) (schema.Value, error) {
	var items []schema.Value
	var entries []schema.Entry
	seen := map[schema.Value]bool{}
	for _, part := range split(cell.Text, isNumeric(t.Of)) {
		if t.Kind == schema.KindList {
			item, err := r.read(sheet.Cell{Text: part, IsNumber: cell.IsNumber}, t.Of)
			if err != nil {
				return item, err
			}
			items = append(items, item)
			continue
		}
		entry, err := r.parseEntry(part, t)
		if err == nil && seen[entry.Key] {
			err = fmt.Errorf("%s is there twice; delete one", entry.Key)
		}
		if err != nil {
			return schema.Value{}, err
		}
		seen[entry.Key] = true
		entries = append(entries, entry)
	}
	if t.Kind == schema.KindMap {
		return schema.Map(entries...), nil
	}
	return schema.List(items...), nil
}

func (r cellReader) parseEntry(text string, t *schema.Type) (entry schema.Entry, err error) {
	at := strings.IndexAny(text, "=:")
	if at < 0 {
		return entry, fmt.Errorf("expected names with values, as in: iron = 2, wood = 1; got %.40q", text)
	}
	if entry.Key, err = r.read(sheet.Cell{Text: strings.TrimSpace(text[:at])}, t.Key); err == nil {
		entry.Value, err = r.read(sheet.Cell{Text: strings.TrimSpace(text[at+1:])}, t.Of)
	}
	return entry, err
}
