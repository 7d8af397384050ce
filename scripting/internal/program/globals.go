package program

import (
	"bytes"
	"regexp"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/gamehost/gamehost/scripts"
)

// AssignsGlobal reports whether any file but a spec has a line that assigns the global.
func AssignsGlobal(p *Program, name string) bool { return p.assignedGlobals[name] }

var assignmentThroughG = regexp.MustCompile(`\b_G(?:\.|\[["'])(\w+)(?:["']\])?\s*=[^=]|rawset\(\s*_G\s*,\s*["'](\w+)|function\s+_G\.(\w+)\s*\(`)

// findAssignedGlobals reads a file that has compiled.
func (f *File) findAssignedGlobals() (names []string) {
	const opShift, constantMask = 26, 1<<18 - 1
	for protos := []*lua.FunctionProto{f.Chunk.Main()}; len(protos) > 0; protos = protos[1:] {
		proto := protos[0]
		for _, word := range proto.Code {
			if constant := int(word & constantMask); int(word>>opShift) == lua.OP_SETGLOBAL && constant < len(proto.Constants) {
				names = append(names, proto.Constants[constant].String())
			}
		}
		protos = append(protos, proto.FunctionPrototypes...)
	}
	if text := f.Text(); strings.Contains(text, "_G") {
		for _, match := range assignmentThroughG.FindAllStringSubmatch(text, -1) {
			names = append(names, match[1]+match[2]+match[3])
		}
	}
	return names
}

// isStandard reports whether a file is one of scripts/std as it is built in, and not a game's own in its place.
func isStandard(path string, source []byte) bool {
	builtIn, err := scripts.Std.ReadFile(strings.TrimPrefix(path, "scripts/"))
	return err == nil && bytes.Equal(builtIn, source)
}
