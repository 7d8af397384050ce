package lint

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// shape is what is known of an expression's value. At most one field is set, and none for an unknown value.
type shape struct {
	class    *engine.Class // the class itself
	instance *engine.Class // an object of this class or of a subclass
	kind     string        // a value or a namespace of the API
	table    *lua.LTable
	record   *bind.Table // a plain table that the API has made
	list     *shape      // its elements
}

func (s *Linter) shapeOfValue(value lua.LValue) shape {
	if table, isTable := value.(*lua.LTable); isTable {
		return shape{table: table}
	}
	if _, isVector := machine.VectorKind.Open(value); isVector {
		return shape{kind: machine.VectorKind.Name}
	}
	return shape{class: machine.AsClass(value)}
}

// shapeOfSlot reads a type as the stubs spell it. "Actor|any" is the API's way to say "or a subclass".
func (s *Linter) shapeOfSlot(slots []bind.Slot, i int) shape {
	if i >= len(slots) {
		return shape{}
	}
	name, isList := strings.CutSuffix(slots[i].Type, "[]")
	name = strings.TrimSuffix(strings.Trim(name, "()"), "|any")
	var found shape
	switch role, isAPI := s.roles[name]; {
	case role == bind.ClassSection:
		found.instance = machine.AsClass(s.m.VM.Globals().RawGetString(name))
	case isAPI:
		found.kind = name
	default:
		found.record = tableNamed(slots[i], name)
	}
	if isList {
		return shape{list: &found}
	}
	return found
}

func shapeOfType(t *schema.Type) shape {
	switch t.Kind {
	case schema.KindVector:
		return shape{kind: machine.VectorKind.Name}
	case schema.KindRotator:
		return shape{kind: machine.RotatorKind.Name}
	case schema.KindRef:
		class, _ := t.Target.(*engine.Class)
		return shape{instance: class}
	case schema.KindList:
		if element := shapeOfType(t.Of); element != (shape{}) {
			return shape{list: &element}
		}
	}
	return shape{}
}

// entryOf returns what the API says of a member of a class, unless a script's class has taken the name.
func (s *Linter) entryOf(class *engine.Class, name string) *bind.Entry {
	if class == nil || s.isNewerAndTaken(class, name) {
		return nil
	}
	for ; class != nil; class = class.Parent() {
		if entry := s.entries[class.Name()][name]; entry != nil && class.Module() == "" {
			return entry
		}
	}
	return nil
}

// isNewerAndTaken reports whether an instance of a class might have the game's own member in the place of
// a newer built-in one: from a subclass, or as a component that is added in play.
func (s *Linter) isNewerAndTaken(class *engine.Class, name string) bool {
	if !s.m.HasNewerBuiltIn(class, name) {
		return false
	}
	return slices.ContainsFunc(s.classes, func(other *engine.Class) bool { return other.IsA(class) && s.m.HidesNewerBuiltIn(other, name) }) ||
		slices.ContainsFunc(s.components, func(added addedComponent) bool { return added.name == name })
}

// shapeOfMember returns what reading a name from an instance gives.
func (s *Linter) shapeOfMember(class *engine.Class, name string) shape {
	for _, component := range class.Components() {
		if component.Name == name {
			return shape{instance: component.Class}
		}
	}
	if s.isNewerAndTaken(class, name) {
		return shape{}
	}
	if p := class.Layout().Property(name); p != nil {
		if found := shapeOfType(p.Type); found != (shape{}) {
			return found
		}
	}
	for _, event := range class.Events() {
		if event == name {
			return shape{kind: machine.EventKind.Name}
		}
	}
	if entry := s.entryOf(class, name); entry != nil && entry.Role == bind.FieldEntry {
		return s.shapeOfSlot(entry.Results, 0)
	}
	var only *engine.Class
	for _, added := range s.components {
		if added.name == name && !s.m.Allows(class, name) {
			if added.class == nil || only != nil && only != added.class {
				return shape{}
			}
			only = added.class
		}
	}
	return shape{instance: only}
}

// mayHave reports whether some instance of a class, or of a subclass, could have a member.
func (s *Linter) mayHave(class *engine.Class, name string) bool {
	if s.m.Allows(class, name) || s.excused[name] {
		return true
	}
	takesComponents := class.IsA(engine.ActorClass) || class == engine.ObjectClass
	for _, added := range s.components {
		if takesComponents && added.name == name {
			return true
		}
	}
	for _, other := range s.classes {
		// A component that is added with no name gets that of its class.
		if other.IsA(class) && s.m.Allows(other, name) || takesComponents && other.Name() == name && other.IsA(engine.ComponentClass) {
			return true
		}
	}
	return false
}

func (s *Linter) namesOf(class *engine.Class) (names []string) {
	for _, other := range s.classes {
		if other.IsA(class) {
			names = append(names, s.m.MemberNames(other)...)
		}
	}
	for _, added := range s.components {
		if added.to != nil && (class.IsA(added.to) || added.to.IsA(class)) {
			names = append(names, added.name)
		}
	}
	return names
}
