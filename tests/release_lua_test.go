package tests

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const listSandbox = `
for name, value in pairs(_G) do
  print(name .. "\t" .. type(value))
  if type(value) == "table" and name ~= "_G" and name ~= "arg" then
    for member, inner in pairs(value) do print(name .. "." .. member .. "\t" .. type(inner)) end
  end
end`

// addLua lists the sandbox's library, and reads the API and std from what `gamehost types` writes.
func (o offers) addLua(t *testing.T) {
	game := t.TempDir()
	save(t, game, map[string]string{"experiences/main.lua": "return Experience{}", "sandbox.lua": listSandbox})
	for line := range strings.Lines(outputOf(t, game, "lua", "sandbox.lua")) {
		name, kind, _ := strings.Cut(strings.TrimSpace(line), "\t")
		o.add("lua "+name, kind)
	}

	// The fields that std's comments name could be out of date. So std is copied into the game without those
	// comments, and a second run describes the properties, events, RPCs and components that its classes really have.
	outputOf(t, game, "types")
	types := filepath.Join(game, ".gamehost", "types")
	std := map[string]string{}
	noError(t, fs.WalkDir(os.DirFS(types), "scripts/std", func(file string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !strings.Contains(file, "/internal/") {
			std[file] = regexp.MustCompile(`(?m)^---@field .*\n`).ReplaceAllString(readText(t, types, file), "")
		}
		return err
	}))
	save(t, game, std)
	outputOf(t, game, "types")

	stubs, _ := filepath.Glob(filepath.Join(types, "*.lua"))
	for _, file := range stubs {
		o.addStub(readText(t, file), false)
	}
	for file, source := range std {
		module := strings.TrimSuffix(strings.TrimPrefix(file, "scripts/"), ".lua")
		o.add("module " + strings.ReplaceAll(module, "/", "."))
		o.addStub(source, true)
	}
	o.addAncestors()
}

var (
	stubClass    = regexp.MustCompile(`^---@class ([\w.]+)(?:: ([\w.]+))?`)
	stubField    = regexp.MustCompile(`^---@field (\w+)\?? (.*)`)
	stubOperator = regexp.MustCompile(`^---@operator (\w+)(.*)`)
	stubFunction = regexp.MustCompile(`^function (?:(\w+)[.:])?(\w+)\((.*?)\)`)
	stubGlobal   = regexp.MustCompile(`^(\w+) = `)
	stubDefault  = regexp.MustCompile("Default: `(.*?)`")
	// In std, a method in lower case is private, and one such as OnRep_Health is for the engine to call.
	stdMethod = regexp.MustCompile(`^[A-Z][^_]*$`)
	// A type ends at the first space that follows neither a comma nor a colon.
	stubType = regexp.MustCompile(`^(?:\{.*\}|[,:] |\S)+`)
	hookType = regexp.MustCompile(`^fun\((.*)\)(?:: (.*))?$`)
)

// addStub lists what a file of LuaLS annotations declares.
func (o offers) addStub(text string, isStd bool) {
	var class, comment string
	var params, results []string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if match := stubClass.FindStringSubmatch(line); match != nil {
			class = "lua " + match[1]
			o.add(class)
			if match[2] != "" {
				o.add(class, "extends "+match[2])
			}
		} else if match := stubField.FindStringSubmatch(line); match != nil && !strings.Contains(line, "Declared by") {
			o.addField(class+"."+match[1], stubType.FindString(match[2]), comment)
		} else if match := stubOperator.FindStringSubmatch(line); match != nil {
			o.add(class+" operator "+match[1], strings.TrimPrefix(match[2], ": "))
		} else if param, ok := strings.CutPrefix(line, "---@param "); ok {
			name, rest, _ := strings.Cut(param, " ")
			params = append(params, name+": "+stubType.FindString(rest))
		} else if result, ok := strings.CutPrefix(line, "---@return "); ok {
			results = append(results, stubType.FindString(result))
		} else if match := stubFunction.FindStringSubmatch(line); match != nil {
			name := "lua " + match[2]
			if match[1] != "" {
				name = class + "." + match[2]
			}
			if !isStd || stdMethod.MatchString(match[2]) {
				o.addFunction(name, params, results)
			}
		} else if match := stubGlobal.FindStringSubmatch(line); match != nil && !isStd {
			o.add("lua "+match[1], "a global")
		}
		comment = line
		if !strings.HasPrefix(line, "---") {
			params, results = nil, nil
		}
	}
}

