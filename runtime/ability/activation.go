package ability

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Reason is why an ability did not activate.
type Reason string

// The reasons, in the order in which they are checked.
const (
	NotGranted Reason = "NotGranted"
	Active     Reason = "Active"
	Blocked    Reason = "Blocked"
	MissingTag Reason = "MissingTag"
	Cooldown   Reason = "Cooldown"
	Cost       Reason = "Cost"
	Refused    Reason = "Refused"
)

// Failure is a Reason, with the tag, the attribute, or the text from CanActivate that goes with it.
type Failure struct {
	Reason Reason
	Detail string
}

// granted is an ability that a system holds, through one set or several.
type granted struct {
	class  *engine.Class
	inputs []string
	// held lists the inputs that are down.
	held []string
	// isHeldByRequest is what a predicting client last said of those. It keeps its place among that client's moves.
	isHeldByRequest bool
	// runsOnServer is set on a predicting client while the ability runs, but not there.
	runsOnServer bool
	running      *Ability
	checking     bool
	retry        *engine.Handle
	// toldFrame is one more than the frame in which the owner last heard of a failure.
	toldFrame uint64
}

// Sums of frame times fall a hair short of round numbers, and so do sums of costs.
const tolerance = 2e-6

func isPredicted(class *engine.Class) bool { return class.SettingValue("Predicted") == true }

func (s *System) findAbility(classID string) *granted {
	if at := slices.IndexFunc(s.abilities, func(g *granted) bool { return g.class.ID() == classID }); at >= 0 {
		return s.abilities[at]
	}
	return nil
}

// TryActivate starts a granted ability, whose Activate gets args, or says why not.
// The owning client starts a predicted one, and only asks the server for any other. A refusal comes back as OnAbilityFailed.
func (s *System) TryActivate(class *engine.Class, args ...any) (*Failure, error) {
	if err := class.Require(AbilityClass); err != nil {
		return nil, err
	}
	args, err := checkArguments(class, args)
	if err != nil {
		return nil, err
	}
	switch {
	case s.IsPredicting() && (!isPredicted(class) || s.isTakingBack()):
		return nil, nil // the server runs the same code, and starts it there
	case !s.Owner().HasAuthority() && !s.IsPredicting():
		return s.ask(class, args)
	}
	g := s.findAbility(class.ID())
	if g == nil {
		return s.fail(class.Name(), &Failure{Reason: NotGranted}, true), nil
	}
	return s.activateOrTell(g, args), nil
}

// ask is TryActivate on a client.
func (s *System) ask(class *engine.Class, args []any) (*Failure, error) {
	switch {
	case !s.isOwnedHere():
		return nil, fmt.Errorf("this client does not own %s, so it cannot activate its abilities", s.Owner().Name())
	case class.SettingValue("ClientCanActivate") != true:
		return nil, fmt.Errorf("a client may not ask for %s; bind it to an Input, or set ClientCanActivate = true in its class", class.Name())
	case len(args) > 0 && len(argumentTypes(class)) == 0:
		return nil, fmt.Errorf("a client passes an ability no arguments unless its class declares them; "+
			"give %s a list such as Arguments = { Type.Vector }", class.Name())
	}
	packed, err := packArguments(class, args)
	if err != nil {
		return nil, err
	}
	r := &request{kind: callRequest, classID: class.ID(), arguments: packed}
	if g := s.findAbility(class.ID()); g != nil && s.client != nil {
		if failure := s.client.predict(r, g, args); failure != nil {
			return s.fail(class.Name(), failure, false), nil
		}
		return nil, nil
	}
	if len(args) == 0 {
		return nil, s.CallRPC(serverActivateRPC, []schema.Value{schema.String(class.ID())})
	}
	r.kind = askRequest
	return nil, s.CallRPC(serverRequestRPC, r.encode())
}

// takeAsk runs what a client asks for and does not predict. It trusts nothing.
func (s *System) takeAsk(classID string, packed packedArguments) {
	// A client that predicts may not ask this way too, or it could pick whichever clock ends a cooldown sooner.
	if g := s.findAbility(classID); g != nil && g.class.SettingValue("ClientCanActivate") == true && !s.isLeftToClient(g) {
		if args, failure := packed.unpack(g.class); failure != nil {
			s.fail(g.class.Name(), failure, true)
		} else {
			s.activateOrTell(g, args)
		}
		return
	}
	// The name is the client's own text, so the server's listeners do not hear it.
	if viewer := s.Owner().OwningViewer(); viewer != nil && !viewer.IsLocal() {
		s.tellOwner(nameOf(classID), Failure{Reason: NotGranted})
	}
}

