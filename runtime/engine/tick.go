package engine

import (
	"cmp"

	"github.com/gamehost/gamehost/internal/members"
)

// TickGroup is the part of the frame in which an object ticks.
type TickGroup uint8

// The groups, in order.
const (
	PrePhysics TickGroup = iota
	DuringPhysics
	PostPhysics
	PostUpdateWork
	tickGroupCount
)

var tickGroupNames = []string{"PrePhysics", "DuringPhysics", "PostPhysics", "PostUpdateWork"}

func (g TickGroup) String() string { return tickGroupNames[g] }

// Sums of frame times fall a hair short of round numbers.
const timeTolerance = 1e-6

type tickEntry struct {
	position members.Position
	group    TickGroup
	// waited is the time since the last tick; owed, how far behind its interval that tick was.
	waited, owed float64
	frame        uint64
}

// tickList holds one group. It is put in spawn order before it runs.
type tickList struct {
	objects members.List[Object]
	// An object that joins with a lower serial than highestSerial may be out of order.
	highestSerial uint64
	unsorted      bool
}

// SetTickEnabled stops or resumes the object's Tick.
func (o *Object) SetTickEnabled(enabled bool) {
	o.tickDisabled = !enabled
	o.refreshTick()
}

// IsTickEnabled reports what SetTickEnabled set.
func (o *Object) IsTickEnabled() bool { return !o.tickDisabled }

func (o *Object) refreshTick() {
	ticks := o.shape.hooks[hookTick] != nil && o.hasBegunPlay && !o.tickDisabled && !o.IsEnding() &&
		(o.component == nil || o.component.registered)
	group := o.settings.TickGroup
	var lastFrame uint64
	if o.tick != nil && (!ticks || o.tick.group != group) {
		o.engine.ticks[o.tick.group].objects.Remove(&o.tick.position)
		lastFrame = o.tick.frame
		o.tick = nil
	}
	if ticks && o.tick == nil {
		o.tick = &tickEntry{group: group, frame: lastFrame}
		l := &o.engine.ticks[group]
		l.objects.Add(o, &o.tick.position)
		l.unsorted = l.unsorted || o.serial < l.highestSerial
		l.highestSerial = max(l.highestSerial, o.serial)
	}
}

func (e *Engine) runTicks(group TickGroup, dt float64) {
	l := &e.ticks[group]
	if l.objects.Len() == 0 {
		return
	}
	if l.unsorted {
		l.objects.Sort(func(a, b *Object) int { return cmp.Compare(a.serial, b.serial) })
		l.unsorted = false
	}
	pass := tickPass{group: group, frame: e.frame, dt: dt, args: []any{dt}, newest: e.serial}
	for o := range l.objects.All {
		pass.tick(o)
	}
}

type tickPass struct {
	group  TickGroup
	frame  uint64
	dt     float64
	args   []any
	newest uint64
}

func (p *tickPass) tick(o *Object) {
	if x := o.extras; x != nil && x.prerequisites.first != nil {
		visit := p.frame*uint64(tickGroupCount) + uint64(p.group)
		if x.visitedFrame == visit {
			return
		}
		x.visitedFrame = visit
		var few [4]*prerequisite // A Tick may change the list, so it is copied.
		for _, each := range x.prerequisites.appendTo(few[:0]) {
			if each.first != nil {
				p.tick(each.first)
			}
		}
	}
	entry := o.tick
	if entry == nil || entry.group != p.group || entry.frame == p.frame || o.serial > p.newest {
		return
	}
	entry.frame = p.frame
	interval := o.settings.TickInterval
	if interval == 0 {
		o.notify(hookTick, p.args)
		return
	}
	if entry.waited += p.dt; entry.waited+entry.owed+timeTolerance >= interval {
		waited := entry.waited
		entry.waited, entry.owed = 0, min(waited+entry.owed-interval, interval)
		o.notify(hookTick, []any{waited})
	}
}
