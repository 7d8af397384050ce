package ability

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// A session starts this many keys after the last that is known, clear of any that are still on their way.
	keyGap = 1000
	// A change that no snapshot has covered for this many seconds is one that the server did not make.
	syncAfter = 0.5
	// The server may still refuse one of this many latest requests.
	maxRemembered = 256
)

// client is the side of the machine that owns the actor. It runs the same code as the server, on the System's own
// fields, which it fills from each snapshot. Its list of abilities has the predicted ones alone.
type client struct {
	*System
	snapshot snapshot
	// lastKey is that of the latest request, which was made at the player's time lastKeyAt.
	lastKey   int
	lastKeyAt float64
	sent      []*request
	// timeline is the last that the actor has had, or nil.
	timeline *prediction.Timeline

	// changes, touched and standIns are what no snapshot has covered yet. Touched is by the ID of a class.
	changes  []change
	touched  map[string]touch
	standIns []standIn
	// lastChange is the stamp of the latest of those, which was made at the player's time lastChangeAt.
	lastChange   stamp
	lastChangeAt float64

	// shownAttributes and shownTags are what the game last saw in those properties, which replication overwrites.
	shownAttributes, shownTags schema.Value
	isReconciling              bool
	isStopped                  bool
}

// updateClient starts and stops predicting as the actor changes hands, and does a frame's work.
func (s *System) updateClient() {
	session := fieldOf(s.Read(systemSnapshot), "Session").Int()
	mayPredict := session != 0 && s.isOwnedHere()
	lastKey := 0
	if c := s.client; c != nil && (!mayPredict || session != c.snapshot.session) {
		lastKey = c.lastKey
		c.stop()
	}
	if s.client == nil && mayPredict && !s.isEnding() {
		s.startClient(lastKey)
	}
	if c := s.client; c != nil {
		c.repeatHeld()
		c.repeatRequests()
		if c.snapshot.acked.key == c.lastKey && !c.snapshot.acked.covers(c.lastChange) && c.clock.Time()-c.lastChangeAt > syncAfter {
			c.tell(&request{kind: syncRequest}, func() {})
		}
	}
}

func (s *System) startClient(lastKey int) {
	c := &client{
		System: s, snapshot: s.readSnapshot(), touched: map[string]touch{}, lastKeyAt: s.clock.Time(),
		shownAttributes: s.Read(systemAttributes).Clone(), shownTags: s.Read(systemTags).Clone(),
	}
	c.lastKey = max(lastKey, c.snapshot.acked.key) + keyGap
	s.client = c
	s.send(serverRequestRPC, (&request{key: c.lastKey, kind: startRequest}).encode()...)
	c.reconcile()
}

// takeInput follows a change in g.held.
func (c *client) takeInput(g *granted, isPress bool) {
	if !c.isOwnedHere() {
		return // the player has just lost the actor, and the server lets go of its input
	}
	if isPress {
		failure := c.predict(&request{kind: pressRequest, classID: g.class.ID()}, g, nil)
		if failure == nil {
			return
		}
		defer c.fail(g.class.Name(), failure, false)
	}
	if isHeld := len(g.held) > 0; isHeld != g.isHeldByRequest {
		r := &request{kind: releaseRequest, classID: g.class.ID()}
		if isHeld {
			r.kind = holdRequest
		}
		c.tell(r, func() { g.setHeldByRequest(isHeld) })
	}
}

// repeatHeld tries in silence.
func (c *client) repeatHeld() {
	for _, g := range c.abilities {
		if len(g.held) > 0 && g.class.SettingValue("RepeatWhileHeld") == true {
			c.predict(&request{kind: pressRequest, classID: g.class.ID()}, g, nil)
		}
	}
}

// predict activates an ability, and tells the server unless it fails here already.
func (c *client) predict(r *request, g *granted, args []any) (failure *Failure) {
	if failure := c.check(g); failure != nil {
		return failure
	}
	c.try(r, func() bool {
		wasHeld := g.isHeldByRequest
		g.isHeldByRequest = wasHeld || r.kind == pressRequest
		if failure = c.activate(g, args); failure != nil {
			g.isHeldByRequest = wasHeld
		}
		return failure == nil
	})
	return failure
}

func (c *client) tell(r *request, gameCode func()) {
	c.try(r, func() bool {
		gameCode()
		return true
	})
}

// try numbers a request and runs its game code. It sends the request if that reports true.
func (c *client) try(r *request, gameCode func() bool) {
	lastKey, lastKeyAt, wasReconciling := c.lastKey, c.lastKeyAt, c.isReconciling
	r.key = lastKey + 1
	c.lastKey, c.lastKeyAt, c.isReconciling = r.key, c.clock.Time(), false
	if timeline := prediction.Of(c.Owner()); timeline != nil {
		c.timeline = timeline
		if r.action = timeline.NewAction(func() { c.repeat(r) }); r.action != nil {
			r.command = r.action.Command
		}
	}
	succeeded := false
	c.runAs(r, func() { succeeded = gameCode() })
	c.isReconciling = wasReconciling
	if succeeded {
		c.sent = append(c.sent[max(0, len(c.sent)-maxRemembered):], r)
		c.send(serverRequestRPC, r.encode()...)
		return
	}
	c.lastKey, c.lastKeyAt = lastKey, lastKeyAt
	c.forget(r)
}

func (c *client) repeat(r *request) {
	if r.repeats++; !c.isStopped && r.key > c.snapshot.acked.key {
		c.send(serverRepeatRPC, r.encode()...)
	}
}

// repeatRequests is for those that have no moves to go with.
func (c *client) repeatRequests() {
	for _, r := range c.sent[max(0, len(c.sent)-maxQueuedRequests):] {
		if r.action == nil && r.repeats < prediction.CommandsPerCall {
			c.repeat(r)
		}
	}
}

// allowMovement lets a request's code change how the actor moves.
func (c *client) allowMovement(r *request, gameCode func()) {
	switch {
	case c.timeline == nil:
		gameCode()
	case c.isReconciling || r.action == nil || !prediction.HasCommands(c.Owner()):
		c.timeline.Discard(gameCode)
	default:
		r.action.Run(gameCode)
	}
}

// takeRefusal takes the arguments of ClientRefused.
func (s *System) takeRefusal(args []schema.Value) {
	if c := s.client; c != nil && s.isOwnedHere() {
		if at := slices.IndexFunc(c.sent, func(r *request) bool { return r.key == args[0].Int() }); at >= 0 {
			c.forget(c.sent[at])
			c.reconcile()
		}
	}
	s.fail(args[1].Text(), &Failure{Reason(args[2].Text()), args[3].Text()}, false)
}
