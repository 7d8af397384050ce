package lint

import (
	"slices"

	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
)

func (r *reader) block(block syntax.Block) {
	for _, statement := range block {
		r.line = statement.Line
		r.statement(statement.Stmt)
	}
}

func (r *reader) statement(statement syntax.Stmt) {
	switch s := statement.(type) {
	case syntax.Block:
		r.block(s)
	case *syntax.Call:
		r.call(s)
	case *syntax.Local:
		r.guessAssets(s.Values, r.line)
		r.declare(s.Variables, r.expressions(s.Values))
	case *syntax.Assign:
		r.assign(s)
	case *syntax.If:
		for _, branch := range s.Branches {
			r.probe(branch.Condition)
			r.block(branch.Body)
		}
		r.block(s.Else)
	case *syntax.While:
		r.expression(s.Condition)
		r.block(s.Body)
	case *syntax.Repeat:
		r.block(s.Body)
		r.expression(s.Condition)
	case *syntax.NumericFor:
		r.expressions([]syntax.Expr{s.Start, s.Limit, s.Step})
		r.block(s.Body)
	case *syntax.GenericFor:
		r.declare(s.Variables, []shape{{}, r.elementOf(s.Values)})
		r.block(s.Body)
	case *syntax.Return:
		r.expressions(s.Values)
	}
}

// elementOf reads the head of a for loop, and returns the shape of its second variable.
func (r *reader) elementOf(values []syntax.Expr) shape {
	if call, isCall := values[0].(*syntax.Call); isCall && len(values) == 1 && len(call.Args) == 1 && isGlobal(call.Callee, "ipairs", "pairs") {
		if list := r.expression(call.Args[0]).list; list != nil {
			return *list
		}
		return shape{}
	}
	r.expressions(values)
	return shape{}
}

func isGlobal(e syntax.Expr, names ...string) bool {
	global, is := e.(*syntax.Global)
	return is && slices.Contains(names, global.Name)
}

func (r *reader) declare(variables []*syntax.Variable, shapes []shape) {
	for i, variable := range variables {
		if !slices.Contains(r.localNames, variable.Name) {
			r.localNames = append(r.localNames, variable.Name)
		}
		if i < len(shapes) {
			r.shapes[variable] = shapes[i]
		}
		if variable.Owner == r.tree {
			r.takeLoadedValue(variable)
		}
	}
}

// takeLoadedValue prefers what a file-level local turned out to hold when its module ran.
func (r *reader) takeLoadedValue(variable *syntax.Variable) {
	cells := r.m.Locals(r.Path)
	for _, local := range r.Chunk.Locals() {
		if cell := cells[local.Key]; cell != nil && local.Name == variable.Name && local.Line == variable.Line {
			r.shapes[variable] = r.shapeOfValue(cell.Value())
		}
	}
}

func (r *reader) assign(s *syntax.Assign) {
	var holder shape
	var name string
	for _, target := range s.Targets {
		switch target := target.(type) {
		case *syntax.Variable:
			r.reassigned[target] = true
		case *syntax.Global:
			r.globals[target.Name] = true
		case *syntax.Index:
			holder, name = r.assignField(target)
			if holder.instance == nil {
				r.noteInputHandler(holder.class, name, target.Line)
			}
		}
	}
	r.noteAssetsOfAssignment(s, holder, name)
	if method, isFunction := s.Values[0].(*syntax.Function); isFunction && holder.class != nil && len(s.Targets) == 1 {
		r.method(holder, name, method)
		return
	}
	r.expressions(s.Values)
}

func (r *reader) assignField(target *syntax.Index) (holder shape, name string) {
	holder = r.expression(target.Object)
	r.expression(target.Key)
	key, isName := target.Key.(syntax.String)
	switch name = string(key); {
	case !isName:
	case holder.instance != nil || holder.kind != "":
		r.member(holder, name, target.Line)
	case isGlobal(target.Object, "_G"):
		r.globals[name] = true
	case holder.class != nil && !r.m.Allows(holder.class, name):
		r.excused[name] = true // the class gains it in play
	default:
		r.fields[name] = true
	}
	return holder, name
}

func (r *reader) method(holder shape, name string, method *syntax.Function) {
	shapes := make([]shape, len(method.Params))
	if len(shapes) > 0 && method.Params[0].Name == "self" {
		shapes[0].instance = holder.class
		if hook := r.entryOf(holder.class, name); hook != nil && (hook.Role == bind.HookEntry || hook.Role == bind.EventEntry) {
			for i := range shapes[1:] {
				shapes[i+1] = r.shapeOfSlot(hook.Params, i)
			}
		}
	}
	r.declare(method.Params, shapes)
	r.functionBody(method.Body)
}

func (r *reader) functionBody(body syntax.Block) {
	r.depth++
	r.block(body)
	r.depth--
}
