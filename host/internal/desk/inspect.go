package desk

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/machine"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

type objectView struct {
	ID          uint64
	Name, Class string
	Properties  []propertyView
}

type propertyView struct {
	Name, Kind, Type string
	// Replicate is empty for a property that does not.
	Replicate string
	// ReadOnly says why it cannot be written.
	ReadOnly string
	Choices  []string
	Value    any
}

func inspect(a *engine.Actor) []objectView {
	views := []objectView{viewObject(&a.Object)}
	for _, c := range a.Components() {
		views = append(views, viewObject(&c.Object))
	}
	return views
}

func viewObject(o *engine.Object) objectView {
	view := objectView{ID: o.Serial(), Name: o.Name(), Class: o.Class().ID(), Properties: []propertyView{}}
	for _, p := range o.Layout().Properties {
		property := propertyView{p.Name, p.Type.Kind.String(), p.Type.String(), "", p.ReadOnly, p.Type.Values, plain(o.Read(p))}
		if p.Replicate != schema.NotReplicated {
			property.Replicate = p.Replicate.String()
		}
		view.Properties = append(view.Properties, property)
	}
	return view
}

// plain returns a value as JSON has it. A vector or a rotator is three numbers, and a reference is a path.
func plain(v schema.Value) any {
	if v.IsNil() {
		return nil
	}
	switch v.Kind() {
	case schema.KindBool:
		return v.Bool()
	case schema.KindInt, schema.KindFloat:
		return v.Float()
	case schema.KindVector:
		return [3]float64{v.Vector().X, v.Vector().Y, v.Vector().Z}
	case schema.KindRotator:
		return [3]float64{v.Rotator().Pitch, v.Rotator().Yaw, v.Rotator().Roll}
	case schema.KindRef:
		if o, found := engine.As[*engine.Object](v.Ref()); found {
			return pathOf(o)
		}
		return nil
	case schema.KindList:
		items := make([]any, v.Collection().Len())
		for i := range items {
			items[i] = plain(v.Collection().At(i))
		}
		return items
	case schema.KindStruct, schema.KindMap:
		c, entries := v.Collection(), map[string]any{}
		for i := range c.Len() {
			key := plain(c.KeyAt(i))
			if number, isNumber := key.(float64); isNumber {
				key = strconv.FormatFloat(number, 'f', -1, 64)
			}
			entries[fmt.Sprint(key)] = plain(c.At(i))
		}
		return entries
	default:
		return v.Text()
	}
}

// pathOf is an actor's name, or for a component "Actor.Component".
func pathOf(o *engine.Object) string {
	if c := o.AsComponent(); c != nil && c.Owner() != nil {
		return c.Owner().Name() + "." + c.Name()
	}
	return o.Name()
}

type setRequest struct {
	address
	Object   uint64
	Property string
	Value    json.RawMessage
}

// setProperty writes at once on a tab's client. For a server it makes an input of the request.
func (d *Desk) setProperty(ctx context.Context, r setRequest) (done, error) {
	in, err := askAt(ctx, d, r.address, func(m *machine.Machine) (*command.SetProperty, error) {
		found := m.Engine().ObjectsWhere(func(o *engine.Object) bool { return o.Serial() == r.Object })
		if len(found) == 0 {
			return nil, command.ErrGone
		}
		o := found[0]
		p, err := command.WritableProperty(o, r.Property)
		if err != nil {
			return nil, err
		}
		value, err := parse(m.Engine(), p.Type, r.Value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
		if r.Machine != 0 {
			return nil, o.Assign(p, value)
		}
		return &command.SetProperty{Object: machine.AddressOf(o), Property: p.Name, Value: machine.StoredValue(value)}, nil
	})
	if in == nil {
		return done{}, err
	}
	if err := d.apply(ctx, r.address, in); err != nil {
		return done{}, err
	}
	return done{}, in.Err
}

// parse is the inverse of plain.
func parse(e *engine.Engine, t *schema.Type, text json.RawMessage) (schema.Value, error) {
	var (
		flag    bool
		number  float64
		numbers []float64
		word    string
		items   []json.RawMessage
		entries map[string]json.RawMessage
	)
	reads := func(into any) bool { return string(text) != "null" && json.Unmarshal(text, into) == nil }
	switch kind := t.Kind; {
	case kind == schema.KindBool && reads(&flag):
		return schema.Bool(flag), nil
	case (kind == schema.KindInt || kind == schema.KindFloat) && reads(&number):
		return schema.Float(number), nil
	case (kind == schema.KindString || kind == schema.KindEnum) && reads(&word):
		return schema.String(word), nil
	case kind == schema.KindVector && reads(&numbers) && len(numbers) == 3:
		return schema.Vector(geom.Vector{X: numbers[0], Y: numbers[1], Z: numbers[2]}), nil
	case kind == schema.KindRotator && reads(&numbers) && len(numbers) == 3:
		return schema.Rotator(geom.Rotator{Pitch: numbers[0], Yaw: numbers[1], Roll: numbers[2]}), nil
	case kind == schema.KindRef && string(text) == "null":
		return schema.Value{}, nil
	case kind == schema.KindRef && reads(&word):
		found := e.ObjectsWhere(func(o *engine.Object) bool { return pathOf(o) == word })
		if len(found) != 1 {
			return schema.Value{}, fmt.Errorf("%d objects are named %.80q", len(found), word)
		}
		return engine.ValueOf(found[0].Self()), nil
	case kind == schema.KindList && reads(&items):
		return parseList(e, t.Of, items)
	case (kind == schema.KindMap || kind == schema.KindStruct) && reads(&entries):
		return parseEntries(e, t, entries)
	}
	return schema.Value{}, fmt.Errorf("expected %s, got %.80s", t, text)
}

func parseList(e *engine.Engine, of *schema.Type, items []json.RawMessage) (v schema.Value, err error) {
	values := make([]schema.Value, len(items))
	for i, item := range items {
		if values[i], err = parse(e, of, item); err != nil {
			return v, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return schema.List(values...), nil
}

func parseEntries(e *engine.Engine, t *schema.Type, texts map[string]json.RawMessage) (v schema.Value, err error) {
	var entries []schema.Entry
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		entry, of := schema.Entry{Key: schema.String(name)}, t.Of
		if t.Kind == schema.KindStruct {
			at := slices.IndexFunc(t.Fields, func(f schema.Field) bool { return f.Name == name })
			if at < 0 {
				return v, fmt.Errorf("there is no field %.80q", name)
			}
			of = t.Fields[at].Type
		} else if t.Key.Kind != schema.KindString && t.Key.Kind != schema.KindEnum {
			if entry.Key, err = parse(e, t.Key, json.RawMessage(name)); err != nil {
				return v, err
			}
		}
		if entry.Value, err = parse(e, of, texts[name]); err != nil {
			return v, fmt.Errorf("%.80s: %w", name, err)
		}
		entries = append(entries, entry)
	}
	return schema.Map(entries...), nil
}
