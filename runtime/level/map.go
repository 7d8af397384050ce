package level

import (
	"strconv"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/level/internal/tiled"
)

// Map is a map as it was read. It never changes.
type Map struct {
	name       string
	min, max   geom.Vector
	properties tiled.Properties
	objects    []*object
	byID       map[string]*object
	// walls are those of solid tile layers.
	walls []wall
	tiles int
	// art is nil if the map shows no image. images are the paths that it names.
	art    *display.MapArt
	images []string
}

// object is an object of a map, with what its layer says of it.
type object struct {
	*tiled.Object
	layer  string
	height layerHeight
	solid  bool
	// sides is how many walls stand for a solid ellipse or capsule.
	sides int
}

func newMap(name string, parsed *tiled.Map) (*Map, error) {
	m := &Map{
		name: name, min: vector(parsed.Min, 0), max: vector(parsed.Max, 0), properties: parsed.Properties,
		byID: map[string]*object{}, tiles: parsed.Tiles, art: parsed.Art, images: parsed.Images,
	}
	wallsLeft := maxWalls
	for _, layer := range parsed.Layers {
		solid, height, err := readSolidity(layer.Properties)
		if err != nil {
			return nil, err
		}
		for _, from := range layer.Objects {
			o := &object{Object: from, layer: layer.Name, height: height, solid: solid, sides: minRoundSides}
			m.objects, m.byID[levelID(tiled.ObjectID(o.ID))] = append(m.objects, o), o
			if solid {
				wallsLeft -= len(o.outline())
			}
		}
		if solid {
			walls := tileWalls(layer, height)
			m.walls, wallsLeft = append(m.walls, walls...), wallsLeft-len(walls)
		}
		if wallsLeft < 0 {
			return nil, layer.Errorf("with layer %.60q the map has more than %d separate walls, which is the limit", layer.Name, maxWalls)
		}
	}
	refineRoundOutlines(m.objects, min(wallsLeft, maxExtraRoundSides))
	return m, nil
}

func levelID(id tiled.ObjectID) string { return strconv.Itoa(int(id)) }

func vector(p tiled.Point, z float64) geom.Vector { return geom.Vector{X: p.X, Y: p.Y, Z: z} }

func (o *object) location() geom.Vector { return vector(o.Center, o.height.center) }

func (o *object) points() []any {
	points := make([]any, len(o.Points))
	for i, p := range o.Points {
		points[i] = vector(p, o.height.center)
	}
	return points
}

// Name returns the map's path in the game.
func (m *Map) Name() string { return m.name }

// Bounds returns the corners of the map.
func (m *Map) Bounds() (low, high geom.Vector) { return m.min, m.max }

// Describe returns the map's Name, Min, Max and Properties, as values that a Method exchanges.
// Find gives what stands for a reference to the object with a LevelID.
func (m *Map) Describe(find func(levelID string) any) map[string]any {
	return map[string]any{"Name": m.name, "Min": m.min, "Max": m.max, "Properties": plain(m.properties, find)}
}

// DescribeObject is Describe for the object that an actor with that LevelID was placed for. It returns nil for any other.
func (m *Map) DescribeObject(id string, find func(levelID string) any) map[string]any {
	o := m.byID[id]
	if o == nil {
		return nil
	}
	return map[string]any{
		"Name": o.Name, "Class": o.Class, "Layer": o.layer, "Shape": string(o.Shape), "Size": vector(o.Size, 0),
		"Points": o.points(), "Text": o.Text, "Properties": plain(o.Properties, find),
	}
}

// plain converts a custom property that no declared type guides.
func plain(value any, find func(levelID string) any) any {
	switch v := value.(type) {
	case tiled.ObjectID:
		return find(levelID(v))
	case tiled.NumberOrID:
		return float64(v)
	case tiled.Properties:
		members := make(map[string]any, len(v))
		for _, member := range v {
			members[member.Name] = plain(member.Value, find)
		}
		return members
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plain(item, find)
		}
		return items
	}
	return value
}
