package tiled

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/geom"
)

// This file reads what is only drawn. A mistake there never stops a game: the value's default is used.

const (
	flipXBit = 1 << 31
	flipYBit = 1 << 30
)

// style is what a layer inherits from its groups, apart from its offset and its properties.
type style struct {
	hidden   bool
	opacity  float64
	tint     [3]float64
	parallax Point
}

var plainStyle = style{opacity: 1, tint: [3]float64{1, 1, 1}, parallax: Point{1, 1}}

func (s style) with(e *element) style {
	s.hidden = s.hidden || isOff(e.get("visible"))
	s.opacity *= opacityOf(e)
	s.parallax.X *= lenient(e, "parallaxx", 1)
	s.parallax.Y *= lenient(e, "parallaxy", 1)
	s.parallax = Point{bounded(s.parallax.X), bounded(s.parallax.Y)}
	if rgb, alpha, ok := readColor(e.get("tintcolor")); ok {
		s.opacity *= alpha
		for i := range rgb {
			s.tint[i] *= rgb[i]
		}
	}
	return s
}

func lenient(e *element, name string, fallback float64) float64 {
	if n, ok := Number(e.get(name)); ok {
		return bounded(n)
	}
	return fallback
}

func bounded(n float64) float64 { return max(-maxNumber, min(maxNumber, n)) }

func opacityOf(e *element) float64 { return max(0, min(1, lenient(e, "opacity", 1))) }

func isOff(text string) bool { return text == "0" || text == "false" }

func isOn(text string) bool { return text == "1" || text == "true" }

// readColor reads #RRGGBB or #AARRGGBB, with or without the #, into shares of 1.
func readColor(text string) (rgb [3]float64, alpha float64, ok bool) {
	digits := strings.TrimPrefix(text, "#")
	if len(digits) == len("rrggbb") {
		digits = "ff" + digits
	}
	n, err := strconv.ParseUint(digits, 16, 32)
	channel := func(shift int) float64 { return float64(n>>shift&0xff) / 255 }
	return [3]float64{channel(16), channel(8), channel(0)}, channel(24), err == nil && len(digits) == len("aarrggbb")
}

func hex(rgb [3]float64) string {
	return fmt.Sprintf("#%02x%02x%02x", int(rgb[0]*255+0.5), int(rgb[1]*255+0.5), int(rgb[2]*255+0.5))
}

func opaqueColor(text string) string {
	if rgb, _, ok := readColor(text); ok {
		return hex(rgb)
	}
	return ""
}

// imageOf returns the path in the game of an element's image, and the colour in it that is transparent.
// XML has both in a child, and JSON in the element itself.
func imageOf(e *element) (path, keyColor string) {
	image := e.child("image")
	written := cmp.Or(image.get("source"), e.get("image"))
	if written == "" {
		return "", ""
	}
	path, err := Resolve(e.File, written)
	if err != nil {
		path = written // no asset has such a path, so it is drawn as missing
	}
	return path, opaqueColor(cmp.Or(image.get("trans"), e.get("transparentcolor")))
}

func (r *reader) startArt(e *element) {
	r.art = &display.MapArt{
		TileWidth: r.tileSize.X, TileHeight: r.tileSize.Y,
		Background: opaqueColor(e.get("backgroundcolor")), RenderOrder: cmp.Or(e.get("renderorder"), "right-down"),
	}
	r.parallaxOrigin = r.metres(Point{lenient(e, "parallaxoriginx", 0), lenient(e, "parallaxoriginy", 0)})
	if p := r.result.Properties.Find("Filter"); p != nil {
		for _, filter := range []string{"Crisp", "Smooth"} {
			if strings.EqualFold(fmt.Sprint(p.Value), filter) {
				r.art.Filter = filter
			}
		}
	}
}

func (r *reader) metres(pixels Point) geom.Vector {
	return geom.Vector{X: pixels.X / r.tileSize.X, Y: pixels.Y / r.tileSize.Y}
}

// addTilesetArt returns the tileset's index among the map's.
func (r *reader) addTilesetArt(e *element, set *tileset) int {
	art := display.Tileset{
		TileWidth: set.tileSize.X, TileHeight: set.tileSize.Y, OffsetX: set.offset.X, OffsetY: set.offset.Y,
		Margin: max(0, lenient(e, "margin", 0)), Spacing: max(0, lenient(e, "spacing", 0)),
		FitsGrid: e.get("tilerendersize") == "grid", KeepsAspect: e.get("fillmode") == "preserve-aspect-fit",
	}
	art.Image, art.KeyColor = imageOf(e)
	for _, child := range e.children {
		if child.name != "tile" {
			continue
		}
		tile := display.Tile{
			ID: int(lenient(child, "id", 0)), Animation: animationOf(child),
			X: lenient(child, "x", 0), Y: lenient(child, "y", 0), Width: lenient(child, "width", 0), Height: lenient(child, "height", 0),
		}
		tile.Image, _ = imageOf(child)
		if tile.Image != "" || len(tile.Animation) > 0 {
			art.Tiles = append(art.Tiles, tile)
		}
	}
	r.art.Tilesets = append(r.art.Tilesets, art)
	return len(r.art.Tilesets) - 1
}

