package server

import (
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/net/replication/internal/endpoint"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// entity is an actor that replicates, with its components. Each of its three jobs has its own state and its own file.
//
// A world may have a million idle ones, so what only some need is behind pointers. The fields that a move
// touches come first, so that they take few cache lines.
type entity struct {
	life lifetime
	// part is the actor itself.
	part
	changes   changeState
	relevancy relevancyState

	components []*part
	// watchers are the connections that have a view of the entity, sorted by their numbers.
	watchers []watcher
}

// entityOf returns nil for an actor that does not replicate.
func entityOf(a *engine.Actor) *entity {
	if p, _ := a.Net.(*part); p != nil && !p.entity.life.dead {
		return p.entity
	}
	return nil
}

// entityAt returns the entity that a Ref points at, or at one of whose components. The Ref may be live or detached.
func (s *Server) entityAt(target schema.Referent) *entity {
	address, isDetached := target.(codec.Address)
	if !isDetached {
		address = addressOf(target)
	}
	if p := s.parts[address.ID]; p != nil {
		return p.entity
	}
	return nil
}

func addressOf(target schema.Referent) codec.Address {
	return endpoint.AddressOf(target, (*engine.Object).Serial)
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

// part is one replicated object of an entity: the actor, or a component. The object's Net field points back at it.
type part struct {
	object *engine.Object
	id     uint64
	class  *class
	entity *entity
	// history is nil until something about the part has to be remembered.
	history *history
}

// history says what has happened to a part, and when.
type history struct {
	// changedAt has, for each field, the last frame in which it changed.
	changedAt []frame
	// logs has the recent patches of each field that is a collection. It is nil while there are none.
	logs []*patchLog
	// skipped are the properties that were left out of a record because PreReplication had switched them off.
	// A client may hold any older value of these, so the patches in their logs cannot be used.
	skipped schema.Mask

	// addedAt, on a component, is when it joined an actor that clients already had.
	addedAt frame
	// structureChangedAt, on an actor, is when its list of components, or any of their classes or its own, last changed.
	structureChangedAt frame

	// frozenValues has the last value of each field, once the object has left the engine and can no longer be read.
	frozenValues   []schema.Value
	frozenInactive schema.Mask
	// hasPendingCall is set on a component from a call on it until routeCalls.
	hasPendingCall bool

	// These keep game code from being asked twice in one frame.
	preReplicatedAt, reviewedForCallAt frame
}

func (p *part) ensureHistory() *history {
	if p.history == nil {
		p.history = &history{changedAt: make([]frame, len(p.class.fields))}
	}
	return p.history
}

func (p *part) isActor() bool { return p == &p.entity.part }

// hasLeft reports whether the engine has removed the object.
func (p *part) hasLeft() bool { return p.object.Net != p }

func (p *part) hasPendingCall() bool { return p.history != nil && p.history.hasPendingCall }

// fieldChangedAt returns the last frame in which a field changed, or 0.
func (p *part) fieldChangedAt(at int) frame {
	if p.history == nil {
		return 0
	}
	return p.history.changedAt[at]
}

func (p *part) read(f *field) schema.Value {
	if p.isFrozen() {
		return p.history.frozenValues[p.class.fieldIndex[f.Index]]
	}
	return p.object.Read(f.Property)
}

// inactiveProperties are those that PreReplication has switched off.
func (p *part) inactiveProperties() schema.Mask {
	if p.isFrozen() {
		return p.history.frozenInactive
	}
	return p.object.InactiveProperties()
}

func (p *part) isFrozen() bool { return p.history != nil && p.history.frozenValues != nil }

// freeze copies the values of an object that is about to leave, so that they can still be sent at the end of the frame.
func (p *part) freeze() {
	if p.isFrozen() {
		return
	}
	values := make([]schema.Value, len(p.class.fields))
	for i := range values {
		values[i] = codec.Detach(p.read(&p.class.fields[i]), addressOf)
	}
	h := p.ensureHistory()
	h.frozenInactive = p.object.InactiveProperties()
	h.frozenValues = values
}
