package server

import (
	"math"

	"github.com/gamehost/gamehost/runtime/engine"
)

// minPriority gives even an actor whose priority works out as zero its turn in the end.
const minPriority = 0.01

// SetPrioritizer changes how an actor ranks under a tight budget. Nil is the default.
func (s *Server) SetPrioritizer(a *engine.Actor, prioritizer *engine.NetPrioritizer) {
	if prioritizer != nil {
		prioritizer = new(*prioritizer)
	}
	s.editRules(a, func(r *rules) { r.prioritizer = prioritizer })
}

// SetPriorityFor multiplies an actor's priority for one player.
func (s *Server) SetPriorityFor(a *engine.Actor, viewer engine.Viewer, scale float64) {
	s.editRules(a, func(r *rules) { r.priorityScales.set(viewer, scale) })
}

// priority says how urgent an update of a view is. It grows with the frames that the view has waited, so that none starves.
func (c *connection) priority(v *view, framesWaited frame) float64 {
	a := v.entity.actor()
	settings := a.Settings()
	p := engine.DefaultNetPrioritizer()
	scale := 1.0
	if r := c.server.rules[a]; r != nil {
		if r.prioritizer != nil {
			p = *r.prioritizer
		}
		if forViewer, found := r.priorityScales[c.viewer.Base()]; found {
			scale = forViewer
		}
	}
	if p.Far == 0 {
		p.Far = settings.NetCullDistance
	}

	offset := v.entity.relevancy.location.Sub(c.targetLocation)
	distance := offset.Length()
	switch {
	case distance <= p.Near || settings.AlwaysRelevant || settings.OnlyRelevantToOwner:
		scale *= p.NearScale
	case distance >= p.Far:
		scale *= p.FarScale
	default:
		scale *= p.NearScale + (p.FarScale-p.NearScale)*(distance-p.Near)/(p.Far-p.Near)
	}
	if p.BehindScale != 1 && offset.Dot(c.targetRotation.Forward()) < 0 {
		scale *= p.BehindScale
	}
	if c.owns(a) {
		scale *= p.OwnerScale
	}
	scale *= settings.NetPriority
	if scale < minPriority || math.IsNaN(scale) {
		scale = minPriority
	}
	return scale * float64(framesWaited+1)
}
