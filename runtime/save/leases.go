package save

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/internal/storage"
)

// This file is the Queue's side of exclusive saves: it claims, renews and releases their leases.
// The room's side is in exclusive.go, and the store's rules are in package storage.

const (
	// defaultLeaseTime is for a QueueConfig that sets none.
	defaultLeaseTime = 15 * time.Second

	// A renewal also tells a host which of its saves are wanted, so this bounds how long a second login waits.
	longestRenewInterval = time.Second
	// A claim that must wait is made again after a delay, which doubles from the first to the last.
	firstClaimDelay = 10 * time.Millisecond
	lastClaimDelay  = 250 * time.Millisecond
	// A holder that works has let go by then.
	explainWaitAfter = 3 * time.Second
)

type leaseState int32

const (
	leaseUnclaimed leaseState = iota
	// leaseQueued waits for another room to let go.
	leaseQueued
	leaseHeld
	// leaseWanted is held, and another room waits for it.
	leaseWanted
	leaseLost
)

// lease is one room's right to one save.
type lease struct {
	key   Key
	id    storage.ID
	inbox *inbox
	state atomic.Int32
	// confirmedAt is when the latest call began that found the lease held and not wanted.
	confirmedAt atomic.Pointer[time.Time]
	// These belong to whoever works on the key's line.
	claimDelay, waited time.Duration
}

func (l *lease) currentState() leaseState { return leaseState(l.state.Load()) }

func (l *lease) setState(state leaseState) {
	if old := l.state.Swap(int32(state)); old != int32(state) && state >= leaseWanted {
		l.inbox.hasLeaseNews.Store(true)
	}
}

// renewals is what a Queue keeps of its leases. Queue.mu guards it.
type renewals struct {
	host   storage.ID
	leases map[storage.ID]*lease
	// hasStrays is set while the store may have claims of this host that no room knows, as after a release that failed.
	hasStrays bool
	isRunning bool
	// hurry asks for a renewal now.
	hurry chan struct{}
	// dueAt is the time of a deterministic queue's next renewal.
	dueAt time.Time
}

func (r *renewals) areNeeded() bool { return len(r.leases) > 0 || r.hasStrays }

func (q *Queue) renewInterval() time.Duration { return min(q.config.LeaseTime/5, longestRenewInterval) }

// hasLapsed reports whether another room may have taken the lease by now.
func (q *Queue) hasLapsed(l *lease) bool {
	since, now := l.confirmedAt.Load(), q.now()
	if since == nil || l.currentState() == leaseLost {
		return true
	}
	// The monotonic clock stands still while a machine sleeps, and the wall clock may be set back, so both count.
	elapsed := max(now.Sub(*since), now.Round(0).Sub(since.Round(0)))
	// The last fifth is a margin, for the time between the store's reading of its clock and its commit.
	return elapsed > q.config.LeaseTime*4/5
}

// keep renews a lease from now until its release.
func (q *Queue) keep(l *lease) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.renewals.leases[l.id] = l
	q.startRenewing()
}

// startRenewing needs the mutex.
func (q *Queue) startRenewing() {
	if !q.renewals.isRunning && !q.config.Deterministic && q.ctx.Err() == nil {
		q.renewals.isRunning = true
		q.workers.Go(q.renewWhileNeeded)
	}
}

func (q *Queue) renewSoon() {
	select {
	case q.renewals.hurry <- struct{}{}:
	default:
	}
}

// renewWhileNeeded runs apart from the rooms, so a room that a debugger has stopped keeps its saves until they are wanted.
func (q *Queue) renewWhileNeeded() {
	ticker := time.NewTicker(q.renewInterval())
	defer ticker.Stop()
	for isNeeded := true; isNeeded; {
		select {
		case <-ticker.C:
		case <-q.renewals.hurry:
		case <-q.ctx.Done():
			return
		}
		q.renew()
		q.mu.Lock()
		isNeeded = q.renewals.areNeeded()
		q.renewals.isRunning = isNeeded
		q.mu.Unlock()
	}
}

