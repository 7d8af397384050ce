package gamefiles

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/gamehost/gamehost/internal/suggest"
)

const (
	scriptsDir     = "scripts"
	experiencesDir = "experiences"
	luaExt         = ".lua"
	initFile       = "/init.lua"
)

// ErrNotFound is wrapped by the error for a module or an experience that has no file.
var ErrNotFound = errors.New("not found")

func modulePaths(name string) (plain, inFolder string) {
	stem := scriptsDir + "/" + strings.ReplaceAll(name, ".", "/")
	return stem + luaExt, stem + initFile
}

// DottedName returns the usual spelling of a module's name: "arena.hero" for "arena/hero".
func DottedName(name string) string { return strings.ReplaceAll(name, "/", ".") }

// ModulePath returns the file of a module: "arena.hero", or "arena/hero", is scripts/arena/hero.lua or
// scripts/arena/hero/init.lua. The latter also answers to "arena.hero.init", so key caches by path.
func (f *Files) ModulePath(name string) (string, error) {
	if len(name) > MaxPathLength {
		return "", fmt.Errorf("module %.60q... %w: the name is too long", name, ErrNotFound)
	}
	name = norm.NFC.String(name)
	if strings.Contains(name, `\`) || slices.Contains(strings.Split(DottedName(name), "."), "") {
		return "", fmt.Errorf("module %q %w: a module's name is its path under scripts/ with one dot for each slash%s",
			name, ErrNotFound, f.hintForPath(name))
	}
	plain, inFolder := modulePaths(name)
	switch hasPlain, hasFolder := f.Has(plain), f.Has(inFolder); {
	case hasPlain && hasFolder:
		return "", fmt.Errorf("module %q is both %s and %s; remove one of them", name, plain, inFolder)
	case hasPlain:
		return plain, nil
	case hasFolder:
		return inFolder, nil
	}
	return "", fmt.Errorf("module %q %w: %s", name, ErrNotFound, f.whyNoModule(DottedName(name)))
}

func (f *Files) whyNoModule(name string) string {
	modules := f.Modules()
	if other, ok := findFolded(modules, name); ok {
		return fmt.Sprintf("letter case matters; did you mean %q?", other)
	}
	if strings.HasSuffix(name, luaExt) {
		return "a module's name has no .lua at its end" + f.hintForPath(name)
	}
	plain, _ := modulePaths(name)
	missing := fmt.Sprintf("there is no file %q", plain)
	if bare, ok := strings.CutPrefix(name, scriptsDir+"."); ok && slices.Contains(modules, bare) {
		return missing + didYouMean(bare)
	}
	for _, module := range modules {
		if strings.HasSuffix(module, "."+name) {
			return missing + didYouMean(module)
		}
	}
	return missing + suggest.Hint(name, modules)
}

// hintForPath suggests the module that was meant by something written as a file's path.
func (f *Files) hintForPath(written string) string {
	parts := strings.FieldsFunc(strings.TrimSuffix(written, luaExt), func(r rune) bool {
		return r == '/' || r == '\\' || r == '.'
	})
	name := strings.TrimPrefix(strings.Join(parts, "."), scriptsDir+".")
	modules := f.Modules()
	if slices.Contains(modules, name) {
		return didYouMean(name)
	}
	return suggest.Hint(name, modules)
}

// ModuleName returns the name of the module at path, or false if no name leads there.
func ModuleName(path string) (string, bool) {
	rest, ok := strings.CutPrefix(norm.NFC.String(path), scriptsDir+"/")
	if !ok || !strings.HasSuffix(rest, luaExt) {
		return "", false
	}
	stem, ok := strings.CutSuffix(rest, initFile)
	if !ok {
		stem = strings.TrimSuffix(rest, luaExt)
	}
	if stem == "" || strings.Contains(stem, ".") {
		return "", false
	}
	return strings.ReplaceAll(stem, "/", "."), true
}

// Modules returns the sorted names of all modules but the specs.
func (f *Files) Modules() []string { return f.names(ModuleName) }

// ExperienceName returns the name of the experience at path: "arena" for experiences/arena.lua,
// "pvp/duel" for experiences/pvp/duel.lua, and "solo" for a lone file solo.lua outside scripts/.
func ExperienceName(file string) (string, bool) {
	stem, ok := strings.CutSuffix(norm.NFC.String(file), luaExt)
	if !ok || IsSpec(file) || strings.HasPrefix(file, scriptsDir+"/") {
		return "", false
	}
	if name, ok := strings.CutPrefix(stem, experiencesDir+"/"); ok {
		return name, true
	}
	return path.Base(stem), true
}

// Experiences returns the sorted names of all experiences.
func (f *Files) Experiences() []string { return f.names(ExperienceName) }

// ExperiencePath returns the file of the named experience. A lone file wins over one of
// the same name in experiences/, because it is only there when the user asked for it.
func (f *Files) ExperiencePath(name string) (string, error) {
	name = norm.NFC.String(name)
	found := ""
	for _, file := range f.orEmpty().paths {
		if other, ok := ExperienceName(file); ok && other == name && (found == "" || isLone(file)) {
			found = file
		}
	}
	if found == "" {
		return "", fmt.Errorf("experience %.200q %w: %s", name, ErrNotFound, f.whyNoExperience(name))
	}
	return found, nil
}

func (f *Files) whyNoExperience(name string) string {
	const mostListed = 10
	names := f.Experiences()
	if other, ok := findFolded(names, name); ok {
		return fmt.Sprintf("letter case matters; did you mean %q?", other)
	}
	bare := strings.TrimPrefix(strings.TrimSuffix(name, luaExt), experiencesDir+"/")
	if slices.Contains(names, bare) {
		return "an experience's name has no experiences/ and no .lua" + didYouMean(bare)
	}
	missing := fmt.Sprintf("there is no file %.200q", experiencesDir+"/"+bare+luaExt)
	if hint := suggest.Hint(bare, names); hint != "" || len(names) == 0 || len(names) > mostListed {
		return missing + hint
	}
	return missing + "; this game has " + strings.Join(names, ", ")
}

func isLone(path string) bool {
	return !strings.HasPrefix(path, scriptsDir+"/") && !strings.HasPrefix(path, experiencesDir+"/")
}

func (f *Files) names(nameOf func(path string) (string, bool)) []string {
	var names []string
	for _, file := range f.orEmpty().paths {
		if name, ok := nameOf(file); ok && !IsSpec(file) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func findFolded(names []string, name string) (string, bool) {
	for _, other := range names {
		if strings.EqualFold(other, name) {
			return other, true
		}
	}
	return "", false
}

func didYouMean(name string) string { return fmt.Sprintf("; did you mean %q?", name) }
