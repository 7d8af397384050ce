package physics

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/geom"
)

const frame = 1.0 / 30

type values = engine.Values

func vec(x, y, z float64) geom.Vector { return geom.Vector{X: x, Y: y, Z: z} }

type scene struct {
	testing.TB
	*Space
	engine *engine.Engine
	world  *engine.World
}

func newScene(t testing.TB) *scene { return newSceneAs(t, engine.Standalone) }

func newSceneAs(t testing.TB, mode engine.NetMode) *scene {
	var log strings.Builder
	e := engine.New(engine.Config{NetMode: mode, Log: slog.New(slog.NewTextHandler(&log, nil))})
	w := e.NewWorld()
	w.BeginPlay()
	t.Cleanup(func() {
		if e.Shutdown(); log.Len() > 0 {
			t.Errorf("logged: %s", log.String())
		}
	})
	return &scene{t, SpaceOf(w), e, w}
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) step(frames int) {
	for range frames {
		s.engine.Step(frame)
	}
}

func (s *scene) spawn(class *engine.Class, name string, at geom.Vector) *engine.Actor {
	s.Helper()
	a, err := s.world.Spawn(engine.ActorSpec{Class: class, Name: name, Values: values{"Location": at}})
	s.must(err)
	return a
}

func add[T engine.Instance](s *scene, a *engine.Actor, class *engine.Class, v values) T {
	s.Helper()
	c, err := a.AddComponent(engine.ComponentSpec{Class: class, Values: v})
	s.must(err)
	part, _ := engine.As[T](c)
	return part
}

func (s *scene) collider(name string, at geom.Vector, v values) *Collider {
	s.Helper()
	return add[*Collider](s, s.spawn(engine.ActorClass, name, at), ColliderClass, v)
}

func (s *scene) wall(at, size geom.Vector) *Collider {
	return s.collider("wall", at, values{"Size": size})
}

func (s *scene) near(what string, got, want geom.Vector, within float64) {
	s.Helper()
	if !(got.Distance(want) <= within) {
		s.Errorf("%s is %v, want %v", what, got, want)
	}
}

func (s *scene) listen(o *engine.Object, event string, f func(args []any)) {
	o.Event(event).Add(s.world.Root(), engine.Func(func(_ *engine.Object, args []any) (any, error) {
		f(args)
		return nil, nil
	}))
}
