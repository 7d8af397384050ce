// Package physics is collision and movement: colliders and the queries that find them, overlap events,
// projectiles, characters with client prediction, and paths for the AI.
//
// It runs alike on a server and on its clients. There are no rigid bodies: only a movement component is
// stopped by a collider, and an actor whose Location is written goes where it is put.
package physics

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// The classes. Their methods refer to them, so they are declared in init.
var (
	ColliderClass           *engine.Class
	ProjectileMovementClass *engine.Class
	CharacterMovementClass  *engine.Class
	PredictedMovementClass  *engine.Class
)

func init() {
	declareCollider()
	declareProjectile()
	declareCharacter()
	declarePredictedMovement()
}

// Classes returns the classes of this package that a game may name or extend.
func Classes() []*engine.Class {
	return []*engine.Class{ColliderClass, ProjectileMovementClass, CharacterMovementClass, PredictedMovementClass}
}

// No size, speed or acceleration is larger, which keeps every sum of them finite.
const maxMagnitude = 1e6

var vectorType = &schema.Type{Kind: schema.KindVector}

func numberType(initial, low, high float64) *schema.Type {
	return &schema.Type{Kind: schema.KindFloat, Default: schema.Float(initial), Range: &schema.Range{Min: low, Max: high}}
}

func amountType(initial float64) *schema.Type { return numberType(initial, 0, maxMagnitude) }

func boolType(initial bool) *schema.Type {
	return &schema.Type{Kind: schema.KindBool, Default: schema.Bool(initial)}
}

func nameType(initial string) *schema.Type {
	return &schema.Type{Kind: schema.KindString, Default: schema.String(initial), MaxLength: 64}
}

// signal broadcasts an event, and calls the method of its name, with which a subclass hides the event from scripts.
func signal(o *engine.Object, name string, args ...any) {
	o.Broadcast(name, args...)
	o.Call(name, args...)
}
