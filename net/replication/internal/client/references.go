package client

import (
	"cmp"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/schema"
)

// referrerIndex finds the objects that have a Ref to an ID. A Ref reads as nil while its target is
// absent, so it has to be written again when the target arrives.
type referrerIndex map[uint64]map[*proxy]struct{}

// byName is the key of the Refs whose targets are found by a name: placed actors, and default components.
// Any new object may be one of those.
const byName = 0

func refKey(target schema.Referent) uint64 {
	address := target.(codec.Address)
	if address.Component != "" {
		return byName
	}
	return address.ID
}

// update lists a proxy under what its values refer to now.
func (index referrerIndex) update(p *proxy) {
	index.remove(p)
	for _, value := range p.source.Values {
		codec.EachRef(value, func(target schema.Referent) {
			key := refKey(target)
			if index[key] == nil {
				index[key] = map[*proxy]struct{}{}
			}
			index[key][p] = struct{}{}
			p.refTargets = append(p.refTargets, key)
		})
	}
}

// remove may be given nil.
func (index referrerIndex) remove(p *proxy) {
	if p == nil {
		return
	}
	for _, key := range p.refTargets {
		delete(index[key], p)
		if len(index[key]) == 0 {
			delete(index, key)
		}
	}
	p.refTargets = p.refTargets[:0]
}

// markRefsTo marks the older objects' fields that refer to new objects as dirty.
func (c *Client) markRefsTo(isNew objectSet) {
	var referrers []*proxy
	collect := func(key uint64) {
		for p := range c.referrers[key] {
			if !isNew[p.source] && !p.actor.IsRemoved {
				referrers = append(referrers, p)
			}
		}
	}
	collect(byName)
	for o := range isNew {
		collect(o.ID)
	}
	// The order decides that of the OnReps, so it must not be a map's.
	slices.SortFunc(referrers, func(a, b *proxy) int { return cmp.Compare(a.source.ID, b.source.ID) })

	for _, p := range slices.Compact(referrers) {
		for at, value := range p.source.Values {
			codec.EachRef(value, func(target schema.Referent) {
				if key := refKey(target); key == byName || isNew[c.mirror.Find(key)] {
					p.source.Dirty.Add(at)
					c.mirror.MarkChanged(p.actor)
				}
			})
		}
	}
}
