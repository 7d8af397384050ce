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
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/internal/storage"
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
	// LeaseTime is how long a host that has stopped answering keeps its exclusive saves.
	LeaseTime time.Duration
	// Deterministic calls the Store from the rooms' own goroutines, and starts none: each request lands
	// at the start of the next frame, and one that fails is tried again once a frame. It is for a Memory.
	Deterministic bool
	Log           *slog.Logger
}

// Queue stands between the rooms of a process and their Store. It keeps the requests for one key in order,
// and tries each again until the Store answers. An outage does not make it grow, since an open save
// has at most two writes in it: the one being tried, and the newest. Calls of SaveTogether and scores have limits of their own.
type Queue struct {
	config QueueConfig
	// extended is nil for a Store that can only load and swap.
	extended storage.Store
	ctx      context.Context
	stop     context.CancelFunc
	calls    chan struct{}
	// workers counts the goroutines, one for each line that has requests and one that renews leases.
	workers sync.WaitGroup
	// turn lets one room at a time work on a deterministic queue.
	turn sync.Mutex
	// simulatedTime is a deterministic queue's clock, as a time.Duration.
	simulatedTime atomic.Int64

	mu            sync.Mutex
	lines         map[Key][]*request
	boards        map[storage.Board][]*boardRequest
	scoresWaiting int
	renewals      renewals
	// order lists the work on a deterministic queue's lines, oldest first, and nextTurn the claims that it makes again.
	order    []lineWork
	nextTurn []*request
	emptied  chan struct{}
	stats    Stats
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
	config.LeaseTime = cmp.Or(config.LeaseTime, defaultLeaseTime)
	q := &Queue{
		config: config, extended: extensionOf(config.Store), calls: make(chan struct{}, maxCallsAtOnce),
		boards:   map[storage.Board][]*boardRequest{},
		renewals: renewals{host: storage.NewID(), leases: map[storage.ID]*lease{}, hurry: make(chan struct{}, 1)},
		lines:    map[Key][]*request{}, emptied: make(chan struct{}, 1), losses: losses{open: map[*Key]struct{}{}},
	}
	q.ctx, q.stop = context.WithCancel(context.Background())
	if memory, hasClock := q.extended.(interface{ SetClock(func() time.Time) }); hasClock && config.Deterministic {
		memory.SetClock(q.now)
	}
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

// Failure returns the Store's last error, or nil if it has worked since.
func (q *Queue) Failure() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.failure
}

// whyStuck explains a request that has had no outcome.
func (q *Queue) whyStuck() error { return cmp.Or(q.Failure(), errNoAnswer) }

// add queues a request. A write may take the place of an older one that is waiting, and the two then have one outcome.
func (q *Queue) add(r *request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if older := r.cursor.waiting; r.isWrite && older != nil {
		older.record, older.serial, older.lease = r.record, r.serial, r.lease
		return
	} else if r.isWrite {
		r.cursor.waiting = r
	}
	q.enqueue(r)
}

// enqueue needs the mutex.
func (q *Queue) enqueue(r *request) {
	key := r.cursor.key
	line, busy := q.lines[key]
	q.lines[key] = append(line, r)
	q.stats.Pending++
	if !busy {
		q.startLine(key)
	}
}

// lineWork tries the first request of a line, and reports whether that is done with, and whether to call it again.
type lineWork func() (answered, more bool)

// startLine needs the mutex.
func (q *Queue) startLine(key Key) {
	q.startWork(func() (answered, more bool) { return q.advance(key) })
}

// startWork needs the mutex.
func (q *Queue) startWork(advance lineWork) {
	switch {
	case q.ctx.Err() != nil:
	case q.config.Deterministic:
		q.order = append(q.order, advance)
	default:
		q.workers.Go(func() { q.work(advance) })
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

func (q *Queue) work(advance lineWork) {
	for delay := firstRetryDelay; ; {
		select {
		case q.calls <- struct{}{}:
		case <-q.ctx.Done():
			return
		}
		answered, more := advance()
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

// advance is the lineWork of a save's key.
func (q *Queue) advance(key Key) (answered, more bool) {
	q.mu.Lock()
	r := q.lines[key][0]
	if r.cursor.waiting == r {
		r.cursor.waiting = nil
	}
	withdrawn := r.withdrawn
	q.mu.Unlock()
	if r.group != nil {
		return q.advanceGroup(r)
	}

	result := outcome{request: r, err: errNoAnswer}
	called := !withdrawn && !r.cursor.stale && !r.isRelease
	if r.isRelease {
		q.release(r.lease)
	} else if called {
		ctx, cancel := context.WithTimeout(q.ctx, callTimeout)
		result = q.attempt(ctx, r)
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
	if result.mustWait {
		q.claimAgainLater(r)
	} else if !r.isRelease {
		q.deliver(result)
	}
	return true, q.pop(key)
}

// deliver gives one room its outcomes, all at once. It needs the mutex.
func (q *Queue) deliver(results ...outcome) {
	if results[0].inbox.put(results...) {
		return
	}
	for _, result := range results {
		if result.isWrite && result.theirs != nil {
			key, why := result.cursor.key, result.whyRefused()
			q.config.Log.Warn(fmt.Sprintf("the last changes to %s were dropped: %v, and the room that made them has ended", key, why))
			q.recordLoss(key, why)
		}
	}
}

// pop takes the first request out of a line, and reports whether the line goes on. It needs the mutex.
func (q *Queue) pop(key Key) (more bool) {
	q.countDone(1)
	if q.lines[key] = slices.Delete(q.lines[key], 0, 1); len(q.lines[key]) == 0 {
		delete(q.lines, key)
		return false
	}
	return true
}

// countDone needs the mutex.
func (q *Queue) countDone(requests int) {
	if q.stats.Pending -= requests; q.stats.Pending == 0 {
		select {
		case q.emptied <- struct{}{}:
		default:
		}
	}
}

func (q *Queue) count(result outcome) {
	q.noteCall(result.err, result.isWrite)
	switch {
	case result.err != nil || result.mustWait:
	case !result.isWrite:
		q.stats.Loads++
	case result.theirs != nil:
		q.stats.Conflicts++
	default:
		q.stats.Writes++
	}
}

// noteCall keeps track of whether the store works. It needs the mutex.
func (q *Queue) noteCall(err error, isWrite bool) {
	switch {
	case err != nil && q.ctx.Err() == nil:
		q.stats.Failures++
		q.failure, q.writeFailed = err, q.writeFailed || isWrite
		if time.Since(q.complainedAt) >= complainInterval {
			q.complainedAt = time.Now()
			q.config.Log.Error("the save store failed; writes are kept and tried again", "error", err, "pending", q.stats.Pending)
		}
	// A full disk still reads.
	case err == nil && q.failure != nil && (isWrite || !q.writeFailed):
		q.failure, q.writeFailed, q.complainedAt = nil, false, time.Time{}
		q.config.Log.Info("the save store works again")
	}
}
