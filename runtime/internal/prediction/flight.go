package prediction

import (
	"math"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

const (
	// The server's projectile is on the predicted path while it is within this many metres of it.
	pathTolerance = 0.5
	// It may be off the path for this many seconds, since the net driver starts each glide from where the actor is.
	maxOffPath = 0.15
	// One that has not moved for this many seconds has come to rest.
	maxUnmoved = 0.3
	maxPath    = 256
)

// flight is a projectile that a client flies by itself, because its own player fired it.
//
// The server's news of it is a round trip behind, so going by that would pull it back. The client keeps its lead
// while the server's projectile follows the same path. When that leaves the path or stops, the actor glides to it.
type flight struct {
	actor *engine.Actor
	// generation tells the actor from a later one that a pool makes in its place.
	generation uint32
	path       []geom.Vector
	// shown is where this machine had the actor at the end of the last frame, and server where the net driver last put it.
	shown, server       geom.Transform
	offPath, unmovedFor float64
	// isGliding is set once the lead is given up. The actor is then offset from the server's place.
	isGliding bool
	offset    geom.Vector
}

type flights struct{ all []*flight }

func flightsOf(w *engine.World) *flights {
	return engine.Service(w, func(w *engine.World) *flights {
		fs := &flights{}
		w.EachFrame(engine.InputPhase, func(dt float64) {
			for _, f := range fs.all {
				if f.isLive() && f.actor.IsProxy() {
					f.followServer(dt)
				}
			}
		})
		w.EachFrame(engine.CameraPhase, func(float64) {
			fs.all = slices.DeleteFunc(fs.all, func(f *flight) bool { return !f.isLive() || f.isGliding && f.offset == geom.Vector{} })
			for _, f := range fs.all {
				f.shown = f.actor.Transform()
				f.path = append(f.path[max(0, len(f.path)-maxPath):], f.shown.Location)
			}
		})
		return fs
	})
}

func (fs *flights) find(a *engine.Actor) *flight {
	if at := slices.IndexFunc(fs.all, func(f *flight) bool { return f.actor == a && f.isLive() }); at >= 0 {
		return fs.all[at]
	}
	return nil
}

// Launch has this client fly an actor that stands in for one that the server is yet to send.
func Launch(standIn *engine.Actor) {
	fs := flightsOf(standIn.World())
	fs.all = append(fs.all, &flight{actor: standIn, generation: standIn.Generation(), path: []geom.Vector{standIn.Location()}})
}

// HandOver has the server's actor fly on from where its stand-in has got to.
func HandOver(standIn, replica *engine.Actor) {
	if f := flightsOf(standIn.World()).find(standIn); f != nil {
		f.actor, f.generation = replica, replica.Generation()
		f.shown, f.server = standIn.Transform(), replica.Transform()
		place(replica, f.shown)
	}
}

// IsFlownHere reports whether a client is to run an actor's ProjectileMovement.
func IsFlownHere(a *engine.Actor) bool {
	f := flightsOf(a.World()).find(a)
	return f != nil && !f.isGliding
}

func (f *flight) isLive() bool {
	return f.actor.Generation() == f.generation && !f.actor.HasAuthority() && f.actor.AttachParent() == nil
}

// followServer runs just after the net driver, which has moved the actor if it had news.
func (f *flight) followServer(dt float64) {
	f.unmovedFor += dt
	if now := f.actor.Transform(); now != f.shown {
		f.server, f.unmovedFor = now, 0
	}
	f.offPath += dt
	if f.isOnPath(f.server.Location) {
		f.offPath = 0
	}
	if !f.isGliding && (f.offPath > maxOffPath || f.unmovedFor > maxUnmoved) {
		f.isGliding, f.offset = true, f.shown.Location.Sub(f.server.Location)
	}
	if !f.isGliding {
		place(f.actor, f.shown)
		return
	}
	f.offset = f.offset.Scale(math.Exp2(-dt / smoothingHalfLife))
	if !(f.offset.Length() > 0.01) {
		f.offset = geom.Vector{}
	}
	place(f.actor, geom.Transform{Location: f.server.Location.Add(f.offset), Rotation: f.server.Rotation})
}

func (f *flight) isOnPath(p geom.Vector) bool {
	from := f.path[0]
	for _, to := range f.path {
		nearest, along := from, to.Sub(from)
		if length := along.LengthSquared(); length > 0 {
			nearest = from.Lerp(to, max(0, min(1, p.Sub(from).Dot(along)/length)))
		}
		if nearest.Distance(p) <= pathTolerance {
			return true
		}
		from = to
	}
	return false
}
