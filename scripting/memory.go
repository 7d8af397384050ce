package scripting

// AllocatedBytes returns about how much memory the game's scripts have ever allocated, in Lua and through the
// engine. It costs nothing, and tells when MeasureMemory is worth calling again.
func (r *Runtime) AllocatedBytes() int64 { return r.machine.VM.Allocated() }

// MeasureMemory returns about how many bytes the game holds. It goes through all of them, so it takes time
// in proportion. It changes nothing that a script can see.
func (r *Runtime) MeasureMemory() int64 { return r.machine.VM.Measure() }

// LargestMemoryHolder says where the game holds the most memory, in words for a designer, and how many bytes
// are there. It takes a little longer than MeasureMemory.
func (r *Runtime) LargestMemoryHolder() (where string, bytes int64) {
	return r.machine.VM.LargestHolder()
}
