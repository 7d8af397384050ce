package session_test

import (
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/gamehost/gamehost/net/internal/inbox"
	"github.com/gamehost/gamehost/net/session"
)

type counter struct{ messages int }

func (c *counter) OnReliable([]byte)           { c.messages++ }
func (c *counter) OnUnreliable(uint64, []byte) { c.messages++ }
func (c *counter) OnDelivered(uint64)          {}
func (c *counter) OnLost(uint64)               {}

// traffic is what a server sends to one client in each frame.
type traffic struct {
	name                 string
	unreliable, reliable []int
}

var workloads = []traffic{
	{name: "idle"},
	{name: "one small message", unreliable: []int{80}},
	{name: "three full packets", unreliable: []int{session.MaxUnfragmented, session.MaxUnfragmented, session.MaxUnfragmented}},
	{name: "fragments and calls", unreliable: []int{3000}, reliable: []int{20, 20, 20, 1500}},
}

// steady is a connection in the middle of a match.
type steady struct {
	*pipe
	traffic
	counter
	zeros [4096]byte
}

func newSteady(t testing.TB, load traffic) *steady {
	s := &steady{pipe: newPipe(t), traffic: load}
	up, down := inbox.New(inbox.ServerLimit), inbox.New(inbox.ClientLimit)
	s.clientLink.inbox, s.clientLink.peer = down, up
	s.serverLink.inbox, s.serverLink.peer = up, down
	for range 600 {
		s.serverFrame()
		s.clientFrame()
	}
	return s
}

func (s *steady) serverFrame() {
	s.now += frame
	s.server.Receive(s.now, &s.counter)
	for _, size := range s.reliable {
		_ = s.server.SendReliable(s.zeros[:size])
	}
	for _, size := range s.unreliable {
		s.server.SendUnreliable(s.zeros[:size])
	}
	s.server.Flush(s.now)
}

func (s *steady) clientFrame() {
	s.client.Receive(s.now, &s.counter)
	s.client.Flush(s.now)
}

func TestSteadyTrafficDoesNotAllocate(t *testing.T) {
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector makes sync.Pool drop items")
	}
	for _, load := range workloads {
		s := newSteady(t, load)
		s.messages = 0
		allocs := testing.AllocsPerRun(5, func() {
			for range 300 {
				s.serverFrame()
				s.clientFrame()
			}
		})
		if allocs != 0 || s.messages != 6*300*(len(load.reliable)+len(load.unreliable)) {
			t.Errorf("%s: %v allocations in 300 frames; %d messages", load.name, allocs, s.messages)
		}
	}
}

// BenchmarkFrame is one frame of both ends of a connection, without the sockets.
func BenchmarkFrame(b *testing.B) {
	for _, load := range workloads {
		b.Run(load.name, func(b *testing.B) {
			s := newSteady(b, load)
			b.ReportAllocs()
			for b.Loop() {
				s.serverFrame()
				s.clientFrame()
			}
		})
	}
}

// BenchmarkHandshake is the work of both ends.
func BenchmarkHandshake(b *testing.B) {
	for b.Loop() {
		newPipe(b)
	}
}

// BenchmarkMemory is what one end of a connection holds in a small room, with its inbox.
func BenchmarkMemory(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for b.Loop() {
		const count = 200
		var conns []*session.Conn
		before := heap()
		for range count {
			s := newSteady(b, workloads[1])
			conns = append(conns, s.client.Conn, s.server.Conn)
		}
		b.ReportMetric((heap()-before)/(2*count), "B/conn")
		runtime.KeepAlive(conns)
	}
}