func animationOf(tile *element) (frames []display.TileFrame) {
	if animation := tile.child("animation"); animation != nil {
		for _, frame := range animation.children {
			frames = append(frames, display.TileFrame{ID: int(lenient(frame, "tileid", 0)), Duration: max(0, lenient(frame, "duration", 0)) / 1000})
		}
	}
	return frames
}

// addLayerArt completes what has been read of a layer's content, and keeps it if there is anything to see.
func (r *reader) addLayerArt(e *element, layer *Layer, s style) {
	art := layer.art
	layer.art = display.MapLayer{}
	if s.hidden || s.opacity == 0 || len(art.Blocks)+len(art.Objects) == 0 && art.Image == "" {
		return
	}
	art.Name, art.Offset, art.Opacity = layer.Name, geom.Vector{X: layer.Offset.X, Y: layer.Offset.Y}, s.opacity
	art.Parallax, art.ParallaxOrigin = geom.Vector{X: s.parallax.X, Y: s.parallax.Y}, r.parallaxOrigin
	if s.tint != plainStyle.tint {
		art.Tint = hex(s.tint)
	}
	if p := layer.Properties.Find("SortByY"); p != nil {
		art.SortByY = isOn(strings.ToLower(fmt.Sprint(p.Value)))
	}
	art.AmongActors = art.SortByY
	if p := layer.Properties.Find("Layer"); p != nil {
		if n, ok := Number(fmt.Sprint(p.Value)); ok {
			art.AmongActors, art.Layer = true, int(math.Floor(bounded(n)))
		}
	}
	if e.get("draworder") != "index" {
		slices.SortStableFunc(art.Objects, func(a, b display.TileObject) int { return cmp.Compare(r.objectY[a.ID], r.objectY[b.ID]) })
	}
	r.art.Layers = append(r.art.Layers, art)
}

// readImageLayer takes its offset in pixels.
func (r *reader) readImageLayer(e *element, offset Point, inherited Properties, s style) {
	// Old files place an image by x and y.
	at := r.metres(Point{offset.X + lenient(e, "offsetx", lenient(e, "x", 0)), offset.Y + lenient(e, "offsety", lenient(e, "y", 0))})
	forgiving := *r
	layer := &Layer{Name: e.get("name"), Offset: Point{at.X, at.Y}, Properties: forgiving.properties(e)}
	// Only these two are looked up, so that a group's many properties are not copied for each image.
	for _, name := range []string{"Layer", "SortByY"} {
		if p := inherited.Find(name); p != nil {
			layer.Properties = append(layer.Properties, *p)
		}
	}
	layer.art = display.MapLayer{RepeatX: isOn(e.get("repeatx")), RepeatY: isOn(e.get("repeaty"))}
	layer.art.Image, layer.art.KeyColor = imageOf(e)
	r.addLayerArt(e, layer, s)
}

func (r *reader) addObjectArt(e *element, layer *Layer, t *template, o *Object) {
	if t.shape != Tile || t.tileset == nil || t.hidden {
		return
	}
	id := strconv.Itoa(o.ID)
	r.objectY[id] = lenient(e, "y", 0)
	layer.art.Objects = append(layer.art.Objects, display.TileObject{
		ID: id, Tileset: t.tileset.artIndex, Tile: t.tile.id, FlipX: t.flips&flipXBit != 0, FlipY: t.flips&flipYBit != 0,
		Location: geom.Vector{X: o.Center.X, Y: o.Center.Y}, Size: geom.Vector{X: o.Size.X, Y: o.Size.Y}, Yaw: o.Rotation, Opacity: opacityOf(e),
	})
}

// finishArt gives the map its art, unless nothing of it could be drawn.
func (r *reader) finishArt() {
	var images []string
	if slices.ContainsFunc(r.art.Layers, func(layer display.MapLayer) bool { return layer.Image == "" }) {
		for _, set := range r.art.Tilesets {
			images = append(images, set.Image)
			for _, tile := range set.Tiles {
				images = append(images, tile.Image)
			}
		}
	}
	for _, layer := range r.art.Layers {
		images = append(images, layer.Image)
	}
	if images = slices.DeleteFunc(images, func(image string) bool { return image == "" }); len(images) > 0 {
		r.result.Art, r.result.Images = r.art, images
	}
}
