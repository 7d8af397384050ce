package room

import (
	"sync/atomic"

	"github.com/gamehost/gamehost/host/internal/peer"
)

// pause stops game time, and lets single frames through.
type pause struct {
	on atomic.Bool
	// asked and taken count single frames.
	asked, taken atomic.Uint64
}

// SetPaused stops or resumes game time. Connections stay open meanwhile, and what they bring is handled.
func (r *Room) SetPaused(paused bool) { r.pause.on.Store(paused) }

// IsPaused reports whether game time stands still.
func (r *Room) IsPaused() bool { return r.pause.on.Load() }

// StepOnce pauses the room, and has it run one more frame.
func (r *Room) StepOnce() {
	r.SetPaused(true)
	r.pause.asked.Add(1)
}

// SingleSteps counts the frames that StepOnce has run.
func (r *Room) SingleSteps() uint64 { return r.pause.taken.Load() }

func (p *pause) step(server *peer.Server, dt float64) {
	switch {
	case p.taken.Load() < p.asked.Load():
		server.Step(dt)
		p.taken.Add(1)
	case p.on.Load():
		server.StepPaused(dt)
	default:
		server.Step(dt)
	}
}
