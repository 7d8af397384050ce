// Package debugger serves the Debug Adapter Protocol for the machines of a process.
//
// Each machine is one thread of the protocol. It stops by blocking its own goroutine in the middle of a script,
// where it runs the jobs that the session sends it, since no other goroutine may touch its Lua.
// Any number of sessions may read sources, but only one at a time is attached.
package debugger

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gamehost/gamehost/host/internal/peer"
)

// Debugger is safe for concurrent use.
type Debugger struct {
	// root is the game's folder, or "" if it has none.
	root string
	// plan is nil while no session is attached.
	plan atomic.Pointer[plan]

	mutex      sync.Mutex
	attached   *session
	threads    []*thread
	lastThread int
	isClosed   bool
}

// New returns a debugger for the game in a folder, which may be "".
func New(root string) *Debugger { return &Debugger{root: root} }

// Follow implements peer.Debugger.
func (d *Debugger) Follow(name string, hold func(jobs <-chan func())) peer.Follower {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.lastThread++
	t := &thread{debugger: d, id: d.lastThread, name: name, hold: hold, interrupts: make(chan interrupt)}
	d.threads = append(d.threads, t)
	d.announce(t, "started")
	return t
}

func (d *Debugger) forget(t *thread) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.threads = slices.DeleteFunc(d.threads, func(other *thread) bool { return other == t })
	d.announce(t, "exited")
}

// announce needs the mutex.
func (d *Debugger) announce(t *thread, reason string) {
	if d.attached != nil {
		d.attached.sendThreadEvent(t, reason)
	}
}

func (d *Debugger) allThreads() []*thread {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return slices.Clone(d.threads)
}

func (d *Debugger) thread(id int) (*thread, error) {
	for _, t := range d.allThreads() {
		if t.id == id {
			return t, nil
		}
	}
	return nil, errors.New("that machine has ended")
}

// IsHolding reports whether any machine is stopped. The debugger may be nil.
func (d *Debugger) IsHolding() bool {
	return d != nil && slices.ContainsFunc(d.allThreads(), func(t *thread) bool { return t.halt.Load() != nil })
}

func (d *Debugger) attach(s *session) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	switch {
	case d.isClosed:
		return errors.New("the game is shutting down")
	case d.attached != nil:
		return fmt.Errorf("%s is debugging this game already; disconnect it first", d.attached.clientName)
	}
	d.attached = s
	return nil
}

// detach lets every machine go on. It needs the session's serving lock.
func (d *Debugger) detach(s *session) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.attached != s {
		return
	}
	d.attached = nil
	d.plan.Store(nil)
	for _, t := range d.threads {
		t.wantsPause.Store(false)
		t.resume()
	}
}

// Close lets every machine go on, and stops none again, so that a shutdown can finish. The debugger may be nil.
func (d *Debugger) Close() {
	if d == nil {
		return
	}
	d.mutex.Lock()
	d.isClosed = true
	s := d.attached
	d.mutex.Unlock()
	if s != nil {
		s.release()
	}
}
