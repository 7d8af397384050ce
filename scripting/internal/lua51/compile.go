package lua51

import (
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"

	"github.com/gamehost/gamehost/scripting/internal/lua51/codegen"
	"github.com/gamehost/gamehost/scripting/internal/lua51/syntax"
)

// compileText is the one path from text to bytecode.
func compileText(name, text string, module bool) (*Chunk, error) {
	var program codegen.Program
	tree, err := syntax.Parse(text)
	if err == nil {
		program, err = codegen.Generate(tree, codegen.Options{Name: name, Text: text, Hoist: module})
	}
	if err != nil {
		return nil, &Error{File: name, Line: err.Line, Message: err.Message, Incomplete: err.Incomplete}
	}
	chunk := &Chunk{proto: program.Main.Proto, mentionsMode: strings.Contains(text, "__mode")}
	declared := occurrences{}
	for _, v := range program.Hoisted {
		chunk.locals = append(chunk.locals, Local{Key: declared.key(v.Name), Name: v.Name, Line: v.Line})
	}
	chunk.listFunctions("", program.Main)
	return chunk, nil
}

type occurrences map[string]int

// key counts an occurrence of name, and numbers it unless it is the first of a real name.
func (o occurrences) key(name string) string {
	if o[name]++; o[name] == 1 && name != "" {
		return name
	}
	return name + "#" + strconv.Itoa(o[name])
}

func (c *Chunk) listFunctions(prefix string, outer *codegen.Compiled) {
	// Every key repeats those around it, so long ones would take memory quadratic in the source.
	const maxPrefix = 160
	if len(outer.Inner) == 0 {
		return
	}
	if len(prefix) > maxPrefix {
		prefix = fmt.Sprintf("%x/", sha256.Sum256([]byte(prefix)))
	}
	total, seen := occurrences{}, occurrences{}
	for _, inner := range outer.Inner {
		total[inner.Source.Name]++
	}
	for _, inner := range outer.Inner {
		name := inner.Source.Name
		key := prefix + seen.key(name)
		c.functions = append(c.functions, Function{
			Key: key, Siblings: total[name], Anonymous: name == "", Source: inner.Source.Source, Proto: inner.Proto,
		})
		c.listFunctions(key+"/", inner)
	}
}
