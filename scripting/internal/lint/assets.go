package lint

import (
	"slices"
	"strings"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/runtime/engine"
	"github.com/gamehost/gamehost/runtime/schema"
	"github.com/gamehost/gamehost/scripting/internal/bind"
	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
	"github.com/gamehost/gamehost/scripting/internal/program"
)

// assetUse is a string in the source that names an asset.
type assetUse struct {
	line int
	name string
	// kind is zero for a guess: a string that looks like a file's name, in a place whose type is not known.
	kind schema.AssetKind
}

// MissingAssets returns the names of assets that lead to no file, or to one of the wrong kind.
// Specs are left out, since they bring files of their own.
func (s *Linter) MissingAssets() (findings []Finding) {
	files := s.m.Program().Files()
	// A guess may be only the end of a name, as in "ui/" .. row.Icon.
	endings := map[string]bool{}
	for path := range files.Assets() {
		for more := true; more; _, path, more = strings.Cut(path, "/") {
			endings[gamefiles.AssetPath(path)] = true
		}
	}
	for _, file := range s.files {
		r := &reader{Linter: s, source: file}
		typed := map[assetUse]bool{}
		for use := range file.assetUses {
			typed[assetUse{line: use.line, name: use.name}] = typed[assetUse{line: use.line, name: use.name}] || use.kind != 0
		}
		for use := range file.assetUses {
			wanted := program.FilesOfKind[use.kind]
			if use.kind == 0 {
				if typed[use] || endings[gamefiles.AssetPath(use.name)] && !strings.HasPrefix(use.name, gamefiles.AssetsDir+"/") {
					continue
				}
				wanted = []gamefiles.FileKind{gamefiles.KindOf(use.name)}
			}
			if why := files.WhyNoAsset(use.name, wanted...); why != "" {
				r.report(use.line, use.name, "%s", why)
			}
		}
		findings = append(findings, r.findings...)
	}
	return findings
}

// noteAsset notes the strings that an expression may give, such as both of `hurt and "a.png" or "b.png"`.
// The expression starts at or after line.
func (r *reader) noteAsset(e syntax.Expr, kind schema.AssetKind, line int) {
	switch e := e.(type) {
	case syntax.String:
		if name := string(e); name != "" && !r.isSpec && (kind != 0 || looksLikeAsset(name)) {
			r.assetUses[assetUse{r.lineOfString(name, line), name, kind}] = true
		}
	case *syntax.Binary:
		if e.Op == "or" {
			r.noteAsset(e.Left, kind, line)
		}
		if e.Op == "or" || e.Op == "and" {
			r.noteAsset(e.Right, kind, line)
		}
	}
}

// looksLikeAsset leaves out patterns, formats and URLs, and JSON, which is more often a map than a sheet.
func looksLikeAsset(text string) bool {
	kind := gamefiles.KindOf(text)
	return (kind == gamefiles.Image || kind == gamefiles.Sound) && strings.IndexAny(text, "._-") != 0 && !strings.ContainsAny(text, "%*:{\n")
}

// lineOfString finds a string in the source, since the tree has no line for one.
func (r *reader) lineOfString(text string, from int) int {
	const farthest = 200
	written := strings.ReplaceAll(text, `\`, `\\`)
	for line := max(from, 1); line <= min(len(r.lines), from+farthest); line++ {
		if strings.Contains(r.lines[line-1], `"`+written+`"`) || strings.Contains(r.lines[line-1], `'`+written+`'`) {
			return line
		}
	}
	return from
}

// noteAssetsOfType follows a value down through the lists, maps and structs of its type.
func (r *reader) noteAssetsOfType(e syntax.Expr, t *schema.Type, line int) {
	if t.Asset != 0 {
		r.noteAsset(e, t.Asset, line)
	}
	table, isTable := e.(*syntax.Table)
	if !isTable {
		return
	}
	for _, field := range table.Fields {
		if t.Of != nil {
			r.noteAssetsOfType(field.Value, t.Of, table.Line)
		} else if at := slices.IndexFunc(t.Fields, func(f schema.Field) bool { return f.Name == textOf(field.Key) }); at >= 0 {
			r.noteAssetsOfType(field.Value, t.Fields[at].Type, table.Line)
		}
	}
}

// noteAssetsOfSlot is noteAssetsOfType for an argument of the API.
func (r *reader) noteAssetsOfSlot(e syntax.Expr, slot bind.Slot, line int) {
	if slot.Asset != 0 {
		r.noteAsset(e, slot.Asset, line)
	}
	table, isTable := e.(*syntax.Table)
	if !isTable {
		return
	}
	for _, field := range table.Fields {
		key := textOf(field.Key)
		for _, declared := range slot.Tables {
			if at := slices.IndexFunc(declared.Fields, func(f bind.Slot) bool { return f.Name == key }); at >= 0 && key != "" {
				r.noteAssetsOfSlot(field.Value, declared.Fields[at], table.Line)
			}
		}
		if key == "" || slot.Asset != 0 {
			r.noteAssetsOfSlot(field.Value, slot, table.Line)
		}
	}
}

// noteAssetsOfMember reads a value that is given to a property of a class, or a table of them for one of its components.
func (r *reader) noteAssetsOfMember(class *engine.Class, name string, value syntax.Expr, line int) {
	if property := class.Layout().Property(name); property != nil {
		r.noteAssetsOfType(value, property.Type, line)
	}
	for _, component := range class.Components() {
		if component.Name == name {
			r.noteAssetsOfValues(component.Class, value)
		}
	}
}

// noteAssetsOfValues reads the table of `Visual{ Sprite = "hero.png" }`. The class may be nil.
func (r *reader) noteAssetsOfValues(class *engine.Class, values syntax.Expr) {
	if table, isTable := values.(*syntax.Table); isTable && class != nil {
		for _, field := range table.Fields {
			r.noteAssetsOfMember(class, textOf(field.Key), field.Value, table.Line)
		}
	}
}

// noteAssetsOfCall reads the values that a call gives to a class, or to a new subclass of one.
func (r *reader) noteAssetsOfCall(c call) {
	if c.name == "" && isGlobal(c.Callee, "Class") && len(c.args) == 3 {
		r.noteAssetsOfValues(c.args[1].class, c.arg(2))
	} else if c.name == "" {
		r.noteAssetsOfValues(c.holder.class, c.arg(0))
	}
}

// noteAssetsOfAssignment reads the values of an assignment. Holder and name are those of its last field, if it has any.
func (r *reader) noteAssetsOfAssignment(s *syntax.Assign, holder shape, name string) {
	r.guessAssets(s.Values, r.line)
	if holder.instance != nil && len(s.Targets) == 1 {
		r.noteAssetsOfMember(holder.instance, name, s.Values[0], r.line)
	}
}

// guessAssets reads values that are only stored, as in a constant or a row of a table, for use elsewhere.
func (r *reader) guessAssets(values []syntax.Expr, line int) {
	for _, value := range values {
		r.noteAsset(value, 0, line)
	}
}
