package save

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"github.com/gamehost/gamehost/internal/storage"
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

// request is a write, a look at whether the record has changed, or the release of a lease.
type request struct {
	cursor  *cursor
	isWrite bool
	// isRelease is for a request that has no outcome.
	isRelease bool
	record    Record
	// lease is the one that a write needs, that a look first claims, or that is released. It may be nil.
	lease *lease
	// group is set for a write of SaveTogether.
	group *group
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
	// isLeaseLost says that the write, or another of its group, came after its lease was taken.
	isLeaseLost bool
	// mustWait is for a claim that is behind another. The room is not told of it.
	mustWait bool
}

// whyRefused explains a write that has theirs.
func (o outcome) whyRefused() error {
	if o.isLeaseLost {
		return storage.ErrLeaseLost
	}
	return ErrConflict
}

func newRevision() Revision { return Revision(1 + rand.Int64N(math.MaxInt64)) }

func (r *request) asWrite() storage.Write {
	w := writeOf(r.cursor.key, r.cursor.revision, r.record)
	if r.lease != nil {
		w.Lease = r.lease.id
	}
	return w
}

// attempt may be repeated after an error, even one that hid a write's success.
func (q *Queue) attempt(ctx context.Context, r *request) outcome {
	if r.isWrite {
		return q.attemptWrite(ctx, r)
	}
	if r.lease != nil {
		if granted, err := q.claim(ctx, r.lease); !granted || err != nil {
			return outcome{request: r, err: err, mustWait: err == nil}
		}
	}
	found, err := q.config.Store.Load(ctx, r.cursor.key)
	if err != nil || found.Revision == r.cursor.revision {
		return outcome{request: r, err: err}
	}
	r.cursor.stale = true
	return outcome{request: r, theirs: &found}
}

func (q *Queue) attemptWrite(ctx context.Context, r *request) outcome {
	c := r.cursor
	var err error
	if r.lease == nil {
		err = q.config.Store.Swap(ctx, c.key, c.revision, r.record)
	} else {
		err = q.extended.Commit(ctx, 0, []storage.Write{r.asWrite()})
	}
	isLeaseLost := errors.Is(err, storage.ErrLeaseLost)
	if isLeaseLost || errors.Is(err, ErrConflict) {
		// The record may be this very write, from an attempt whose answer was lost.
		var found Record
		found, err = q.config.Store.Load(ctx, c.key)
		if err == nil && found.Revision != r.record.Revision {
			c.stale = true
			return outcome{request: r, theirs: &found, isLeaseLost: isLeaseLost}
		}
	}
	if err == nil {
		c.revision = r.record.Revision
	}
	return outcome{request: r, err: err}
}

// inbox carries outcomes to a room's goroutine.
type inbox struct {
	mu       sync.Mutex
	outcomes []outcome
	closed   bool
	arrived  chan struct{}
	// boardAnswers are those of leaderboards.
	boardAnswers []boardAnswer
	// hasLeaseNews is set when one of the room's leases is wanted or lost.
	hasLeaseNews atomic.Bool
}

func newInbox() *inbox { return &inbox{arrived: make(chan struct{}, 1)} }

// put reports false if the room has ended.
func (b *inbox) put(outcomes ...outcome) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.closed {
		return false
	}
	b.outcomes = append(b.outcomes, outcomes...)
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

// putBoardAnswer does nothing on a nil inbox, which is that of a request whose answer nobody wants.
func (b *inbox) putBoardAnswer(a boardAnswer) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.boardAnswers = append(b.boardAnswers, a)
}

func (b *inbox) takeBoardAnswers() []boardAnswer {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.boardAnswers
	b.boardAnswers = nil
	return taken
}

func (b *inbox) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.closed = true
}
