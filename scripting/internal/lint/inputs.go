package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/physics"
)

const (
	serverInputPrefix = "OnInput_"
	localInputPrefix  = "OnLocalInput_"
)

// inputUse is a place in the source that names an input action.
type inputUse struct {
	line   int
	action string
	// method is the name of the handler that is defined there, or "" for a call such as GetInput("Move").
	method string
	// class has the handler. It is nil where the source does not show it.
	class *engine.Class
}

// noteInputHandler takes a prefix in any letter case, so that a wrong one can be reported.
func (r *reader) noteInputHandler(class *engine.Class, method string, line int) {
	for _, prefix := range []string{serverInputPrefix, localInputPrefix} {
		if len(method) > len(prefix) && strings.EqualFold(method[:len(prefix)], prefix) {
			r.inputUses = append(r.inputUses, inputUse{line, method[len(prefix):], method, class})
		}
	}
}

// problemWithAction ends a sentence that names an action. It returns "" if the action can be used.
func (d *declared) problemWithAction(name string, onServer bool) string {
	var names []string
	for _, action := range d.actions {
		if action.Name == name && (!onServer || !action.Local) {
			return ""
		}
		names = append(names, action.Name)
	}
	if slices.Contains(names, name) {
		return "is Local, so it never reaches the server; take Local off, or handle it in " + localInputPrefix + name
	}
	if meant := hint(name, names); meant != "" {
		return "is in no InputConfig of the game" + meant
	}
	return "is in no InputConfig of the game; add it to the Actions of one"
}

func (d *declared) problemWithInputUse(use inputUse) string {
	prefix := strings.TrimSuffix(use.method, use.action)
	problem := d.problemWithAction(use.action, prefix == serverInputPrefix)
	switch {
	case use.method == "" && problem != "":
		return fmt.Sprintf("the input action %q %s", use.action, problem)
	case use.method == "":
		return ""
	case prefix != serverInputPrefix && prefix != localInputPrefix:
		return fmt.Sprintf("%s is never called%s", use.method, hint(use.method, []string{serverInputPrefix + use.action, localInputPrefix + use.action}))
	case problem != "":
		return fmt.Sprintf("%s is never called: the input action %q %s", use.method, use.action, problem)
	case use.class != nil && !getsInput(use.class, prefix):
		return fmt.Sprintf("%s is never called, because %s gets no input; move it to a pawn, a controller or a component of one", use.method, use.class.Name())
	}
	return ""
}

func getsInput(class *engine.Class, prefix string) bool {
	return class.IsA(gameplay.PawnClass) || class.IsA(gameplay.ControllerClass) || class.IsA(engine.ComponentClass) ||
		class.IsA(gameplay.HUDClass) && prefix == localInputPrefix
}

func (s *slips) checkInputs() {
	for _, file := range s.files {
		for _, use := range file.inputUses {
			// A script may pass input on by calling such a method itself.
			if problem := s.problemWithInputUse(use); problem != "" && !s.called[use.method] {
				s.warn(fmt.Sprintf("%s:%d", file.Path, use.line), "%s", problem)
			}
		}
	}
	for _, class := range s.classes {
		if class.Module() != "" && class.IsA(physics.PredictedMovementClass) {
			s.checkPredictedMovement(class)
		}
	}
	for _, binding := range s.bindings {
		class, isClass := s.valueOf(binding.Class).(*engine.Class)
		if problem := s.problemWithAction(binding.Input, true); isClass && binding.Input != "" && problem != "" {
			s.warn(binding.Class.Where, "the ability %s is bound to the input action %q, which %s", class.Name(), binding.Input, problem)
		}
	}
}

func (s *slips) checkPredictedMovement(class *engine.Class) {
	place := s.m.PlaceOf(class)
	inherited, _ := class.Parent().SettingValue("Inputs").([]string)
	names, _ := class.SettingValue("Inputs").([]string)
	for i, name := range names {
		if problem := s.problemWithAction(name, false); problem != "" && !slices.Contains(inherited, name) {
			s.warn(place.In("Inputs", i+1).String(), "%s lists %q under Inputs, but that input action %s", class.Name(), name, problem)
		}
	}
	if !s.anyKindOf(class, func(c *engine.Class) bool { return c.Method("Simulate") != nil }) {
		s.warn(place.String(), "%s moves nothing, because it has no Simulate; write function %[1]s:Simulate(dt, input)", class.Name())
	}
}
