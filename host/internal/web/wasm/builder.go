package wasm

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// Status is the part of a site.json that says how a build goes.
type Status struct {
	Progress float64
	Problem  string
}

// retryDelay keeps a failure long enough for every page to hear of it, and players from starting one build after another.
const retryDelay = 10 * time.Second

// Builder gives a server its client, and builds it in the background when it is first asked for.
type Builder struct {
	cache Cache
	log   *slog.Logger

	closing context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mutex    sync.Mutex
	client   *Client
	status   Status
	building bool
	failedAt time.Time
	// logged is the last problem that went to the log.
	logged string
}

// NewBuilder builds nothing if it is given a client.
func NewBuilder(client *Client, cache Cache, log *slog.Logger) *Builder {
	b := &Builder{client: client, cache: cache, log: log}
	b.closing, b.cancel = context.WithCancel(context.Background())
	return b
}

// Get returns the client, or nil and how its build goes.
func (b *Builder) Get() (*Client, Status) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.client != nil || b.building || time.Since(b.failedAt) < retryDelay || b.closing.Err() != nil {
		return b.client, b.status
	}
	if b.client = b.cache.Find(); b.client == nil {
		b.building, b.status = true, Status{}
		if b.logged == "" {
			b.log.Info("building the browser client; this happens once, and takes a minute or two")
		}
		b.running.Go(b.build)
	}
	return b.client, b.status
}

func (b *Builder) build() {
	started := time.Now()
	client, err := b.cache.Build(b.closing, func(done float64) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		b.status.Progress = done
	})
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.client, b.building = client, false
	switch {
	case client != nil && err != nil:
		b.log.Warn("the browser client is ready, but the next run must build it again: " + err.Error())
	case client != nil:
		b.log.Info("the browser client is ready", "took", time.Since(started).Round(time.Second))
	case b.closing.Err() == nil:
		b.status, b.failedAt = Status{Problem: err.Error()}, time.Now()
		if b.logged != err.Error() {
			b.logged = err.Error()
			b.log.Error("nobody can play in a browser: " + b.logged)
		}
	}
}

// Close stops a build, and waits for that.
func (b *Builder) Close() {
	b.mutex.Lock()
	b.cancel()
	b.mutex.Unlock()
	b.running.Wait()
}
