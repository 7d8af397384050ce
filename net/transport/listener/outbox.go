package listener

import (
	"net/netip"
	"slices"
	"sync"
)

const (
	maxBatchBytes = 512 << 10 // a fuller outbox flushes itself
	maxRunLength  = 48        // a run must fit one 64 KB UDP datagram
)

type destination struct {
	addr  netip.AddrPort
	scope uint32 // of a link-local IPv6 address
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

func (b *batch) add(to destination, datagram []byte) {
	start := len(b.data)
	b.data = append(b.data, datagram...)
	if len(b.runs) > 0 {
		last := &b.runs[len(b.runs)-1]
		length := last.end - last.start
		if last.to == to && len(datagram) <= last.size && length%last.size == 0 && length < maxRunLength*last.size {
			last.end = len(b.data)
			return
		}
	}
	b.runs = append(b.runs, run{to, start, len(b.data), len(datagram)})
}

// sendEach sends a run one datagram at a time, which every system can do.
func (b *batch) sendEach(r run, socket *udpSocket) {
	for datagram := range slices.Chunk(b.data[r.start:r.end], r.size) {
		socket.send(r.to, datagram)
	}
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
	o.filling.add(to, datagram)
	full := len(o.filling.data) >= maxBatchBytes
	o.mu.Unlock()
	if full {
		o.flush()
	}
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
