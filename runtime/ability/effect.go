package ability

import (
	"fmt"
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Effect is one application of an effect class to one system. It exists on the authority, and on a client that predicts it.
// An instant or a periodic one changes bases; any other changes current values while it lasts.
type Effect struct {
	engine.Object
	system *System
	life   *engine.Handle
	// grant is the set that holds the effect, or nil for one that was applied.
	grant          *grant
	started        float64
	period         float64
	ticker, expiry *engine.Handle
	// cause is nil unless the latest application was by predicted code.
	cause *request
	// startedByClock is started by the player's clock, which such an effect's timers go by.
	startedByClock float64
}

const maxEffects = 256

var effectOwner, effectSystem, effectSource, effectMagnitude, effectStacks *schema.Property

func declareEffect() {
	const given = "ApplyEffect sets it"
	EffectClass = engine.MustClass(engine.ClassSpec{
		Name: "Effect", Parent: engine.ObjectClass, New: func() engine.Instance { return new(Effect) },
		Settings: append([]engine.Setting{
			durationSetting, engine.NumberSetting("Period", 0), maxStacksSetting, cueSetting,
			amountsSetting("Add", math.Inf(-1)), amountsSetting("Multiply", math.Inf(-1)), amountsSetting("Override", math.Inf(-1)),
		}, tagSettings...),
		Properties: []schema.Property{
			{Name: "Owner", Type: refType, ReadOnly: given},
			{Name: "AbilitySystem", Type: refType, ReadOnly: given},
			{Name: "Source", Type: refType},
			{Name: "Magnitude", Type: &schema.Type{Kind: schema.KindFloat, Default: schema.Float(1), Range: &schema.Range{Min: -largest, Max: largest}}},
			{Name: "Stacks", Type: &schema.Type{Kind: schema.KindInt, Default: schema.Int(1)}, ReadOnly: "apply the effect again"},
		},
		Always: map[string]engine.Method{
			"OnReload":            engine.Notify((*Effect).followChange),
			"OnChanged_Magnitude": engine.Notify((*Effect).followChange),
		},
	})
	c := EffectClass
	effectOwner, effectSystem, effectSource = slot(c, "Owner"), slot(c, "AbilitySystem"), slot(c, "Source")
	effectMagnitude, effectStacks = slot(c, "Magnitude"), slot(c, "Stacks")
}

// ApplyEffect applies an effect class, with values for its properties and settings, such as Source,
// Magnitude and Duration. Applied is false if tags keep it off. The effect is nil unless it lasts.
func (s *System) ApplyEffect(class *engine.Class, values engine.Values) (effect *Effect, applied bool, err error) {
	if err := s.checkMayChange("change the effects"); err != nil {
		return nil, false, err
	}
	if err := class.Require(EffectClass); err != nil {
		return nil, false, err
	}
	e, err := s.newEffect(class, values)
	if err != nil {
		return nil, false, err
	}
	if s.isEnding() || s.checkTags(class) != nil || s.isTakingBack() {
		e.life.Cancel()
		return nil, false, nil
	}
	if e.duration() == 0 {
		defer e.life.Cancel()
		e.execute("OnApplied")
		return nil, true, nil
	}
	if at := slices.IndexFunc(s.effects, func(e *Effect) bool { return e.Class() == class && e.grant == nil }); at >= 0 {
		e.life.Cancel()
		e = s.effects[at]
		e.stack(values)
	} else if len(s.effects) < maxEffects {
		s.effects = append(s.effects, e)
		if s.client != nil {
			e.Store(effectStacks, s.client.serverStacks(class)+1)
		}
	} else {
		e.life.Cancel()
		return nil, false, fmt.Errorf("%s has %d effects, which is the most it may have", s.Owner().Name(), maxEffects)
	}
	e.started, e.cause = s.now(), s.current
	if e.cause != nil {
		e.startedByClock = s.clock.Time()
	}
	s.bindTo(e.cause, &e.Object)
	s.touch(class)
	e.schedule()
	s.publish(e.source())
	e.tell("OnApplied")
	if !e.IsValid() {
		e = nil
	}
	return e, true, nil
}

func (s *System) newEffect(class *engine.Class, values engine.Values) (*Effect, error) {
	made, life, err := s.Engine().NewObject(class, &s.Object, values)
	if err != nil {
		return nil, err
	}
	e, _ := engine.As[*Effect](made)
	if err := checkTiming(class, e.duration(), numberOf(&e.Object, "Period")); err != nil {
		life.Cancel()
		return nil, err
	}
	e.system, e.life, e.started = s, life, s.now()
	e.Store(effectOwner, s.Owner())
	e.Store(effectSystem, s)
	for _, setting := range [...]string{"Add", "Multiply", "Override"} {
		for _, a := range amountsOf(&e.Object, setting) {
			s.warnIfMisspelt(class, a.attribute)
		}
	}
	return e, nil
}

func checkTiming(class *engine.Class, duration, period float64) error {
	if duration == 0 && (period > 0 || len(class.SettingValue("GrantedTags").([]string)) > 0) {
		return fmt.Errorf("%s has a Period or GrantedTags, so it needs a Duration: seconds, or math.huge for no end", class.Name())
	}
	return nil
}

func (e *Effect) duration() float64 { return numberOf(&e.Object, "Duration") }

func (e *Effect) source() engine.Instance {
	source, _ := e.Read(effectSource).Ref().(engine.Instance)
	return source
}

// stack takes one more application, whose values NewObject has checked.
func (e *Effect) stack(values engine.Values) {
	e.Store(effectSource, nil)
	e.Store(effectMagnitude, e.Layout().Properties[effectMagnitude.Index].Default())
	if e.duration() != e.Class().SettingValue("Duration") {
		_ = e.SetSetting("Duration", e.Class().SettingValue("Duration"))
	}
	for name, value := range values {
		_ = e.Set(name, value)
	}
	e.Store(effectStacks, e.Read(effectStacks).Int()+1)
}

// schedule makes the timers and the stacks match the settings. An unchanged period keeps its beat.
func (e *Effect) schedule() {
	e.Store(effectStacks, min(e.Read(effectStacks).Int(), e.Setting("MaxStacks").(int)))
	if period := numberOf(&e.Object, "Period"); period != e.period {
		e.ticker.Cancel()
		if e.period = period; period > 0 {
			e.ticker = e.Every(period, engine.Notify(func(e *Effect) { e.execute("OnPeriod") }))
		}
	}
	// Made after the ticker, so a period that ends with the effect still counts.
	e.expiry.Cancel()
	if remaining := e.remaining(); !math.IsInf(remaining, 1) {
		e.expiry = e.After(remaining, engine.Notify((*Effect).Remove))
	}
}

func (e *Effect) endsAt() float64 { return e.started + e.duration() }

func (e *Effect) remaining() float64 {
	if e.cause != nil {
		return e.startedByClock + e.duration() - e.system.clock.Time()
	}
	return e.endsAt() - e.system.now()
}

func (e *Effect) followChange() {
	if s := e.system; s != nil && slices.Contains(s.effects, e) {
		e.schedule()
		s.settle(e.source())
	}
}

// addTo adds what the effect does to one attribute.
func (e *Effect) addTo(m *modifier, attribute string) {
	stacks := e.Read(effectStacks).Float()
	find := func(setting string) (float64, bool) {
		value, _ := e.Setting(setting).(schema.Value).Collection().Get(schema.String(attribute))
		return bounded(value.Float()), !value.IsNil()
	}
	if value, found := find("Add"); found {
		m.add += value * e.Read(effectMagnitude).Float() * stacks
	}
	if value, found := find("Multiply"); found {
		m.multiply(math.Pow(value, stacks))
	}
	if value, found := find("Override"); found {
		m.override, m.overridden = value, true
	}
}

// execute changes the bases for good.
func (e *Effect) execute(hook string) {
	for _, a := range e.system.attributes {
		var m modifier
		if e.addTo(&m, a.Name); m != (modifier{}) {
			e.system.changeBase(a.Name, m)
		}
	}
	e.system.publish(e.source())
	e.tell(hook)
}

// tell follows a published change with its cue, the effect's own hook and the listeners, any of which may end the actor.
func (e *Effect) tell(hook string) {
	e.system.sendCue(&e.Object, e.source(), e.Read(effectMagnitude).Float())
	e.Call(hook)
	e.system.announce()
}

// Remove ends the effect, with all its stacks. Doing so twice is harmless.
func (e *Effect) Remove() {
	if s := e.system; s != nil && e.IsValid() {
		s.removeEffects(func(other *Effect) bool { return other == e })
	}
}

// removeEffects reports whether it removed any.
func (s *System) removeEffects(goes func(*Effect) bool) bool {
	gone := s.detachEffects(goes)
	if len(gone) > 0 {
		s.publish(nil)
		endEffects(gone)
		s.announce()
	}
	return len(gone) > 0
}

func (s *System) detachEffects(goes func(*Effect) bool) (gone []*Effect) {
	for _, e := range slices.Backward(s.effects) {
		if goes(e) {
			gone, s.effects = append(gone, e), without(s.effects, e)
			s.touch(e.Class())
		}
	}
	return gone
}

func endEffects(gone []*Effect) {
	for _, e := range gone {
		e.Call("OnRemoved")
		e.life.Cancel()
	}
}

// RemoveEffect removes the effects of a class and of its subclasses, and reports whether there were any.
func (s *System) RemoveEffect(class *engine.Class) (bool, error) {
	if err := s.checkMayChange("change the effects"); err != nil {
		return false, err
	}
	return s.removeEffects(func(e *Effect) bool { return e.IsA(class) }), nil
}

// RemoveEffectsWithTag removes the effects that grant tag or one below it, and reports whether there were any.
func (s *System) RemoveEffectsWithTag(tag string) (bool, error) {
	if err := s.checkMayChange("change the effects"); err != nil {
		return false, err
	}
	return s.removeEffects(func(e *Effect) bool {
		return slices.ContainsFunc(tagsOf(&e.Object, "GrantedTags"), func(granted string) bool { return matchesAny(granted, []string{tag}) })
	}), nil
}

// EffectState is what the server and the owner know of a lasting effect.
type EffectState struct {
	ClassID, Name string
	Stacks        int
	// Remaining is in seconds, and may be infinite.
	Remaining float64
}

// noEnd stands for infinity in what is sent.
const noEnd = -1

// Effects returns the lasting effects, oldest first. A client sees only those of an actor that it owns.
func (s *System) Effects() []EffectState {
	list := s.Read(systemEffects).Collection()
	states := make([]EffectState, list.Len())
	for i := range states {
		record := list.At(i)
		states[i] = EffectState{fieldOf(record, "Class").Text(), fieldOf(record, "Name").Text(), fieldOf(record, "Stacks").Int(), math.Inf(1)}
		if endsAt := fieldOf(record, "EndsAt").Float(); endsAt != noEnd {
			states[i].Remaining = max(0, endsAt-s.now())
		}
	}
	if s.client != nil {
		return s.client.predictEffects(states)
	}
	return states
}

func (s *System) publishEffects() {
	if len(s.effects) == 0 && s.Read(systemEffects).Collection().Len() == 0 {
		return
	}
	records := make([]any, len(s.effects))
	for i, e := range s.effects {
		endsAt := e.endsAt()
		if math.IsInf(endsAt, 1) {
			endsAt = noEnd
		}
		records[i] = map[string]any{"Class": e.Class().ID(), "Name": e.Class().Name(), "Stacks": e.Read(effectStacks), "EndsAt": endsAt}
	}
	s.Store(systemEffects, records)
}
