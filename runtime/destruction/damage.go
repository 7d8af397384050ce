package destruction

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/destruction/internal/fracture"
)

const defaultThreshold = 100

// damage is what only the authority knows of a collection.
type damage struct {
	// strain and isBroken are by cluster. A broken cluster's connections to the rest are cut.
	strain   []float64
	isBroken []bool
	// isAnchored and isUnbreakable are by piece.
	isAnchored, isUnbreakable []bool
}

func newDamage(g *fracture.Geometry) *damage {
	return &damage{
		strain: make([]float64, len(g.Clusters)), isBroken: make([]bool, len(g.Clusters)),
		isAnchored: make([]bool, len(g.Pieces)), isUnbreakable: make([]bool, len(g.Pieces)),
	}
}

func (d *damage) heal() {
	clear(d.strain)
	clear(d.isBroken)
}

func (c *Collection) anchor(shares []float64, unbreakable bool) {
	for piece, share := range shares {
		if share > 0 && c.fateOf(piece) == standing {
			c.damage.isAnchored[piece] = true
			c.damage.isUnbreakable[piece] = c.damage.isUnbreakable[piece] || unbreakable
		}
	}
}

func (c *Collection) isSupport(piece int) bool {
	touches := c.shape.Pieces[piece].Touches
	var held bool
	switch c.Read(anchorSlot).Text() {
	case "Bottom":
		held = touches[2][0]
	case "Top":
		held = touches[2][1]
	case "Ends":
		long := touches[0]
		if c.shape.Size.Y > c.shape.Size.X {
			long = touches[1]
		}
		held = long[0] || long[1]
	}
	return held || c.damage.isAnchored[piece]
}

func (c *Collection) threshold(level int) float64 {
	if thresholds := c.Read(thresholdsSlot).Collection(); level <= thresholds.Len() {
		return thresholds.At(level - 1).Float()
	}
	return defaultThreshold
}

// strain breaks what it overloads. What is left over goes on along the connections, a step in each round.
func (c *Collection) strain(magnitude float64, shares []float64) {
	for piece := range shares {
		shares[piece] *= magnitude
	}
	loads, anyBroke := shares, false
	for loads != nil {
		loads = c.load(loads)
		anyBroke = anyBroke || loads != nil
	}
	if anyBroke {
		c.commit(c.findChunks())
	}
}

// load gives each cluster the most that any of its pieces bears. If one breaks, it returns what passes on to its neighbours.
func (c *Collection) load(loads []float64) (passed []float64) {
	d, propagation := c.damage, c.Read(propagationSlot).Float()
	for i, cluster := range c.shape.Clusters {
		if i == 0 || d.isBroken[i] {
			continue
		}
		d.strain[i] += slices.Max(loads[cluster.First:cluster.End])
		excess := d.strain[i] - c.threshold(cluster.Level)
		if d.strain[i] == 0 || excess < 0 || cluster.Parent != 0 && !d.isBroken[cluster.Parent] {
			continue
		}
		if d.isBroken[i] = true; passed == nil {
			passed = make([]float64, len(loads))
		}
		for piece := cluster.First; piece < cluster.End; piece++ {
			for _, other := range c.shape.Pieces[piece].Neighbours {
				if (other < cluster.First || other >= cluster.End) && c.fateOf(other) == c.fateOf(piece) {
					passed[other] = max(passed[other], excess*propagation)
				}
			}
		}
	}
	return passed
}

// findChunks returns the fates that follow from the connections that still hold.
func (c *Collection) findChunks() []fate {
	// A piece's group is the smallest broken cluster that holds it, or 0 for what is left of the whole.
	groups := make([]int, len(c.shape.Pieces))
	for i, cluster := range c.shape.Clusters {
		if c.damage.isBroken[i] && !slices.Contains(c.damage.isUnbreakable[cluster.First:cluster.End], true) {
			for piece := cluster.First; piece < cluster.End; piece++ {
				groups[piece] = i
			}
		}
	}
	fates, seen := c.currentFates(), make([]bool, len(groups))
	for first := range fates {
		if seen[first] || fates[first] == cleared {
			continue
		}
		island := []int{first}
		seen[first] = true
		for next := 0; next < len(island); next++ {
			for _, other := range c.shape.Pieces[island[next]].Neighbours {
				if !seen[other] && groups[other] == groups[first] && c.fateOf(other) == c.fateOf(first) {
					island, seen[other] = append(island, other), true
				}
			}
		}
		if fates[first] == standing && groups[first] == 0 && slices.ContainsFunc(island, c.isSupport) {
			continue
		}
		rest := fates[first].offset()
		rest.Z = c.groundOffset(island)
		for _, piece := range island {
			fates[piece] = looseFate(first, rest)
		}
	}
	return fates
}
