package level

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/level/internal/tiled"
	"github.com/gamehost/gamehost/runtime/schema"
)

// converter reads custom properties as the types that a class declares. Tiled's default type is
// text, so text is read as whatever is wanted. What does not fit is left for the class to refuse.
type converter struct {
	m *Map
	// world is nil until the actors exist, and a reference to one is nil meanwhile.
	world        *engine.World
	sawReference bool
}

// convert takes what the value leaves out from fallback, which is the class's default for it.
func (c *converter) convert(value any, t *schema.Type, fallback schema.Value) (any, error) {
	switch v := value.(type) {
	case tiled.NumberOrID:
		if takesOnlyObjects(t) {
			return c.convert(tiled.ObjectID(v), t, fallback)
		}
		return c.convert(float64(v), t, fallback)
	case tiled.ObjectID:
		if v == 0 {
			return fallback.Clone(), nil
		}
		return c.fromObject(v, t)
	case tiled.Properties:
		return c.fromMembers(v, t, fallback)
	case []any:
		return c.fromList(v, t)
	case string:
		return c.fromText(v, t)
	case float64:
		if t.Kind == schema.KindString {
			return strconv.FormatFloat(v, 'f', -1, 64), nil
		}
	}
	return value, nil
}

// takesOnlyObjects reports whether a type can be made from an object, and not from a number.
func takesOnlyObjects(t *schema.Type) bool {
	return t.Kind == schema.KindRef || t.Kind == schema.KindVector || t.Kind == schema.KindList && (t.Of.Kind == schema.KindString || takesOnlyObjects(t.Of))
}

func (c *converter) fromText(text string, t *schema.Type) (any, error) {
	trimmed := strings.TrimSpace(text)
	switch t.Kind {
	case schema.KindInt, schema.KindFloat:
		if n, ok := tiled.Number(text); ok {
			return n, nil
		}
	case schema.KindBool:
		if truth, err := strconv.ParseBool(trimmed); err == nil {
			return truth, nil
		}
	case schema.KindEnum:
		if name := match(trimmed, t.Values); name != "" {
			return name, nil
		}
	case schema.KindVector, schema.KindRotator:
		parts := strings.Split(text, ",")
		var numbers [3]float64
		ok := len(parts) == 2 || len(parts) == 3
		for i := 0; ok && i < len(parts); i++ {
			numbers[i], ok = tiled.Number(parts[i])
		}
		if !ok {
			return nil, fmt.Errorf("expected a %s, written as 1, 2, 0, got %.40q", t.Kind, text)
		}
		return triple(numbers, t), nil
	case schema.KindList:
		var items []any
		for item := range strings.FieldsFuncSeq(trimmed, func(r rune) bool { return r == '\n' || r == ',' && !isTriple(t.Of) }) {
			items = append(items, strings.TrimSpace(item))
		}
		return c.fromList(items, t)
	case schema.KindRef:
		return nil, fmt.Errorf("expected an object, got the text %.40q; give the property the type object in Tiled", text)
	}
	return text, nil
}

func isTriple(t *schema.Type) bool {
	return t.Kind == schema.KindVector || t.Kind == schema.KindRotator
}

func triple(n [3]float64, t *schema.Type) any {
	if t.Kind == schema.KindRotator {
		return geom.Rotator{Pitch: n[0], Yaw: n[1], Roll: n[2]}
	}
	return geom.Vector{X: n[0], Y: n[1], Z: n[2]}
}

func (c *converter) fromList(items []any, t *schema.Type) (any, error) {
	if t.Kind != schema.KindList {
		return nil, fmt.Errorf("expected a %s, got a list", t)
	}
	converted := make([]any, len(items))
	for i, item := range items {
		var err error
		if converted[i], err = c.convert(item, t.Of, t.Of.New()); err != nil {
			return nil, fmt.Errorf("at [%d]: %w", i+1, err)
		}
	}
	return converted, nil
}

