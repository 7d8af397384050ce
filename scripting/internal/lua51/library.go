package lua51

import (
	lua "github.com/yuin/gopher-lua"
)

type libraryFunction struct {
	name string
	fn   lua.LGFunction
}

func (vm *VM) newLibrary(functions []libraryFunction) *lua.LTable {
	library := vm.main.state.CreateTable(0, len(functions))
	vm.install(library, functions)
	return library
}

func (vm *VM) install(library *lua.LTable, functions []libraryFunction) {
	for _, f := range functions {
		library.RawSetString(f.name, vm.main.state.NewFunction(f.fn))
	}
}

func (vm *VM) openLibraries() {
	vm.loaded = vm.main.state.CreateTable(0, len(builtInModules))
	add := func(name string, library *lua.LTable) {
		vm.Globals().RawSetString(name, library)
		vm.loaded.RawSetString(name, library)
	}
	add("_G", vm.openBaseLibrary())
	add("bit", vm.newLibrary(bitFunctions))
	add("coroutine", vm.newLibrary(coroutineFunctions()))
	add("debug", vm.newLibrary(debugFunctions))
	add("math", vm.newMathLibrary())
	add("os", vm.newOSLibrary())
	add("package", vm.newPackageLibrary())
	add("string", vm.newStringLibrary())
	add("table", vm.newLibrary(tableFunctions))
	add("utf8", vm.newUTF8Library())
}

// maxResults bounds what unpack, string.byte and utf8.codepoint return.
const maxResults = maxRegisters / 4

// expectResults makes room for the values at first to last, or raises problem if they are too many.
func expectResults(L *lua.LState, first, last int, problem string) int {
	n := max(last-first+1, 0)
	if n > maxResults {
		fail(L, "%s", problem)
	}
	t := threadOf(L)
	t.vm.charge(n)
	t.reserve(n)
	return n
}

// builder builds a string within the limit.
type builder struct {
	vm   *VM
	text []byte
}

func (b *builder) add(text string) {
	b.vm.limitString(len(b.text) + len(text))
	b.vm.Allocate(len(text))
	b.vm.charge(1 + len(text)/bytesPerInstruction)
	if spare := cap(b.text) - len(b.text); spare < len(text) {
		// Doubling leaves less garbage than append, which grows large slices by a quarter.
		b.text = append(make([]byte, 0, max(2*len(b.text), len(b.text)+len(text), 32)), b.text...)
	}
	b.text = append(b.text, text...)
}

func (b *builder) value() lua.LValue { return lua.LString(b.text) }
