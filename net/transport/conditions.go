// Package transport gives sessions their links: it dials UDP and WebSocket servers, simulates a
// network, and makes a real one worse on purpose. It compiles for browsers. The listening
// side, which needs gnet, is in package listener.
package transport

import (
	"bytes"
	"container/heap"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/net/session"
)

// maxDelayed is how many datagrams one direction of a link holds back; more are lost.
const maxDelayed = 16384

// Conditions describe a bad network. Each applies to both directions. The zero value is a perfect one.
type Conditions struct {
	Latency   time.Duration // one way
	Jitter    time.Duration // a further delay, evenly spread from 0 to this; it reorders
	Loss      float64       // the share of datagrams that is lost, from 0 to 1
	Duplicate float64       // the share of the others that arrives twice
}

// delayLine is one direction of a bad network: a heap of datagrams by time of arrival.
type delayLine struct {
	random  *rand.Rand
	delayed []delayed
	count   uint64
}

type delayed struct {
	at       time.Duration
	order    uint64
	datagram []byte
}

func newDelayLine(seed, stream uint64) *delayLine {
	return &delayLine{random: rand.New(rand.NewPCG(seed, stream))}
}

func (l *delayLine) put(now time.Duration, datagram []byte, c Conditions) {
	if l.random.Float64() < c.Loss {
		return
	}
	copies := 1
	if l.random.Float64() < c.Duplicate {
		copies++
	}
	for range min(copies, maxDelayed-l.Len()) {
		at := now + c.Latency
		if c.Jitter > 0 {
			at += time.Duration(l.random.Int64N(int64(c.Jitter)))
		}
		l.count++
		l.delayed = append(l.delayed, delayed{at, l.count, bytes.Clone(datagram)})
		heap.Fix(l, l.Len()-1)
	}
}

// take returns a datagram that has arrived, or nil.
func (l *delayLine) take(now time.Duration) []byte {
	if l.Len() == 0 || l.delayed[0].at > now {
		return nil
	}
	datagram := l.delayed[0].datagram
	heap.Pop(l)
	return datagram
}

func (l *delayLine) Len() int      { return len(l.delayed) }
func (l *delayLine) Swap(i, j int) { l.delayed[i], l.delayed[j] = l.delayed[j], l.delayed[i] }
func (l *delayLine) Push(item any) { l.delayed = append(l.delayed, item.(delayed)) }

func (l *delayLine) Less(i, j int) bool {
	a, b := &l.delayed[i], &l.delayed[j]
	return a.at < b.at || a.at == b.at && a.order < b.order
}

func (l *delayLine) Pop() any {
	last := l.Len() - 1
	l.delayed[last] = delayed{}
	l.delayed = l.delayed[:last]
	return nil
}

// Conditioner puts Conditions on real links. It is safe for concurrent use, and its zero value
// is a perfect network, which costs next to nothing. Delays round up to the owner's frames.
type Conditioner struct {
	conditions atomic.Pointer[Conditions]
}

// Set changes the conditions of every link, from its next datagram on.
func (c *Conditioner) Set(conditions Conditions) { c.conditions.Store(&conditions) }

// Get returns the conditions.
func (c *Conditioner) Get() Conditions {
	if conditions := c.conditions.Load(); conditions != nil {
		return *conditions
	}
	return Conditions{}
}

// Wrap returns the link under these conditions. A nil Conditioner returns the link itself.
func (c *Conditioner) Wrap(link session.Link) session.Link {
	if c == nil {
		return link
	}
	return &conditionedLink{Link: link, conditioner: c, in: newDelayLine(rand.Uint64(), 0), out: newDelayLine(rand.Uint64(), 1)}
}

type conditionedLink struct {
	session.Link
	conditioner *Conditioner
	in, out     *delayLine
}

func (l *conditionedLink) Read(now time.Duration) []byte {
	conditions := l.conditioner.Get()
	if conditions == (Conditions{}) && l.in.Len() == 0 {
		return l.Link.Read(now)
	}
	for range maxDelayed {
		if datagram := l.in.take(now); datagram != nil {
			return datagram
		}
		datagram := l.Link.Read(now)
		if datagram == nil {
			break
		}
		l.in.put(now, datagram, conditions)
	}
	return nil
}

func (l *conditionedLink) Write(now time.Duration, datagram []byte) {
	if conditions := l.conditioner.Get(); conditions != (Conditions{}) {
		l.out.put(now, datagram, conditions)
	} else {
		l.Link.Write(now, datagram)
	}
}

func (l *conditionedLink) Flush(now time.Duration) {
	for datagram := l.out.take(now); datagram != nil; datagram = l.out.take(now) {
		l.Link.Write(now, datagram)
	}
	l.Link.Flush(now)
}

func (l *conditionedLink) Err() error {
	if l.in.Len() > 0 {
		return nil
	}
	return l.Link.Err()
}

// Close sends what is held back at once, since no later frame will.
func (l *conditionedLink) Close() {
	for l.out.Len() > 0 {
		at := l.out.delayed[0].at
		l.Link.Write(at, l.out.take(at))
	}
	l.Link.Close()
}
