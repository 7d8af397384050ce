package fracture

import (
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gamehost/gamehost/runtime/geom"
)

func anyRecipe(t *rapid.T) Recipe {
	side := rapid.OneOf(rapid.Int64Range(1, MaxSize), rapid.Int64Range(200, 8000))
	return Recipe{
		Size:    [3]int64{side.Draw(t, "x"), side.Draw(t, "y"), side.Draw(t, "z")},
		Uniform: rapid.Bool().Draw(t, "uniform"), Pieces: rapid.IntRange(1, 60).Draw(t, "pieces"),
		Levels: rapid.IntRange(1, MaxLevels).Draw(t, "levels"), Seed: rapid.Int64().Draw(t, "seed"),
	}
}

func contains(b Box, p geom.Vector) bool {
	d := p.Sub(b.Center)
	return math.Abs(d.X) < b.Size.X/2 && math.Abs(d.Y) < b.Size.Y/2 && math.Abs(d.Z) < b.Size.Z/2
}

func TestPiecesFillTheBoxAndAreConnected(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyRecipe(t)
		g := New(r)
		if len(g.Pieces) > r.Pieces || !r.Uniform && len(g.Pieces) != r.Pieces {
			t.Fatalf("%d pieces", len(g.Pieces))
		}
		var boxes []Box
		volume := 0.0
		for _, piece := range g.Pieces {
			if boxes, volume = append(boxes, piece.Boxes...), volume+piece.Volume; piece.Volume <= 0 {
				t.Fatal("an empty piece")
			}
		}
		if whole := g.Size.X * g.Size.Y * g.Size.Z; math.Abs(volume/whole-1) > 1e-9 {
			t.Fatalf("the pieces' volume is %g of %g", volume, whole)
		}
		for i, box := range boxes {
			if slices.ContainsFunc(boxes[:i], func(other Box) bool { return contains(other, box.Center) || contains(box, other.Center) }) {
				t.Fatalf("%v overlaps another box", box)
			}
		}
		reached := []int{0}
		for i := 0; i < len(reached); i++ {
			for _, other := range g.Pieces[reached[i]].Neighbours {
				if !slices.Contains(reached, other) {
					reached = append(reached, other)
				}
			}
		}
		if len(reached) != len(g.Pieces) {
			t.Fatalf("%d of %d pieces are connected", len(reached), len(g.Pieces))
		}
	})
}

func TestEachLevelDividesTheOneAbove(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := anyRecipe(t)
		g, covered := New(r), make([]int, r.Levels+1)
		for _, c := range g.Clusters {
			parent := g.Clusters[max(0, c.Parent)]
			if c.First != covered[c.Level] || c.End <= c.First || c.First < parent.First || c.End > parent.End || c.Level == r.Levels && c.End != c.First+1 {
				t.Fatalf("%+v in %+v", c, parent)
			}
			covered[c.Level] = c.End
		}
		if slices.Min(covered) != len(g.Pieces) {
			t.Fatalf("the levels cover %v of %d pieces", covered, len(g.Pieces))
		}
	})
}

func TestTheOutlinesOfASlabTileIt(t *testing.T) {
	for _, uniform := range []bool{false, true} {
		g, area := New(Recipe{Size: [3]int64{8000, 6000, 1}, Uniform: uniform, Pieces: 48, Levels: 1, Seed: 3}), 0.0
		for i := range g.Pieces {
			outline := g.Outline(i)
			for j, p := range outline {
				area += p.Cross(outline[(j+1)%len(outline)]).Z / 2
			}
			if uniform && len(outline) != 4 {
				t.Errorf("piece %d of a grid has the outline %v", i, outline)
			}
		}
		if math.Abs(area-48) > 0.01 {
			t.Errorf("uniform %t: the outlines cover %g of 48 m²", uniform, area)
		}
	}
}

// Stored caches, and clients on other processors, need a recipe to give these very pieces for ever.
func TestARecipeAlwaysGivesTheSamePieces(t *testing.T) {
	for recipe, want := range map[Recipe]uint32{
		{Size: [3]int64{4000, 1000, 2000}, Pieces: 24, Levels: 2, Seed: 7}:            3646514744,
		{Size: [3]int64{MaxSize, MaxSize, MaxSize}, Pieces: 512, Levels: 4, Seed: -1}: 1723306567,
		{Size: [3]int64{3333, 500, 2100}, Uniform: true, Pieces: 30, Levels: 3}:       1462885519,
	} {
		g, sum := New(recipe), crc32.NewIEEE()
		_, _ = fmt.Fprint(sum, g.Clusters)
		for _, piece := range g.Pieces {
			_, _ = fmt.Fprint(sum, piece.Neighbours, piece.Touches, len(piece.Boxes))
		}
		if sum.Sum32() != want {
			t.Errorf("%+v gives %d, want %d", recipe, sum.Sum32(), want)
		}
	}
}
