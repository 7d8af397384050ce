// Package ability gives an actor attributes, tags, effects that change them, and abilities.
// The authority decides everything; clients see the results. Nothing here runs in a frame
// unless a timer is due or a client predicts. "Predicted abilities" in docs/architecture.md has the outline of that.
package ability

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/schema"
)

// The classes of this package. They are declared in init, because their methods refer to them.
var SystemClass, AbilityClass, EffectClass *engine.Class

func init() {
	declareSystem()
	declareAbility()
	declareEffect()
}

// Classes returns the classes of this package that a game may name or extend.
func Classes() []*engine.Class { return []*engine.Class{SystemClass, AbilityClass, EffectClass} }

// System is the component that holds an actor's attributes, tags, effects and abilities.
// What it shows is in its properties, so reading works alike on every machine; its fields are the authority's,
// and a predicting client's.
type System struct {
	engine.Component
	// These slices are copied when they shrink, so that game code may change them while they are walked.
	grants     []*grant
	attributes []*attribute
	effects    []*Effect
	abilities  []*granted
	looseTags  map[string]int
	// readyAt outlives a grant, so that losing and regaining an ability does not end its cooldown.
	readyAt      map[*engine.Class]float64
	parked       parking
	followsEdits *engine.Handle
	predictionState

	notices    []notice
	announcing bool
	// implicit marks a system that was added for a set, and goes with the last one.
	implicit bool
}

var (
	systemAttributes, systemBases, systemTags                             *schema.Property
	systemEffects, systemAbilities, systemAbilityStates                   *schema.Property
	systemSnapshot                                                        *schema.Property
	serverActivateRPC, clientFailedRPC                                    *schema.RPC
	serverRequestRPC, serverRepeatRPC, clientRefusedRPC, clientSpawnedRPC *schema.RPC
)

const (
	maxClassID            = 1024
	maxRequestsPerSecond  = 120
	maxNoticesInOneChange = 10_000
)

