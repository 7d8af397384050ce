//go:build !linux

package listener

// sender makes a system call for each datagram.
type sender struct{ socket *udpSocket }

func newSender(socket *udpSocket) *sender { return &sender{socket} }

func (s *sender) send(b *batch) {
	for _, r := range b.runs {
		b.sendEach(r, s.socket)
	}
}
