package client

import (
	"slices"

	"github.com/gamehost/gamehost/internal/glide"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	maxWaypoints = 32
	// maxExtrapolation is how many seconds a proxy may go on past its last pose, while later ones wait for a lost packet.
	maxExtrapolation = 0.6
)

// motion is how an actor's proxy is moving. A simulated one is shown a little in the past, between two poses that have arrived.
type motion struct {
	// waypoints are the poses that it is to pass through. The first is the one that it last passed.
	waypoints []waypoint
	// isInterpolating is set while the proxy is in Client.interpolating.
	isInterpolating bool

	// latest is the last pose from the server. latestAt is the server's time of the last that became a waypoint,
	// and lastInterval is how long after the one before it that was.
	latest                 geom.Transform
	latestAt, lastInterval float64
	// velocity is that between the last two poses. isExtrapolating says that the last waypoints were guessed from it.
	velocity        geom.Vector
	isExtrapolating bool

	// heldByParent is set if the actor was attached to another when it should have gone to latest.
	heldByParent bool
	// isPredicted is set while the actor moves itself, and so may be where the server never had it.
	isPredicted bool
}

type waypoint struct {
	time float64
	geom.Transform
}

func (m *motion) clearWaypoints() { m.waypoints = m.waypoints[:0] }

func (m *motion) lastWaypointAt() float64 { return m.waypoints[len(m.waypoints)-1].time }

// applyPose acts on an actor's new pose, if it has one, and on a change of its parent or its role.
func (c *Client) applyPose(p *proxy, source *mirror.Actor, wasAttached bool) {
	a, m := p.object.AsActor(), &p.motion
	moved, teleported := source.Moved, source.Teleported
	source.Moved, source.Teleported = false, false
	if moved {
		m.setLatest(source.Pose.Transform(), source.Stamp.Time, teleported)
	}
	wasPredicted := m.isPredicted
	m.isPredicted = source.Autonomous && predictsMovement(a)

	switch {
	case a.AttachParent() != nil:
		m.heldByParent = m.heldByParent || moved || len(m.waypoints) > 0
		m.clearWaypoints()
	case m.isPredicted:
		m.clearWaypoints()
	case wasPredicted:
		c.moveProxy(p, m.latest)
	case !moved && wasAttached:
		p.snapAfterDetach()
	case !moved:
		if !source.Autonomous {
			c.extrapolate(p, source.MovingAt)
		}
	case teleported || source.Autonomous:
		m.clearWaypoints()
		c.moveProxy(p, m.latest)
	default:
		c.addWaypoint(p, source.Stamp.Time, source.SkippedFrames)
		c.extrapolate(p, source.MovingAt)
	}
}

func predictsMovement(a *engine.Actor) bool {
	return slices.ContainsFunc(a.Components(), func(c *engine.Component) bool {
		mover, isMover := c.Self().(interface{ PredictsMovement() bool })
		return isMover && mover.PredictsMovement()
	})
}

func (m *motion) setLatest(pose geom.Transform, time float64, teleported bool) {
	m.velocity = geom.Vector{}
	if interval := time - m.latestAt; !teleported && interval > 0 && interval <= maxExtrapolation {
		m.velocity = pose.Location.Sub(m.latest.Location).Scale(1 / interval)
	}
	m.latest = pose
	if m.isExtrapolating {
		m.isExtrapolating = false
		m.clearWaypoints()
	}
}

// addWaypoint sends a proxy on to its latest pose. SkippedFrames says that the server sent none for some of its moves.
func (c *Client) addWaypoint(p *proxy, time float64, skippedFrames bool) {
	m := &p.motion
	c.startInterpolating(p)
	interval, intervalBefore := time-m.latestAt, m.lastInterval
	m.latestAt = time
	m.lastInterval = interval
	// An actor that is sent seldom is shown further behind, so that it does not stop between updates.
	// That takes two long intervals in a row, since a single one may be a pause or a loss.
	if skippedFrames && max(interval, intervalBefore) <= glide.MaxDelay {
		time += max(0, min(interval, intervalBefore)-endpoint.InterpolationDelay)
	}
	// In slow motion, more poses arrive during the same delay.
	if float64(len(m.waypoints))*c.engine.TimeDilation() >= maxWaypoints {
		m.waypoints = slices.Delete(m.waypoints, 1, 2)
	}
	// However wrong the clock is, the proxy gets there within glide.MaxDelay.
	time = min(time, c.renderTime()+glide.MaxDelay)
	time = max(time, m.lastWaypointAt())
	m.waypoints = append(m.waypoints, waypoint{time, m.latest})
}

