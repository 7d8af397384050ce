package tiled

import (
	"cmp"
	"math"
	"strings"
)

// template is an object as one file states it: a template's, or an instance laid over that.
// Lengths are in pixels.
type template struct {
	name, class string
	shape       Shape
	size        Point
	rotation    float64
	points      []Point
	text        string
	tileset     *tileset
	tile        tile
	// flips has the top bits of the tile's id.
	flips      int64
	hidden     bool
	properties Properties
}

var shapeElements = map[string]Shape{
	"ellipse": Ellipse, "capsule": Capsule, "point": Dot, "polygon": Polygon, "polyline": Polyline, "text": Text,
}

// A name or a class is copied to each instance of a template.
const maxNameLength = 256

func (r *reader) readObjects(group *element, layer *Layer, offset Point) {
	for _, e := range group.children {
		if e.name != "object" {
			continue
		}
		if r.objects--; r.objects < 0 {
			r.fail(e.Place, "the map has more than %d objects, which is the limit", MaxObjects)
		}
		base := &template{shape: Rectangle}
		if e.get("template") != "" {
			base = include(r, e, "template", "template", r.templates, r.readTemplate)
		}
		if r.err != nil {
			return
		}
		stated := r.override(*base, e, r.tilesets)
		object := r.place(e, stated, offset)
		layer.Objects = append(layer.Objects, object)
		r.addObjectArt(e, layer, stated, object)
	}
}

func (r *reader) readTemplate(root *element) *template {
	object := root.child("object")
	if object == nil {
		r.fail(root.Place, "the template has no object")
		return nil
	}
	return r.override(template{shape: Rectangle}, object, r.readTilesets(root))
}

// override returns t with what e states. Sets are the tilesets of e's own file.
func (r *reader) override(t template, e *element, sets tilesets) *template {
	if name, found := e.lookup("name"); found {
		t.name = name
	}
	if visible, found := e.lookup("visible"); found {
		t.hidden = isOff(visible)
	}
	t.class = cmp.Or(strings.TrimSpace(classOf(e)), t.class)
	t.size = Point{r.number(e, "width", t.size.X), r.number(e, "height", t.size.Y)}
	t.rotation = r.number(e, "rotation", t.rotation)
	t.properties = r.properties(e).over(t.properties)
	if id := int(int64(r.number(e, "gid", 0)) & tileMask); id != 0 {
		t.shape, t.flips = Tile, int64(r.number(e, "gid", 0))&^tileMask
		if t.tileset, t.tile = sets.find(id); t.tileset == nil {
			r.fail(e.Place, "the object shows tile %d, which is in none of the file's tilesets", id)
		}
	}
	for _, child := range e.children {
		if shape, found := shapeElements[child.name]; found {
			t.shape, t.points, t.text = shape, r.points(child), ""
			if shape == Text {
				t.text = child.text
			}
		}
	}
	return &t
}

func (r *reader) points(e *element) (points []Point) {
	for pair := range strings.FieldsSeq(e.get("points")) {
		left, right, _ := strings.Cut(pair, ",")
		x, xOK := Number(left)
		y, yOK := Number(right)
		if !xOK || !yOK || max(math.Abs(x), math.Abs(y)) > maxNumber {
			r.fail(e.Place, "the %s has %.40q where a point such as 16,32 belongs", e.name, pair)
		}
		if r.spend(e.Place, 1); r.err != nil {
			return nil
		}
		points = append(points, Point{x, y})
	}
	return points
}

// place turns pixels into tiles. An object turns about its x and y, which is not its centre.
func (r *reader) place(e *element, t *template, offset Point) *Object {
	o := &Object{
		Place: e.Place, ID: r.uniqueID(e), Name: t.name, Class: cmp.Or(t.class, t.tile.class),
		Shape: t.shape, Text: t.text, Properties: t.properties.over(t.tile.properties),
	}
	if max(len(o.Name), len(o.Class)) > maxNameLength {
		r.fail(e.Place, "an object's name or class is longer than %d bytes, which is the limit", maxNameLength)
	}
	r.spend(e.Place, weight(o.Properties)+len(t.points))
	origin := Point{offset.X + r.number(e, "x", 0), offset.Y + r.number(e, "y", 0)}
	sin, cos := sinCos(t.rotation)
	inMap := func(p Point) Point {
		return r.inTiles(e.Place, Point{origin.X + p.X*cos - p.Y*sin, origin.Y + p.X*sin + p.Y*cos})
	}
	size, center := t.extent()
	o.Center = inMap(center)
	for _, p := range t.points {
		o.Points = append(o.Points, inMap(p))
	}
	// Tiles that are not square stretch the object's axes, and turn them.
	across, down := Point{cos / r.tileSize.X, sin / r.tileSize.Y}, Point{-sin / r.tileSize.X, cos / r.tileSize.Y}
	o.Size, o.Rotation = r.inTiles(e.Place, Point{math.Abs(size.X), math.Abs(size.Y)}), t.rotation
	if r.tileSize.X != r.tileSize.Y && sin != 0 {
		o.Size = Point{math.Abs(size.X) * math.Hypot(across.X, across.Y), math.Abs(size.Y) * math.Hypot(down.X, down.Y)}
		o.Rotation = math.Atan2(across.Y, across.X) * 180 / math.Pi
	}
	r.bounds.include(o.Center)
	return o
}

// extent returns the object's size, and its centre as seen from its x and y before it is turned.
func (t *template) extent() (size, center Point) {
	switch {
	case t.shape == Dot || t.shape == Polygon || t.shape == Polyline:
		return Point{}, Point{}
	case t.shape != Tile || t.tileset == nil:
		return t.size, Point{t.size.X / 2, t.size.Y / 2}
	}
	size = Point{cmp.Or(t.size.X, t.tile.size.X), cmp.Or(t.size.Y, t.tile.size.Y)}
	set := t.tileset
	return size, Point{
		size.X * (0.5 - set.anchor.X + set.offset.X/max(t.tile.size.X, 1)),
		size.Y * (0.5 - set.anchor.Y + set.offset.Y/max(t.tile.size.Y, 1)),
	}
}

// sinCos is exact at quarter turns, so that an object on the grid stays on it.
func sinCos(degrees float64) (sin, cos float64) {
	sin, cos = math.Sincos(degrees * math.Pi / 180)
	if math.Mod(degrees, 90) == 0 {
		return math.Round(sin), math.Round(cos)
	}
	return sin, cos
}

// uniqueID makes one up where the file has none or, after a merge, has one twice. Tiled opens both.
func (r *reader) uniqueID(e *element) int {
	id := r.whole(e, "id", 0, math.MaxInt32)
	if id == 0 || r.usedIDs[id] {
		id = r.objects - MaxObjects
	}
	r.usedIDs[id] = true
	return id
}
