package server

import (
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/schema"
)

const (
	// A change of more bits than this gets no shared delta, since that might not fit a packet.
	maxDeltaBits = 2048
	// The graph publishes the changes of at most this many PlayerStates in a frame. They take turns.
	playerStatesPerFrame = 8
)

// sharedDelta is a record of those changes of an entity in this frame that every watcher may see.
// It is encoded once. Its length is 0 if the entity has none.
type sharedDelta struct {
	// bits is the encoding, if that is under 64 bits long. Otherwise it is the index in frameDeltas.longBits where that starts.
	bits   uint64
	length int16
	// motionLength is how much of length is not fields, for the statistics.
	motionLength int16
	// recipients counts the connections that it was copied to, for the statistics.
	recipients int32
}

// frameDeltas holds the shared deltas of the current frame.
type frameDeltas struct {
	// The entities that have one in this frame, and those that had one in the last.
	entities, previous []*entity
	longBits           []uint64
	totalBits          int
	fieldCosts         []fieldCost
	scratch            bitio.Writer
}

// fieldCost is how many bits one field takes in an entity's delta. It is counted once the recipients are known.
type fieldCost struct {
	entity  *entity
	counter *uint64
	bits    int
}

// buildDeltas encodes this frame's deltas, and tells each connection which of its slots have one.
// The bits of an entity that has a delta in every frame stay set, so it costs its watchers nothing here.
func (s *Server) buildDeltas() {
	s.publishChanges()
	for _, e := range s.deltas.entities {
		if !e.changes.hasDelta {
			e.setHasDelta(true)
		}
	}
	for _, e := range s.deltas.previous {
		if e.changes.delta.length == 0 {
			e.setHasDelta(false)
		}
	}
}

func (e *entity) setHasDelta(has bool) {
	e.changes.hasDelta = has
	for _, w := range e.watchers {
		if has {
			w.connection.hasDelta.add(int(w.slot))
		} else {
			w.connection.hasDelta.remove(int(w.slot))
		}
	}
}

// publishChanges publishes each entity whose changes are due, and keeps the others for a later frame.
func (s *Server) publishChanges() {
	postponed := s.changes.unpublished[:0]
	playerStatesLeft := playerStatesPerFrame
	// Without this slack, rounding would make a frequency that divides the tick rate slip by a frame.
	halfFrame := s.dt / 2
	for _, e := range s.changes.unpublished {
		if e.life.dead {
			continue
		}
		state := &e.changes
		mustWait := s.now+halfFrame < state.nextPublishAt || e.class.throttled && playerStatesLeft == 0
		if mustWait && !state.forced {
			s.encodeDelta(e, false)
			postponed = append(postponed, e)
			continue
		}
		if e.class.throttled && playerStatesLeft > 0 {
			playerStatesLeft--
		}
		if state.publishInterval > 0 {
			state.nextPublishAt = max(state.nextPublishAt, s.now-halfFrame) + state.publishInterval
		}
		s.publish(e)
		state.unpublishedSince = 0
		state.forced = false
	}
	clear(s.changes.unpublished[len(postponed):])
	s.changes.unpublished = postponed
}

// publish makes an entity's shared delta if it can. Each view that needs more than that is marked for a record of its own.
func (s *Server) publish(e *entity) {
	since := e.changes.unpublishedSince
	// A delta holds one frame's changes, so it is of no use if those of earlier frames were put off.
	onlyThisFrame := since == s.frame
	hasDelta, hasPrivateChange := s.encodeDelta(e, onlyThisFrame)
	allNeedRecords := !hasDelta && e.changes.publicChangedAt >= since
	if onlyThisFrame && !allNeedRecords && !hasPrivateChange {
		return
	}
	for _, w := range e.watchers {
		if v := w.view(); allNeedRecords || v.seesPrivateChange(since) {
			w.connection.markStale(v, since)
		}
	}
}