func (o offers) addField(name, luaType, comment string) {
	if match := hookType.FindStringSubmatch(luaType); match != nil {
		// A hook may be given more arguments later, so their count is not listed.
		o.add(name, "function")
		for i, param := range splitOutsideBrackets(match[1], ',') {
			_, paramType, _ := strings.Cut(param, ": ")
			if !strings.HasPrefix(param, "self:") {
				o.addAlternatives(name, fmt.Sprintf("argument %d ", i+1), paramType)
			}
		}
		o.addAlternatives(name, "result ", match[2])
		return
	}
	o.addAlternatives(name, "", luaType)
	if match := stubDefault.FindStringSubmatch(comment); match != nil {
		o.add(name, "default "+match[1])
	}
	if !strings.Contains(comment, "Read-only") {
		o.add(name, "writable")
	}
}

// addFunction lists each count of arguments that it takes, so a new optional parameter passes and a required one fails.
func (o offers) addFunction(name string, params, results []string) {
	o.add(name, "function")
	required := 0
	for i, param := range params {
		paramName, paramType, _ := strings.Cut(param, ": ")
		o.addAlternatives(name, fmt.Sprintf("argument %d ", i+1), strings.TrimSuffix(paramType, "?"))
		if paramName != "..." && !strings.HasSuffix(paramName, "?") && !strings.HasSuffix(paramType, "?") {
			required = i + 1
		}
	}
	for count := required; count <= len(params); count++ {
		o.add(name, fmt.Sprint("takes ", count))
	}
	for i, result := range results {
		o.add(name, fmt.Sprintf("result %d %s", i+1, result))
	}
}

// addAlternatives lists each part of a type such as `"Awake"|"Never"` by itself, so that one can be added.
func (o offers) addAlternatives(name, prefix, luaType string) {
	for _, alternative := range splitOutsideBrackets(luaType, '|') {
		o.add(name, prefix+alternative)
	}
}

func splitOutsideBrackets(text string, separator rune) (parts []string) {
	depth, start := 0, 0
	for i, r := range text + string(separator) {
		switch {
		case strings.ContainsRune("(<{", r):
			depth++
		case strings.ContainsRune(")>}", r):
			depth--
		case r == separator && depth == 0 && i > start:
			parts = append(parts, strings.TrimSpace(text[start:i]))
			start = i + 1
		}
	}
	return parts
}

// ancestors returns the names of the classes that a class extends, the nearest first.
func (o offers) ancestors(class string) (names []string) {
	for _, fact := range o[class] {
		if parent, ok := strings.CutPrefix(fact, "extends "); ok {
			names = slices.Concat(names, []string{parent}, o.ancestors("lua "+parent))
		}
	}
	return names
}

// addAncestors lets a new class come between an old one and its parent. It also drops the overrides of inherited
// members, such as a BeginPlay in std, which are no part of what a class offers.
func (o offers) addAncestors() {
	for name := range o {
		for _, ancestor := range o.ancestors(name) {
			o.add(name, "extends "+ancestor)
		}
		if _, overrides := o.inherited(name); overrides && strings.HasPrefix(name, "lua std.") {
			delete(o, name)
		}
	}
}

// inherited finds a member in the ancestors of its class, since moving one up breaks nothing.
func (o offers) inherited(name string) (facts []string, found bool) {
	if dot := strings.LastIndex(name, "."); dot >= 0 {
		for _, ancestor := range o.ancestors(name[:dot]) {
			if facts, found = o["lua "+ancestor+name[dot:]]; found {
				break
			}
		}
	}
	return facts, found
}
