package devui

import (
	"context"
	"time"

	"github.com/gamehost/gamehost/host/internal/peer"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/physics"
)

// trafficView has totals since the machine started. The page works out the rates.
type trafficView struct {
	BytesSent, BytesReceived          uint64
	Connections                       []connectionView
	Classes, Properties, DroppedCalls map[string]uint64
	RPCs                              map[string]engine.RPCStats
}

type connectionView struct {
	Name, Address            string
	RoundTrip, Loss          float64
	BytesSent, BytesReceived uint64
	Actors                   int
	// Corrections counts those of the player's pawn, and LastCorrected names the property of the latest.
	Corrections   int
	LastCorrected string
}

func correctionsOf(pawn *gameplay.Pawn) (count int, property string) {
	if pawn == nil {
		return 0, ""
	}
	for _, class := range []*engine.Class{physics.CharacterMovementClass, physics.PredictedMovementClass} {
		if c, slot := pawn.ComponentOfClass(class), class.Layout().Property; c != nil {
			return c.Read(slot("Corrections")).Int(), c.Read(slot("LastCorrected")).Text()
		}
	}
	return 0, ""
}

func viewTraffic(m *peer.Machine) trafficView {
	counters, counts := m.Engine().NetDriver().(engine.NetCounters)
	if !counts {
		return trafficView{}
	}
	names, pawns := map[engine.Connection]string{}, map[engine.Connection]*gameplay.Pawn{}
	for _, pc := range m.Director().Game().PlayerControllers() {
		names[pc.Connection()] = playerName(pc)
		pawns[pc.Connection()] = pc.Pawn()
	}
	stats := counters.Stats()
	view := trafficView{stats.BytesSent, stats.BytesReceived, nil, stats.Classes, stats.Properties, stats.DroppedCalls, stats.RPCs}
	for _, c := range stats.Connections {
		corrections, lastCorrected := correctionsOf(pawns[c.Connection])
		view.Connections = append(view.Connections, connectionView{
			names[c.Connection], c.Connection.Address(), c.Connection.RoundTrip(), c.Loss, c.BytesSent, c.BytesReceived, c.Actors,
			corrections, lastCorrected,
		})
	}
	return view
}

// profileView has totals since the profiler was switched on.
type profileView struct {
	// Since is the frame at which that was.
	Since, Frames uint64
	Callbacks     []callbackView
}

type callbackView struct {
	Class, Name string
	Calls       int
	Seconds     float64
}

// A machine is profiled until no page has asked for this long. A page's question waits for the end of a frame, which may be slow.
const profileLinger = 10 * time.Second

type profileLease struct {
	engine     *engine.Engine
	profile    *engine.Profile
	firstFrame uint64
	expiry     *time.Timer
}

// profile runs on the goroutine of e, which is t's engine.
func (d *Server) profile(t target, e *engine.Engine) profileView {
	d.mutex.Lock()
	lease := d.profiles[t]
	if lease == nil || lease.engine != e { // a replay has a new engine after a seek backwards
		if lease != nil {
			lease.expiry.Stop()
		}
		started := time.Now()
		lease = &profileLease{engine: e, profile: engine.NewProfile(func() time.Duration { return time.Since(started) }), firstFrame: e.Frame()}
		lease.expiry = time.AfterFunc(profileLinger, func() { d.stopProfiling(t) })
		d.profiles[t] = lease
	}
	d.mutex.Unlock()
	lease.expiry.Reset(profileLinger)
	e.SetProfile(lease.profile)
	view := profileView{Since: lease.firstFrame, Frames: e.Frame() - lease.firstFrame}
	for callback, cost := range lease.profile.Costs {
		view.Callbacks = append(view.Callbacks, callbackView{callback.Class.ID(), callback.Name, cost.Calls, cost.Time.Seconds()})
	}
	return view
}

func (d *Server) stopProfiling(t target) {
	d.mutex.Lock()
	delete(d.profiles, t)
	d.mutex.Unlock()
	_ = t.do(context.Background(), func(m *peer.Machine) { m.Engine().SetProfile(nil) }) // it fails if the machine has gone
}
