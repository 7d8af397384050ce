package engine

type job struct {
	finished chan struct{}
	done     func()
}

// Async runs work on another goroutine, while frames go on, and then done at the start of a frame.
// Work must not touch the engine. Jobs finish in the order in which they were started.
func (e *Engine) Async(work, done func()) {
	j := job{make(chan struct{}), done}
	e.jobs = append(e.jobs, j)
	go func() {
		defer close(j.finished)
		work()
	}()
}

// NextFrame runs f at the start of the next frame, when no game code is running. It may end the world.
func (e *Engine) NextFrame(f func()) { e.betweenFrames = append(e.betweenFrames, f) }

func (e *Engine) finishJobs() {
	due := e.betweenFrames
	e.betweenFrames = nil
	for started := len(e.jobs); started > 0 && e.isFinished(e.jobs[0]); started-- {
		done := e.jobs[0].done
		e.jobs[0] = job{}
		e.jobs = e.jobs[1:]
		done()
	}
	for _, f := range due {
		f()
	}
}

func (e *Engine) isFinished(j job) bool {
	if e.config.Deterministic {
		<-j.finished
	}
	select {
	case <-j.finished:
		return true
	default:
		return false
	}
}
