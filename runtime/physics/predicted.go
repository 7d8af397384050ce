package physics

import (
	"fmt"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/physics/internal/solid"
	"github.com/gamehost/gamehost/runtime/physics/internal/walk"
)

// predicted is what the movers that a player can steer have in common.
type predicted struct {
	movement
	timeline prediction.Timeline
	// pawn is nil on an actor that is not one.
	pawn *gameplay.Pawn
	// shown is nil unless the actor is a simulated proxy.
	shown *shownPlace
}

func (p *predicted) predictedPart() *predicted { return p }

// predictionMethods returns the code of the RPCs that prediction.RPCs declares, added to a class's own.
func predictionMethods(own map[string]engine.Method) map[string]engine.Method {
	type steered interface {
		engine.Instance
		predictedPart() *predicted
	}
	own["ServerMove"] = engine.Func(func(c steered, args []any) (any, error) {
		c.predictedPart().timeline.Receive(args)
		return nil, nil
	})
	own[prediction.CorrectedRPC] = engine.Func(func(c steered, args []any) (any, error) {
		c.predictedPart().timeline.ReceiveCorrections(args)
		return nil, nil
	})
	return own
}

// join is called when the component is registered, and again when it begins play. It reports whether it now moves.
func (p *predicted) join(slots *prediction.Slots, mover prediction.Mover) bool {
	p.pawn, _ = engine.As[*gameplay.Pawn](p.Owner())
	p.timeline.Init(&p.Component, slots, mover)
	pairUp(p.Owner())
	if p.HasBegunPlay() {
		p.space = SpaceOf(p.World())
		p.timeline.Start()
	}
	return p.space != nil
}

func (p *predicted) quit() {
	p.space, p.shown = nil, nil
	p.timeline.Stop()
	pairUp(p.Owner())
}

// PredictsMovement tells a client's net driver to leave the actor's Location and Rotation to this component.
func (p *predicted) PredictsMovement() bool { return p.timeline.PlacesActor() }

func (p *predicted) isSimulatedProxy() bool {
	role := p.Owner().LocalRole()
	return role != engine.Authority && role != engine.AutonomousProxy
}

func (p *predicted) controller() *gameplay.Controller {
	if p.pawn == nil {
		return nil
	}
	return p.pawn.Controller()
}

// warnOfAction takes the property or the setting that names an action which the controller lacks.
func (p *predicted) warnOfAction(where, name string) {
	var names []string
	for _, config := range p.controller().InputConfigs() {
		for _, action := range config.Actions {
			names = append(names, action.Name)
		}
	}
	class := p.Owner().Class()
	p.Engine().Warn(class.ID()+"."+where,
		fmt.Sprintf("the %s of %s names %q, but there is no such input action%s", where, class.Name(), name, suggest.Hint(name, names)))
}

// walker is a mover for the length of one step.
type walker struct {
	walk.Walker
	// pushable holds the bodies with a Mass that are within reach.
	pushable []*ProjectileMovement
}

func (p *piece) blocker() walk.Blocker {
	return walk.Blocker{Solid: &p.solid, Bounds: p.item.Bounds(), IsMover: p.collider.mover != nil, IsPlatform: p.collider.carriesRiders, Source: p}
}

// wallHit describes what stopped the walker. The Hit's Location is that of the body's centre.
func (w *walker) wallHit() Hit {
	return contact{w.Wall.Touch, w.Wall.Source.(*piece), w.Wall.Solid}.hit(w.WallAt, geom.Vector{})
}

// walker gathers what could block the actor within reach of a place. It is good until the next call.
func (p *predicted) walker(params *walk.Params, at geom.Transform, reach float64) walker {
	w := walker{Walker: walk.Walker{Params: params}}
	space, body := p.space, p.body
	if space == nil || !p.collides() || !space.channels.MayBlock(&body.profile) {
		return w
	}
	w.Body = body.solidFor(geom.Transform{Rotation: at.Rotation})
	extent, centre := w.Body.Extent(), at.Location.Add(w.Body.Center)
	// Being pushed out of something may add as much as its own width.
	reach += min(extent.X, extent.Y)
	area := solid.Around(centre, extent.Add(geom.Vector{X: reach, Y: reach, Z: reach + w.Climb()}))
	space.blockers = space.blockers[:0]
	for _, piece := range space.near(area) {
		other := piece.collider
		switch {
		case !body.profile.IsBlockedBy(&other.profile) || p.carries(other.Owner()):
		case !other.isProjectile() || other.carriesRiders:
			space.blockers = append(space.blockers, piece.blocker())
		case other.massiveBody() != nil && !other.massiveBody().passes(body):
			w.pushable = append(w.pushable, other.massiveBody())
		}
	}
	for _, pushable := range w.pushable {
		if pushable.isWedged(centre) {
			space.blockers = append(space.blockers, pushable.body.whole.blocker())
		}
	}
	w.Blockers = space.blockers
	return w
}

// finishMove follows a move along a path: it finds what the actor now rides on, and sets off the triggers that it crossed.
func (p *predicted) finishMove(path []geom.Vector, isRising bool, pass prediction.Pass) {
	p.timeline.SetBase(p.findBase(p.timeline.Base(), isRising))
	if pass != prediction.Replayed {
		p.space.noteCrossings(p.Owner(), path)
	}
}
