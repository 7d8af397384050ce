//go:build !js

package peer

import (
	"fmt"
	"time"
)

// memoryGauge is the last measurement of a server's memory. Measuring holds up the frame, so it is done sparingly.
type memoryGauge struct {
	// bytes is 0 before the first measurement. allocated is the scripts' counter at the time.
	bytes, allocated int64
	// restUntil is when the metrics may ask for another.
	restUntil time.Time
}

// MeasureMemory returns how many bytes the game holds now.
func (s *Server) MeasureMemory() int64 {
	const restPerWork = 1000
	started := time.Now()
	s.memory.bytes, s.memory.allocated = s.scripts.MeasureMemory(), s.scripts.AllocatedBytes()
	s.memory.restUntil = time.Now().Add(restPerWork * min(time.Since(started), 100*time.Millisecond))
	return s.memory.bytes
}

// RecentMemory is MeasureMemory for metrics. However often it is called, it takes a thousandth of the room's time.
func (s *Server) RecentMemory() int64 {
	if !s.stopped && time.Now().After(s.memory.restUntil) {
		s.MeasureMemory()
	}
	return s.memory.bytes
}

// LimitMemory ends the match if it holds more than limit. It is cheap enough for every frame: it measures only
// when half of the room that was left has been allocated, and at least a sixteenth of the limit.
func (s *Server) LimitMemory(limit int64) {
	last := s.memory
	if s.scripts.AllocatedBytes()-last.allocated >= max((limit-last.bytes)/2, limit/16) {
		s.MeasureMemory()
	}
	if s.memory.bytes > limit {
		s.Apply(&OutOfMemory{Why: "it is over rooms.max_memory, which is " + Megabytes(limit)})
	}
}

// OutOfMemory is the input that ends a match. Stop still logs its players out and writes their saves.
type OutOfMemory struct{ Why string }

// Kind implements Input.
func (*OutOfMemory) Kind() string { return "out of memory" }

// Apply implements Input.
func (in *OutOfMemory) Apply(s *Server) {
	if s.memory.bytes == 0 { // a replay has had no reason to measure
		s.MeasureMemory()
	}
	s.fail(fmt.Errorf("the room was closed because %s: it holds %s", in.Why, s.DescribeMemory()))
}

// DescribeMemory says how much the game holds, and where most of it is. That part may have grown past the
// last measurement of the whole.
func (s *Server) DescribeMemory() string {
	where, bytes := s.scripts.LargestMemoryHolder()
	return fmt.Sprintf("%s, with %s in %s", Megabytes(max(s.memory.bytes, bytes)), Megabytes(bytes), where)
}

// Megabytes writes a size for a message.
func Megabytes(bytes int64) string { return fmt.Sprintf("%.1f MB", float64(bytes)/(1<<20)) }
