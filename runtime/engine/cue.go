package engine

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/runtime/tags"
)

// Cue is a passing event for players to see or hear, such as a shot. It carries no game state.
// Every actor can carry one to clients; package display sends them and listens to them.
type Cue struct {
	Tag       string
	Location  geom.Vector
	Magnitude float64
	// Actor is where it happened and Source who caused it. Both are Refs, and may read nil.
	Actor, Source schema.Value
	// Data is a JSON object of up to MaxCueData bytes, or empty. Package display writes and reads it.
	Data string
	// Serial rises with each cue that a machine hears, and Time is the world's time then.
	Serial uint64
	Time   float64
}

// A world keeps so many cues, each for so many seconds.
const (
	maxRecentCues = 256
	cueLifetime   = 2
)

var cueRPC = schema.RPC{Name: "MulticastCue", Kind: schema.MulticastRPC, Unreliable: true, Params: []*schema.Type{
	{Kind: schema.KindString, MaxLength: tags.MaxLength, Accept: tags.Check}, locationType,
	{Kind: schema.KindFloat, Precision: 0.01}, refType, refType,
}}

// MaxCueData keeps a cue within one packet.
const MaxCueData = 512

// dataCueRPC is a call of its own, since clients that know MulticastCue rely on its arguments.
var dataCueRPC = schema.RPC{Name: "MulticastCueWithData", Kind: schema.MulticastRPC, Unreliable: true,
	Params: append(slices.Clone(cueRPC.Params), &schema.Type{Kind: schema.KindString, MaxLength: MaxCueData})}

// Call returns the RPC and the arguments that carry the cue.
func (c Cue) Call() (*schema.RPC, []schema.Value) {
	args := []schema.Value{schema.String(c.Tag), schema.Vector(c.Location), schema.Float(c.Magnitude), c.Actor, c.Source}
	if c.Data != "" {
		return ActorClass.layout.RPC(dataCueRPC.Name), append(args, schema.String(c.Data))
	}
	return ActorClass.layout.RPC(cueRPC.Name), args
}

type cueLog struct {
	recent []Cue
	heard  Event
}

func receiveCue(o *Object, args []any) (any, error) {
	e, w := o.engine, o.world
	if e.netMode == DedicatedServer {
		return nil, nil
	}
	v := valuesOf(args)
	e.serial++
	cue := Cue{Tag: v[0].Text(), Location: v[1].Vector(), Magnitude: v[2].Float(), Actor: v[3], Source: v[4], Serial: e.serial, Time: w.Time()}
	if len(v) == len(dataCueRPC.Params) {
		cue.Data = v[5].Text()
	}
	for _, observer := range w.observers {
		if observer.SkipsCue != nil && observer.SkipsCue(cue) {
			return nil, nil
		}
	}
	kept := w.RecentCues()
	w.cues.recent = append(kept[max(0, len(kept)-maxRecentCues+1):], cue)
	w.cues.heard.Broadcast(cue)
	return nil, nil
}

// RecentCues returns the cues of the last moments, oldest first. A dedicated server has none. Do not change them.
func (w *World) RecentCues() []Cue {
	if first := slices.IndexFunc(w.cues.recent, func(c Cue) bool { return w.Time()-c.Time < cueLifetime }); first >= 0 {
		return w.cues.recent[first:]
	}
	return nil
}

// OnCue is broadcast with each Cue that this machine hears.
func (w *World) OnCue() *Event { return &w.cues.heard }