func declareSystem() {
	record := func(fields ...schema.Field) *schema.Type {
		return listOf(&schema.Type{Kind: schema.KindStruct, Fields: fields})
	}
	class, name := schema.Field{Name: "Class", Type: textType}, schema.Field{Name: "Name", Type: textType}
	SystemClass = engine.MustClass(engine.ClassSpec{
		Name: "AbilitySystem", Parent: engine.ComponentClass, New: func() engine.Instance { return new(System) },
		Properties: []schema.Property{
			{Name: "Attributes", Type: amountsType, Replicate: schema.All, ReadOnly: "apply an effect, or call SetBaseAttribute"},
			// This holds only the bases that differ from their current values.
			{Name: "ModifiedBases", Type: amountsType, Replicate: schema.All, ReadOnly: "call SetBaseAttribute"},
			{Name: "Tags", Type: listOf(textType), Replicate: schema.All, ReadOnly: "call AddTag or RemoveTag"},
			{Name: "EffectStates", Replicate: schema.OwnerOnly, ReadOnly: "call ApplyEffect or RemoveEffect",
				Type: record(class, schema.Field{Name: "EndsAt", Type: floatType}, name, schema.Field{Name: "Stacks", Type: &schema.Type{Kind: schema.KindInt}})},
			// The next two run in parallel, so that an activation resends no names.
			{Name: "GrantedAbilities", Replicate: schema.OwnerOnly, ReadOnly: "give an AbilitySet",
				Type: record(class, schema.Field{Name: "Input", Type: textType}, name)},
			{Name: "AbilityStates", Replicate: schema.OwnerOnly, ReadOnly: "call TryActivate or CancelAbility",
				Type: record(schema.Field{Name: "IsActive", Type: &schema.Type{Kind: schema.KindBool}},
					schema.Field{Name: "Lacks", Type: textType}, schema.Field{Name: "ReadyAt", Type: floatType})},
			{Name: "AckedState", Type: snapshotType, Replicate: schema.OwnerOnly, ReadOnly: "the engine sets it"},
		},
		RPCs: []schema.RPC{
			{Name: "ServerActivate", Kind: schema.ServerRPC, Rate: maxRequestsPerSecond, Params: []*schema.Type{{Kind: schema.KindString, MaxLength: maxClassID}}},
			{Name: "ClientAbilityFailed", Kind: schema.ClientRPC, Params: []*schema.Type{textType, textType, textType}},
			// A client's request goes once reliably, and again with each of the next few moves.
			{Name: "ServerRequest", Kind: schema.ServerRPC, Rate: 4 * maxRequestsPerSecond, Params: requestParams},
			{Name: "ServerRepeatRequest", Kind: schema.ServerRPC, Rate: 8 * maxRequestsPerSecond, Unreliable: true, Params: requestParams},
			// It is queued so that the client has taken everything back by the time that it hears why.
			{Name: "ClientRefused", Kind: schema.ClientRPC, Send: schema.ForceQueue, Params: []*schema.Type{keyType, textType, textType, textType}},
			{Name: "ClientSpawned", Kind: schema.ClientRPC, Params: []*schema.Type{keyType, refType}},
		},
		Events: []string{"OnAttributeChanged", "OnTagChanged", "OnAbilityFailed"},
		Always: map[string]engine.Method{
			"OnRep_Attributes":    onRep(func(s *System, old schema.Value) { s.noteAttributes(old, nil) }),
			"OnRep_Tags":          onRep(func(s *System, old schema.Value) { s.noteTags(texts(old)) }),
			"OnRep_AckedState":    engine.Notify((*System).takeSnapshot),
			"ServerRequest":       onCall(func(s *System, args []schema.Value) { s.takeRequest(decodeRequest(args), true) }),
			"ServerRepeatRequest": onCall(func(s *System, args []schema.Value) { s.takeRequest(decodeRequest(args), false) }),
			"ClientRefused":       onCall((*System).takeRefusal),
			"ClientSpawned":       onCall((*System).takeSpawn),
			"OnUnregister":        engine.Notify((*System).stopIfEnding),
			"ServerActivate":      onCall(func(s *System, args []schema.Value) { s.takeAsk(args[0].Text(), packedArguments{}) }),
			"ClientAbilityFailed": onCall(func(s *System, args []schema.Value) {
				s.note("OnAbilityFailed", args[0].Text(), args[1].Text(), args[2].Text())
				s.announce()
			}),
		},
	})
	c := SystemClass
	systemAttributes, systemBases, systemTags = slot(c, "Attributes"), slot(c, "ModifiedBases"), slot(c, "Tags")
	systemEffects, systemAbilities, systemAbilityStates = slot(c, "EffectStates"), slot(c, "GrantedAbilities"), slot(c, "AbilityStates")
	serverActivateRPC, clientFailedRPC = c.Layout().RPC("ServerActivate"), c.Layout().RPC("ClientAbilityFailed")
	systemSnapshot = slot(c, "AckedState")
	serverRequestRPC, serverRepeatRPC = c.Layout().RPC("ServerRequest"), c.Layout().RPC("ServerRepeatRequest")
	clientRefusedRPC, clientSpawnedRPC = c.Layout().RPC("ClientRefused"), c.Layout().RPC("ClientSpawned")
}

func onCall(run func(s *System, args []schema.Value)) engine.Method {
	return engine.Func(func(s *System, args []any) (any, error) {
		values := make([]schema.Value, len(args))
		for i, arg := range args {
			values[i] = engine.ValueOf(arg)
		}
		run(s, values)
		return nil, nil
	})
}

func (s *System) send(rpc *schema.RPC, args ...schema.Value) {
	if err := s.CallRPC(rpc, args); err != nil {
		s.Engine().Report(&s.Object, rpc.Name, err)
	}
}

