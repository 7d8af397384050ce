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
	receiver *receiver
	// alarm ends the event loop's nap. It is nil while the loop does the reading.
	alarm                   *time.Timer
	nap                     time.Duration
	readAt, heardAt, wokeAt time.Duration
	count                   int // of datagrams since wokeAt
}

func (p *poller) start(l *Listener) {
	p.listener, p.recalled, p.receiver = l, make(chan struct{}, 1), newReceiver(l.udp.socket)
	p.polledAt.Store(int64(-pollerPatience))
}

// takeOver holds the event loop for as long as polling pays.
func (p *poller) takeOver() {
	if !p.isWanted() {
		return
	}
	alarm := time.NewTimer(minNap)
	defer alarm.Stop()
	p.setAlarm(alarm)
	defer p.setAlarm(nil)
	for p.isWanted() {
		select {
		case <-p.recalled:
			return
		case <-alarm.C:
		}
		for p.readBatch() && p.isWanted() {
		}
		if !p.napAgain() {
			return
		}
	}
}

func (p *poller) setAlarm(alarm *time.Timer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := p.listener.now()
	p.alarm, p.nap, p.heardAt, p.wokeAt, p.count = alarm, minNap, now, now, 0
}

func (p *poller) napAgain() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.startNap()
	return p.wokeAt-p.heardAt < pollerPatience
}

// startNap fits the nap to the rate at which datagrams have been coming.
func (p *poller) startNap() {
	now := p.listener.now()
	fitting := (now - p.wokeAt) * datagramsPerNap / time.Duration(max(p.count, 1))
	p.nap, p.wokeAt, p.count = max(min(fitting, 2*p.nap, maxNap), minNap), now, 0
	p.alarm.Reset(p.nap)
}

func (p *poller) isWanted() bool {
	l := p.listener
	return !p.stopped.Load() && l.now()-time.Duration(p.polledAt.Load()) < pollerPatience
}

func (p *poller) poll() {
	now := p.listener.now()
	p.polledAt.Store(int64(now))
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.alarm == nil || now-p.readAt < freshFor {
		return
	}
	for range batchesPerPoll {
		if !p.read() {
			break
		}
	}
	// While frames keep the socket empty, the loop need not wake at all.
	if p.nap == maxNap && p.readAt >= now && now-p.wokeAt >= maxNap/4 && now-p.heardAt < pollerPatience {
		p.startNap()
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
	now := p.listener.now()
	if p.count += count; count > 0 {
		p.heardAt = now
	}
	if count < datagramsPerRead {
		p.readAt = now
	}
	return count == datagramsPerRead
}

// stop must come before the socket closes, since its descriptor may then be another's.
func (p *poller) stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stopped.Store(true)
	signal(p.recalled)
}
