package stdio

import (
	"bytes"
	"io"
	"sync"
	"sync/atomic"
	"time"
)

// chunkBytes is the most that a pipe takes in one piece, so another writer to it cannot split a line.
const chunkBytes = 4096

// queue passes lines on to out from a goroutine of its own, and drops those that it has no room for.
type queue struct {
	out      io.Writer
	capacity int
	// direct has Write write to out itself.
	direct bool
	// total counts dropped lines, and report is told of them once out takes lines again. It may call Write.
	total  *atomic.Uint64
	report func(lines uint64)

	mutex   sync.Mutex
	waiting bytes.Buffer
	// drained is nil while no goroutine is writing, and is closed when that goroutine ends.
	drained    chan struct{}
	unreported uint64
	// writes counts the finished writes to out, so that flush can tell a slow reader from none.
	writes uint64
	// abandoned is set when flush has given up, until the reader takes something.
	abandoned bool
}

// Write takes whole lines. It never fails.
func (q *queue) Write(lines []byte) (int, error) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	switch {
	case q.direct:
		if written, err := q.out.Write(lines); err != nil {
			q.drop(lines[written:])
		} else if q.unreported > 0 {
			go q.report(q.unreported) // the caller may be the logger, holding its lock
			q.unreported = 0
		}
	case q.waiting.Len() >= q.capacity:
		q.drop(lines)
	default:
		q.waiting.Write(lines)
		if q.drained == nil {
			q.drained = make(chan struct{})
			go q.drain()
		}
	}
	return len(lines), nil
}

// drop needs the mutex.
func (q *queue) drop(lines []byte) {
	count := uint64(bytes.Count(lines, []byte("\n")))
	q.unreported += count
	q.total.Add(count)
}

func (q *queue) drain() {
	for chunk := q.nextChunk(); chunk != nil; chunk = q.nextChunk() {
		written, err := q.out.Write(chunk)
		if lines := q.finishWrite(chunk[written:], err); lines > 0 {
			q.report(lines)
		}
	}
}

// nextChunk returns nil when nothing waits, and the goroutine that asked must then end.
func (q *queue) nextChunk() []byte {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if q.waiting.Len() == 0 {
		q.waiting = bytes.Buffer{} // which frees what a burst has grown it to
		close(q.drained)
		q.drained = nil
		return nil
	}
	size := min(q.waiting.Len(), chunkBytes)
	if lineEnd := bytes.LastIndexByte(q.waiting.Bytes()[:size], '\n'); lineEnd >= 0 {
		size = lineEnd + 1
	}
	return bytes.Clone(q.waiting.Next(size))
}

// finishWrite returns how many dropped lines to report now.
func (q *queue) finishWrite(unwritten []byte, err error) (lines uint64) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.writes++
	q.abandoned = false
	q.drop(unwritten)
	// The report waits for room, or it would be dropped itself.
	if err == nil && q.waiting.Len() <= q.capacity/2 {
		lines = q.unreported
		q.unreported = 0
	}
	return lines
}

// flush waits until nothing is left, or until the reader has taken nothing for the time of patience.
func (q *queue) flush(patience time.Duration) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	for q.drained != nil && !q.abandoned {
		drained, writes := q.drained, q.writes
		q.mutex.Unlock()
		select {
		case <-drained:
		case <-time.After(patience):
		}
		q.mutex.Lock()
		q.abandoned = q.drained != nil && q.writes == writes
	}
}
