package engine

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/runtime/tags"
)

// An actor with more tags than this gets a tagIndex.
const maxUnindexedTags = 16

// tagIndex lets an actor with many tags gain, lose and look up one without going through them all.
// Settings.Tags is then written only when it is next read.
type tagIndex struct {
	// order has the tags as they were added, with "" where one has been removed. position finds a tag there.
	order    []string
	position map[string]int
	set      tags.Set
}

// HasTag reports whether the actor has tag, or one below it: "Enemy.Boss" counts as "Enemy".
func (a *Actor) HasTag(tag string) bool {
	if a.extras != nil && a.extras.tags != nil {
		return a.extras.tags.set.Has(tag)
	}
	return slices.ContainsFunc(a.settings.Tags, func(have string) bool { return tags.Matches(have, tag) })
}

// SetTag gives the actor a tag, or takes it away, on this machine.
func (a *Actor) SetTag(tag string, present bool) error {
	if a.extras == nil || a.extras.tags == nil || tag == "" {
		return a.setTagInList(tag, present)
	}
	index := a.extras.tags
	if _, held := index.position[tag]; present && !held && len(index.position) >= schema.DefaultMaxLength {
		return a.setTagInList(tag, present) // This gives the error for a list that is full.
	}
	index.remove(tag)
	if present {
		index.add(tag)
	}
	a.hasUnwrittenTags = true
	return nil
}

func (a *Actor) setTagInList(tag string, present bool) error {
	held := slices.DeleteFunc(slices.Clone(a.Settings().Tags), func(have string) bool { return have == tag })
	if present {
		held = append(held, tag)
	}
	if err := a.SetSetting("Tags", held); err != nil {
		return err
	}
	if len(held) > maxUnindexedTags && !slices.Contains(held, "") {
		index := &tagIndex{position: map[string]int{}}
		for _, each := range held {
			index.add(each)
		}
		a.extras.tags = index
	}
	return nil
}

// writeTags brings the Tags setting up to date with the index.
func (o *Object) writeTags() {
	o.hasUnwrittenTags = false
	o.extras.tags.compact()
	held := slices.Clone(o.extras.tags.order)
	o.extras.ownSettings["Tags"] = held
	o.settings.chosen["Tags"] = held
	o.settings.Tags = held
}

func (x *tagIndex) add(tag string) {
	if _, held := x.position[tag]; !held {
		x.position[tag] = len(x.order)
		x.order = append(x.order, tag)
		x.set.Add(tag)
	}
}

func (x *tagIndex) remove(tag string) {
	at, held := x.position[tag]
	if !held {
		return
	}
	x.order[at] = ""
	delete(x.position, tag)
	x.set.Remove(tag)
	if len(x.order) > 2*len(x.position) {
		x.compact()
	}
}

func (x *tagIndex) compact() {
	if len(x.order) == len(x.position) {
		return
	}
	x.order = slices.DeleteFunc(x.order, func(tag string) bool { return tag == "" })
	for at, tag := range x.order {
		x.position[tag] = at
	}
}
