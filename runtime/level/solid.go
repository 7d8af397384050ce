package level

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/level/internal/tiled"
)

const (
	maxWalls          = 50_000
	defaultWallHeight = 4
	// An outline's walls are this thick.
	outlineThickness = 0.1
)

// layerHeight is the third dimension, which Tiled lacks.
type layerHeight struct{ center, size float64 }

// wall is a box of a solid layer.
type wall struct {
	at           tiled.Place
	id           string
	center, size geom.Vector
	yaw          float64
}

// readSolidity reads the properties Solid, Z and Height of a layer.
func readSolidity(properties tiled.Properties) (solid bool, height layerHeight, err error) {
	if p := properties.Find("Solid"); p != nil {
		switch strings.ToLower(strings.TrimSpace(fmt.Sprint(p.Value))) {
		case "", "true", "1", "yes":
			solid = true
		case "false", "0", "no":
		default:
			return false, height, p.Errorf("Solid must be true or false, not %.40q", fmt.Sprint(p.Value))
		}
	}
	if height.center, err = metres(properties.Find("Z"), 0); err != nil || !solid {
		return false, height, err
	}
	p := properties.Find("Height")
	if height.size, err = metres(p, defaultWallHeight); err == nil && height.size <= 0 {
		err = p.Errorf("Height must be more than 0")
	}
	return true, height, err
}

func metres(p *tiled.Property, fallback float64) (float64, error) {
	if p == nil {
		return fallback, nil
	}
	n, ok := tiled.Number(fmt.Sprint(p.Value))
	if !ok || math.Abs(n) > tiled.MaxCoordinate {
		return 0, p.Errorf("%s must be a number of metres, up to %d, not %.40q", p.Name, tiled.MaxCoordinate, fmt.Sprint(p.Value))
	}
	return n, nil
}

func tileWalls(layer *tiled.Layer, height layerHeight) []wall {
	rows := joinRuns(layer.Runs)
	// Neither way of merging is always the better.
	boxes := mergeRows(rows, false)
	if other := mergeRows(rows, true); len(other) < len(boxes) {
		boxes = other
	}
	walls := make([]wall, len(boxes))
	for i, b := range boxes {
		size := geom.Vector{X: float64(b.right - b.left), Y: float64(b.bottom - b.top), Z: height.size}
		center := geom.Vector{X: layer.Offset.X + float64(b.left) + size.X/2, Y: layer.Offset.Y + float64(b.top) + size.Y/2, Z: height.center}
		walls[i] = wall{at: layer.Place, id: fmt.Sprintf("%g,%g,%g,%g,%g", center.X, center.Y, center.Z, size.X, size.Y), center: center, size: size}
	}
	return walls
}

// joinRuns sorts runs into rows, and joins those that touch, as they do across chunks.
func joinRuns(runs []tiled.Run) (rows [][]tiled.Run) {
	slices.SortFunc(runs, func(a, b tiled.Run) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.Left, b.Left)) })
	for i, run := range runs {
		if i == 0 || run.Y != runs[i-1].Y {
			rows = append(rows, []tiled.Run{run})
			continue
		}
		row := &rows[len(rows)-1]
		if last := &(*row)[len(*row)-1]; run.Left <= last.Right {
			last.Right = max(last.Right, run.Right)
		} else {
			*row = append(*row, run)
		}
	}
	return rows
}

// tileBox leaves out its right column and its bottom row.
type tileBox struct{ left, top, right, bottom int32 }

// mergeRows covers the rows with boxes that do not overlap. A box grows down into a run that is
// just as wide or, with intoWider, into any that spans it.
func mergeRows(rows [][]tiled.Run, intoWider bool) (boxes []tileBox) {
	var above []int // the boxes that reach the last row, from left to right
	for _, row := range rows {
		var here []int
		for _, run := range row {
			left := run.Left
			startBox := func(right int32) {
				if left < right {
					here, boxes = append(here, len(boxes)), append(boxes, tileBox{left, run.Y, right, run.Y + 1})
				}
			}
			for ; len(above) > 0 && boxes[above[0]].right <= run.Right; above = above[1:] {
				b := boxes[above[0]]
				if b.bottom == run.Y && (b.left == run.Left && b.right == run.Right || intoWider && b.left >= run.Left) {
					startBox(b.left)
					boxes[above[0]].bottom++
					here, left = append(here, above[0]), b.right
				}
			}
			startBox(run.Right)
		}
		above = here
	}
	return boxes
}

func (o *object) isBox() bool {
	return (o.Shape == tiled.Rectangle || o.Shape == tiled.Tile) && o.Size.X > 0 && o.Size.Y > 0
}

// outline returns thin walls along the edges of a shape that is not a box.
func (o *object) outline() (walls []wall) {
	corners := o.Points
	if o.isRound() {
		corners = o.roundCorners()
	}
	for i, from := range corners {
		if i == len(corners)-1 && (o.Shape == tiled.Polyline || i < 2) {
			break
		}
		a, b := vector(from, o.height.center), vector(corners[(i+1)%len(corners)], o.height.center)
		if length := a.Distance(b); length > 0 {
			walls = append(walls, wall{
				at: o.Place, id: fmt.Sprintf("%d/%d", o.ID, i), center: a.Lerp(b, 0.5), yaw: b.Sub(a).Rotation().Yaw,
				size: geom.Vector{X: length, Y: outlineThickness, Z: o.height.size},
			})
		}
	}
	return walls
}
