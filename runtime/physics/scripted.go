package physics

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
	"github.com/gamehost/gamehost/runtime/internal/prediction"
	"github.com/gamehost/gamehost/runtime/physics/internal/vectors"
	"github.com/gamehost/gamehost/runtime/schema"
)

const simulateMethod = "Simulate"

// PredictedMovement moves its actor by the method Simulate(dt, input) of a subclass. The client that controls the
// actor predicts that. The state is the actor's Location and Rotation, and the properties that subclasses declare.
type PredictedMovement struct {
	predicted
	inputs inputs
	// simulation is nil except while Simulate runs.
	simulation *simulation
}

// simulation is what one call of Simulate has met.
type simulation struct {
	// path has the place where it began, and each at which a sweep began, turned or ended.
	path     []geom.Vector
	firstHit *Hit
}

var scriptedSlots *prediction.Slots

func declarePredictedMovement() {
	PredictedMovementClass = engine.MustClass(engine.ClassSpec{
		Name: "PredictedMovement", Parent: engine.ComponentClass, New: func() engine.Instance { return new(PredictedMovement) },
		Properties: prediction.Properties(),
		RPCs:       prediction.RPCs(inputCommandType),
		Events:     []string{hitEvent},
		Settings:   []engine.Setting{{Name: inputsSetting, Default: []string(nil), Check: checkInputs}},
		Always: predictionMethods(map[string]engine.Method{
			"OnRegister":   engine.Notify((*PredictedMovement).enter),
			"BeginPlay":    engine.Notify((*PredictedMovement).enter),
			"OnUnregister": engine.Notify((*PredictedMovement).leave),
		}),
	})
	scriptedSlots = prediction.SlotsOf(PredictedMovementClass)
}

func (m *PredictedMovement) enter() {
	if m.IsRegistered() && m.join(scriptedSlots, scriptedMover{m}) {
		m.space.scripted.Add(m, &m.inList)
	}
}

func (m *PredictedMovement) leave() {
	if m.space != nil {
		m.space.scripted.Remove(&m.inList)
	}
	m.quit()
}

func (m *PredictedMovement) run(dt float64) {
	m.timeline.Update(dt)
	m.inputs.tapped = m.inputs.tapped[:0]
	m.watchProxy(dt)
}

// scriptedMover is a PredictedMovement as its timeline sees it.
type scriptedMover struct{ *PredictedMovement }

func (m scriptedMover) Fields() (fields []prediction.Field) {
	for _, p := range m.Layout().Properties[len(PredictedMovementClass.Layout().Properties):] {
		if !holdsRef(p.Type) {
			fields = append(fields, prediction.Field{Property: p})
		}
	}
	return fields
}

func holdsRef(t *schema.Type) bool {
	return t.Kind == schema.KindRef || t.Of != nil && holdsRef(t.Of) ||
		slices.ContainsFunc(t.Fields, func(f schema.Field) bool { return holdsRef(f.Type) })
}

func (m scriptedMover) Run(command prediction.Command, pass prediction.Pass) {
	m.simulate(command.Seconds(), command.Input.([]geom.Vector), pass)
}

func (m scriptedMover) RunAlone(seconds float64) {
	m.simulate(seconds, m.sampleInputs(), prediction.OnServer)
}

func (m scriptedMover) Carry(to geom.Transform) { m.carry(to) }

func (m *PredictedMovement) simulate(seconds float64, values []geom.Vector, pass prediction.Pass) {
	a := m.Owner()
	input, isKnown := m.typedInputs(values)
	if seconds <= 0 || !isKnown || a.AttachParent() != nil {
		return
	}
	if !m.HasMethod(simulateMethod) {
		m.Engine().Warn(m.Class().ID()+"."+simulateMethod, fmt.Sprintf(
			"%s does not move: extend PredictedMovement with a class that has the method Simulate(dt, input)", a.Name()))
		return
	}
	from := a.Location()
	run := &simulation{path: []geom.Vector{from}}
	m.simulation = run
	outer := m.Engine().SetWriteRule(m.checkWrite)
	m.Call(simulateMethod, seconds, input)
	m.Engine().SetWriteRule(outer)
	m.simulation = nil
	if m.space == nil {
		return
	}

	path := slices.Compact(append(run.path, a.Location()))
	if a.Location().Distance(from) > teleportSpeed*seconds && len(run.path) == 1 {
		path = nil // it wrote its Location, and was never in between
	}
	m.finishMove(path, false, pass)
	if pass != prediction.OnServer {
		return
	}
	if path != nil {
		m.push(m.pushableAlong(path), from, seconds)
	}
	if run.firstHit != nil && m.space != nil && m.wantsHits() {
		m.announceHit(run.firstHit.Live())
	}
}

func (m *PredictedMovement) pushableAlong(path []geom.Vector) []*ProjectileMovement {
	return m.walker(&freeParams, m.Owner().Transform(), path[0].Distance(path[len(path)-1])).pushable
}

// checkWrite is the engine's write rule while Simulate runs.
func (m *PredictedMovement) checkWrite(o *engine.Object, p *schema.Property) (isPredicted bool, err error) {
	const advice = "a client runs it again after each correction, so it may change only the properties that %s declares, " +
		"and its actor's Location and Rotation. Do the rest in Tick, OnHit or an OnChanged_ method"
	name := m.Class().Name()
	switch {
	case m.timeline.IsState(o, p):
		return true, nil
	case p == nil:
		return false, fmt.Errorf("Simulate cannot call an RPC: "+advice, name)
	case o == &m.Object && holdsRef(p.Type):
		return false, fmt.Errorf("Simulate cannot write %s.%s: a property that holds a Ref is not predicted; write it in Tick or OnHit", name, p.Name)
	}
	return false, fmt.Errorf("Simulate cannot write %s.%s: "+advice, o.Class().Name(), p.Name, name)
}

// Move is for Simulate. It sweeps the actor's collider by an offset, and returns the first thing that blocked it.
// There it stops, or slides on. A level offset keeps the actor at its height.
func (m *PredictedMovement) Move(offset geom.Vector, slides bool) (hit Hit, isBlocked bool, err error) {
	run, a := m.simulation, m.Owner()
	if run == nil {
		return hit, false, errors.New("MoveAndSlide and MoveAndStop work only inside Simulate; to put the actor somewhere, write its Location on the server")
	}
	offset = vectors.Limited(offset, maxMagnitude)
	params, isLevel := freeParams, offset.Z == 0
	params.StaysLevel = isLevel
	w := m.walker(&params, a.Transform(), offset.Length())
	from := w.Freed(a.Location())
	w.Path = append(run.path, from)
	var end geom.Vector
	if slides {
		end = w.Slide(from, offset)
	} else {
		end, w.Wall = w.Advance(from, offset)
		w.WallAt = w.BodyAt(end).Center
	}
	run.path = append(w.Path, end)
	if err := a.SetLocation(end); err != nil || w.Wall.Solid == nil {
		return hit, false, err
	}
	hit = w.wallHit()
	hit.Location = w.WallAt.Sub(w.Body.Center)
	hit.Distance = hit.Location.Distance(from)
	if run.firstHit == nil {
		run.firstHit = new(hit)
	}
	return hit, true, nil
}
