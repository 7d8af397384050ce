package fracture

import (
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
)

// Sites are placed in this many parts of a millimetre. The square of the longest distance still fits an int64.
const siteScale = 1024

// grid divides the box into cells that are as near to cubes as their count allows.
type grid struct {
	size, counts point
	// owners gives each cell's piece.
	owners []int
}

func newGrid(size point, most int) *grid {
	g := &grid{size: size, counts: point{1, 1, 1}}
	for {
		longest := 0
		for axis := 1; axis < 3; axis++ {
			if size[axis]*g.counts[longest] > size[longest]*g.counts[axis] {
				longest = axis
			}
		}
		total := g.counts[0] * g.counts[1] * g.counts[2]
		if total+total/g.counts[longest] > int64(most) {
			g.owners = make([]int, total)
			return g
		}
		g.counts[longest]++
	}
}

func (g *grid) index(c point) int { return int((c[2]*g.counts[1]+c[1])*g.counts[0] + c[0]) }

func (g *grid) cell(index int) point {
	i := int64(index)
	return point{i % g.counts[0], i / g.counts[0] % g.counts[1], i / g.counts[0] / g.counts[1]}
}

func (g *grid) center(index int) (at point) {
	for axis, i := range g.cell(index) {
		at[axis] = (2*i + 1) * g.size[axis] * siteScale / (2 * g.counts[axis])
	}
	return at
}

// assign gives each cell to the nearest site.
func (g *grid) assign(sites []site, oneCellEach bool) {
	for cell := 0; cell < len(g.owners) && !oneCellEach; cell++ {
		at, nearest := g.center(cell), int64(math.MaxInt64)
		for piece, s := range sites {
			x, y, z := s.at[0]-at[0], s.at[1]-at[1], s.at[2]-at[2]
			if distance := x*x + y*y + z*z; distance < nearest {
				g.owners[cell], nearest = piece, distance
			}
		}
	}
	for piece, s := range sites {
		g.owners[s.cell] = piece
	}
}

func (g *grid) connect(pieces []Piece) {
	for index, owner := range g.owners {
		piece := &pieces[owner]
		for axis := range 3 {
			next := g.cell(index)
			if next[axis] == 0 {
				piece.Touches[axis][0] = true
			}
			if next[axis]++; next[axis] == g.counts[axis] {
				piece.Touches[axis][1] = true
			} else if other := g.owners[g.index(next)]; other != owner && !slices.Contains(piece.Neighbours, other) {
				piece.Neighbours = append(piece.Neighbours, other)
				pieces[other].Neighbours = append(pieces[other].Neighbours, owner)
			}
		}
	}
}

// fill merges each piece's cells into boxes, and uses the owners up.
func (g *grid) fill(pieces []Piece) {
	const taken = -1
	for index := range g.owners {
		owner := g.owners[index]
		if owner == taken {
			continue
		}
		low := g.cell(index)
		high := g.grow(low, owner)
		g.each(low, high, func(cell int) bool {
			g.owners[cell] = taken
			return true
		})
		from, to := g.corner(low), g.corner(high)
		box, piece := Box{from.Lerp(to, 0.5), to.Sub(from)}, &pieces[owner]
		if len(piece.Boxes) == 0 { // the cells are walked from the bottom up
			piece.Bottom = from.Z
		}
		volume := box.Size.X * box.Size.Y * box.Size.Z
		piece.Boxes, piece.Volume = append(piece.Boxes, box), piece.Volume+volume
		piece.Center = piece.Center.Lerp(box.Center, volume/piece.Volume)
	}
}

// grow returns the far corner of a large box of owner's cells that starts at low.
func (g *grid) grow(low point, owner int) point {
	high := point{low[0] + 1, low[1] + 1, low[2] + 1}
	for axis := range 3 {
		for high[axis] < g.counts[axis] {
			from, to := low, high
			from[axis], to[axis] = high[axis], high[axis]+1
			if !g.each(from, to, func(cell int) bool { return g.owners[cell] == owner }) {
				break
			}
			high = to
		}
	}
	return high
}

// each reports whether visit holds for every cell from low up to, and without, high.
func (g *grid) each(low, high point, visit func(cell int) bool) bool {
	for z := low[2]; z < high[2]; z++ {
		for y := low[1]; y < high[1]; y++ {
			for x := low[0]; x < high[0]; x++ {
				if !visit(g.index(point{x, y, z})) {
					return false
				}
			}
		}
	}
	return true
}

func (g *grid) corner(c point) geom.Vector {
	along := func(axis int) float64 {
		return float64((2*c[axis]-g.counts[axis])*g.size[axis]) / float64(2000*g.counts[axis])
	}
	return geom.Vector{X: along(0), Y: along(1), Z: along(2)}
}
