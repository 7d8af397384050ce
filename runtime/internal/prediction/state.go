package prediction

import (
	"encoding/base64"
	"fmt"
	"hash/fnv"
	"math"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Field is a property that is part of the state.
type Field struct {
	*schema.Property
	// Acked, unless nil, is a property of its own that acknowledges it. The other fields are packed into AckedState.
	Acked *schema.Property
}

// state is all that one command hands on to the next.
type state struct {
	// base is a Ref to the platform that place is relative to, or else no value at all.
	base  schema.Value
	place geom.Transform
	// inWorld stands in for place once the platform has gone.
	inWorld geom.Transform
	// values go with Timeline.fields.
	values []schema.Value
}

// followReload reads the fields again if the component's class has been redefined.
func (t *Timeline) followReload() {
	if t.layout == t.component.Layout() {
		return
	}
	t.layout, t.fields = t.component.Layout(), t.mover.Fields()
	hash := fnv.New32a()
	for _, f := range t.fields {
		_, _ = fmt.Fprintln(hash, f.Name, f.Type.String()) // a hash takes every write
	}
	t.fingerprint = float64(hash.Sum32())
}

// newState takes the actor's place in the world, and its base with the place that that had.
func (t *Timeline) newState(inWorld geom.Transform, base schema.Value, basePlace geom.Transform) *state {
	s := &state{place: inWorld, inWorld: inWorld, values: make([]schema.Value, len(t.fields))}
	if actorOf(base) != nil {
		s.base, s.place = base, basePlace.Relative(inWorld)
	}
	return s
}

func (t *Timeline) save() *state {
	s := t.newState(t.actor().Transform(), t.base.actor, t.base.place)
	for i, f := range t.fields {
		s.values[i] = t.component.Read(f.Property).Clone()
	}
	return s
}

// restore cannot fail: the values were read from the same properties.
func (t *Timeline) restore(s *state) {
	if t.PlacesActor() {
		platform, inWorld := actorOf(s.base), s.inWorld
		if platform != nil {
			inWorld = LevelPlace(platform).Apply(s.place)
		}
		place(t.actor(), inWorld)
		t.SetBase(platform)
	}
	for i, f := range t.fields {
		// A property that is never written goes on following its default through a reload.
		if !t.component.Read(f.Property).Equal(s.values[i]) {
			_ = t.component.WriteReplicated(f.Property, s.values[i].Clone())
		}
	}
}

// difference names a property in which two states are more than tolerance apart, or returns "".
// A field comes before the Location, which it is the likelier cause of, and the last field before the first.
func (t *Timeline) difference(a, b *state, tolerance float64) string {
	for i := len(t.fields) - 1; i >= 0; i-- {
		if !isNear(a.values[i], b.values[i], tolerance) {
			return t.fields[i].Name
		}
	}
	if actorOf(a.base) != actorOf(b.base) {
		return engine.ActorLocation.Name
	}
	if !isNear(schema.Rotator(a.place.Rotation), schema.Rotator(b.place.Rotation), tolerance) {
		return engine.ActorRotation.Name
	}
	if a.place.Location.Distance(b.place.Location) > tolerance {
		return engine.ActorLocation.Name
	}
	return ""
}

func isNear(a, b schema.Value, tolerance float64) bool {
	switch a.Kind() {
	case schema.KindFloat:
		return a.Float() == b.Float() || math.Abs(a.Float()-b.Float()) <= tolerance
	case schema.KindVector:
		return a.Vector().Distance(b.Vector()) <= tolerance
	case schema.KindRotator:
		turn := turnBetween(a.Rotator(), b.Rotator())
		return max(math.Abs(turn.Pitch), math.Abs(turn.Yaw), math.Abs(turn.Roll)) <= tolerance
	}
	return a.Equal(b)
}

func turnBetween(from, to geom.Rotator) geom.Rotator {
	return geom.Rotator{Pitch: to.Pitch - from.Pitch, Yaw: to.Yaw - from.Yaw, Roll: to.Roll - from.Roll}.Normalized()
}

// publish writes the server's state after a command, for the net driver to send.
func (t *Timeline) publish(number int, s *state) {
	c := t.component
	c.Store(t.slots.number, number)
	c.Store(t.slots.location, s.inWorld.Location)
	c.Store(t.slots.rotation, s.inWorld.Rotation)
	c.Store(t.slots.base, t.Base())
	c.Store(t.slots.baseLocation, t.base.place.Location)
	c.Store(t.slots.baseYaw, t.base.place.Rotation.Yaw)
	c.Store(t.slots.held, !t.PlacesActor())
	packed := packNumber(make([]byte, 0, 128), t.fingerprint)
	for i, f := range t.fields {
		if f.Acked != nil {
			c.Store(f.Acked, s.values[i])
		} else {
			packed = pack(packed, f.Type, s.values[i])
		}
	}
	if len(packed) > maxPackedBytes {
		c.Engine().Report(&c.Object, "Properties", fmt.Errorf("the state of %s is more than %d bytes, which is too much to predict; "+
			"keep what movement does not need on the actor", c.Class().Name(), maxPackedBytes))
		packed = nil
	}
	c.Store(t.slots.packed, base64.RawStdEncoding.EncodeToString(packed))
}

// published returns what the server last said. The state is nil if there is none that fits this machine's class,
// as in the moment when only one of the two has reloaded.
func (t *Timeline) published() (number int, s *state) {
	c := t.component
	number = c.Read(t.slots.number).Int()
	bytes, err := base64.RawStdEncoding.DecodeString(c.Read(t.slots.packed).Text())
	packed := unpacker{bytes}
	if number == 0 || err != nil || packed.number() != t.fingerprint {
		return number, nil
	}
	inWorld := geom.Transform{Location: c.Read(t.slots.location).Vector(), Rotation: c.Read(t.slots.rotation).Rotator()}
	basePlace := geom.Transform{Location: c.Read(t.slots.baseLocation).Vector(), Rotation: geom.Rotator{Yaw: c.Read(t.slots.baseYaw).Float()}}
	s = t.newState(inWorld, c.Read(t.slots.base), basePlace)
	for i, f := range t.fields {
		if f.Acked != nil {
			s.values[i] = c.Read(f.Acked)
		} else if s.values[i], err = f.Type.Coerce(packed.value(f.Type)); err != nil {
			return number, nil
		}
	}
	return number, s
}
