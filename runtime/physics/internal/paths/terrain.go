package paths

import (
	"cmp"
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics/internal/channels"
	"github.com/gamehost/gamehost/runtime/physics/internal/nav"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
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
	profile   channels.Profile
}

// buildOf rounds to centimetres and decimetres, so that nearly equal walkers share.
func buildOf(body solid.Solid, stepHeight float64, p channels.Profile) build {
	radius, extent := body.Radius+math.Hypot(body.Half.X, body.Half.Y), body.Extent()
	low := math.Round((body.Center.Z-extent.Z+stepHeight)*10)/10 + solid.Skin
	high := math.Round((body.Center.Z+extent.Z)*10)/10 - solid.Skin
	return build{math.Ceil(max(radius, leastWalkerRadius)*100-1e-6) / 100, min(low, high), high, p}
}

// Terrain is the world as one build of walker sees it from above.
type Terrain struct {
	build
	world  World
	grid   nav.Grid
	usedAt float64
	// line is what isClear is testing. It is kept here since a closure over it would be allocated for every test.
	line struct {
		moving      solid.Solid
		delta       geom.Vector
		radius      float64
		isBlockedBy func(Obstacle) bool
	}
}

// TerrainFor returns the terrain of a walker that is stopped by what blocks a profile.
func (p *Planner) TerrainFor(body solid.Solid, stepHeight float64, profile channels.Profile) *Terrain {
	b := buildOf(body, stepHeight, profile)
	at := slices.IndexFunc(p.terrains, func(t *Terrain) bool { return t.build == b })
	if at < 0 {
		t := &Terrain{build: b, world: p.world}
		t.grid.Survey = t.survey
		t.line.isBlockedBy = t.blocksLine
		at, p.terrains = len(p.terrains), append(p.terrains, t)
	}
	p.terrains[at].usedAt = p.world.Time()
	return p.terrains[at]
}

// Forget has the ground around an obstacle looked at again.
func (p *Planner) Forget(o Obstacle) {
	for _, t := range p.terrains {
		if t.isInTheWay(o) {
			t.grid.Forget(t.nodesNear(o))
		}
	}
}

func (t *Terrain) isInTheWay(o Obstacle) bool {
	return t.profile.IsBlockedBy(o.Profile) && o.Bounds.Max.Z > t.low && o.Bounds.Min.Z < t.high
}

func (t *Terrain) nodesNear(o Obstacle) (low, high nav.Node) {
	margin := geom.Vector{X: t.radius + solid.Skin, Y: t.radius + solid.Skin}
	return nav.NodeAt(o.Bounds.Min.Sub(margin)), nav.NodeAt(o.Bounds.Max.Add(margin))
}

// column is a walker that is as wide at its feet and its head as in the middle.
func (t *Terrain) column(at geom.Vector, radius float64) solid.Solid {
	return solid.Solid{Center: geom.Vector{X: at.X, Y: at.Y, Z: (t.low + t.high) / 2}, Half: geom.Vector{Z: (t.high - t.low) / 2}, Radius: radius}
}

func (t *Terrain) survey(low, high nav.Node, block func(nav.Node)) {
	probe := t.column(low.Place(), t.radius+solid.Skin)
	t.world.EachObstacleIn(probe.Bounds().Swept(high.Place().Sub(low.Place())), func(o Obstacle) {
		if !t.isInTheWay(o) {
			return
		}
		from, to := t.nodesNear(o)
		for y := max(from.Y, low.Y); y <= min(to.Y, high.Y); y++ {
			for x := max(from.X, low.X); x <= min(to.X, high.X); x++ {
				node := nav.Node{X: x, Y: y}
				if probe.Center.X, probe.Center.Y = node.Place().X, node.Place().Y; solid.Intersect(&probe, o.Solid) {
					block(node)
				}
			}
		}
	})
}

// IsOpen reports whether the walker can go straight from one place to another.
func (t *Terrain) IsOpen(from, to geom.Vector) bool { return t.isClear(from, to, t.radius) }

// isClear is IsOpen for something of any radius.
func (t *Terrain) isClear(from, to geom.Vector, radius float64) bool {
	t.line.moving, t.line.delta, t.line.radius = t.column(from, radius), vectors.Flat(to.Sub(from)), radius
	return !t.world.AnyObstacleAlong(t.line.moving, t.line.delta, t.line.isBlockedBy)
}

func (t *Terrain) blocksLine(o Obstacle) bool {
	if !t.isInTheWay(o) {
		return false
	}
	// One who leans on a wall may walk away from it.
	touch, met := solid.Sweep(&t.line.moving, t.line.delta, o.Solid)
	return met && (t.line.radius == 0 || t.line.delta.Dot(touch.Normal) < 0)
}

// Anchor returns the free node that stands for a place: the nearest that is not behind a wall, else the nearest.
func (t *Terrain) Anchor(place geom.Vector) (nav.Node, bool) {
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
			return cmp.Compare(a.Place().Sub(vectors.Flat(place)).LengthSquared(), b.Place().Sub(vectors.Flat(place)).LengthSquared())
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

// Shortcut drops the turns at the front of a way that a walker can go straight past.
func (t *Terrain) Shortcut(from geom.Vector, way []nav.Node) []nav.Node {
	for len(way) > 1 && t.IsOpen(from, way[1].Place()) {
		way = way[1:]
	}
	return way
}

// FindPath does a whole search at once, and returns the places to walk through.
func (t *Terrain) FindPath(from, to geom.Vector) (path []geom.Vector, found bool) {
	to.Z = from.Z
	if t.IsOpen(from, to) {
		return []geom.Vector{to}, true
	}
	start, startFits := t.Anchor(from)
	goal, goalFits := t.Anchor(to)
	if !startFits || !goalFits {
		return nil, false
	}
	var search nav.Search
	search.Start(&t.grid, goal)
	if result, _ := search.Reach(start, math.MaxInt); result != nav.Found {
		return nil, false
	}
	at := from
	for way := search.Turns(nil, start); len(way) > 0 && !t.IsOpen(at, to); way = way[1:] {
		way = t.Shortcut(at, way)
		at = way[0].Place().Add(vectors.Up(from.Z))
		path = append(path, at)
	}
	if at != to && t.IsOpen(at, to) {
		path = append(path, to)
	}
	return path, true
}
