package api

import (
	"errors"
	"reflect"
	"strings"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

func init() {
	register(150, "Display", "What a player sees, as data for a viewport to draw.", func(t *bind.Topic) {
		declareVisual(t)
		declareCues(t)
		bind.Class[*gameplay.PlayerController](t, gameplay.PlayerControllerClass, "").Method("GetScreen",
			"Returns what a local player sees now, as a plain table with `Time`, `Team`, `Pawn`, `Camera`, `Map`, `TileObjects`, `Actors`, `Widgets` and `Cues`.",
			bind.TryFn1(bind.Context, bind.Any.As("table"), captureScreen)).
			Example(`for _, widget in ipairs(World:GetLocalPlayerController():GetScreen().Widgets) do print(widget.Name, widget.Text) end`)
	})
}

const colorDoc = "As in `\"#ff8800\"`, or black, gray, white, brown, red, orange, yellow, green, cyan, blue, purple or pink. " +
	"Empty leaves it to the viewport."

type cueOptions struct {
	location  *geom.Vector
	source    *engine.Actor
	magnitude float64
	data      display.CueData
}

func declareCues(t *bind.Topic) {
	place := bind.Convert(bind.Vector, func(_ bind.Call, v geom.Vector) (*geom.Vector, error) { return &v, nil })
	data := bind.Convert(bind.Dict(bind.Any.As("boolean|number|string|Vector")),
		func(_ bind.Call, values map[string]any) (display.CueData, error) { return display.NewCueData(values) })
	options := bind.Struct("CueOptions",
		bind.Field("Location", place, "Where it happens; by default, where the actor stands.", func(o *cueOptions) **geom.Vector { return &o.location }),
		bind.Field("Source", bind.Actor.OrDestroyed(), "Who caused it.", func(o *cueOptions) **engine.Actor { return &o.source }),
		bind.Field("Magnitude", bind.Number.Or(1), "How strong it is; 1 by default.", func(o *cueOptions) *float64 { return &o.magnitude }),
		bind.Field("Data", data, "More values, by name, of up to 512 bytes as JSON.", func(o *cueOptions) *display.CueData { return &o.data }),
	).Or(cueOptions{magnitude: 1})
	bind.Class[*engine.Actor](t, engine.ActorClass, "").Method("SendCue",
		"Plays a passing event on this machine and, from a server, on the clients for which the actor is relevant. It may be lost.",
		bind.Try2(tagType.Named("tag"), options.Named("options"), func(a *engine.Actor, tag string, o cueOptions) error {
			cue := display.NewCue(a, tag)
			cue.Data = string(o.data)
			if cue.Source, cue.Magnitude = engine.ValueOf(o.source), o.magnitude; o.location != nil {
				cue.Location = *o.location
			}
			return display.SendCue(a, cue)
		})).Example(`self:SendCue("Weapon.Hit", { Source = shooter, Magnitude = 25 })`)
	worldKind.In(t, "").Method("ListenForCues", "Calls back with the owner, the tag, and a table with `Location`, `Magnitude`, `Actor`, `Source` and `Data`, "+
		"for each cue of a tag or of one below that. A dedicated server hears none.",
		bind.TryFn3(bind.AnyObject.Named("owner"), tagType.Named("tag"), callback, handleKind.Type, display.ListenForCues)).
		Example(`World:ListenForCues(self, "Weapon", function(hud, tag, cue) print(tag, cue.Magnitude) end)`)
}

func captureScreen(pc *gameplay.PlayerController, c bind.Call) (any, error) {
	if !pc.IsLocal() {
		return nil, errors.New("only the machine where a player sits has that player's screen")
	}
	screen := display.Capture(pc)
	lua51.Charge(c.L, 20*(len(screen.Actors)+len(screen.Widgets)+len(screen.Cues)))
	return structsToTables(reflect.ValueOf(screen)), nil
}

// structsToTables turns plain Go data into what ToLua takes, with a struct's fields under their own names.
func structsToTables(v reflect.Value) any {
	switch plain := v.Interface().(type) {
	case geom.Vector, geom.Rotator:
		return plain
	case display.CueData:
		return plain.Values()
	case uint64:
		return float64(plain)
	}
	switch v.Kind() {
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = structsToTables(v.Index(i))
		}
		return items
	case reflect.Struct:
		fields := make(map[string]any, v.NumField())
		// The fields of an embedded struct count as the outer one's, as they do in JSON.
		for _, field := range reflect.VisibleFields(v.Type()) {
			value := v.FieldByIndex(field.Index)
			isOmitted := strings.HasSuffix(field.Tag.Get("json"), ",omitzero") && value.IsZero()
			if !field.Anonymous && !isOmitted && field.Tag.Get("lua") != "-" {
				fields[field.Name] = structsToTables(value)
			}
		}
		return fields
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		return structsToTables(v.Elem())
	}
	return v.Interface()
}
