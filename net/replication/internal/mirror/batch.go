package mirror

import (
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
)

// ReadBatch takes the items of a reliable message. After an error the mirror is of no more use.
func (m *Mirror) ReadBatch(stamp codec.Stamp, r *bitio.Reader) error {
	m.allowance = Allowance(r.Left())
	for r.More() {
		switch item := r.Bits(codec.ItemBits); item {
		case codec.ItemClass:
			m.readClass(r)
		case codec.ItemSpawn:
			m.readSpawn(stamp, r)
		case codec.ItemUpdate:
			m.readUpdate(stamp, r)
		case codec.ItemCall:
			m.readCall(r, true)
		case codec.ItemRemove:
			m.readRemoval(stamp, r)
		default:
			r.Failf("a batch has an item of the unknown kind %d", item)
		}
	}
	return r.Err()
}

func (m *Mirror) readClass(r *bitio.Reader) {
	number := r.Small(codec.MaxClasses - 1)
	class, err := codec.ReadClass(r.Text(codec.MaxDescription), m.onText)
	r.Fail(err)
	if r.Err() != nil {
		return
	}
	if old := m.classes[number]; old != nil {
		m.release(old)
	}
	m.classes[number] = class
	m.users[class] = 1
	m.charge(r, class.Weight)
}

func (m *Mirror) readClassNumber(r *bitio.Reader) *codec.Class {
	number := r.Small(codec.MaxClasses - 1)
	if m.classes[number] == nil {
		r.Failf("class %d was never described", number)
	}
	return m.classes[number]
}

func (m *Mirror) readName(r *bitio.Reader) string {
	name := r.Text(codec.MaxName)
	if m.onText != nil && name != "" {
		m.onText(name)
	}
	return name
}

func (m *Mirror) readSpawn(stamp codec.Stamp, r *bitio.Reader) {
	index := r.Count(codec.MaxSlots - 1)
	a := &Actor{Object: Object{ID: r.Uint()}, Autonomous: r.Bool(), Placed: r.Bool()}
	if r.Bool() {
		a.Name, a.LevelID = m.readName(r), m.readName(r)
	}
	if index >= len(m.slots) {
		m.slots = append(m.slots, make([]slot, index+1-len(m.slots))...)
	}
	if m.slots[index].actor != nil {
		r.Failf("slot %d is taken", index)
	}
	m.readStructure(r, a)
	if r.Err() != nil {
		return
	}
	a.Replaces = m.objects[a.ID]
	m.objects[a.ID] = &a.Object
	m.slots[index].actor = a
	m.Spawned = append(m.Spawned, a)
	m.readReliableRecord(stamp, r, index)
}

func (m *Mirror) readSlot(r *bitio.Reader) (index int, a *Actor) {
	index = r.Count(codec.MaxSlots - 1)
	if r.Err() != nil || index >= len(m.slots) || m.slots[index].actor == nil {
		r.Failf("slot %d is empty", index)
		return 0, nil
	}
	return index, m.slots[index].actor
}

func (m *Mirror) readUpdate(stamp codec.Stamp, r *bitio.Reader) {
	index, a := m.readSlot(r)
	if a == nil {
		return
	}
	a.Autonomous = r.Bool()
	if hasStructure := r.Bool(); hasStructure {
		m.readStructure(r, a)
	}
	if r.Err() == nil {
		m.Updated = append(m.Updated, a)
		m.readReliableRecord(stamp, r, index)
	}
}

// readStructure reads an actor's class and the whole list of its components.
func (m *Mirror) readStructure(r *bitio.Reader, a *Actor) {
	class := m.readClassNumber(r)
	if r.Err() != nil {
		return
	}
	m.setClass(r, &a.Object, class)
	before := a.Components
	a.Components = nil
	for n := r.Small(maxComponents); n > 0; n-- {
		id, name, class, isNew := r.Uint(), m.readName(r), m.readClassNumber(r), r.Bool()
		if r.Err() != nil {
			return
		}
		o := m.objects[id]
		if at := slices.Index(before, o); at >= 0 && !isNew {
			before = slices.Delete(before, at, at+1)
		} else {
			o = &Object{ID: id, Name: name}
			m.objects[id] = o
		}
		m.setClass(r, o, class)
		a.Components = append(a.Components, o)
	}
	m.RemovedComponents = append(m.RemovedComponents, before...)
	m.MarkChanged(a)
}

func (m *Mirror) readReliableRecord(stamp codec.Stamp, r *bitio.Reader, index int) {
	rec := record{stamp: stamp}
	rec.fields = rec.Read(r)
	if a := m.slots[index].actor; r.Err() == nil && stamp.Frame > a.Stamp.Frame {
		m.apply(r, a, &rec)
		m.applyEarly(r, index)
	}
}

func (m *Mirror) readCall(r *bitio.Reader, reliable bool) {
	call := Call{Order: r.Small(1 << 30), Queued: r.Bool(), Reliable: reliable, Call: codec.ReadCall(r)}
	m.Calls = append(m.Calls, call)
	if len(m.Calls) > maxCalls {
		r.Failf("a frame has more than %d calls", maxCalls)
	}
}

func (m *Mirror) readRemoval(stamp codec.Stamp, r *bitio.Reader) {
	index, a := m.readSlot(r)
	why := codec.Removal(r.Bits(codec.RemovalBits))
	if a != nil {
		m.slots[index] = slot{emptiedAt: stamp.Frame}
		m.early.take(index)
		a.IsRemoved = true
		m.Removed = append(m.Removed, Removal{a, why})
	}
}
