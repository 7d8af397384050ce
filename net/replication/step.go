package replication

import (
	"github.com/gamehost/gamehost/internal/glide"
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// A larger step is not shared, since it might not fit a packet.
const maxStepBits = 2048

// step is the record of an entity's changes in this frame that every watcher may see. It is encoded once.
type step struct {
	// bits holds a step of up to 63 bits. A longer one starts at that index of steps.arena.
	bits uint64
	// motion is the part of length that is not fields.
	length, motion int16
	// takers counts the connections that it was copied to.
	takers int32
}

// steps holds this frame's.
type steps struct {
	stepped, previous []*entity
	arena             []uint64
	totalBits         int
	shares            []share
	record            bitio.Writer
	runs              []run
}

// share is the bits that one field has in a step.
type share struct {
	entity  *entity
	counter *uint64
	bits    int
}

// track is the recent movement of an entity that clients hold.
type track struct {
	now codec.Pose
	// restartedAt is the last frame whose record a client cannot skip.
	restartedAt           frame
	movedAt, teleportedAt frame
	stride                float64
	// earlier are the poses that a client may hold and still take the next step, the newest first,
	// with the frames that brought them.
	earlier   [codec.Window]codec.Pose
	earlierAt [codec.Window]frame
	count     int
}

func (e *entity) pose() codec.Pose {
	if e.track != nil && (e.replicatesMovement || e.dead) {
		return e.track.now
	}
	return codec.PoseOf(e.actor().Transform())
}

func (s *Server) absorbMovement(e *entity, dirty schema.Mask) (moved bool) {
	a := e.actor()
	place := a.Transform()
	stride := 0.0
	if place.Location != e.location {
		stride, e.location = place.Location.Distance(e.location), place.Location
		s.drift(e, stride)
		if !e.fresh && e.copies == 0 {
			e.changedAt = s.frame
		}
	}
	resumes := !e.replicatesMovement
	if e.replicatesMovement = a.Settings().ReplicateMovement; !e.replicatesMovement || e.copies == 0 {
		e.track = nil
		return false
	}
	pose, t := codec.PoseOf(place), e.track
	if t == nil {
		if !resumes && dirty.And(movement).Without(a.InactiveProperties()).IsEmpty() {
			return false
		}
		t = &track{stride: stride}
		e.track = t
		if glide.IsTeleport(stride, 0) || resumes {
			t.teleportedAt = s.frame
		}
	} else {
		if muted := a.InactiveProperties(); !muted.IsEmpty() {
			keepMuted(&pose, &t.now, muted)
		}
		if pose == t.now {
			return false
		}
		if t.movedAt < s.frame-codec.Window {
			t.stride = 0
		}
		if glide.IsTeleport(stride, t.stride) {
			t.teleportedAt = s.frame
		}
	}
	t.now, t.movedAt, t.stride = pose, s.frame, stride
	return true
}

func keepMuted(pose, held *codec.Pose, muted schema.Mask) {
	if muted.Has(engine.ActorLocation.Index) {
		copy(pose[:3], held[:3])
	}
	if muted.Has(engine.ActorRotation.Index) {
		copy(pose[3:], held[3:])
	}
}

// restartTrack has later steps build on this frame's record.
func (e *entity) restartTrack(now frame) {
	if t := e.track; t != nil {
		t.count, t.restartedAt = 0, now
	}
}

func (t *track) remember(now frame) {
	for i := codec.Window - 1; i > 0; i-- {
		t.earlier[i], t.earlierAt[i] = t.earlier[i-1], t.earlierAt[i-1]
	}
	t.earlier[0], t.earlierAt[0], t.count = t.now, now, min(t.count+1, codec.Window)
}

// noteChanges takes this frame's changes into what later steps build on. Given somewhere
// to write the fields, it also makes a step of them if it can.
func (s *Server) noteChanges(e *entity, fields *bitio.Writer) (stepped, private bool) {
	if e.changedAt != s.frame {
		return false, false
	}
	s.encoder.Reset()
	shares := len(s.changes.shares)
	public, private, shareable := s.writePublicFields(e)
	t := e.track
	if !public && (t == nil || t.movedAt != s.frame) {
		return false, private
	}
	record := codec.Record{}
	base := e.publicAt
	switch {
	case t == nil:
	case t.teleportedAt == s.frame:
		record.SetWhole(t.now)
		record.Motion = codec.Teleport
	case t.count > 0:
		record.SetNear(&t.now, t.earlier[:t.count])
		base = t.earlierAt[t.count-1]
	case t.movedAt == s.frame:
		record.SetWhole(t.now)
	}
	if base > 0 {
		record.Age = int(s.frame - base)
	}
	stepped = fields != nil && shareable && e.reshapedAt() != s.frame && fields.Len() < maxStepBits
	if stepped {
		s.changes.add(e, &record, fields.Block())
	} else {
		s.changes.shares = s.changes.shares[:shares]
	}
	if t != nil {
		if public || !stepped || t.count == 0 || t.teleportedAt == s.frame {
			e.restartTrack(s.frame)
		}
		t.remember(s.frame)
	}
	e.publicAt = s.frame
	return stepped, private
}

// writePublicFields encodes the fields that changed in this frame, and that every watcher sees.
func (s *Server) writePublicFields(e *entity) (public, private, shareable bool) {
	if e.fieldsChangedAt != s.frame {
		return false, false, true
	}
	w, shareable := fieldWriter{Encoder: &s.encoder}, true
	for p := range e.parts {
		for at := 0; p.past != nil && at < len(p.past.changedAt); at++ {
			if p.past.changedAt[at] != s.frame {
				continue
			}
			switch f := &p.class.fields[at]; {
			case f.Replicate != schema.All:
				private = true
			case f.Type.Kind.IsCollection() || p.hasLeft():
				public, shareable = true, false
			default:
				before := w.Len()
				w.value(at, f, p.read(f))
				public, s.changes.shares = true, append(s.changes.shares, share{e, f.bits, w.Len() - before})
			}
		}
		w.nextPart(p)
	}
	return public, private, shareable
}

func (s *steps) add(e *entity, record *codec.Record, fields bitio.Block) {
	s.record.Reset()
	record.Write(&s.record, fields)
	block := s.record.Block()
	e.step = step{bits: block.Words[0], length: int16(block.Len)}
	if block.Len > 63 {
		e.step.bits, s.arena = uint64(len(s.arena)), append(s.arena, block.Words...)
	}
	s.stepped, s.totalBits = append(s.stepped, e), s.totalBits+block.Len
	if record.Motion != codec.Still {
		e.step.motion = int16(block.Len - fields.Len)
	}
}

// settleSteps makes the steps, and tells each connection which of its slots have one.
// An entity that steps in every frame stays marked, and so costs its watchers nothing here.
func (s *Server) settleSteps() {
	s.publishChanges()
	for _, e := range s.changes.stepped {
		if !e.lively {
			e.setLively(true)
		}
	}
	for _, e := range s.changes.previous {
		if e.step.length == 0 {
			e.setLively(false)
		}
	}
}

func (e *entity) setLively(lively bool) {
	e.lively = lively
	for _, w := range e.watchers {
		if lively {
			w.connection.lively.add(int(w.slot))
		} else {
			w.connection.lively.remove(int(w.slot))
		}
	}
}

// countSteps adds the frame's steps to the counters, and forgets them.
func (s *Server) countSteps() {
	s.out.echo.end()
	c := &s.changes.steps
	for i := range c.runs {
		c.runs[i].end()
	}
	for _, share := range c.shares {
		*share.counter += uint64(share.bits) * uint64(share.entity.step.takers)
	}
	for _, e := range c.stepped {
		e.class.bits += uint64(e.step.length) * uint64(e.step.takers)
		*e.class.movement += uint64(e.step.motion) * uint64(e.step.takers)
		e.step = step{}
	}
	c.previous, c.stepped = c.stepped, emptied(c.previous)
	c.arena, c.shares, c.totalBits = c.arena[:0], emptied(c.shares), 0
}
