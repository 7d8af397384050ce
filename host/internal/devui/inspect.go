package devui

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

type objectView struct {
	ID          uint64
	Name, Class string
	// Properties has those that the game declares first.
	Properties []propertyView
	// Fields are the lower-case ones, each as its name and its text.
	Fields [][2]string
}

type propertyView struct {
	Name, Kind, Type string
	// Replicate is empty for a property that does not.
	Replicate string
	// ReadOnly says why it cannot be written.
	ReadOnly string
	Choices  []string
	Value    any
	// BuiltIn is false for one that the game declares.
	BuiltIn bool
}

func inspect(m *peer.Machine, a *engine.Actor) []objectView {
	views := []objectView{viewObject(m, &a.Object)}
	for _, c := range a.Components() {
		views = append(views, viewObject(m, &c.Object))
	}
	return views
}

func viewObject(m *peer.Machine, o *engine.Object) objectView {
	base := o.Class()
	for base.Module() != "" {
		base = base.Parent()
	}
	own, builtIn := []propertyView{}, []propertyView{}
	for _, p := range o.Layout().Properties {
		if o.Layout().Property(p.Name) != p {
			continue // a newer built-in one, whose name the game has taken
		}
		view := propertyView{
			Name: p.Name, Kind: p.Type.Kind.String(), Type: p.Type.String(), ReadOnly: p.ReadOnly, Choices: p.Type.Values,
			Value: plain(o.Peek(p)), BuiltIn: p.Index < len(base.Layout().Properties),
		}
		if p.Replicate != schema.NotReplicated {
			view.Replicate = p.Replicate.String()
		}
		if view.BuiltIn {
			builtIn = append(builtIn, view)
		} else {
			own = append(own, view)
		}
	}
	return objectView{ID: o.Serial(), Name: o.Name(), Class: o.Class().ID(), Properties: append(own, builtIn...), Fields: m.Scripts().Fields(o)}
}

// number is a float64 whose infinities are the JSON strings "math.huge" and "-math.huge".
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	switch {
	case math.IsInf(float64(n), 1):
		return []byte(`"math.huge"`), nil
	case math.IsInf(float64(n), -1):
		return []byte(`"-math.huge"`), nil
	}
	return json.Marshal(float64(n))
}

func (n *number) UnmarshalJSON(text []byte) error {
	switch string(text) {
	case `"math.huge"`:
		*n = number(math.Inf(1))
	case `"-math.huge"`:
		*n = number(math.Inf(-1))
	default:
		return json.Unmarshal(text, (*float64)(n))
	}
	return nil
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
		return number(v.Float())
	case schema.KindVector:
		return [3]number{number(v.Vector().X), number(v.Vector().Y), number(v.Vector().Z)}
	case schema.KindRotator:
		return [3]number{number(v.Rotator().Pitch), number(v.Rotator().Yaw), number(v.Rotator().Roll)}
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
			if n, isNumber := key.(number); isNumber {
				key = strconv.FormatFloat(float64(n), 'f', -1, 64)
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
