package session_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/session"
)

func TestAFramesMessagesShareAPacketAndArriveAtOnce(t *testing.T) {
	p := newPipe(t)
	p.server.send(t, []byte("call"))
	p.server.SendUnreliable([]byte("one"))
	p.server.SendUnreliable(nil)
	packets := p.stepServer(nil)
	p.stepClient(packets)
	if len(packets) != 1 || len(p.client.reliable) != 1 || !slices.Equal(p.client.arrivals, []uint64{1, 2}) {
		t.Errorf("%d packets brought %q and %v", len(packets), p.client.reliable, p.client.arrivals)
	}
}

func TestWhatAPacketCosts(t *testing.T) {
	p := newPipe(t)
	p.server.SendUnreliable(make([]byte, 80))
	if size := len(p.stepServer(nil)[0]); size != 80+21 {
		t.Errorf("80 bytes took %d", size)
	}
	for _, size := range []int{session.MaxUnfragmented, session.MaxUnfragmented - 25, 500} {
		p.server.SendUnreliable(make([]byte, size))
	}
	var sizes []int
	for _, packet := range p.stepServer(nil) {
		sizes = append(sizes, len(packet))
	}
	if !slices.Equal(sizes, []int{1200, 1200, 521}) {
		t.Errorf("sizes %v", sizes)
	}
}

func TestAClientThatOnlyListensSendsFewAcks(t *testing.T) {
	w, client, server := connected(t, 1)
	before := client.Stats()
	for range 300 {
		for range 3 {
			server.SendUnreliable(make([]byte, session.MaxUnfragmented))
		}
		w.step()
	}
	after := client.Stats()
	if packets, size := after.PacketsSent-before.PacketsSent, after.BytesSent-before.BytesSent; packets > 101 || size > 26*packets {
		t.Errorf("%d packets and %d bytes in 300 frames", packets, size)
	}
	if len(server.lost) != 0 || len(server.delivered) < 885 {
		t.Errorf("%d delivered, %d lost", len(server.delivered), len(server.lost))
	}
}

func TestUnreliableMessagesComeInOrderOfArrivalAndOnce(t *testing.T) {
	p := newPipe(t)
	var packets [][]byte
	for range 4 {
		p.server.SendUnreliable([]byte("state"))
		packets = append(packets, p.stepServer(nil)...)
	}
	p.stepServer(p.stepClient([][]byte{packets[3], packets[0], packets[3], packets[2], packets[0]}))
	p.settle(time.Second)
	slices.Sort(p.server.delivered)
	if !slices.Equal(p.client.arrivals, []uint64{4, 1, 3}) || !slices.Equal(p.server.delivered, []uint64{1, 3, 4}) || !slices.Equal(p.server.lost, []uint64{2}) {
		t.Errorf("arrived %v, delivered %v, lost %v", p.client.arrivals, p.server.delivered, p.server.lost)
	}
}

func TestAFragmentedMessageIsAllOrNothing(t *testing.T) {
	for _, dropOne := range []bool{false, true} {
		p, message := newPipe(t), payload(1, session.MaxUnreliable)
		p.server.SendUnreliable(message)
		packets := p.stepServer(nil)
		slices.Reverse(packets)
		if dropOne {
			packets = slices.Delete(packets, 7, 8)
		}
		p.stepServer(p.stepClient(packets))
		p.settle(time.Second)
		arrived, delivered := bytes.Equal(p.client.unreliable[1], message), len(p.server.delivered) == 1
		if arrived == dropOne || delivered == dropOne || len(p.server.delivered)+len(p.server.lost) != 1 {
			t.Errorf("dropping one: %v; arrived %v, delivered %v, lost %v", dropOne, p.client.arrivals, p.server.delivered, p.server.lost)
		}
	}
}

func TestAMessageThatTheReceiverGaveUpIsNotReportedDelivered(t *testing.T) {
	p := newPipe(t)
	var heads, tails [][]byte
	for range 12 {
		p.client.SendUnreliable(make([]byte, 1500))
		packets := p.stepClient(nil)
		heads, tails = append(heads, packets[0]), append(tails, packets[1])
	}
	p.stepClient(p.stepServer(slices.Concat(heads, tails)))
	p.settle(time.Second)
	slices.Sort(p.client.delivered)
	if !slices.Equal(p.client.delivered, p.server.arrivals) || len(p.client.delivered) != 8 || len(p.client.lost) != 4 {
		t.Errorf("arrived %v, delivered %v, lost %v", p.server.arrivals, p.client.delivered, p.client.lost)
	}
}

func TestWhatCannotBeSentIsReportedLost(t *testing.T) {
	w, client, server := connected(t, 1)
	oversized := server.SendUnreliable(make([]byte, session.MaxUnreliable+1))
	within := 0
	for server.Budget() > 0 {
		server.SendUnreliable(make([]byte, min(server.Budget(), session.MaxUnfragmented)))
		within++
	}
	for range 100 {
		server.SendUnreliable(make([]byte, 1000))
	}
	w.run(time.Second)
	if len(client.arrivals) < within || len(client.arrivals) > within+2 || server.lost[0] != oversized || len(server.lost)+len(client.arrivals) != within+101 {
		t.Errorf("%d fitted the budget, %d arrived, %d were lost", within, len(client.arrivals), len(server.lost))
	}
}
