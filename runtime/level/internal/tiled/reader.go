package tiled

import (
	"fmt"
	"math"
	"path"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/geom"
)

// Open returns a file of the game, or why it cannot be used.
type Open func(path string) ([]byte, error)

// reader keeps its first error, and goes on with harmless values until a loop sees that.
type reader struct {
	open Open
	err  error
	// tileSize is the pixels to a tile.
	tileSize  Point
	tilesets  tilesets
	external  map[string]*tileset
	templates map[string]*template
	result    *Map
	bounds    bounds
	// What is left of each limit.
	elements, values, tiles, runs, objects int
	usedIDs                                map[int]bool

	art            *display.MapArt
	parallaxOrigin geom.Vector
	// objectY is the y that the file gives each tile object, by which Tiled orders their drawing.
	objectY map[string]float64
}

// Read reads the map at a path, and the tilesets and templates that it names. It opens no image.
func Read(file string, open Open) (*Map, error) {
	raw, err := open(file)
	if err != nil {
		return nil, err
	}
	r := &reader{
		open: open, external: map[string]*tileset{}, templates: map[string]*template{}, usedIDs: map[int]bool{}, result: &Map{},
		objectY:  map[string]float64{},
		elements: maxElements, values: maxElements, tiles: MaxTiles, runs: maxElements, objects: MaxObjects,
	}
	if root := r.parse(file, raw, "map"); root != nil {
		r.readMap(root)
	}
	if r.err != nil {
		return nil, r.err
	}
	r.result.Tiles = MaxTiles - r.tiles
	r.finishArt()
	return r.result, nil
}

// Resolve returns the path that a file means by one that is relative to it.
func Resolve(from, relative string) (string, error) {
	slashed := norm.NFC.String(strings.ReplaceAll(relative, `\`, "/"))
	if path.IsAbs(slashed) || strings.Contains(slashed, ":") {
		return "", fmt.Errorf("%.200q is not a relative path; keep the file under experiences/, and name it from there", relative)
	}
	joined := path.Join(path.Dir(from), slashed)
	if joined == ".." || strings.HasPrefix(joined, "../") {
		return "", fmt.Errorf("%.200q is outside the game's folder; move it under experiences/", relative)
	}
	return joined, nil
}

func (r *reader) fail(at Place, format string, args ...any) {
	if r.err == nil {
		r.err = at.Errorf(format, args...)
	}
}

func (r *reader) parse(file string, raw []byte, kind string) *element {
	root, err := parse(file, raw, &r.elements)
	switch {
	case err != nil:
		r.err = err
	case root.name == kind:
		return root
	case root.name == "map" || root.name == "tileset" || root.name == "template":
		r.fail(root.Place, "expected a %s, but the file is a %s", kind, root.name)
	default:
		r.fail(root.Place, "the file is not a Tiled %s", kind)
	}
	return nil
}

// include reads the file that an attribute names, once. It returns nil after an error.
func include[T any](r *reader, e *element, attribute, kind string, cache map[string]*T, read func(*element) *T) *T {
	file, err := Resolve(e.File, e.get(attribute))
	if found := cache[file]; found != nil || r.err != nil {
		return found
	}
	var raw []byte
	if err == nil {
		raw, err = r.open(file)
	}
	if err != nil {
		r.fail(e.Place, "cannot read the %s: %w", kind, err)
		return nil
	}
	if root := r.parse(file, raw, kind); root != nil {
		cache[file] = read(root)
	}
	return cache[file]
}

// No place or size in pixels is larger, so sums and products of them stay finite.
const maxNumber = 1 << 32

func (r *reader) number(e *element, name string, fallback float64) float64 {
	text, found := e.lookup(name)
	if !found {
		return fallback
	}
	n, ok := Number(text)
	if !ok {
		r.fail(e.Place, "%s must be a number, not %.40q", name, text)
		return fallback
	}
	if math.Abs(n) > maxNumber {
		r.fail(e.Place, "%s is too large: %.40s", name, text)
		return fallback
	}
	return n
}

// whole reads an integer from low to high. One that is left out is zero.
func (r *reader) whole(e *element, name string, low, high int) int {
	n := r.number(e, name, 0)
	if n == math.Trunc(n) && n >= float64(low) && n <= float64(high) {
		return int(n)
	}
	if text, found := e.lookup(name); found {
		r.fail(e.Place, "%s must be a whole number from %d to %d, not %.40s", name, low, high, text)
	} else {
		r.fail(e.Place, "the %s has no %s", e.name, name)
	}
	return low
}

func (r *reader) readMap(e *element) {
	if orientation := e.get("orientation"); orientation != "orthogonal" && orientation != "" {
		r.fail(e.Place, "%.40s maps are not supported; only orthogonal ones are", strings.ToValidUTF8(orientation, "?"))
	}
	r.tileSize = Point{float64(r.whole(e, "tilewidth", 1, MaxCoordinate)), float64(r.whole(e, "tileheight", 1, MaxCoordinate))}
	m := r.result
	m.Max = Point{float64(r.whole(e, "width", 0, MaxCoordinate)), float64(r.whole(e, "height", 0, MaxCoordinate))}
	m.Properties = r.properties(e)
	r.startArt(e)
	r.tilesets = r.readTilesets(e)
	for _, set := range r.tilesets {
		r.art.Tilesets[set.artIndex].FirstID = set.first
	}
	r.readLayers(e, Point{}, nil, plainStyle)
	if isOn(e.get("infinite")) {
		m.Min, m.Max = r.bounds.min, r.bounds.max
	}
}

// readLayers takes its offset in pixels.
func (r *reader) readLayers(group *element, offset Point, inherited Properties, around style) {
	for _, e := range group.children {
		if r.err != nil {
			return
		}
		if e.name == "imagelayer" {
			r.readImageLayer(e, offset, inherited, around.with(e))
		}
		if e.name != "group" && e.name != "layer" && e.name != "objectgroup" {
			continue
		}
		offset := Point{offset.X + r.number(e, "offsetx", 0), offset.Y + r.number(e, "offsety", 0)}
		layer := &Layer{Place: e.Place, Name: e.get("name"), Offset: r.inTiles(e.Place, offset), Properties: r.properties(e).over(inherited)}
		r.spend(e.Place, weight(layer.Properties))
		switch e.name {
		case "group":
			r.readLayers(e, offset, layer.Properties, around.with(e))
			continue
		case "layer":
			r.readTiles(e, layer)
		default:
			r.readObjects(e, layer, offset)
		}
		r.addLayerArt(e, layer, around.with(e))
		r.result.Layers = append(r.result.Layers, layer)
	}
}

// spend bounds what a small file can multiply through templates, tiles and groups.
func (r *reader) spend(at Place, values int) {
	if r.values -= values; r.values < 0 {
		r.fail(at, "the map has more than %d properties and points, which is the limit", maxElements)
	}
}

func (r *reader) inTiles(at Place, pixels Point) Point {
	p := Point{pixels.X / r.tileSize.X, pixels.Y / r.tileSize.Y}
	if max(math.Abs(p.X), math.Abs(p.Y)) > MaxCoordinate {
		r.fail(at, "this reaches more than %d tiles from the origin, which is the limit", MaxCoordinate)
	}
	return p
}

type bounds struct {
	min, max Point
	hasPoint bool
}

func (b *bounds) include(p Point) {
	if !b.hasPoint {
		*b = bounds{p, p, true}
	}
	b.min = Point{min(b.min.X, p.X), min(b.min.Y, p.Y)}
	b.max = Point{max(b.max.X, p.X), max(b.max.Y, p.Y)}
}
