// Package mirror decodes what a server sends into plain state, and says what changed.
// It knows no engine: it is the part that every client needs, whether or not it runs scripts.
package mirror

import (
	"errors"
	"slices"

	"github.com/gamehost/gamehost/net/replication/internal/bitio"
	"github.com/gamehost/gamehost/net/replication/internal/codec"
	"github.com/gamehost/gamehost/runtime/schema"
)

// Limits against a bad server.
const (
	// MaxWeight bounds the memory of the mirrored state, in bytes.
	MaxWeight = 1 << 30
	// baseAllowance is how many values even the shortest message may hold or change.
	baseAllowance = 1 << 22
	maxCalls      = 1 << 20 // in one frame
	maxComponents = 2048
	objectWeight  = 1024
)

// Allowance returns how many values a message of some bits may hold. Nearly every value takes a bit or more,
// so this stops only a short message that claims much memory, such as a huge list of empty structs.
func Allowance(bits int) int { return min(baseAllowance+bits, MaxWeight/codec.ValueSize) }

// Object is an actor or a component.
type Object struct {
	ID    uint64
	Name  string
	Class *codec.Class
	// Values has a detached value for each field of the class.
	Values []schema.Value
	// Dirty holds the fields that were given since the reader last emptied it.
	Dirty schema.Mask
	// Given holds the fields that the server has ever sent.
	Given schema.Mask
	// Dropped holds the fields that a reload took out of the class, until the reader empties it.
	Dropped []codec.Field
	// Local is for the reader's own object.
	Local any
}

// Actor is an object with a place and components.
type Actor struct {
	Object
	Components []*Object
	Autonomous bool
	Placed     bool
	LevelID    string
	Pose       codec.Pose
	// Stamp is that of the state that the actor holds.
	Stamp codec.Stamp
	// Moved and Teleported stay set until the reader clears them.
	Moved, Teleported bool
	// SkippedFrames says that the last pose came whole, as it does when the server has skipped some.
	SkippedFrames bool
	// MovingAt is the time of the latest move that came early, and so could not be applied.
	MovingAt float64
	// An actor can be removed and spawned again in one frame. During that frame, Replaces is the old copy.
	Replaces  *Object
	IsRemoved bool

	changed bool
}

// Call is a call with its place in the order of its frame.
type Call struct {
	codec.Call
	Order            int
	Queued, Reliable bool
}

// Removal is an actor that has left.
type Removal struct {
	Actor *Actor
	Why   codec.Removal
}

// News is what the messages since the last EndFrame brought.
type News struct {
	Spawned []*Actor
	// Updated are the actors whose role or components may have changed.
	Updated []*Actor
	// Changed are the actors that have a dirty field, or have moved.
	Changed []*Actor
	Calls   []Call
	// RemovedComponents are components that have left. Like removed actors, they can be found until EndFrame.
	RemovedComponents []*Object
	Removed           []Removal
}

// Mirror is the state of one level.
type Mirror struct {
	News
	// NeedsResync is set when records had to be thrown away. The reader asks the server, and clears it.
	NeedsResync bool

	onText  func(string)
	classes map[int]*codec.Class
	// users counts what keeps each class in memory: its number, and its objects.
	users   map[*codec.Class]int
	slots   []slot
	objects map[uint64]*Object
	early   earlyRecords
	weight  int
	// allowance is what is left of the Allowance for the message being read.
	allowance int
}

type slot struct {
	actor *Actor
	// emptiedAt tells a late record of the last actor from an early one of the next.
	emptiedAt codec.Frame
}

// New returns an empty mirror. OnText, which may be nil, sees each string that is decoded.
func New(onText func(string)) *Mirror {
	return &Mirror{onText: onText, classes: map[int]*codec.Class{}, users: map[*codec.Class]int{}, objects: map[uint64]*Object{}}
}

// Find returns the object with an ID, or nil.
func (m *Mirror) Find(id uint64) *Object { return m.objects[id] }

// EachActor visits the actors in a fixed order.
func (m *Mirror) EachActor(visit func(*Actor)) {
	for i := range m.slots {
		if a := m.slots[i].actor; a != nil {
			visit(a)
		}
	}
}

// EndFrame forgets the news, and what they removed.
func (m *Mirror) EndFrame() {
	for _, a := range m.Changed {
		a.changed = false
	}
	for _, o := range m.RemovedComponents {
		m.forget(o)
	}
	for _, r := range m.Removed {
		m.forget(&r.Actor.Object)
		for _, o := range r.Actor.Components {
			m.forget(o)
		}
	}
	for _, a := range m.Spawned {
		// Of two copies of an actor, the ID goes to the one that has stayed.
		a.Replaces = nil
		if !a.IsRemoved {
			for o := range a.Objects {
				m.objects[o.ID] = o
			}
		}
	}
	m.News = News{emptied(m.Spawned), emptied(m.Updated), emptied(m.Changed), emptied(m.Calls), emptied(m.RemovedComponents), emptied(m.Removed)}
}

func emptied[T any](items []T) []T {
	clear(items)
	return items[:0]
}

func (m *Mirror) forget(o *Object) {
	if m.objects[o.ID] == o {
		delete(m.objects, o.ID)
	}
	m.weight -= o.weight()
	m.release(o.Class)
}

func (m *Mirror) release(class *codec.Class) {
	m.users[class]--
	if m.users[class] == 0 {
		m.weight -= class.Weight
		delete(m.users, class)
	}
}

func (o *Object) weight() int {
	weight := objectWeight + len(o.Name)
	for _, v := range o.Values {
		weight += codec.ValueSize + codec.Weight(v)
	}
	return weight
}

// MarkChanged lists an actor as changed.
func (m *Mirror) MarkChanged(a *Actor) {
	if !a.changed {
		a.changed = true
		m.Changed = append(m.Changed, a)
	}
}

func (m *Mirror) charge(r *bitio.Reader, weight int) {
	m.weight += weight
	if m.weight > MaxWeight {
		r.Fail(errors.New("the world is larger than the 1 GiB that a client holds"))
	}
}

// setClass gives an object its class, or a reloaded one. Only fields that are described as before keep their values.
func (m *Mirror) setClass(r *bitio.Reader, o *Object, class *codec.Class) {
	if class == o.Class {
		return
	}
	old := *o
	var oldFields []codec.Field
	if old.Class != nil {
		oldFields = old.Class.Fields
		m.weight -= old.weight()
		m.release(old.Class)
	}
	m.users[class]++
	o.Class = class
	o.Values = make([]schema.Value, len(class.Fields))
	o.Dirty = schema.Mask{}
	o.Given = schema.Mask{}
	for i, field := range class.Fields {
		at := slices.IndexFunc(oldFields, func(f codec.Field) bool { return f.Key == field.Key })
		o.Values[i] = field.Default
		if at >= 0 {
			o.Values[i] = old.Values[at]
		}
		if at >= 0 && old.Given.Has(at) {
			o.Given.Add(i)
		}
		if at < 0 || old.Dirty.Has(at) {
			o.Dirty.Add(i)
		}
	}
	for _, field := range oldFields {
		stays := slices.ContainsFunc(class.Fields, func(f codec.Field) bool { return f.Name == field.Name && f.Depth == field.Depth })
		if !stays && len(o.Dropped) < schema.MaxProperties {
			o.Dropped = append(o.Dropped, field)
		}
	}
	m.charge(r, o.weight())
}

// Objects yields the actor and then its components.
func (a *Actor) Objects(yield func(*Object) bool) {
	if !yield(&a.Object) {
		return
	}
	for _, o := range a.Components {
		if !yield(o) {
			return
		}
	}
}
