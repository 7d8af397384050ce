//go:build !linux

package listener

func startLoop(l *Listener) (eventLoop, error) { return startGnetLoop(l) }

// sender makes a system call for each datagram.
type sender struct{ socket *udpSocket }

func newSender(socket *udpSocket) *sender { return &sender{socket} }

func (s *sender) send(b *batch) {
	for _, r := range b.runs {
		for datagram := range b.datagramsOf(r) {
			s.socket.send(r.to, datagram)
		}
	}
}

// poller leaves all reading to the event loop.
type poller struct{}

func (*poller) start(*Listener) {}
func (*poller) takeOver()       {}
func (*poller) poll()           {}
func (*poller) stop()           {}
