package desk

import (
	"encoding/json"
	"io"
	"net"
	"time"

	"github.com/gobwas/ws"
	"github.com/gobwas/ws/wsutil"
)

const (
	maxMessageBytes = 64 << 10
	writeTimeout    = 10 * time.Second
)

// socket carries JSON over a page's WebSocket. One goroutine may read while another writes.
type socket struct {
	conn   net.Conn
	reader wsutil.Reader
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
	if err := s.conn.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	return wsutil.WriteServerText(s.conn, message)
}
