package display_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/gamehost/gamehost/runtime/display"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/experience"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/geom"
)

// The rules are specified in Lua, in tests/specs. These tests take a viewport's side.

type oneExperience struct{ actions []experience.Action }

var errNoFiles = errors.New("this game has no files")

func (s oneExperience) Experience(name string) (*experience.Definition, error) {
	return &experience.Definition{Name: name, Actions: s.actions}, nil
}
func (oneExperience) Module(string) (any, error)          { return nil, errNoFiles }
func (oneExperience) Class(string) (*engine.Class, error) { return gameplay.HUDClass, nil }
func (oneExperience) Map(string, string) (string, []experience.Placement, error) {
	return "", nil, errNoFiles
}

func splitScreen(t *testing.T, actions ...experience.Action) (e *engine.Engine, left, right *gameplay.PlayerController) {
	t.Helper()
	e = engine.New(engine.Config{Deterministic: true})
	director := experience.NewDirector(e, experience.Config{Source: oneExperience{actions}})
	if err := director.Open("test"); err != nil {
		t.Fatal(err)
	}
	for range 10 {
		e.Step(0.1)
	}
	right, err := director.Game().AddLocalPlayer(gameplay.Login{})
	if err != nil {
		t.Fatal(err)
	}
	e.Step(0.1)
	return e, director.Game().LocalControllers()[0], right
}

func TestEachPlayerOfASplitScreenHasItsOwnWidgets(t *testing.T) {
	counter := engine.MustClass(engine.ClassSpec{Name: "Counter", Parent: display.ButtonWidgetClass, Methods: map[string]engine.Method{
		"OnClick": engine.Func(func(w *display.Widget, _ []any) (any, error) { return nil, w.Set("Text", w.Get("Text").Text()+"x") }),
	}})
	e, left, right := splitScreen(t, display.AddWidgets{Widgets: []display.DeclaredWidget{{Name: "Count", Class: experience.Ref{Value: counter}}}})
	id := display.Capture(right).Widgets[0].ID
	if err := display.Click(left, id); err == nil {
		t.Error("one player clicked the other's button")
	}
	if err := display.Click(right, id); err != nil {
		t.Fatal(err)
	}
	if l, r := display.Capture(left).Widgets[0].Text, display.Capture(right).Widgets[0].Text; l != "" || r != "x" {
		t.Errorf("the buttons read %q and %q", l, r)
	}
	widget := display.FindWidget(right.HUD(), "Count")
	if err := right.Kick("bye"); err != nil {
		t.Fatal(err)
	}
	if e.Step(0.1); widget.IsValid() || e.FaultCount() != 0 {
		t.Errorf("the widget is valid: %v; faults: %d", widget.IsValid(), e.FaultCount())
	}
}

func TestAPlayerAtTheServerSeesOnlyWhatIsRelevant(t *testing.T) {
	e, left, right := splitScreen(t)
	card := engine.MustClass(engine.ClassSpec{Name: "Card", Parent: engine.ActorClass,
		Components: []engine.ComponentSpec{{Name: "Look", Class: display.VisualClass}}})
	for name, values := range map[string]engine.Values{
		"secret": {"Owner": left, "OnlyRelevantToOwner": true, "Replicates": true},
		"far":    {"Location": geom.Vector{X: 200}},
		"hidden": {"Hidden": true},
		"plain":  nil,
	} {
		a, err := e.World().Spawn(engine.ActorSpec{Class: card, Name: name, Values: values})
		if err == nil {
			err = display.SendCue(a, display.NewCue(a, "Cue."+name))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	for pc, want := range map[*gameplay.PlayerController]map[string]bool{
		left:  {`"secret"`: true, "Cue.secret": true, `"plain"`: true, `"hidden"`: false, "far": false},
		right: {"secret": false, `"plain"`: true, "Cue.plain": true},
	} {
		text, _ := json.Marshal(display.Capture(pc))
		for word, shown := range want {
			if strings.Contains(string(text), word) != shown {
				t.Errorf("%s shown to %s: want %v, in %s", word, pc.Name(), shown, text)
			}
		}
	}
}

func TestAScreenIsAlwaysJSONAndKeepsFewCues(t *testing.T) {
	_, pc, _ := splitScreen(t)
	if _, err := display.AddWidget(pc.HUD(), display.WidgetSpec{Class: display.BarWidgetClass, Values: engine.Values{"Value": math.Inf(1)}}); err != nil {
		t.Fatal(err)
	}
	pawn := &pc.Pawn().Actor
	for range 1000 {
		if err := display.SendCue(pawn, display.NewCue(pawn, "Step")); err != nil {
			t.Fatal(err)
		}
	}
	if err := display.SendCue(pawn, engine.Cue{Tag: "Step", Magnitude: math.Inf(1)}); err == nil {
		t.Error("an infinite magnitude was sent")
	}
	screen := display.Capture(pc)
	if _, err := json.Marshal(screen); err != nil || len(screen.Cues) != 256 {
		t.Errorf("%d cues, error %v", len(screen.Cues), err)
	}
}
