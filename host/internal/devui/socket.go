package devui

import (
	"encoding/json"
	"io"
	"net"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"

	"github.com/gamehost/gamehost/host/internal/viewport"
)

const (
	maxMessageBytes = 64 << 10
	writeTimeout    = 10 * time.Second
)

// socket carries JSON and pictures over a page's WebSocket. One goroutine may read while another writes.
type socket struct {
	conn    net.Conn
	reader  wsutil.Reader
	encoder viewport.Encoder
}

func newSocket(conn net.Conn, buffered io.Reader) *socket {
	return &socket{conn: conn, reader: wsutil.Reader{Source: buffered, State: ws.StateServerSide, MaxFrameSize: maxMessageBytes}}
}

func (s *socket) read(into any) error {
	for {
		header, err := s.reader.NextFrame()
		if err != nil {
			return err
		}
		if header.OpCode == ws.OpClose {
			return io.EOF
		}
		message, err := io.ReadAll(io.LimitReader(&s.reader, maxMessageBytes+1))
		switch {
		case err != nil:
			return err
		case len(message) > maxMessageBytes:
			return wsutil.ErrFrameTooLarge
		case header.OpCode == ws.OpText:
			return json.Unmarshal(message, into)
		}
	}
}

func (s *socket) write(value any) error {
	message, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.send(ws.OpText, message)
}

func (s *socket) writePicture(picture viewport.Picture) error {
	frame, err := s.encoder.Encode(picture)
	if err != nil {
		return err
	}
	return s.send(ws.OpBinary, frame)
}

func (s *socket) send(kind ws.OpCode, message []byte) error {
	if err := s.conn.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	return wsutil.WriteServerMessage(s.conn, kind, message)
}
