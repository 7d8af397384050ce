package listener

import (
	"net"
	"time"

	"github.com/gamehost/gamehost/net/internal/websocket"
)

// pumpCarrier serves what gnet cannot, such as TLS.
type pumpCarrier struct {
	pump *websocket.Pump
	conn net.Conn
}

func carryOnGoroutines(socket *webSocket, conn net.Conn, early []byte) {
	carrier := pumpCarrier{websocket.NewPump(socket.framing), conn}
	socket.attach(carrier)
	go func() { socket.ended(carrier.pump.Run(conn, early, socket.deliver)) }()
}

func (p pumpCarrier) send() { p.pump.Wake() }

// abort leaves the closing to the pump, since closing TLS writes and so can block.
func (p pumpCarrier) abort() { _ = p.conn.SetDeadline(time.Now()) }
