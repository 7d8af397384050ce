package storage

import (
	"slices"
	"time"
)

// Each exclusive save has a queue of claims, and the first of them holds its lease. When A holds it and B claims it:
//
//  1. B joins the queue, and gives A's claim a deadline.
//  2. A sees the deadline when it next renews, writes its last changes, and leaves the queue.
//  3. B asks again, and is first.
//
// If A's host has stopped renewing, or the deadline passes, B removes A's claim in place of step 2.
// A write that names A's lease is refused from then on, so a host that was only stalled can do no harm.
//
// All times are the store's, in milliseconds since 1970. The clocks of hosts are never compared.

// Claim is one room's place in the queue for a save.
type Claim struct {
	Lease, Host ID
	LeaseTime   time.Duration
	// ExpiresAt is when its host counts as dead. The store sets it.
	ExpiresAt int64
	// Deadline is when it must have left the queue, or 0 while nobody waits behind it. The store sets it.
	Deadline int64
}

// ClaimStatus is what a host hears of one of its claims.
type ClaimStatus struct {
	Key   Key
	Lease ID
	// IsWanted says that another room waits for the save.
	IsWanted bool
}

// Claims is the queue for one save.
type Claims []Claim

// Index returns the place of a lease's claim, or -1.
func (queue Claims) Index(lease ID) int {
	return slices.IndexFunc(queue, func(c Claim) bool { return c.Lease == lease })
}

// Join returns the queue after one call of Store.Claim.
func (queue Claims) Join(mine Claim, now int64) Claims {
	queue = slices.Clone(queue)
	mine.ExpiresAt = now + mine.LeaseTime.Milliseconds()
	if queue.Index(mine.Lease) < 0 {
		queue = append(queue, mine)
	}
	for ; queue[0].Lease != mine.Lease; queue = queue[1:] {
		first := &queue[0]
		if first.Deadline == 0 {
			// Even an expired claim stays until the next call. Its host may be renewing at this moment,
			// and must then either see the deadline or have its renewal seen.
			first.Deadline = now + first.LeaseTime.Milliseconds()
			return queue
		}
		if now < min(first.Deadline, first.ExpiresAt) {
			return queue
		}
	}
	// The new holder gets its whole time, however long the others have waited.
	queue[0] = mine
	return queue
}

// Leave returns the queue without a lease's claim.
func (queue Claims) Leave(lease ID) Claims {
	at := queue.Index(lease)
	if at < 0 {
		return queue
	}
	queue = slices.Delete(slices.Clone(queue), at, at+1)
	if len(queue) == 1 {
		queue[0].Deadline = 0
	}
	return queue
}
