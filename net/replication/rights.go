package replication

import (
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
)

// rights say which of an entity's properties a viewer may see.
type rights struct {
	// conditions has a bit for each schema.Condition that the viewer meets.
	conditions uint16
	// custom lists the properties whose own function said yes. It is never changed.
	custom *[]grant
}

// grant names a field in a way that outlasts a reload.
type grant struct {
	part uint64
	key  string
}

func (r rights) meets(condition schema.Condition) bool { return r.conditions>>condition&1 != 0 }

func (r rights) equal(other rights) bool {
	return r.conditions == other.conditions &&
		(r.custom == other.custom || r.custom != nil && other.custom != nil && slices.Equal(*r.custom, *other.custom))
}

// allowed returns the properties whose changes the viewer is sent.
func (r rights) allowed(p *part) (mask schema.Mask) {
	for condition := schema.All; condition < schema.Custom; condition++ {
		if r.meets(condition) {
			mask = mask.Or(p.class.byCondition[condition])
		}
	}
	if r.custom != nil {
		for index := range p.class.byCondition[schema.Custom].All() {
			if slices.Contains(*r.custom, grant{p.id, p.class.field(index).key}) {
				mask.Add(index)
			}
		}
	}
	return mask
}

func (c *connection) owns(a *engine.Actor) bool {
	owner := a.OwningViewer()
	return owner != nil && c.viewer != nil && owner.Base() == c.viewer.Base()
}

// rightsTo may run game code.
func (c *connection) rightsTo(e *entity) (r rights) {
	a, viewer := e.actor(), c.viewer
	meet := func(condition schema.Condition, met bool) {
		if met {
			r.conditions |= 1 << condition
		}
	}
	owner := c.owns(a)
	autonomous := owner && a.RemoteRole() == engine.AutonomousProxy || owner && e.tornOff && c.wasAutonomous(e)
	meet(schema.All, true)
	meet(schema.OwnerOnly, owner)
	meet(schema.InitialOrOwner, owner)
	meet(schema.SkipOwner, !owner)
	meet(schema.AutonomousOnly, autonomous)
	meet(schema.SimulatedOnly, !autonomous)
	meet(schema.Team, c.team != 0 && a.Team() == c.team)
	var grants []grant
	for p := range e.parts {
		class := p.class
		for index := range class.byCondition[schema.Custom].All() {
			if f := class.field(index); !p.hasLeft() && c.server.code.IsVisibleTo(p.object, f.Property, viewer) {
				grants = append(grants, grant{p.id, f.key})
			}
		}
	}
	if grants != nil {
		kept := grants
		r.custom = &kept
	}
	return r
}

// wasAutonomous is for an actor that is being torn off, which has no remote role any more.
func (c *connection) wasAutonomous(e *entity) bool {
	v := c.viewOf(e)
	return v != nil && v.rights.meets(schema.AutonomousOnly)
}

func (c *connection) setRights(v *view, r rights) {
	if r.equal(v.rights) {
		return
	}
	old := v.rights
	v.rights = r
	differs := old.meets(schema.AutonomousOnly) != r.meets(schema.AutonomousOnly)
	for p := range v.entity.parts {
		differs = differs || old.allowed(p) != r.allowed(p)
	}
	if differs && v.spawned {
		c.miss(v, c.server.frame)
	} else if !c.behind.has(int(v.slot)) {
		v.granted = r
	}
}

// seesPrivateChange reports whether a field that the viewer may see, and others may not, changed from a frame on.
func (v *view) seesPrivateChange(from frame) bool {
	for p := range v.entity.parts {
		if p.past == nil {
			continue
		}
		for index := range v.rights.allowed(p).Without(p.class.byCondition[schema.All]).All() {
			if p.past.changedAt[p.class.position[index]] >= from {
				return true
			}
		}
	}
	return false
}
