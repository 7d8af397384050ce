package session_test

import (
	"bytes"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gamehost/gamehost/net/session"
	"github.com/gamehost/gamehost/net/transport"
)

var soakSeeds = flag.Uint64("seeds", 12, "how many seeds the soak runs")

// talker sends random messages from one end, and checks them at the other.
type talker struct {
	from, to   *end
	reliable   [][]byte
	unreliable [][]byte // by sequence number, less one
}

func randomSize(random *rand.Rand, largest int) int {
	switch random.IntN(20) {
	case 0:
		return random.IntN(largest)
	case 1, 2:
		return session.MaxUnfragmented - 20 + random.IntN(40)
	case 3, 4, 5:
		return random.IntN(4000)
	default:
		return random.IntN(60)
	}
}

func (k *talker) talk(t *testing.T, random *rand.Rand) {
	for range random.IntN(3) {
		message := payload(random.Uint64(), randomSize(random, 8000))
		k.from.send(t, message)
		k.reliable = append(k.reliable, message)
	}
	for range random.IntN(4) {
		message := payload(random.Uint64(), randomSize(random, 12000))
		k.unreliable = append(k.unreliable, message)
		if got := k.from.SendUnreliable(message); got != uint64(len(k.unreliable)) {
			t.Fatalf("sequence %d, want %d", got, len(k.unreliable))
		}
	}
}

func (k *talker) settled() bool {
	return k.from.Backlog() == 0 && len(k.from.delivered)+len(k.from.lost) >= len(k.unreliable)
}

func (k *talker) check(t *testing.T) {
	if !slices.EqualFunc(k.to.reliable, k.reliable, bytes.Equal) {
		t.Errorf("the %d reliable messages that arrived are not the %d sent", len(k.to.reliable), len(k.reliable))
	}
	if len(k.to.arrivals) != len(k.to.unreliable) {
		t.Error("an unreliable message arrived twice")
	}
	for sequence, message := range k.to.unreliable {
		if !bytes.Equal(message, k.unreliable[sequence-1]) {
			t.Errorf("unreliable message %d arrived changed", sequence)
		}
	}
	for _, sequence := range k.from.delivered {
		if _, ok := k.to.unreliable[sequence]; !ok {
			t.Errorf("message %d was reported delivered, but was not", sequence)
		}
	}
	notices := slices.Sorted(slices.Values(slices.Concat(k.from.delivered, k.from.lost)))
	if len(notices) != len(k.unreliable) || len(slices.Compact(notices)) != len(k.unreliable) {
		t.Errorf("%d messages did not get one notice each", len(k.unreliable))
	}
	if len(k.from.delivered) < len(k.unreliable)/20 {
		t.Errorf("only %d of %d unreliable messages were delivered", len(k.from.delivered), len(k.unreliable))
	}
}

func soak(t *testing.T, seed uint64) (trace string) {
	random := rand.New(rand.NewPCG(seed, 0))
	w := newWorld(t, seed, session.ServerConfig{})
	worsen := func() {
		w.SetConditions(transport.Conditions{
			Latency: time.Duration(random.Int64N(int64(time.Second))),
			Jitter:  time.Duration(random.Int64N(int64(time.Second))),
			Loss:    0.25, Duplicate: 0.25,
		})
	}
	worsen()
	client, server := w.join(session.ClientConfig{Hello: payload(seed, 4000)})
	joinedAt := w.now
	up, down := &talker{from: client, to: server}, &talker{from: server, to: client}
	for i := range 600 {
		if i == 300 {
			worsen()
		}
		up.talk(t, random)
		down.talk(t, random)
		w.step()
	}
	w.until("all is settled", 2*time.Minute, func() bool { return up.settled() && down.settled() })
	up.check(t)
	down.check(t)
	if !client.Connected() || !server.Connected() {
		t.Errorf("closed: %v, %v", client.Closed(), server.Closed())
	}
	return fmt.Sprint(joinedAt, w.now, client.Stats(), server.Stats(), client.arrivals, server.lost)
}

func TestSoakOnABadNetwork(t *testing.T) {
	for seed := range *soakSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { soak(t, seed) })
	}
}

func TestTheSameSeedGivesTheSameRun(t *testing.T) {
	first := soak(t, 1)
	if first != soak(t, 1) {
		t.Error("two runs of seed 1 differ")
	}
	if first == soak(t, 2) {
		t.Error("seeds 1 and 2 give the same run")
	}
}
