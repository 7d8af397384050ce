package replication

import (
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
)

// WhyWithheld tells a designer why a client lacks an actor that replicates, or returns "" if it has been sent.
// It follows the rules of judge, but runs no game code, so that looking changes nothing.
func (s *Server) WhyWithheld(to engine.Connection, a *engine.Actor) string {
	switch c := unwrap(to); {
	case s.HasSent(to, a):
		return ""
	case c == nil:
		return "the player is not connected"
	case !c.loaded || !c.canJudge():
		return "the player's client is still loading"
	default:
		return s.explain(c, a)
	}
}

func (s *Server) explain(c *connection, a *engine.Actor) string {
	// through leads from the actor to the one whose relevancy it takes.
	through, included := "", false
	var scripted *engine.Actor
	for range maxAnchors {
		passes, anyDistance := s.rules[a].filter(c, a)
		if !passes {
			return through + s.rules[a].explain(c)
		}
		included = included || anyDistance
		if scripted == nil && a.HasMethod("IsNetRelevantFor") {
			scripted = a
		}
		settings, anchor := a.Settings(), anchorOf(a)
		switch {
		case settings.AlwaysRelevant || c.owns(a):
		case anchor != nil:
			through, a = "it takes its relevancy from "+anchor.Name()+": ", anchor
			continue
		case settings.OnlyRelevantToOwner:
			return through + "it is OnlyRelevantToOwner, and this player does not own it"
		case a.Hidden() && !a.CollisionEnabled():
			return through + "it is Hidden and has no collision"
		case !included && !reachOf(a, entityOf(a)).Covers(c.eye):
			return through + fmt.Sprintf("it is %.0f m away, and its NetCullDistance is %g m", a.Location().Distance(c.eye), settings.NetCullDistance)
		}
		if scripted != nil {
			return "the IsNetRelevantFor of " + scripted.Name() + " said no, or failed"
		}
		return "it is relevant, and waits its turn to be sent"
	}
	return "its owners and parents form a circle"
}

// explain is for rules that a client does not pass.
func (r *rules) explain(c *connection) string {
	if slices.ContainsFunc(r.groups, func(g *group) bool { return g.kind == engine.ExclusionGroup && !g.allowed[c.viewer.Base()] }) {
		return "it is in an exclusion group that does not allow this player"
	}
	return "its net filter leaves this player out"
}
