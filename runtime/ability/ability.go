package ability

import (
	"context"
	"errors"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Ability is one activation of an ability class. It exists on the authority and, if it is predicted,
// on its player's client. Its timers, tasks and bindings end with it.
type Ability struct {
	engine.Object
	system  *System
	granted *granted
	life    *engine.Handle
	// cause is nil unless a client predicts this activation.
	cause *request
}

// Task is a Method that may finish in a later frame. An ability whose Activate is one lasts until
// it calls done; any other lasts until Activate returns. The task must stop when self ends.
// An error cancels the ability, and is reported unless it is context.Canceled.
type Task interface {
	StartTask(self engine.Instance, args []any, done func(error))
}

var abilityOwner, abilitySystem, abilityInputHeld *schema.Property

func declareAbility() {
	const given = "the ability system sets it"
	AbilityClass = engine.MustClass(engine.ClassSpec{
		Name: "Ability", Parent: engine.ObjectClass, New: func() engine.Instance { return new(Ability) },
		Settings: append([]engine.Setting{
			amountsSetting("Cost", 0), engine.NumberSetting("Cooldown", 0), cueSetting,
			engine.BoolSetting("ActivateOnGrant", false), engine.BoolSetting("RepeatWhileHeld", false), engine.BoolSetting("ClientCanActivate", false),
			engine.BoolSetting("Predicted", false), argumentsSetting,
		}, tagSettings...),
		Properties: []schema.Property{
			{Name: "Owner", Type: refType, ReadOnly: given},
			{Name: "AbilitySystem", Type: refType, ReadOnly: given},
			{Name: "IsInputHeld", Type: &schema.Type{Kind: schema.KindBool}, ReadOnly: given},
		},
		Events: []string{"OnInputReleased"},
		Always: map[string]engine.Method{"OnReload": engine.Notify(func(a *Ability) {
			if a.isRunning() {
				a.system.settle(nil)
			}
		})},
	})
	abilityOwner, abilitySystem = slot(AbilityClass, "Owner"), slot(AbilityClass, "AbilitySystem")
	abilityInputHeld = slot(AbilityClass, "IsInputHeld")
}

// System returns the system that runs the ability.
func (a *Ability) System() *System { return a.system }

func (a *Ability) isRunning() bool { return a.granted != nil && a.granted.running == a }

func (a *Ability) run(args []any) {
	activate := a.Class().Method("Activate")
	if task, canWait := activate.(Task); canWait {
		task.StartTask(a.Self(), args, func(err error) {
			if err != nil && !errors.Is(err, context.Canceled) {
				a.Engine().Report(&a.Object, "Activate", err)
			}
			a.finish(err != nil)
		})
		return
	}
	_, ok := a.Call("Activate", args...)
	a.finish(!ok)
}

func (a *Ability) setInputHeld(isHeld bool) {
	wasHeld := a.Read(abilityInputHeld).Bool()
	a.Store(abilityInputHeld, isHeld)
	if wasHeld && !isHeld {
		a.Broadcast("OnInputReleased")
	}
}

// Cancel ends the activation early. Its cost and its cooldown stand.
func (a *Ability) Cancel() { a.finish(true) }

func (a *Ability) finish(cancelled bool) {
	if !a.isRunning() {
		return
	}
	s, g := a.system, a.granted
	g.running = nil
	s.touch(g.class)
	s.publish(nil)
	a.Call("OnEnded", cancelled)
	s.repeatIfHeld(g)
	s.announce()
	// Last, because the caller may be the ability's own task.
	a.life.Cancel()
}
