package ability

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/tags"
)

// HasTag reports whether the system holds tag, or one below it.
func (s *System) HasTag(tag string) bool {
	held := s.Read(systemTags).Collection()
	for i := range held.Len() {
		if tags.Matches(held.At(i).Text(), tag) {
			return true
		}
	}
	return false
}

// AddTag gives a tag that stays until RemoveTag has been called as often.
func (s *System) AddTag(tag string) error { return s.countTag(tag, 1) }

// RemoveTag undoes one AddTag. It leaves alone what a set, an effect or an ability grants.
func (s *System) RemoveTag(tag string) error { return s.countTag(tag, -1) }

const maxLooseTags = 1024

func (s *System) countTag(tag string, change int) error {
	if err := s.checkMayChange("change the tags"); err != nil {
		return err
	}
	if err := tags.Check(tag); err != nil {
		return err
	}
	if change > 0 && s.looseTags[tag] == 0 && len(s.looseTags) >= maxLooseTags {
		return fmt.Errorf("%s has %d added tags, which is the most it may have", s.Owner().Name(), maxLooseTags)
	}
	s.change(func() {
		switch count := s.looseTags[tag] + change; {
		case count <= 0:
			delete(s.looseTags, tag)
		case s.looseTags == nil:
			s.looseTags = map[string]int{tag: count}
		default:
			s.looseTags[tag] = count
		}
	})
	s.settle(nil)
	return nil
}

func (s *System) publishTags() {
	var held []string
	if s.client != nil {
		held = s.client.serverTags()
	}
	for tag := range s.looseTags {
		held = append(held, tag)
	}
	for _, g := range s.grants {
		held = append(held, g.set.tags...)
	}
	for _, e := range s.effects {
		held = append(held, tagsOf(&e.Object, "GrantedTags")...)
	}
	for _, g := range s.abilities {
		if g.running != nil {
			held = append(held, tagsOf(&g.running.Object, "GrantedTags")...)
		}
	}
	slices.Sort(held)
	if held, old := slices.Compact(held), texts(s.Read(systemTags)); !slices.Equal(held, old) {
		s.Store(systemTags, held)
		s.noteTags(old)
	}
}

func (s *System) noteTags(old []string) {
	held := texts(s.Read(systemTags))
	for _, tag := range old {
		if _, kept := slices.BinarySearch(held, tag); !kept {
			s.note("OnTagChanged", tag, false)
		}
	}
	for _, tag := range held {
		if _, had := slices.BinarySearch(old, tag); !had {
			s.note("OnTagChanged", tag, true)
		}
	}
}

func matchesAny(tag string, queries []string) bool {
	return slices.ContainsFunc(queries, func(query string) bool { return tags.Matches(tag, query) })
}

// cancelByTag ends the abilities and effects that a new tag cancels.
func (s *System) cancelByTag(tag string) {
	for _, g := range s.abilities {
		if a := g.running; a != nil && matchesAny(tag, tagsOf(&a.Object, "CancelledByTags")) {
			a.Cancel()
		}
	}
	s.removeEffects(func(e *Effect) bool { return matchesAny(tag, tagsOf(&e.Object, "CancelledByTags")) })
}

// tagSettings are those that abilities and effects share.
var tagSettings = []engine.Setting{
	tagsSetting("GrantedTags"), tagsSetting("RequiredTags"), tagsSetting("BlockedByTags"), tagsSetting("CancelledByTags"),
}

// checkTags says why the system's tags keep an ability or an effect from starting, or returns nil.
func (s *System) checkTags(class *engine.Class) *Failure {
	for _, setting := range [...]string{"BlockedByTags", "CancelledByTags"} {
		for _, tag := range class.SettingValue(setting).([]string) {
			if s.HasTag(tag) {
				return &Failure{Blocked, tag}
			}
		}
	}
	for _, tag := range class.SettingValue("RequiredTags").([]string) {
		if !s.HasTag(tag) {
			return &Failure{MissingTag, tag}
		}
	}
	return nil
}
