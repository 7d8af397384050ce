package lua51

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"github.com/gamehost/gamehost/scripting/internal/lua51/peek"
)

type libraryFunction struct {
	name string
	fn   lua.LGFunction
}

type boxes struct{}

func (boxes) box(n float64) lua.LValue { return lua.LNumber(n) }

func (vm *VM) newLibrary(functions []libraryFunction) *lua.LTable {
	library := vm.main.state.CreateTable(0, len(functions))
	for _, f := range functions {
		library.RawSetString(f.name, vm.main.state.NewFunction(f.fn))
	}
	return library
}

func (vm *VM) openLibraries() {
	L := vm.main.state
	for _, open := range []lua.LGFunction{lua.OpenBase, lua.OpenTable, lua.OpenString, lua.OpenMath} {
		call1(L, L.NewFunction(open))
	}
	vm.loaded = L.NewTable()
	vm.pcall, vm.xpcall = L.NewFunction(basePcall), L.NewFunction(baseXpcall)
	L.SetGlobal("pcall", vm.pcall)
	L.SetGlobal("xpcall", vm.xpcall)
	L.SetGlobal("package", vm.newPackageLibrary())
	L.Register("require", baseRequire)
	L.Register("print", func(L *lua.LState) int {
		var parts []string
		for i := 1; i <= L.GetTop(); i++ {
			parts = append(parts, ToString(L, L.Get(i)))
		}
		if vm.options.Print != nil {
			vm.options.Print(strings.Join(parts, "\t"))
		}
		return 0
	})
}

func compileText(name, text string, _ bool) (*Chunk, error) {
	tree, err := parse.Parse(strings.NewReader(text), name)
	if err != nil {
		return nil, &Error{File: name, Line: 1, Message: err.Error()}
	}
	proto, err := lua.Compile(tree, name)
	if err != nil {
		return nil, &Error{File: name, Line: 1, Message: err.Error()}
	}
	return &Chunk{proto: proto}, nil
}

func isOperator(*peek.Frame) bool                          { return false }
func calledAs(*peek.Frame) (n struct{ Kind, Name string }) { return n }
func definedAs(*lua.FunctionProto) string                  { return "" }
func (t *thread) reword(v lua.LValue) lua.LValue           { return v }
func (t *thread) sweepStoredTable()                        {}

// Len is Lua's # for a table. Use it and Next in place of LTable's own methods.
func Len(t *lua.LTable) int { return t.Len() }

// Next is Lua's next for a table.
func Next(t *lua.LTable, key lua.LValue) (nextKey, value lua.LValue) { return t.Next(key) }
