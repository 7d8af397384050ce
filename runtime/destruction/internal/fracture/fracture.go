// Package fracture cuts a box into pieces, finds which touch, and groups them into clusters.
//
// Whatever decides which piece is which is computed in integers, on a grid of cells, because
// processors round floating-point expressions differently and every machine must agree.
package fracture

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
)

// The limits of a Recipe.
const (
	MaxPieces = 512
	MaxLevels = 4
	// MaxSize is in millimetres.
	MaxSize = 1_000_000
)

// A Voronoi piece has this many cells on average. More would follow its faces better, with more boxes to collide.
const cellsPerPiece = 16

// Recipe says how to fracture. Equal recipes give equal geometry.
type Recipe struct {
	// Size is in millimetres, from 1 to MaxSize.
	Size    [3]int64
	Uniform bool
	// Pieces is exact for Voronoi, and the most for a uniform grid.
	Pieces int
	Levels int
	Seed   int64
}

// Geometry is a fractured box, centred on the origin, in metres. It never changes.
type Geometry struct {
	Size   geom.Vector
	Pieces []Piece
	// Clusters starts with the whole. A parent comes before its children, and the last level has single pieces.
	Clusters []Cluster
}

// Piece is a part that never breaks.
type Piece struct {
	// Boxes of all pieces fill the whole, with no gap and no overlap.
	Boxes  []Box
	Center geom.Vector
	Volume float64
	// Bottom is the height of its lowest point.
	Bottom float64
	// Neighbours share a face with it.
	Neighbours []int
	// Touches says which faces of the whole it reaches: for each axis, the low one and the high one.
	Touches [3][2]bool
	site    geom.Vector
}

// Box is aligned with the axes.
type Box struct{ Center, Size geom.Vector }

// Cluster is the pieces from First up to, and without, End.
type Cluster struct {
	First, End int
	// Level is 0 for the whole.
	Level  int
	Parent int
}

type point = [3]int64

// New fractures a box.
func New(r Recipe) *Geometry {
	g := newGrid(r.Size, r.Pieces)
	if !r.Uniform {
		g = newGrid(r.Size, r.Pieces*cellsPerPiece)
	}
	sites := g.scatter(r)
	geometry := &Geometry{Size: metres(r.Size), Pieces: make([]Piece, len(sites)), Clusters: cluster(sites, r.Levels)}
	g.assign(sites, r.Uniform)
	for i, s := range sites {
		geometry.Pieces[i].site = metres(s.at).Scale(1.0 / siteScale).Sub(geometry.Size.Scale(0.5))
	}
	g.connect(geometry.Pieces)
	g.fill(geometry.Pieces)
	return geometry
}

func metres(p point) geom.Vector {
	return geom.Vector{X: float64(p[0]) / 1000, Y: float64(p[1]) / 1000, Z: float64(p[2]) / 1000}
}

// site is the point that a piece grows from, and the cell that holds it.
type site struct {
	at   point
	cell int
}

// scatter puts each site in a cell of its own, so that no piece is empty.
func (g *grid) scatter(r Recipe) []site {
	cells := make([]site, len(g.owners))
	for i := range cells {
		cells[i] = site{g.center(i), i}
	}
	if r.Uniform {
		return cells
	}
	// PCG's output is fixed by its algorithm; what package rand makes of it is not.
	random := rand.NewPCG(uint64(r.Seed), 0)
	below := func(n int64) int64 { return int64(random.Uint64() % uint64(n)) }
	sites := cells[:min(r.Pieces, len(cells))]
	for i := range sites {
		j := i + int(below(int64(len(cells)-i)))
		cells[i], cells[j] = cells[j], cells[i]
		for axis := range 3 {
			reach := g.size[axis] * siteScale / g.counts[axis] / 4
			sites[i].at[axis] += below(2*reach+1) - reach
		}
	}
	return sites
}

// cluster orders the sites so that each cluster is a range of them.
func cluster(sites []site, levels int) []Cluster {
	branches := 1
	for power(branches, levels) < len(sites) {
		branches++
	}
	clusters := []Cluster{{End: len(sites), Parent: -1}}
	for parent := 0; parent < len(clusters) && clusters[parent].Level < levels; parent++ {
		c := clusters[parent]
		parts := min(branches, c.End-c.First)
		if c.Level == levels-1 {
			parts = c.End - c.First
		}
		for _, size := range split(sites[c.First:c.End], parts) {
			clusters = append(clusters, Cluster{First: c.First, End: c.First + size, Level: c.Level + 1, Parent: parent})
			c.First += size
		}
	}
	return clusters
}

func power(base, exponent int) int {
	result := 1
	for range exponent {
		result *= base
	}
	return result
}

// split halves the sites across their longest extent until there are so many parts, and returns the parts' sizes.
func split(sites []site, parts int) []int {
	if parts == 1 {
		return []int{len(sites)}
	}
	longest, length := 0, int64(-1)
	for axis := range 3 {
		low, high := sites[0].at[axis], sites[0].at[axis]
		for _, s := range sites {
			low, high = min(low, s.at[axis]), max(high, s.at[axis])
		}
		if high-low > length {
			longest, length = axis, high-low
		}
	}
	slices.SortFunc(sites, func(a, b site) int { return cmp.Or(cmp.Compare(a.at[longest], b.at[longest]), a.cell-b.cell) })
	left := parts / 2
	middle := len(sites) * left / parts
	return append(split(sites[:middle], left), split(sites[middle:], parts-left)...)
}
