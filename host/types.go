package host

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gamehost/gamehost/scripting"
)

const (
	typesFolder    = ".gamehost/types"
	editorSettings = `{
  "runtime.version": "Lua 5.1",
  "runtime.path": ["scripts/?.lua", "scripts/?/init.lua"],
  "runtime.pathStrict": true,
  "runtime.builtin": { "io": "disable" },
  "workspace.library": ["` + typesFolder + `"],
  "workspace.ignoreDir": [".gamehost"],
  "workspace.checkThirdParty": "Disable",
  "diagnostics.libraryFiles": "Disable",
  "diagnostics.globals": ["bit", "utf8"],
  "diagnostics.disable": ["inject-field"]
}
`
)

// WriteTypes replaces the game's .gamehost/types with stubs for the Lua language server: those of the API, of std and
// of the game's own classes. It writes a .luarc.json if there is none. The problems say which classes have no stub.
func WriteTypes(game Game, options Options) ([]scripting.Problem, error) {
	if game.Root() == "" {
		return nil, errors.New("the game is not on disk")
	}
	inspection, _, err := game.inspect(options)
	if err != nil {
		return nil, err
	}
	defer inspection.Close()
	files, problems := inspection.Stubs()
	std := game.folder.Base
	for _, path := range std.Paths() {
		if _, err := os.Stat(filepath.Join(game.Root(), path)); err != nil && !std.IsPrivate(path) {
			source, _ := std.Read(path)
			files[path] = string(source)
		}
	}
	files[".gitignore"] = "*\n"
	if err := replaceFolder(filepath.Join(game.Root(), typesFolder), files); err != nil {
		return nil, err
	}
	return problems, writeEditorSettings(game.Root())
}

func replaceFolder(folder string, files map[string]string) error {
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func writeEditorSettings(root string) error {
	path := filepath.Join(root, ".luarc.json")
	for _, existing := range []string{path, path + "c"} {
		if _, err := os.Lstat(existing); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.WriteFile(path, []byte(editorSettings), 0o644)
}
