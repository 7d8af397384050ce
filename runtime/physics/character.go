package physics

import (
	"fmt"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
	"github.com/gamehost/gamehost/runtime/physics/internal/walk"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	landedEvent       = "OnLanded"
	defaultStepHeight = 0.3
)

// CharacterMovement walks its actor: along walls, up steps, and through the air after a jump.
// The client that controls the actor predicts it, and the server has the last word.
type CharacterMovement struct {
	predicted
	params walk.Params
	// asked and jumpAsked come from game code, and jumpPressed from the input action. They last until the next step.
	asked                  geom.Vector
	jumpAsked, jumpPressed bool
	actionsChecked         bool
	// bumped is the normal of another character that was in the way of the last step.
	bumped geom.Vector
}

var characterVelocity, characterMoveAction, characterJumpAction, characterAimAction *schema.Property

var (
	characterSlots *prediction.Slots
	// characterFields are the Velocity and all that moveParams is read from.
	characterFields []prediction.Field
)

func declareCharacter() {
	// The owner predicts with these, and nobody else needs them.
	tuning := func(name string, t *schema.Type) schema.Property {
		return schema.Property{Name: name, Type: t, Replicate: schema.OwnerOnly}
	}
	CharacterMovementClass = engine.MustClass(engine.ClassSpec{
		Name: "CharacterMovement", Parent: engine.ComponentClass, New: func() engine.Instance { return new(CharacterMovement) },
		Properties: append([]schema.Property{
			{Name: "Velocity", Type: vectorType},
			tuning("Speed", amountType(6)),
			tuning("Acceleration", amountType(60)),
			tuning("AirControl", numberType(0.3, 0, 1)),
			tuning("Gravity", amountType(20)),
			tuning("JumpSpeed", amountType(7)),
			tuning("StepHeight", amountType(defaultStepHeight)),
			{Name: "FloorHeight", Type: numberType(0, -maxMagnitude, maxMagnitude), Replicate: schema.All},
			tuning("FaceMovement", boolType(true)),
			tuning("MoveAction", nameType("Move")),
			tuning("JumpAction", nameType("Jump")),
			tuning("AimAction", nameType("")),
			prediction.AckProperty("AckedVelocity", schema.KindVector),
		}, prediction.Properties()...),
		RPCs:   prediction.RPCs(moveType),
		Events: []string{hitEvent, landedEvent},
		Always: predictionMethods(map[string]engine.Method{
			"OnRegister":   engine.Notify((*CharacterMovement).enter),
			"BeginPlay":    engine.Notify((*CharacterMovement).enter),
			"OnUnregister": engine.Notify((*CharacterMovement).leave),
		}),
	})
	slot := CharacterMovementClass.Layout().Property
	characterVelocity = slot("Velocity")
	characterMoveAction, characterJumpAction, characterAimAction = slot("MoveAction"), slot("JumpAction"), slot("AimAction")
	characterSlots = prediction.SlotsOf(CharacterMovementClass)
	characterFields = []prediction.Field{{Property: characterVelocity, Acked: slot("AckedVelocity")}}
	for _, name := range []string{"Speed", "Acceleration", "AirControl", "Gravity", "JumpSpeed", "StepHeight", "FloorHeight", "FaceMovement"} {
		characterFields = append(characterFields, prediction.Field{Property: slot(name)})
	}
}

func (c *CharacterMovement) enter() {
	if !c.IsRegistered() {
		return
	}
	c.readParams()
	if c.join(characterSlots, characterMover{c}) {
		c.space.characters.Add(c, &c.inList)
	}
}

func (c *CharacterMovement) leave() {
	if c.space != nil {
		c.space.characters.Remove(&c.inList)
	}
	c.quit()
}

// PropertyChanged is for the engine.
func (c *CharacterMovement) PropertyChanged(p *schema.Property) {
	if p.Index > characterVelocity.Index && p.Index < characterMoveAction.Index {
		c.readParams()
	}
}

func (c *CharacterMovement) readParams() {
	number := func(name string) float64 { return c.Get(name).Float() }
	c.params = walk.Params{
		Speed: number("Speed"), Acceleration: number("Acceleration"), AirControl: number("AirControl"), Gravity: number("Gravity"),
		JumpSpeed: number("JumpSpeed"), StepHeight: number("StepHeight"), Floor: number("FloorHeight"),
		FaceMovement: c.Get("FaceMovement").Bool(),
	}
}

// AddMovementInput adds a direction to the next step's. A length of 1 is full speed, and more counts as 1.
func (c *CharacterMovement) AddMovementInput(direction geom.Vector) {
	if sum := c.asked.Add(vectors.Flat(direction)); sum.IsFinite() {
		c.asked = sum
	}
}

// Jump leaves the ground in the next step, if the character stands on it then.
func (c *CharacterMovement) Jump() { c.jumpAsked = true }

