package lua51

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

var builtInModules = []string{"_G", "bit", "coroutine", "debug", "math", "os", "package", "string", "table", "utf8"}

func (vm *VM) newPackageLibrary() *lua.LTable {
	library := vm.newLibrary([]libraryFunction{{"seeall", packageSeeAll}})
	vm.preload = vm.main.state.CreateTable(0, 0)
	library.RawSetString("loaded", vm.loaded)
	library.RawSetString("preload", vm.preload)
	// Never searched, but libraries append to them.
	library.RawSetString("path", lua.LString(""))
	library.RawSetString("cpath", lua.LString(""))
	library.RawSetString("config", lua.LString("/\n;\n?\n!\n-"))
	return library
}

func baseRequire(L *lua.LState) int {
	vm, name := Of(L), checkString(L, 1)
	loader := vm.preload.RawGetString(name)
	if loader == lua.LNil && vm.options.Require != nil && !slices.Contains(builtInModules, name) {
		return push(L, vm.options.Require(L, name))
	}
	return push(L, vm.RequireOnce(L, name, func() lua.LValue {
		if loader == lua.LNil {
			fail(L, "module '%s' not found", name)
		}
		return loader
	}))
}

// RequireOnce is the standard body of Options.Require. It returns package.loaded[name] if that is set.
// Otherwise it calls the function that find returns, with the name, and records its result. A module that
// requires itself, however indirectly, is an error that lists the circle.
func (vm *VM) RequireOnce(L *lua.LState, name string, find func() lua.LValue) lua.LValue {
	if module := vm.loaded.RawGetString(name); lua.LVAsBool(module) {
		return module
	}
	if start := slices.Index(vm.loading, name); start >= 0 {
		fail(L, "modules require each other in a loop: %s -> %s", strings.Join(vm.loading[start:], " -> "), name)
	}
	vm.loading = append(vm.loading, name)
	defer func() { vm.loading = vm.loading[:len(vm.loading)-1] }()
	if module := call1(L, find(), lua.LString(name)); module != lua.LNil {
		vm.loaded.RawSetString(name, module)
	} else if vm.loaded.RawGetString(name) == lua.LNil {
		vm.loaded.RawSetString(name, lua.LTrue)
	}
	return vm.loaded.RawGetString(name)
}

func baseModule(L *lua.LState) int {
	vm, name := Of(L), checkString(L, 1)
	module, ok := vm.loaded.RawGetString(name).(*lua.LTable)
	if !ok {
		module = L.Env
		for part := range strings.SplitSeq(name, ".") {
			vm.charge(10)
			if module.RawGetString(part) == lua.LNil {
				RawSet(module, lua.LString(part), L.CreateTable(0, 1))
			}
			if module, ok = module.RawGetString(part).(*lua.LTable); !ok {
				fail(L, "name conflict for module '%s'", name)
			}
		}
		vm.loaded.RawSetString(name, module)
	}
	if module.RawGetString("_NAME") == lua.LNil {
		RawSet(module, lua.LString("_M"), module)
		RawSet(module, lua.LString("_NAME"), lua.LString(name))
		RawSet(module, lua.LString("_PACKAGE"), lua.LString(name[:strings.LastIndexByte(name, '.')+1]))
	}
	caller, _ := threadOf(L).level(1)
	if caller == nil || caller.Fn.IsG {
		fail(L, "'module' not called from a Lua function")
	}
	caller.Fn.Env = module
	for i := 2; i <= L.GetTop(); i++ {
		call1(L, L.Get(i), module)
	}
	return 0
}

func packageSeeAll(L *lua.LState) int {
	module := checkTable(L, 1)
	meta := metatable(L, module)
	if meta == nil {
		meta = L.CreateTable(0, 1)
		module.Metatable = meta
	}
	RawSet(meta, lua.LString("__index"), L.Env)
	return 0
}
