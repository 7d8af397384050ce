//go:build !js

package websocket

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/gobwas/ws"

	"github.com/gamehost/gamehost/net/internal/wire"
)

const keptBuffer = 16 << 10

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
	source  bytes.Reader

	mu       sync.Mutex
	unsent   bytes.Buffer
	closing  bool
	draining bytes.Buffer
}

// New returns the ws.StateClientSide or ws.StateServerSide end.
func New(side ws.State) *Socket { return &Socket{state: side, masks: side.ClientSide()} }

// Feed takes bytes from the peer, which it may overwrite, and delivers the datagrams that
// they complete. After an error, which may be ErrClosed, the socket must be closed.
func (s *Socket) Feed(data []byte, deliver func(datagram []byte)) error {
	if len(s.unread) > 0 {
		data = append(s.unread, data...)
	}
	for len(data) > 0 {
		s.source.Reset(data)
		header, err := ws.ReadHeader(&s.source)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			break
		}
		if err == nil {
			err = s.check(header)
		}
		if err != nil {
			return s.refuse(err)
		}
		if int64(s.source.Len()) < header.Length {
			break
		}
		rest := data[len(data)-s.source.Len():]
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
	if s.closing || op != ws.OpClose && s.unsent.Len()+len(payload) > MaxUnsent {
		return
	}
	s.closing = op == ws.OpClose
	s.unsent.Write(appendFrame(s.unsent.AvailableBuffer(), op, payload, s.masks))
}

// appendFrame writes a frame of up to 64 KB. ws.WriteHeader would allocate for each.
func appendFrame(out []byte, op ws.OpCode, payload []byte, masked bool) []byte {
	const finalBit, maskBit, twoByteLength = 0x80, 0x80, 126
	start := len(out)
	out = append(out, finalBit|byte(op), byte(min(len(payload), twoByteLength)))
	if len(payload) >= twoByteLength {
		out = binary.BigEndian.AppendUint16(out, uint16(len(payload)))
	}
	if !masked {
		return append(out, payload...)
	}
	var mask [4]byte
	_, _ = rand.Read(mask[:]) // never fails
	out[start+1] |= maskBit
	out = append(append(out, mask[:]...), payload...)
	ws.Cipher(out[len(out)-len(payload):], mask, 0)
	return out
}

// Pending reports whether Drain has something to write.
func (s *Socket) Pending() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.unsent.Len() > 0
}

// Drain writes the queued frames in one call, and reports whether the last frame has gone.
func (s *Socket) Drain(w io.Writer) (closed bool, err error) {
	s.mu.Lock()
	s.unsent, s.draining = s.draining, s.unsent
	closed = s.closing
	s.mu.Unlock()
	if s.draining.Len() == 0 {
		return closed, nil
	}
	_, err = w.Write(s.draining.Bytes())
	if s.draining.Cap() > max(keptBuffer, 8*s.draining.Len()) {
		s.draining = bytes.Buffer{}
	}
	s.draining.Reset()
	return closed, err
}
