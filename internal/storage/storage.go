// Package storage is what gamehost's own save stores can do beyond a save.Store: leases, writes that span
// several saves, and leaderboards. It holds the rules that those stores share, and the store in memory.
package storage

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"time"
)

// Key and Record are those of package save, which this one cannot import.
type (
	Key    struct{ Name, Slot string }
	Record struct {
		Revision int64
		Version  int
		Data     []byte
	}
)

// ID is a random number that names a host, a lease or a receipt. Zero is none.
type ID int64

// NewID returns an ID that no other host will choose.
func NewID() ID { return ID(1 + rand.Int64N(math.MaxInt64)) }

// Write replaces one record, or deletes it if the new one has no Revision.
type Write struct {
	Key    Key
	Old    int64
	Record Record
	// Lease, if set, must still be held.
	Lease ID
}

// Store is called by many goroutines at once. Each call is atomic, and may be made again after an error,
// even one that hid its success.
type Store interface {
	// Commit makes all the writes, or returns ErrLeaseLost or ErrConflict and makes none.
	// A commit that has a receipt is remembered: a repeat of it does nothing, and succeeds.
	Commit(ctx context.Context, receipt ID, writes []Write) error

	// Claim queues for a save's lease, and reports whether it is held now. Call it until it is.
	Claim(ctx context.Context, key Key, claim Claim) (granted bool, err error)
	// Release gives up a lease, or a place in the queue for one.
	Release(ctx context.Context, key Key, lease ID) error
	// Renew keeps all of a host's claims alive for leaseTime more, and then lists them.
	Renew(ctx context.Context, host ID, leaseTime time.Duration) ([]ClaimStatus, error)

	// Submit changes a leaderboard's entries, in order. It returns a Ranking for each, which is empty unless that is wanted.
	Submit(ctx context.Context, board Board, submissions []Submission) ([]Ranking, error)
	// Rank reads a part of a leaderboard.
	Rank(ctx context.Context, board Board, query Query) (Ranking, error)
}

// These errors are answers. Making the call again would give the same one.
var (
	ErrConflict   = errors.New("another server or room changed the save")
	ErrLeaseLost  = errors.New("another room has taken the save over")
	ErrOtherOrder = errors.New("it has entries that were submitted with the other Order; give that Order, or use a new name")
)
