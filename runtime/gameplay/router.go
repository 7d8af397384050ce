package gameplay

import (
	"maps"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/tags"
)

// Router carries messages between objects of one machine that do not know each other.
// A listener to a tag hears the tags below it too.
type Router struct {
	channels map[string]*engine.Event
	// sweepAt is the count of channels at which those without a listener are next dropped.
	sweepAt int
}

// Listen calls m for owner with the tag and the payload of each message, until owner ends.
func (r *Router) Listen(owner *engine.Object, tag string, m engine.Method) (*engine.Handle, error) {
	if err := tags.Check(tag); err != nil {
		return nil, err
	}
	if r.channels == nil {
		r.channels = map[string]*engine.Event{}
	}
	if len(r.channels) >= r.sweepAt {
		maps.DeleteFunc(r.channels, func(_ string, channel *engine.Event) bool { return !channel.IsBound() })
		r.sweepAt = 2*len(r.channels) + 16
	}
	if r.channels[tag] == nil {
		r.channels[tag] = &engine.Event{}
	}
	return r.channels[tag].Add(owner, m), nil
}

// Broadcast calls the listeners of tag, and then those of each tag above it.
func (r *Router) Broadcast(tag string, payload ...any) error {
	if err := tags.Check(tag); err != nil {
		return err
	}
	args := append([]any{tag}, payload...)
	for above := range tags.Lineage(tag) {
		if channel := r.channels[above]; channel != nil {
			channel.Broadcast(args...)
		}
	}
	return nil
}
