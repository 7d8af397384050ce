package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/nav"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
)

const (
	// A thinner walker counts as this wide, so that no wall fits between two free nodes.
	leastWalkerRadius = nav.Spacing/2 + 0.01
	// A place inside an obstacle is reached from the nearest free ground within this many nodes.
	anchorRange = 16
)

// build is what decides where a walker fits. Walkers of one build share a terrain.
type build struct {
	radius float64
	// Only what lies between these heights is in the way.
	low, high float64
	profile   profile
}

// buildOf rounds to centimetres and decimetres, so that nearly equal walkers share.
func buildOf(body solid.Solid, stepHeight float64, p profile) build {
	radius, extent := body.Radius+math.Hypot(body.Half.X, body.Half.Y), body.Extent()
	low := math.Round((body.Center.Z-extent.Z+stepHeight)*10)/10 + skin
	high := math.Round((body.Center.Z+extent.Z)*10)/10 - skin
	return build{math.Ceil(max(radius, leastWalkerRadius)*100-1e-6) / 100, min(low, high), high, p}
}

// terrain is the world as one build of walker sees it from above. Only obstacles count: not pawns, nor what a mover moves.
type terrain struct {
	build
	space  *Space
	grid   nav.Grid
	usedAt float64
}

func (c *Collider) isObstacle() bool { return c.mover == nil && !c.onPawn }

func (s *Space) terrainFor(b build) *terrain {
	at := slices.IndexFunc(s.terrains, func(t *terrain) bool { return t.build == b })
	if at < 0 {
		t := &terrain{build: b, space: s}
		t.grid.Survey = t.survey
		at, s.terrains = len(s.terrains), append(s.terrains, t)
	}
	s.terrains[at].usedAt = s.world.Time()
	return s.terrains[at]
}

// obstacleChanged is called where a piece has been, and where it now is.
func (s *Space) obstacleChanged(p *piece) {
	if len(s.terrains) == 0 || !p.item.IsPlaced() || !p.collider.isObstacle() {
		return
	}
	for _, t := range s.terrains {
		if t.isInTheWay(p) {
			t.grid.Forget(t.nodesNear(p))
		}
	}
}

func (t *terrain) isInTheWay(p *piece) bool {
	bounds := p.item.Bounds()
	return p.collider.isObstacle() && t.profile.isBlockedBy(&p.collider.profile) && bounds.Max.Z > t.low && bounds.Min.Z < t.high
}

func (t *terrain) nodesNear(p *piece) (low, high nav.Node) {
	bounds, margin := p.item.Bounds(), geom.Vector{X: t.radius + skin, Y: t.radius + skin}
	return nav.NodeAt(bounds.Min.Sub(margin)), nav.NodeAt(bounds.Max.Add(margin))
}

// column is a walker that is as wide at its feet and its head as in the middle.
func (t *terrain) column(at geom.Vector, radius float64) solid.Solid {
	return solid.Solid{Center: geom.Vector{X: at.X, Y: at.Y, Z: (t.low + t.high) / 2}, Half: geom.Vector{Z: (t.high - t.low) / 2}, Radius: radius}
}

func (t *terrain) survey(low, high nav.Node, block func(nav.Node)) {
	probe := t.column(low.Place(), t.radius+skin)
	for _, p := range t.space.near(probe.Bounds().Swept(high.Place().Sub(low.Place()))) {
		if !t.isInTheWay(p) {
			continue
		}
		from, to := t.nodesNear(p)
		for y := max(from.Y, low.Y); y <= min(to.Y, high.Y); y++ {
			for x := max(from.X, low.X); x <= min(to.X, high.X); x++ {
				node := nav.Node{X: x, Y: y}
				if probe.Center.X, probe.Center.Y = node.Place().X, node.Place().Y; intersect(&probe, &p.solid) {
					block(node)
				}
			}
		}
	}
}

// isClear reports whether something of a radius can go straight from one place to another.
func (t *terrain) isClear(from, to geom.Vector, radius float64) bool {
	moving, delta, open := t.column(from, radius), flat(to.Sub(from)), 1.0
	t.space.along(&moving, delta, func(p *piece) float64 {
		if open > 0 && t.isInTheWay(p) {
			// One who leans on a wall may walk away from it.
			if touch, met := solid.Sweep(&moving, delta, &p.solid); met && (radius == 0 || delta.Dot(touch.Normal) < 0) {
				open = 0
			}
		}
		return open
	})
	return open > 0
}

// anchor returns the free node that stands for a place: the nearest that is not behind a wall, else the nearest.
func (t *terrain) anchor(place geom.Vector) (nav.Node, bool) {
	center := nav.NodeAt(place)
	if !t.grid.IsBlocked(center) && (t.radius > nav.Spacing*math.Sqrt2/2 || t.isClear(place, center.Place(), 0)) {
		return center, true
	}
	var free []nav.Node
	for _, reach := range [...]int32{2, anchorRange} {
		free = free[:0]
		for y := center.Y - reach; y <= center.Y+reach; y++ {
			for x := center.X - reach; x <= center.X+reach; x++ {
				if node := (nav.Node{X: x, Y: y}); !t.grid.IsBlocked(node) {
					free = append(free, node)
				}
			}
		}
		slices.SortStableFunc(free, func(a, b nav.Node) int {
			return cmp.Compare(a.Place().Sub(flat(place)).LengthSquared(), b.Place().Sub(flat(place)).LengthSquared())
		})
		for _, node := range free[:min(len(free), 25)] {
			if t.isClear(place, node.Place(), 0) {
				return node, true
			}
		}
	}
	if len(free) == 0 {
		return center, false
	}
	return free[0], true
}

// shortcut drops the turns at the front of a way that a walker can go straight past.
func (t *terrain) shortcut(from geom.Vector, way []nav.Node) []nav.Node {
	for len(way) > 1 && t.isClear(from, way[1].Place(), t.radius) {
		way = way[1:]
	}
	return way
}

// FindPath returns the places to walk through, in straight lines, to get from one place to another, at the height
// of the first. The last is to, or the nearest place to it where the walker fits. The walker is centred on
// from, and is stopped by the obstacles that block channel. Found is false if there is no way.
func (s *Space) FindPath(walker Shape, from, to geom.Vector, channel string) (path []geom.Vector, found bool) {
	if !from.IsFinite() || !to.IsFinite() {
		return nil, false
	}
	s.settle()
	body := walker.at(from)
	t := s.terrainFor(buildOf(body, min(defaultStepHeight, body.Extent().Z), profile{channel: s.channels.find(channel), blocks: allChannels}))
	to.Z = from.Z
	if t.isClear(from, to, t.radius) {
		return []geom.Vector{to}, true
	}
	start, startFits := t.anchor(from)
	goal, goalFits := t.anchor(to)
	if !startFits || !goalFits {
		return nil, false
	}
	var search nav.Search
	search.Start(&t.grid, goal)
	if result, _ := search.Reach(start, math.MaxInt); result != nav.Found {
		return nil, false
	}
	at := from
	for way := search.Turns(nil, start); len(way) > 0 && !t.isClear(at, to, t.radius); way = way[1:] {
		way = t.shortcut(at, way)
		at = way[0].Place().Add(up.Scale(from.Z))
		path = append(path, at)
	}
	if at != to && t.isClear(at, to, t.radius) {
		path = append(path, to)
	}
	return path, true
}
