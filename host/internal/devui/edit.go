package devui

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/gamehost/gamehost/host/internal/command"
	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

type setRequest struct {
	address
	Object   uint64
	Property string
	Value    json.RawMessage
}

// setProperty writes at once on a tab's client. For a server it makes an input of the request.
func (d *Server) setProperty(ctx context.Context, r setRequest) (done, error) {
	in, err := askAt(ctx, d, r.address, func(m *peer.Machine) (*command.SetProperty, error) {
		o := objectWithID(m, r.Object)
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
		return &command.SetProperty{Object: peer.AddressOf(o), Property: p.Name, Value: peer.StoredValue(value)}, nil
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
		n       number
		numbers []number
		word    string
		items   []json.RawMessage
		entries map[string]json.RawMessage
	)
	reads := func(into any) bool { return string(text) != "null" && json.Unmarshal(text, into) == nil }
	switch kind := t.Kind; {
	case kind == schema.KindBool && reads(&flag):
		return schema.Bool(flag), nil
	case (kind == schema.KindInt || kind == schema.KindFloat) && reads(&n):
		return schema.Float(float64(n)), checkRange(t.Range, float64(n))
	case (kind == schema.KindString || kind == schema.KindEnum) && reads(&word):
		return schema.String(word), nil
	case kind == schema.KindVector && reads(&numbers) && len(numbers) == 3:
		return schema.Vector(geom.Vector{X: float64(numbers[0]), Y: float64(numbers[1]), Z: float64(numbers[2])}), nil
	case kind == schema.KindRotator && reads(&numbers) && len(numbers) == 3:
		return schema.Rotator(geom.Rotator{Pitch: float64(numbers[0]), Yaw: float64(numbers[1]), Roll: float64(numbers[2])}), nil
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

// checkRange refuses what a script's write would clamp, since a person who types a number expects to get it.
func checkRange(limits *schema.Range, n float64) error {
	switch {
	case limits == nil:
	case n < limits.Min:
		return fmt.Errorf("%s is below its Min of %s, so nothing was written", schema.Float(n), schema.Float(limits.Min))
	case n > limits.Max:
		return fmt.Errorf("%s is above its Max of %s, so nothing was written", schema.Float(n), schema.Float(limits.Max))
	}
	return nil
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
