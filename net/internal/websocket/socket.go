//go:build !js

package websocket

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/gobwas/ws"

	"github.com/gamehost/gamehost/net/internal/wire"
)

var (
	// ErrBadFrame is wrapped by the error for a frame that the peer should not have sent.
	ErrBadFrame = errors.New("bad WebSocket frame")
	errText     = errors.New("messages must be binary")
	errTooBig   = fmt.Errorf("a message is over the limit of %d bytes", wire.MaxDatagram)
)

// Socket is the framing of one end, with no I/O. One goroutine calls Feed and one calls
// Drain; the other methods are safe from any.
type Socket struct {
	masks   bool
	state   ws.State
	unread  []byte // the start of a frame
	message []byte // the start of a fragmented message

	mu sync.Mutex
	// unsent is borrowed from the first Queue until the Drain.
	unsent  *[]byte
	closing bool
}

// Sockets are written one after another, so a buffer that they share stays in the cache.
var sendBuffers = sync.Pool{New: func() any { return new([]byte) }}

// New returns the ws.StateClientSide or ws.StateServerSide end.
func New(side ws.State) *Socket { return &Socket{state: side, masks: side.ClientSide()} }

// Feed takes bytes from the peer, which it may overwrite, and delivers the datagrams that
// they complete. After an error, which may be ErrClosed, the socket must be closed.
func (s *Socket) Feed(data []byte, deliver func(datagram []byte)) error {
	if len(s.unread) > 0 {
		data = append(s.unread, data...)
	}
	for len(data) > 0 {
		header, rest, isWhole := cutHeader(data)
		if !isWhole {
			break
		}
		if err := s.check(header); err != nil {
			return s.refuse(err)
		}
		if int64(len(rest)) < header.Length {
			break
		}
		data = rest[header.Length:]
		if err := s.readFrame(header, rest[:header.Length], deliver); err != nil {
			return err
		}
	}
	s.unread = append(s.unread[:0], data...)
	return nil
}

// refuse queues the last frame, with the status that RFC 6455 (7.4.1) gives the mistake.
func (s *Socket) refuse(mistake error) error {
	status := ws.StatusProtocolError
	switch {
	case errors.Is(mistake, errText):
		status = ws.StatusUnsupportedData
	case errors.Is(mistake, errTooBig):
		status = ws.StatusMessageTooBig
	case errors.Is(mistake, ws.ErrProtocolInvalidUTF8):
		status = ws.StatusInvalidFramePayloadData
	}
	s.queue(ws.OpClose, ws.NewCloseFrameBody(status, mistake.Error()))
	return fmt.Errorf("%w: %w", ErrBadFrame, mistake)
}

func (s *Socket) check(header ws.Header) error {
	if err := ws.CheckHeader(header, s.state); err != nil {
		return err
	}
	size := header.Length
	if header.OpCode.IsData() && size <= wire.MaxDatagram {
		size += int64(len(s.message))
	}
	switch {
	case header.Length < 0:
		return ws.ErrHeaderLengthMSB
	case header.OpCode == ws.OpText:
		return errText
	case size > wire.MaxDatagram:
		return errTooBig
	}
	return nil
}

// checkClose looks at the body of a close frame, which may be empty.
func checkClose(payload []byte) error {
	if len(payload) == 0 {
		return nil
	}
	status, reason := ws.ParseCloseFrameData(payload)
	// IANA has registered these since the RFC, and the library does not know them.
	const serviceRestart, badGateway = 1012, 1014
	if status >= serviceRestart && status <= badGateway {
		status = ws.StatusNormalClosure
	}
	return ws.CheckCloseFrameData(status, reason)
}

func (s *Socket) readFrame(header ws.Header, payload []byte, deliver func([]byte)) error {
	if header.Masked {
		ws.Cipher(payload, header.Mask, 0)
	}
	switch {
	case header.OpCode == ws.OpClose:
		if err := checkClose(payload); err != nil {
			return s.refuse(err)
		}
		return ErrClosed
	case header.OpCode == ws.OpPing:
		s.queue(ws.OpPong, payload)
	case header.OpCode == ws.OpPong:
	case !header.Fin:
		s.message, s.state = append(s.message, payload...), s.state.Set(ws.StateFragmented)
	case s.state.Fragmented():
		deliver(append(s.message, payload...))
		s.message, s.state = nil, s.state.Clear(ws.StateFragmented)
	default:
		deliver(payload)
	}
	return nil
}

// Queue adds a datagram to what the next Drain writes.
func (s *Socket) Queue(datagram []byte) { s.queue(ws.OpBinary, datagram) }

// QueueClose adds the last frame, unless Feed has added one for a bad frame.
func (s *Socket) QueueClose() { s.queue(ws.OpClose, ws.NewCloseFrameBody(ws.StatusNormalClosure, "")) }

func (s *Socket) queue(op ws.OpCode, payload []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closing {
		return
	}
	if s.unsent == nil {
		s.unsent = sendBuffers.Get().(*[]byte)
	}
	if op == ws.OpClose || len(*s.unsent)+len(payload) <= MaxUnsent {
		s.closing = op == ws.OpClose
		*s.unsent = appendFrame(*s.unsent, op, payload, s.masks)
	}
}

// Pending reports whether Drain has something to write.
func (s *Socket) Pending() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unsent != nil
}

// Drain writes the queued frames in one call, and reports whether the last frame has gone.
func (s *Socket) Drain(w io.Writer) (closed bool, err error) {
	s.mu.Lock()
	frames := s.unsent
	s.unsent = nil
	closed = s.closing
	s.mu.Unlock()
	if frames == nil {
		return closed, nil
	}
	_, err = w.Write(*frames)
	*frames = (*frames)[:0]
	sendBuffers.Put(frames)
	return closed, err
}
