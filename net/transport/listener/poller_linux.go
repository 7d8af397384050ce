package listener

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// Naps are kept short enough for about this many datagrams, a small part of the least buffer that Linux grants.
	datagramsPerNap = 64
	minNap, maxNap  = time.Millisecond, 40 * time.Millisecond
	// The event loop takes the socket back after this long without a datagram, or without a frame.
	pollerPatience = 500 * time.Millisecond
	// Rooms on one beat share a read.
	freshFor = time.Millisecond
	// A room reads at most this many batches, so that a flood is the loop's to clear.
	batchesPerPoll = 4
)

// poller spares a busy server from waking for each datagram, which costs more than handling it. Rooms use
// their datagrams only at the start of a frame. So while they run, they read the socket then, in batches,
// and the event loop naps and reads only often enough to keep the socket's buffer from filling.
type poller struct {
	listener *Listener
	recalled chan struct{}
	polledAt atomic.Int64
	stopped  atomic.Bool

	mu       sync.Mutex
	active   bool // the event loop is not reading
	receiver *receiver
	readAt   time.Duration
	count    int // of datagrams since the last nap
}

func (p *poller) start(l *Listener) {
	p.listener, p.recalled, p.receiver = l, make(chan struct{}, 1), newReceiver(l.udp.socket)
	p.polledAt.Store(int64(-pollerPatience))
}

// takeOver holds the event loop for as long as polling pays. WebSockets need the loop, so they rule it out.
func (p *poller) takeOver() {
	if !p.isWanted() {
		return
	}
	p.setActive(true)
	defer p.setActive(false)
	timer := time.NewTimer(minNap)
	defer timer.Stop()
	for nap, heardAt := minNap, p.listener.now(); p.isWanted() && p.listener.now()-heardAt < pollerPatience; timer.Reset(nap) {
		select {
		case <-p.recalled:
			return
		case <-timer.C:
		}
		for p.readBatch() && p.isWanted() {
		}
		count := p.takeCount()
		if count > 0 {
			heardAt = p.listener.now()
		}
		nap = max(min(nap*datagramsPerNap/time.Duration(max(count, 1)), 2*nap, maxNap), minNap)
	}
}

func (p *poller) setActive(active bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.active = active
}

func (p *poller) isWanted() bool {
	l := p.listener
	return !p.stopped.Load() && l.sockets.count.Load() == 0 && l.now()-time.Duration(p.polledAt.Load()) < pollerPatience
}

// recall gives the event loop back at once.
func (p *poller) recall() { signal(p.recalled) }

func (p *poller) poll() {
	now := p.listener.now()
	p.polledAt.Store(int64(now))
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := 0; p.active && i < batchesPerPoll && now-p.readAt >= freshFor; i++ {
		p.read()
	}
}

func (p *poller) readBatch() (more bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.read()
}

func (p *poller) read() (more bool) {
	count := 0
	if !p.stopped.Load() {
		count = p.receiver.receive(p.listener.readUDP)
	}
	if p.count += count; count < datagramsPerRead {
		p.readAt = p.listener.now()
	}
	return count == datagramsPerRead
}

func (p *poller) takeCount() (count int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	count, p.count = p.count, 0
	return count
}

// stop must come before the socket closes, since its descriptor may then be another's.
func (p *poller) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped.Store(true)
	p.recall()
}
