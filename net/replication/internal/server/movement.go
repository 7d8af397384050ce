package server

import (
	"github.com/gamehost/gamehost/internal/glide"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// movementHistory is the recent movement of an entity that clients hold.
//
// A shared delta gives only the low bits of each coordinate: enough of them to find the new pose from any of the
// last three. So a client can miss two deltas in a row and still use the third. For example, if X was 1000, 1017
// and 1034 cm and is now 1051, the largest difference is 51. That needs 7 bits with its sign, so 1051 mod 128 is sent.
type movementHistory struct {
	pose codec.Pose
	// restartedAt is the last frame whose update no later delta can replace, such as one that also changed a field.
	restartedAt           frame
	movedAt, teleportedAt frame
	// lastDistance is how far the last move went. A much longer one is a teleport.
	lastDistance float64

	// recent are the poses from which a client can use the next delta, the newest first.
	// recentAt has their frames. Only the first recentCount are valid.
	recent      [codec.Window]codec.Pose
	recentAt    [codec.Window]frame
	recentCount int
}

// restart makes later deltas depend on this frame's update, and on nothing older.
func (m *movementHistory) restart(now frame) {
	m.recentCount = 0
	m.restartedAt = now
}

// recordMove takes the pose that a move of some metres has led to. It reports false if that is no change.
func (m *movementHistory) recordMove(pose codec.Pose, distance float64, now frame) bool {
	if pose == m.pose {
		return false
	}
	if m.movedAt < now-codec.Window { // It has been standing still.
		m.lastDistance = 0
	}
	if glide.IsTeleport(distance, m.lastDistance) {
		m.teleportedAt = now
	}
	m.pose = pose
	m.movedAt = now
	m.lastDistance = distance
	return true
}

// pushRecent adds the current pose to the recent ones.
func (m *movementHistory) pushRecent(now frame) {
	for i := codec.Window - 1; i > 0; i-- {
		m.recent[i] = m.recent[i-1]
		m.recentAt[i] = m.recentAt[i-1]
	}
	m.recent[0] = m.pose
	m.recentAt[0] = now
	m.recentCount = min(m.recentCount+1, codec.Window)
}

// pose returns where clients are to have the actor.
func (e *entity) pose() codec.Pose {
	if m := e.changes.movement; m != nil && (e.changes.replicatesMovement || e.life.dead) {
		return m.pose
	}
	return codec.PoseOf(e.actor().Transform())
}

// freezePose keeps the pose of an actor that is about to leave.
func (e *entity) freezePose() {
	pose := e.pose()
	if e.changes.movement == nil {
		e.changes.movement = &movementHistory{}
	}
	e.changes.movement.pose = pose
}

// recordLocation gives relevancy an entity's location, and returns how far that is from the last.
func (s *Server) recordLocation(e *entity, location geom.Vector) (distance float64) {
	if location == e.relevancy.location {
		return 0
	}
	distance = location.Distance(e.relevancy.location)
	e.relevancy.location = location
	s.addDrift(e, distance)
	if !e.life.isNew && e.life.copies == 0 {
		e.changes.changedAt = s.frame // So that openView gives it a slot among the active actors.
	}
	return distance
}

// recordMovement takes in the actor's transform, and reports whether clients need to hear of it.
func (s *Server) recordMovement(e *entity, dirty schema.Mask) (moved bool) {
	a, state := e.actor(), &e.changes
	transform := a.Transform()
	distance := s.recordLocation(e, transform.Location)
	written := dirty.And(poseProperties)
	if !state.followsRow && !e.life.isNew && !written.IsEmpty() {
		s.followRow(e)
	}

	wasSwitchedOff := !state.replicatesMovement
	state.replicatesMovement = a.Settings().ReplicateMovement
	if !state.replicatesMovement || e.life.copies == 0 {
		state.movement = nil
		return false
	}

	pose, inactive := codec.PoseOf(transform), a.InactiveProperties()
	if m := state.movement; m != nil {
		keepInactiveAxes(&pose, &m.pose, inactive)
		return m.recordMove(pose, distance, s.frame)
	}
	if !wasSwitchedOff && written.Without(inactive).IsEmpty() {
		return false
	}
	s.setMovement(e, movementHistory{pose: pose, movedAt: s.frame, lastDistance: distance})
	if wasSwitchedOff || glide.IsTeleport(distance, 0) {
		state.movement.teleportedAt = s.frame
	}
	return true
}

// keepInactiveAxes undoes the change of a Location or a Rotation that PreReplication has switched off.
func keepInactiveAxes(pose, previous *codec.Pose, inactive schema.Mask) {
	if inactive.Has(engine.ActorLocation.Index) {
		copy(pose[:3], previous[:3])
	}
	if inactive.Has(engine.ActorRotation.Index) {
		copy(pose[3:], previous[3:])
	}
}
