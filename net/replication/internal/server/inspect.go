package server

import (
	"fmt"

	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/runtime/engine"
)

// Nothing in this file runs game code or changes anything, so the host may ask at any time.

// IsCaughtUp reports whether a client has loaded the level, runs the current scripts, and holds every
// actor that is relevant to it. Where an actor spawns in every frame that is never so: see AwaitActors.
func (s *Server) IsCaughtUp(connection engine.Connection) bool {
	c := s.findConnection(connection)
	if c == nil || !c.isReady() {
		return false
	}
	return c.pendingSpawns == 0 && c.allSpawnedAt > 0 && c.lastSpawnAt <= c.ackedBatchFrame()
}

// AwaitActors returns a test that passes once a client has loaded the level, runs the current scripts,
// and has been sent every actor that is relevant to it by the next frame. Try it after each frame.
func (s *Server) AwaitActors(connection engine.Connection) (arrived func() bool) {
	c := s.findConnection(connection)
	askedAt := s.frame
	var sentAt frame
	return func() bool {
		if c == nil || !c.isReady() {
			sentAt = 0
			return false
		}
		if sentAt == 0 && c.allSpawnedAt >= askedAt {
			sentAt = c.allSpawnedAt
		}
		return sentAt != 0 && sentAt <= c.ackedBatchFrame()
	}
}

// Stats returns the counts of traffic since the server was made.
func (s *Server) Stats() engine.NetStats {
	stats := s.traffic.Stats()
	for _, c := range s.connections {
		endpoint.AddConnection(&stats, c, c.conn.Stats(), c.spawnedActors)
	}
	stats.Classes = map[string]uint64{}
	stats.Properties = map[string]uint64{}
	for id, entry := range s.classes.entries {
		if entry.bitsSent > 0 {
			stats.Classes[id] = (entry.bitsSent + 7) / 8
		}
		for name, sent := range entry.propertyBitsSent {
			if *sent > 0 {
				stats.Properties[id+"."+name] = (*sent + 7) / 8
			}
		}
	}
	return stats
}

// HasSent reports whether a client has been sent an actor, and not its removal.
func (s *Server) HasSent(to engine.Connection, a *engine.Actor) bool {
	c, e := unwrap(to), entityOf(a)
	return c != nil && e != nil && c.hasSpawned(e)
}

// WhyWithheld tells a designer why a client lacks an actor that replicates, or returns "" if it has been sent.
func (s *Server) WhyWithheld(to engine.Connection, a *engine.Actor) string {
	c := unwrap(to)
	switch {
	case s.HasSent(to, a):
		return ""
	case c == nil:
		return "the player is not connected"
	case !c.loaded || !c.hasViewer():
		return "the player's client is still loading"
	default:
		return s.explainRelevancy(c, a)
	}
}

// explainRelevancy follows the rules of checkRelevancy. It does not call IsNetRelevantFor, but blames it if no other rule fits.
func (s *Server) explainRelevancy(c *connection, a *engine.Actor) string {
	prefix := ""
	included := false
	var firstWithHook *engine.Actor
	for range maxParentChain {
		passes, atAnyDistance := s.rules[a].filter(c, a)
		if !passes {
			return prefix + s.rules[a].explainRefusal(c)
		}
		included = included || atAnyDistance
		if firstWithHook == nil && a.HasMethod("IsNetRelevantFor") {
			firstWithHook = a
		}
		settings, parent := a.Settings(), relevancyParent(a)
		switch {
		case settings.AlwaysRelevant || c.owns(a):
		case parent != nil:
			prefix = "it takes its relevancy from " + parent.Name() + ": "
			a = parent
			continue
		case settings.OnlyRelevantToOwner:
			return prefix + "it is OnlyRelevantToOwner, and this player does not own it"
		case a.Hidden() && !a.CollisionEnabled():
			return prefix + "it is Hidden and has no collision"
		case !included && !cullSphere(a, entityOf(a)).Covers(c.viewpoint):
			distance := a.Location().Distance(c.viewpoint)
			return prefix + fmt.Sprintf("it is %.0f m away, and its NetCullDistance is %g m", distance, settings.NetCullDistance)
		}
		if firstWithHook != nil {
			return "the IsNetRelevantFor of " + firstWithHook.Name() + " said no, or failed"
		}
		return "it is relevant, and waits its turn to be sent"
	}
	return "its owners and parents form a circle"
}

// explainRefusal is for rules that a client does not pass.
func (r *rules) explainRefusal(c *connection) string {
	for _, g := range r.groups {
		if g.kind == engine.ExclusionGroup && !g.allowed[c.viewer.Base()] {
			return "it is in an exclusion group that does not allow this player"
		}
	}
	return "its net filter leaves this player out"
}
