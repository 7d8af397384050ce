package prediction

import "github.com/gamehost/gamehost/runtime/engine"

type followers map[*engine.Actor]func(seconds float64)

func followersOf(w *engine.World) followers {
	return *engine.Service(w, func(*engine.World) *followers { return &followers{} })
}

// Follow has step called before each of a player's commands for an actor, after that command's actions, and not in a replay.
// The server calls it too for the time in which it moves the actor alone.
func Follow(a *engine.Actor, step func(seconds float64)) (stop func()) {
	all := followersOf(a.World())
	all[a] = step
	return func() { delete(all, a) }
}

// HasCommands reports whether a player's commands move the actor, so that Follow's step is being called.
func HasCommands(a *engine.Actor) bool {
	t := Of(a)
	return t != nil && (t.isServing() || a.LocalRole() == engine.AutonomousProxy)
}

func (t *Timeline) tellFollower(seconds float64) {
	if step := followersOf(t.component.World())[t.actor()]; step != nil {
		step(seconds)
	}
}
