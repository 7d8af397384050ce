package save

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gamehost/gamehost/internal/storage"
	"github.com/gamehost/gamehost/internal/tape"
)

// This file is a room's side of exclusive saves. The Queue's is in leases.go.

// exclusivity is the part of a Game that concerns its lease.
type exclusivity struct {
	// lease is nil unless the class is exclusive. It is only claimed until hasLease is set.
	lease    *lease
	hasLease bool
	// lost says why the save is no longer this room's. It is set before scripts are told.
	lost error
	// isSealed is set once the last changes of a lost save have been sent.
	isSealed bool
	// lastChangesUntil is the frame before which changes are taken even if the lease is in doubt.
	lastChangesUntil uint64
	lossWatchers     []*func(problem error)
}

var (
	errWanted  = errors.New("it was opened somewhere else")
	errOverdue = errors.New("this room did not answer in time, and another has taken it over")
	errInDoubt = errors.New("the store has not confirmed in time that this room still has it; " +
		"it takes changes again when the store answers, and IsWritable() tells")
)

// IsExclusive reports whether the save is open in one room at a time.
func (g *Game) IsExclusive() bool {
	return !g.IsTemporary() && g.Class().SettingValue(exclusiveSetting).(bool)
}

// IsWritable reports whether the save takes changes now. Only an exclusive one may not.
func (g *Game) IsWritable() bool { return g.lost == nil && !g.isInDoubt() }

// WhenLeaseLost calls f when the save is about to leave this room. What f changes is stored, if that is still possible.
func (g *Game) WhenLeaseLost(f func(problem error)) (cancel func()) {
	g.lossWatchers = append(g.lossWatchers, &f)
	return func() {
		g.lossWatchers = slices.DeleteFunc(slices.Clone(g.lossWatchers), func(other *func(error)) bool { return other == &f })
	}
}

// AcceptLastChanges lets scripts change the save for the rest of the frame even if its lease is in doubt,
// for a player who is leaving. The store refuses those changes if the lease turns out to be lost.
func (g *Game) AcceptLastChanges() { g.lastChangesUntil = g.Engine().Frame() + 1 }

// HandOver gives up an exclusive save, as when another room asks for it. The next Load makes a new object.
func (g *Game) HandOver() {
	if g.hasLease {
		g.letGo(errWanted)
		g.endIfUnused()
	}
}

// isInDoubt reads the clock each time, since a process or a debugger may stop a room in the middle of a frame.
func (g *Game) isInDoubt() bool {
	if !g.hasLease {
		return false
	}
	var hasLapsed bool // only the answers that differ from this are recorded
	return tape.Sample(g.Engine().Tape(), "lapsed lease", &hasLapsed, func() bool { return g.saves.queue.hasLapsed(g.lease) })
}

// checkChange is asked before each change that a script makes.
func (g *Game) checkChange() error {
	switch {
	case g.isSealed:
		return g.lost
	case g.lost == nil && g.Engine().Frame() >= g.lastChangesUntil && g.isInDoubt():
		return g.errInDoubt()
	}
	return nil
}

func (g *Game) errInDoubt() error {
	return fmt.Errorf("the save %s cannot be changed now: %w (%w)", g.key, errInDoubt, g.saves.whyStuck())
}

// startClaim makes the next look claim the lease.
func (g *Game) startClaim() {
	g.lease = &lease{key: g.key, id: storage.NewID(), inbox: g.saves.inbox}
	if !g.Engine().Tape().IsPlaying() {
		g.saves.queue.keep(g.lease)
	}
}

func (g *Game) takeLease() {
	g.hasLease = true
	g.saves.leased[g] = struct{}{}
	// It may have been wanted since it was granted.
	g.saves.inbox.hasLeaseNews.Store(true)
	g.saves.keepPolling()
}

// isQueuedForLease reports whether the store answers, and the load only waits for another room to let go.
func (g *Game) isQueuedForLease() bool {
	return g.look.lease != nil && tape.Ask(g.Engine().Tape(), "queued for lease", func() bool { return g.look.lease.currentState() == leaseQueued })
}

// dropLease releases the lease after the writes that have been sent.
func (g *Game) dropLease() {
	if g.lease == nil {
		return
	}
	if !g.Engine().Tape().IsPlaying() {
		g.saves.queue.add(releaseOf(g.lease))
	}
	g.lease, g.hasLease = nil, false
	delete(g.saves.leased, g)
}

// followExclusive claims or releases the lease of an open save whose class a reload has changed.
// Until a claim is granted, the save goes on as one that is not exclusive.
func (g *Game) followExclusive() {
	switch {
	case !g.IsValid() || !g.isLoaded || g.lost != nil || g.look != nil:
	case !g.IsExclusive():
		g.dropLease()
	case g.hasLease || g.users <= 0 || g.saves.isEnding:
	default:
		if err := g.saves.requireExtended("exclusive saves"); err != nil {
			g.letGo(err)
			g.endIfUnused()
			return
		}
		if g.lease == nil {
			g.startClaim()
		}
		g.startLook(nil)
	}
}

// letGo tells the scripts, sends their last changes, and releases the lease.
func (g *Game) letGo(why error) {
	if g.lost != nil {
		return
	}
	g.lost = fmt.Errorf("the save %s has left this room: %w", g.key, why)
	g.users++ // the scripts may close it
	g.Call("OnLeaseLost", g.lost.Error())
	for _, watcher := range g.lossWatchers {
		(*watcher)(g.lost)
	}
	g.autosave()
	g.isSealed = true
	g.timer.Cancel()
	g.saves.forget(g)
	g.finishLook(g.lost)
	g.dropLease()
	g.users--
}

// loseWrites takes the answer to a write that came after another room had taken the lease.
func (g *Game) loseWrites() {
	g.letGo(errOverdue)
	g.unstored = fmt.Errorf("the last changes came too late: %w", storage.ErrLeaseLost)
	g.loseUnstored()
	g.finishWrites(g.written, g.lost)
}

// leaseNews says that a save is wanted elsewhere, or has been taken.
type leaseNews struct {
	Key    Key
	IsLost bool
}

// hearOfLeases lets go of the saves that other rooms want. A frame with no such news adds nothing to a recording.
func (s *Subsystem) hearOfLeases() {
	if len(s.leased) == 0 {
		return
	}
	t := s.Engine().Tape()
	var news []leaseNews
	if !t.IsPlaying() && s.inbox.hasLeaseNews.Swap(false) {
		for _, g := range bySerial(s.leased) {
			if state := g.lease.currentState(); state >= leaseWanted {
				news = append(news, leaseNews{g.key, state == leaseLost})
			}
		}
	}
	var hasNews bool
	if !tape.Sample(t, "has lease news", &hasNews, func() bool { return len(news) > 0 }) {
		return
	}
	why := map[Key]error{}
	for _, item := range tape.Ask(t, "lease news", func() []leaseNews { return news }) {
		why[item.Key] = errWanted
		if item.IsLost {
			why[item.Key] = errOverdue
		}
	}
	for _, g := range bySerial(s.leased) {
		if why[g.key] != nil && g.hasLease {
			g.letGo(why[g.key])
			g.endIfUnused()
		}
	}
}

func bySerial(games map[*Game]struct{}) []*Game {
	return slices.SortedFunc(maps.Keys(games), func(a, b *Game) int { return cmp.Compare(a.Serial(), b.Serial()) })
}
