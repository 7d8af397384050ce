package api

import (
	"cmp"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/physics"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

func init() {
	register(141, "Movement", "Components that move their actor, and stop at what blocks its `Collider`.", func(t *bind.Topic) {
		declareProjectileMovement(t)
		declareCharacterMovement(t)
		declarePredictedMovement(t)
		declarePaths(t)

		actor := bind.Class[*engine.Actor](t, engine.ActorClass, "")
		actor.Hook("OnHit", "On the authority, its movement component has run into something.", physicsHitKind.Named("hit"))
		actor.Hook("OnLanded", "On the authority, its `CharacterMovement` has come down.", bind.Number.Named("speed"))
	})
}

func declareProjectileMovement(t *bind.Topic) {
	projectile := bind.Class[*physics.ProjectileMovement](t, physics.ProjectileMovementClass,
		"Carries its actor at a velocity, on the authority. It sweeps the actor's collider, so it passes through nothing however fast it is.")
	projectile.Property("Velocity", "In metres a second. Writing it starts one that has stopped.")
	projectile.Property("InitialSpeed", "If `Velocity` is zero when play begins, it sets off this fast in the direction that its actor faces.")
	projectile.Property("Gravity", "Its downward acceleration.")
	projectile.Property("Bounce", "The share of its speed into a surface that it comes back with. At 0 it stops at its first hit.")
	projectile.Property("Friction", "The share of its speed along a surface that a bounce takes.")
	projectile.Property("BoundsMin", "With `BoundsMax`, walls for its actor's `Location`, on each axis where this is the smaller. They need no collider.")
	projectile.Property("BoundsMax", "See `BoundsMin`.")
	projectile.Property("FaceVelocity", "Whether it turns its actor the way that it goes.")
	projectile.Property("IgnoreOwner", "Whether it passes through its actor's `Owner`, the owners of that, and the other projectiles of that owner.")
	projectile.Property("Mass", "Above 0 it is a body: characters push it, it trades momentum with other bodies, and it does not stop at a hit.")
	projectile.Event("OnHit", "It has bounced or stopped, or has been pushed.", physicsHitKind.Named("hit"))
}

// predictionProperties are those of every movement component that is predicted.
var predictionProperties = []struct{ name, doc string }{
	{"Corrections", "How often its player's client has predicted wrongly. The server hears of it within about a second."},
	{"LastCorrected", "The name of the property that differed in the latest correction."},
	{"AckedMove", "For prediction: the number of the last move of its client that the server has run."},
	{"AckedLocation", "For prediction: the server's `Location` after `AckedMove`."},
	{"AckedRotation", "For prediction: the server's `Rotation` after `AckedMove`."},
	{"AckedHeld", "For prediction: whether moves do nothing on the server, as while the actor is attached."},
	{"AckedBase", "For prediction: the platform that the actor rode on after `AckedMove`."},
	{"AckedBaseLocation", "For prediction: where `AckedBase` was."},
	{"AckedBaseYaw", "For prediction: how `AckedBase` was turned."},
	{"AckedState", "For prediction: the rest of the server's state after `AckedMove`, packed."},
}

func declareCharacterMovement(t *bind.Topic) {
	character := bind.Class[*physics.CharacterMovement](t, physics.CharacterMovementClass,
		"Walks its actor along walls and up steps, and lets it jump and fall. The client that controls the pawn predicts it, "+
			"and the server has the last word. To teleport it, write the actor's `Location` on the server.")
	character.Property("Velocity", "In metres a second. On other players' clients it is that at which the actor is seen to move, for animation.")
	character.Property("Speed", "Its top speed on foot.")
	character.Property("Acceleration", "How fast it gains speed, and loses it.")
	character.Property("AirControl", "The share of `Acceleration` that it has in the air.")
	character.Property("Gravity", "Its downward acceleration.")
	character.Property("JumpSpeed", "How fast it leaves the ground. At 0 it cannot jump.")
	character.Property("StepHeight", "The highest step that it walks up.")
	character.Property("FloorHeight", "The lowest Z of its actor's `Location`, where it stands with no collider below. `-math.huge` lets it fall.")
	character.Property("FaceMovement", "Whether it turns its actor the way that it is told to go, while it is not aiming.")
	character.Property("MoveAction", "The input action, a direction in the world, that moves it.")
	character.Property("JumpAction", "The input action, a button, that makes it jump.")
	character.Property("AimAction", "The input action, a point or a direction, that it faces.")
	character.Property("AckedVelocity", "For prediction: the server's `Velocity` after `AckedMove`.")
	for _, p := range predictionProperties {
		character.Property(p.name, p.doc)
	}
	character.Event("OnHit", "On the authority, something has stopped it sideways: once a step, for as long as it pushes.", physicsHitKind.Named("hit"))
	character.Event("OnLanded", "On the authority, it has come down.", bind.Number.Named("speed"))

	character.Method("AddMovementInput", "Adds a direction to its next step. A length of 1 is full speed. It is predicted when the pawn's own client calls it.",
		bind.Do1(finiteVector.Named("direction"), (*physics.CharacterMovement).AddMovementInput)).
		Example(`function Hero:Tick() self.Movement:AddMovementInput(Vector(1, 0, 0)) end`)
	character.Method("Jump", "Leaves the ground in its next step, if it stands on it then.", bind.Do0((*physics.CharacterMovement).Jump))
	character.Method("AddImpulse", "Adds to its velocity. It is for the server, and the pawn's client follows.",
		bind.Try1(finiteVector.Named("velocity"), (*physics.CharacterMovement).AddImpulse)).
		Example(`victim.Movement:AddImpulse(Vector(8, 0, 5))`)
	character.Method("IsOnGround", "Tells whether it stands on a collider, or at its `FloorHeight`.", bind.Fn0(bind.Bool, (*physics.CharacterMovement).IsOnGround))
}

func declarePredictedMovement(t *bind.Topic) {
	movement := bind.Class[*physics.PredictedMovement](t, physics.PredictedMovementClass,
		"Movement that you write: extend it, and give it `Simulate`. The client that controls the pawn predicts it, and the server has the last word. "+
			"Its state is the properties that your class declares, with the actor's `Location` and `Rotation`.")
	movement.Setting("Inputs", "The input actions that a move carries: up to 8.")
	for _, p := range predictionProperties {
		movement.Property(p.name, p.doc)
	}
	movement.PredictedHook("Simulate", "Moves the actor for `dt` seconds: on the server, on its player's machine, and again there after a correction. "+
		"`input` has the value of each of the `Inputs`. It may change nothing but the state.",
		bind.Number.Named("dt"), bind.Any.As("table<string, any>").Named("input")).
		Example(`function Drive:Simulate(dt, input)
  self.Speed = self.Speed + input.Move.X * 10 * dt
  if self:MoveAndSlide(Vector(self.Speed * dt, 0, 0)) then self.Speed = 0 end
end`)
	movement.Event("OnHit", "On the authority, something blocked it in the `Simulate` that has just run.", physicsHitKind.Named("hit"))

	move := func(slides bool) bind.Body[*physics.PredictedMovement] {
		return bind.TryFn1(finiteVector.Named("offset"), bind.Any.As("Hit").Optional(), func(m *physics.PredictedMovement, offset geom.Vector) (any, error) {
			hit, isBlocked, err := m.Move(offset, slides)
			if !isBlocked {
				return nil, err
			}
			return hit, nil
		})
	}
	movement.Method("MoveAndSlide", "Inside `Simulate`, moves the actor by an offset, sliding along what blocks its collider. Returns the first hit.", move(true))
	movement.Method("MoveAndStop", "Is `MoveAndSlide`, but stops at the first hit.", move(false))
}

var placeOrActor = bind.NewType("Vector|Actor", func(c bind.Call, value lua.LValue) (goal physics.Goal, err error) {
	if _, isVector := machine.AsVector(value); isVector {
		goal.Location, err = finiteVector.Read(c, value)
	} else if value.Type() == lua.LTUserData {
		goal.Actor, err = bind.Actor.Read(c, value)
	} else {
		err = bind.Expected("a Vector or an actor", value)
	}
	return goal, err
}, nil)

func declarePaths(t *bind.Topic) {
	options := bind.Struct("MoveToOptions",
		bind.Field("AcceptanceRadius", metres, "How near is near enough, 0.25 m if left out. For an actor it is the gap between the two bodies.",
			func(g *physics.Goal) *float64 { return &g.AcceptanceRadius }),
		bind.Field("Follow", bind.Bool, "Goes on after arriving, and while there is no way, until `StopMovement`.", func(g *physics.Goal) *bool { return &g.Follow }))

	controller := bind.Class[*gameplay.Controller](t, gameplay.ControllerClass, "")
	controller.Method("MoveTo", "Walks its pawn, which needs a `CharacterMovement`, to a place or after an actor, around obstacles. "+
		"It replaces the last `MoveTo`, which reports nothing.",
		bind.Try2(placeOrActor.Named("goal"), options.Optional().Named("options"), func(c *gameplay.Controller, where, goal physics.Goal) error {
			goal.Actor, goal.Location = where.Actor, where.Location
			return physics.MoveTo(c, goal)
		})).Example(`self:MoveTo(Vector(10, 4, 0))
if WaitFor(self.OnMoveCompleted) == "Arrived" then self:MoveTo(player, { Follow = true }) end`)
	controller.Method("StopMovement", "Ends its `MoveTo`, if one is under way.", bind.Do0(physics.StopMovement))
	controller.Method("IsMoving", "Tells whether a `MoveTo` is under way.", bind.Fn0(bind.Bool, physics.IsMoving))
	controller.Event("OnMoveCompleted", "A `MoveTo` is over. It is `Blocked` when there is no way or the pawn is stuck, `Stopped` by `StopMovement` "+
		"or the loss of the pawn, and `Lost` when the actor that it went after is destroyed. A class may have a method of this name instead.",
		bind.Choice("Arrived", "Blocked", "Stopped", "Lost").Named("result"))

	walker := bind.Struct("PathOptions", queryChannel, queryRadius, queryHeight).Optional().Named("options")
	worldKind.In(t, "").Method("FindPath", "Returns the places to walk through, in straight lines, for a walker centred on `from`; nil if there is no way. "+
		"The last is `to`, or the nearest place to it where the walker fits. Its `Radius` is 0.4 m if left out.",
		bind.Fn3(finiteVector.Named("from"), finiteVector.Named("to"), walker, bind.Any.As("Vector[]").Optional(), findPath))
}

const defaultWalkerRadius = 0.4

func findPath(w *engine.World, from, to geom.Vector, q collisionQuery) any {
	q.Radius = cmp.Or(q.Radius, defaultWalkerRadius)
	path, found := physics.SpaceOf(w).FindPath(q.Shape, from, to, q.Channel)
	if !found {
		return nil
	}
	places := make([]any, len(path))
	for i, place := range path {
		places[i] = place
	}
	return places
}
