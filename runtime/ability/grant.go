package ability

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
)

// grant is one giving of a set.
type grant struct{ set *resolvedSet }

const maxGrants = 256

// giveAll gives sets to an actor on its authority, and adds a system if it has none.
func giveAll(a *engine.Actor, sets ...*resolvedSet) (takeBack func(), err error) {
	if !a.HasAuthority() || a.IsEnding() || len(sets) == 0 {
		return func() {}, nil
	}
	s := Of(a)
	if s == nil {
		c, err := a.AddComponent(engine.ComponentSpec{Class: SystemClass})
		if err != nil {
			return func() {}, err
		}
		s, _ = engine.As[*System](c)
		s.implicit = true
	}
	var given []*engine.Handle
	for _, set := range sets {
		handle, giveErr := s.give(set)
		given, err = append(given, handle), errors.Join(err, giveErr)
	}
	return func() {
		for _, handle := range slices.Backward(given) {
			handle.Cancel()
		}
	}, err
}

// GiveSet gives the set that ref means, until the handle is cancelled. One that a module names follows reloads.
func (s *System) GiveSet(ref experience.Ref) (*engine.Handle, error) {
	if err := s.checkAuthority("change the ability sets"); err != nil {
		return nil, err
	}
	director := experience.DirectorOf(s.World())
	if director == nil {
		return nil, errors.New("no experience runs in this world, so there is nowhere to look up a set")
	}
	set, err := resolveRef(director.Resolver(), ref)
	if set == nil {
		return nil, cmp.Or(err, errors.New("expected an AbilitySet, got nothing"))
	}
	given, err := s.give(set)
	if err != nil {
		given.Cancel()
		return nil, err
	}
	follow := director.OnEdited.Add(&s.Object, engine.Func(func(*System, []any) (any, error) {
		edited, err := resolveRef(director.Resolver(), ref)
		if edited != nil && edited.key != set.key {
			given.Cancel()
			set = edited
			given, err = s.give(set)
		}
		return nil, err
	}))
	return s.Own(func() {
		follow.Cancel()
		given.Cancel()
	}), nil
}

func (s *System) give(set *resolvedSet) (*engine.Handle, error) {
	if len(s.grants) == maxGrants {
		return nil, fmt.Errorf("%s has %d ability sets, which is the most it may have", s.Owner().Name(), maxGrants)
	}
	g := &grant{set}
	handle := s.Own(func() { s.takeBack(g) })
	if s.isEnding() {
		return handle, nil
	}
	s.grants = append(s.grants, g)
	s.matchAttributes()
	s.matchAbilities()
	if slices.ContainsFunc(set.abilities, func(b resolvedBinding) bool { return b.input != "" }) {
		s.NextTick(engine.Notify(func(s *System) { s.warnOfInputs(set) })) // a new pawn has no controller yet
	}
	var added []*Effect
	var err error
	for _, class := range set.effects {
		e, effectErr := s.newEffect(class, nil)
		if err = errors.Join(err, effectErr); effectErr == nil {
			e.grant = g
			e.schedule()
			added, s.effects = append(added, e), append(s.effects, e)
		}
	}
	s.publishRestored()
	for _, e := range added {
		e.Call("OnApplied")
	}
	s.announce()
	return handle, err
}

// warnOfInputs speaks of a binding that can never fire. An action that is only absent may yet come with a feature.
func (s *System) warnOfInputs(set *resolvedSet) {
	pawn, isPawn := engine.As[*gameplay.Pawn](s.Owner())
	if !isPawn || pawn.Controller() == nil {
		return
	}
	isLocal := map[string]bool{}
	for _, config := range slices.Backward(pawn.Controller().InputConfigs()) {
		for _, action := range config.Actions {
			isLocal[action.Name] = action.Local
		}
	}
	for _, b := range set.abilities {
		local, found := isLocal[b.input]
		bound := fmt.Sprintf("%s is bound to the input action %q", b.class.ID(), b.input)
		if local {
			s.Engine().Warn(b.class.ID(), bound+", which is Local, so a client never sends it")
		} else if hint := suggest.Hint(b.input, slices.Collect(maps.Keys(isLocal))); !found && b.input != "" && hint != "" {
			s.Engine().Warn(b.class.ID(), bound+", which does not exist"+hint)
		}
	}
}

