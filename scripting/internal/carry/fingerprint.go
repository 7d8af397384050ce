package carry

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"

	lua "github.com/yuin/gopher-lua"
)

type digest [sha256.Size]byte

// codeOf identifies a function's code, without its lines and the names of its own locals.
func codeOf(proto *lua.FunctionProto) digest {
	text := fmt.Appendf(nil, "%d %d %q ", proto.NumParameters, proto.IsVarArg, proto.DbgUpvalues)
	for _, word := range proto.Code {
		text = binary.LittleEndian.AppendUint32(text, word)
	}
	for _, constant := range proto.Constants {
		switch c := constant.(type) {
		case *lua.LUserData: // names for error messages
		case lua.LString:
			text = fmt.Appendf(text, "%q", string(c))
		default:
			text = fmt.Appendf(text, "%v,", c)
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		code := codeOf(inner)
		text = append(text, code[:]...)
	}
	return sha256.Sum256(text)
}

// Fingerprinter identifies values by what they were when their modules had just run.
type Fingerprinter struct {
	// Versions has the modules that have run, by path.
	Versions map[string]Version
	// Describe identifies a userdata. It may call add for values that the userdata holds.
	Describe func(userdata *lua.LUserData, add func(lua.LValue)) string

	hash    hash.Hash
	numbers map[lua.LValue]int
	pending []lua.LValue
}

// Of returns the fingerprint of a value.
func (f *Fingerprinter) Of(value lua.LValue) string {
	f.hash, f.numbers = sha256.New(), map[lua.LValue]int{}
	for f.add(value); len(f.pending) > 0; f.pending = f.pending[1:] {
		switch holder := f.pending[0].(type) {
		case *lua.LTable:
			f.addTable(holder)
		case *lua.LFunction:
			f.addFunction(holder)
		case *lua.LUserData:
			fmt.Fprintf(f.hash, "%q", f.Describe(holder, f.add))
		}
		fmt.Fprint(f.hash, ";")
	}
	return hex.EncodeToString(f.hash.Sum(nil)[:16])
}

// add writes a scalar, and of anything else only a number, which keeps cycles and depth harmless.
func (f *Fingerprinter) add(value lua.LValue) {
	switch value.(type) {
	case *lua.LTable, *lua.LFunction, *lua.LUserData:
		if f.numbers[value] == 0 {
			f.numbers[value], f.pending = len(f.numbers)+1, append(f.pending, value)
		}
		fmt.Fprintf(f.hash, "%s#%d,", value.Type(), f.numbers[value])
	default:
		fmt.Fprintf(f.hash, "%s%q,", value.Type(), value.String())
	}
}

func (f *Fingerprinter) addTable(table *lua.LTable) {
	var c *content
	for _, version := range f.Versions {
		if c = version.Start.tables[table]; c != nil {
			break
		}
	}
	if c == nil {
		c = contentOf(table)
	}
	f.add(c.meta)
	for _, e := range c.entries {
		f.add(e.key)
		f.add(e.value)
	}
}

func (f *Fingerprinter) addFunction(fn *lua.LFunction) {
	if fn.IsG {
		fmt.Fprintf(f.hash, "%p", fn)
		return
	}
	code := codeOf(fn.Proto)
	f.hash.Write(code[:])
	version, hasRun := f.Versions[fn.Proto.SourceName]
	for i, upvalue := range fn.Upvalues {
		value := upvalue.Value()
		if hasRun && version.Index.functions[fn.Proto] != nil {
			if cell := version.Index.functions[fn.Proto].cells[i]; cell != "" {
				value = version.Start.variables[Name{Key: lua.LString(cell)}]
			}
		}
		f.add(value)
	}
}
