package tiled

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Property is a custom property.
type Property struct {
	Place
	Name string
	// Value is a string, a float64, a bool, an ObjectID, a NumberOrID, the Properties of a class, or a []any of those.
	// A colour is "#rrggbb", or "#rrggbbaa" if it is not opaque.
	Value any
}

// ObjectID refers to an object of the same map. Zero is none.
type ObjectID int

// NumberOrID is a whole number in a class that was saved as JSON. Tiled writes no types for the
// members there, so only the reader's own type can tell a number from a reference to an object.
type NumberOrID int

// Properties are sorted by name, each name once.
type Properties []Property

// Find returns the property of that name in any letter case, or nil.
func (ps Properties) Find(name string) *Property {
	for i := range ps {
		if strings.EqualFold(ps[i].Name, name) {
			return &ps[i]
		}
	}
	return nil
}

// over lays ps over inherited ones. As in Tiled, a value of a class replaces the inherited one whole.
func (ps Properties) over(inherited Properties) Properties {
	if len(ps) == 0 {
		return inherited
	}
	all := slices.Concat(inherited, ps)
	slices.SortStableFunc(all, func(a, b Property) int { return strings.Compare(a.Name, b.Name) })
	merged := all[:0]
	for _, p := range all {
		if last := len(merged) - 1; last >= 0 && merged[last].Name == p.Name {
			merged = merged[:last]
		}
		merged = append(merged, p)
	}
	return merged
}

// weight counts a value and all that is inside it.
func weight(value any) int {
	total := 1
	switch v := value.(type) {
	case string:
		total += len(v) / 256
	case Properties:
		for _, p := range v {
			total += weight(p.Value) + len(p.Name)/256
		}
	case []any:
		for _, item := range v {
			total += weight(item)
		}
	}
	return total
}

func (r *reader) properties(owner *element) Properties {
	list := owner.child("properties")
	if list == nil {
		return nil
	}
	var found Properties
	for _, e := range list.children {
		if e.name == "property" {
			name := strings.TrimSpace(e.get("name"))
			found = append(found, Property{e.Place, name, r.propertyValue(e, name)})
		}
	}
	return found.over(nil)
}

func (r *reader) propertyValue(e *element, name string) any {
	text, isShort := e.lookup("value")
	if !isShort {
		text = e.text
	}
	switch kind := e.get("type"); kind {
	case "", "string", "file":
		return text
	case "int", "float", "object":
		n, ok := Number(orZero(text))
		if !ok || kind != "float" && n != math.Trunc(n) {
			r.fail(e.Place, "the %s property %.60q has the value %.40q", kind, name, text)
		}
		if kind == "object" {
			return ObjectID(max(min(n, math.MaxInt32), 0))
		}
		return n
	case numberOrID:
		id, _ := strconv.Atoi(text)
		return NumberOrID(id)
	case "bool":
		truth, err := strconv.ParseBool(strings.TrimSpace(orZero(text)))
		if err != nil {
			r.fail(e.Place, "the bool property %.60q must be true or false, not %.40q", name, text)
		}
		return truth
	case "color":
		return webColor(text)
	case "class":
		return r.properties(e)
	case "list":
		items := []any{}
		for _, item := range e.children {
			if item.name == "item" {
				items = append(items, r.propertyValue(item, name))
			}
		}
		return items
	default:
		r.fail(e.Place, "the property %.60q has the type %.40q, which is not supported", name, kind)
		return ""
	}
}

// Number reads a finite number.
func Number(text string) (float64, bool) {
	n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return n, err == nil && !math.IsNaN(n) && !math.IsInf(n, 0)
}

// webColor moves the alpha of Tiled's #AARRGGBB to the end.
func webColor(text string) string {
	text = strings.ToLower(text)
	if len(text) != len("#aarrggbb") || text[0] != '#' {
		return text
	}
	return "#" + text[3:] + strings.TrimPrefix(text[1:3], "ff")
}
