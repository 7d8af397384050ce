package replication

import (
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/grid"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// entity is an actor that replicates. An idle one must stay small: what only some need is behind pointers.
// What a move touches comes first, to take few lines of the cache.
type entity struct {
	// fresh is set until its changes are first collected, and queued while it is listed for that.
	fresh, queued bool
	// These ask something of the next collection.
	needsReview, needsRelisting, strayed, forced bool
	replicatesMovement                           bool
	lively, drifting                             bool
	// called is set while a call that is not yet routed is on it, or refers to it.
	called        bool
	dead, tornOff bool
	// hasFinalUpdate is set if it was forced to update as it ended, so its copies are sent its last state.
	hasFinalUpdate bool
	// copies counts the views that have been sent. With none, no change is worth recording.
	copies int32
	part
	track *track

	step step
	// location is where the actor stood when its changes were last collected.
	location geom.Vector
	// publicAt is the last frame with a change that every watcher sees, and changedAt the last with any.
	publicAt, changedAt frame
	// fieldsChangedAt is the last frame in which more than its movement changed.
	fieldsChangedAt frame

	// unsentSince is the first frame whose changes wait for the NetUpdateFrequency, or 0.
	unsentSince frame
	dueAt       float64
	components  []*part
	links       *links
	// drifted is how far it has moved since the grid last heard.
	drifted float32
	// Places in the graph's lists, counted from 1.
	globalAt, polledAt int32

	spot grid.Spot[*entity]
	// watchers are the connections that have a view of it, by their number.
	watchers []watcher
}

// part is one replicated object of an entity: the actor, or a component.
type part struct {
	object *engine.Object
	id     uint64
	class  *class
	entity *entity
	past   *history
}

// history says when a part changed.
type history struct {
	// changedAt and logs are by field.
	changedAt []frame
	logs      []*changeLog
	// muted holds the properties that may have been held back, so that their logs do not apply.
	muted schema.Mask
	// addedAt is when a component was listed. On an actor, reshapedAt is when a class or the components last changed.
	addedAt, reshapedAt frame
	// frozen has the last values of an object that has left, by field, and frozenMuted what was switched off.
	frozen      []schema.Value
	frozenMuted schema.Mask
	called      bool
	// The last frames in which PreReplication ran, and in which a call had game code asked.
	preparedAt, reviewedAt frame
}

func (p *part) history() *history {
	if p.past == nil {
		p.past = &history{changedAt: make([]frame, len(p.class.fields))}
	}
	return p.past
}

func (p *part) isFrozen() bool { return p.past != nil && p.past.frozen != nil }

// hasLeft reports whether the engine has removed the object.
func (p *part) hasLeft() bool { return p.object.Net != p }

func (p *part) read(f *field) schema.Value {
	if p.isFrozen() {
		return p.past.frozen[p.class.position[f.Index]]
	}
	return p.object.Read(f.Property)
}

func (p *part) muted() schema.Mask {
	if p.isFrozen() {
		return p.past.frozenMuted
	}
	return p.object.InactiveProperties()
}

func (p *part) freeze() {
	if p.isFrozen() {
		return
	}
	values := make([]schema.Value, len(p.class.fields))
	for i := range values {
		values[i] = codec.Detach(p.read(&p.class.fields[i]), locateOnServer)
	}
	p.history().frozenMuted = p.muted()
	p.past.frozen = values
}

func (e *entity) actor() *engine.Actor { return e.object.AsActor() }

// parts yields the actor and then its components.
func (e *entity) parts(yield func(*part) bool) {
	if !yield(&e.part) {
		return
	}
	for _, p := range e.components {
		if !yield(p) {
			return
		}
	}
}

func (e *entity) reshapedAt() frame {
	if e.past == nil {
		return 0
	}
	return e.past.reshapedAt
}

// entityOf returns nil for an actor that does not replicate.
func entityOf(a *engine.Actor) *entity {
	if p, _ := a.Net.(*part); p != nil && !p.entity.dead {
		return p.entity
	}
	return nil
}

// Added is called by the engine.
func (s *Server) Added(o *engine.Object) {
	var p *part
	if a := o.AsActor(); a != nil {
		e := &entity{fresh: true, needsReview: true, location: a.Location()}
		p, e.entity, e.spot.Item = &e.part, e, e
	} else {
		p = &part{entity: o.HostActor().Net.(*part).entity}
		p.entity.needsRelisting = true
	}
	p.object, p.id, p.class = o, o.Serial(), s.classOf(o)
	o.Net, s.parts[p.id] = p, p
	s.changes.queue(p.entity)
}

// Removed is called by the engine.
func (s *Server) Removed(o *engine.Object) {
	p := o.Net.(*part)
	if e := p.entity; !e.dead && p != &e.part {
		if p.past != nil && p.past.called {
			s.rebind(p)
			p.freeze()
		}
		e.needsRelisting = true
		s.changes.queue(e)
	}
	o.Net = nil
	delete(s.parts, p.id)
}

// Changed is called by the engine.
func (s *Server) Changed(o *engine.Object) { s.changes.queue(o.Net.(*part).entity) }

// Notice is called by the engine.
func (s *Server) Notice(a *engine.Actor, notice engine.Notice) {
	e := entityOf(a)
	if e == nil {
		return
	}
	switch notice {
	case engine.TornOff:
		e.tornOff = true
	case engine.Leaving:
		s.retire(e)
	case engine.ForceNetUpdate, engine.FlushNetDormancy:
		e.forced = true
	case engine.OwnerChanged, engine.SettingsChanged, engine.RefreshVisibility:
		e.needsReview = true
	}
	s.changes.queue(e)
}

// retire ends an entity. One that still has something to say is first frozen as it stands,
// with the views that it has now, and stays until the frame is sent.
func (s *Server) retire(e *entity) {
	e.hasFinalUpdate = e.hasFinalUpdate || e.forced && e.copies > 0 && !e.object.World().IsEnding()
	lastWords := e.called || e.tornOff || e.hasFinalUpdate
	if lastWords && !e.object.World().IsEnding() && !s.changes.retiring[e] {
		s.changes.whileRetiring(e, func() {
			e.needsReview = true
			s.collect(e)
		})
	}
	if e.dead { // by the game code that was just asked
		return
	}
	if lastWords {
		s.absorb(e)
		pose := e.pose()
		if e.track == nil {
			e.track = &track{}
		}
		e.track.now = pose
		for p := range e.parts {
			p.freeze()
		}
		s.dying = append(s.dying, e)
	}
	e.dead = true
	s.unlist(e)
	for !lastWords && len(e.watchers) > 0 {
		w := e.watchers[len(e.watchers)-1]
		w.connection.drop(w.view(), e.departure())
	}
}

func (e *entity) departure() codec.Removal {
	switch {
	case e.tornOff:
		return codec.TornOff
	case e.object.IsEnding():
		return codec.Destroyed
	default:
		return codec.Irrelevant
	}
}

// reclassify gives an entity the classes of a new generation.
func (s *Server) reclassify(e *entity) {
	for p := range e.parts {
		s.rebind(p)
	}
	e.needsReview = true
	s.changes.queue(e)
}

// rebind follows a reload. A field that is described as before keeps its history; any other has changed now.
func (s *Server) rebind(p *part) {
	if p.isFrozen() || p.hasLeft() {
		return
	}
	old, e := p.class, p.entity
	now := s.classOf(p.object)
	if now.description == old.description && now.builtIn == old.builtIn || e.copies == 0 && p.past == nil {
		if p.class = now; p.past != nil && !p.past.muted.IsEmpty() {
			p.past.logs = nil
		}
		return
	}
	before := *p.history()
	p.class, p.past.changedAt, p.past.logs = now, make([]frame, len(now.fields)), nil
	p.past.muted, e.fieldsChangedAt = schema.Mask{}, s.frame
	for i, f := range now.fields {
		p.past.changedAt[i] = s.frame
		at := slices.IndexFunc(old.fields, func(was field) bool { return was.key == f.key })
		if at < 0 {
			continue
		}
		if p.past.changedAt[i] = before.changedAt[at]; before.logs != nil && !before.muted.Has(old.fields[at].Index) {
			p.setLog(i, before.logs[at])
		}
	}
	s.reshape(e)
}

// relist takes in the components that came and went. One that leaves with a call on it stays for this frame.
func (s *Server) relist(e *entity) {
	e.needsRelisting = false
	var listed []*part
	for _, p := range e.components {
		if !p.hasLeft() {
			listed = append(listed, p)
		} else if p.past != nil && p.past.called {
			listed, e.needsRelisting = append(listed, p), true
		}
	}
	for _, c := range e.actor().Components() {
		if p, _ := c.Net.(*part); p != nil && !slices.Contains(listed, p) {
			if listed = append(listed, p); e.copies > 0 {
				p.history().addedAt = s.frame
			}
		}
	}
	if !slices.Equal(listed, e.components) {
		e.components, e.needsReview = listed, true
		s.reshape(e)
	}
}

func (s *Server) reshape(e *entity) {
	if e.copies == 0 {
		return
	}
	e.history().reshapedAt, e.changedAt = s.frame, s.frame
	e.restartTrack(s.frame)
	e.publicAt = s.frame
	for _, w := range e.watchers {
		w.connection.miss(w.view(), s.frame)
	}
}