func (s *System) takeBack(g *grant) {
	if s.isEnding() {
		return
	}
	s.park()
	s.grants = without(s.grants, g)
	s.matchAttributes()
	effects := s.detachEffects(func(e *Effect) bool { return e.grant == g })
	abilities := s.matchAbilities()
	s.publishRestored()
	for _, lost := range abilities {
		if lost.running != nil {
			lost.running.Cancel()
		}
	}
	endEffects(effects)
	s.announce()
	if s.implicit && len(s.grants) == 0 {
		// Not at once: a reload takes an edited set back and gives it again, and listeners should stay.
		s.NextTick(engine.Notify(func(s *System) {
			if len(s.grants) == 0 {
				s.End(engine.RemovedFromWorld)
			}
		}))
	}
}

// matchAbilities makes the abilities those that the grants name, and returns the ones that are lost.
func (s *System) matchAbilities() (lost []*granted) {
	lost, s.abilities = s.abilities, nil
	for _, g := range s.grants {
		for _, binding := range g.set.abilities {
			held := s.findAbility(binding.class.ID())
			if held == nil {
				if at := slices.IndexFunc(lost, func(old *granted) bool { return old.class == binding.class }); at >= 0 {
					held = lost[at]
					held.inputs, lost = nil, without(lost, held)
				} else {
					held = s.newGranted(binding.class)
				}
				s.abilities = append(s.abilities, held)
			}
			if binding.input != "" {
				held.inputs = append(held.inputs, binding.input)
			}
		}
	}
	for _, g := range lost {
		g.inputs = nil
	}
	for _, g := range slices.Concat(lost, s.abilities) {
		g.held = slices.DeleteFunc(g.held, func(action string) bool { return !slices.Contains(g.inputs, action) })
		s.repeatIfHeld(g)
	}
	s.publishAbilityNames()
	if director := experience.DirectorOf(s.World()); director != nil && s.followsEdits == nil && len(s.abilities) > 0 {
		// An edited Cost changes what an ability lacks, though its set is the same.
		s.followsEdits = director.OnEdited.Add(&s.Object, engine.Notify((*System).publishAbilities))
	}
	if s.Engine().NetMode() != engine.Client && slices.ContainsFunc(s.abilities, func(g *granted) bool { return isPredicted(g.class) }) {
		s.sendsSnapshots = true
	}
	return lost
}

func (s *System) newGranted(class *engine.Class) *granted {
	g := &granted{class: class}
	if class.SettingValue("ActivateOnGrant") == true {
		s.activateInPlay(g)
	}
	return g
}

// activateInPlay waits a frame, since a pawn gets its sets in the middle of its spawn.
func (s *System) activateInPlay(g *granted) {
	s.NextTick(engine.Notify(func(s *System) {
		switch {
		case !slices.Contains(s.abilities, g):
		case s.HasBegunPlay():
			s.activateOrTell(g, nil)
		default:
			s.activateInPlay(g)
		}
	}))
}

// parking remembers written bases until the next frame. A reload takes edited sets back and gives
// them again within one, and what that removed or clamped on the way returns.
type parking struct {
	frame uint64
	bases map[string]parkedBase
}

type parkedBase struct {
	base    float64
	written bool
	// left is the base as the sets' own changes left it. One that differs has been changed by the game since.
	left float64
}

func (s *System) park() {
	if frame := s.Engine().Frame(); s.parked.bases == nil || s.parked.frame != frame {
		s.parked = parking{frame, map[string]parkedBase{}}
	}
	for _, a := range s.attributes {
		if old, found := s.parked.bases[a.Name]; !found || old.left != a.base {
			s.parked.bases[a.Name] = parkedBase{a.base, a.written, a.base}
		}
	}
}

// publishRestored is publish for a change of sets.
func (s *System) publishRestored() {
	if s.parked.frame != s.Engine().Frame() {
		s.parked = parking{}
	}
	for _, a := range s.attributes {
		if p := s.parked.bases[a.Name]; p.written && (!a.written || a.base == p.left) {
			a.setBase(p.base)
		}
	}
	s.publish(nil)
	for _, a := range s.attributes {
		if p, found := s.parked.bases[a.Name]; found {
			p.left = a.base
			s.parked.bases[a.Name] = p
		}
	}
}
