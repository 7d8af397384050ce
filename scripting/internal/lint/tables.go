package lint

import (
	"slices"
	"strings"

	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
)

// This file checks the plain tables that the API takes and gives, such as the fields of Http.Request and its reply.

// tableNamed returns the table of named fields that a slot mentions, or nil if there is none or it takes any name.
func tableNamed(slot bind.Slot, name string) *bind.Table {
	for _, table := range slot.Tables {
		if table.Name == name && !slices.Contains(fieldNames(table), "[string]") {
			return table
		}
	}
	return nil
}

func fieldNames(table *bind.Table) (names []string) {
	for _, field := range table.Fields {
		names = append(names, field.Name)
	}
	return names
}

// tableArgument reports the fields of a table in a call that the call would refuse.
// Loading has tried the calls of a file's top level, and a spec may make a wrong call on purpose.
func (r *reader) tableArgument(e syntax.Expr, param bind.Slot) {
	written, isTable := e.(*syntax.Table)
	declared := tableNamed(param, param.Type)
	if !isTable || declared == nil || r.depth == 0 || r.isSpec {
		return
	}
	names := fieldNames(declared)
	for _, field := range written.Fields {
		name := textOf(field.Key)
		if name == "" {
			continue
		}
		if at := slices.Index(names, name); at >= 0 {
			r.tableArgument(field.Value, declared.Fields[at])
		} else {
			r.report(r.lineOfField(name, written.Line), name, "%s has no field %q%s", declared.Name, name, hint(name, names))
		}
	}
}

// lineOfField finds a field in the source, since the tree has no line for one.
func (r *reader) lineOfField(name string, from int) int {
	const farthest = 200
	for line := max(from, 1); line <= min(len(r.lines), from+farthest); line++ {
		if strings.Contains(r.lines[line-1], name+" =") || strings.Contains(r.lines[line-1], name+"=") {
			return line
		}
	}
	return from
}

// resultField reports only a near miss, since a script may add fields of its own to a table that it was given.
func (r *reader) resultField(table *bind.Table, name string, line int) {
	names := fieldNames(table)
	if slices.Contains(names, name) || r.fields[name] || r.isSpec {
		return
	}
	if meant := hint(name, names); meant != "" {
		r.report(line, name, "%s has no field %q%s", table.Name, name, meant)
	}
}
