package lua51

import (
	"cmp"
	"time"
)

// Unlimited switches off Limits.Instructions, Limits.Time or Limits.Memory.
const Unlimited = -1

// Limits bounds what a script may use. A field left at zero takes its default.
type Limits struct {
	// Instructions is the work that one call from the host may do. Library functions count theirs too.
	Instructions int64
	// Time is how long one call from the host may run, apart from waiting for a core. It catches work that is slow
	// without being long.
	Time time.Duration
	// Memory is how many bytes the VM's live memory may grow by during one call from the host.
	Memory int64
	// StringBytes is the length of the longest string that a script may build.
	StringBytes int
	// SourceBytes is the size of the largest file or loadstring text.
	SourceBytes int
	// CallDepth is how deep calls may nest. A task or a coroutine gets an eighth of it.
	CallDepth int
}

// DefaultLimits returns limits far above honest use.
func DefaultLimits() Limits {
	return Limits{
		Instructions: 100_000_000,
		Time:         1500 * time.Millisecond,
		Memory:       256 << 20,
		StringBytes:  16 << 20,
		SourceBytes:  4 << 20,
		CallDepth:    20_000,
	}
}

// Outside these, a task could not run or Go's own stack could overflow.
const minCallDepth, maxCallDepth = 200, 200_000

func (l Limits) or(fallback Limits) Limits {
	return Limits{
		Instructions: cmp.Or(l.Instructions, fallback.Instructions),
		Time:         cmp.Or(l.Time, fallback.Time),
		Memory:       cmp.Or(l.Memory, fallback.Memory),
		StringBytes:  cmp.Or(max(l.StringBytes, 0), fallback.StringBytes),
		SourceBytes:  cmp.Or(max(l.SourceBytes, 0), fallback.SourceBytes),
		CallDepth:    min(max(cmp.Or(max(l.CallDepth, 0), fallback.CallDepth), minCallDepth), maxCallDepth),
	}
}
