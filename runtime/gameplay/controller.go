package gameplay

import (
	"errors"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Controller is the will behind a pawn: a player's, or the AI's.
type Controller struct {
	engine.Actor
	input inputState
	// awaitsPawn is set when RestartPlayer came before the experience had loaded.
	awaitsPawn bool
}

var controllerPawn, controllerPlayerState, controllerViewTarget *schema.Property

func declareController() {
	ControllerClass = engine.MustClass(engine.ClassSpec{
		Name: "Controller", Parent: engine.ActorClass, New: func() engine.Instance { return new(Controller) },
		Values: engine.Values{
			"Replicates": false, "ReplicateMovement": false, "OnlyRelevantToOwner": true, "Hidden": true, "CollisionEnabled": false,
		},
		Properties: []schema.Property{
			{Name: "Pawn", Type: refType, Replicate: schema.All, ReadOnly: "call Possess or UnPossess"},
			{Name: "PlayerState", Type: refType, Replicate: schema.All, ReadOnly: setByEngine},
			{Name: "ViewTarget", Type: &schema.Type{Kind: schema.KindRef, Target: engine.ActorClass}, Replicate: schema.All},
		},
		Events: []string{"OnPawnChanged", "OnMoveCompleted"},
		Always: map[string]engine.Method{
			"OnRep_Pawn": engine.Func(func(c *Controller, args []any) (any, error) {
				if old, had := engine.As[*Pawn](engine.ValueOf(arg(args, 0)).Ref()); had {
					c.releaseInputOf(old)
				}
				c.pawnChanged()
				return nil, nil
			}),
			"Destroyed": engine.Notify(func(c *Controller) {
				if c.HasAuthority() && !c.World().IsEnding() {
					c.leaveMatch()
				}
			}),
		},
	})
	controllerPawn, controllerPlayerState = slot(ControllerClass, "Pawn"), slot(ControllerClass, "PlayerState")
	controllerViewTarget = slot(ControllerClass, "ViewTarget")
}

func (c *Controller) leaveMatch() {
	if pc, isPlayer := engine.As[*PlayerController](c); isPlayer && pc.player != nil {
		pc.player.Kick("You were removed from the match")
	}
	c.release()
	if state := c.PlayerState(); state != nil {
		state.End(engine.Destroyed)
	}
}

func (c *Controller) destroyWithPawn() {
	if pawn := c.Pawn(); pawn != nil {
		pawn.End(engine.Destroyed)
	}
	c.End(engine.Destroyed)
}

// Pawn returns the possessed pawn, or nil.
func (c *Controller) Pawn() *Pawn { return engine.RefAs[*Pawn](&c.Object, controllerPawn) }

// PlayerState returns the state of the player or bot, or nil.
func (c *Controller) PlayerState() *PlayerState {
	return engine.RefAs[*PlayerState](&c.Object, controllerPlayerState)
}

// ViewTarget returns the actor that the controller sees from: the chosen one, else its pawn, else nil.
func (c *Controller) ViewTarget() *engine.Actor {
	if target := engine.RefAs[*engine.Actor](&c.Object, controllerViewTarget); target != nil {
		return target
	}
	return engine.RefAs[*engine.Actor](&c.Object, controllerPawn)
}

// ViewerTeam returns the Team of the controller's PlayerState, or 0.
func (c *Controller) ViewerTeam() int {
	if state := c.PlayerState(); state != nil {
		return state.Team()
	}
	return 0
}

// IsLocalController reports whether the controller's decisions are made on this machine.
func (c *Controller) IsLocalController() bool {
	if viewer, isPlayer := c.Self().(engine.Viewer); isPlayer {
		return viewer.IsLocal()
	}
	return c.HasAuthority()
}

func (c *Controller) isSpectator() bool {
	state := c.PlayerState()
	return state != nil && state.Read(stateIsSpectator).Bool()
}

var errPossessOnClient = errors.New("only the server can change who possesses a pawn; ask through a Server RPC")

// Possess takes control of a pawn, from whoever had it, and lets go of the last.
func (c *Controller) Possess(pawn *Pawn) error {
	if !c.HasAuthority() || !pawn.HasAuthority() {
		return errPossessOnClient
	}
	if c.Pawn() == pawn {
		return nil
	}
	c.release()
	if other := pawn.Controller(); other != nil {
		other.release()
	}
	if c.IsEnding() || pawn.IsEnding() || c.Pawn() != nil || pawn.Controller() != nil {
		return nil // a hook above destroyed one of them, or possessed in its turn
	}
	if err := pawn.Write(engine.ActorOwner, engine.ValueOf(c)); err != nil {
		return err
	}
	if err := pawn.AddTickPrerequisite(&c.Object); err != nil {
		c.Engine().Report(&c.Object, "Possess", err)
	}
	c.awaitsPawn = false
	c.link(pawn)
	pawn.Store(pawnHasBeenPossessed, true)
	pawn.Call("PossessedBy", c.Self())
	if c.Pawn() == pawn {
		c.Call("OnPossess", pawn.Self())
		c.pawnChanged()
		pawn.checkInitState()
	}
	return nil
}

func (c *Controller) link(pawn *Pawn) {
	state := c.PlayerState()
	c.Store(controllerPawn, pawn)
	c.Store(controllerViewTarget, pawn)
	pawn.setController(c, state)
	if state != nil {
		state.Store(statePawn, pawn)
	}
}

// UnPossess lets go of the pawn, which stays in the world and belongs to nobody.
func (c *Controller) UnPossess() error {
	if !c.HasAuthority() {
		return errPossessOnClient
	}
	c.release()
	return nil
}

func (c *Controller) release() {
	pawn := c.Pawn()
	if pawn == nil {
		return
	}
	c.releaseInputOf(pawn)
	if pawn.Controller() != c {
		return // a handler has let go of it already
	}
	c.Store(controllerPawn, nil)
	if c.ViewTarget() == &pawn.Actor {
		c.Store(controllerViewTarget, nil)
	}
	if state := c.PlayerState(); state != nil {
		state.Store(statePawn, nil)
	}
	pawn.setController(nil, nil)
	pawn.Store(engine.ActorOwner, nil)
	pawn.RemoveTickPrerequisite(&c.Object)
	pawn.Call("UnPossessed", c.Self())
	c.Call("OnUnPossess", pawn.Self())
	c.pawnChanged()
}

func (c *Controller) pawnChanged() {
	var self any
	if pawn := c.Pawn(); pawn != nil {
		self = pawn.Self()
		if !c.HasAuthority() {
			_ = pawn.AddTickPrerequisite(&c.Object) // the server has reported a cycle already
		}
	}
	c.Broadcast("OnPawnChanged", self)
}
