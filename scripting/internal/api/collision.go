package api

import (
	"errors"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

func init() {
	register(140, "Collision", "Colliders, their overlaps, and the queries that find them. They work alike on a server and on its clients.",
		func(t *bind.Topic) {
			declareCollider(t)
			declareHit(t)
			declareQueries(t)
		})
}

var (
	colliderType   = bind.Object[*physics.Collider](physics.ColliderClass)
	physicsHitKind = bind.NewKind[physics.Hit]("Hit")

	finiteVector = bind.Convert(bind.Vector, func(_ bind.Call, v geom.Vector) (geom.Vector, error) {
		if !v.IsFinite() {
			return v, errors.New("expected a Vector of finite numbers (was something divided by zero?)")
		}
		return v, nil
	})
	metres = bind.Convert(bind.Number, func(_ bind.Call, n float64) (float64, error) {
		if n < 0 {
			return 0, errors.New("expected a distance that is not negative")
		}
		return n, nil
	})
)

func declareCollider(t *bind.Topic) {
	collider := bind.Class[*physics.Collider](t, physics.ColliderClass, "Gives its actor a shape, centred on the component: "+
		"a box if it has a `Size`, else an upright capsule if it has a `Height`, else a sphere. "+
		"Two colliders block, overlap or ignore each other, by the weaker of their responses to each other's channel.")
	collider.Property("Radius", "That of a sphere or a capsule.")
	collider.Property("Height", "That of a capsule, from tip to tip.")
	collider.Property("Size", "That of a box. A box turns with the yaw, and always stays upright.")
	collider.Property("Channel", "What it is to other colliders and to queries: any name.")
	collider.Property("Response", "What it does to every channel that `Responses` does not name.")
	collider.Property("Responses", "What it does to particular channels.").
		Example(`local zone = Collider{ Radius = 3, Response = "Ignore", Responses = { Pawn = "Overlap" } }`)
	collider.Property("LagCompensated", "Whether `RewindFor` rewinds it although its actor is not a pawn.")
	collider.Property("Carries", "Whether characters, and what a `PredictedMovement` moves, ride along while they stand on it.")
	other, theirs := bind.Actor.Named("other"), colliderType.Named("otherCollider")
	collider.Event("OnBeginOverlap", "It has begun to overlap a collider of another actor.", other, theirs)
	collider.Event("OnEndOverlap", "That overlap is over. Both sides can still be used, even if one is being destroyed.", other, theirs)

	sought := bind.SubclassIfHere(engine.ActorClass).Or(engine.ActorClass).Named("class")
	collider.Method("GetOverlappingActors", "Returns the actors that it overlaps, or those of a class, in the order in which they came.",
		bind.Fn1(sought, bind.List(actorOfClass), func(c *physics.Collider, class *engine.Class) []*engine.Actor {
			return ownersOfClass(c.Overlapping(), class)
		}))

	actor := bind.Class[*engine.Actor](t, engine.ActorClass, "")
	actor.Method("GetOverlappingActors", "Returns the actors that any of its colliders overlaps, or those of a class.",
		bind.Fn1(sought, bind.List(actorOfClass), func(a *engine.Actor, class *engine.Class) []*engine.Actor {
			var others []*physics.Collider
			for _, part := range a.Components() {
				if c, ok := engine.As[*physics.Collider](part); ok {
					others = append(others, c.Overlapping()...)
				}
			}
			return ownersOfClass(others, class)
		}))
	actor.Hook("OnBeginOverlap", "It has begun to overlap another actor. This runs on every machine that has both.", other, theirs, colliderType.Named("ownCollider")).
		Example(`function Coin:OnBeginOverlap(other)
  if self:HasAuthority() and other:IsA(Pawn) then self:Destroy() end
end`)
	actor.Hook("OnEndOverlap", "None of its colliders overlaps that actor any more.", other, theirs, colliderType.Named("ownCollider"))
}

// ownersOfClass names each actor once. A nil class is one that this client does not have.
func ownersOfClass(colliders []*physics.Collider, class *engine.Class) []*engine.Actor {
	var actors []*engine.Actor
	seen := map[*engine.Actor]bool{}
	for _, c := range colliders {
		if a := c.Owner(); class != nil && a.IsA(class) && !seen[a] {
			actors, seen[a] = append(actors, a), true
		}
	}
	return actors
}

func declareHit(t *bind.Topic) {
	hit := physicsHitKind.In(t, "What a query or a movement met.")
	hit.Field("Actor", "Nil once it has been destroyed, and where a projectile met its bounds.",
		bind.Fn0(bind.Actor.Optional(), func(h physics.Hit) *engine.Actor { return h.Live().Actor }))
	hit.Field("Collider", "The actor's collider.", bind.Fn0(colliderType.Optional(), func(h physics.Hit) *physics.Collider { return h.Live().Collider }))
	hit.Field("Piece", "Which box it was, from 1, of a collider that has many.", bind.Fn0(bind.Any.As("integer").Optional(), func(h physics.Hit) any {
		if h.Piece < 0 {
			return nil
		}
		return h.Piece + 1
	}))
	hit.Field("Location", "Where the moving thing was.", bind.Fn0(bind.Vector, func(h physics.Hit) geom.Vector { return h.Location }))
	hit.Field("ImpactPoint", "Where the two touched.", bind.Fn0(bind.Vector, func(h physics.Hit) geom.Vector { return h.ImpactPoint }))
	hit.Field("Normal", "The direction out of the surface.", bind.Fn0(bind.Vector, func(h physics.Hit) geom.Vector { return h.Normal }))
	hit.Field("Distance", "How far a query went.", bind.Fn0(bind.Number, func(h physics.Hit) float64 { return h.Distance }))
	hit.Field("StartedInside", "Whether the two overlapped from the start.", bind.Fn0(bind.Bool, func(h physics.Hit) bool { return h.StartedInside }))
}

type collisionQuery struct {
	physics.Filter
	physics.Shape
}

var (
	queryChannel = bind.Field("Channel", bind.String, "What the query counts as; `Default` if left out.", func(q *collisionQuery) *string { return &q.Channel })
	queryRadius  = bind.Field("Radius", metres, "That of a sphere or a capsule.", func(q *collisionQuery) *float64 { return &q.Radius })
	queryHeight  = bind.Field("Height", metres, "That of a capsule.", func(q *collisionQuery) *float64 { return &q.Height })
)

func declareQueries(t *bind.Topic) {
	areaFields := []bind.Part[collisionQuery]{
		queryChannel,
		bind.Field("Only", bind.List(bind.String), "Sees just the colliders of these channels, blocking or not.", func(q *collisionQuery) *[]string { return &q.Only }),
		bind.Field("Ignore", bind.List(bind.Actor.OrDestroyed()), "Actors to leave out.", func(q *collisionQuery) *[]*engine.Actor { return &q.Ignore }),
	}
	rayFields := append(slices.Clone(areaFields),
		bind.Field("IncludeOverlaps", bind.Bool, "Also meets what does not block.", func(q *collisionQuery) *bool { return &q.IncludeOverlaps }),
		bind.Field("RewindFor", bind.Actor, "On a server, meets pawns where the player who owns this actor saw them, up to 0.5 s ago.",
			func(q *collisionQuery) **engine.Actor { return &q.RewindFor }))
	sweepFields := append(slices.Clone(rayFields), queryRadius, queryHeight,
		bind.Field("Size", finiteVector, "That of a box.", func(q *collisionQuery) *geom.Vector { return &q.Size }),
		bind.Field("Yaw", bind.Number, "Turns a box.", func(q *collisionQuery) *float64 { return &q.Yaw }))

	from, to := finiteVector.Named("from"), finiteVector.Named("to")
	ray := bind.Struct("RayOptions", rayFields...).Optional().Named("options")
	sweep := bind.Struct("SweepOptions", sweepFields...).Named("options")
	firstHit, everyHit := bind.Any.As("Hit").Optional(), bind.List(physicsHitKind.Type)
	first := func(w *engine.World, from, to geom.Vector, q collisionQuery) any {
		if hit, found := physics.SpaceOf(w).Sweep(q.Shape, from, to, q.Filter); found {
			return hit
		}
		return nil
	}
	every := func(w *engine.World, from, to geom.Vector, q collisionQuery) []physics.Hit {
		return physics.SpaceOf(w).SweepAll(q.Shape, from, to, q.Filter)
	}

	world := worldKind.In(t, "")
	world.Method("Raycast", "Returns the first thing that blocks the line between two places. That may be something which the line starts in.",
		bind.Fn3(from, to, ray, firstHit, first)).
		Example(`local hit = World:Raycast(self.Location, target, { Ignore = { self }, RewindFor = self })
if hit then print(hit.Actor, hit.Distance) end`)
	world.Method("RaycastAll", "Returns every hit on the line, the nearest first.", bind.Fn3(from, to, ray, everyHit, every))
	world.Method("Sweep", "Is `Raycast` for a shape, which is given as a `Collider`'s is.", bind.Fn3(from, to, sweep, firstHit, first)).
		Example(`local hit = World:Sweep(self.Location, target, { Radius = 0.5, Ignore = { self } })`)
	world.Method("SweepAll", "Returns every hit of the shape on its way, the nearest first.", bind.Fn3(from, to, sweep, everyHit, every))
	world.Method("GetActorsInRadius", "Returns the actors that have a collider within a distance of a place, blocking or not, the nearest first.",
		bind.Fn3(finiteVector.Named("center"), metres.Named("radius"), bind.Struct("RadiusOptions", areaFields...).Optional().Named("options"),
			bind.List(bind.Actor), actorsInRadius)).
		Example(`for _, pawn in ipairs(World:GetActorsInRadius(self.Location, 5, { Only = { "Pawn" } })) do print(pawn) end`)
}

func actorsInRadius(w *engine.World, center geom.Vector, radius float64, q collisionQuery) []*engine.Actor {
	q.IncludeOverlaps = true
	var colliders []*physics.Collider
	for _, hit := range physics.SpaceOf(w).Overlap(physics.Shape{Radius: radius}, center, q.Filter) {
		colliders = append(colliders, hit.Collider)
	}
	return ownersOfClass(colliders, engine.ActorClass)
}
