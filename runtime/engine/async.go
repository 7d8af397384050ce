package engine

import (
	"fmt"
	"runtime/debug"

	"github.com/gamehost/gamehost/internal/tape"
)

type job struct {
	finished chan struct{}
	// failure is the work's panic, if it had one. It may be read once finished is closed.
	failure *asyncPanic
	done    func()
}

// asyncPanic carries a panic to the engine's goroutine, with the stack of the one where it happened.
type asyncPanic struct {
	cause any
	stack []byte
}

func (p *asyncPanic) Error() string   { return fmt.Sprint(p.cause) }
func (p *asyncPanic) GoStack() []byte { return p.stack }

// Async runs work on another goroutine, while frames go on, and then done at the start of a frame.
// Work must not touch the engine. Jobs finish in the order in which they were started.
// If work panics, that frame panics in place of calling done, which in a host ends this room alone.
func (e *Engine) Async(work, done func()) {
	j := &job{finished: make(chan struct{}), done: done}
	e.jobs = append(e.jobs, j)
	go func() {
		defer close(j.finished)
		defer func() {
			if cause := recover(); cause != nil {
				j.failure = &asyncPanic{cause, debug.Stack()}
			}
		}()
		work()
	}()
}

// NextFrame runs f at the start of the next frame, when no game code is running. It may end the world.
func (e *Engine) NextFrame(f func()) { e.betweenFrames = append(e.betweenFrames, f) }

func (e *Engine) finishJobs() {
	due := e.betweenFrames
	e.betweenFrames = nil
	for range e.countFinishedJobs() {
		j := e.jobs[0]
		e.jobs[0] = nil
		e.jobs = e.jobs[1:]
		<-j.finished
		if j.failure != nil {
			panic(j.failure)
		}
		j.done()
	}
	for _, f := range due {
		f()
	}
}

// countFinishedJobs returns how many jobs land in this frame. A replay waits for as many as landed in the match.
func (e *Engine) countFinishedJobs() int {
	if len(e.jobs) == 0 {
		return 0
	}
	return min(len(e.jobs), tape.Ask(e.config.Tape, "jobs", func() int {
		for i, j := range e.jobs {
			if !e.config.Deterministic && !j.hasFinished() {
				return i
			}
		}
		return len(e.jobs)
	}))
}

func (j *job) hasFinished() bool {
	select {
	case <-j.finished:
		return true
	default:
		return false
	}
}
