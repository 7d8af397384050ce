package ability

import (
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// A cue is unreliable, so it may come this many seconds after the snapshot of its frame, or never.
const cueGrace = 0.5

// playedCue is one that a client has played ahead of the server, and whose copy from there it will skip.
//
// The copy is known by its tag and its actor, and not by a key. So cues cross the network as they always have,
// and one that only the server's side of an ability sends is still heard.
type playedCue struct {
	tag string
	// actor reads nil if the server's copy would name another, or none.
	actor  schema.Value
	client *client
	cause  *request
	at     stamp
	// until is the engine's time after which no copy is expected.
	until float64
}

type playedCues []playedCue

func (p *predictingSystems) skipsCue(cue engine.Cue) bool {
	if s := p.current; s != nil && s.IsPredicting() {
		if s.isTakingBack() {
			return true
		}
		played := playedCue{tag: cue.Tag, client: s.client, cause: s.current, at: s.client.stampChange(), until: math.Inf(1)}
		if a, found := engine.As[*engine.Actor](cue.Actor.Ref()); found && a.IsProxy() {
			played.actor = cue.Actor
		}
		p.played = append(p.played, played)
		return false
	}
	p.played.dropExpired()
	at := slices.IndexFunc(p.played, func(played playedCue) bool {
		return played.tag == cue.Tag && (played.actor.IsNil() || played.actor.Equal(cue.Actor))
	})
	if at >= 0 {
		p.played = slices.Delete(p.played, at, at+1)
	}
	return at >= 0
}

func (cues *playedCues) dropExpired() {
	*cues = slices.DeleteFunc(*cues, func(played playedCue) bool { return played.client.Engine().Time() > played.until })
}

// settle starts the last wait for the cues that the server has come past.
func (cues *playedCues) settle(c *client, acked stamp) {
	cues.dropExpired()
	for i, played := range *cues {
		if played.client == c && acked.covers(played.at) {
			(*cues)[i].until = min(played.until, c.Engine().Time()+cueGrace)
		}
	}
}

func (cues *playedCues) forget(r *request) {
	*cues = slices.DeleteFunc(*cues, func(played playedCue) bool { return played.cause == r })
}