func onRep(note func(s *System, old schema.Value)) engine.Method {
	return engine.Func(func(s *System, args []any) (any, error) {
		if s.client != nil && s.isOwnedHere() {
			s.client.reconcile()
			return nil, nil
		}
		note(s, engine.ValueOf(args[0]))
		s.announce()
		return nil, nil
	})
}

// Of returns an actor's ability system, or nil.
func Of(a *engine.Actor) *System {
	s, _ := engine.As[*System](a.ComponentOfClass(SystemClass))
	return s
}

func (s *System) isEnding() bool { return s.IsEnding() || s.Owner().IsEnding() }

func (s *System) stopIfEnding() {
	switch {
	case !s.isEnding():
	case s.client != nil:
		s.client.stop()
	default:
		_ = s.CancelAbility(AbilityClass) // a proxy runs none
		s.removeEffects(func(*Effect) bool { return true })
	}
}

func (s *System) isOwnedHere() bool {
	viewer := s.Owner().OwningViewer()
	return viewer != nil && viewer.IsLocal()
}

// checkMayChange is checkAuthority for what predicted code may do too.
func (s *System) checkMayChange(what string) error {
	if s.IsPredicting() {
		return nil
	}
	return s.checkAuthority(what)
}

func (s *System) checkAuthority(what string) error {
	if !s.Owner().HasAuthority() {
		return fmt.Errorf("only the server can %s of %s; do it where HasAuthority() is true", what, s.Owner().Name())
	}
	return nil
}

// now is the clock of cooldowns and durations: the server's.
func (s *System) now() float64 {
	if g := gameplay.GameOf(s.World()); !s.Owner().HasAuthority() && g != nil && g.State() != nil {
		return g.State().ServerTime()
	}
	return s.World().Time()
}

// publish brings the properties up to date with a change that source, which may be nil, caused.
// It runs no game code: announce does, once the whole change is in place.
func (s *System) publish(source engine.Instance) {
	switch {
	case !s.IsValid():
	case s.client != nil:
		s.client.show()
	default:
		s.publishAttributes(source)
		s.publishTags()
		s.publishEffects()
		s.publishAbilities()
		s.publishSnapshot()
	}
}

// settle is publish and then announce.
func (s *System) settle(source engine.Instance) {
	s.publish(source)
	s.announce()
}

// notice is an event that is due.
type notice struct {
	event string
	args  []any
}

func (s *System) note(event string, args ...any) { s.notices = append(s.notices, notice{event, args}) }

// announce gives each notice to the event's listeners, and to the actor's method of that name.
// Changes that those make are announced afterwards, so every listener hears them in order.
func (s *System) announce() {
	if s.announcing {
		return
	}
	s.announcing = true
	defer func() { s.announcing, s.notices = false, nil }()
	for i := 0; i < len(s.notices) && !s.isEnding(); i++ {
		n := s.notices[i]
		if i == maxNoticesInOneChange {
			s.Engine().Report(&s.Owner().Object, n.event, fmt.Errorf("listeners of %s keep causing each other; the rest of the chain was dropped", n.event))
			return
		}
		if n.event == "OnTagChanged" && n.args[1] == true {
			s.cancelByTag(n.args[0].(string))
		}
		s.Broadcast(n.event, n.args...)
		s.Owner().Call(n.event, n.args...)
	}
}

// sendCue sends the Cue that an ability or an effect names, if any.
func (s *System) sendCue(from *engine.Object, source engine.Instance, magnitude float64) {
	if tag := from.Setting("Cue").(string); tag != "" && !s.isEnding() {
		cue := display.NewCue(s.Owner(), tag)
		cue.Source, cue.Magnitude = engine.ValueOf(source), magnitude
		if err := display.SendCue(s.Owner(), cue); err != nil {
			s.Engine().Report(from, "Cue", err)
		}
	}
}

func without[T comparable](items []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(other T) bool { return other == item })
}

func fieldOf(record schema.Value, name string) schema.Value {
	value, _ := record.Collection().Get(schema.String(name))
	return value
}
