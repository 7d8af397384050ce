package main

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gamehost/gamehost/host"
	"github.com/gamehost/gamehost/internal/termtext"
)

//go:embed all:starter
var starter embed.FS

func newNewCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new DIR",
		Short: "Start a game: a small working one, with a spec and editor settings",
		Long: `Writes a small multiplayer game into DIR, which it makes if need be. It never
overwrites: if any of its files exists already, it writes nothing.`,
		Example:           `  gamehost new mygame && cd mygame && gamehost run`,
		Args:              needsArguments(1, "name the folder for the game, as in: gamehost new mygame"),
		RunE:              runNew,
		ValidArgsFunction: completeFolders,
	}
}

// needsArguments takes from one argument up to most, and says what is wanted if there is none.
func needsArguments(most int, wanted string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New(wanted)
		}
		return cobra.MaximumNArgs(most)(cmd, args)
	}
}

func runNew(cmd *cobra.Command, args []string) error {
	folder := args[0]
	if folder == "" {
		return usageError{errors.New("the folder's name is empty")}
	}
	if err := copyStarter(folder); err != nil {
		return err
	}
	game, err := host.GameAt(folder)
	if err != nil {
		return err
	}
	if _, err := host.WriteTypes(game, host.Options{}); err != nil {
		return err
	}
	if strings.ContainsAny(folder, " '&();") {
		folder = strconv.Quote(folder)
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), `Made a game. To play it:

  cd %s
  gamehost run

Open the link that it prints; each tab is a player. Then edit scripts/hero.lua, and save.
`, termtext.Line(folder))
	return err
}

func copyStarter(folder string) error {
	if info, err := os.Stat(folder); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file; name a folder", folder)
	}
	files, err := fs.Sub(starter, "starter")
	if err != nil {
		return err
	}
	var taken []string
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		_, missing := os.Lstat(path)
		if info, _ := os.Stat(path); missing == nil && (!entry.IsDir() || info == nil || !info.IsDir()) {
			taken = append(taken, name)
		}
		return err
	})
	if err != nil {
		return err
	}
	if len(taken) > 0 {
		return fmt.Errorf("%s already has %s, so nothing was written; name another folder", folder, strings.Join(taken, ", "))
	}
	return os.CopyFS(folder, files)
}