// renewIfDue is a deterministic queue's renewWhileNeeded.
func (q *Queue) renewIfDue() {
	isDue := !q.now().Before(q.renewals.dueAt)
	select {
	case <-q.renewals.hurry:
		isDue = true
	default:
	}
	if isDue {
		q.renewals.dueAt = q.now().Add(q.renewInterval())
		q.renew()
	}
}

func (q *Queue) renew() {
	// A lease that is granted during the call may be missing from its answer, so only these are judged by it.
	var held []*lease
	q.mu.Lock()
	for _, l := range q.renewals.leases {
		if state := l.currentState(); state == leaseHeld || state == leaseWanted {
			held = append(held, l)
		}
	}
	isNeeded, hadStrays := q.renewals.areNeeded(), q.renewals.hasStrays
	q.renewals.hasStrays = false
	q.mu.Unlock()
	if !isNeeded {
		return
	}

	began := q.now()
	ctx, cancel := context.WithTimeout(q.ctx, min(callTimeout, q.config.LeaseTime))
	claims, err := q.extended.Renew(ctx, q.renewals.host, q.config.LeaseTime)
	cancel()

	q.mu.Lock()
	defer q.mu.Unlock()
	if q.noteCall(err, false); err != nil {
		q.renewals.hasStrays = q.renewals.hasStrays || hadStrays
		return
	}
	isWanted := make(map[storage.ID]bool, len(claims))
	for _, claim := range claims {
		isWanted[claim.Lease] = claim.IsWanted
		if q.renewals.leases[claim.Lease] == nil {
			stray := &lease{key: Key(claim.Key), id: claim.Lease}
			q.renewals.leases[stray.id] = stray
			q.enqueue(releaseOf(stray))
		}
	}
	for _, l := range held {
		switch wanted, found := isWanted[l.id]; {
		case !found:
			l.setState(leaseLost)
		case wanted:
			l.setState(leaseWanted)
		default:
			l.confirmedAt.Store(&began)
			l.setState(leaseHeld)
		}
	}
}

// claim asks the store for a lease, and reports whether it is held now.
func (q *Queue) claim(ctx context.Context, l *lease) (bool, error) {
	began := q.now()
	granted, err := q.extended.Claim(ctx, storage.Key(l.key), storage.Claim{Lease: l.id, Host: q.renewals.host, LeaseTime: q.config.LeaseTime})
	switch {
	case err != nil:
		l.setState(leaseUnclaimed)
	case granted:
		l.confirmedAt.Store(&began)
		l.setState(leaseHeld)
	case l.currentState() != leaseQueued:
		l.setState(leaseQueued)
		q.renewSoon() // the holder may be a room of this process
	}
	return granted, err
}

// claimAgainLater keeps a claim out of its key's line meanwhile, since the holder's last write may need that line.
// It needs the mutex.
func (q *Queue) claimAgainLater(r *request) {
	if q.config.Deterministic {
		q.nextTurn = append(q.nextTurn, r)
		return
	}
	delay := min(max(2*r.lease.claimDelay, firstClaimDelay), lastClaimDelay)
	r.lease.claimDelay = delay
	delay = delay/2 + rand.N(delay/2)
	if r.lease.waited < explainWaitAfter && r.lease.waited+delay >= explainWaitAfter {
		q.config.Log.Warn(fmt.Sprintf("the save %s is held by a room that does not answer, as after a crash; it loads when that lease runs out, "+
			"within saves.lease_time", r.cursor.key))
	}
	r.lease.waited += delay
	time.AfterFunc(delay, func() { q.add(r) })
}

func releaseOf(l *lease) *request {
	return &request{cursor: &cursor{key: l.key}, lease: l, isRelease: true}
}

// release is tried only once, so that an outage makes nothing grow. The next renewal that works finds a claim that is left.
func (q *Queue) release(l *lease) {
	ctx, cancel := context.WithTimeout(q.ctx, callTimeout)
	defer cancel()
	err := q.extended.Release(ctx, storage.Key(l.key), l.id)
	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.renewals.leases, l.id)
	if err != nil {
		q.renewals.hasStrays = true
	}
}
