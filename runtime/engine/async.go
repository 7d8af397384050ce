package engine

import (
	"fmt"
	"runtime/debug"
)

type job struct {
	// finished gets the work's panic, if it had one, and is then closed.
	finished chan *asyncPanic
	done     func()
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
	j := job{make(chan *asyncPanic, 1), done}
	e.jobs = append(e.jobs, j)
	go func() {
		defer close(j.finished)
		defer func() {
			if cause := recover(); cause != nil {
				j.finished <- &asyncPanic{cause, debug.Stack()}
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
	for range len(e.jobs) {
		j := e.jobs[0]
		failure, finished := j.outcome(e.config.Deterministic)
		if !finished {
			break
		}
		e.jobs[0] = job{}
		e.jobs = e.jobs[1:]
		if failure != nil {
			panic(failure)
		}
		j.done()
	}
	for _, f := range due {
		f()
	}
}

func (j job) outcome(wait bool) (failure *asyncPanic, finished bool) {
	if wait {
		return <-j.finished, true
	}
	select {
	case failure = <-j.finished:
		return failure, true
	default:
		return nil, false
	}
}