// extrapolate keeps a proxy going that is known to have moved at some time, though not yet where to. That happens when
// a delta arrives that builds on a lost one. Otherwise it would stand still until the repair, for over a round trip.
func (c *Client) extrapolate(p *proxy, movingAt float64) {
	m := &p.motion
	ahead := movingAt - m.latestAt
	if ahead <= 0 || ahead > maxExtrapolation || m.velocity == (geom.Vector{}) {
		return
	}
	c.startInterpolating(p)
	if len(m.waypoints) == maxWaypoints || m.lastWaypointAt() >= movingAt {
		return
	}
	guess := m.latest
	guess.Location = guess.Location.Add(m.velocity.Scale(ahead))
	m.waypoints = append(m.waypoints, waypoint{movingAt, guess})
	m.isExtrapolating = true
}

// startInterpolating has a proxy that stands still set off from where it is.
func (c *Client) startInterpolating(p *proxy) {
	m := &p.motion
	if len(m.waypoints) == 0 {
		lastFrame := c.renderTime() - c.dt*c.engine.TimeDilation()
		m.waypoints = append(m.waypoints, waypoint{lastFrame, p.object.AsActor().Transform()})
	}
	if !m.isInterpolating {
		m.isInterpolating = true
		c.interpolating = append(c.interpolating, p)
	}
}

// interpolate moves every proxy that has waypoints.
func (c *Client) interpolate() {
	now, proxies := c.renderTime(), c.interpolating
	stillMoving := proxies[:0]
	for _, p := range proxies {
		m := &p.motion
		m.dropPassedWaypoints(now)
		switch {
		case !p.isLive() || len(m.waypoints) == 0:
			m.clearWaypoints()
		case len(m.waypoints) == 1:
			c.moveProxy(p, m.waypoints[0].Transform)
			m.clearWaypoints()
		default:
			c.moveProxy(p, poseBetween(&m.waypoints[0], &m.waypoints[1], now))
		}
		m.isInterpolating = len(m.waypoints) > 0
		if m.isInterpolating {
			stillMoving = append(stillMoving, p)
		}
	}
	clear(proxies[len(stillMoving):])
	c.interpolating = stillMoving
	c.runRepNotifies()
}

// dropPassedWaypoints keeps the last that was passed. One that is far in the future counts as passed: the clock has jumped back.
func (m *motion) dropPassedWaypoints(now float64) {
	passed := 0
	for passed+1 < len(m.waypoints) {
		next := m.waypoints[passed+1].time
		if next > now && next <= now+2*glide.MaxDelay {
			break
		}
		passed++
	}
	m.waypoints = slices.Delete(m.waypoints, 0, passed)
}

func poseBetween(from, to *waypoint, now float64) geom.Transform {
	fraction := 0.0
	if now > from.time {
		fraction = (now - from.time) / (to.time - from.time)
	}
	pose := from.Transform
	pose.Location = from.Location.Lerp(to.Location, fraction)
	if from.Rotation != to.Rotation {
		pose.Rotation = from.Rotation.Lerp(to.Rotation, fraction)
	}
	return pose
}

// moveProxy sets a proxy's transform, and queues its OnRep_Location and OnRep_Rotation.
func (c *Client) moveProxy(p *proxy, to geom.Transform) {
	for _, property := range [...]*schema.Property{engine.ActorLocation, engine.ActorRotation} {
		if p.object.WantsNotice(property) {
			c.repNotifies = append(c.repNotifies, repNotify{p.object, property, p.object.Read(property)})
		}
	}
	p.setTransform(to)
}

// setTransform cannot fail, since a pose is finite.
func (p *proxy) setTransform(to geom.Transform) {
	a := p.object.AsActor()
	if a.Location() != to.Location {
		_ = a.SetLocation(to.Location)
	}
	if a.Rotation() != to.Rotation {
		_ = a.SetRotation(to.Rotation)
	}
}

// snapTo puts a proxy somewhere at once, and stops it there.
func (p *proxy) snapTo(to geom.Transform) {
	p.motion.latest = to
	p.motion.clearWaypoints()
	p.motion.heldByParent = false
	p.setTransform(to)
}

// snapAfterDetach puts a proxy that has lost its parent where the server last had it.
func (p *proxy) snapAfterDetach() {
	if p.motion.heldByParent || p.object.Settings().ReplicateMovement {
		p.snapTo(p.motion.latest)
	}
}

func (p *proxy) finishInterpolation() {
	if len(p.motion.waypoints) > 0 {
		p.snapTo(p.motion.latest)
	}
}
