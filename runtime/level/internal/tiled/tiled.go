// Package tiled reads the maps, tilesets and templates of the Tiled editor, as XML or as JSON.
// What it returns is flat and in tiles: groups, offsets and templates have been applied.
package tiled

import (
	"fmt"

	"github.com/gamehost/gamehost/runtime/display"
)

// The limits on one map, with the files that it uses.
const (
	// MaxTiles bounds the cells of all tile layers together, empty ones included.
	MaxTiles = 1 << 24
	// MaxObjects bounds the objects of all layers together.
	MaxObjects = 50_000
	// MaxCoordinate bounds how far from the origin anything lies, in tiles.
	MaxCoordinate = 1_000_000
	// maxElements bounds the XML elements or JSON values that are read, and then again the
	// properties and points that objects have once they have inherited theirs.
	maxElements = 1_000_000
	maxDepth    = 64
)

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Errorf returns an error that starts with the place.
func (p Place) Errorf(format string, args ...any) error {
	return fmt.Errorf("%s: %w", p, fmt.Errorf(format, args...))
}

// Point is in tiles. X runs to the right and Y down.
type Point struct{ X, Y float64 }

// Map is an orthogonal map.
type Map struct {
	// Min and Max are its corners. Those of an infinite map enclose its tiles and its objects' centres.
	Min, Max   Point
	Properties Properties
	// Layers are the tile and object layers, in the file's order.
	Layers []*Layer
	// Tiles counts the cells of all layers.
	Tiles int
	// Art is nil if the map shows no image. Images are the paths that it names.
	Art    *display.MapArt
	Images []string
}

// Layer holds tiles or objects.
type Layer struct {
	Place
	Name string
	// Properties include those of the groups around it.
	Properties Properties
	// Offset moves the Runs. It is already part of the objects' places.
	Offset Point
	// Runs are the cells that hold a tile, in no order.
	Runs    []Run
	Objects []*Object
	// art gathers what is drawn of the layer while it is read.
	art display.MapLayer
}

// Run is the cells of row Y from column Left up to, and without, column Right.
type Run struct{ Y, Left, Right int32 }

// Shape is what an object was drawn as.
type Shape string

// The shapes.
const (
	Rectangle Shape = "Rectangle"
	Ellipse   Shape = "Ellipse"
	Capsule   Shape = "Capsule"
	Dot       Shape = "Point"
	Polygon   Shape = "Polygon"
	Polyline  Shape = "Polyline"
	Text      Shape = "Text"
	Tile      Shape = "Tile"
)

// Object is an object with all that it takes from its template and its tile.
type Object struct {
	Place
	// ID is unique in the map. It is negative for an object that the file gives none.
	ID          int
	Name, Class string
	Shape       Shape
	// Center is the origin for a point, a polygon and a polyline.
	Center, Size Point
	// Rotation is clockwise, in degrees.
	Rotation float64
	// Points are the corners of a polygon or a polyline, in the map.
	Points     []Point
	Text       string
	Properties Properties
}
