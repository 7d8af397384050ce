package carry

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51"
)

// Index describes the functions that are written in a chunk. It never changes.
type Index struct {
	main      *function
	functions map[*lua.FunctionProto]*function
	codes     map[digest]bool
}

type function struct {
	lua51.Function
	// name is empty for an anonymous function.
	name  string
	inner []*function
	// cells has, for each upvalue, the key of the file-level local that it is, or "".
	cells []string
	code  digest
}

// NewIndex indexes a module's chunk.
func NewIndex(chunk *lua51.Chunk) *Index {
	index := &Index{main: &function{}, functions: map[*lua.FunctionProto]*function{}, codes: map[digest]bool{}}
	for _, written := range chunk.Functions() {
		f := &function{Function: written, code: codeOf(written.Proto)}
		f.name, _, _ = strings.Cut(written.Key[strings.LastIndexByte(written.Key, '/')+1:], "#")
		index.functions[written.Proto], index.codes[f.code] = f, true
	}
	for _, local := range chunk.Locals() {
		index.main.cells = append(index.main.cells, local.Key)
	}
	index.main.Proto = chunk.Main()
	index.nest(index.main)
	return index
}

// nest reads what each closure captures from the instructions that follow the one that makes it.
func (index *Index) nest(outer *function) {
	const opcodeShift, bx, b = 26, 1<<18 - 1, 1<<9 - 1
	for pc, word := range outer.Proto.Code {
		if int(word>>opcodeShift) != lua.OP_CLOSURE {
			continue
		}
		f := index.functions[outer.Proto.FunctionPrototypes[word&bx]]
		f.cells = make([]string, f.Proto.NumUpvalues)
		for i := range f.cells {
			if capture := outer.Proto.Code[pc+1+i]; int(capture>>opcodeShift) == lua.OP_GETUPVAL {
				f.cells[i] = outer.cells[capture&b]
			}
		}
		outer.inner = append(outer.inner, f)
		index.nest(f)
	}
}

// IsCurrent reports whether the chunk has this function, or one with the very same code.
func (index *Index) IsCurrent(proto *lua.FunctionProto) bool {
	return proto == index.main.Proto || index.functions[proto] != nil || index.codes[codeOf(proto)]
}

// Version is one run of a module.
type Version struct {
	Index *Index
	Start *Start
	Cells lua51.Cells
}

// Upgrade turns the closures of one run of a module into those of the next.
type Upgrade struct {
	From, To Version
	matches  map[*lua.FunctionProto]*function
}

var errNoMatch = errors.New("it was removed, or the edit leaves it unclear which function it has become")

// Function returns the closure that stands for fn in the new code, or fn and why there is none.
func (u *Upgrade) Function(fn *lua.LFunction) (*lua.LFunction, error) {
	old, target := u.From.Index.functions[fn.Proto], u.To.Index.functions[fn.Proto]
	if old == nil {
		return fn, errNoMatch
	}
	if target == nil {
		if u.matches == nil {
			u.matches = map[*lua.FunctionProto]*function{}
			u.match(u.From.Index.main, u.To.Index.main)
		}
		if target = u.matches[fn.Proto]; target == nil {
			return fn, errNoMatch
		}
	}
	if twin := u.To.Start.closures[target.Proto]; twin != nil && u.From.Start.closures[fn.Proto] == fn {
		return twin, nil
	}
	if target == old {
		return fn, nil
	}
	upgraded := &lua.LFunction{Env: fn.Env, Proto: target.Proto, Upvalues: make([]*lua.Upvalue, len(target.cells))}
	for i, name := range target.Proto.DbgUpvalues {
		switch at := slices.Index(fn.Proto.DbgUpvalues, name); {
		case target.cells[i] != "":
			upgraded.Upvalues[i] = u.To.Cells[target.cells[i]]
		case at >= 0 && old.cells[at] == "":
			upgraded.Upvalues[i] = fn.Upvalues[at]
		default:
			return fn, fmt.Errorf("its new code uses %q from the function around it, which it did not keep when it was made", name)
		}
	}
	return upgraded, nil
}

// match pairs the functions written in two versions of one function, and then those in each pair.
func (u *Upgrade) match(from, to *function) {
	pair := func(earlier, later []*function) {
		for i, target := range later {
			if target != nil {
				u.matches[earlier[i].Proto] = target
				u.match(earlier[i], target)
			}
		}
	}
	if slices.EqualFunc(from.inner, to.inner, func(a, b *function) bool { return a.name == b.name && a.Siblings == 1 }) {
		pair(from.inner, to.inner)
		return
	}
	later := byName(to.inner)
	for name, earlier := range byName(from.inner) {
		pair(earlier, matchNamesakes(earlier, later[name]))
	}
}

func byName(functions []*function) map[string][]*function {
	groups := map[string][]*function{}
	for _, f := range functions {
		groups[f.name] = append(groups[f.name], f)
	}
	return groups
}

// matchNamesakes pairs functions by their code where that is unique. The rest go by position,
// but only if none was added, removed or moved.
func matchNamesakes(earlier, later []*function) []*function {
	positions := func(functions []*function) map[digest][]int {
		byCode := map[digest][]int{}
		for i, f := range functions {
			byCode[f.code] = append(byCode[f.code], i)
		}
		return byCode
	}
	was, is := positions(earlier), positions(later)
	matches, undisturbed := make([]*function, len(earlier)), len(earlier) == len(later)
	for i, f := range earlier {
		if same := is[f.code]; len(same) == len(was[f.code]) {
			at := same[slices.Index(was[f.code], i)]
			matches[i], undisturbed = later[at], undisturbed && at == i
		}
	}
	if undisturbed {
		return later
	}
	return matches
}
