// Package inbox passes datagrams from a socket's goroutine to a connection's owner.
package inbox

import (
	"encoding/binary"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gamehost/gamehost/net/internal/wire"
)

// How many bytes may wait between two frames. More are dropped, like a full socket buffer's.
const (
	ServerLimit = 128 << 10
	ClientLimit = 1 << 20
)

const (
	lengthSize = 2
	// Each datagram counts as at least this, which bounds the work that tiny ones can cause.
	minCharge    = 512
	keptBuffer   = 4 << 10
	trimInterval = 5 * time.Second
)

// Inbox has the reading half of a session.Link. Two buffers take turns, so there is
// one lock for a frame's datagrams and no allocation.
type Inbox struct {
	// waiting and failed let the reader skip the lock in a frame with no news.
	waiting, failed atomic.Bool

	mu      sync.Mutex
	limit   int
	filling []byte
	charged int
	err     error

	// The reader's alone.
	reading   []byte
	offset    int
	peak      int
	trimmedAt time.Duration
}

// New returns an inbox that holds up to limit bytes.
func New(limit int) *Inbox { return &Inbox{limit: limit} }

// Put copies a datagram in, or drops it.
func (b *Inbox) Put(datagram []byte) {
	if len(datagram) == 0 || len(datagram) > wire.MaxDatagram {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if charge := max(len(datagram), minCharge); b.charged+charge <= b.limit {
		b.charged += charge
		b.filling = append(binary.BigEndian.AppendUint16(b.filling, uint16(len(datagram))), datagram...)
		b.waiting.Store(true)
	}
}

// Fail records why no more will come. The first error stands.
func (b *Inbox) Fail(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.err == nil {
		b.err = err
		b.failed.Store(true)
	}
}

// Read returns the next datagram, or nil.
func (b *Inbox) Read(now time.Duration) []byte {
	if b.offset == len(b.reading) && !b.swap(now) {
		return nil
	}
	start := b.offset + lengthSize
	b.offset = start + int(binary.BigEndian.Uint16(b.reading[b.offset:]))
	return b.reading[start:b.offset:b.offset]
}

func (b *Inbox) swap(now time.Duration) (more bool) {
	if !b.waiting.Load() && now-b.trimmedAt < trimInterval {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.waiting.Store(false)
	b.reading, b.filling = b.filling, b.reading[:0]
	b.offset, b.charged, b.peak = 0, 0, max(b.peak, len(b.reading))
	if len(b.reading) == 0 && now-b.trimmedAt >= trimInterval {
		if max(cap(b.reading), cap(b.filling)) > max(keptBuffer, 4*b.peak) {
			b.reading, b.filling = nil, nil
		}
		b.peak, b.trimmedAt = 0, now
	}
	return len(b.reading) > 0
}

// Err is the error given to Fail, once every datagram has been read.
func (b *Inbox) Err() error {
	if !b.failed.Load() {
		return nil
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.offset < len(b.reading) || len(b.filling) > 0 {
		return nil
	}
	return b.err
}