func nameOf(classID string) string { return classID[strings.LastIndexByte(classID, ':')+1:] }

func (s *System) activateOrTell(g *granted, args []any) *Failure {
	failure := s.activate(g, args)
	if failure != nil && !s.isEnding() {
		frame := s.Engine().Frame() + 1
		isNews := g.toldFrame != frame
		g.toldFrame = frame
		s.fail(g.class.Name(), failure, isNews)
	}
	return failure
}

func (s *System) fail(name string, failure *Failure, tellOwner bool) *Failure {
	if viewer := s.Owner().OwningViewer(); tellOwner && viewer != nil && !viewer.IsLocal() {
		s.tellOwner(name, *failure)
	}
	s.note("OnAbilityFailed", name, string(failure.Reason), failure.Detail)
	s.announce()
	return failure
}

func (s *System) tellOwner(name string, failure Failure) {
	s.send(clientFailedRPC, schema.String(name), schema.String(string(failure.Reason)), schema.String(failure.Detail))
}

func (s *System) check(g *granted) *Failure {
	switch {
	case s.isEnding() || !s.IsRegistered() || !slices.Contains(s.abilities, g):
		return &Failure{Reason: NotGranted}
	case g.running != nil || g.checking || g.runsOnServer:
		return &Failure{Reason: Active}
	}
	if failure := s.checkTags(g.class); failure != nil {
		return failure
	}
	if s.cooldownLeft(g.class) > tolerance {
		return &Failure{Reason: Cooldown}
	}
	if attribute := s.lacking(g); attribute != "" {
		s.warnIfMisspelt(g.class, attribute)
		return &Failure{Cost, attribute}
	}
	return nil
}

// lacking returns the first attribute that cannot pay its part of an ability's Cost, or "".
func (s *System) lacking(g *granted) string {
	for _, cost := range amountsIn(g.class.SettingValue("Cost").(schema.Value)) {
		if a := s.attribute(cost.attribute); a == nil || a.base-cost.value < s.limit(a.Min, 0)-tolerance {
			return cost.attribute
		}
	}
	return ""
}

func (s *System) activate(g *granted, args []any) *Failure {
	if failure := s.check(g); failure != nil {
		return failure
	}
	if args == nil {
		args = defaultArguments(g.class)
	}
	a, failure := s.prepare(g, args)
	if failure == nil {
		failure = s.check(g) // CanActivate is game code, and may have changed anything
	}
	if failure != nil {
		if a != nil {
			a.life.Cancel()
		}
		return failure
	}
	for _, cost := range amountsIn(g.class.SettingValue("Cost").(schema.Value)) {
		s.changeBase(cost.attribute, modifier{add: -cost.value})
	}
	s.startCooldown(a)
	g.running = a
	s.touch(g.class)
	s.publish(s.Owner())
	s.sendCue(&a.Object, s.Owner(), 1)
	if s.announce(); a.isRunning() {
		a.run(args)
	}
	return nil
}

// prepare makes the activation's object, and asks its CanActivate.
func (s *System) prepare(g *granted, args []any) (*Ability, *Failure) {
	g.checking = true
	defer func() { g.checking = false }()
	made, life, err := s.Engine().NewObject(g.class, &s.Object, nil)
	a, isAbility := engine.As[*Ability](made)
	if err != nil || !isAbility { // a reload gave the class another base
		return nil, &Failure{Reason: NotGranted}
	}
	a.system, a.granted, a.life = s, g, life
	a.Store(abilityOwner, s.Owner())
	a.Store(abilitySystem, s)
	isHeld := len(g.held) > 0
	if s.current != nil && isPredicted(g.class) {
		a.cause, isHeld = s.current, g.isHeldByRequest
		s.bindTo(a.cause, &a.Object)
	}
	a.Store(abilityInputHeld, isHeld)
	answer, ok := a.Call("CanActivate", args...)
	if text, isText := answer.(string); isText || answer == false || !ok {
		return a, &Failure{Refused, text}
	}
	return a, nil
}

