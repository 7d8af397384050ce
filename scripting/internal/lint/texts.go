package lint

import (
	"github.com/gamehost/gamehost/internal/translation"
	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// noteText notes a call of Text whose key is written out. Specs are left out, since they bring sheets of their own.
func (r *reader) noteText(c call) {
	if r.isSpec || r.silences(c.Line) {
		return
	}
	use := translation.Use{Wrap: program.PlaceAt(r.m.Program(), r.Path, c.Line).Wrap}
	_, isTable := c.arg(1).(*syntax.Table)
	use.KnowsArguments = isTable || c.arg(1) == nil
	for _, field := range fieldsOf(c.arg(1)) {
		if name := textOf(field.Key); name != "" {
			use.Arguments = append(use.Arguments, name)
		} else {
			use.KnowsArguments = false
		}
	}
	keys := stringsOf(c.arg(0))
	// Of two keys with one table of arguments, each may need only some.
	use.KnowsArguments = use.KnowsArguments && len(keys) == 1
	for _, use.Key = range keys {
		r.textUses = append(r.textUses, use)
	}
}

// stringsOf returns the strings that an expression may give, such as both of `won and "a" or "b"`.
func stringsOf(e syntax.Expr) []string {
	switch e := e.(type) {
	case syntax.String:
		return []string{string(e)}
	case *syntax.Binary:
		if e.Op == "or" {
			return append(stringsOf(e.Left), stringsOf(e.Right)...)
		} else if e.Op == "and" {
			return stringsOf(e.Right)
		}
	}
	return nil
}

// TextUses returns the keys that the scripts have written out.
func (s *Linter) TextUses() (uses []translation.Use) {
	for _, file := range s.files {
		uses = append(uses, file.textUses...)
	}
	return uses
}
