package api

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/level"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

func init() {
	register(170, "Maps", "An experience's `Map` is a file of the Tiled editor. A tile is a metre.", declareMaps)
}

// resultTable is a table of named fields that Go gives as a map, or as nil.
func resultTable(name string, fields ...bind.Slot) bind.Type[any] {
	t := bind.Any.As(name)
	t.Tables = []*bind.Table{{Name: name, Fields: fields}}
	return t
}

func declareMaps(t *bind.Topic) {
	properties := bind.Slot{Name: "Properties", Type: "table<string, any>", Doc: "Its custom properties. One of the type object is that object's actor."}
	mapInfo := resultTable("MapInfo",
		bind.Slot{Name: "Name", Type: "string", Doc: "Its path in the game folder."},
		bind.Slot{Name: "Min", Type: "Vector", Doc: "Its top left corner."},
		bind.Slot{Name: "Max", Type: "Vector", Doc: "Its bottom right corner."},
		properties)
	worldKind.In(t, "").Method("GetMap", "Describes the world's map, if it has one.",
		bind.Fn1(bind.Context, mapInfo.Optional(), func(w *engine.World, c bind.Call) any {
			if m := mapOf(c, w); m != nil {
				return m.Describe(levelActors(w))
			}
			return nil
		})).Example(`local middle = (World:GetMap().Min + World:GetMap().Max) / 2`)

	mapObject := resultTable("MapObject",
		bind.Slot{Name: "Name", Type: "string"},
		bind.Slot{Name: "Class", Type: "string", Doc: "As it is written in the map."},
		bind.Slot{Name: "Layer", Type: "string"},
		bind.Slot{Name: "Shape", Type: `"Rectangle"|"Ellipse"|"Capsule"|"Point"|"Polygon"|"Polyline"|"Text"|"Tile"`},
		bind.Slot{Name: "Size", Type: "Vector", Doc: "Its width and height, as X and Y."},
		bind.Slot{Name: "Points", Type: "Vector[]", Doc: "The corners of a polygon or a polyline, in the world."},
		bind.Slot{Name: "Text", Type: "string", Doc: "That of a text object."},
		properties)
	bind.Class[*engine.Actor](t, engine.ActorClass, "").Method("GetMapObject", "Describes the map's object that it was placed for, if there is one.",
		bind.Fn1(bind.Context, mapObject.Optional(), func(a *engine.Actor, c bind.Call) any {
			if m := mapOf(c, a.World()); m != nil {
				if object := m.DescribeObject(a.LevelID(), levelActors(a.World())); object != nil {
					return object
				}
			}
			return nil
		})).Example(`local route = World:GetPlacedActor("patrol"):GetMapObject().Points`)

	wall := bind.Class[*engine.Actor](t, level.WallClass, "A box that blocks and can be seen, with the tag `Wall` and the components `Body` and `Visual`. "+
		"A map's solid layers become these. Each machine builds its own.")
	wall.Property("Size", "Its whole extent, centred on its `Location`.")
	wall.Property("Color", "As a `Visual`'s.")
}

func mapOf(c bind.Call, w *engine.World) *level.Map {
	director := experience.DirectorOf(w)
	if director == nil || director.MapName() == "" {
		return nil
	}
	// It fails only between a reload that removed the map and the travel that follows.
	m, _ := program.MapsOf(c.Program()).Get("", director.MapName())
	return m
}

func levelActors(w *engine.World) func(id string) any {
	return func(id string) any { return engine.ValueOf(w.LevelActor(id)) }
}
