package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/internal/gamefiles"
	"github.com/gamehost/gamehost/scripting"
	"github.com/gamehost/gamehost/scripts"
)

func newLuaCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lua [FILE [ARG...]]",
		Short: "Run plain Lua in the sandbox, or try it at a prompt",
		Long: `Runs a Lua file in the sandbox that games run in, with the same limits and no
game. require finds the modules in the game folder's scripts/, and in std. What
follows FILE goes to the script, as ... and arg; a FILE of - is standard input.

With no file it gives a prompt, which prints the value of an expression.`,
		Example: `  gamehost lua
  gamehost lua tools/balance.lua 100
  gamehost lua --seed 7 dice.lua`,
		RunE:              runLua,
		ValidArgsFunction: completeLuaFiles,
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().String("seed", "", "seed math.random with the whole number `N`")
	cmd.Flags().String("config", "", "read the limits from `FILE` in place of gamehost.toml")
	return cmd
}

func isLuaFile(name string) bool { return filepath.Ext(name) == ".lua" }

func completeLuaFiles(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return []cobra.Completion{"lua"}, cobra.ShellCompDirectiveFilterFileExt
}

func runLua(cmd *cobra.Command, args []string) error {
	start := "."
	if len(args) > 0 && args[0] != "-" {
		start = args[0]
	}
	root, err := luaRoot(start)
	if err != nil {
		return err
	}
	settings, err := loadConfig(cmd, root, "seed")
	if err != nil {
		return err
	}
	sandbox := scripting.NewPlain(scripting.PlainOptions{
		Modules: folderModules{root, sync.OnceValues(func() (*gamefiles.Files, error) { return readWithStd(root) })},
		Limits:  settings.Lua,
		Seed:    *cmp.Or(settings.Seed, new(rand.Int64())),
		Output:  cmd.OutOrStdout(),
	})
	defer sandbox.Close()
	if len(args) == 0 {
		return runPrompt(cmd, sandbox)
	}
	name, source, err := readSource(cmd, args[0])
	if err != nil {
		return err
	}
	return sandbox.Run(name, source, args[1:]...)
}

// luaRoot is the usual root, unless that would leave a script with no modules: then a folder
// such as tools/ belongs to the game above it, which shows by its scripts/ and experiences/.
func luaRoot(start string) (string, error) {
	root, inGame, err := gamefiles.FindRoot(start)
	if err != nil || inGame || holdsFolder(root, "scripts") {
		return root, err
	}
	for dir := root; dir != filepath.Dir(dir); {
		if dir = filepath.Dir(dir); holdsFolder(dir, "scripts") && holdsFolder(dir, "experiences") {
			return dir, nil
		}
	}
	return root, nil
}

func holdsFolder(dir, name string) bool {
	info, err := os.Stat(filepath.Join(dir, name))
	return err == nil && info.IsDir()
}

func readSource(cmd *cobra.Command, path string) (name string, source []byte, err error) {
	name, input := "stdin", cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", nil, fileError(path, err)
		}
		defer file.Close()
		name, input = filepath.ToSlash(path), file
	}
	// One byte over what any setting allows, so that the compiler refuses it.
	if source, err = io.ReadAll(io.LimitReader(input, gamefiles.MaxFileSize+1)); err != nil {
		return "", nil, fileError(name, err)
	}
	return name, source, nil
}

func fileError(name string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}

func readWithStd(root string) (*gamefiles.Files, error) {
	std, err := gamefiles.FromFS(scripts.Std, "scripts")
	if err != nil {
		return nil, err
	}
	return gamefiles.Folder{Root: root, Base: std, NoAssets: true}.Read(nil)
}

// folderModules reads the game folder at the first require, so a script without one does not depend on it.
type folderModules struct {
	root string
	read func() (*gamefiles.Files, error)
}

func (m folderModules) ModulePath(name string) (string, error) {
	files, err := m.read()
	if err != nil {
		return "", err
	}
	path, err := files.ModulePath(name)
	if errors.Is(err, gamefiles.ErrNotFound) && !strings.HasPrefix(name, "std.") && !holdsFolder(m.root, "scripts") {
		err = fmt.Errorf("%w (%s has no scripts/; to use that of a folder above, put an empty %s beside it)", err, m.root, gamefiles.ConfigName)
	}
	return path, err
}

func (m folderModules) Read(path string) ([]byte, bool) {
	files, _ := m.read()
	return files.Read(path)
}