// AddImpulse adds to the velocity, in metres a second. It is for the authority, whose client follows,
// and for what that client predicts.
func (c *CharacterMovement) AddImpulse(change geom.Vector) error {
	push := func() error { return c.Write(characterVelocity, schema.Vector(c.state().Velocity.Add(change))) }
	if c.Owner().HasAuthority() {
		return push()
	}
	var err error
	if !c.timeline.Change(func() { err = push() }) {
		return fmt.Errorf("only the server can push %s; call AddImpulse where HasAuthority() is true", c.Owner().Name())
	}
	return err
}

// IsOnGround reports whether the character stands on a collider, or at its FloorHeight.
func (c *CharacterMovement) IsOnGround() bool {
	// The depth allows for a proxy, whose place has been rounded.
	s, depth := c.state(), engine.ActorLocation.Type.Precision
	w := c.walker(&c.params, c.Owner().Transform(), depth)
	return w.IsGrounded(s, depth)
}

// ReceiveInput is for the pawn's controller. It catches a press that is over within one frame.
func (c *CharacterMovement) ReceiveInput(action string, value any) {
	if value == true && action == c.Read(characterJumpAction).Text() {
		c.jumpPressed = true
	}
	if !c.actionsChecked {
		c.actionsChecked = true
		c.warnOfUnknownActions()
	}
}

func (c *CharacterMovement) warnOfUnknownActions() {
	controller := c.controller()
	for _, p := range []*schema.Property{characterMoveAction, characterJumpAction, characterAimAction} {
		name := c.Read(p).Text()
		if controller != nil && name != "" && name != p.Default().Text() && gameplay.FindAction(controller.InputConfigs(), name) == nil {
			c.warnOfAction(p.Name, name)
		}
	}
}

// takeIntent gathers what this machine's input and game code ask for.
func (c *CharacterMovement) takeIntent(seconds float64) walk.Intent {
	in := walk.Intent{Direction: c.asked, Seconds: seconds, Jump: c.jumpAsked || c.jumpPressed}
	c.asked, c.jumpAsked, c.jumpPressed = geom.Vector{}, false, false
	if controller := c.controller(); controller != nil {
		in.Direction = in.Direction.Add(vectors.Flat(controller.InputValue(c.Read(characterMoveAction).Text())))
		name := c.Read(characterAimAction).Text()
		if aim := controller.InputValue(name); aim != (geom.Vector{}) {
			if action := gameplay.FindAction(controller.InputConfigs(), name); action != nil && action.Kind == gameplay.Point {
				aim = aim.Sub(c.Owner().Location())
			}
			in.Yaw, in.Aims = vectors.Yaw(aim), vectors.Flat(aim) != geom.Vector{}
		}
	}
	in.Direction = vectors.Limited(in.Direction, 1)
	return in
}

func (c *CharacterMovement) run(dt float64) {
	c.timeline.Update(dt)
	if moved, isSeenToMove := c.watchProxy(dt); isSeenToMove {
		c.measureVelocity(moved, dt)
	}
	if c.isSimulatedProxy() {
		c.jumpAsked = false
	}
	// A remote player's moves bring its own jumps, and a direction lasts for one frame.
	if c.Owner().RemoteRole() == engine.AutonomousProxy || c.isSimulatedProxy() {
		c.asked, c.jumpPressed = geom.Vector{}, false
	}
}

func (c *CharacterMovement) state() walk.State {
	return walk.State{Location: c.Owner().Location(), Velocity: vectors.Limited(c.Read(characterVelocity).Vector(), maxMagnitude), Rotation: c.Owner().Rotation()}
}

// setState cannot fail: a step from finite values gives finite values.
func (c *CharacterMovement) setState(s walk.State) {
	_ = c.Owner().SetLocation(s.Location)
	_ = c.Owner().SetRotation(s.Rotation)
	_ = c.Write(characterVelocity, schema.Vector(s.Velocity))
}

// perform takes a step. On the authority it tells the game what came of it.
func (c *CharacterMovement) perform(in walk.Intent, pass prediction.Pass) {
	s := c.state()
	if c.Owner().AttachParent() != nil {
		// It goes with its parent, and starts from rest when it is let go.
		_ = c.Write(characterVelocity, schema.Vector(geom.Vector{}))
		c.bumped = geom.Vector{}
		return
	}
	from := s.Location
	w := c.walker(&c.params, c.Owner().Transform(), c.params.Reach(s, in))
	w.Path = c.space.path[:0]
	s = w.Step(s, in)
	c.space.path = w.Path
	c.setState(s)
	c.noteBump(w.Wall)
	c.finishMove(w.Path, s.Velocity.Z > 0, pass)
	if pass != prediction.OnServer {
		return
	}
	c.push(w.pushable, from, in.Seconds)
	if w.Wall.Solid != nil && c.space != nil && c.wantsHits() {
		hit := w.wallHit()
		hit.Location = s.Location
		c.announceHit(hit)
	}
	if w.Landing > 0 && c.space != nil {
		signal(&c.Object, landedEvent, w.Landing)
		c.Owner().Call(landedEvent, w.Landing)
	}
}

func (c *CharacterMovement) noteBump(wall walk.Contact) {
	c.bumped = geom.Vector{}
	if wall.Solid != nil && !wall.Source.(*piece).collider.isObstacle() {
		c.bumped = vectors.Flat(wall.Normal)
	}
}
