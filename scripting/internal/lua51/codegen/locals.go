package codegen

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
)

// Local is a parameter or a local variable. Register counts from the LocalBase of a call's frame.
type Local struct {
	Name     string
	Register int
}

// localRange is a local that is in scope from the instruction at startPC up to the one before endPC.
type localRange struct {
	Local
	startPC, endPC int
}

// Locals returns the locals that are in scope before the instruction at pc runs, in the order of their
// declarations. So of two with one name, the later hides the earlier.
//
// The names of a function's upvalues are in proto.DbgUpvalues. The file-level locals of a module are upvalues
// of its main function, and are not listed here.
func Locals(proto *lua.FunctionProto, pc int) (locals []Local) {
	for _, local := range infoOf(proto).locals {
		if local.startPC <= pc && pc < local.endPC {
			locals = append(locals, local.Local)
		}
	}
	return locals
}

// declare brings variables into scope, in the registers after those of the present locals.
func (f *function) declare(variables ...*syntax.Variable) {
	for _, v := range variables {
		if v.Name != "" {
			f.inScope = append(f.inScope, len(f.info.locals))
			f.info.locals = append(f.info.locals, localRange{Local: Local{v.Name, len(f.locals)}, startPC: f.pc()})
		}
		f.locals = append(f.locals, v)
	}
}

// forget ends the scope of all but the first keep locals.
func (f *function) forget(keep int) {
	for i, index := range slices.Backward(f.inScope) {
		local := &f.info.locals[index]
		if local.Register < keep {
			break
		}
		local.endPC = f.pc()
		f.inScope = f.inScope[:i]
	}
	f.locals, f.free = f.locals[:keep], keep
}
