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

// poller leaves all reading to the event loop.
type poller struct{}

func (*poller) start(*Listener) {}
func (*poller) takeOver()       {}
func (*poller) recall()         {}
func (*poller) poll()           {}
func (*poller) stop()           {}
