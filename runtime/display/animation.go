package display

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// An animation that the server began less than this many seconds ago is played from its first frame,
// so that the network's delay does not cut the start off a short one. An older one is joined where it is by now.
const freshAnimation = 0.5

// visual is the Go value of a Visual. It keeps the clock of the animation on this machine.
type visual struct {
	engine.Component
	// animation and playRate are the values that startTime was worked out for.
	animation string
	playRate  float64
	// startTime is the time of this machine's world at which the animation was at its first frame.
	startTime float64
	// serverStart is the last AnimationStart that a proxy has followed.
	serverStart float64
	// sheet is the parsed Sheet, or nil if that has changed since it was last drawn.
	sheet *Sheet
}

// PlayAnimation starts an animation of a Visual from its first frame, even if that is the one playing.
func PlayAnimation(c *engine.Component, name string) error {
	if err := c.Assign(visualAnimation, schema.String(name)); err != nil {
		return err
	}
	if v, ok := c.Self().(*visual); ok && c.IsRegistered() {
		v.restart()
	}
	return nil
}

// startClock takes a component, since a Go class may extend Visual with a struct of its own. That one has no clock.
func startClock(c *engine.Component) {
	if v, ok := c.Self().(*visual); ok {
		v.playRate, v.serverStart, v.sheet = c.Read(visualPlayRate).Float(), 0, nil
		v.restart()
		v.followServer()
	}
}

// PropertyChanged is also called for every property after a reload, so it compares before it restarts anything.
func (v *visual) PropertyChanged(p *schema.Property) {
	switch p.Index {
	case visualSheet.Index:
		v.sheet = nil
	case visualAnimation.Index:
		if v.Read(p).Text() != v.animation {
			v.restart()
		}
	case visualAnimationStart.Index:
		v.followServer()
	case visualPlayRate.Index:
		// The animation goes on from the frame that it has reached.
		now, rate := v.World().Time(), v.Read(p).Float()
		if rate != v.playRate {
			v.startTime = now - (now-v.startTime)*v.playRate/rate
			v.playRate = rate
		}
	}
}

func (v *visual) restart() {
	v.animation = v.Read(visualAnimation).Text()
	v.startTime = v.World().Time()
	// The animation that a class starts with costs no traffic: each machine plays it from when it got the actor.
	if written := v.Written(); !v.IsProxy() && written.Has(visualAnimation.Index) {
		v.Store(visualAnimationStart, v.startTime)
	}
}

func (v *visual) followServer() {
	start := v.Read(visualAnimationStart).Float()
	if !v.IsProxy() || start == v.serverStart {
		return
	}
	v.serverStart = start
	v.startTime = v.World().Time()
	if driver := v.Engine().NetDriver(); driver != nil && driver.ServerTime()-start > freshAnimation {
		v.startTime -= driver.ServerTime() - start
	}
}

// parsedSheet returns the same pointer until the Sheet changes, so that a viewport can compare it cheaply.
func (v *visual) parsedSheet() *Sheet {
	if v.sheet == nil {
		v.sheet, _ = ParseSheet(v.Read(visualSheet).Text()) // its type has accepted it
	}
	return v.sheet
}
