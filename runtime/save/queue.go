package save

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

const (
	// DefaultLoadTimeout is for a QueueConfig that sets none.
	DefaultLoadTimeout = 10 * time.Second

	maxCallsAtOnce   = 8
	callTimeout      = 10 * time.Second
	firstRetryDelay  = 50 * time.Millisecond
	lastRetryDelay   = 2 * time.Second
	complainInterval = 30 * time.Second
)

// QueueConfig sets up a Queue.
type QueueConfig struct {
	// Store is a new Memory if nil.
	Store Store
	// LoadTimeout is the game time after which a load that has had no answer fails.
	LoadTimeout time.Duration
	// Deterministic calls the Store from the rooms' own goroutines, and starts none: each request lands
	// at the start of the next frame, and one that fails is tried again once a frame. It is for a Memory.
	Deterministic bool
	Log           *slog.Logger
}

// Queue stands between the rooms of a process and their Store. It keeps the requests for one key in order,
// and tries each again until the Store answers. An outage does not make it grow, since an open save
// has at most two writes in it: the one being tried, and the newest.
type Queue struct {
	config QueueConfig
	ctx    context.Context
	stop   context.CancelFunc
	calls  chan struct{}
	// workers counts the goroutines, one for each key that has requests.
	workers sync.WaitGroup
	// turn lets one room at a time work on a deterministic queue.
	turn sync.Mutex

	mu    sync.Mutex
	lines map[Key][]*request
	// order lists the keys of a deterministic queue's lines, oldest first.
	order   []Key
	emptied chan struct{}
	stats   Stats
	// failure is the Store's last error, until a call of the same sort succeeds.
	failure      error
	writeFailed  bool
	complainedAt time.Time
	losses       losses
}

// Stats counts the work of a Queue.
type Stats struct {
	// Pending is the requests that wait for the Store now.
	Pending int
	// Conflicts are the writes that found another writer's record. Failures are the calls that gave an error,
	// and the writes that could not start, such as that of a save which is too large.
	Loads, Writes, Conflicts, Failures uint64
	// Lost counts the times that changes to a save were dropped for good.
	Lost uint64
}

// NewQueue makes a Queue. It does not call the Store until a room needs it.
func NewQueue(config QueueConfig) *Queue {
	if config.Store == nil {
		config.Store = new(Memory)
	}
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	config.LoadTimeout = cmp.Or(config.LoadTimeout, DefaultLoadTimeout)
	q := &Queue{
		config: config, calls: make(chan struct{}, maxCallsAtOnce),
		lines: map[Key][]*request{}, emptied: make(chan struct{}, 1), losses: losses{open: map[*Key]struct{}{}},
	}
	q.ctx, q.stop = context.WithCancel(context.Background())
	return q
}

// LoadTimeout returns the game time after which a load that has had no answer fails.
func (q *Queue) LoadTimeout() time.Duration { return q.config.LoadTimeout }

// Stats returns the counts so far.
func (q *Queue) Stats() Stats {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.stats
}

// Close waits until every write has been stored, or until ctx ends, and then stops. Call it after the
// rooms have shut down. Its error names the saves that were not stored, now or at any time before.
func (q *Queue) Close(ctx context.Context) error {
	q.takeTurn()
	for !q.config.Deterministic && q.Stats().Pending > 0 && ctx.Err() == nil {
		select {
		case <-q.emptied:
		case <-ctx.Done():
		}
	}
	q.mu.Lock()
	q.stop()
	q.mu.Unlock()
	q.workers.Wait()
	return q.errUnstored()
}

var errNoAnswer = errors.New("the save store did not answer in time")

// whyStuck explains a request that has had no outcome.
func (q *Queue) whyStuck() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return cmp.Or(q.failure, errNoAnswer)
}

// add queues a request. A write may take the place of an older one that is waiting, and the two then have one outcome.
func (q *Queue) add(r *request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if older := r.cursor.waiting; r.isWrite && older != nil {
		older.record, older.serial = r.record, r.serial
		return
	} else if r.isWrite {
		r.cursor.waiting = r
	}
	key := r.cursor.key
	line, busy := q.lines[key]
	q.lines[key] = append(line, r)
	q.stats.Pending++
	switch {
	case busy || q.ctx.Err() != nil:
	case q.config.Deterministic:
		q.order = append(q.order, key)
	default:
		q.workers.Go(func() { q.work(key) })
	}
}

