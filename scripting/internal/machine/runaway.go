package machine

import (
	"cmp"
	"errors"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/save"
	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// A runaway is a call that ran past a limit. This file decides which later calls pay for one.
//
// The function is stopped for the object that it ran on, but only in calls that concern the same players.
// So a GameMode's PostLogin that runs away for Ann still runs for Bob. A client can come back as a new
// player as often as it likes, so each such runaway also halves the limits that the function gets in calls
// for players. They grow back with time.

const (
	// A function that has run away for this many objects is stopped for the rest, or a thousand actors
	// with one endless loop would each get their turn to stall the frame.
	maxRunaways = 3
	// recoverySeconds is the game time in which a function's limits grow back from nothing to the whole.
	recoverySeconds = 60
	// maxStoppedPlayers bounds what is remembered of players, who come and go, for one function.
	maxStoppedPlayers = 10_000
)

// players are those whom a call concerns, numbered as for engine.Engine.ActingPlayer. Zero is nobody.
type players struct {
	// argument is the player of the first argument that has one, and owner that of the call's own object.
	argument, owner int64
	// cause is the player for whom the caller ran, or the code that started the timer or the task.
	cause int64
}

func (p players) isAnyone() bool { return p != players{} }

// playerOf returns the number of the player that an object belongs to, or 0.
func playerOf(o *engine.Object) int64 {
	for ; o != nil; o = o.Outer() {
		if a := o.HostActor(); a != nil {
			top := a.TopOwner()
			switch top.Self().(type) {
			// A PlayerState stands for its player where there is no controller, as on the other clients.
			case engine.Viewer, interface{ PlayerID() int }:
				return int64(top.Serial())
			}
			return 0
		}
		// A save is migrated and loaded before any player holds it, so each counts as a player of its own.
		if o.IsA(save.GameClass) {
			return int64(o.Serial())
		}
	}
	return 0
}

// callSubject is what a call of a function is about.
type callSubject struct {
	object  uint64
	players players
}

// subjectOf describes a call that is about to start. The object may be nil.
func (m *Machine) subjectOf(o *engine.Object, args []any) callSubject {
	subject := callSubject{players: players{cause: m.Engine.ActingPlayer()}}
	if o != nil {
		subject.object, subject.players.owner = o.Serial(), playerOf(o)
	}
	for _, arg := range args {
		if other, isObject := engine.As[*engine.Object](arg); isObject && subject.players.argument == 0 {
			subject.players.argument = playerOf(other)
		}
	}
	return subject
}

// stoppedCallbacks holds the functions that have run away since the last reload.
type stoppedCallbacks map[*lua.FunctionProto]*runaways

// runaways is the history of one function.
type runaways struct {
	// objects holds the serials of those that it ran away for.
	objects map[players]map[uint64]bool
	// share is the part of the limits that was left to calls for players, at the game time sharedAt.
	share, sharedAt float64
}

func (r *runaways) stops(subject callSubject) bool {
	if r == nil {
		return false
	}
	objects := r.objects[subject.players]
	return len(objects) >= maxRunaways || objects[subject.object]
}

// shareFor returns the part of the limits that a call gets now, where 1 is the whole.
func (r *runaways) shareFor(subject callSubject, now float64) float64 {
	if r == nil || !subject.players.isAnyone() {
		return 1
	}
	return min(1, r.share+(now-r.sharedAt)/recoverySeconds)
}

func (r *runaways) add(subject callSubject, now float64) {
	if subject.players.isAnyone() {
		r.share = r.shareFor(subject, now) / 2
		r.sharedAt = now
	}
	if len(r.objects) >= maxStoppedPlayers {
		clear(r.objects)
	}
	if r.objects[subject.players] == nil {
		r.objects[subject.players] = map[uint64]bool{}
	}
	r.objects[subject.players][subject.object] = true
}

// runCallback has run enter fn, unless fn is stopped for the subject. It returns the error to report.
func (m *Machine) runCallback(fn *lua.LFunction, subject callSubject, run func() error) (err error) {
	history, who := m.stopped[fn.Proto], subject.players
	if history.stops(subject) {
		return engine.ErrDisabled
	}
	outerPlayer := m.Engine.ActingPlayer()
	m.Engine.SetActingPlayer(cmp.Or(who.argument, who.owner, who.cause))
	blamedBefore := m.blamedOnPlayers
	share := history.shareFor(subject, m.Engine.Time())
	outermost := m.VM.BeginCallback(m.Engine.Frame())
	if share < 1 {
		m.VM.WithShareOfLimits(share, func() { err = run() })
	} else {
		err = run()
	}
	if outermost {
		if flood := m.VM.EndCallback(fn, isOverLimit(err)); flood != nil {
			err = flood
		}
	}
	m.Engine.SetActingPlayer(outerPlayer)
	// A caller is not stopped along with a callback that used up their common budget for one player.
	if err == nil || fn.IsG || m.blamedOnPlayers != blamedBefore {
		return err
	}
	return m.stopIfRunaway(fn, subject, share, err)
}

func isOverLimit(err error) bool {
	failure, ok := errors.AsType[*lua51.Error](err)
	return ok && failure.Limit
}

// stopIfRunaway stops fn if a limit caused err, and returns the error to report. Share is what the call had.
func (m *Machine) stopIfRunaway(fn *lua.LFunction, subject callSubject, share float64, err error) error {
	failure, ok := errors.AsType[*lua51.Error](err)
	if !ok || !failure.Limit {
		return err
	}
	if m.stopped == nil {
		m.stopped = stoppedCallbacks{}
	}
	if m.stopped[fn.Proto] == nil {
		m.stopped[fn.Proto] = &runaways{objects: map[players]map[uint64]bool{}, share: 1}
	}
	m.stopped[fn.Proto].add(subject, m.Engine.Time())

	explained := *failure
	switch {
	case !subject.players.isAnyone():
		explained.Message += " (this callback is not called again until the next reload)"
	case share < 1:
		explained.Message += " (this callback is not called again for this player until the next reload; " +
			"its limits were lowered, since it ran away in the last minute)"
	default:
		m.blamedOnPlayers++
		explained.Message += " (this callback is not called again for this player until the next reload)"
	}
	return &explained
}