// encodeDelta makes a shared delta of an entity's changes in this frame, if one is wanted and they allow it.
// Either way it notes the frame as one that later deltas depend on.
func (s *Server) encodeDelta(e *entity, wanted bool) (hasDelta, hasPrivateChange bool) {
	state := &e.changes
	if state.changedAt != s.frame {
		return false, false
	}
	s.encoder.Reset()
	costsBefore := len(s.deltas.fieldCosts)
	var fields changedFields
	if state.fieldsChangedAt == s.frame {
		fields = s.encodePublicFields(e)
	}
	m := state.movement
	moved := m != nil && m.movedAt == s.frame
	if !fields.public && !moved {
		return false, fields.private
	}

	// This function sets publicChangedAt only below, so if it is this frame already, markStructureChanged has set it.
	// Reading structureChangedAt instead would cost a cache miss for each mover.
	structureChanged := state.publicChangedAt == s.frame
	hasDelta = wanted && !fields.unshareable && !structureChanged && s.encoder.Len() < maxDeltaBits
	if hasDelta {
		var record codec.Record
		e.setDeltaMotion(&record, s.frame)
		s.deltas.add(e, &record, s.encoder.Block())
	} else {
		s.deltas.fieldCosts = s.deltas.fieldCosts[:costsBefore]
	}
	if m != nil {
		isPlainMove := hasDelta && !fields.public && m.recentCount > 0 && m.teleportedAt != s.frame
		if !isPlainMove {
			m.restart(s.frame)
		}
		m.pushRecent(s.frame)
	}
	state.publicChangedAt = s.frame
	return hasDelta, fields.private
}

// setDeltaMotion gives a delta its pose, and its age: how old a client's copy may be for the delta to apply.
func (e *entity) setDeltaMotion(record *codec.Record, now frame) {
	oldestUsable := e.changes.publicChangedAt
	switch m := e.changes.movement; {
	case m == nil:
	case m.teleportedAt == now:
		record.SetWhole(m.pose)
		record.Motion = codec.Teleport
	case m.recentCount > 0:
		record.SetNear(&m.pose, m.recent[:m.recentCount])
		oldestUsable = m.recentAt[m.recentCount-1]
	case m.movedAt == now:
		record.SetWhole(m.pose)
	}
	if oldestUsable > 0 {
		record.Age = int(now - oldestUsable)
	}
}

// changedFields says what kinds of fields of an entity changed in a frame.
type changedFields struct {
	// A public field goes to every watcher, and a private one only to those that meet its condition.
	public, private bool
	// unshareable is set if a public field cannot go in a delta: it is a collection, or its component has left.
	unshareable bool
}

// encodePublicFields writes the public fields that changed in this frame to the server's encoder.
func (s *Server) encodePublicFields(e *entity) (changed changedFields) {
	w := fieldWriter{Encoder: &s.encoder}
	for p := range e.parts {
		for at := 0; p.history != nil && at < len(p.history.changedAt); at++ {
			if p.history.changedAt[at] != s.frame {
				continue
			}
			f := &p.class.fields[at]
			if f.Replicate != schema.All {
				changed.private = true
				continue
			}
			changed.public = true
			if f.Type.Kind.IsCollection() || p.hasLeft() {
				changed.unshareable = true
				continue
			}
			start := w.Len()
			w.writeValue(at, f, p.read(f))
			s.deltas.fieldCosts = append(s.deltas.fieldCosts, fieldCost{e, f.bitsSent, w.Len() - start})
		}
		w.endPart(p)
	}
	return changed
}

func (d *frameDeltas) add(e *entity, record *codec.Record, fields bitio.Block) {
	d.scratch.Reset()
	record.Write(&d.scratch, fields)
	encoded := d.scratch.Block()

	delta := sharedDelta{bits: encoded.Words[0], length: int16(encoded.Len)}
	if encoded.Len >= 64 {
		delta.bits = uint64(len(d.longBits))
		d.longBits = append(d.longBits, encoded.Words...)
	}
	if record.Motion != codec.Still {
		delta.motionLength = int16(encoded.Len - fields.Len)
	}
	e.changes.delta = delta
	d.entities = append(d.entities, e)
	d.totalBits += encoded.Len
}

// averageBits is about what one of the frame's deltas takes in a packet, with a short gap before it.
func (d *frameDeltas) averageBits() int {
	if len(d.entities) == 0 {
		return 0
	}
	return d.totalBits/len(d.entities) + 2
}

// endFrame adds the deltas to the statistics, and forgets them.
func (d *frameDeltas) endFrame() {
	for _, cost := range d.fieldCosts {
		*cost.counter += uint64(cost.bits) * uint64(cost.entity.changes.delta.recipients)
	}
	for _, e := range d.entities {
		delta := &e.changes.delta
		e.class.bitsSent += uint64(delta.length) * uint64(delta.recipients)
		*e.class.movementBitsSent += uint64(delta.motionLength) * uint64(delta.recipients)
		*delta = sharedDelta{}
	}
	d.previous, d.entities = d.entities, emptied(d.previous)
	d.longBits = d.longBits[:0]
	d.fieldCosts = emptied(d.fieldCosts)
	d.totalBits = 0
}