// fromMembers reads a value of a custom class. Tiled saves only the members that were set.
func (c *converter) fromMembers(members tiled.Properties, t *schema.Type, fallback schema.Value) (any, error) {
	if isTriple(t) {
		return tripleOfMembers(members, t, fallback)
	}
	if t.Kind != schema.KindStruct && t.Kind != schema.KindMap {
		return nil, fmt.Errorf("expected a %s, got a class with members", t)
	}
	var entries []schema.Entry
	position := map[string]int{}
	if defaults := fallback.Clone().Collection(); defaults != nil {
		for i := range defaults.Len() {
			position[defaults.KeyAt(i).String()] = i
			entries = append(entries, schema.Entry{Key: defaults.KeyAt(i), Value: defaults.At(i)})
		}
	}
	for _, member := range members {
		var key any = member.Name
		of := &schema.Type{}
		if t.Kind == schema.KindMap {
			key, _ = c.fromText(member.Name, t.Key) // no type of key can fail here
			of = t.Of
		} else if at := slices.IndexFunc(t.Fields, func(f schema.Field) bool { return fold(f.Name) == fold(member.Name) }); at >= 0 {
			key, of = t.Fields[at].Name, t.Fields[at].Type
		}
		at, hasDefault := position[engine.ValueOf(key).String()]
		if !hasDefault {
			at = len(entries)
			entries = append(entries, schema.Entry{Key: engine.ValueOf(key), Value: of.New()})
		}
		value, err := c.convert(member.Value, of, entries[at].Value)
		if err != nil {
			return nil, fmt.Errorf("in %.60s: %w", member.Name, err)
		}
		entries[at].Value = engine.ValueOf(value)
	}
	return schema.Map(entries...), nil
}

func tripleOfMembers(members tiled.Properties, t *schema.Type, fallback schema.Value) (any, error) {
	v := fallback.Vector()
	names, numbers := []string{"X", "Y", "Z"}, [3]float64{v.X, v.Y, v.Z}
	if t.Kind == schema.KindRotator {
		r := fallback.Rotator()
		names, numbers = []string{"Pitch", "Yaw", "Roll"}, [3]float64{r.Pitch, r.Yaw, r.Roll}
	}
	for _, member := range members {
		at := slices.Index(names, match(member.Name, names))
		n, isNumber := member.Value.(float64)
		if whole, isWhole := member.Value.(tiled.NumberOrID); isWhole {
			n, isNumber = float64(whole), true
		}
		if at < 0 || !isNumber {
			return nil, fmt.Errorf("a %s has the numbers %s, but this has %.60q", t.Kind, strings.Join(names, ", "), member.Name)
		}
		numbers[at] = n
	}
	return triple(numbers, t), nil
}

// fromObject gives what the type asks of another object: its actor, its place, its points or its name.
func (c *converter) fromObject(id tiled.ObjectID, t *schema.Type) (any, error) {
	target := c.m.byID[levelID(id)]
	switch {
	case target == nil:
		return nil, fmt.Errorf("it refers to object %d, which is not in the map", id)
	case t.Kind == schema.KindRef:
		if c.sawReference = true; c.world == nil {
			return schema.Ref(nil), nil
		}
		return engine.ValueOf(c.world.LevelActor(levelID(id))), nil
	case t.Kind == schema.KindVector:
		return target.location(), nil
	case t.Kind == schema.KindString:
		return target.Name, nil
	case t.Kind == schema.KindList && t.Of.Kind == schema.KindVector && len(target.Points) > 0:
		return target.points(), nil
	case t.Kind == schema.KindList:
		return c.fromList([]any{id}, t)
	}
	return nil, fmt.Errorf("expected a %s, got an object", t)
}

// match returns the one of names that name means in any letter case, or "".
func match(name string, names []string) string {
	if slices.Contains(names, name) {
		return name
	}
	folded := fold(name)
	if at := slices.IndexFunc(names, func(other string) bool { return fold(other) == folded }); at >= 0 {
		return names[at]
	}
	return ""
}
