package replication

import (
	"math"
	"slices"

	"github.com/gamehost/gamehost/internal/glide"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/mirror"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// clock follows the server's world time.
type clock struct {
	// offset turns the client's time into that of the news which is arriving.
	offset float64
	// latest is the frame of the newest message.
	latest     frame
	serverTime float64
}

// A message can only be late, so the clock is quick to believe an early one and slow to believe a late one.
const (
	clockRise = 0.25
	clockFall = 0.03
	// Past this many seconds of error it jumps.
	clockJump = 1
)

func (k *clock) observe(stamp codec.Stamp, arrivedAt float64) {
	if stamp.Frame <= k.latest {
		return
	}
	switch miss := stamp.Time - arrivedAt - k.offset; {
	case k.latest == 0 || miss > clockJump || miss < -2*clockJump:
		k.offset += miss
	case miss > 0:
		k.offset += miss * clockRise
	default:
		k.offset += miss * clockFall
	}
	k.latest = stamp.Frame
}

func (k *clock) advance(now, latency float64) {
	if k.latest != 0 {
		k.serverTime = max(k.serverTime, now+k.offset+latency)
	}
}

// shown is the server's time that simulated proxies are at.
func (c *Client) shown() float64 { return c.now + c.clock.offset - interpolationDelay }

// path is where a proxy is on its way to.
type path struct {
	// points starts with the one that it has last passed.
	points []waypoint
	// latest is the server's last word, and deferred says that a parent has kept the proxy from going there.
	latest           geom.Transform
	deferred, listed bool
	// predicted says that the actor has been moving itself, so it may be where the server never had it.
	predicted bool
	// heardAt is the server's time of the last pose, and gap how long after the one before it that was.
	heardAt, gap float64
	// velocity is that between the last two poses. isGuessing says that the last points follow from it.
	velocity   geom.Vector
	isGuessing bool
}

type waypoint struct {
	time float64
	geom.Transform
}

const (
	maxWaypoints = 32
	// No clock, however wrong, keeps a proxy from its last pose for longer than this many seconds.
	maxGlide = glide.MaxDelay
	// A proxy goes on for at most this many seconds past its last pose, while later ones wait for a lost packet.
	maxGuess = 0.6
)

// follow takes an actor's new pose, if it has one.
func (c *Client) follow(p *proxy, source *mirror.Actor, wasAttached bool) {
	a, moved, teleported := p.object.AsActor(), source.Moved, source.Teleported
	source.Moved, source.Teleported = false, false
	if moved {
		p.path.hear(source.Pose.Transform(), source.Stamp.Time, teleported)
	}
	wasPredicted := p.path.predicted
	p.path.predicted = source.Autonomous && predictsMovement(a)
	switch {
	case a.AttachParent() != nil:
		p.path.deferred = p.path.deferred || moved || len(p.path.points) > 0
		p.path.points = p.path.points[:0]
	case p.path.predicted:
		p.path.points = p.path.points[:0]
	case wasPredicted:
		c.moveProxy(p, p.path.latest)
	case wasAttached && !moved:
		p.land()
	case !moved && !source.Autonomous:
		c.guessPath(p, source.MovingAt)
	case !moved:
	case teleported || source.Autonomous:
		p.path.points = p.path.points[:0]
		c.moveProxy(p, p.path.latest)
	default:
		c.extendPath(p, source.Stamp.Time, source.Leapt)
		c.guessPath(p, source.MovingAt)
	}
}

func (p *path) hear(pose geom.Transform, time float64, teleported bool) {
	p.velocity = geom.Vector{}
	if gap := time - p.heardAt; !teleported && gap > 0 && gap <= maxGuess {
		p.velocity = pose.Location.Sub(p.latest.Location).Scale(1 / gap)
	}
	p.latest = pose
	if p.isGuessing {
		p.isGuessing, p.points = false, p.points[:0]
	}
}

// guessPath keeps a proxy going that is known to have moved at some time, though not yet where to.
// Otherwise it would stand still until a lost packet is made up for, which takes more than a round trip.
func (c *Client) guessPath(p *proxy, movingAt float64) {
	path := &p.path
	ahead := movingAt - path.heardAt
	if ahead <= 0 || ahead > maxGuess || path.velocity == (geom.Vector{}) {
		return
	}
	c.startGlide(p)
	if last := len(path.points) - 1; last+1 == maxWaypoints || path.points[last].time >= movingAt {
		return
	}
	guess := path.latest
	guess.Location = guess.Location.Add(path.velocity.Scale(ahead))
	path.points, path.isGuessing = append(path.points, waypoint{movingAt, guess}), true
}

func predictsMovement(a *engine.Actor) bool {
	return slices.ContainsFunc(a.Components(), func(c *engine.Component) bool {
		mover, can := c.Self().(interface{ PredictsMovement() bool })
		return can && mover.PredictsMovement()
	})
}

// startGlide has a proxy that stands still set off from where it is.
func (c *Client) startGlide(p *proxy) {
	if len(p.path.points) == 0 {
		p.path.points = append(p.path.points, waypoint{c.shown() - c.dt*c.engine.TimeDilation(), p.object.AsActor().Transform()})
	}
	if !p.path.listed {
		p.path.listed, c.gliding = true, append(c.gliding, p)
	}
}

func (c *Client) extendPath(p *proxy, time float64, leapt bool) {
	path, shown := &p.path, c.shown()
	c.startGlide(p)
	// An actor that is sent seldom is shown further behind, so that it does not stop between updates.
	// It takes two long gaps in a row, since one may be a pause or a loss.
	gap, gapBefore := time-path.heardAt, path.gap
	if path.heardAt, path.gap = time, gap; leapt && max(gap, gapBefore) <= maxGlide {
		time += max(0, min(gap, gapBefore)-interpolationDelay)
	}
	// In slow motion, more poses arrive during the same delay.
	if float64(len(path.points))*c.engine.TimeDilation() >= maxWaypoints {
		path.points = slices.Delete(path.points, 1, 2)
	}
	time = max(math.Min(time, shown+maxGlide), path.points[len(path.points)-1].time)
	path.points = append(path.points, waypoint{time, path.latest})
}

// glide moves every simulated proxy that has somewhere to go.
func (c *Client) glide() {
	shown, gliding := c.shown(), c.gliding
	still := gliding[:0]
	for _, p := range gliding {
		points := p.path.points
		passed := 0
		for passed+1 < len(points) && (points[passed+1].time <= shown || points[passed+1].time > shown+2*maxGlide) {
			passed++
		}
		switch points = points[:copy(points, points[passed:])]; {
		case !p.isLive() || len(points) == 0:
			points = points[:0]
		case len(points) == 1:
			c.moveProxy(p, points[0].Transform)
			points = points[:0]
		default:
			from, to := &points[0], &points[1]
			between, share := from.Transform, 0.0
			if shown > from.time {
				share = (shown - from.time) / (to.time - from.time)
			}
			if between.Location = from.Location.Lerp(to.Location, share); from.Rotation != to.Rotation {
				between.Rotation = from.Rotation.Lerp(to.Rotation, share)
			}
			c.moveProxy(p, between)
		}
		if p.path.points, p.path.listed = points, len(points) > 0; p.path.listed {
			still = append(still, p)
		}
	}
	clear(gliding[len(still):])
	c.gliding = still
	c.notify()
}

func (c *Client) moveProxy(p *proxy, to geom.Transform) {
	for _, property := range [...]*schema.Property{engine.ActorLocation, engine.ActorRotation} {
		if p.object.WantsNotice(property) {
			c.notices = append(c.notices, notice{p.object, property, p.object.Read(property)})
		}
	}
	p.set(to)
}

// set cannot fail, since a pose is finite.
func (p *proxy) set(to geom.Transform) {
	a := p.object.AsActor()
	if a.Location() != to.Location {
		_ = a.SetLocation(to.Location)
	}
	if a.Rotation() != to.Rotation {
		_ = a.SetRotation(to.Rotation)
	}
}

func (p *proxy) place(at geom.Transform) {
	p.path.latest, p.path.points, p.path.deferred = at, p.path.points[:0], false
	p.set(at)
}

// land puts a proxy that has lost its parent where the server last said.
func (p *proxy) land() {
	if p.path.deferred || p.object.Settings().ReplicateMovement {
		p.place(p.path.latest)
	}
}

func (p *proxy) finishGlide() {
	if len(p.path.points) > 0 {
		p.place(p.path.latest)
	}
}
