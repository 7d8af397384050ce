package scripting

import "time"

// SetTimed starts or stops adding the time of calls into Lua to TimeSpent. Call it between two frames.
func (r *Runtime) SetTimed(timed bool) { r.machine.VM.SetTimed(timed) }

// TimeSpent returns the time that Lua, and what it called, has taken while it was timed.
func (r *Runtime) TimeSpent() time.Duration { return r.machine.VM.TimeSpent() }
