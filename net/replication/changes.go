package replication

import (
	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/schema"
)

// The graph sends the changes of at most this many PlayerStates in a frame, in turn.
const playerStatesPerFrame = 8

// changes lists the entities that the engine has pushed news of.
type changes struct {
	queued, spare []*entity
	// waiting are those whose changes were collected but not yet sent.
	waiting []*entity
	// retiring are those whose game code is being asked one last time.
	retiring map[*entity]bool
	steps
}

func (c *changes) queue(e *entity) {
	if !e.queued && !e.dead {
		e.queued, c.queued = true, append(c.queued, e)
	}
}

func (c *changes) whileRetiring(e *entity, ask func()) {
	if c.retiring == nil {
		c.retiring = map[*entity]bool{}
	}
	c.retiring[e] = true
	defer delete(c.retiring, e)
	ask()
}

// collectChanges visits each entity that changed. What game code changes meanwhile waits for the next frame.
func (s *Server) collectChanges() {
	due := s.changes.queued
	s.changes.queued, s.changes.spare = s.changes.spare, nil
	for _, e := range due {
		s.prepare(e)
		if e.queued = false; !e.dead {
			s.collect(e)
		}
	}
	s.changes.spare = emptied(due)
}

// prepare runs PreReplication, at most once in a frame.
func (s *Server) prepare(e *entity) {
	if e.needsRelisting && !e.dead {
		s.relist(e)
	}
	for p := range e.parts {
		if p.class.prepares && !e.dead && !p.hasLeft() && p.history().preparedAt != s.frame {
			p.past.preparedAt = s.frame
			s.code.CallHook(p.object, "PreReplication", nil)
		}
	}
}

// collect takes an entity's changes, and asks again who may see them.
func (s *Server) collect(e *entity) {
	s.prepare(e)
	if e.dead {
		return
	}
	s.absorb(e)
	if e.needsReview || e.isScripted() {
		e.needsReview = false
		s.review(e)
	} else if e.strayed && e.spot.IsListed() {
		s.relocate(e)
	}
	e.strayed = false
	if e.needsRelisting {
		s.changes.queue(e)
	}
}

// absorb notes when each field changed. It runs no game code.
func (s *Server) absorb(e *entity) {
	if e.needsRelisting {
		s.relist(e)
	}
	changed := false
	for p := range e.parts {
		if p.hasLeft() {
			continue
		}
		if p.class.layout != p.object.Layout() {
			s.rebind(p)
		}
		dirty := p.object.TakeChanges()
		if p == &e.part {
			e.needsReview = e.needsReview || !dirty.And(decisive).IsEmpty()
			changed = s.absorbMovement(e, dirty)
		}
		if dirty = dirty.And(p.class.replicated); !dirty.IsEmpty() && e.copies > 0 {
			changed = s.absorbFields(p, dirty) || changed
		}
	}
	e.fresh = false
	if changed && e.copies > 0 {
		if e.changedAt = s.frame; e.unsentSince == 0 {
			e.unsentSince, s.changes.waiting = s.frame, append(s.changes.waiting, e)
		}
	}
	e.forced = e.forced && e.unsentSince != 0
}

func (s *Server) absorbFields(p *part, dirty schema.Mask) (changed bool) {
	past, muted := p.history(), p.muted()
	for index := range dirty.All() {
		f, at := p.class.field(index), int(p.class.position[index])
		unsent := muted.Has(index) || f.Replicate == schema.InitialOnly
		if unsent || past.muted.Has(index) {
			p.setLog(at, nil)
			past.muted.Remove(index)
		}
		if unsent {
			continue
		}
		if log := p.log(at); log != nil && !log.follow(s, f, p.read(f)) {
			if len(log.patches) > 0 || log.since < s.frame-1 {
				continue
			}
			p.setLog(at, nil) // it was begun after the write, so older copies may lack that
		}
		past.changedAt[at], p.entity.fieldsChangedAt, changed = s.frame, s.frame, true
	}
	return changed
}

// changeLog has a collection as it was last collected, and the patches that led there.
// Every client gets the same patches, however far behind it is.
type changeLog struct {
	value schema.Value
	// since is the frame whose value the first patch applies to.
	since   frame
	patches []patch
	bits    int
}

type patch struct {
	frame frame
	bitio.Block
}

// Past either, the oldest patches go, and a client that needed them gets the whole collection.
const (
	maxPatches   = 64
	maxPatchBits = 64 << 13
)

func (l *changeLog) follow(s *Server, f *field, live schema.Value) (changed bool) {
	now := codec.Detach(live, locateOnServer)
	if now.Equal(l.value) {
		return false
	}
	s.encoder.Reset()
	s.encoder.Patch(f.Type, l.value, now)
	l.value, l.patches = now, append(l.patches, patch{s.frame, s.encoder.Block().Clone()})
	for l.bits += s.encoder.Len(); len(l.patches) > maxPatches || l.bits > maxPatchBits && len(l.patches) > 1; {
		l.since, l.bits = l.patches[0].frame, l.bits-l.patches[0].Len
		l.patches[0], l.patches = patch{}, l.patches[1:]
	}
	return true
}

// after returns the patches for a client that holds the value of a frame, or nil if the log does not reach back to it.
func (l *changeLog) after(held frame) []patch {
	for i, p := range l.patches {
		if p.frame > held && held >= l.since {
			return l.patches[i:]
		}
	}
	return nil
}

func (p *part) log(at int) *changeLog {
	if p.past == nil || p.past.logs == nil {
		return nil
	}
	return p.past.logs[at]
}

func (p *part) setLog(at int, log *changeLog) {
	if log != nil && p.history().logs == nil {
		p.past.logs = make([]*changeLog, len(p.class.fields))
	}
	if p.past != nil && p.past.logs != nil {
		p.past.logs[at] = log
	}
}

// publishChanges tells the views of each entity whose changes are due.
func (s *Server) publishChanges() {
	waiting, ration := s.changes.waiting[:0], playerStatesPerFrame
	for _, e := range s.changes.waiting {
		if e.dead {
			continue
		}
		// Half a frame of slack keeps a frequency that divides the tick rate from slipping a frame.
		if !e.forced && (s.now+s.dt/2 < e.dueAt || e.class.rationed && ration == 0) {
			s.noteChanges(e, nil)
			waiting = append(waiting, e)
			continue
		}
		if e.class.rationed && ration > 0 {
			ration--
		}
		if frequency := e.object.Settings().NetUpdateFrequency; frequency > 0 {
			e.dueAt = max(e.dueAt, s.now-s.dt/2) + 1/frequency
		}
		s.publish(e)
		e.unsentSince, e.forced = 0, false
	}
	clear(s.changes.waiting[len(waiting):])
	s.changes.waiting = waiting
}

func (s *Server) publish(e *entity) {
	var fields *bitio.Writer
	if e.unsentSince == s.frame {
		fields = &s.encoder.Writer
	}
	stepped, private := s.noteChanges(e, fields)
	everyone := !stepped && e.publicAt >= e.unsentSince
	if !everyone && !private && fields != nil {
		return
	}
	for _, w := range e.watchers {
		if v := w.view(); everyone || v.seesPrivateChange(e.unsentSince) {
			w.connection.miss(v, e.unsentSince)
		}
	}
}
