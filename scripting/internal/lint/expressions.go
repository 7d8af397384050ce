package lint

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/suggest"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
)

func (r *reader) expressions(list []syntax.Expr) []shape {
	shapes := make([]shape, len(list))
	for i, e := range list {
		shapes[i] = r.expression(e)
	}
	return shapes
}

func (r *reader) expression(expression syntax.Expr) shape {
	switch e := expression.(type) {
	case *syntax.Variable:
		if !r.reassigned[e] {
			return r.shapes[e]
		}
	case *syntax.Global:
		return r.global(e)
	case *syntax.Index:
		holder := r.expression(e.Object)
		if name, isName := e.Key.(syntax.String); isName {
			return r.member(holder, string(name), e.Line)
		}
		if r.expression(e.Key); holder.list != nil {
			return *holder.list
		}
	case *syntax.Call:
		return r.call(e)
	case *syntax.Single:
		return r.expression(e.Inner)
	case *syntax.Unary:
		r.expression(e.Operand)
	case *syntax.Binary:
		if e.Op == "and" || e.Op == "or" {
			r.probe(e.Left)
		} else {
			r.expression(e.Left)
		}
		r.expression(e.Right)
	case *syntax.Table:
		for _, field := range e.Fields {
			r.expressions([]syntax.Expr{field.Key, field.Value})
			r.noteAsset(field.Value, 0, e.Line)
		}
	case *syntax.Function:
		r.declare(e.Params, nil)
		r.functionBody(e.Body)
	}
	return shape{}
}

var ofOtherLuas = []string{"_ENV", "arg", "bit32", "ffi", "io", "jit", "love", "ngx"}

// probe reads an expression whose truth is asked. Libraries ask in that way for what other Luas have, as in
// `if jit then`, so a global that resembles no local and nothing of the API is let pass in the whole file.
func (r *reader) probe(e syntax.Expr) {
	switch tested := subjectOf(e).(type) {
	case *syntax.Global:
		ofAPI := slices.DeleteFunc(slices.Clone(r.known), func(name string) bool { return name >= "a" })
		if !slices.Contains(r.known, tested.Name) {
			r.probed[tested.Name] = slices.Contains(ofOtherLuas, tested.Name) || suggest.Nearest(tested.Name, slices.Concat(ofAPI, r.localNames)) == ""
		}
	case *syntax.Index:
		r.probed["."+textOf(tested.Key)] = true
	}
	r.expression(e)
}

// subjectOf returns the x of `not x`, `x ~= nil` and `type(x) == "table"`.
func subjectOf(test syntax.Expr) syntax.Expr {
	switch e := test.(type) {
	case *syntax.Unary:
		if e.Op == "not" {
			return subjectOf(e.Operand)
		}
	case *syntax.Binary:
		if e.Op != "==" && e.Op != "~=" {
			break
		}
		if call, isCall := e.Left.(*syntax.Call); isCall && isGlobal(call.Callee, "type") && len(call.Args) == 1 {
			return call.Args[0]
		} else if e.Right == (syntax.Nil{}) {
			return e.Left
		}
	}
	return test
}

func (r *reader) global(e *syntax.Global) shape {
	switch role := r.roles[e.Name]; {
	case r.globals[e.Name] || r.probed[e.Name]:
	case !slices.Contains(r.known, e.Name):
		hint := suggest.Hint(e.Name, slices.Concat(r.known, r.localNames))
		if e.Name == "self" {
			hint = "; declare the function with a colon, as in function Hero:Jump()"
		} else if slices.Contains(r.localNames, e.Name) {
			hint = "; a local of that name is declared below, or in another block"
		}
		r.report(e.Line, e.Name, "undefined global %q%s", e.Name, hint)
	case role == bind.NamespaceSection || role == bind.SingletonSection:
		return shape{kind: e.Name}
	default:
		return r.shapeOfValue(r.m.VM.Globals().RawGetString(e.Name))
	}
	return shape{}
}

// member checks the use of a name on a value, and returns what it gives.
func (r *reader) member(holder shape, name string, line int) shape {
	switch {
	case holder.kind != "":
		entry := r.entries[holder.kind][name]
		if entry == nil {
			r.report(line, name, "%s has no member %q%s", holder.kind, name, hint(name, slices.Collect(maps.Keys(r.entries[holder.kind]))))
		} else if entry.Role == bind.FieldEntry {
			return r.shapeOfSlot(entry.Results, 0)
		}
	case holder.record != nil:
		r.resultField(holder.record, name, line)
	case holder.class != nil && name == "Super":
		return shape{class: holder.class.Parent()}
	case holder.class != nil && !r.m.Allows(holder.class, name) && !r.excused[name] && !r.fields[name]:
		r.report(line, name, "the class %s has no member %q%s", holder.class.Name(), name, hint(name, append(r.m.MemberNames(holder.class), "Super")))
	case holder.instance != nil && !r.mayHave(holder.instance, name):
		r.report(line, name, "%s has no member %q%s", holder.instance.Name(), name, hint(name, r.namesOf(holder.instance)))
	case holder.instance != nil:
		return r.shapeOfMember(holder.instance, name)
	}
	return shape{}
}

func hint(name string, names []string) string {
	// The commonest slip is in the first letter's case, which for a short name such as x is too far for a suggestion.
	for _, other := range names {
		if len(name) > 0 && len(other) == len(name) && other[1:] == name[1:] && other[0]^name[0] == 'a'-'A' {
			return "; did you mean \"" + other + "\"?"
		}
	}
	return suggest.Hint(name, names)
}

// function checks that a library or a module has the function that is called.
func (r *reader) function(table *lua.LTable, holder syntax.Expr, name string, line int) {
	if table.Metatable != nil && table.Metatable != lua.LNil || table.RawGetString(name) != lua.LNil || r.fields[name] {
		return
	}
	var names []string
	table.ForEach(func(key, value lua.LValue) {
		if value.Type() == lua.LTFunction {
			names = append(names, key.String())
		}
	})
	// A table that play fills, or a function of another Lua that is called only where it exists, is no mistake.
	if meant := hint(name, names); meant != "" && !r.probed["."+name] {
		r.report(line, name, "%s has no function %q%s", nameOf(holder), name, meant)
	}
}

func nameOf(e syntax.Expr) string {
	switch e := e.(type) {
	case *syntax.Global:
		return e.Name
	case *syntax.Variable:
		return e.Name
	}
	return "the module"
}
