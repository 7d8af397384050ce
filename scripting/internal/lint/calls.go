package lint

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/internal/released"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
	"github.com/gamehost/gamehost/scripting/internal/machine"
)

// call is a call whose parts have been read.
type call struct {
	*syntax.Call
	holder shape
	name   string
	args   []shape
}

// arg returns nil for an argument that was left out.
func (c call) arg(i int) syntax.Expr {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return nil
}

func textOf(e syntax.Expr) string {
	text, _ := e.(syntax.String)
	return string(text)
}

func fieldsOf(e syntax.Expr) []syntax.Field {
	if table, isTable := e.(*syntax.Table); isTable {
		return table.Fields
	}
	return nil
}

func fieldOf(table syntax.Expr, name string) syntax.Expr {
	for _, field := range fieldsOf(table) {
		if textOf(field.Key) == name {
			return field.Value
		}
	}
	return nil
}

func (r *reader) call(e *syntax.Call) shape {
	c, object := call{Call: e, name: e.Method}, e.Callee
	if field, isField := e.Callee.(*syntax.Index); isField && e.Method == "" && textOf(field.Key) != "" {
		object, c.name = field.Object, textOf(field.Key)
	}
	c.holder = r.expression(object)
	if c.holder.table != nil && c.name != "" {
		r.function(c.holder.table, object, c.name, e.Line)
	} else if c.name != "" {
		r.member(c.holder, c.name, e.Line)
	}
	c.args = r.expressions(e.Args)
	r.gather(c)
	if c.name != "" {
		r.called[c.name] = true
	}
	r.noteAssetsOfCall(c)

	entry := r.entries[c.holder.kind][c.name]
	switch global, _ := object.(*syntax.Global); {
	case c.name == "" && isGlobal(object, "require"):
		return r.shapeOfValue(r.module(textOf(c.arg(0)), e.Line))
	case c.name == "" && global != nil && (!r.globals[global.Name] || r.IsStandard || !released.IsNewerGlobal(global.Name)):
		entry = r.entries[""][global.Name]
	case c.holder.kind == "":
		entry = r.entryOf(c.holder.instance, c.name)
	}
	if entry == nil || entry.Role != bind.MethodEntry && entry.Role != bind.FunctionEntry {
		return shape{}
	}
	if entry == r.entries[""]["Text"] {
		r.noteText(c)
	}
	return r.apiCall(c, entry)
}

// module returns what a module gave when it loaded, and reports one that has no file.
func (r *reader) module(name string, line int) lua.LValue {
	if name == "" || r.m.VM.Loaded().RawGetString(name) != lua.LNil {
		return lua.LNil
	}
	path, err := r.m.ModulePath(name)
	// A spec may lay modules of its own over the game.
	if err != nil && !r.isSpec && !r.fields[name] {
		r.report(line, name, "%s", err)
	}
	if value := r.m.Result(path); value != nil {
		return value
	}
	return lua.LNil
}

// classOf returns the class that an expression gives or names, with or without values, or nil.
func (r *reader) classOf(e syntax.Expr, line int) *engine.Class {
	switch e := e.(type) {
	case syntax.String:
		return machine.AsClass(r.module(string(e), line))
	case *syntax.Variable, *syntax.Global:
		return r.expression(e).class
	case *syntax.Call:
		if isGlobal(e.Callee, "require") && len(e.Args) == 1 {
			return r.classOf(e.Args[0], line)
		} else if e.Method == "" {
			return r.classOf(e.Callee, line)
		}
	}
	return nil
}

// gather notes the components that objects gain, and the names that a script asks about with Has.
func (r *reader) gather(c call) {
	add := func(added addedComponent) {
		if added.name != "" && !slices.Contains(r.components, added) {
			r.components = append(r.components, added)
		}
	}
	switch c.name {
	case "Has":
		r.excused[textOf(c.arg(0))] = true
	case "AddComponent", "NewComponent":
		add(addedComponent{c.holder.instance, r.classOf(c.arg(0), c.Line), textOf(c.arg(1))})
	case "AddComponents":
		// Loading checks these names, and knows their lines.
		defer func(before int) { r.findings = r.findings[:before] }(len(r.findings))
		to := r.classOf(fieldOf(c.arg(0), "To"), c.Line)
		for _, field := range fieldsOf(fieldOf(c.arg(0), "Components")) {
			add(addedComponent{to, r.classOf(field.Value, c.Line), textOf(field.Key)})
		}
	}
}

// apiCall checks the arguments that name a method or a class, and returns the result's shape.
func (r *reader) apiCall(c call, entry *bind.Entry) shape {
	result, owner := r.shapeOfSlot(entry.Results, 0), c.holder.instance
	var class *engine.Class
	for i, param := range entry.Params[:min(len(entry.Params), len(c.Args))] {
		r.noteAssetsOfSlot(c.Args[i], param, c.Line)
		r.tableArgument(c.Args[i], param)
		if param.Name == "values" {
			r.noteAssetsOfValues(class, c.Args[i])
		}
		switch text := textOf(c.Args[i]); {
		case param.Name == "owner":
			owner = c.args[i].instance
		case param.Type == "string|function" && text != "" && owner != nil:
			r.member(shape{instance: owner}, text, c.Line)
		case param.Name == "action" && text != "":
			r.inputUses = append(r.inputUses, inputUse{line: c.Line, action: text})
		case param.Name == "class":
			class = r.classOf(c.Args[i], c.Line)
		case param.Name == "values" && class != nil && class.IsA(engine.ActorClass):
			for _, field := range fieldsOf(c.Args[i]) {
				if name := textOf(field.Key); name != "" {
					r.member(shape{instance: class}, name, c.Line)
				}
			}
		}
	}
	switch {
	case class == nil:
	case result.list != nil && result.list.instance != nil && class.IsA(result.list.instance):
		return shape{list: &shape{instance: class}}
	case result.instance != nil && class.IsA(result.instance), entry.Name == "GetSubsystem":
		return shape{instance: class}
	}
	return result
}
