//go:build !js

package scripting

import (
	_ "embed"
	"path"
	"regexp"

	"github.com/gamehost/gamehost/scripting/internal/api"
	"github.com/gamehost/gamehost/scripting/internal/apidoc"
	"github.com/gamehost/gamehost/scripting/internal/bind"
)

var specGlobals = []string{"describe", "it", "pending", "before_each", "after_each", "spy", "Test"}

//go:embed internal/spec/words.lua
var specWords string

// The API's own stubs let an object have any field. Beside stubs of the game's classes that would only hide mistakes.
var anyField = regexp.MustCompile(`(?m)^---What the game's own class declares\.\n.*\n`)

// Stubs returns, by file name, the Lua language server's definitions of the API, of specs and of the game's classes.
// Its warnings are for classes that lack the annotation that ties them to their stubs.
func (in *Inspection) Stubs() (files map[string]string, warnings []Problem) {
	game, unannotated := in.linter.Stubs()
	files = map[string]string{"game.lua": game, "spec_words.lua": specWords}
	for _, part := range []*bind.API{api.Game(), specAPI()} {
		for file, text := range apidoc.Generate(part) {
			if path.Ext(file) == ".lua" {
				files[path.Base(file)] = anyField.ReplaceAllString(text, "")
			}
		}
	}
	for _, found := range unannotated {
		warnings = append(warnings, Problem{File: found.File, Line: found.Line, Warning: true, Message: found.Message})
	}
	return files, warnings
}
