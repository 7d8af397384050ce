package grid

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gamehost/gamehost/runtime/geom"
)

func TestCrossedAgreesWithBruteForce(t *testing.T) {
	points := rapid.Custom(func(t *rapid.T) geom.Vector {
		n := func(limit float64) float64 { return rapid.Float64Range(-limit, limit).Draw(t, "n") }
		return geom.Vector{X: n(300), Y: n(300), Z: n(60)}
	})
	rapid.Check(t, func(t *rapid.T) {
		var g Grid[int]
		spots := make([]Spot[int], 40)
		for range 120 {
			i := rapid.IntRange(0, len(spots)-1).Draw(t, "item")
			spots[i].Item = i
			g.Put(&spots[i], Sphere{points.Draw(t, "centre"), rapid.Float64Range(100, 200).Draw(t, "reach")})
		}
		from := points.Draw(t, "from")
		to := from.Add(points.Draw(t, "move").Scale(rapid.SampledFrom([]float64{0.01, 0.2, 2}).Draw(t, "scale")))
		var want []int
		for i := range spots {
			if s := spots[i].Sphere(); s != nil && s.Covers(from) != s.Covers(to) {
				want = append(want, i)
			}
		}
		if got := slices.Sorted(slices.Values(g.Crossed(nil, from, to))); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
