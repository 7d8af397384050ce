package fracture

import (
	"cmp"
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
)

// Outline returns the convex polygon that a piece covers when seen from above, at a height of 0.
// It follows the piece's true faces, which its boxes only approach.
func (g *Geometry) Outline(piece int) []geom.Vector {
	faces, own := boxFaces(g.Size.Scale(0.5)), g.Pieces[piece].site
	for i, other := range g.Pieces {
		if i != piece {
			normal := other.site.Sub(own).Normalized()
			faces = clip(faces, normal, normal.Dot(own.Lerp(other.site, 0.5)))
		}
	}
	return hull(slices.Concat(faces...))
}

func boxFaces(half geom.Vector) (faces [][]geom.Vector) {
	axes := [3]geom.Vector{{X: half.X}, {Y: half.Y}, {Z: half.Z}}
	for i, out := range axes {
		u, v := axes[(i+1)%3], axes[(i+2)%3]
		for _, c := range []geom.Vector{out, out.Scale(-1)} {
			faces = append(faces, []geom.Vector{c.Add(u).Add(v), c.Sub(u).Add(v), c.Sub(u).Sub(v), c.Add(u).Sub(v)})
		}
	}
	return faces
}

// Points this near, in metres, are one.
const tolerance = 1e-6

// clip keeps the part of a convex solid that lies behind a plane.
func clip(faces [][]geom.Vector, normal geom.Vector, distance float64) [][]geom.Vector {
	above := func(p geom.Vector) float64 { return normal.Dot(p) - distance }
	isCut := func(face []geom.Vector) bool {
		return slices.ContainsFunc(face, func(p geom.Vector) bool { return above(p) > tolerance })
	}
	if !slices.ContainsFunc(faces, isCut) {
		return faces
	}
	var kept [][]geom.Vector
	var lid []geom.Vector
	addToLid := func(p geom.Vector) {
		if !slices.ContainsFunc(lid, func(q geom.Vector) bool { return p.Distance(q) < tolerance }) {
			lid = append(lid, p)
		}
	}
	for _, face := range faces {
		var rest []geom.Vector
		for i, from := range face {
			to := face[(i+1)%len(face)]
			a, b := above(from), above(to)
			if a <= 0 {
				rest = append(rest, from)
			}
			if a <= 0 != (b <= 0) {
				crossing := from.Lerp(to, a/(a-b))
				rest = append(rest, crossing)
				addToLid(crossing)
			}
		}
		if len(rest) > 2 {
			kept = append(kept, rest)
		}
	}
	if len(lid) > 2 {
		sortAround(lid, normal)
		kept = append(kept, lid)
	}
	return kept
}

func sortAround(points []geom.Vector, normal geom.Vector) {
	var center geom.Vector
	for _, p := range points {
		center = center.Add(p.Scale(1 / float64(len(points))))
	}
	u := points[0].Sub(center)
	v := normal.Cross(u)
	angle := func(p geom.Vector) float64 { return math.Atan2(p.Sub(center).Dot(v), p.Sub(center).Dot(u)) }
	slices.SortFunc(points, func(a, b geom.Vector) int { return cmp.Compare(angle(a), angle(b)) })
}

// hull flattens the points, and returns the corners of the least convex polygon around them.
func hull(points []geom.Vector) []geom.Vector {
	const step = 10 * tolerance
	for i, p := range points {
		points[i] = geom.Vector{X: math.Round(p.X/step) * step, Y: math.Round(p.Y/step) * step}
	}
	slices.SortFunc(points, func(a, b geom.Vector) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y)) })
	var corners []geom.Vector
	for side := 0; side < 2 && len(points) > 0; side++ {
		start := len(corners)
		for _, p := range points {
			for n := len(corners); n >= start+2 && corners[n-1].Sub(corners[n-2]).Cross(p.Sub(corners[n-2])).Z <= tolerance*tolerance; n-- {
				corners = corners[:n-1]
			}
			corners = append(corners, p)
		}
		corners = corners[:len(corners)-1]
		slices.Reverse(points)
	}
	return corners
}
