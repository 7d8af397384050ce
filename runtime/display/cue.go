package display

import (
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
)

// NewCue returns a cue of magnitude 1 that happens where an actor stands.
func NewCue(a *engine.Actor, tag string) engine.Cue {
	return engine.Cue{Tag: tag, Location: a.Location(), Magnitude: 1}
}

// SendCue plays a cue of an actor on this machine and, from a server, on the clients for which the
// actor is relevant. For one that does not replicate, those are the players within its NetCullDistance of the cue.
func SendCue(a *engine.Actor, cue engine.Cue) error {
	cue.Actor = engine.ValueOf(a)
	rpc, args := cue.Call()
	if err := a.CallRPC(rpc, args); err != nil {
		return err
	}
	e, g := a.Engine(), gameplay.GameOf(a.World())
	if a.RemoteRole() != engine.NoRole || e.NetMode() == engine.Client || e.NetDriver() == nil || g == nil {
		return nil
	}
	cue.Actor = engine.ValueOf(nil)
	_, args = cue.Call()
	args, err := rpc.CheckArgs(args)
	if err != nil {
		return err
	}
	// A controller is relevant to its own client alone, so its multicast goes only there.
	for _, pc := range g.PlayerControllers() {
		if pc.Connection() != nil && !pc.IsEnding() && isInRange(pc, a, cue.Location, 0) {
			e.NetDriver().SendRPC(&pc.Object, rpc, args)
		}
	}
	return nil
}

// isInRange reports whether something of a's, at a place and of a radius, is near enough for a player to notice.
func isInRange(pc *gameplay.PlayerController, a *engine.Actor, place geom.Vector, radius float64) bool {
	target := pc.ViewTarget()
	return target == nil || a.Settings().AlwaysRelevant || target.Location().Distance(place)-radius <= a.Settings().NetCullDistance
}

// ListenForCues calls m for owner with each cue of that tag, or of one below it, until owner or the world ends.
// M gets the tag, and a map with the cue's Location, Magnitude, Actor, Source and Data.
func ListenForCues(w *engine.World, owner *engine.Object, tag string, m engine.Method) (*engine.Handle, error) {
	return engine.Service(w, newCueListeners).Listen(owner, tag, m)
}

type cueListeners struct{ gameplay.Router }

func newCueListeners(w *engine.World) *cueListeners {
	listeners := &cueListeners{}
	w.OnCue().Add(w.Root(), engine.Func(func(_ *engine.Object, args []any) (any, error) {
		cue := args[0].(engine.Cue)
		return nil, listeners.Broadcast(cue.Tag, map[string]any{
			"Location": cue.Location, "Magnitude": cue.Magnitude, "Actor": cue.Actor, "Source": cue.Source, "Data": CueData(cue.Data).Values(),
		})
	}))
	return listeners
}
