package lint

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/gameplay"
	"github.com/gamehost/gamehost/runtime/schema"
)

// annotation is the ---@class that stands above a call of Class.
type annotation struct {
	name   string
	fields []string
}

var annotationLine = regexp.MustCompile(`^\s*---\s*(?:@(class|field)\s+(?:\(\w+\)\s*|(?:private|protected|public|package)\s+)?([\w.]+))?`)

func (s *Linter) annotationOf(class *engine.Class) (a annotation) {
	place := s.m.PlaceOf(class)
	at := slices.IndexFunc(s.files, func(file *source) bool { return file.Path == place.File() })
	if at < 0 {
		return a
	}
	lines := s.files[at].lines
	for _, line := range slices.Backward(lines[:min(max(place.Line()-1, 0), len(lines))]) {
		switch match := annotationLine.FindStringSubmatch(line); {
		case match == nil:
			return a
		case match[1] == "class":
			a.name = match[2]
			return a
		case match[1] == "field":
			a.fields = append(a.fields, match[2])
		}
	}
	return a
}

// typeName is the editor's name for a class, or for its nearest ancestor that has one.
func (s *Linter) typeName(class *engine.Class) string {
	switch {
	case class == nil:
		return "any"
	case class.Module() == "":
		return class.Name()
	}
	if name := s.annotationOf(class).name; name != "" {
		return name
	}
	return s.typeName(class.Parent()) + "|any"
}

// The API hands these out as their bases, as in World.GameState, so a base gets the members of the game's subclasses.
var sharedBases = []*engine.Class{gameplay.GameModeClass, gameplay.GameStateClass, gameplay.PlayerStateClass, gameplay.PlayerControllerClass, gameplay.PawnClass}

// Stubs describes the game's classes to the Lua language server, which merges that with their annotations.
// It also returns the classes that it cannot describe, for want of one.
func (s *Linter) Stubs() (text string, unannotated []Finding) {
	var out strings.Builder
	out.WriteString("---@meta _\n-- Written by `gamehost types`. Do not edit.\n")
	written := map[[2]string]bool{}
	section := func(header string, fields []string) {
		fields = slices.DeleteFunc(fields, func(field string) bool {
			key := [2]string{header, strings.Fields(field)[0]}
			defer func() { written[key] = true }()
			return written[key]
		})
		if len(fields) > 0 {
			fmt.Fprintf(&out, "\n---@class %s\n---@field %s\n", header, strings.Join(fields, "\n---@field "))
		}
	}
	for _, class := range s.classes {
		if class.Module() == "" {
			continue
		}
		a, fields := s.annotationOf(class), s.fieldsOf(class)
		if at := slices.IndexFunc(sharedBases, class.IsA); at >= 0 {
			section(sharedBases[at].Name(), s.lentTo(sharedBases[at], class))
		}
		if place := s.m.PlaceOf(class); a.name != "" {
			section(a.name, slices.DeleteFunc(fields, func(field string) bool { return slices.Contains(a.fields, strings.Fields(field)[0]) }))
		} else if len(fields)+len(class.OwnMethods()) > 0 {
			unannotated = append(unannotated, Finding{place.File(), place.Line(), class.Name(), fmt.Sprintf(
				"for the editor to know this class, write above it: ---@class %s: %s", class.Name(), strings.TrimSuffix(s.typeName(class.Parent()), "|any"))})
		}
	}
	for _, added := range s.components {
		if to := s.typeName(added.to); added.to != nil && !strings.Contains(to, "|") {
			section(to, []string{added.name + " " + s.typeName(added.class) + " A component that is added in play."})
		}
	}
	return out.String(), unannotated
}

// fieldsOf returns "name type comment" for each thing that a class declares, but for its methods.
func (s *Linter) fieldsOf(class *engine.Class) (fields []string) {
	parent := class.Parent()
	for _, p := range class.Layout().Properties[len(parent.Layout().Properties):] {
		note := "A property."
		if p.Replicate != schema.NotReplicated {
			note = "A property that replicates."
		}
		fields = append(fields, p.Name+" "+s.luaType(p.Type)+" "+note)
	}
	for _, rpc := range class.Layout().RPCs[len(parent.Layout().RPCs):] {
		params := []string{"self: " + s.typeName(class)}
		for i, param := range rpc.Params {
			params = append(params, fmt.Sprintf("arg%d: %s", i+1, s.luaType(param)))
		}
		fields = append(fields, fmt.Sprintf("%s fun(%s) An RPC.", rpc.Name, strings.Join(params, ", ")))
	}
	for _, event := range class.Events() {
		if !slices.Contains(parent.Events(), event) {
			fields = append(fields, event+" Event")
		}
	}
	for _, component := range class.Components() {
		if !slices.ContainsFunc(parent.Components(), func(other engine.ComponentSpec) bool {
			return other.Name == component.Name && other.Class == component.Class
		}) {
			fields = append(fields, component.Name+" "+s.typeName(component.Class))
		}
	}
	return fields
}

// lentTo gives no types, since two subclasses may mean different things by one name.
func (s *Linter) lentTo(base, class *engine.Class) (fields []string) {
	for _, name := range s.m.MemberNames(class) {
		if !s.m.Allows(base, name) {
			fields = append(fields, name+" any Declared by "+class.Name()+".")
		}
	}
	slices.Sort(fields)
	return fields
}

func (s *Linter) luaType(t *schema.Type) string {
	var parts []string
	switch t.Kind {
	case schema.KindBool:
		return "boolean"
	case schema.KindInt, schema.KindFloat:
		return "number" // not integer, which the result of any division would offend
	case schema.KindString:
		return "string"
	case schema.KindVector:
		return "Vector"
	case schema.KindRotator:
		return "Rotator"
	case schema.KindEnum:
		for _, value := range t.Values {
			parts = append(parts, strconv.Quote(value))
		}
		return strings.Join(parts, "|")
	case schema.KindRef:
		class, _ := t.Target.(*engine.Class)
		return s.typeName(class) + "|nil"
	case schema.KindStruct:
		for _, field := range t.Fields {
			parts = append(parts, field.Name+"?: "+s.luaType(field.Type))
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	case schema.KindList:
		return "(" + s.luaType(t.Of) + ")[]"
	case schema.KindMap:
		return "table<" + s.luaType(t.Key) + ", " + s.luaType(t.Of) + ">"
	}
	return "any"
}
