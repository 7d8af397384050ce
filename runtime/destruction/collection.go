package destruction

import (
	"fmt"
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/destruction/internal/fracture"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Collection is a geometry collection: an actor that is one box until it breaks.
type Collection struct {
	engine.Actor
	collectionState
}

type collectionState struct {
	recipe fracture.Recipe
	// shape is nil until the pieces are needed.
	shape *shape
	// fates and flights are nil while the collection is whole.
	fates   []fate
	flights []flight
	// placed is where the collider has each piece.
	placed  []fate
	landing *engine.Handle
	// The rest is the authority's.
	damage    *damage
	expiries  []*engine.Handle
	recording *recording
	playback  *engine.Handle
}

// shape is shared by the collections of a world that have one recipe.
type shape struct {
	*fracture.Geometry
	outlines [][]geom.Vector
}

type shapeCache map[fracture.Recipe]*shape

const maxCachedShapes = 256

func (c *Collection) geometry() *shape {
	if c.shape == nil {
		cache := *engine.Service(c.World(), func(*engine.World) *shapeCache { return &shapeCache{} })
		if c.shape = cache[c.recipe]; c.shape == nil {
			if len(cache) == maxCachedShapes {
				clear(cache)
			}
			c.shape = &shape{Geometry: fracture.New(c.recipe)}
			cache[c.recipe] = c.shape
		}
	}
	return c.shape
}

func (c *Collection) readRecipe() fracture.Recipe {
	size := c.Read(sizeSlot).Vector()
	millimetres := func(metres float64) int64 {
		return int64(max(1, min(fracture.MaxSize, math.Round(math.Abs(metres)*1000))))
	}
	return fracture.Recipe{
		Size:    [3]int64{millimetres(size.X), millimetres(size.Y), millimetres(size.Z)},
		Uniform: c.Read(fractureSlot).Text() == "Uniform", Pieces: c.Read(piecesSlot).Int(),
		Levels: max(1, c.Read(thresholdsSlot).Collection().Len()), Seed: int64(c.Read(seedSlot).Float()),
	}
}

func (c *Collection) size() geom.Vector {
	s := c.recipe.Size
	return geom.Vector{X: float64(s[0]) / 1000, Y: float64(s[1]) / 1000, Z: float64(s[2]) / 1000}
}

// decides is false for a proxy. One that a client built or spawned by itself is that client's to break.
func (c *Collection) decides() bool { return c.HasAuthority() || c.LocalRole() == engine.NoRole }

// followRecipe starts afresh if the collection is now cut differently, and reports whether it did.
func (c *Collection) followRecipe() bool {
	recipe := c.readRecipe()
	if recipe == c.recipe {
		return false
	}
	c.recipe, c.shape, c.recording, c.damage = recipe, nil, nil, nil
	c.makeWhole()
	return true
}

// refresh follows the properties, whoever changed them.
func (c *Collection) refresh() {
	isNew := c.followRecipe()
	if state := c.Read(stateSlot).Collection(); c.decides() {
		c.placeBoxes()
	} else if state.Len() == 0 {
		c.makeWhole()
	} else {
		c.show(decode(state, len(c.geometry().Pieces)), isNew || !c.HasBegunPlay())
	}
}

func (c *Collection) makeWhole() {
	for _, timer := range append(c.expiries, c.landing, c.playback) {
		cancel(timer)
	}
	c.fates, c.flights, c.expiries = nil, nil, nil
	if c.damage != nil {
		c.damage.heal()
	}
	if c.decides() {
		c.Store(stateSlot, schema.Map())
	}
	if body := c.body(); body != nil {
		body.SetBoxes([]physics.Box{{Size: c.size()}})
	}
}

func cancel(timer *engine.Handle) {
	if timer != nil {
		timer.Cancel()
	}
}

func (c *Collection) body() *physics.Collider {
	body, _ := engine.As[*physics.Collider](c.Component(bodyName))
	return body
}

// checkAuthority also brings the geometry up to date, for a change that was made earlier in this frame.
func (c *Collection) checkAuthority() error {
	if !c.decides() {
		return fmt.Errorf("%s is a proxy on this machine, so only the server can break or repair it; ask through a Server RPC", c.Name())
	}
	c.followRecipe()
	return nil
}

// Repair makes the collection whole and free of strain, and stops a cache that is playing. Anchors stay.
func (c *Collection) Repair() error {
	if err := c.checkAuthority(); err != nil {
		return err
	}
	if c.fates != nil {
		c.record(make([]fate, len(c.fates)))
	}
	c.makeWhole()
	return nil
}

// Integrity returns the share of the collection's volume that still stands, from 1 down to 0.
func (c *Collection) Integrity() float64 {
	if c.fates == nil {
		return 1
	}
	var stands, all float64
	for i, piece := range c.shape.Pieces {
		if all += piece.Volume; c.fates[i] == standing {
			stands += piece.Volume
		}
	}
	return stands / all
}

// currentFates returns a copy to change and to commit.
func (c *Collection) currentFates() []fate {
	fates := make([]fate, len(c.geometry().Pieces))
	copy(fates, c.fates)
	return fates
}

func (c *Collection) fateOf(piece int) fate {
	if c.fates == nil {
		return standing
	}
	return c.fates[piece]
}

// commit makes new fates those of every machine. Game code runs in it, so it comes last.
func (c *Collection) commit(fates []fate) {
	if slices.Equal(fates, c.currentFates()) {
		return
	}
	c.record(fates)
	c.scheduleClearing(fates)
	c.Store(stateSlot, encode(fates))
	c.show(fates, false)
}

func (c *Collection) scheduleClearing(fates []fate) {
	lifeSpan := c.Read(lifeSpanSlot).Float()
	var loosened []int
	for piece, f := range fates {
		if f.isLoose() && c.fateOf(piece) == standing {
			loosened = append(loosened, piece)
		}
	}
	if lifeSpan == 0 || len(loosened) == 0 {
		return
	}
	c.expiries = slices.DeleteFunc(c.expiries, func(timer *engine.Handle) bool { return !timer.IsActive() })
	c.expiries = append(c.expiries, c.After(lifeSpan, engine.Notify(func(c *Collection) {
		fates := c.currentFates()
		for _, piece := range loosened {
			if fates[piece].isLoose() {
				fates[piece] = cleared
			}
		}
		c.Store(stateSlot, encode(fates))
		c.show(fates, false)
	})))
}