// ReceiveInput implements gameplay.InputReceiver. An action activates its abilities when it leaves rest.
func (s *System) ReceiveInput(action string, value any) {
	down := value != false && value != 0.0 && value != geom.Vector{}
	for _, g := range s.abilities {
		if !slices.Contains(g.inputs, action) || down == slices.Contains(g.held, action) {
			continue
		}
		if down {
			g.held = append(g.held, action)
		} else {
			g.held = without(g.held, action)
		}
		if s.client != nil {
			s.client.takeInput(g, down)
			continue
		}
		if a := g.running; a != nil && a.cause == nil {
			a.setInputHeld(len(g.held) > 0)
		}
		if down && !s.isLeftToClient(g) {
			s.activateOrTell(g, nil)
		}
		s.repeatIfHeld(g)
	}
}

// repeatIfHeld tries again when the cooldown ends, or else in the next frame. Those tries fail in silence.
func (s *System) repeatIfHeld(g *granted) {
	g.retry.Cancel()
	if len(g.held) == 0 || g.running != nil || g.class.SettingValue("RepeatWhileHeld") != true || s.isEnding() || s.isLeftToClient(g) {
		return
	}
	again := engine.Notify(func(s *System) {
		s.activate(g, nil)
		s.repeatIfHeld(g)
	})
	if wait := s.readyAt[g.class] - s.now(); wait > tolerance {
		g.retry = s.After(wait, again)
	} else {
		g.retry = s.NextTick(again)
	}
}

// CancelAbility ends the running abilities of a class and of its subclasses. AbilityClass means all.
func (s *System) CancelAbility(class *engine.Class) error {
	if err := s.checkMayChange("cancel an ability"); err != nil {
		return err
	}
	for _, g := range s.abilities {
		if g.running != nil && g.class.IsA(class) {
			g.running.Cancel()
		}
	}
	return nil
}

// State is what the server and the owner know of a granted ability.
type State struct {
	ClassID, Name string
	// Input is the first action that the ability is bound to, if any.
	Input    string
	IsActive bool
	// Cooldown is the seconds until it is ready.
	Cooldown float64
	// Lacks is an attribute that cannot pay its Cost now, if there is one.
	Lacks string `json:",omitzero"`
}

// Abilities returns the granted abilities. A client sees only those of an actor that it owns.
func (s *System) Abilities() []State {
	names, live := s.Read(systemAbilities).Collection(), s.Read(systemAbilityStates).Collection()
	states := make([]State, min(names.Len(), live.Len()))
	for i := range states {
		states[i] = State{
			ClassID: fieldOf(names.At(i), "Class").Text(), Name: fieldOf(names.At(i), "Name").Text(),
			Input: fieldOf(names.At(i), "Input").Text(), IsActive: fieldOf(live.At(i), "IsActive").Bool(),
			Lacks: fieldOf(live.At(i), "Lacks").Text(),
		}
		if wait := fieldOf(live.At(i), "ReadyAt").Float() - s.now(); wait > tolerance {
			states[i].Cooldown = wait
		}
		if g := s.findAbility(states[i].ClassID); g != nil && s.client != nil {
			states[i].IsActive, states[i].Lacks, states[i].Cooldown = g.running != nil || g.runsOnServer, s.lacking(g), 0
			if wait := s.cooldownLeft(g.class); wait > tolerance {
				states[i].Cooldown = wait
			}
		}
	}
	return states
}

func (s *System) publishAbilityNames() {
	records := make([]any, len(s.abilities))
	for i, g := range s.abilities {
		input := ""
		if len(g.inputs) > 0 {
			input = g.inputs[0]
		}
		records[i] = map[string]any{"Class": g.class.ID(), "Name": g.class.Name(), "Input": input}
	}
	s.Store(systemAbilities, records)
}

func (s *System) publishAbilities() {
	live := s.Read(systemAbilityStates).Collection()
	same := live.Len() == len(s.abilities)
	for i := 0; same && i < live.Len(); i++ {
		g := s.abilities[i]
		same = fieldOf(live.At(i), "IsActive").Bool() == (g.running != nil) && fieldOf(live.At(i), "ReadyAt").Float() == s.readyAt[g.class] &&
			fieldOf(live.At(i), "Lacks").Text() == s.lacking(g)
	}
	if same {
		return
	}
	records := make([]any, len(s.abilities))
	for i, g := range s.abilities {
		records[i] = map[string]any{"IsActive": g.running != nil, "Lacks": s.lacking(g), "ReadyAt": s.readyAt[g.class]}
	}
	s.Store(systemAbilityStates, records)
}
