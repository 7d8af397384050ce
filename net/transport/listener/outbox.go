package listener

import (
	"iter"
	"net/netip"
	"slices"
	"sync"
)

const (
	maxBatchBytes = 32 << 10 // a fuller outbox flushes itself, while its bytes are still in the cache
	maxRunLength  = 48       // a run must fit one 64 KB UDP datagram
)

type destination struct {
	addr  netip.AddrPort
	scope uint32 // of a link-local IPv6 address
	// source is the address to send from. The zero Addr leaves the choice to the system.
	source netip.Addr
}

// run is datagrams for one destination, end to end. All but the last have the same
// size, which is the shape that the kernel can cut up by itself.
type run struct {
	to         destination
	start, end int
	size       int
}

type batch struct {
	data []byte
	runs []run
}

func (b *batch) continuesRun(to destination, datagram []byte) bool {
	if len(b.runs) == 0 {
		return false
	}
	last := &b.runs[len(b.runs)-1]
	length := last.end - last.start
	return last.to == to && len(datagram) <= last.size && length%last.size == 0 && length < maxRunLength*last.size
}

func (b *batch) add(to destination, datagram []byte) {
	if !b.continuesRun(to, datagram) {
		b.runs = append(b.runs, run{to: to, start: len(b.data), size: len(datagram)})
	}
	b.data = append(b.data, datagram...)
	b.runs[len(b.runs)-1].end = len(b.data)
}

func (b *batch) datagramsOf(r run) iter.Seq[[]byte] {
	return slices.Chunk(b.data[r.start:r.end], r.size)
}

// outbox gathers datagrams from any goroutine. One batch fills while the other is sent.
type outbox struct {
	mu      sync.Mutex
	filling batch

	sendMu  sync.Mutex // also keeps batches in order
	sending batch
	sender  *sender // nil once closed
}

func (o *outbox) add(to destination, datagram []byte) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.filling.data) >= maxBatchBytes && !o.filling.continuesRun(to, datagram) {
		o.mu.Unlock()
		o.flush()
		o.mu.Lock()
	}
	o.filling.add(to, datagram)
}

func (o *outbox) flush() {
	o.sendMu.Lock()
	defer o.sendMu.Unlock()
	o.mu.Lock()
	o.filling, o.sending = batch{o.sending.data[:0], o.sending.runs[:0]}, o.filling
	o.mu.Unlock()
	if o.sender != nil {
		o.sender.send(&o.sending)
	}
}

func (o *outbox) close() {
	o.flush()
	o.sendMu.Lock()
	defer o.sendMu.Unlock()
	o.sender = nil
}
