package server

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// access says which of an entity's properties a viewer may see.
type access struct {
	// conditions has a bit for each schema.Condition that the viewer meets.
	conditions uint16
	// custom lists the fields whose Custom condition said yes, or is nil. The list is shared, and never changed.
	// It is behind a pointer to keep views small.
	custom *[]customGrant
}

// customGrant names a field in a way that outlasts a reload.
type customGrant struct {
	partID   uint64
	fieldKey string
}

func (a access) meets(condition schema.Condition) bool { return a.conditions>>condition&1 != 0 }

func (a *access) set(condition schema.Condition, met bool) {
	if met {
		a.conditions |= 1 << condition
	}
}

// isAutonomous reports whether the viewer's copy of the actor is an autonomous proxy.
func (a access) isAutonomous() bool { return a.meets(schema.AutonomousOnly) }

func (a access) equal(other access) bool {
	if a.custom == nil || other.custom == nil {
		return a == other
	}
	return a.conditions == other.conditions && slices.Equal(*a.custom, *other.custom)
}

// visibleProperties returns those of a part whose changes the viewer is sent.
func (a access) visibleProperties(p *part) (visible schema.Mask) {
	for condition := schema.All; condition < schema.Custom; condition++ {
		if a.meets(condition) {
			visible = visible.Or(p.class.byCondition[condition])
		}
	}
	if a.custom == nil {
		return visible
	}
	for property := range p.class.byCondition[schema.Custom].All() {
		f, _ := p.class.fieldOf(property)
		if slices.Contains(*a.custom, customGrant{p.id, f.key}) {
			visible.Add(property)
		}
	}
	return visible
}

// accessTo works out what the connection may see of an entity now. It may run game code.
func (c *connection) accessTo(e *entity) access {
	a, viewer := e.actor(), c.viewer
	isOwner := c.owns(a)
	// An actor that is being torn off has no remote role any more, so it keeps the one that it had.
	isAutonomous := isOwner && (a.RemoteRole() == engine.AutonomousProxy || e.life.tornOff && c.wasAutonomous(e))

	var result access
	result.set(schema.All, true)
	result.set(schema.OwnerOnly, isOwner)
	result.set(schema.InitialOrOwner, isOwner)
	result.set(schema.SkipOwner, !isOwner)
	result.set(schema.AutonomousOnly, isAutonomous)
	result.set(schema.SimulatedOnly, !isAutonomous)
	result.set(schema.Team, c.team != 0 && a.Team() == c.team)

	var grants []customGrant
	for p := range e.parts {
		class := p.class // The condition may cause the part to get another.
		for property := range class.byCondition[schema.Custom].All() {
			f, _ := class.fieldOf(property)
			if !p.hasLeft() && c.server.code.IsVisibleTo(p.object, f.Property, viewer) {
				grants = append(grants, customGrant{p.id, f.key})
			}
		}
	}
	if grants != nil {
		result.custom = new(grants)
	}
	return result
}

func (c *connection) wasAutonomous(e *entity) bool {
	v := c.viewOf(e)
	return v != nil && v.access.isAutonomous()
}

// setAccess gives a view its new access, and has it sent a record if the client gains or loses anything by that.
func (c *connection) setAccess(v *view, current access) {
	old := v.access
	if current.equal(old) {
		return
	}
	v.access = current
	matters := old.isAutonomous() != current.isAutonomous()
	for p := range v.entity.parts {
		matters = matters || old.visibleProperties(p) != current.visibleProperties(p)
	}
	if matters && v.spawned {
		c.markStale(v, c.server.frame)
	} else if !c.needsRecord.has(int(v.slot)) {
		v.sentAccess = current
	}
}

// seesPrivateChange reports whether a field that this viewer may see, and others may not, has changed in or after a frame.
func (v *view) seesPrivateChange(since frame) bool {
	for p := range v.entity.parts {
		if p.history == nil {
			continue
		}
		private := v.access.visibleProperties(p).Without(p.class.byCondition[schema.All])
		for property := range private.All() {
			if _, at := p.class.fieldOf(property); p.history.changedAt[at] >= since {
				return true
			}
		}
	}
	return false
}
