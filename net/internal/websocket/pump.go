//go:build !js

package websocket

import (
	"errors"
	"io"
	"net"
	"time"
)

// Linger is how long an end that has closed waits for its peer to do so. Closing TCP with
// unread data resets it, which could destroy the goodbye that was just sent.
const Linger = time.Second

const readSize = 4 << 10

// Pump runs a Socket over a net.Conn, on two goroutines.
type Pump struct {
	socket  *Socket
	wake    chan struct{}
	written chan struct{}
}

// NewPump returns a pump that can be woken before it runs.
func NewPump(socket *Socket) *Pump {
	return &Pump{socket: socket, wake: make(chan struct{}, 1), written: make(chan struct{})}
}

// Wake has the socket's queued frames written.
func (p *Pump) Wake() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// Written is closed when nothing more will be written.
func (p *Pump) Written() <-chan struct{} { return p.written }

// Run reads until the socket ends, closes conn, and returns why it ended.
// Early is what was read past the end of the HTTP handshake.
func (p *Pump) Run(conn net.Conn, early []byte, deliver func(datagram []byte)) error {
	go p.write(conn)
	err := p.socket.Feed(early, deliver)
	for buffer := make([]byte, readSize); err == nil; {
		n, readErr := conn.Read(buffer)
		if err = p.socket.Feed(buffer[:n], deliver); err == nil {
			err = readErr
		}
		if p.socket.Pending() {
			p.Wake()
		}
	}
	p.socket.QueueClose()
	p.Wake()
	_ = conn.SetWriteDeadline(time.Now().Add(Linger))
	<-p.written
	if errors.Is(err, ErrBadFrame) {
		// The rest of that frame may be on its way. The writer has set a deadline of Linger.
		_, _ = io.Copy(io.Discard, conn)
	}
	_ = conn.Close()
	if errors.Is(err, io.EOF) {
		return ErrClosed
	}
	return err
}

func (p *Pump) write(conn net.Conn) {
	defer close(p.written)
	for range p.wake {
		if closed, err := p.socket.Drain(conn); closed || err != nil {
			_ = conn.SetReadDeadline(time.Now().Add(Linger))
			return
		}
	}
}
