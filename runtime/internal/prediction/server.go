package prediction

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
)

// All times are in seconds.
const (
	// The server waits this long for late commands. Then it moves the actor by the input actions that it knows.
	maxWait = 0.25
	// Commands that are ahead of the server's clock wait their turn. Jitter may put them maxLead ahead for a moment,
	// but what stays more than steadyLead ahead for leadPatience only delays the player, and is dropped.
	maxLead, steadyLead, leadPatience = 0.25, 0.07, 2
	// More commands or actions than this are not kept waiting, however short.
	maxQueued = 64
	// An actor at rest has its commands acknowledged only this often.
	restingAckInterval = 0.25
)

// server is the authority's side of an actor that a client controls.
//
// A command says how long it lasts, but is paid for with time that has passed on the server.
// So a client can choose how its time is cut up, and never how much of it there is.
type server struct {
	*Timeline
	// viewer is whose commands these are.
	viewer engine.Viewer
	queue  []Command
	// received is the highest number that has come, and done the highest that has been run or dropped.
	received, done int
	scheduled      []scheduledAction
	// credit is the server time that no command has used yet.
	credit float64
	// aheadFor is how long the queue has been longer than steadyLead.
	aheadFor float64
	// clientLeads is set while the client's commands drive the actor.
	clientLeads bool

	// mustAck is set when the client may have predicted something, even if the state is as it was.
	mustAck bool
	acked   *state
	ackedAt float64
}

type scheduledAction struct {
	before    int
	deadline  float64
	run, drop func()
}

func (t *Timeline) serving() *server {
	viewer := t.actor().OwningViewer()
	if t.server != nil && t.server.viewer != viewer {
		t.stopServing()
	}
	if t.server == nil {
		t.server = &server{Timeline: t, viewer: viewer, received: firstCommand - 1, done: firstCommand - 1, mustAck: true}
	}
	return t.server
}

// stopServing makes sure that the next owner is not sent the last one's state.
func (t *Timeline) stopServing() {
	s := t.server
	if s == nil {
		return
	}
	t.server = nil
	t.component.Store(t.slots.number, 0)
	for _, action := range s.scheduled {
		action.drop()
	}
	s.scheduled = nil
}

// Receive takes the arguments of ServerMove.
func (t *Timeline) Receive(args []any) {
	if len(args) != 2 || engine.ValueOf(args[1]).Collection() == nil || t.component == nil || !t.isServing() {
		return
	}
	s, first, commands := t.serving(), engine.ValueOf(args[0]).Int(), engine.ValueOf(args[1]).Collection()
	for i := max(0, s.received+1-first); i < commands.Len(); i++ {
		if len(s.queue) == maxQueued {
			s.dropOldest()
		}
		command := t.mover.Decode(commands.At(i))
		command.Number = first + i
		s.queue = append(s.queue, command)
		s.received, s.clientLeads = command.Number, true
	}
	if t.world == nil { // it does not move here, and the client must learn that
		s.queue, s.done, s.mustAck = s.queue[:0], s.received, true
		t.Acknowledge()
	}
}

// Schedule has the server run a client's action just before the command with that number, as the client did.
// Actions run in the order in which they were scheduled, in the movement phase. One whose command has run already
// comes before the next, and none waits longer than half a second. Drop is called in place of run
// if the actor changes hands or stops moving first.
func (t *Timeline) Schedule(before int, run, drop func()) {
	if t.world == nil || !t.isServing() || len(t.serving().scheduled) == maxQueued {
		drop()
		return
	}
	deadline := t.component.Engine().Time() + maxWait + maxLead
	t.server.scheduled = append(t.server.scheduled, scheduledAction{before, deadline, run, drop})
}

// runActions runs those that come before a command, or have waited long enough.
func (s *server) runActions(command int) {
	now := s.component.Engine().Time()
	for len(s.scheduled) > 0 && (s.scheduled[0].before <= command || s.scheduled[0].deadline <= now || !s.clientLeads) {
		action := s.scheduled[0]
		s.scheduled = slices.Delete(s.scheduled, 0, 1)
		s.mustAck = true
		action.run()
	}
}

// isCurrent is false once game code has taken the component or the player away.
func (s *server) isCurrent() bool { return s.server == s && s.isServing() }

// update runs the commands that a frame's time pays for.
func (s *server) update(dt float64) {
	s.credit += dt
	s.runActions(s.done)
	s.runQueued()
	s.trimQueue(dt)
	if s.credit > maxWait+dt {
		s.clientLeads = false
	}
	for !s.clientLeads && s.credit > 0 && s.isCurrent() {
		seconds := min(dt, s.credit)
		s.credit -= seconds
		if seconds <= 1e-9 {
			break
		}
		if s.tellFollower(seconds); s.isCurrent() {
			s.mover.RunAlone(seconds)
		}
	}
}

func (s *server) runQueued() {
	// The half tick is for rounding, and is owed in the next frame.
	for len(s.queue) > 0 && s.queue[0].Seconds() <= s.credit+0.5/TicksPerSecond && s.isCurrent() {
		command := s.queue[0]
		s.queue = slices.Delete(s.queue, 0, 1)
		s.credit -= command.Seconds()
		s.done = command.Number
		s.mustAck = s.mustAck || !command.IsIdle
		s.runActions(command.Number)
		if s.tellFollower(command.Seconds()); s.isCurrent() {
			s.mover.Run(command, OnServer)
		}
	}
}

func (s *server) trimQueue(dt float64) {
	if s.aheadFor += dt; s.lead() <= steadyLead {
		s.aheadFor = 0
	}
	allowed := maxLead
	if s.aheadFor > leadPatience {
		allowed = steadyLead
	}
	for len(s.queue) > 1 && s.lead() > allowed {
		s.dropOldest()
	}
}

func (s *server) lead() (seconds float64) {
	for _, command := range s.queue {
		seconds += command.Seconds()
	}
	return seconds
}

func (s *server) dropOldest() {
	s.done, s.mustAck = s.queue[0].Number, true
	s.queue[1] = s.mover.Merge(s.queue[0], s.queue[1])
	s.queue = slices.Delete(s.queue, 0, 1)
}

// Acknowledge publishes the state. It is called late in the frame, so that the state holds what game code has done,
// such as a teleport.
func (t *Timeline) Acknowledge() {
	if !t.isServing() {
		return
	}
	s, now := t.serving(), t.component.Engine().Time()
	fingerprint, isHeld := t.fingerprint, !t.PlacesActor()
	t.followReload()
	current := t.save()
	isNews := s.mustAck || fingerprint != t.fingerprint || isHeld != t.component.Read(t.slots.held).Bool() ||
		len(s.acked.values) != len(current.values) || s.acked.inWorld != current.inWorld || t.difference(s.acked, current, 0) != ""
	if isNews || now-s.ackedAt >= restingAckInterval {
		s.mustAck = false
		s.acked, s.ackedAt = current, now
		t.publish(s.done, current)
	}
}
