package engine

import "time"

// Callback names a method, a timer or an event handler of a class.
type Callback struct {
	Class *Class
	Name  string
}

// CallbackCost is what a callback has taken. Time leaves out the callbacks that it caused.
type CallbackCost struct {
	Calls int
	Time  time.Duration
}

// Profile adds up the time of callbacks while an engine has it. It belongs to that engine's goroutine.
type Profile struct {
	Costs map[Callback]CallbackCost
	now   func() time.Duration
	// nested is the time of the callbacks that the running one has caused so far.
	nested time.Duration
}

// NewProfile returns an empty profile that reads the time from now.
func NewProfile(now func() time.Duration) *Profile {
	return &Profile{Costs: map[Callback]CallbackCost{}, now: now}
}

// SetProfile has every callback timed into p. Nil, the default, switches that off.
func (e *Engine) SetProfile(p *Profile) { e.profile = p }

func (p *Profile) call(o *Object, label string, m Method, args []any) (any, error) {
	if name, named := m.(Named); named {
		label = string(name)
	}
	callback, outer, started := Callback{o.class, label}, p.nested, p.now()
	p.nested = 0
	result, err := m.Call(o.self, args)
	took, cost := p.now()-started, p.Costs[callback]
	p.Costs[callback] = CallbackCost{cost.Calls + 1, cost.Time + took - p.nested}
	p.nested = outer + took
	return result, err
}
