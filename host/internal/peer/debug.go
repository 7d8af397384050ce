package peer

import "github.com/gamehost/gamehost/scripting"

// Debugger may stop machines in the middle of a script. Package debugger has the only one.
type Debugger interface {
	// Follow is called when a machine gets its Lua. To stop it, the debugger calls hold on its goroutine.
	Follow(name string, hold func(jobs <-chan func())) Follower
}

// Follower is a Debugger's part in one machine.
type Follower interface {
	BetweenFrames(*scripting.Runtime)
	Close()
}

// Debugging says how a machine is debugged. The zero value is not at all.
type Debugging struct {
	Debugger Debugger
	// Name tells the user which machine this is.
	Name string
	// Hold runs the jobs until their channel is closed. An owner on the wall clock sets it, and
	// calls KeepAlive meanwhile. On simulated time nothing needs doing, since that stands still too.
	Hold func(m *Machine, jobs <-chan func())
}

// Named returns a copy for one machine.
func (d Debugging) Named(name string) Debugging {
	d.Name = name
	return d
}

// RunJobs is the Hold of an owner that has nothing else to do.
func RunJobs(jobs <-chan func()) {
	for job := range jobs {
		job()
	}
}

func (m *Machine) startDebugging() {
	d := m.config.Debugging
	if d.Debugger == nil {
		return
	}
	hold := RunJobs
	if d.Hold != nil {
		hold = func(jobs <-chan func()) { d.Hold(m, jobs) }
	}
	m.follower = d.Debugger.Follow(d.Name, hold)
	m.visitDebugger()
}

// visitDebugger comes before each frame.
func (m *Machine) visitDebugger() {
	if m.follower != nil {
		m.Guard(func() { m.follower.BetweenFrames(m.scripts) })
	}
}

// KeepAlive keeps the connections of a machine that a debugger holds open for dt seconds. It runs no game code.
func (m *Machine) KeepAlive(dt float64) {
	if driver, isOnline := m.engine.NetDriver().(interface{ KeepAlive(dt float64) }); isOnline {
		driver.KeepAlive(dt)
	}
}
