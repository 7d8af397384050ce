package engine

// Clock is the time of one player's predicted objects. It goes by that player's moves and not by frames,
// so their timers fire at the same move on the client and on the server. The zero Clock is ready for use.
type Clock struct {
	time   float64
	timers timerQueue
}

// Time returns the seconds that the clock has been advanced by. Inside a timer it is when that was due,
// which is the same on two machines whose frames differ in length.
func (c *Clock) Time() float64 { return c.time }

// Advance lets time pass, and fires the timers that are due.
func (c *Clock) Advance(seconds float64) {
	// A timer that is overdue, such as that of NextTick, still comes a moment after the code that set it.
	const moment = 1e-4
	earliest, end := c.time+moment, c.time+seconds
	c.timers.run(end, func(due float64) { c.time = min(end, max(c.time, earliest, due)) })
	c.time = end
}

// SetPrediction is for the ability system. The object's later timers go by clock, and wrap is put round each call
// of its methods, timers, tasks and bindings. A nil clock ends both.
func (o *Object) SetPrediction(clock *Clock, wrap func(call func())) {
	if o.isPredicted = clock != nil; o.isPredicted {
		o.extra().clock, o.extras.wrapCall = clock, wrap
	}
}

func (o *Object) invokeWrapped(label string, m Method, args []any) (result any, ok bool) {
	o.extras.wrapCall(func() { result, ok = o.invoke(label, m, args) })
	return result, ok
}
