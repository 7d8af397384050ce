package destruction

import (
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics"
)

// This file is what every machine does with the fates: collision, motion and events.

// gravity also slows a piece that slides, in m/s².
const gravity = 9.81

// flight is a loose piece's way to where it rests.
type flight struct {
	from       geom.Vector
	start, end float64
}

func fallTime(height float64) float64 { return math.Sqrt(2 * max(0, height) / gravity) }

func newFlight(from, to geom.Vector, now float64) flight {
	return flight{from, now, now + fallTime(max(math.Abs(from.Z-to.Z), math.Hypot(to.X-from.X, to.Y-from.Y)))}
}

// Timers count whole microseconds, so one may fire just before the time that it was set for.
const landingTolerance = 1e-3

func (c *Collection) isFlying(piece int) bool {
	return c.fateOf(piece).isLoose() && c.World().Time() < c.flights[piece].end-landingTolerance
}

// offsetOf returns how far a piece is from its place at this moment.
func (c *Collection) offsetOf(piece int) geom.Vector {
	to := c.fateOf(piece).offset()
	if !c.isFlying(piece) {
		return to
	}
	f := c.flights[piece]
	elapsed := c.World().Time() - f.start
	left := 1 - elapsed/(f.end-f.start)
	offset := f.from.Lerp(to, 1-left*left)
	offset.Z = max(to.Z, f.from.Z-gravity*elapsed*elapsed/2)
	return offset
}

func (c *Collection) toWorld(local geom.Vector) geom.Vector {
	return c.Location().Add(c.Rotation().Rotate(local))
}

// show takes on new fates. With isOldNews, as for a late joiner, nothing moves and nothing is announced.
func (c *Collection) show(fates []fate, isOldNews bool) {
	if c.fates == nil {
		c.splitBody()
	}
	var breaks []map[string]any
	if !isOldNews {
		breaks = c.breaksIn(fates)
	}
	now, stood := c.World().Time(), slices.Contains(c.fates, standing)
	for piece, f := range fates {
		if f.isLoose() && f.offset() != c.fates[piece].offset() && !isOldNews {
			c.flights[piece] = newFlight(c.offsetOf(piece), f.offset(), now)
		}
	}
	c.fates = fates
	c.placeBoxes()
	if len(breaks) > 0 || c.nextLanding() > 0 {
		c.awaitLanding()
	}
	hasCollapsed := !isOldNews && stood && !slices.Contains(fates, standing)
	for _, info := range breaks {
		c.announce(breakEvent, info)
	}
	if hasCollapsed {
		c.announce(collapsedEvent)
	}
}

// announce tells the listeners, and then the class's own method of that name. Any of them may destroy the collection.
func (c *Collection) announce(event string, args ...any) {
	if !c.IsEnding() {
		c.Broadcast(event, args...)
	}
	if !c.IsEnding() {
		c.Call(event, args...)
	}
}

// splitBody trades the one box for those of the pieces.
func (c *Collection) splitBody() {
	pieces := c.geometry().Pieces
	c.fates, c.flights = make([]fate, len(pieces)), make([]flight, len(pieces))
	var boxes []physics.Box
	for _, piece := range pieces {
		for _, box := range piece.Boxes {
			boxes = append(boxes, physics.Box{Center: box.Center, Size: box.Size})
		}
	}
	if body := c.body(); body != nil {
		body.SetBoxes(boxes)
	}
	c.placed = make([]fate, len(pieces))
}

// placeBoxes touches only the pieces whose collision has changed.
func (c *Collection) placeBoxes() {
	body, debrisCollides, next := c.body(), c.Read(collidesSlot).Bool(), 0
	for i := 0; i < len(c.fates) && body != nil; i++ {
		f, boxes := c.fates[i], c.shape.Pieces[i].Boxes
		if f.isLoose() && (!debrisCollides || c.isFlying(i)) {
			f = cleared
		}
		for j := 0; j < len(boxes) && f != c.placed[i]; j++ {
			if f != cleared {
				body.SetBox(next+j, physics.Box{Center: boxes[j].Center.Add(f.offset()), Size: boxes[j].Size})
			}
			body.SetBoxEnabled(next+j, f != cleared)
		}
		c.placed[i], next = f, next+len(boxes)
	}
}

// breaksIn describes each chunk that is new in fates.
func (c *Collection) breaksIn(fates []fate) (breaks []map[string]any) {
	type chunk struct {
		id, pieces int
		center     geom.Vector
		volume     float64
	}
	var chunks []chunk
	for i, f := range fates {
		// A client that missed an update may see a piece go from standing to cleared.
		if was := c.fates[i]; was == standing && f != standing || f.isLoose() && f.chunk() != was.chunk() {
			at := slices.IndexFunc(chunks, func(other chunk) bool { return other.id == f.chunk() })
			if at < 0 {
				at, chunks = len(chunks), append(chunks, chunk{id: f.chunk()})
			}
			ch, piece := &chunks[at], c.shape.Pieces[i]
			ch.pieces, ch.volume = ch.pieces+1, ch.volume+piece.Volume
			ch.center = ch.center.Lerp(piece.Center.Add(c.offsetOf(i)), piece.Volume/ch.volume)
		}
	}
	for _, ch := range chunks {
		breaks = append(breaks, map[string]any{"Location": c.toWorld(ch.center), "Volume": ch.volume, "Pieces": ch.pieces})
	}
	return breaks
}

// nextLanding returns the seconds until a piece lands, or 0 if none is on its way.
func (c *Collection) nextLanding() (wait float64) {
	for piece, f := range c.flights {
		if left := f.end - c.World().Time(); c.isFlying(piece) && (wait == 0 || left < wait) {
			wait = left
		}
	}
	return wait
}

func (c *Collection) awaitLanding() {
	cancel(c.landing)
	c.landing = c.After(c.nextLanding(), engine.Notify(func(c *Collection) {
		c.placeBoxes()
		if c.nextLanding() > 0 {
			c.awaitLanding()
		} else {
			c.announce(settledEvent)
		}
	}))
}
