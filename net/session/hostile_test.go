package session_test

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/internal/wire"
	"github.com/gamehost/gamehost/net/session"
)

func message(sequence uint64) []byte {
	return encode(wire.Frame{Kind: wire.Message, Number: sequence, Body: []byte("state")})
}

func TestTruncatedForgedAndOversizedPacketsAreIgnored(t *testing.T) {
	eachRogue(t, func(t *testing.T, r *rogue) {
		good := r.seal(message(1))
		bad := [][]byte{append(bytes.Clone(good), 0), r.seal(append(message(2), make([]byte, wire.MaxPayload)...))}
		for i := range good {
			flipped := bytes.Clone(good)
			flipped[i] ^= 0x40
			bad = append(bad, good[:i], flipped)
		}
		r.deliver(bad...)
		if len(r.arrivals) != 0 || r.Stats().PacketsRejected != uint64(len(bad)) {
			t.Errorf("arrived %v; %d of %d rejected", r.arrivals, r.Stats().PacketsRejected, len(bad))
		}
		if r.deliver(good); len(r.arrivals) != 1 {
			t.Error("the good packet was lost with them")
		}
	})
}

func TestTheReplayWindow(t *testing.T) {
	eachRogue(t, func(t *testing.T, r *rogue) {
		replayed, tooOld, oldest := r.seal(message(1)), r.seal(message(2)), r.seal(message(3))
		r.deliver(replayed, replayed)
		r.number += wire.AckSpan - 2
		r.deliver(r.seal(message(4)), replayed, tooOld, oldest, oldest)
		if !slices.Equal(r.arrivals, []uint64{1, 4, 3}) {
			t.Errorf("arrived %v", r.arrivals)
		}
	})
}

func TestReplaysAndReflectionsKeepNobodyAlive(t *testing.T) {
	eachRogue(t, func(t *testing.T, r *rogue) {
		packet := r.seal(message(1))
		for range 11 * 30 {
			r.deliver(append(r.link.take(), packet)...)
		}
		wantClosed(t, r.Conn, session.Dropped, "timed out")
	})
}

func TestAPeerThatBreaksTheProtocolIsClosedWithTheReason(t *testing.T) {
	fragment := func(extra uint64) wire.Frame { return wire.Frame{Kind: wire.Fragment, Number: 1, Extra: extra} }
	for reason, frames := range map[string][]byte{
		"unknown frame type 99": {99},
		"cut short":             {byte(wire.Message), 1, 50, 'x'},
		"no sequence number":    encode(wire.Frame{Kind: wire.NextMessage}),
		"never sent":            encode(wire.Frame{Kind: wire.Ack, Number: 500, Body: []byte{0}}),
		"bad range":             encode(wire.Frame{Kind: wire.Ack, Body: []byte{5}}),
		"too far ahead":         encode(wire.Frame{Kind: wire.Segment, Number: 1 + wire.SegmentWindow}),
		"over the limit":        encode(wire.Frame{Kind: wire.Segment, Number: 1, Body: binary.AppendUvarint(nil, session.MaxReliable+1)}),
		"too many fragments":    encode(fragment(2 * wire.MaxFragments)),
		"came twice":            encode(fragment(0), fragment(0)),
		"past the end":          encode(fragment(8), fragment(3)),
	} {
		t.Run(reason, func(t *testing.T) {
			eachRogue(t, func(t *testing.T, r *rogue) {
				r.deliver(r.seal(frames))
				wantClosed(t, r.Conn, session.Violation, reason)
			})
		})
	}
}

func TestAPeerThatTalksButNeverReadsIsDropped(t *testing.T) {
	eachRogue(t, func(t *testing.T, r *rogue) {
		r.send(t, make([]byte, 1<<20))
		for r.now < 61*time.Second {
			r.SendUnreliable(make([]byte, 1000))
			r.sendFrames(wire.Frame{Kind: wire.Ping})
			r.link.take()
		}
		wantClosed(t, r.Conn, session.Dropped, "acknowledged nothing for 1m0s")
		if sent := r.Stats().BytesSent; sent > 4<<20 {
			t.Errorf("sent it %d bytes", sent)
		}
	})
}

func TestAFloodCostsBoundedWorkAndOneAckAFrame(t *testing.T) {
	eachRogue(t, func(t *testing.T, r *rogue) {
		var flood [][]byte
		for range 5000 {
			flood = append(flood, r.seal(encode(wire.Frame{Kind: wire.Probe})))
			r.number++
		}
		r.link.take()
		if r.deliver(flood...); len(r.link.in) != 5000-2048 || len(r.link.out) != 1 {
			t.Errorf("%d packets left unread, %d sent", len(r.link.in), len(r.link.out))
		}
	})
}
