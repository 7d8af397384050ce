package display

import "github.com/gamehost/gamehost/runtime/geom"

// MapView is the world's map. It never changes, and every Screen shares it until the game's files do.
type MapView struct {
	Name     string
	Min, Max geom.Vector
	// Art is nil if the game has none of the map's images.
	Art *MapArt `json:",omitempty"`
}

// MapArt is what Tiled shows of a map. Places are in metres, and an image is named by its path in the game.
type MapArt struct {
	// TileWidth and TileHeight are the pixels to a metre.
	TileWidth, TileHeight float64
	// Background is "#rrggbb" or empty, and Filter is as a Visual's.
	Background, Filter string `json:",omitempty"`
	// RenderOrder is Tiled's, such as "right-down". It matters where tiles overlap.
	RenderOrder string
	Tilesets    []Tileset `lua:"-"`
	// Layers are the visible ones, from the bottom up.
	Layers []MapLayer
}

// Tileset is a grid in one image, or a collection of images. Its lengths are in pixels.
type Tileset struct {
	// FirstID is the number that a layer's cells give its first tile. It is 0 if only templates use the tileset.
	FirstID int
	// KeyColor is a colour of the image that stands for transparency.
	Image, KeyColor       string `json:",omitempty"`
	TileWidth, TileHeight float64
	Margin, Spacing       float64
	OffsetX, OffsetY      float64
	// FitsGrid draws a tile at the size of a cell. KeepsAspect keeps its proportions when it is resized.
	FitsGrid, KeepsAspect bool `json:",omitempty"`
	// Tiles are those with an image or an animation of their own.
	Tiles []Tile `json:",omitempty"`
}

// Tile is one of a tileset's, which count from 0.
type Tile struct {
	ID    int
	Image string `json:",omitempty"`
	// X, Y, Width and Height are a part of Image. With no Width it is all of it.
	X, Y, Width, Height float64     `json:",omitempty"`
	Animation           []TileFrame `json:",omitempty"`
}

// TileFrame shows another tile of the same tileset for some seconds.
type TileFrame struct {
	ID       int
	Duration float64
}

// MapLayer holds tiles, tile objects or one image. What its groups say of it has been applied.
type MapLayer struct {
	Name string
	// Offset moves Blocks and Image. It is already part of the places of Objects.
	Offset  geom.Vector
	Opacity float64
	Tint    string `json:",omitempty"`
	// Parallax is how fast it scrolls; 1 is with the world. It is in place when the view's middle is at ParallaxOrigin.
	Parallax, ParallaxOrigin geom.Vector
	// AmongActors draws it as a visual with this Layer and SortByY would be. Other layers lie under all actors.
	AmongActors, SortByY bool `json:",omitempty"`
	Layer                int

	Blocks  []TileBlock  `json:",omitempty" lua:"-"`
	Objects []TileObject `json:",omitempty" lua:"-"`

	Image, KeyColor  string `json:",omitempty"`
	RepeatX, RepeatY bool   `json:",omitempty"`
}

// TileBlock is a rectangle of a layer's cells.
type TileBlock struct {
	X, Y, Width, Height int
	// Cells has four bytes for each, row by row: Tiled's global tile id with its flip bits, little-endian.
	Cells []byte
}

// TileObject is an object of a map that shows a tile.
type TileObject struct {
	// ID is the LevelID of its actor.
	ID string
	// Tileset is an index into the map's, and Tile counts within it.
	Tileset, Tile int
	// Location is its middle.
	Location, Size geom.Vector
	Yaw, Opacity   float64
	FlipX, FlipY   bool `json:",omitempty"`
}

// TileObjectChange says that a tile object is no longer as the map has it, since its actor has moved or gone.
type TileObjectChange struct {
	ID string
	// Hidden is also set when the actor has a look of its own.
	Hidden   bool `json:",omitempty"`
	Location geom.Vector
	Yaw      float64
}
