package ability

import (
	"maps"

	"github.com/gamehost/gamehost/runtime/engine"
)

// predictedCooldown is one that a client's request started. It goes by that player's clock, so jitter does not shorten it.
type predictedCooldown struct {
	key     int
	readyAt float64
}

// resetKey is the key of a cooldown that a client has reset. No snapshot has it.
const resetKey = -1

func (s *System) cooldownLeft(class *engine.Class) float64 {
	if cooldown, found := s.predictedCooldowns[class]; found && (s.client != nil || s.current != nil) {
		return cooldown.readyAt - s.clock.Time()
	}
	return s.readyAt[class] - s.now()
}

func (s *System) startCooldown(a *Ability) {
	class, seconds := a.Class(), numberOf(&a.Object, "Cooldown")
	if seconds == 0 {
		return
	}
	if s.readyAt == nil {
		s.readyAt = map[*engine.Class]float64{}
	}
	s.readyAt[class] = s.now() + seconds
	if a.cause == nil {
		delete(s.predictedCooldowns, class)
	} else {
		s.predictedCooldowns[class] = predictedCooldown{a.cause.key, s.clock.Time() + seconds}
	}
}

// ResetCooldown makes the abilities of a class and of its subclasses ready now.
func (s *System) ResetCooldown(class *engine.Class) error {
	if err := s.checkMayChange("reset a cooldown"); err != nil || s.isTakingBack() {
		return err
	}
	maps.DeleteFunc(s.readyAt, func(c *engine.Class, _ float64) bool { return c.IsA(class) })
	maps.DeleteFunc(s.predictedCooldowns, func(c *engine.Class, _ predictedCooldown) bool { return c.IsA(class) })
	for _, g := range s.abilities {
		if s.client != nil && g.class.IsA(class) {
			s.predictedCooldowns[g.class] = predictedCooldown{key: resetKey}
			s.touch(g.class)
		}
		s.repeatIfHeld(g)
	}
	s.settle(nil)
	return nil
}
