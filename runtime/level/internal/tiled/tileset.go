package tiled

import (
	"cmp"
	"math"
	"slices"
)

// tileset is what a tile object takes from its tileset. Sizes are in pixels.
type tileset struct {
	tileSize, offset Point
	// anchor is where in a tile object its x and y are, as shares of its size.
	anchor Point
	tiles  map[int]tile
	// artIndex is its place among the tilesets of the map's art.
	artIndex int
}

type tile struct {
	id         int
	class      string
	size       Point
	properties Properties
}

// tilesets are those of a map or of a template, by rising first id.
type tilesets []numberedTileset

type numberedTileset struct {
	*tileset
	first int
}

var anchors = map[string]Point{
	"": {0, 1}, "unspecified": {0, 1},
	"topleft": {0, 0}, "top": {0.5, 0}, "topright": {1, 0},
	"left": {0, 0.5}, "center": {0.5, 0.5}, "right": {1, 0.5},
	"bottomleft": {0, 1}, "bottom": {0.5, 1}, "bottomright": {1, 1},
}

func (r *reader) readTilesets(owner *element) (sets tilesets) {
	for _, e := range owner.children {
		if e.name != "tileset" {
			continue
		}
		var set *tileset
		if e.get("source") != "" {
			set = include(r, e, "source", "tileset", r.external, r.readTileset)
		} else {
			set = r.readTileset(e)
		}
		if r.err != nil {
			return nil
		}
		sets = append(sets, numberedTileset{set, r.whole(e, "firstgid", 1, tileMask)})
	}
	slices.SortStableFunc(sets, func(a, b numberedTileset) int { return a.first - b.first })
	return sets
}

func (r *reader) readTileset(e *element) *tileset {
	offset := e.child("tileoffset")
	set := &tileset{
		tileSize: Point{r.number(e, "tilewidth", 0), r.number(e, "tileheight", 0)},
		offset:   Point{r.number(offset, "x", 0), r.number(offset, "y", 0)},
		tiles:    map[int]tile{},
	}
	var known bool
	if set.anchor, known = anchors[e.get("objectalignment")]; !known {
		r.fail(e.Place, "the object alignment %.40q is not supported", e.get("objectalignment"))
	}
	for _, t := range e.children {
		if t.name == "tile" {
			id, image := r.whole(t, "id", 0, math.MaxInt32), t.child("image")
			earlier := set.tiles[id] // old JSON lists a tile's properties apart from the rest
			set.tiles[id] = tile{
				class:      cmp.Or(classOf(t), earlier.class),
				size:       Point{r.number(t, "width", r.number(image, "width", 0)), r.number(t, "height", r.number(image, "height", 0))},
				properties: r.properties(t).over(earlier.properties),
			}
			r.spend(t.Place, weight(set.tiles[id].properties))
		}
		if r.err != nil {
			break
		}
	}
	set.artIndex = r.addTilesetArt(e, set)
	return set
}

// classOf reads what Tiled 1.9 saves as class, and every other version as type.
func classOf(e *element) string { return cmp.Or(e.get("type"), e.get("class")) }

// find returns the tile with a global id, and its tileset, or nil.
func (sets tilesets) find(id int) (*tileset, tile) {
	after, _ := slices.BinarySearchFunc(sets, id+1, func(set numberedTileset, id int) int { return set.first - id })
	if after == 0 {
		return nil, tile{}
	}
	set := sets[after-1]
	t := set.tiles[id-set.first]
	t.id = id - set.first
	t.size = Point{cmp.Or(t.size.X, set.tileSize.X), cmp.Or(t.size.Y, set.tileSize.Y)}
	return set.tileset, t
}
