package transport

import (
	"encoding/binary"
	"testing"
	"time"
)

func TestADelayLineFollowsItsConditions(t *testing.T) {
	const count = 10_000
	line := newDelayLine(1, 0)
	for i := range uint16(count) {
		line.put(0, binary.BigEndian.AppendUint16(nil, i), Conditions{Latency: time.Second, Jitter: time.Second, Loss: 0.25, Duplicate: 0.2})
	}
	if line.take(time.Second-1) != nil {
		t.Error("a datagram beat the latency")
	}
	seen, arrivals := map[string]bool{}, 0
	for _, step := range []struct {
		now  time.Duration
		want int
	}{{1500 * time.Millisecond, 4500}, {2 * time.Second, 9000}} {
		for datagram := line.take(step.now); datagram != nil; datagram = line.take(step.now) {
			seen[string(datagram)] = true
			arrivals++
		}
		if arrivals < step.want-200 || arrivals > step.want+200 {
			t.Errorf("%d arrivals by %v, want about %d", arrivals, step.now, step.want)
		}
	}
	if line.Len() != 0 || len(seen) < 7300 || len(seen) > 7700 {
		t.Errorf("%d of %d arrived, and %d are still held", len(seen), count, line.Len())
	}
}

func TestWithoutJitterOrderIsKept(t *testing.T) {
	line := newDelayLine(1, 0)
	for i := range byte(100) {
		line.put(0, []byte{i}, Conditions{})
	}
	for i := range byte(100) {
		if got := line.take(0); got[0] != i {
			t.Fatalf("datagram %d came in place %d", got[0], i)
		}
	}
}
