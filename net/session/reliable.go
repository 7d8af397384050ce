package session

import (
	"encoding/binary"
	"errors"
	"fmt"
	"time"

	"github.com/gamehost/gamehost/net/internal/ring"
	"github.com/gamehost/gamehost/net/internal/wire"
)

// Reliable messages form one stream, each as its length and its bytes. The stream is cut into
// numbered segments as packets have room, so many small messages share a segment and its ack.

const (
	chunkSize     = 64 << 10
	minSharedSize = 4 << 10 // below this, a copy is cheaper than a chunk
	maxLengthSize = 4
	// A hello needs about 8 segments.
	helloSegmentWindow = 64
)

// chunk is a stretch of the stream that is not yet cut into segments.
type chunk struct {
	data   []byte
	taken  int
	shared bool
}

type segment struct {
	piece  *piece // nil once acknowledged
	start  uint64 // its place in the stream
	resend bool
	twice  bool // it has just been resent, and goes once more
}

type reliableSender struct {
	chunks   ring.Queue[chunk]
	spare    []byte
	segments ring.Queue[segment]

	backlog     int // bytes not acknowledged
	uncut       int // bytes in chunks
	resends     int // segments marked to go again
	resendBytes int
	cutBytes    uint64
	ackedBytes  uint64
	progressAt  time.Duration // when the oldest segment became the oldest

	// The last bulk message ends at bulkEnd in the stream. When it was queued, bulkBytes of them were not acknowledged.
	bulkEnd   uint64
	bulkBytes int
}

func (s *reliableSender) queue(message []byte) {
	s.queueLength(len(message))
	s.write(message)
}

func (s *reliableSender) queueShared(message []byte) {
	if len(message) < minSharedSize {
		s.queue(message)
		return
	}
	s.queueLength(len(message))
	s.chunks.Push(chunk{data: message, shared: true})
	s.backlog += len(message)
	s.uncut += len(message)
}

func (s *reliableSender) queueLength(length int) {
	var prefix [binary.MaxVarintLen64]byte
	s.write(binary.AppendUvarint(prefix[:0], uint64(length)))
}

func (s *reliableSender) write(data []byte) {
	if len(data) == 0 {
		return
	}
	if last := s.chunks.End() - 1; s.chunks.Len() == 0 || s.chunks.At(last).shared || len(s.chunks.At(last).data) >= chunkSize {
		s.chunks.Push(chunk{data: s.spare})
		s.spare = nil
	}
	tail := s.chunks.At(s.chunks.End() - 1)
	tail.data = append(tail.data, data...)
	s.backlog += len(data)
	s.uncut += len(data)
}

// cuttable is how many bytes could go into new segments now.
func (s *reliableSender) cuttable() int {
	return min(s.uncut, (wire.SegmentWindow-s.segments.Len())*wire.MaxBody)
}

// waiting is how many bytes could be sent now.
func (s *reliableSender) waiting() int { return s.resendBytes + s.cuttable() }

// cut makes the next segment, of size bytes, and returns its index.
func (s *reliableSender) cut(now time.Duration, size int) uint64 {
	p := newPiece(nil)
	for p.size < size {
		front := s.chunks.Front()
		n := copy(p.data[p.size:size], front.data[front.taken:])
		p.size += n
		if front.taken += n; front.taken < len(front.data) {
			continue
		}
		if used := s.chunks.Pop(); !used.shared {
			s.spare = used.data[:0]
		}
	}
	s.uncut -= size
	s.cutBytes += uint64(size)
	if s.segments.Len() == 0 {
		s.progressAt = now
	}
	return s.segments.Push(segment{piece: p, start: s.cutBytes - uint64(size)})
}

func (s *reliableSender) setResend(seg *segment, resend bool) {
	switch {
	case resend && !seg.resend:
		s.resends++
		s.resendBytes += seg.piece.size
	case !resend && seg.resend:
		s.resends--
		s.resendBytes -= seg.piece.size
	}
	seg.resend = resend
}

func (s *reliableSender) unconfirmed(index uint64) *segment {
	if !s.segments.Has(index) || s.segments.At(index).piece == nil {
		return nil
	}
	return s.segments.At(index)
}

func (s *reliableSender) lose(index uint64) {
	if seg := s.unconfirmed(index); seg != nil {
		s.setResend(seg, true)
	}
}

func (s *reliableSender) confirm(now time.Duration, index uint64) {
	seg := s.unconfirmed(index)
	if seg == nil {
		return
	}
	s.setResend(seg, false)
	s.backlog -= seg.piece.size
	s.ackedBytes += uint64(seg.piece.size)
	seg.piece.free()
	seg.piece = nil
	for s.segments.Len() > 0 && s.segments.Front().piece == nil {
		s.segments.Pop()
		s.progressAt = now
	}
}

func (s *reliableSender) stalledFor(now time.Duration) time.Duration {
	if s.segments.Len() == 0 {
		return 0
	}
	return now - s.progressAt
}

func (s *reliableSender) trim() {
	s.chunks.Trim()
	s.segments.Trim()
	s.spare = emptied(s.spare)
}

type reliableReceiver struct {
	early  ring.Queue[*piece] // by index, from the next one due; nil where none has come
	stream streamReader
}

func (r *reliableReceiver) has(index uint64) bool {
	return index < r.early.First() || r.early.Has(index) && *r.early.At(index) != nil
}

func (r *reliableReceiver) nextIsHeld() bool { return r.has(r.early.First()) }

// hold keeps a segment that came before its turn.
func (r *reliableReceiver) hold(index uint64, data []byte, inHello bool) error {
	if index-r.early.First() >= wire.SegmentWindow || inHello && index >= helloSegmentWindow {
		return errors.New("a segment is too far ahead")
	}
	for r.early.End() <= index {
		r.early.Push(nil)
	}
	*r.early.At(index) = newPiece(data)
	return nil
}

// advance moves past the segment that is due, and returns it if it was held.
func (r *reliableReceiver) advance() *piece {
	if r.early.Len() == 0 {
		r.early.Push(nil)
	}
	return r.early.Pop()
}

// streamReader finds the messages in the stream. It grows with the bytes that come, not with the length claimed.
type streamReader struct {
	length, lengthSize int
	inBody             bool
	partial            []byte
}

// next consumes data up to the end of one message, which is good until the next call.
func (r *streamReader) next(data *[]byte, limit int) (message []byte, complete bool, _ error) {
	for !r.inBody {
		if len(*data) == 0 {
			return nil, false, nil
		}
		b := (*data)[0]
		*data = (*data)[1:]
		r.length |= int(b&0x7f) << (7 * r.lengthSize)
		r.lengthSize++
		r.inBody = b < 0x80
		if r.length > limit || !r.inBody && r.lengthSize == maxLengthSize {
			return nil, false, fmt.Errorf("a reliable message is over the limit of %d bytes", limit)
		}
	}
	n := min(r.length-len(r.partial), len(*data))
	message, *data = (*data)[:n:n], (*data)[n:]
	if n < r.length {
		if r.partial = append(r.partial, message...); len(r.partial) < r.length {
			return nil, false, nil
		}
		message = r.partial
	}
	*r = streamReader{partial: emptied(r.partial)}
	return message, true, nil
}
