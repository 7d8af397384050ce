package ability

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// A request that comes a little early waits up to this many seconds. Jitter and lost moves make honest ones early,
	// and waiting gives a dishonest one nothing.
	maxEarly = 0.5
	// More requests than this are not kept waiting.
	maxQueuedRequests = 32
)

// server is the authority's side of one client's predictions. It trusts nothing in a request.
type server struct {
	*System
	viewer engine.Viewer
	// queue is in the order of keys.
	queue []*request
	// received is the highest key that has come, and handled the highest that has had its turn, at the player's time handledAt.
	received, handled int
	handledAt         float64
}

func (s *System) takeRequest(r *request, isReliable bool) {
	if !s.Owner().HasAuthority() {
		return
	}
	s.checkSession()
	switch {
	case r.kind == askRequest && isReliable:
		s.takeAsk(r.classID, r.arguments)
	case r.kind == startRequest && isReliable:
		s.startSession(r.key)
	case s.server == nil || r.key <= s.server.received:
	case isReliable || r.key == s.server.received+1: // a repeat must not overtake an earlier request
		s.server.enqueue(r)
	}
}

func (s *System) startSession(key int) {
	viewer := s.Owner().OwningViewer()
	if viewer == nil || !s.sendsSnapshots {
		return
	}
	s.startClock()
	s.server = &server{System: s, viewer: viewer, received: key, handled: key, handledAt: s.clock.Time()}
	s.resetInput()
}

// checkSession ends the session when the actor changes hands or its player drops.
func (s *System) checkSession() {
	if old := s.server; old != nil && (old.viewer != s.Owner().OwningViewer() || old.viewer.Connection() == nil) {
		s.server = nil
		s.endedSessions++
		s.resetInput()
	}
}

// resetInput follows a change in who starts predicted abilities.
func (s *System) resetInput() {
	for _, g := range s.abilities {
		g.setHeldByRequest(false)
		s.repeatIfHeld(g)
	}
	s.publishSnapshot()
}

func (g *granted) setHeldByRequest(isHeld bool) {
	g.isHeldByRequest = isHeld
	if a := g.running; a != nil && a.cause != nil {
		a.setInputHeld(isHeld)
	}
}

func (s *server) enqueue(r *request) {
	if len(s.queue) == maxQueuedRequests {
		s.handleOldest()
	}
	s.received = r.key
	s.queue = append(s.queue, r)
	comeDue := func() {
		r.isDue, r.dueAt = true, s.clock.Time()
		s.handleDue()
	}
	if timeline := prediction.Of(s.Owner()); timeline != nil && r.command != 0 {
		timeline.Schedule(r.command, comeDue, func() { r.isDue, r.dueAt = true, s.clock.Time() })
	} else {
		r.isDue, r.dueAt = true, s.clock.Time()
	}
}

func (s *server) handleDue() {
	for s.server == s && !s.isEnding() && len(s.queue) > 0 && s.queue[0].isDue && !s.isEarly(s.queue[0]) {
		s.handleOldest()
	}
}

// isEarly reports whether an activation is kept out only by an earlier prediction that is about to end.
func (s *server) isEarly(r *request) bool {
	g, patience := s.findAbility(r.classID), r.dueAt+maxEarly-s.clock.Time()
	if g == nil || r.kind != pressRequest && r.kind != callRequest || patience <= 0 {
		return false
	}
	outer := s.current
	s.current = r // so that cooldowns go by the player's clock
	defer func() { s.current = outer }()
	switch failure := s.check(g); {
	case failure == nil:
		return false
	case failure.Reason == Cooldown:
		return s.cooldownLeft(g.class) <= patience
	case failure.Reason == Active:
		return g.running != nil && g.running.cause != nil
	default:
		return failure.Reason == Blocked && s.hasPredictedTag(failure.Detail)
	}
}

func (s *server) hasPredictedTag(tag string) bool {
	grants := func(o *engine.Object) bool {
		return slices.ContainsFunc(tagsOf(o, "GrantedTags"), func(granted string) bool { return matchesAny(granted, []string{tag}) })
	}
	return slices.ContainsFunc(s.effects, func(e *Effect) bool { return e.cause != nil && grants(&e.Object) }) ||
		slices.ContainsFunc(s.abilities, func(g *granted) bool { return g.running != nil && g.running.cause != nil && grants(&g.running.Object) })
}

func (s *server) handleOldest() {
	r := s.queue[0]
	s.queue = slices.Delete(s.queue, 0, 1)
	s.handled, s.handledAt = r.key, s.clock.Time()
	g := s.findAbility(r.classID)
	var failure *Failure
	s.runAs(r, func() {
		if g != nil && (r.kind == pressRequest || r.kind == holdRequest || r.kind == releaseRequest) {
			g.setHeldByRequest(r.kind != releaseRequest)
		}
		if r.kind == pressRequest || r.kind == callRequest {
			failure = s.activateFor(r, g)
		}
	})
	if failure == nil || s.isEnding() {
		return
	}
	s.send(clientRefusedRPC, schema.Int(r.key), schema.String(nameOf(r.classID)), schema.String(string(failure.Reason)), schema.String(failure.Detail))
	if failure.Reason != NotGranted { // that name is the client's own text, so the server's listeners do not hear it
		s.fail(g.class.Name(), failure, false)
	}
}

func (s *server) activateFor(r *request, g *granted) *Failure {
	if g == nil || !isPredicted(g.class) || !s.mayRequest(r, g) {
		return &Failure{Reason: NotGranted}
	}
	args, failure := r.arguments.unpack(g.class)
	if failure != nil {
		return failure
	}
	last := s.predictedCooldowns[g.class]
	failure = s.activate(g, args)
	// One that waited for the cooldown starts the next where that ended. Otherwise each wait would be rounded up
	// to a whole frame, and a held button would fall further and further behind.
	if next := s.predictedCooldowns[g.class]; next.key == r.key && r.isDue && r.dueAt < last.readyAt {
		next.readyAt -= max(0, s.handledAt-last.readyAt)
		s.predictedCooldowns[g.class] = next
	}
	return failure
}

// mayRequest allows a client what it could have had without prediction.
func (s *server) mayRequest(r *request, g *granted) bool {
	if r.kind == callRequest {
		return g.class.SettingValue("ClientCanActivate") == true
	}
	controller := s.controller()
	if controller == nil || r.arguments.size() > 0 {
		return false
	}
	configs := controller.InputConfigs()
	return slices.ContainsFunc(g.inputs, func(name string) bool {
		action := gameplay.FindAction(configs, name)
		return action != nil && !action.Local
	})
}

func (s *System) controller() *gameplay.Controller {
	if pawn, isPawn := engine.As[*gameplay.Pawn](s.Owner()); isPawn {
		return pawn.Controller()
	}
	return nil
}
