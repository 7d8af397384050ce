package experience_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
)

var crateClass = engine.MustClass(engine.ClassSpec{Name: "Crate", Parent: engine.ActorClass})

// goGame is a Source whose experiences are written in Go, with the director that plays them.
type goGame struct {
	*experience.Director
	engine   *engine.Engine
	calls    []string
	failures []error
	// finishSlow ends the action that the experience "slow" waits for.
	finishSlow func(error)
}

func (g *goGame) action(name string, result error) experience.Action {
	return experience.Custom{
		Key: name,
		Activate: func(_ engine.Instance, done func(error)) {
			g.calls = append(g.calls, "+"+name)
			done(result)
		},
		Deactivate: engine.Notify(func(engine.Instance) { g.calls = append(g.calls, "-"+name) }),
	}
}

func (g *goGame) Experience(name string) (*experience.Definition, error) {
	actions, found := map[string][]experience.Action{
		"day":    {g.action("sun", nil), g.action("birds", nil)},
		"night":  {g.action("moon", nil)},
		"broken": {g.action("rain", nil), g.action("storm", errors.New("no clouds"))},
		"slow":   {experience.Custom{Key: "slow", Activate: func(_ engine.Instance, done func(error)) { g.finishSlow = done }}},
	}[name]
	if !found {
		return nil, fmt.Errorf("there is no experience %q", name)
	}
	return &experience.Definition{Name: name, Actions: actions}, nil
}

func (g *goGame) Module(name string) (any, error) {
	if name != "crates" {
		return nil, fmt.Errorf("there is no module %q", name)
	}
	spawn := experience.SpawnActors{Actors: []experience.Placement{{Class: experience.Ref{Value: crateClass}}}}
	return &experience.Feature{Actions: []experience.Action{spawn}}, nil
}

func (g *goGame) Class(id string) (*engine.Class, error) {
	return nil, fmt.Errorf("there is no class %q", id)
}

func (g *goGame) Map(_, path string) (string, []experience.Placement, error) {
	return "", nil, fmt.Errorf("there is no map %q", path)
}

// settle runs enough frames for any load here to end.
func (g *goGame) settle(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	for range 20 {
		g.engine.Step(0.1)
	}
}

func openGame(t *testing.T, name string) *goGame {
	g := &goGame{engine: engine.New(engine.Config{Deterministic: true})}
	g.Director = experience.NewDirector(g.engine, experience.Config{Source: g, Failed: func(err error) { g.failures = append(g.failures, err) }})
	g.settle(t, g.Open(name))
	return g
}

func (g *goGame) expect(t *testing.T, loaded string, calls ...string) {
	t.Helper()
	if g.Current().Name != loaded || g.State() != experience.Loaded || !slices.Equal(g.calls, calls) || g.failures != nil {
		t.Errorf("%s is %v, after the calls %q and the failures %v; want %s after %q", g.Current().Name, g.State(), g.calls, g.failures, loaded, calls)
	}
}

func TestActionsRunInOrderAndAreUndoneInReverse(t *testing.T) {
	g := openGame(t, "day")
	g.expect(t, "day", "+sun", "+birds")
	if experience.DirectorOf(g.engine.World()) != g.Director {
		t.Error("the world does not lead to its director")
	}
	if g.Shutdown(); !slices.Equal(g.calls[2:], []string{"-birds", "-sun"}) {
		t.Errorf("got %q", g.calls)
	}
}

func TestASwitchKeepsTheWorldAndATravelDoesNot(t *testing.T) {
	g := openGame(t, "day")
	world := g.engine.World()
	g.settle(t, g.SetExperience("night"))
	g.expect(t, "night", "+sun", "+birds", "-birds", "-sun", "+moon")
	if g.engine.World() != world {
		t.Error("the switch made a new world")
	}
	g.settle(t, g.ServerTravel("night", experience.Travel{}))
	if g.engine.World() == world || len(g.Game().PlayerControllers()) != 1 {
		t.Error("the travel kept the world, or lost the player")
	}
}

func TestAFailedSwitchGoesBack(t *testing.T) {
	g := openGame(t, "night")
	if err := g.Check("missing"); err == nil || !strings.Contains(err.Error(), "missing") {
		t.Errorf("Check gave %v", err)
	}
	g.settle(t, g.SetExperience("missing"))
	g.expect(t, "night", "+moon")
	g.settle(t, g.SetExperience("broken"))
	g.expect(t, "night", "+moon", "-moon", "+rain", "+storm", "-rain", "+moon")
}

func TestAFailedFirstLoadIsReportedOnce(t *testing.T) {
	if g := openGame(t, "broken"); len(g.failures) != 1 || !strings.Contains(g.failures[0].Error(), "no clouds") {
		t.Errorf("got %v", g.failures)
	}
}

func TestWhenLoadedWaitsForASlowActionAndGoesByPriority(t *testing.T) {
	g := openGame(t, "slow")
	for name, priority := range map[string]experience.Priority{"low": experience.Low, "high": experience.High, "normal": experience.Normal} {
		g.WhenLoaded(g.engine.Root(), engine.Notify(func(engine.Instance) { g.calls = append(g.calls, name) }), priority)
	}
	if g.settle(t, nil); g.State() == experience.Loaded || g.calls != nil {
		t.Fatalf("it is %v, and has called %q", g.State(), g.calls)
	}
	g.finishSlow(nil)
	g.settle(t, nil)
	g.expect(t, "slow", "high", "normal", "low")
}

func TestAFeatureTakesBackWhatItAdded(t *testing.T) {
	g := openGame(t, "night")
	g.settle(t, g.ActivateFeature("crates"))
	if crates := g.engine.World().Actors(crateClass); len(crates) != 1 || !slices.Equal(g.ActiveFeatures(), []string{"crates"}) {
		t.Fatalf("got %v and %q", crates, g.ActiveFeatures())
	}
	g.settle(t, g.DeactivateFeature("crates"))
	if crates := g.engine.World().Actors(crateClass); len(crates) != 0 || len(g.ActiveFeatures()) != 0 {
		t.Errorf("got %v and %q", crates, g.ActiveFeatures())
	}
}
