package ability

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
)

// predictionState is the part of a System that only predicted abilities use.
type predictionState struct {
	// client is set on the machine that predicts, and server on the authority while that goes on.
	client *client
	server *server
	// clock is the player's. It is nil until the first of those is set, and then runs for as long as the system lives.
	clock              *engine.Clock
	predictedCooldowns map[*engine.Class]predictedCooldown
	// current is the request whose code is running, or nil.
	current *request

	sendsSnapshots bool
	endedSessions  int
}

// predictingSystems is what a world knows of prediction.
type predictingSystems struct {
	// all holds the systems that have a clock. It is copied when it shrinks.
	all []*System
	// current is the one whose predicted code is running, or nil.
	current *System
	played  playedCues
}

func predictingSystemsOf(w *engine.World) *predictingSystems {
	return engine.Service(w, func(w *engine.World) *predictingSystems {
		p := &predictingSystems{}
		w.Observe(engine.Observer{ActorInitializing: p.noteSpawn, SkipsCue: p.skipsCue})
		w.EachFrame(engine.InputPhase, func(dt float64) {
			for _, s := range p.all {
				if !s.isEnding() {
					s.beginFrame(dt)
				}
			}
		})
		return p
	})
}

func (s *System) startClock() {
	if s.clock != nil {
		return
	}
	s.clock, s.predictedCooldowns = &engine.Clock{}, map[*engine.Class]predictedCooldown{}
	p := predictingSystemsOf(s.World())
	p.all = append(slices.Clip(p.all), s)
	stopFollowing := prediction.Follow(s.Owner(), s.step)
	s.Own(func() {
		stopFollowing()
		p.all = without(p.all, s)
	})
}

func (s *System) beginFrame(dt float64) {
	if s.Owner().HasAuthority() {
		s.checkSession()
	} else {
		s.updateClient()
	}
	if !prediction.HasCommands(s.Owner()) {
		s.step(dt)
	}
}

// step lets the player's time pass: before each move, or in each frame for an actor that has no moves.
func (s *System) step(seconds float64) {
	if s.server != nil {
		s.server.handleDue()
	}
	s.clock.Advance(seconds)
}

// IsPredicting reports whether this is a client, in the middle of code that it runs ahead of the server.
func (s *System) IsPredicting() bool { return s.client != nil && s.current != nil }

// isTakingBack reports whether a client is ending something on the server's word. The server has run those hooks
// already, and their results are on their way, so here they change nothing.
func (s *System) isTakingBack() bool { return s.IsPredicting() && s.client.isReconciling }

// isLeftToClient reports whether input starts an ability on a predicting client, and not here.
func (s *System) isLeftToClient(g *granted) bool {
	return s.client != nil || s.server != nil && isPredicted(g.class)
}

// bindTo makes all that an ability or an effect does from now on part of a request, or with nil, of none.
func (s *System) bindTo(r *request, o *engine.Object) {
	if r == nil {
		o.SetPrediction(nil, nil)
		return
	}
	o.SetPrediction(s.clock, func(call func()) { s.runAs(r, call) })
}

// runAs runs game code as part of a request.
func (s *System) runAs(r *request, gameCode func()) {
	p := predictingSystemsOf(s.World())
	if s.current == r && p.current == s {
		gameCode()
		return
	}
	outer, outerSystem := s.current, p.current
	s.current, p.current = r, s
	defer func() { s.current, p.current = outer, outerSystem }()
	if s.client != nil {
		s.client.allowMovement(r, gameCode)
		return
	}
	gameCode()
	if outer == nil {
		s.publishSnapshot() // for its stamp, even if nothing has changed
	}
}

// change changes bases or loose tags. A client keeps it, to make it again on top of each snapshot that lacks it.
func (s *System) change(apply func()) {
	if s.isTakingBack() {
		return
	}
	apply()
	if c := s.client; c != nil {
		c.changes = append(c.changes, change{s.current, c.stampChange(), apply})
	}
}

// touch notes that a client has started or ended an ability or an effect, so older snapshots are wrong about it.
func (s *System) touch(class *engine.Class) {
	if c := s.client; c != nil && !c.isReconciling {
		c.touched[class.ID()] = touch{s.current, c.stampChange()}
	}
}
