package destruction

import (
	"math"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics"
)

// groundOffset returns how far from its place a chunk is when it lies on the ground.
func (c *Collection) groundOffset(chunk []int) float64 {
	bottom := math.Inf(1)
	for _, piece := range chunk {
		bottom = min(bottom, c.shape.Pieces[piece].Bottom)
	}
	return -c.shape.Size.Z/2 - c.Read(fallSlot).Float() - bottom
}

// push gives each loose chunk the mean of the velocities that the field gives its pieces.
func (c *Collection) push(f Field, shares []float64) {
	fates, chunks := c.currentFates(), map[fate][]int{}
	for piece, loose := range fates {
		if loose.isLoose() {
			chunks[loose] = append(chunks[loose], piece)
		}
	}
	for was, chunk := range chunks { // no chunk affects another, so their order does not matter
		var velocity, center geom.Vector
		weight := 1 / float64(len(chunk))
		for _, piece := range chunk {
			at, direction := c.shape.Pieces[piece].Center.Add(c.offsetOf(piece)), f.Direction
			if direction == (geom.Vector{}) {
				direction = at.Sub(f.Location)
			}
			velocity = velocity.Add(direction.Normalized().Scale(f.Magnitude * shares[piece] * weight))
			center = center.Add(at.Scale(weight))
		}
		if velocity.X == 0 && velocity.Y == 0 {
			continue
		}
		// What is left of an earlier push still counts.
		now, rest := c.offsetOf(chunk[0]), was.offset()
		way := travel(velocity, now.Z-rest.Z).Add(geom.Vector{X: rest.X - now.X, Y: rest.Y - now.Y})
		to := now.Add(c.untilBlocked(center, way))
		to.Z = rest.Z
		for _, piece := range chunk {
			fates[piece] = looseFate(was.chunk(), to)
		}
	}
	c.commit(fates)
}

// travel returns how far over the ground something goes that is thrown from a height, and then slides.
func travel(velocity geom.Vector, height float64) geom.Vector {
	inAir := (velocity.Z + math.Sqrt(velocity.Z*velocity.Z+2*gravity*max(0, height))) / gravity
	level := geom.Vector{X: velocity.X, Y: velocity.Y}
	way := level.Scale(inAir + level.Length()/(2*gravity))
	return way.Scale(min(1, maxSteps/stepsPerMetre/way.Length()))
}

// Debris stops this far before what it meets, in metres.
const wallClearance = 0.25

func (c *Collection) untilBlocked(from, way geom.Vector) geom.Vector {
	others := physics.Filter{Ignore: []*engine.Actor{&c.Actor}}
	if hit, found := physics.SpaceOf(c.World()).Raycast(c.toWorld(from), c.toWorld(from.Add(way)), others); found {
		return way.Normalized().Scale(max(0, hit.Distance-wallClearance))
	}
	return way
}