// withdraw gives up on a look. It still has an outcome, which nobody waits for.
func (q *Queue) withdraw(r *request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	r.withdrawn = true
	line := q.lines[r.cursor.key]
	at := slices.Index(line, r)
	if at > 0 {
		q.lines[r.cursor.key] = slices.Delete(line, at, at+1)
		q.stats.Pending--
		r.inbox.put(outcome{request: r, err: errNoAnswer})
	}
}

func (q *Queue) work(key Key) {
	for delay := firstRetryDelay; ; {
		select {
		case q.calls <- struct{}{}:
		case <-q.ctx.Done():
			return
		}
		answered, more := q.advance(key)
		if <-q.calls; !more {
			return
		}
		if answered {
			delay = firstRetryDelay
			continue
		}
		// The spread keeps a fleet from coming back all at once.
		select {
		case <-time.After(delay/2 + rand.N(delay/2)):
			delay = min(2*delay, lastRetryDelay)
		case <-q.ctx.Done():
			return
		}
	}
}

// takeTurn does all that a deterministic queue can do now.
func (q *Queue) takeTurn() {
	if !q.config.Deterministic {
		return
	}
	q.turn.Lock()
	defer q.turn.Unlock()
	q.mu.Lock()
	keys := q.order
	q.order = nil
	q.mu.Unlock()
	keys = slices.DeleteFunc(keys, func(key Key) bool {
		answered, more := true, true
		for answered && more {
			answered, more = q.advance(key)
		}
		return !more
	})
	q.mu.Lock()
	q.order = append(keys, q.order...)
	q.mu.Unlock()
}

// advance tries the first request of a line, and reports whether that is done with, and whether the line goes on.
func (q *Queue) advance(key Key) (answered, more bool) {
	q.mu.Lock()
	r := q.lines[key][0]
	if r.cursor.waiting == r {
		r.cursor.waiting = nil
	}
	withdrawn := r.withdrawn
	q.mu.Unlock()

	result := outcome{request: r, err: errNoAnswer}
	called := !withdrawn && !r.cursor.stale
	if called {
		ctx, cancel := context.WithTimeout(q.ctx, callTimeout)
		result.theirs, result.err = r.attempt(ctx, q.config.Store)
		cancel()
	}

	q.mu.Lock()
	defer q.mu.Unlock()
	if called {
		q.count(result)
		if result.err != nil && (r.isWrite || !errors.Is(result.err, ErrUnusable)) {
			return false, true
		}
	}
	if !r.inbox.put(result) && r.isWrite && result.theirs != nil {
		q.config.Log.Warn(fmt.Sprintf("the last changes to %s were dropped: %v, and the room that made them has ended", key, ErrConflict))
		q.recordLoss(key, ErrConflict)
	}
	if q.stats.Pending--; q.stats.Pending == 0 {
		select {
		case q.emptied <- struct{}{}:
		default:
		}
	}
	if q.lines[key] = slices.Delete(q.lines[key], 0, 1); len(q.lines[key]) == 0 {
		delete(q.lines, key)
		return true, false
	}
	return true, true
}

func (q *Queue) count(result outcome) {
	switch {
	case result.err != nil:
		q.countFailure(result)
		return
	case !result.isWrite:
		q.stats.Loads++
	case result.theirs != nil:
		q.stats.Conflicts++
	default:
		q.stats.Writes++
	}
	// A full disk still reads.
	if q.failure != nil && (result.isWrite || !q.writeFailed) {
		q.failure, q.writeFailed, q.complainedAt = nil, false, time.Time{}
		q.config.Log.Info("the save store works again")
	}
}

func (q *Queue) countFailure(result outcome) {
	if q.ctx.Err() != nil {
		return
	}
	q.stats.Failures++
	q.failure, q.writeFailed = result.err, q.writeFailed || result.isWrite
	if time.Since(q.complainedAt) >= complainInterval {
		q.complainedAt = time.Now()
		q.config.Log.Error("the save store failed; writes are kept and tried again", "error", result.err, "pending", q.stats.Pending)
	}
}
