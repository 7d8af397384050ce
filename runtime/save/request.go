package save

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync"
)

// cursor is one room's knowledge of a record. Its writes chain: each expects the revision of the one before.
type cursor struct {
	key Key
	// revision and stale belong to whoever works on the key's line.
	revision Revision
	// stale is set once another writer has been seen. Nothing more is written through this cursor.
	stale bool
	// waiting is its write that has not been tried yet, which a newer one replaces. Queue.mu guards it.
	waiting *request
}

// request is a write, or a look at whether the record has changed.
type request struct {
	cursor  *cursor
	isWrite bool
	record  Record
	// serial numbers the writes of one Game.
	serial int
	game   *Game
	inbox  *inbox
	// withdrawn is for a look that nobody waits for. Queue.mu guards it.
	withdrawn bool
}

type outcome struct {
	*request
	// theirs is the stored record, if another writer has changed it.
	theirs *Record
	err    error
}

func newRevision() Revision { return Revision(1 + rand.Int64N(math.MaxInt64)) }

// attempt may be repeated after an error, even one that hid a write's success.
func (r *request) attempt(ctx context.Context, store Store) (theirs *Record, err error) {
	c := r.cursor
	if r.isWrite {
		if err = store.Swap(ctx, c.key, c.revision, r.record); err == nil {
			c.revision = r.record.Revision
		}
		if !errors.Is(err, ErrConflict) {
			return nil, err
		}
	}
	found, err := store.Load(ctx, c.key)
	switch {
	case err != nil:
		return nil, err
	case r.isWrite && found.Revision == r.record.Revision, !r.isWrite && found.Revision == c.revision:
		c.revision = found.Revision
		return nil, nil
	}
	c.stale = true
	return &found, nil
}

// inbox carries outcomes to a room's goroutine.
type inbox struct {
	mu       sync.Mutex
	outcomes []outcome
	closed   bool
	arrived  chan struct{}
}

func newInbox() *inbox { return &inbox{arrived: make(chan struct{}, 1)} }

// put reports false if the room has ended.
func (b *inbox) put(o outcome) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return false
	}
	b.outcomes = append(b.outcomes, o)
	b.signal()
	return true
}

func (b *inbox) signal() {
	select {
	case b.arrived <- struct{}{}:
	default:
	}
}

func (b *inbox) take() []outcome {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.outcomes
	b.outcomes = nil
	return taken
}

func (b *inbox) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
}
